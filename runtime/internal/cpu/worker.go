package cpu

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// worker runs one pipeline on one goroutine at a time, into its own part of the pipeline's state.
type worker struct {
	run      *run
	pipeline *ir.Pipeline
	rows     int // the most in one vector
	ctx      context.Context
	position int64 // of the next row
	reader   format.Reader
	meter    format.Meter // of the reader
	partials *partials
	sink     sink // nil for the result
	output   func(*column.Batch) error
	// likely tells, for each scanned column, whether the next batch's rows will probably get as far as to use it.
	// certain has those that always count as likely.
	likely, certain []bool
	// gaps are those of the batch that is being visited.
	gaps gaps
	// bodies has one for each form of input that has been met.
	bodies map[inputForm]*body
}

// inputForm is what a batch may have. A body for one without has none of their handling.
type inputForm struct{ nulls, gaps bool }

// vectorSize is less than rows for a pipeline so long that its registers would take much memory.
func vectorSize(p *ir.Pipeline, rows int) int {
	const registerRows = 4 << 20
	registers := 1
	p.Body.Walk(func(v *ir.Value) {
		registers++
		if !v.IsArray() {
			registers += len(v.Args)
		}
	})
	return max(min(rows, registerRows/registers), 1)
}

func (w *worker) close() {
	for _, b := range w.bodies {
		b.strings.held.Release()
	}
	if w.reader != nil {
		w.reader.Close()
	}
}

func (w *worker) process(source *column.Batch, from, to int) error {
	nulls, err := w.loadLikelyColumns(source)
	if err != nil {
		return err
	}
	compiled := w.bodyFor(inputForm{nulls: nulls, gaps: len(w.gaps) > 0})
	for from < to {
		if w.ctx.Err() != nil {
			return context.Cause(w.ctx)
		}
		rows, err := compiled.run(source, from, to)
		if err == nil && w.sink != nil {
			err = w.partials.settle(w.sink)
		}
		if err != nil {
			return err
		}
		from, w.position = from+rows, w.position+int64(compiled.live.n)
	}
	return nil
}

func (w *worker) bodyFor(form inputForm) *body {
	compiled := w.bodies[form]
	if compiled != nil {
		return compiled
	}
	if w.bodies == nil {
		w.bodies = map[inputForm]*body{}
	}
	w.bodies[form] = w.compile(w.specialize(form.nulls), form)
	return w.bodies[form]
}

// loadLikelyColumns reports whether a batch may have NULLs. A lazy reader's other columns wait until a row reaches
// a use of them, so until then they may.
func (w *worker) loadLikelyColumns(source *column.Batch) (nulls bool, err error) {
	if w.likely == nil {
		w.certain = certainColumns(w.pipeline, len(source.Columns))
		w.likely = slices.Clone(w.certain)
	}
	for i := range source.Columns {
		c := &source.Columns[i]
		if c.Values == nil && !w.pipeline.Scan.Columns[i].Nullable {
			continue
		}
		if c.Values == nil && w.likely[i] {
			if err := w.reader.(format.LazyReader).Load(i); err != nil {
				return false, err
			}
		}
		nulls = nulls || c.Values == nil || c.MayHaveNulls()
	}
	copy(w.likely, w.certain)
	return nulls, nil
}

// certainColumns marks those that every row uses, and those of which only the validity is asked: without NULLs
// no use of that is left to be seen.
func certainColumns(p *ir.Pipeline, count int) []bool {
	certain := slices.Repeat([]bool{true}, count)
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpCol {
			certain[v.Index] = false
		}
	})
	for _, v := range p.Body.Values {
		if v.Op == ir.OpCol || v.Op == ir.OpValid {
			certain[v.Index] = true
		}
	}
	return certain
}

// column returns one of the source's. If that cannot be read, the body fails, and its step goes on with NULLs.
func (b *body) column(index int) column.Column {
	w := b.worker
	w.likely[index] = true
	if b.source.Columns[index].Values == nil {
		if err := w.reader.(format.LazyReader).Load(index); err != nil {
			b.failure = err
			return column.Column{Values: new(column.Constant(ir.NullDatum(w.pipeline.Scan.Columns[index].Type)))}
		}
	}
	return b.source.Columns[index]
}

// specialize folds the parameters into the pipeline's body.
func (w *worker) specialize(nulls bool) *ir.Region {
	region := ir.Rewrite(w.pipeline.Body, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		switch {
		case v.Op.Info().Operand == ir.ParamOperand || v.Op == ir.OpFilled:
			return []*ir.Value{r.Const(w.run.job.Param(v))}
		case v.Op == ir.OpValid && !nulls:
			return []*ir.Value{r.Bool(true)}
		}
		return nil
	})
	ir.RemoveDead(region)
	return region
}
