package gpu

import (
	"context"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/compile"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
)

// run is one job in progress, and its exec.Machine.
type run struct {
	ctx      context.Context
	job      *exec.Job
	queue    *device.Queue
	programs *compile.Programs
	states   *state.Set
	permit   *permit
	// params is the words of the query's parameters and lists, which every kernel takes.
	params []uint64

	// A scan's input comes from resident if the job is in memory, and else from readAhead.
	readAhead *readAhead
	resident  *residentJob
}

// input is rows on the device, whose columns have the same layouts throughout.
type input struct {
	layouts []string
	// segments of a scan have as their Position the number of their columns' row 0 in the table.
	segments []state.Segment
	// laterRows is how many rows the pipeline will be given after these.
	laterRows int64
}

func (e *Executor) run(ctx context.Context, j *exec.Job, p *permit, programs *compile.Programs, work func(exec.Machine) error) error {
	client := &device.Client{
		GPU:      e.gpu,
		Pool:     e.poolFor(j),
		Account:  j.Device,
		Builtin:  func(file, name string) (*device.Kernel, error) { return programs.Builtin(ctx, file, name) },
		Launches: &j.Counters.KernelLaunches,
	}
	queue, err := client.NewQueue(device.Urgent)
	if err != nil {
		return err
	}
	defer queue.Close()
	stopCancelling := queue.CancelWith(ctx)
	defer stopCancelling()

	source := newSource(ctx, j, client, queue, e.readers)
	readAhead := newReadAhead(source)
	defer readAhead.stop()
	states := state.NewSet(ctx, state.Config{
		Queue:           queue,
		Client:          client,
		Rules:           j,
		ReadAhead:       readAhead,
		Timeline:        j.Timeline,
		Cores:           e.cores,
		SpillBlockBytes: j.Store.BlockBytes,
		LeastPackedRows: e.leastPackedRows(j),
		ResidentInput:   j.InMemory,
		TinyStates:      j.Testing.TinyStates,
		CollideHashes:   j.Testing.CollideHashes,
	})
	r := &run{ctx: ctx, job: j, queue: queue, programs: programs, states: states, permit: p, readAhead: readAhead}
	if err := r.uploadParams(); err != nil {
		return err
	}
	if j.InMemory {
		r.resident = e.newResidentJob(j, client, source)
		defer r.resident.close()
		if err := r.resident.open(ctx, programs, e.cores); err != nil {
			return err
		}
	}
	return work(r)
}

// leastPackedRows is low where tests make states spill, so that both the device and the host get some.
func (e *Executor) leastPackedRows(j *exec.Job) int64 {
	switch {
	case !e.Compiles():
		return 0
	case j.Testing.StateRoom > 0:
		return 128
	}
	return 1 << 14
}

func scansOf(pipelines []*ir.Pipeline) (scans []*ir.TableScan) {
	for _, p := range pipelines {
		if p.Scan != nil {
			scans = append(scans, p.Scan)
		}
	}
	return scans
}

func (r *run) Run(step *exec.Step) error {
	p := step.Pipeline
	launcher, err := r.states.NewLauncher(step)
	if err != nil {
		return err
	}
	step.Rows = 0
	args, err := r.arguments(p)
	if err != nil {
		return err
	}
	sink := p.Sink()
	return r.eachInput(step, func(in input) error {
		kernel, err := r.programs.Of(p).Kernel(r.ctx, in.layouts)
		if err != nil {
			return err
		}
		defer r.job.Timeline.Since(r.job.Timeline.Now(), timeline.Kernels)
		for i := range in.segments {
			segment := &in.segments[i]
			if p.Scan == nil {
				segment.Position = step.Rows - segment.Begin
			}
			segment.Position += step.Position
			step.Rows += segment.Rows()
		}
		call := state.Call{Kernel: kernel, Args: args, Segments: in.segments, LaterRows: in.laterRows}
		if sink != nil && sink.Kind == ir.Result {
			return launcher.Deliver(call, r.consumer())
		}
		return launcher.Run(call)
	})
}

func (r *run) consumer() state.Consumer {
	j := r.job
	return state.Consumer{Columns: j.Query.Columns, Deliver: j.Result.Deliver, Wanted: j.Result.Wanted, Host: j.Host, MaxBytes: j.Limits.ChunkBytes}
}

// eachInput gives consume all the rows of a pipeline's source, in order.
func (r *run) eachInput(step *exec.Step, consume func(input) error) error {
	p := step.Pipeline
	switch {
	case p.State != nil:
		s, err := r.states.Complete(p.State)
		if err != nil {
			return err
		}
		return consume(input{segments: []state.Segment{s.Segment()}})
	case p.Scan == nil:
		return r.count(step.Length, consume)
	case r.job.InMemory:
		return r.resident.read(p, r.states, consume)
	}
	return r.readAhead.scan(p, r.states, consume)
}

// count gives consume some rows of no columns, a piece at a time.
func (r *run) count(rows int64, consume func(input) error) error {
	const mostRows = 1 << 28
	for rows > 0 {
		piece := min(rows, r.job.Limits.PieceRows, mostRows)
		rows -= piece
		if err := consume(input{segments: []state.Segment{{End: piece}}, laterRows: rows}); err != nil {
			return err
		}
	}
	return nil
}

// Idle first returns any block of the ring, which the jobs that it waits for may need.
func (r *run) Idle(wait func() error) error {
	r.queue.Flush()
	return r.permit.lend(r.ctx, wait)
}

func (r *run) Drop(s *ir.State)                             { r.states.Drop(s) }
func (r *run) Flush(s *ir.State, to exec.Outlet) error      { return r.states.Flush(s, to) }
func (r *run) Load(s *ir.State, rows spill.RowSet) error    { return r.states.Load(s, rows) }
func (r *run) Marks(s *ir.State) ([]bool, error)            { return r.states.Marks(s) }
func (r *run) Held(s *ir.State) (rows, bytes int64)         { return r.states.Held(s) }
func (r *run) TextBytes(s *ir.State) int64                  { return r.states.TextBytes(s) }
func (r *run) Footprint(s *ir.State, size spill.Size) int64 { return state.Footprint(s, size) }
func (r *run) Available() int64                             { return r.states.Available() }
