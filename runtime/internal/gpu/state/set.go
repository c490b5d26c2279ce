package state

import (
	"cmp"
	"context"
	"math"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// Rules are what a query decides about its states, in the same way for both executors.
// exec.Job describes each.
type Rules interface {
	Window(*ir.State) (exec.Window, error)
	Room(available int64) int64
	SinkRoom(step *exec.Step, available int64) int64
	HashMask() uint64
	GroupKeys(*ir.Pipeline) exec.KeyRange
	SuitsDirectTable(span uint64, rows, available int64) bool
	Failure(*ir.Value) error
}

// ReadAhead is the input that is being read for later kernels. Its memory gives way to states.
type ReadAhead interface {
	// Reserved returns the device memory that it holds.
	Reserved() int64
	// MakeWay frees that memory, if it can and a state needs so many bytes that it should.
	MakeWay(needed int64)
}

// Config is what a Set is made from.
type Config struct {
	// Queue takes all the work on the states, and owns their buffers. Client is the one that opened it.
	Queue  *device.Queue
	Client *device.Client

	Rules     Rules
	ReadAhead ReadAhead
	Timeline  *timeline.Recorder // may be nil

	// Cores is how many goroutines may move rows to or from the host.
	Cores int
	// SpillBlockBytes returns the size of the batches that an outlet would like.
	SpillBlockBytes func() int64
	// LeastPackedRows is the fewest rows that kernels pack as they leave, and unpack as they come back. With 0 they never do.
	LeastPackedRows int64
	// ResidentInput is set if scanned strings outlive the states.
	ResidentInput bool

	// These are for tests. TinyStates starts every state with room for one row, and CollideHashes rules out direct slots.
	TinyStates, CollideHashes bool
}

// Set is the states of one run of a query. It is for one goroutine.
type Set struct {
	ctx    context.Context
	config Config
	queue  *device.Queue
	mover  *mover // on queue
	states map[*ir.State]*State
	// mayBorrow is cleared once a state has had strings of its own, which may be freed before a borrower.
	mayBorrow bool
}

// NewSet returns a set with no state yet. Each is made when it is first used.
func NewSet(ctx context.Context, c Config) *Set {
	return &Set{
		ctx:       ctx,
		config:    c,
		queue:     c.Queue,
		mover:     &mover{queue: c.Queue},
		states:    map[*ir.State]*State{},
		mayBorrow: c.ResidentInput,
	}
}

// Builtins names a kernel in each file of package kernels that a state is sure to need.
func Builtins(s *ir.State) map[string]string {
	switch {
	case len(s.Order) > 0:
		return sortBuiltins(s)
	case s.Kind == ir.Groups && len(s.Fields) > 0:
		return map[string]string{"rehash.cu": "rehash"}
	case s.Kind == ir.Lookup:
		return map[string]string{"index.cu": "link_rows"}
	}
	return nil
}

// Available returns the device memory that no state holds.
func (set *Set) Available() int64 {
	return set.uncharged() + set.config.ReadAhead.Reserved() + set.queue.RetiredBytes()
}

// uncharged returns the part of Available that can be taken at once.
func (set *Set) uncharged() int64 { return set.config.Client.Account.Available() }

// get returns the memory of a declared state. A pipeline with no sink gets one that stays empty.
func (set *Set) get(declared *ir.State) (*State, error) {
	if s := set.states[declared]; s != nil {
		return s, nil
	}
	if declared == nil {
		return &State{declared: &ir.State{Kind: ir.Rows}, hashMask: set.config.Rules.HashMask()}, nil
	}
	return set.open(declared, set.firstCapacity(declared))
}

func (set *Set) firstCapacity(declared *ir.State) int64 {
	available := set.Available()
	capacity := int64(1 << 13)
	if set.config.TinyStates {
		capacity = 1
	} else if declared.Kind == ir.Lookup { // whose rows cost nothing until they are written
		capacity = min(max(available>>19, capacity), 1<<17)
	}
	fitting := set.config.Rules.Room(available) / 2 / rowFootprint(declared, ptx.NewLayout(declared))
	return max(min(capacity, fitting), 1)
}

// open adds a state to the set.
func (set *Set) open(declared *ir.State, capacity int64) (*State, error) {
	window, err := set.config.Rules.Window(declared)
	if err != nil {
		return nil, err
	}
	s := set.allocate(declared, capacity)
	s.window = window
	set.states[declared] = s
	return s, set.queue.Err()
}

func (set *Set) allocate(declared *ir.State, capacity int64) *State {
	s := &State{
		declared: declared,
		layout:   ptx.NewLayout(declared),
		hashMask: set.config.Rules.HashMask(),
		maxBytes: math.MaxInt64,
	}
	if declared.Kind == ir.Groups && !s.isKeyed() { // there is always exactly one group
		s.rows = set.queue.AllocZeroed(s.rowBytes())
		s.capacity = 1
		s.count = 1
		return s
	}
	set.resize(s, capacity)
	return s
}

// Complete returns a state that is ready to be read or probed. The first call does that work.
func (set *Set) Complete(declared *ir.State) (*State, error) {
	s, err := set.get(declared)
	if err != nil || s.complete {
		return s, err
	}
	clock := set.config.Timeline
	defer clock.Since(clock.Now(), timeline.Kernels)
	s.complete = true
	if declared.Kind != ir.Groups {
		set.config.ReadAhead.MakeWay(s.count * (s.rowFootprint() - s.rowBytes()))
	}
	set.freeSlots(s)
	switch {
	case declared.Kind == ir.Lookup:
		err = set.buildIndex(s)
	case s.isSorted():
		set.sort(s)
		if declared.Frames != nil {
			set.summarise(s)
		}
	}
	return s, cmp.Or(err, set.queue.Err())
}

// Drop frees a state, which is then as new.
func (set *Set) Drop(declared *ir.State) {
	if s := set.states[declared]; s != nil {
		set.queue.Free(s.buffers()...)
		delete(set.states, declared)
	}
}

// Held returns a state's rows, and its memory.
func (set *Set) Held(declared *ir.State) (rows, bytes int64) {
	if s := set.states[declared]; s != nil {
		return s.count, s.bytes()
	}
	return 0, 0
}

// Footprint returns the most memory that a state with some rows takes, while it is indexed or sorted too.
func Footprint(s *ir.State, size spill.Size) int64 {
	return size.Rows*rowFootprint(s, ptx.NewLayout(s)) + size.Text
}

// clear makes a state as new, but for its room.
func (set *Set) clear(s *State) {
	s.arena.empty(set.queue)
	s.count = 0
	s.cutoff = 0
	if s.isKeyed() {
		set.queue.Zero(s.slots.words, s.slots.bytes())
	} else if s.declared.Kind == ir.Groups {
		set.queue.Zero(s.rows, s.rowBytes())
		s.count = 1
	}
}

// Borrows reports whether a sink that is being filled keeps pointers to its input's strings.
func (set *Set) Borrows(declared *ir.State) bool {
	s := set.states[declared]
	return s != nil && s.borrows && len(s.textWords()) > 0
}

// StopBorrowing has such a sink copy the strings that it is given from here on.
func (set *Set) StopBorrowing(declared *ir.State) {
	set.states[declared].borrows = false
	set.mayBorrow = false
}
