package table

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// listing is what some patterns matched.
type listing struct {
	files []*File // in the order of the patterns, and of their names
	// prunedKeys are those of the folders that were not entered.
	prunedKeys map[string]bool
	// samples has a file for each pattern whose files are all pruned.
	samples  []*File
	hasLinks bool
}

// lister expands one file, folder or glob. It enters no folder that is hidden or pruned.
type lister struct {
	request
	ctx     context.Context
	store   *store.Store
	fsys    fs.FS // the store's
	view    *commit.View
	listing *listing
	// oneWillDo is set if the listing may end at the first file that is certain to be data.
	oneWillDo, hasOne bool

	above Partitions // those of the folder that was named
	found []place

	links     linkTracker
	descended map[[2]string]bool // the folders in which a pattern that starts with ** was tried
	// A pattern with ** asks twice in a row for a folder's entries.
	lastFolder  string
	lastEntries []fs.DirEntry
	// prefetched has the entries of the folders that are about to be entered.
	prefetched map[string][]fs.DirEntry
}

// place is a file or a folder that a listing has reached.
type place struct {
	path       string
	name       string      // as it was listed; a write may have set the file aside under another
	mode       fs.FileMode // of what a link leads to
	partitions Partitions  // of the folders below the one that was named
	isLink     bool
	belowLink  bool
	managed    error // set inside a table that must not be read as plain files

	format format.Name // of a file that was found
	// mayBeStray is set for an Arrow file that nothing but its folder has named.
	mayBeStray bool
}

// list finds the files of some patterns. It sees a data set that is being replaced as it was before, or as it is afterwards.
func (o *Opener) list(ctx context.Context, from *store.Store, patterns []string, r request) (*listing, error) {
	if len(patterns) == 0 {
		return nil, fmt.Errorf("no %s files were named", r.usualFormat())
	}
	listOnce := func(view *commit.View) (*listing, error) {
		result := &listing{prunedKeys: map[string]bool{}}
		blank := lister{request: r, ctx: ctx, store: from, fsys: from.FS(), view: view, listing: result}
		return result, o.fillListing(blank, patterns)
	}
	return o.settle(from, func() (*listing, error) { return commit.Read(from.FS(), listOnce) })
}

// fillListing gives each pattern a copy of a lister that has not started.
func (o *Opener) fillListing(blank lister, patterns []string) error {
	result := blank.listing
	var places []place
	for _, pattern := range patterns {
		l := new(blank)
		err := l.expand(pattern)
		if err == nil && len(l.found) == 0 && len(result.prunedKeys) > 0 { // either all is pruned, or the pattern is a mistake
			l = new(blank)
			l.Filter = nil
			l.oneWillDo = true
			err = l.expand(pattern)
		}
		if err != nil {
			return err
		}
		found := withoutStrays(l.found)
		if len(found) == 0 {
			return noFilesError{l.usualFormat(), pattern}
		}
		if l.oneWillDo {
			result.samples = append(result.samples, l.file(o, found[len(found)-1]))
			continue
		}
		slices.SortFunc(found, func(a, b place) int { return strings.Compare(a.path, b.path) })
		found = slices.CompactFunc(found, func(a, b place) bool { return a.path == b.path }) // a/**/b/** can reach a file in two ways
		places = append(places, found...)
		for _, p := range found {
			result.files = append(result.files, l.file(o, p))
		}
	}
	_, knowsLinks := blank.fsys.(fs.ReadLinkFS)
	if result.hasLinks || knowsLinks && len(patterns) > 1 {
		result.files = withoutAliases(blank.fsys, result.files, places)
	}
	return nil
}

func (l *lister) file(o *Opener, p place) *File {
	f := &File{object: store.Object{Store: l.store, Path: p.path}, format: p.format, text: l.text, opener: o}
	if !l.withoutPartitions {
		f.partitions = slices.Concat(p.partitions, l.above)
	}
	return f
}

func (l *lister) expand(pattern string) error {
	info, err := fs.Stat(l.fsys, pattern)
	switch {
	case err == nil && info.IsDir():
		named, err := l.start(pattern)
		if err != nil {
			return err
		}
		l.listAhead(named, "**")
		return l.walk(named)
	case err == nil:
		l.above = partitionsAbove(path.Dir(pattern))
		own, err := fs.Lstat(l.fsys, pattern)
		isLink := err == nil && own.Mode().Type() == fs.ModeSymlink
		return l.add(place{path: pattern, name: path.Base(pattern), mode: info.Mode(), isLink: isLink})
	case isPattern(pattern) && !localpath.IsWeb(pattern):
		return l.glob(pattern)
	case errors.Is(err, fs.ErrNotExist) && !l.store.IsRemote(): // a remote store's error says what is missing
		return fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
	}
	return err
}

// start enters the folder that the user named.
func (l *lister) start(folder string) (place, error) {
	l.above = partitionsAbove(folder)
	return place{path: folder, mode: fs.ModeDir}, refuseManaged(l.ctx, l.store, folder)
}

func (l *lister) add(file place) error {
	if file.managed != nil {
		return file.managed
	}
	if file.mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeCharDevice) != 0 {
		return fmt.Errorf("%s: not a regular file, and %s is read from its end", file.path, l.usualFormat())
	}
	file.format = l.formatOf(file)
	l.found = append(l.found, file)
	l.hasOne = l.hasOne || !file.mayBeStray
	return nil
}

// walk finds the data files at any depth below a folder.
func (l *lister) walk(folder place) error {
	entries, err := l.entries(&folder)
	if err != nil {
		return err
	}
	l.found = slices.Grow(l.found, len(entries))
	for entry := range l.withPrefetch(folder, entries, anyName) {
		if localpath.IsHidden(entry.Name()) {
			continue
		}
		child, ok, err := l.child(folder, entry.Name(), entry.Type(), "")
		switch {
		case err != nil || !ok:
		case child.mode.IsDir():
			err = l.walk(child)
		default:
			err = l.addIfData(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// entries lists a folder, and notes in it whether it is a managed table.
func (l *lister) entries(folder *place) ([]fs.DirEntry, error) {
	if l.ctx.Err() != nil {
		return nil, context.Cause(l.ctx)
	}
	if l.isDone() {
		return nil, nil
	}
	if l.lastFolder != folder.path {
		entries, err := l.readDir(folder.path)
		if err != nil {
			return nil, err
		}
		l.lastFolder, l.lastEntries = folder.path, partitionsFirst(entries)
	}
	for _, entry := range l.lastEntries {
		managedBy := localpath.LogFormat(l.fsys, folder.path, entry.Name())
		if managedBy != "" {
			folder.managed = localpath.ManagedError(managedBy, folder.path)
		}
	}
	return l.lastEntries, nil
}

func (l *lister) isDone() bool { return l.oneWillDo && l.hasOne }

// child reaches an entry of a folder, with the rest of a pattern still to match.
// ok is false for a folder that is pruned, or that a link has already led to.
func (l *lister) child(folder place, name string, mode fs.FileMode, rest string) (child place, ok bool, err error) {
	child = folder
	child.name = name
	child.path = l.view.Stored(localpath.Join(folder.path, name))
	child.mode = mode
	child.belowLink = folder.belowLink || folder.isLink
	child.isLink = mode.Type() == fs.ModeSymlink
	if child.isLink {
		l.listing.hasLinks = true
		ok, err = l.follow(folder, &child, rest)
		if !ok || err != nil {
			return child, false, err
		}
	}
	partitions, isPartition := folder.partitions.enter(name)
	if !child.mode.IsDir() || !isPartition || l.withoutPartitions {
		return child, !l.isDone(), nil
	}
	child.partitions = partitions
	if child.managed != nil || l.Filter.keeps(child.partitions) {
		return child, true, nil
	}
	for _, p := range child.partitions {
		l.listing.prunedKeys[p.Key] = true
	}
	return child, false, nil
}
