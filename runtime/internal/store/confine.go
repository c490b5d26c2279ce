package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// ErrOutside is the error for a path that leads out of a confined store.
var ErrOutside = fmt.Errorf("%w: it is not in a folder that the program allows, or a link leads out of one (see --allow, AllowFolder, or allow= in a data source)", fs.ErrPermission)

// confinement is the folders that a source may read. Whether a path is in one is decided by its text and by
// the links inside them, so that no answer depends on what exists elsewhere.
type confinement struct {
	given   []string // as a worker is sent them
	working string   // where relative paths start
	folders []allowedFolder
}

// allowedFolder is one way to spell a folder, and where that really is.
type allowedFolder struct{ spelled, real string }

// confine takes relative paths from working, or from the working directory if that is empty.
func confine(folders []string, working string) *confinement {
	c := &confinement{working: localpath.Resolve(working)}
	for _, folder := range folders {
		if localpath.IsURL(folder) {
			continue
		}
		c.given = append(c.given, folder)
		if !filepath.IsAbs(folder) {
			folder = c.working + string(filepath.Separator) + folder
		}
		resolved := localpath.Resolve(folder)
		c.folders = append(c.folders, allowedFolder{filepath.Clean(folder), resolved}, allowedFolder{resolved, resolved})
	}
	// The innermost folder goes first, since a link in an outer one may be what leads to it.
	slices.SortStableFunc(c.folders, func(a, b allowedFolder) int { return len(b.spelled) - len(a.spelled) })
	return c
}

// absolute takes ".." by its text, since to follow it through other folders would show that they exist.
func (c *confinement) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(c.working, name)
}

// split returns the allowed folder that an absolute path is spelled to be in, and the rest of the path.
func (c *confinement) split(path string) (folder, rest string, ok bool) {
	for _, allowed := range c.folders {
		rest, err := filepath.Rel(allowed.spelled, path)
		if err == nil && filepath.IsLocal(rest) {
			return allowed.real, rest, true
		}
	}
	return "", "", false
}

// inRoot does something to a path, through the os.Root of its allowed folder. A root refuses every link that is
// absolute or leaves it, so those are followed here, in case they lead to an allowed folder.
func inRoot[T any](c *confinement, name string, do func(*os.Root, string) (T, error)) (T, error) {
	const mostLinks = 40
	var none T
	path := c.absolute(name)
	for range mostLinks {
		folder, rest, ok := c.split(path)
		if !ok {
			break
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return none, err
		}
		result, err := do(root, rest)
		var errno syscall.Errno
		escapes := err != nil && !errors.As(err, &errno) // the package os has no name for that error
		if escapes {
			path = afterFirstLink(root, rest)
		}
		_ = root.Close()
		switch {
		case err == nil:
			return result, nil
		case !escapes:
			return none, &fs.PathError{Op: "open", Path: name, Err: errno}
		}
	}
	return none, fmt.Errorf("%s: %w", name, ErrOutside)
}

// afterFirstLink returns an absolute path in which the first link of rest is replaced by its target, or "".
func afterFirstLink(root *os.Root, rest string) string {
	names := strings.Split(rest, string(filepath.Separator))
	for i := range names {
		target, err := root.Readlink(filepath.Join(names[:i+1]...))
		if err != nil {
			continue
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(root.Name(), filepath.Join(names[:i]...), target)
		}
		return filepath.Join(target, filepath.Join(names[i+1:]...))
	}
	return ""
}

func readDirInRoot(root *os.Root, name string) ([]fs.DirEntry, error) {
	folder, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
