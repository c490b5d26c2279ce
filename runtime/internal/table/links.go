package table

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// linkTracker remembers where a listing's links have led.
type linkTracker struct {
	entered map[linkVisit][]fs.FileInfo
	managed map[string]error // for each folder, by its path without links
}

// linkVisit is a folder, and the rest of the pattern that was tried in it.
type linkVisit struct {
	folder store.Fingerprint
	rest   string
}

// follow makes a link stand for what it leads to. ok is false if that would only bring the same files again.
func (l *lister) follow(folder place, link *place, rest string) (ok bool, err error) {
	target, err := fs.Stat(l.fsys, link.path)
	if errors.Is(err, store.ErrOutside) {
		return false, err
	}
	if err != nil {
		return true, nil // a link to nothing is an error only if its name makes it data
	}
	link.mode = target.Mode().Type()
	if l.links.entered == nil {
		l.links = linkTracker{map[linkVisit][]fs.FileInfo{}, map[string]error{}}
	}
	if target.IsDir() {
		visit := linkVisit{store.FingerprintOf(target), rest}
		if containsFile(l.links.entered[visit], target) || l.isWithin(folder.path, target) {
			return false, nil
		}
		l.links.entered[visit] = append(l.links.entered[visit], target)
	}
	if link.managed == nil {
		link.managed = l.managedAt(*link)
	}
	return true, nil
}

func (l *lister) isWithin(folder string, outer fs.FileInfo) bool {
	if info, err := fs.Stat(l.fsys, folder); err == nil && os.SameFile(info, outer) {
		return true
	}
	return path.Dir(folder) != folder && l.isWithin(path.Dir(folder), outer)
}

// managedAt returns the refusal of the managed table that a link leads into, if it does.
func (l *lister) managedAt(link place) error {
	target, isLocal := l.store.LocalPath(link.path)
	if isLocal {
		target = filepath.ToSlash(localpath.Resolve(target))
	} else {
		text, _ := fs.ReadLink(l.fsys, link.path) // without it, the link's own folder is looked at
		target = path.Join(path.Dir(link.path), text)
	}
	if !link.mode.IsDir() {
		target = path.Dir(target)
	}
	refusal, known := l.links.managed[target]
	if !known {
		refusal = refuseManaged(l.ctx, l.store, target)
		l.links.managed[target] = refusal
	}
	return refusal
}

// partitionsFirst has a folder with links listed so that day=2 is followed before latest, if both lead to one place.
func partitionsFirst(entries []fs.DirEntry) []fs.DirEntry {
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Type() == fs.ModeSymlink }) {
		return entries
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b fs.DirEntry) int {
		return strings.Count(b.Name(), "=") - strings.Count(a.Name(), "=")
	})
}

// withoutAliases drops each file that another path of the listing also reaches, through symbolic links.
// Hard links are distinct files, and a path that was given twice counts twice, as in DuckDB.
func withoutAliases(fsys fs.FS, files []*File, places []place) []*File {
	alike := map[store.Fingerprint][]candidate{}
	for i, p := range places {
		info, err := fs.Stat(fsys, p.path)
		if err == nil && os.SameFile(info, info) { // else reading it reports that, or it has no identity
			key := store.FingerprintOf(info)
			alike[key] = append(alike[key], candidate{place: p, index: i, info: info})
		}
	}
	files = slices.Clone(files)
	for _, candidates := range alike {
		if len(candidates) == 1 {
			continue
		}
		for _, alias := range aliasesAmong(fsys, candidates) {
			files[alias] = nil
		}
	}
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil })
}

// candidate is a listed path that may lead to the same file as another.
type candidate struct {
	place
	index int
	info  fs.FileInfo
}

// distance is least for the path by which a file is best known.
func (c *candidate) distance() int {
	switch {
	case c.isLink:
		return 2
	case c.belowLink:
		return 1
	}
	return 0
}

// aliasesAmong returns the indices of the candidates to drop.
func aliasesAmong(fsys fs.FS, candidates []candidate) (aliases []int) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.distance()-b.distance(), len(b.partitions)-len(a.partitions))
	})
	// A file's own path is a name in a folder, however that folder is reached.
	type entry struct {
		name   string
		folder store.Fingerprint
	}
	var kept []fs.FileInfo
	keptAt := map[entry][]fs.FileInfo{}
	keptPaths := map[string]bool{}
	for _, c := range candidates {
		folderPath, name := path.Split(c.path)
		folder, err := fs.Stat(fsys, cmp.Or(strings.TrimSuffix(folderPath, "/"), folderPath, "."))
		if err != nil || keptPaths[path.Clean(c.path)] {
			continue
		}
		at := entry{name, store.FingerprintOf(folder)}
		isAlias := containsFile(keptAt[at], folder)
		if c.isLink {
			isAlias = containsFile(kept, c.info)
		}
		if isAlias {
			aliases = append(aliases, c.index)
			continue
		}
		kept = append(kept, c.info)
		keptAt[at] = append(keptAt[at], folder)
		keptPaths[path.Clean(c.path)] = true
	}
	return aliases
}

func containsFile(files []fs.FileInfo, file fs.FileInfo) bool {
	return slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(other, file) })
}
