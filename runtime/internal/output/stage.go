package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gqc-dev/gqc/internal/atomicfile"
	"github.com/gqc-dev/gqc/internal/localpath"
)

const (
	successMarker = "_SUCCESS"
	// unfinished ends the name of a staged file, since some readers' globs enter hidden folders.
	unfinished = ".tmp"
)

var partName = regexp.MustCompile(`^part-\d+-[a-z2-7]{8}\.parquet$`)

// stage is a hidden folder inside a data set, where its new partitions are put together.
type stage struct {
	target  string
	hidden  string
	levels  []string // the keys of the partitions, outermost first
	run     string   // is in every file's name, so that no reader takes a new file for an old one
	created bool     // whether there was no target
	checked map[string]bool
}

func newStage(target string, levels []string) (*stage, error) {
	s := &stage{target: target, levels: levels, run: strings.ToLower(rand.Text()[:8]), checked: map[string]bool{}}
	if err := s.check(""); err != nil {
		return nil, err
	}
	_, err := os.Stat(target)
	s.hidden, s.created = atomicfile.HiddenIn(target), err != nil
	return s, os.MkdirAll(s.hidden, 0o777)
}

func (s *stage) staged(folder string) string { return filepath.Join(s.hidden, "new", folder) }

func (s *stage) file(folder string, number int) string {
	return filepath.Join(s.staged(folder), fmt.Sprintf("part-%05d-%s.parquet%s", number, s.run, unfinished))
}

func (s *stage) create(folder string, number int) (*os.File, error) {
	if err := os.MkdirAll(s.staged(folder), 0o777); err != nil {
		return nil, err
	}
	// Where a file system ignores case, two partitions can have one folder.
	return os.OpenFile(s.file(folder, number), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// check refuses a folder, or one around it, that holds data in another layout. That would be lost,
// or else be read along with the new rows.
func (s *stage) check(folder string) error {
	if s.checked[folder] {
		return nil
	}
	s.checked[folder] = true
	if folder != "" {
		if err := s.check(folder[:max(strings.LastIndexByte(folder, '/'), 0)]); err != nil {
			return err
		}
	}
	path, depth := filepath.Join(s.target, folder), strings.Count(folder, "=")
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if name := entry.Name(); !localpath.IsHidden(name) && s.isForeign(entry, depth) {
			return fmt.Errorf("cannot write to %s: it holds %s, which is no part of a data set like this one", path, name)
		}
	}
	return err
}

func (s *stage) isForeign(entry fs.DirEntry, depth int) bool {
	key, _, isPartition := strings.Cut(entry.Name(), "=")
	isParquet := strings.EqualFold(filepath.Ext(entry.Name()), ".parquet")
	switch {
	case isPartition && entry.IsDir():
		return depth == len(s.levels) || key != s.levels[depth]
	case depth < len(s.levels):
		return isParquet
	case depth == 0:
		return isParquet && !partName.MatchString(entry.Name())
	}
	return entry.IsDir()
}

// commit is not interrupted once it has begun to replace partitions.
func (s *stage) commit(ctx context.Context, folders []string) error {
	for _, folder := range folders {
		if err := s.check(folder); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	marker := filepath.Join(s.target, successMarker)
	if err := os.Remove(marker); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, folder := range folders {
		if err := s.replace(folder); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.hidden); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o666)
}

func (s *stage) replace(folder string) error {
	staged := s.staged(folder)
	if folder == "" {
		return s.replaceRoot(staged)
	}
	if err := publish(staged, staged); err != nil {
		return err
	}
	return atomicfile.ReplaceFolder(staged, filepath.Join(s.target, folder))
}

// publish gives staged files their names, in a folder.
func publish(staged, folder string) error {
	entries, err := os.ReadDir(staged)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		err = os.Rename(filepath.Join(staged, name), filepath.Join(folder, strings.TrimSuffix(name, unfinished)))
	}
	return err
}

// replaceRoot is for a data set without partitions. Its folder is replaced whole if it can be,
// and else file by file: it may hold other things too, or be a mount point or the working directory.
func (s *stage) replaceRoot(staged string) error {
	entries, err := os.ReadDir(s.target)
	if err != nil {
		return err
	}
	var old []string
	others := 0
	for _, entry := range entries {
		if partName.MatchString(entry.Name()) {
			old = append(old, filepath.Join(s.target, entry.Name()))
		} else if !strings.HasPrefix(entry.Name(), atomicfile.Prefix) {
			others++
		}
	}
	if target, ok := movable(s.target); ok && others == 0 {
		if beside := atomicfile.HiddenIn(filepath.Dir(target)); os.Rename(staged, beside) == nil {
			defer os.RemoveAll(beside)
			if err := publish(beside, beside); err != nil {
				return err
			}
			return atomicfile.ReplaceFolder(beside, target)
		}
	}
	err = publish(staged, s.target)
	for i := 0; i < len(old) && err == nil; i++ {
		err = os.Remove(old[i])
	}
	return err
}

// movable follows links to a folder, and reports whether it is not the working directory.
func movable(folder string) (string, bool) {
	folder, err := filepath.EvalSymlinks(folder)
	info, _ := os.Stat(folder) // SameFile takes nil
	working, _ := os.Stat(".")
	return folder, err == nil && filepath.Base(folder) != ".." && !os.SameFile(info, working)
}

func (s *stage) remove() {
	if _ = os.RemoveAll(s.hidden); s.created {
		_ = os.Remove(s.target) // which fails unless it is empty
	}
}
