package state

import (
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// State is the device memory of an ir.State.
type State struct {
	declared *ir.State
	layout   ptx.Layout
	window   exec.Window
	hashMask uint64

	// rows has room for capacity rows, of which count are in use.
	rows            cuda.Ptr
	count, capacity int64
	arena           arena
	// borrows is set if the strings that the state is given outlive it, and so need no copy.
	borrows bool
	// maxBytes bounds the rows, and the arena, of a state that must not grow freely.
	maxBytes int64

	// inputRows counts the rows that kernels have been run over, into this state.
	inputRows int64
	complete  bool

	// Of groups: their index, and the range that statistics give their one integer key, if they do.
	slots    slots
	keyRange exec.KeyRange
	// findingGroups is set if the last launch added many groups.
	findingGroups bool

	// Of a table: the range of its keys, and once it is complete, its index.
	keyBounds keyBounds
	index     abi.Index

	// Of sorted rows: if cutoff is set, only rows that sort before it are wanted.
	// forest holds the trees of a complete state with frames.
	cutoff cuda.Ptr
	forest cuda.Ptr

	// Of rows that are bound for an outlet: the filter of its route, once some have left.
	filter cuda.Ptr

	// Of a result: how many rows of input go to each batch, and what the batches so far took on the device.
	sliceRows      int64
	deliveredBytes int64
}

// arena holds a state's long strings, in chunks.
type arena struct {
	// current is the chunk that kernels are filling, and used is how much of it they have filled.
	current device.Extent
	used    int64
	// filled is the used parts of the earlier chunks.
	filled []device.Extent
}

// textBytes counts the bytes of strings in every chunk.
func (a *arena) textBytes() int64 { return device.TotalSize(a.filled) + a.used }

// usedParts returns where all the strings lie.
func (a *arena) usedParts() []device.Extent {
	return append(slices.Clone(a.filled), device.Extent{Start: a.current.Start, Size: a.used})
}

// empty frees the earlier chunks, and keeps the current one for new strings.
func (a *arena) empty(q *device.Queue) {
	for _, chunk := range a.filled {
		q.Free(chunk.Start)
	}
	a.filled = nil
	a.used = 0
}

// slots is the index of a state of groups: a word for each slot, which names a row.
type slots struct {
	words cuda.Ptr
	count int64
	// direct is set if each key from leastKey has a slot of its own, after one for NULL. Otherwise keys are hashed.
	direct   bool
	leastKey int64
}

func (s slots) bytes() int64 { return 8 * s.count }

// buffers returns all the state's buffers. Some may be 0.
func (s *State) buffers() (buffers []cuda.Ptr) {
	for _, chunk := range s.arena.filled {
		buffers = append(buffers, chunk.Start)
	}
	return append(buffers, s.arena.current.Start, s.rows, s.slots.words, s.forest, s.filter, s.index.Filter, s.index.Heads)
}

// Index returns what a kernel needs to probe a complete table.
func (s *State) Index() abi.Index { return s.index }

// Segment returns the rows of a complete state that are in its window, as a pipeline's input.
func (s *State) Segment() Segment {
	window := s.window.Clamp(s.count)
	return Segment{Begin: window.First, End: window.End, Columns: []abi.ColumnData{{Values: s.rows, Dictionary: s.forest}}}
}

func (s *State) rowWords() int64 { return int64(s.layout.Words) }

func (s *State) rowBytes() int64 { return 8 * s.rowWords() }

// rowAt returns the address of a row.
func (s *State) rowAt(index int64) cuda.Ptr { return device.At(s.rows, index*s.rowBytes()) }

// isKeyed reports whether the state is groups that have keys, and so slots.
func (s *State) isKeyed() bool { return s.declared.Kind == ir.Groups && len(s.declared.Fields) > 0 }

func (s *State) isSorted() bool { return len(s.declared.Order) > 0 }

// textWords lists the words of a row at which strings start.
func (s *State) textWords() (words []int64) {
	for _, place := range slices.Concat(s.layout.Fields, s.layout.Accumulators) {
		if place.Rep == ir.Str {
			words = append(words, int64(place.Word))
		}
	}
	return words
}

// bytes is the memory of the rows, the strings and the slots.
func (s *State) bytes() int64 {
	return s.capacity*s.rowBytes() + device.TotalSize(s.arena.filled) + s.arena.current.Size + s.slots.bytes()
}

// These are the most that a row takes in an index.
const (
	groupIndexBytes = 32
	tableIndexBytes = 20
)

// rowFootprint is the most that a row takes, with its part of an index or of a sort.
func rowFootprint(s *ir.State, layout ptx.Layout) int64 {
	row := 8 * int64(layout.Words)
	switch {
	case s.Kind == ir.Groups:
		return row + groupIndexBytes
	case s.Kind == ir.Lookup:
		return row + tableIndexBytes
	case len(s.Order) > 0:
		return 2*row + sortBytes + exec.SummaryBytes(s)
	}
	return row
}

func (s *State) rowFootprint() int64 { return rowFootprint(s.declared, s.layout) }

// sink returns the state as the next launch sees it.
func (s *State) sink() abi.Sink {
	sink := abi.Sink{
		Rows:      s.rows,
		Capacity:  s.capacity,
		Arena:     s.arena.current.Start,
		ArenaSize: s.arena.current.Size,
		Borrows:   abi.FlagOf(s.borrows),
		Slots:     s.slots.words,
		SlotMask:  uint64(max(s.slots.count-1, 0)),
		HashMask:  s.hashMask,
		Settled:   s.count,
		Cutoff:    s.cutoff,
	}
	if s.slots.direct {
		sink.DirectSlots = s.slots.count
		sink.LeastDirectKey = s.slots.leastKey
	}
	sink.LocalGroups, sink.Replicas = s.localGroups()
	return sink
}

// localGroups returns how many groups each block accumulates in shared memory, and in how many copies.
// Few groups get a copy for each lane, and many get fewer copies, so that more of them fit.
func (s *State) localGroups() (groups, replicas int64) {
	accumulators := int64(s.layout.Cells)
	replicas = abi.Warp
	if accumulators == 0 {
		return 0, replicas
	}
	expected := s.count
	if s.isKeyed() && s.inputRows == 0 {
		expected = abi.LocalCells
	}
	for replicas > 1 && expected*accumulators*replicas > abi.LocalCells {
		replicas /= 2
	}
	return min(abi.LocalCells/(accumulators*replicas), s.capacity), replicas
}
