package iceberg

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// deleteGroup is files of deletes of one kind that bear on the same data files, but for their sequence numbers.
// A data file is subject to all those from some number on, so many can share a group.
type deleteGroup struct {
	// entries are in the order of their sequence numbers.
	entries []*entry
	// digests has one for the entries from each on.
	digests []digest
	// keys is set for equality deletes.
	keys *keyFields
}

type digest = [sha256.Size]byte

// seal is called once the group has all its entries.
func (g *deleteGroup) seal() {
	slices.SortStableFunc(g.entries, func(a, b *entry) int { return cmp.Compare(a.sequence, b.sequence) })
	g.digests = make([]digest, len(g.entries))
	var later digest
	if g.keys != nil {
		later = sha256.Sum256(fmt.Appendf(nil, "%x %v", g.keys.schema.Digest, g.keys.ids))
	}
	for i, e := range slices.Backward(g.entries) {
		later = sha256.Sum256(fmt.Appendf(later[:], "%d %s", e.sequence, e.file.Path))
		g.digests[i] = later
	}
}

// deleteIndex finds the deletes of a data file.
type deleteIndex struct {
	vectors map[string]*entry
	// groups are by their scope, and then by the IDs of their keys.
	groups map[scope]map[string]*deleteGroup
}

// scope is one data file, or one partition. The zero scope is the whole table.
type scope struct{ dataPath, partition string }

// matchDeletes returns the data files, each with its deletes.
func (t *table) matchDeletes(entries []*entry) (files []*snapshot.File, _ error) {
	x := &deleteIndex{vectors: map[string]*entry{}, groups: map[scope]map[string]*deleteGroup{}}
	for _, e := range entries {
		if err := x.add(t, e); err != nil {
			return nil, err
		}
	}
	for _, groups := range x.groups {
		for _, g := range groups {
			g.seal()
		}
	}
	for _, e := range entries {
		if e.content != dataRows {
			continue
		}
		f := &e.file
		if deletes := x.deletesOf(e, t.paths); deletes != nil {
			f = new(*f)
			f.Deletes = deletes
		}
		files = append(files, f)
	}
	return files, t.reader.Err()
}

func (x *deleteIndex) add(t *table, e *entry) (err error) {
	own := scope{partition: e.partition}
	switch {
	case e.content == dataRows:
		return nil
	case e.vector != nil && x.vectors[e.dataPath] != nil:
		return format.Damaged("%s has two deletion vectors", e.dataPath)
	case e.vector != nil:
		x.vectors[e.dataPath] = e
		return nil
	case e.dataPath != "":
		own = scope{dataPath: e.dataPath}
	case e.content == equalityDeletes && e.isGlobal:
		own = scope{}
	}
	var ids string
	if e.content == equalityDeletes {
		ids = fmt.Sprint(e.equalityIDs)
	}
	if x.groups[own] == nil {
		x.groups[own] = map[string]*deleteGroup{}
	}
	g := x.groups[own][ids]
	if g == nil {
		g = &deleteGroup{}
		x.groups[own][ids] = g
		if e.content == equalityDeletes {
			g.keys, err = t.keyFieldsOf(e)
		}
	}
	g.entries = append(g.entries, e)
	return err
}

// deletesOf returns nil if a data file has none.
func (x *deleteIndex) deletesOf(data *entry, paths *paths) *fileDeletes {
	d := &fileDeletes{sequence: data.sequence, paths: paths}
	var digests []string
	if e := x.vectors[data.file.Path]; e != nil && e.sequence >= data.sequence {
		d.vector, d.estimate = e.vector, e.vector.Estimate()
		digests = append(digests, e.vector.Key())
	}
	for _, own := range []scope{{dataPath: data.file.Path}, {partition: data.partition}, {}} {
		for _, g := range x.groups[own] {
			// Rows may be deleted by position in the very commit that adds them. A vector has all that were deleted so.
			first := sort.Search(len(g.entries), func(i int) bool {
				return g.entries[i].sequence > data.sequence || g.keys == nil && g.entries[i].sequence == data.sequence
			})
			if first == len(g.entries) || g.keys == nil && d.vector != nil {
				continue
			}
			d.groups = append(d.groups, g)
			digests = append(digests, string(g.digests[first][:]))
			for i := first; i < len(g.entries) && own.dataPath != ""; i++ {
				d.estimate += g.entries[i].file.Rows
			}
		}
	}
	if digests == nil {
		return nil
	}
	slices.Sort(digests)
	d.key = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %v", digests, *paths)))
	return d
}

// fileDeletes is the snapshot.Deletes of one data file.
type fileDeletes struct {
	key      string
	estimate int64
	sequence int64
	paths    *paths
	// vector may be nil.
	vector *snapshot.Vector
	groups []*deleteGroup
}

func (d *fileDeletes) Key() string     { return d.key }
func (d *fileDeletes) Estimate() int64 { return d.estimate }

func (d *fileDeletes) Load(r *snapshot.Reader, f *snapshot.File, rows int64) (*snapshot.Deleted, error) {
	all := roaring.New()
	if d.vector != nil {
		deleted, err := d.vector.Load(r, f, rows)
		if err != nil {
			return nil, err
		}
		deleted.AddTo(all)
	}
	for _, g := range d.groups {
		var err error
		if g.keys != nil {
			err = g.addEqual(r, all, f, d.sequence)
		} else {
			err = g.addPositions(r, all, f, d.sequence, d.paths)
		}
		if err != nil {
			return nil, err
		}
	}
	if !all.IsEmpty() && int64(all.Maximum()) >= rows {
		return nil, format.Damaged("one is past the end of the file")
	}
	return snapshot.DeletedOf(all), nil
}
