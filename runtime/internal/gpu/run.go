package gpu

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// run is one job in progress. Its pipelines' kernels all go through one queue.
type run struct {
	*queue
	ctx    context.Context
	source string
	params []uint64 // the kernels' arguments after the Launch
	states map[*ir.State]*state
}

// input is rows on the device, whose columns have the same layouts throughout.
type input struct {
	layouts  []string
	segments []segment
}

type segment struct {
	begin, end int64
	columns    []columnData
}

func (e *Executor) run(ctx context.Context, j *job.Job, source string) error {
	if err := e.Prepare(j, source); err != nil {
		return err
	}
	q, err := e.newQueue(j, true)
	if err != nil {
		return err
	}
	defer q.close()
	r := &run{queue: q, ctx: ctx, source: source, states: map[*ir.State]*state{}}
	if err := r.packParams(); err != nil {
		return err
	}
	return j.Run(r.pipeline)
}

func (r *run) packParams() error {
	const maxWords = 4096/8 - 32 // CUDA's limit on a kernel's arguments, less the Launch
	for i, p := range r.job.Query.Params {
		if value := r.job.Params[i]; !p.List {
			r.params = append(r.params, r.packValues([]ir.Const{value.Const})...)
			r.params = append(r.params, ir.BoolConst(!value.Null).Bits.Lo)
		}
	}
	for _, values := range r.job.Lists {
		r.params = append(r.params, uint64(r.upload(bytesOf(r.packValues(values)...))), uint64(len(values)))
	}
	if len(r.params) > maxWords {
		return fmt.Errorf("the query has too many parameters for the GPU, which takes %d: use lists", maxWords/3)
	}
	return r.err
}

func (r *run) packValues(values []ir.Const) (words []uint64) {
	var text []byte
	for _, c := range values {
		text = append(text, c.Str...)
	}
	next := r.upload(text)
	for _, c := range values {
		words, next = append(words, constWords(c, next)...), at(next, int64(len(c.Str)))
	}
	return words
}

func (r *run) pipeline(p *ir.Pipeline) error {
	target, err := r.state(p.Sink())
	if err != nil {
		return err
	}
	consume := func(in input) error {
		k, err := r.executor.pipelineKernel(r.job, r.source, p, in.layouts)
		if err != nil {
			return err
		}
		l := &launcher{run: r, kernel: k, target: target, extra: r.params, body: p.Body}
		if target.Kind == ir.Result {
			return l.deliver(in.segments)
		}
		return l.feed(in.segments)
	}
	switch {
	case p.State != nil:
		rows, err := r.contents(p.State)
		if err != nil {
			return err
		}
		return consume(input{segments: []segment{rows}})
	case p.Scan == nil:
		return consume(input{segments: []segment{{end: 1}}})
	case r.job.InMemory:
		return r.scanResident(p.Scan, consume)
	}
	groups, err := r.job.Groups(p.Scan)
	if err != nil {
		return err
	}
	return r.stream(groups, p.Scan.Columns, func(piece *piece) error {
		return consume(input{ptx.DecodedLayouts(p.Scan.Columns, piece.hasNulls), []segment{{0, piece.rows, piece.columns}}})
	})
}

// contents finishes a state, and returns the rows that a pipeline reads of it.
func (r *run) contents(declared *ir.State) (segment, error) {
	s, err := r.state(declared)
	if err != nil {
		return segment{}, err
	}
	if !s.complete {
		s.complete = true
		r.free(s.slots)
		if len(s.Order) > 0 {
			r.sort(s, false)
		}
	}
	window := s.window.Clamp(s.count)
	return segment{window.First, window.End, []columnData{{values: s.rows}}}, r.err
}

// take splits off up to limit rows, in at most most segments.
func take(segments []segment, limit int64, most int) (front, rest []segment, rows int64) {
	rest = slices.Clone(segments)
	for len(rest) > 0 && rows < limit && len(front) < most {
		s := rest[0]
		s.end = s.begin + min(s.end-s.begin, limit-rows)
		if rest[0].begin = s.end; s.end == rest[0].end {
			rest = rest[1:]
		}
		if s.end > s.begin {
			front, rows = append(front, s), rows+s.end-s.begin
		}
	}
	return front, rest, rows
}
