package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// residentColumn is one segment of a column, at the least width that holds it.
type residentColumn struct {
	columnData
	layout   string
	buffers  []extent
	executor *Executor
}

func (c *residentColumn) Bytes() (total int64) {
	for _, b := range c.buffers {
		total += b.size
	}
	return total
}

func (c *residentColumn) Free() { c.executor.release(c.buffers) }

// holdResident loads what every scan lacks, and compiles the kernels for the layouts found. The
// columns stay until release, so that states can point to their strings.
func (r *run) holdResident() (release func(), err error) {
	var releases []func()
	var compilers errgroup.Group
	compilers.SetLimit(r.executor.cores)
	r.resident = map[*ir.TableScan][]input{}
	for _, p := range r.job.Pipelines {
		if p.Scan == nil || err != nil {
			continue
		}
		load := func(_ context.Context, groups []scan.Group, fields []ir.Field) ([]*residentColumn, error) {
			return r.loadColumns(p.Scan.Table, groups, fields)
		}
		var segments []scan.Segment[*residentColumn]
		if segments, release, err = job.Segments(r.ctx, r.job, p.Scan, &r.executor.resident, load); err != nil {
			break
		}
		releases, r.resident[p.Scan] = append(releases, release), inputsOf(segments)
		program := r.programs.of(p)
		for i, in := range r.resident[p.Scan] {
			if !r.executor.Compiles() {
				in.layouts = ptx.DecodedLayouts(p.Scan.Columns, true)
				r.resident[p.Scan][i] = in
			}
			compilers.Go(func() error {
				_, err := program.kernel(r.ctx, r.job, in.layouts)
				return err
			})
		}
	}
	return func() {
		_ = r.wait() // no kernel may outlive the columns; the queue keeps the error
		for _, release := range releases {
			release()
		}
	}, cmp.Or(err, compilers.Wait())
}

// inputsOf gives neighbouring segments with the same layouts one launch.
func inputsOf(segments []scan.Segment[*residentColumn]) (inputs []input) {
	var later int64
	anyNull := map[int]bool{}
	for _, resident := range segments {
		later += resident.Rows
		for i, c := range resident.Columns {
			anyNull[i] = anyNull[i] || c.valid != 0
		}
	}
	for _, resident := range segments {
		next := segment{end: resident.Rows}
		var layouts []string
		for i, c := range resident.Columns {
			next.columns, layouts = append(next.columns, c.columnData), append(layouts, ptx.NullableIf(anyNull[i], c.layout))
		}
		if len(inputs) == 0 || !slices.Equal(inputs[len(inputs)-1].layouts, layouts) {
			inputs = append(inputs, input{layouts: layouts})
		}
		last := &inputs[len(inputs)-1]
		later -= resident.Rows
		last.segments, last.later = append(last.segments, next), later
	}
	return inputs
}

// loading is a column at the decoder's width.
type loading struct {
	ir.Field
	columnData
	width int64
	text  *state // whose arena holds its strings
}

func (r *run) loadColumns(table string, groups []scan.Group, fields []ir.Field) ([]*residentColumn, error) {
	rows, done := scan.Rows(groups), int64(0)
	columns := make([]*loading, len(fields))
	for i, field := range fields {
		c := &loading{Field: field, text: &state{State: &ir.State{Kind: ir.Rows}, maxBytes: math.MaxInt64}}
		_, c.width = ptx.DecodedType(field.Type)
		if c.values = r.alloc(rows * c.width); field.Nullable {
			c.valid = r.alloc(rows)
		}
		columns[i] = c
	}
	var hasNulls bool
	var err error
	for p, failed := range r.pieces(reading{groups, fields}) {
		for i := 0; i < len(columns) && failed == nil; i++ {
			failed = r.keep(columns[i], p.columns[i], done, p.rows)
		}
		if err = cmp.Or(failed, r.wait()); err != nil {
			break
		}
		done, hasNulls = done+p.rows, hasNulls || p.hasNulls
	}
	resident := make([]*residentColumn, len(columns))
	for i := 0; i < len(columns) && err == nil; i++ {
		if c := columns[i]; !hasNulls {
			r.free(c.valid)
			c.valid = 0
		}
		resident[i], err = r.compact(table, columns[i], rows)
	}
	if err = errors.Join(err, r.wait()); err != nil {
		return nil, err
	}
	for i, c := range resident {
		for _, p := range append(columns[i].text.chunks(), c.values, c.valid) {
			if _, owned := r.owned[p]; owned {
				c.buffers = append(c.buffers, r.detach(p, r.executor.account))
			}
		}
	}
	return resident, nil
}

// keep copies a piece's part of a column to its place.
func (r *run) keep(c *loading, from columnData, first, rows int64) error {
	if c.Nullable {
		r.copy(at(c.valid, first), from.valid, rows)
	}
	if c.Type.Rep() == ir.Str {
		return r.overStrings("keep_strings", c.text, from.values, rows, at(c.values, first*c.width))
	}
	r.copy(at(c.values, first*c.width), from.values, rows*c.width)
	return r.err
}

func (r *run) overStrings(name string, target *state, strings cuda.Ptr, rows int64, to cuda.Ptr) error {
	k := r.builtin("resident.cu", name)
	if r.err != nil {
		return r.err
	}
	l := &launcher{run: r, kernel: k, target: target, extra: wordsOf(to), left: rows}
	return l.feed([]segment{{end: rows, columns: []columnData{{values: strings}}}})
}

func (r *run) compact(table string, c *loading, rows int64) (*residentColumn, error) {
	name, _ := ptx.DecodedType(c.Type)
	resident := &residentColumn{executor: r.executor, columnData: c.columnData, layout: "Plain<" + name + ">"}
	if !r.executor.Compiles() {
		return resident, nil
	}
	switch c.Type.Rep() {
	case ir.Str:
		return resident, r.encode(resident, dictionaryKey{table, c.Name}, c, rows)
	case ir.I64, ir.I128:
		args := narrowArgs{from: c.values, fromWidth: c.width, rows: rows, neededWidth: r.zeroed(8)}
		r.launchOver("resident.cu", "measure_width", rows, wordsOf(args))
		width, err := fetch[int64](r.queue, args.neededWidth)
		if r.free(args.neededWidth); err == nil && width < c.width {
			resident.values, resident.layout = r.narrow(c.values, c.width, width, rows), fmt.Sprintf("Plain<i%d>", 8*width)
		}
	}
	return resident, r.err
}

// narrow replaces a buffer of integers.
func (r *run) narrow(from cuda.Ptr, fromWidth, toWidth, rows int64) cuda.Ptr {
	to := r.alloc(rows * toWidth)
	r.launchOver("resident.cu", "narrow", rows, wordsOf(narrowArgs{from: from, fromWidth: fromWidth, rows: rows, to: to, toWidth: toWidth}))
	r.free(from)
	return to
}
