package exec

import (
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// Machine is an executor at work on a job. It runs pipelines, and holds states between them.
type Machine interface {
	Run(*Step) error
	// Drop frees a state, which is then as new.
	Drop(*ir.State)
	// Flush hands on the rows of a state that nothing has read yet, and drops it. It may leave out those past its window.
	Flush(*ir.State, Outlet) error
	// Load fills a new table or state of rows, in order. The rows may have more fields than Flush gives.
	Load(*ir.State, spill.RowSet) error
	// Marks reports for each row of a table that was loaded whether it has been marked since.
	Marks(*ir.State) ([]bool, error)

	// Held returns a state's rows, counting a group once for each core that has it, and its memory.
	Held(*ir.State) (rows, bytes int64)
	// TextBytes returns about how many bytes the strings take in a state that nothing has read yet.
	TextBytes(*ir.State) int64
	// Footprint returns the most memory that a state with these rows takes, while it is indexed or sorted too.
	Footprint(*ir.State, spill.Size) int64
	// Available returns the memory that no state holds.
	Available() int64

	// Idle calls wait, which does not use the machine. Other jobs may run in this one's place meanwhile.
	Idle(wait func() error) error
}

// An Outlet takes over a state's rows, from any goroutine. A table's rows have one more field, whether
// they can be found. Groups have their accumulators, and then for each least or greatest whether it has a value.
type Outlet interface {
	// Add takes rows of any partitions.
	Add(*column.Batch) error
	// AddPacked takes an encoded batch of rows that Route, which has no bounds, gives one partition.
	AddPacked(part int, size spill.Size, packed []byte) error
	Route() spill.Route
}

// FlushedReps returns the fields that an Outlet is given.
func FlushedReps(s *ir.State) []ir.Rep {
	reps := s.RowReps()
	for _, a := range s.Accumulators {
		if a.Merge.IsExtreme() {
			reps = append(reps, ir.Bool)
		}
	}
	return reps
}

// Step is one run of a pipeline: of the query's own, or of one that the exchange has derived.
type Step struct {
	*ir.Pipeline
	// Position is that of the source's first row. For a scan, that is its table's first, whether or not it is read.
	Position int64
	// Length is how many rows it runs for, if it reads neither a table nor a state.
	Length int64
	// Spill, if set, takes the sink's rows whenever it is full. Else the sink grows for as long as it can.
	Spill Outlet
	// Passing is set if the sink's rows are all bound for Spill, so that holding many gains nothing.
	Passing bool
	// Expected, if not 0, is how many rows the sink may come to hold.
	Expected int64

	// Rows is set to how many the source gave.
	Rows int64
}

// LeastRoom is what a state may always try to take. Spilling less would free nothing worth having.
const LeastRoom = 256 << 10

// Room returns what one state may take of the memory that is available to it. It leaves as much for the others.
func (j *Job) Room(available int64) int64 {
	if j.Testing.StateRoom > 0 {
		return j.Testing.StateRoom
	}
	return max(available/2, LeastRoom)
}

// SinkRoom is Room for the sink of a step that can spill.
func (j *Job) SinkRoom(step *Step, available int64) int64 {
	if step.Passing {
		return min(j.Room(available), 64<<20)
	}
	return j.Room(available)
}
