// Package scan finds Parquet files, reads their footers, and plans which pages to read.
// It also decodes pages on the host.
package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gqc-dev/gqc/internal/localpath"
)

// lister expands one file, folder or glob. It enters no folder that is hidden or pruned.
type lister struct {
	ctx       context.Context
	fsys      fs.FS
	filter    Filter
	oneWillDo bool

	found []string
}

// list returns the files of each pattern in the order of their names.
func list(ctx context.Context, fsys fs.FS, patterns []string, filter Filter) (paths []string, err error) {
	if len(patterns) == 0 {
		return nil, errors.New("no Parquet files were named")
	}
	for _, pattern := range patterns {
		l := &lister{ctx: ctx, fsys: fsys, filter: filter}
		err := l.expand(pattern)
		if err == nil && len(l.found) == 0 && filter != nil { // either all is pruned, or the pattern is a mistake
			l.filter, l.oneWillDo = nil, true
			err = l.expand(pattern)
		}
		if err != nil {
			return nil, err
		}
		if len(l.found) == 0 {
			return nil, fmt.Errorf("no Parquet files match %q", pattern)
		}
		slices.Sort(l.found)
		paths = append(paths, slices.Compact(l.found)...) // a/**/b/** can reach a file in two ways
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filter.keeps(path) }), nil
}

func (l *lister) expand(pattern string) error {
	info, err := fs.Stat(l.fsys, pattern)
	switch {
	case err == nil && info.IsDir():
		return l.walk(pattern)
	case err == nil:
		l.found = append(l.found, pattern)
	case strings.ContainsAny(pattern, "*?[{"):
		return l.glob(pattern)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
	}
	return err
}

func (l *lister) walk(folder string) error {
	entries, err := l.entries(folder)
	for i := 0; i < len(entries) && err == nil; i++ {
		if name := join(folder, entries[i].Name()); entries[i].IsDir() {
			err = l.walk(name)
		} else if strings.EqualFold(path.Ext(name), ".parquet") {
			l.found = append(l.found, name)
		}
	}
	return err
}

// join leaves ".." alone, since what it means after a link is not in the text.
func join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case name == ".":
		return folder
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

// entries returns what a listing sees of a folder. A link to a folder counts as that folder.
func (l *lister) entries(folder string) (seen []fs.DirEntry, err error) {
	if l.ctx.Err() != nil {
		return nil, context.Cause(l.ctx)
	}
	if l.oneWillDo && len(l.found) > 0 || !l.filter.keeps(folder+"/") {
		return nil, nil
	}
	entries, err := fs.ReadDir(l.fsys, folder)
	for _, entry := range entries {
		if localpath.IsHidden(entry.Name()) {
			continue
		}
		if entry.Type() == fs.ModeSymlink {
			if target, err := fs.Stat(l.fsys, join(folder, entry.Name())); err == nil && target.IsDir() {
				if l.isWithin(folder, target) {
					continue // it would bring the same files again and again
				}
				entry = fs.FileInfoToDirEntry(target)
			}
		}
		seen = append(seen, entry)
	}
	return seen, err
}

func (l *lister) isWithin(folder string, outer fs.FileInfo) bool {
	if info, err := fs.Stat(l.fsys, folder); err == nil && os.SameFile(info, outer) {
		return true
	}
	return path.Dir(folder) != folder && l.isWithin(path.Dir(folder), outer)
}

func (l *lister) glob(pattern string) error {
	base, rest := doublestar.SplitPattern(path.Clean(pattern))
	err := doublestar.GlobWalk(globbed{l, base}, rest, func(name string, _ fs.DirEntry) error {
		l.found = append(l.found, join(base, name))
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return fmt.Errorf("%s: %w", pattern, err)
	}
	return nil
}

// globbed is a folder as wildcards see it. What a pattern spells out is found even if it is hidden.
type globbed struct {
	*lister
	base string
}

func (g globbed) Open(name string) (fs.File, error)          { return g.fsys.Open(join(g.base, name)) }
func (g globbed) ReadDir(name string) ([]fs.DirEntry, error) { return g.entries(join(g.base, name)) }

// Stat spares the files of pruned partitions, which an fs.FS may have to open for it.
func (g globbed) Stat(name string) (fs.FileInfo, error) {
	if name = join(g.base, name); !g.filter.keeps(name) {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(g.fsys, name)
}
