package table

import (
	"io/fs"
	"iter"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
)

// A listing goes through its folders one at a time, in order. To spare it the wait for each, the folders that
// it is about to enter are read side by side first.

// These bound what is read ahead: a few folders are quicker to read in turn, and many would take much memory.
const leastPrefetched, mostPrefetched = 4, 512

// prefetch reads those of a folder's entries that are folders, and that the listing is going to enter.
func (l *lister) prefetch(folder place, entries []fs.DirEntry, matches func(name string) bool) {
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && !l.oneWillDo && !localpath.IsHidden(name) && matches(name) && l.mayEnter(folder, name) {
			paths = append(paths, localpath.Join(folder.path, name))
		}
	}
	if len(paths) < leastPrefetched || l.store.IsRemote() { // see listAhead
		return
	}
	read := make([][]fs.DirEntry, len(paths))
	_ = forEachIndex(l.ctx, len(paths), func(i int) error { // the listing itself comes upon any error
		if found, err := fs.ReadDir(l.fsys, paths[i]); err == nil && !commit.HasMarkers(found) {
			read[i] = found
		}
		return nil
	})
	if l.prefetched == nil {
		l.prefetched = map[string][]fs.DirEntry{}
	}
	for i, found := range read {
		l.prefetched[paths[i]] = found
	}
}

func (l *lister) mayEnter(folder place, name string) bool {
	partitions, isPartition := folder.partitions.enter(name)
	return !isPartition || l.withoutPartitions || l.Filter.keeps(partitions)
}

// withPrefetch yields a folder's entries, once those that are folders and match have been read ahead.
func (l *lister) withPrefetch(folder place, entries []fs.DirEntry, matches func(name string) bool) iter.Seq[fs.DirEntry] {
	return func(yield func(fs.DirEntry) bool) {
		for run := range slices.Chunk(entries, mostPrefetched) {
			l.prefetch(folder, run, matches)
			for _, entry := range run {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

func anyName(string) bool { return true }

// readDir leaves a folder in which a write is under way to the view.
func (l *lister) readDir(path string) ([]fs.DirEntry, error) {
	entries := l.prefetched[path]
	delete(l.prefetched, path)
	if entries != nil {
		return entries, nil
	}
	return l.view.ReadDir(path)
}
