package gqc

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/compiler"
)

const (
	// settlingTime is how long after one change of a folder another may still leave its time the same.
	settlingTime = 2 * time.Second
	// remoteListingAge is how long the listing of a remote folder, which has no time, is trusted.
	remoteListingAge = 10 * time.Second
)

// tableFolders is some folders of tables, as they were at one moment. It never changes.
type tableFolders struct {
	paths []string
	// roots are the same folders, as confinement takes them.
	roots    compiler.Folders
	tables   compiler.Sources
	listed   time.Time
	modified []time.Time
	// problem is set if the tables are those of an earlier listing.
	problem string
}

// CreateTablesIn makes a table of each file of data and each folder in a folder, as --data does, also of those that come later.
// They yield to those of CreateTable. No link leads one out of these folders and the allowed ones, and SQL gains no right to name files.
func (c *Context) CreateTablesIn(folder string) error {
	c.listing.Lock()
	defer c.listing.Unlock()
	known, allowed := c.foldersNow()
	roots, err := known.roots.With(folder)
	if err != nil {
		return err
	}
	absolute := roots[len(roots)-1]
	listed := &tableFolders{paths: append(slices.Clip(known.paths), absolute), roots: roots}
	if err := listed.list(allowed); err != nil {
		return err
	}
	c.setFolders(listed)
	return nil
}

func (c *Context) foldersNow() (_ *tableFolders, allowed compiler.Folders) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.folders, c.allowed.Readable
}

func (c *Context) setFolders(folders *tableFolders) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.folders = folders
	c.mergeTables()
}

// mergeTables is called under the lock.
func (c *Context) mergeTables() {
	c.tables = maps.Clone(c.named)
	for name, source := range c.folders.tables {
		if _, named := c.named.Find(name); named == nil {
			c.tables[name] = source
		}
	}
}

// relist looks at the folders again, if they may have changed or if it is forced to.
func (c *Context) relist(force bool) {
	seen, _ := c.foldersNow()
	if !force && !seen.mayHaveChanged() {
		return
	}
	switch {
	case force || !slices.ContainsFunc(seen.paths, localpath.IsURL):
		c.listing.Lock()
	case !c.listing.TryLock(): // a store that is slow to list holds up only one statement
		return
	}
	defer c.listing.Unlock()
	known, allowed := c.foldersNow()
	if !force && known != seen && !known.mayHaveChanged() { // another statement has just listed them
		return
	}
	listed := &tableFolders{paths: known.paths, roots: known.roots}
	if err := listed.list(allowed); err != nil {
		listed.tables = known.tables // a stray file must not take all tables away
		listed.problem = localpath.Mask(err.Error())
	}
	if listed.problem != "" && listed.problem != known.problem {
		c.engine.Options().Logger.Warn("the tables stay as they were listed before: " + listed.problem)
	}
	c.setFolders(listed)
}

func (f *tableFolders) list(allowed compiler.Folders) (err error) {
	f.listed = time.Now()
	for _, path := range f.paths {
		f.modified = append(f.modified, modifiedAt(path))
	}
	f.tables, err = compiler.NewConfinedSources(f.paths, nil, slices.Concat(f.roots, allowed))
	return err
}

func (f *tableFolders) mayHaveChanged() bool {
	for i, path := range f.paths {
		if localpath.IsURL(path) && time.Since(f.listed) > remoteListingAge {
			return true
		}
		if f.listed.Sub(f.modified[i]).Abs() < settlingTime || !modifiedAt(path).Equal(f.modified[i]) {
			return true
		}
	}
	return false
}

// modifiedAt is zero for a folder that is remote or missing.
func modifiedAt(folder string) time.Time {
	if localpath.IsURL(folder) {
		return time.Time{}
	}
	info, err := os.Stat(folder)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
