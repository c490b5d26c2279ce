package session

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/compiler"
)

// Confinement is the folders in which SQL that is not trusted may name files. Neither grant implies the other.
type Confinement struct{ Readable, Writable compiler.Folders }

var (
	errOutside = fmt.Errorf("%w: it is not in a folder that the program allows writing to, or a link leads out of one "+
		"(see --allow-writing, AllowWriting, or allow-writing= in a data source)", fs.ErrPermission)
	errReserved = fmt.Errorf("%w: names that are hidden, as with a dot or an underscore first, and those of unfinished writes are for the records of data sets", fs.ErrPermission)
)

// writablePath returns where a file or a data set may be written, with no link in the way.
func (c *Confinement) writablePath(path string, isFolder bool) (string, error) {
	target, below, ok := c.locate(path)
	problem := errOutside
	switch {
	case !ok || len(below) == 0 && !isFolder:
	case slices.ContainsFunc(below, isReserved):
		problem = errReserved
	default:
		return target, nil
	}
	return "", fmt.Errorf("cannot write %s: %w", localpath.Redact(path), problem)
}

// isReserved reports whether a file of this name could pass for a writer's record, which may direct a later write elsewhere.
func isReserved(name string) bool {
	return localpath.IsHidden(name) || strings.Contains(name, "-unfinished-")
}

// locate returns a path without its links, and the names that lead to that from a writable folder.
func (c *Confinement) locate(path string) (target string, below []string, ok bool) {
	if localpath.IsURL(path) {
		for _, prefix := range c.Writable {
			if localpath.IsBelow(path, []string{prefix}) {
				names := strings.Split(strings.TrimRight(path, "/"), "/")
				return path, names[strings.Count(strings.TrimRight(prefix, "/"), "/")+1:], true
			}
		}
		return "", nil, false
	}
	// As for reading, ".." is taken by its text, and a link is looked at only inside an allowed folder. So no answer shows what exists elsewhere.
	const mostLinks = 40
	if !filepath.IsAbs(path) {
		path = filepath.Join(localpath.Resolve("."), path)
	}
	for range mostLinks {
		folder, below, ok := c.split(filepath.Clean(path))
		if !ok {
			break
		}
		path, ok = afterFirstLink(folder, below)
		if !ok {
			return filepath.Join(folder, filepath.Join(below...)), below, true
		}
	}
	return "", nil, false
}

// split returns where the innermost writable folder that a path is spelled to be in really is, and the rest of the path.
func (c *Confinement) split(path string) (folder string, below []string, ok bool) {
	longest := -1
	for _, allowed := range c.Writable {
		if localpath.IsURL(allowed) {
			continue
		}
		resolved := localpath.Resolve(allowed)
		for _, spelled := range []string{filepath.Clean(allowed), resolved} {
			rest, err := filepath.Rel(spelled, path)
			if err == nil && filepath.IsLocal(rest) && len(spelled) > longest {
				folder, longest = resolved, len(spelled)
				below = slices.DeleteFunc(strings.Split(rest, string(filepath.Separator)), func(name string) bool { return name == "." })
			}
		}
	}
	return folder, below, longest >= 0
}

// afterFirstLink returns the path in which the first link among some names is replaced by its target. It is false if there is none.
func afterFirstLink(folder string, names []string) (string, bool) {
	for i, name := range names {
		target, err := os.Readlink(filepath.Join(folder, name))
		if err != nil {
			folder = filepath.Join(folder, name)
			continue
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		return filepath.Join(target, filepath.Join(names[i+1:]...)), true
	}
	return "", false
}
