package cache

import (
	"math"
	"sync"
	"weak"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// maxSegmentRows bounds what loading a column holds at its full width.
const maxSegmentRows = 1 << 24

// maxTables bounds what is known of ever new paths, which no ledger counts. docs/server.md states it.
const maxTables = 4096

// Resident keeps the columns that the in-memory executor has loaded, each copy as a C.
type Resident[C Loaded] struct {
	segmentRows int64
	tierCount   int

	mu     sync.Mutex // also guards the tiers, and all that the tables hold
	tables map[residentKey]*residentTable[C]
	// clock counts the scans.
	clock int64
}

// Loaded is a copy of one segment of a column. It never changes.
type Loaded interface {
	Bytes() int64
	Free()
}

// NewResident returns a cache with no tier yet. Its segments have about so many rows, unless one split has more.
func NewResident[C Loaded](segmentRows int64) *Resident[C] {
	return &Resident[C]{segmentRows: min(max(segmentRows, 1), maxSegmentRows), tables: map[residentKey]*residentTable[C]{}}
}

// residentKey does not keep a source alive, so that the columns of one that is gone can be freed.
type residentKey struct {
	patterns string
	source   weak.Pointer[store.Identity]
}

type residentTable[C Loaded] struct {
	// loading lets one query at a time load the table's columns, so that none is loaded twice.
	loading *semaphore.Weighted
	files   map[string]*residentFile[C]
	// lastUse is the clock at its last scan.
	lastUse int64
}

type residentFile[C Loaded] struct {
	version  store.Version
	reading  table.Reading
	users    int // the table, and each scan
	segments []*residentSegment[C]
}

type residentSegment[C Loaded] struct {
	first, end int // among the file's splits
	rows       int64
	entries    map[ir.Field]*entry[C]
}

// entry is what is known of a column. It outlasts the column's copies.
type entry[C Loaded] struct {
	stats  format.Stats
	copies [maxTiers]*Copy[C]
	// lastUse is the clock at the last scan that wanted it.
	lastUse int64
	// bytes is its size when it was last loaded, or 0.
	bytes int64
	// excess is its share of some columns that proved too large to load together, or 0.
	excess float64
	// dropped is set once its file has been.
	dropped bool
}

// Clear frees every column. No query may be running.
func (r *Resident[C]) Clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kept := range r.tables {
		kept.clear()
	}
}

// dropOrphans frees the tables whose sources the program no longer has.
func (r *Resident[C]) dropOrphans() {
	for key, kept := range r.tables {
		isLocal := key.source == weak.Pointer[store.Identity]{}
		if !isLocal && key.source.Value() == nil {
			kept.clear()
			delete(r.tables, key)
		}
	}
}

func (r *Resident[C]) table(t *table.Table) *residentTable[C] {
	key := residentKey{t.Key, weak.Make(t.Identity())}
	if r.tables[key] == nil {
		if len(r.tables) == maxTables {
			r.dropIdlest()
		}
		r.tables[key] = &residentTable[C]{loading: semaphore.NewWeighted(1)}
	}
	r.tables[key].lastUse = r.clock
	return r.tables[key]
}

// dropIdlest frees the table that was scanned longest ago. A scan that still has its files keeps those.
func (r *Resident[C]) dropIdlest() {
	var idlest residentKey
	earliest := int64(math.MaxInt64)
	for key, kept := range r.tables {
		if kept.lastUse < earliest {
			idlest, earliest = key, kept.lastUse
		}
	}
	r.tables[idlest].clear()
	delete(r.tables, idlest)
}

func (kept *residentTable[C]) clear() {
	for _, f := range kept.files {
		f.release()
	}
	kept.files = nil
}

// refresh makes the table hold the current files, and adds the caller as a user of each. Of the others
// it keeps those that were pruned, which the listing says nothing of.
func (kept *residentTable[C]) refresh(current *table.Table, segmentRows int64) (files []*residentFile[C]) {
	previous := kept.files
	kept.files = make(map[string]*residentFile[C], len(current.Files))
	for _, file := range current.Files {
		f := kept.files[file.Path()]
		if f == nil {
			f = previous[file.Path()]
			if f != nil && f.holds(file) {
				delete(previous, file.Path())
			} else {
				f = newResidentFile[C](file, segmentRows)
			}
			kept.files[file.Path()] = f
		}
		f.users++
		files = append(files, f)
	}
	for path, f := range previous {
		if kept.files[path] == nil && current.LeavesOut(f.reading) {
			kept.files[path] = f
		} else {
			f.release()
		}
	}
	return files
}

// release frees the file's columns once its last user has gone.
func (f *residentFile[C]) release() {
	f.users--
	if f.users > 0 {
		return
	}
	for _, s := range f.segments {
		for _, e := range s.entries {
			e.dropped = true
			for _, c := range e.copies {
				if c != nil && c.users == 0 { // one that is being moved down is removed after that
					c.remove()
				}
			}
		}
	}
}

// holds reports whether the columns are still those of a file. How it is read can change with the table's other files, or its log.
func (f *residentFile[C]) holds(file *table.File) bool {
	return f.version.IsSame(file.Version()) && f.reading.Equal(file.Reading())
}

// newResidentFile makes the segments about equal, since a short last one might get layouts of its own.
func newResidentFile[C Loaded](file *table.File, segmentRows int64) *residentFile[C] {
	f := &residentFile[C]{version: file.Version(), reading: file.Reading(), users: 1}
	splits := file.BareSplits()
	rows := table.Rows(splits)
	evenRows := rows/(rows/segmentRows+1) + 1
	var last *residentSegment[C]
	for i, split := range splits {
		if last == nil || last.rows >= evenRows || last.rows+split.Rows() > 2*segmentRows {
			last = &residentSegment[C]{first: i, entries: map[ir.Field]*entry[C]{}}
			f.segments = append(f.segments, last)
		}
		last.end = i + 1
		last.rows += split.Rows()
	}
	return f
}

// describe adds an entry for each field that has none. All of a file's segments have the same fields.
func (f *residentFile[C]) describe(file *table.File, fields []ir.Field) error {
	for _, field := range fields {
		if len(f.segments) == 0 || f.segments[0].entries[field] != nil {
			continue
		}
		splits, err := file.Splits([]ir.Field{field})
		if err != nil {
			return err
		}
		for _, s := range f.segments {
			e := &entry[C]{}
			for _, split := range splits[s.first:s.end] {
				e.stats = e.stats.Merge(split.Chunk(0).Stats)
			}
			s.entries[field] = e
		}
	}
	return nil
}
