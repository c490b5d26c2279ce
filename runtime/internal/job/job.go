// Package job is one run of a query: what both executors are given, and the logic they share.
package job

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Job is a query with its parameters and its files.
type Job struct {
	Query    *ir.Query
	Params   []ir.Datum   // by index; zero for a list
	Lists    [][]ir.Const // by index, each sorted
	Tables   map[string]*scan.Table
	InMemory bool
	Limits   Limits
	Testing  testhook.Settings

	Host, Device *ledger.Account
	Counters     Counters
	Profile      Profile

	// Emit receives the result's rows, in order, on the goroutine that runs the job. It owns the batch.
	Emit func(*vec.Batch) error

	result Window // what is left of the result's window
}

// Limits are the reader's settings. No size is zero.
type Limits struct {
	PieceRows  int64
	ChunkBytes int64
	PassBytes  int64
	WholeFiles bool
	// VerifyChecksums checks each page that has a checksum.
	VerifyChecksums bool
}

// RowsPerPiece returns how many rows of a decoded width the limits allow in one piece.
func (l Limits) RowsPerPiece(rowBytes int64) int64 {
	return max(min(l.PieceRows, l.ChunkBytes/max(rowBytes, 1)), 1)
}

// Counters are a job's statistics.
type Counters struct {
	Rows, Pieces, BytesRead, HostDecodedBytes atomic.Int64
	RowGroupsRead, RowGroupsSkipped           atomic.Int64
	KernelLaunches, KernelsReemitted          atomic.Int64
	CompileNanos                              atomic.Int64
}

// Profile is what each pipeline and each state turned out to be, by their IDs.
type Profile struct {
	Pipelines []PipelineProfile
	StateRows []int64
}

// PipelineProfile counts the rows of a pipeline's source. Its time includes finishing the states that it uses.
type PipelineProfile struct {
	Rows int64
	Time time.Duration
}

// Failure is the error of a fail op: an overflow, say.
type Failure struct {
	File    string
	Pos     ir.Pos
	Message string
}

func (f *Failure) Error() string { return fmt.Sprintf("%s:%s: %s", f.File, f.Pos, f.Message) }

// Failure returns the error of one of the query's fail ops.
func (j *Job) Failure(v *ir.Value) error { return &Failure{j.Query.File, v.Pos, v.Text} }

// Param returns the value of a param or given op.
func (j *Job) Param(v *ir.Value) ir.Const {
	if v.Op == ir.OpGiven {
		return ir.BoolConst(!j.Params[v.Index].Null)
	}
	return j.Params[v.Index].Const
}

// input gives the ops that read parameters and lists their values.
func (j *Job) input(v *ir.Value, args []ir.Const) ir.Const {
	if v.Op.Info().Operand == ir.ListOperand {
		return ir.BoolConst(ir.Overlaps(j.Lists[v.Index], args[0], args[len(args)-1]))
	}
	return j.Param(v)
}

// Window is the rows in [First, End).
type Window struct{ First, End int64 }

// Unbounded is the End of a window without a limit.
const Unbounded = math.MaxInt64

// Clamp returns the part of w that n rows have.
func (w Window) Clamp(n int64) Window { return Window{min(w.First, n), min(w.End, n)} }

// Window evaluates a state's window.
func (j *Job) Window(s *ir.State) (Window, error) {
	if s.Window == nil {
		return Window{0, Unbounded}, nil
	}
	bounds, failed := (&ir.Interpreter{Input: j.input}).Run(s.Window)
	if failed != nil {
		return Window{}, j.Failure(failed)
	}
	first := bounds[0].Int()
	return Window{first, first + min(bounds[1].Int(), Unbounded-first)}, nil
}

// errComplete stops the work once the result's window is full.
var errComplete = errors.New("the result is complete")

// Run calls run for each pipeline in turn, until the result is complete.
func (j *Job) Run(run func(*ir.Pipeline) error) (err error) {
	j.Profile = Profile{make([]PipelineProfile, len(j.Query.Pipelines)), make([]int64, len(j.Query.States))}
	defer func() { j.Profile.StateRows[len(j.Query.States)-1] = j.Counters.Rows.Load() }()
	if j.result, err = j.Window(j.Query.States[len(j.Query.States)-1]); err != nil || j.result.First == j.result.End {
		return err
	}
	for _, p := range j.Query.Pipelines {
		if !j.Runs(p) {
			continue
		}
		start := time.Now()
		err := run(p)
		if j.Profile.Pipelines[p.ID].Time = time.Since(start); errors.Is(err, errComplete) {
			break
		} else if err != nil && !errors.Is(err, ErrEnough) {
			return err
		}
	}
	return nil
}

// Runs is false for a pipeline whose filter is always false, or whose state keeps no row.
func (j *Job) Runs(p *ir.Pipeline) bool {
	if sink := p.Sink(); sink != nil {
		window, err := j.Window(sink)
		return err != nil || window.First < window.End
	}
	return p.Body.HasEffect()
}

// Wanted returns how many more rows the result takes, counting those that it skips.
func (j *Job) Wanted() int64 { return j.result.End }

// Deliver passes the next rows of the result through its window. The caller returns its error.
func (j *Job) Deliver(batch *vec.Batch) error {
	rows := int64(batch.Rows)
	part := j.result.Clamp(rows)
	j.result = Window{j.result.First - part.First, j.result.End - part.End}
	if part.First < part.End {
		batch.Trim(int(part.First), int(part.End))
		j.Counters.Rows.Add(part.End - part.First)
		if err := j.Emit(batch); err != nil {
			return err
		}
	}
	if j.result.End == 0 {
		return errComplete
	}
	return nil
}
