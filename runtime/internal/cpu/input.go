package cpu

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// readsSource reports whether v is a part of the source's row.
func readsSource(v *ir.Value) bool {
	return v.Op == ir.OpCol || v.Op == ir.OpField || v.Op == ir.OpValid || v.Op == ir.OpPosition || v.Op == ir.OpIndex
}

// input is such a value for the rows of one frame. The source's columns stay narrow, coded or constant
// until then, so that a row that has been filtered out is never widened or copied.
type input struct {
	frame *frame
	value *ir.Value
	// among is the frame whose rows the value is given for. rows has the place there of each of this frame's,
	// unless they are the same frame.
	among *frame
	rows  []int32
	// register is a view of the source itself where that is possible, and else of room.
	register, room vec.Vector
	// loadedIn is the run of the frame for which the register is right.
	loadedIn int

	// Room for what codes and validity return, made when first needed.
	codeRoom     []int32
	validityRoom []bool
}

func (f *frame) input(v *ir.Value) *input {
	if f.inputs[v] == nil {
		in := &input{frame: f, value: v, register: vec.New(v.Rep, 0), room: vec.New(v.Rep, f.body.worker.rows)}
		in.among = f.body.root
		if v.Op == ir.OpPosition { // a deleted row has none
			in.among = f.body.live
		}
		if f != in.among {
			in.rows = f.indexInto(in.among)
		}
		f.inputs[v] = in
	}
	return f.inputs[v]
}

// chosen returns the frame's rows in the vector, or nil if it has them all.
func (in *input) chosen(n int) []int32 {
	if in.frame.hasAllRowsOf(in.among) {
		return nil
	}
	return in.rows[:n]
}

func (in *input) source() column.Column { return in.frame.body.column(in.value.Index) }

func (in *input) load(n int) {
	if in.loadedIn == in.frame.runs {
		return
	}
	in.loadedIn = in.frame.runs
	b, rows := in.frame.body, in.chosen(n)
	in.register.View(in.room, 0, n)
	switch in.value.Op {
	case ir.OpPosition:
		number(vec.Values[int64](in.register), b.worker.position, rows)
	case ir.OpIndex: // sorted rows are one batch
		number(vec.Values[int64](in.register), int64(b.first), rows)
	case ir.OpValid:
		in.loadValidity(vec.Values[bool](in.register))
	default:
		values := in.source().Values
		if rows != nil || !in.register.Alias(values, b.first, n) {
			in.register.Load(values, b.first, rows)
		}
	}
}

func (in *input) loadValidity(valid []bool) {
	first, rows := in.frame.body.first, in.chosen(len(valid))
	if rows == nil {
		in.source().CopyValidity(valid, first)
	} else {
		in.source().GatherValidity(valid, first, rows)
	}
}

// validity tells, for each of the frame's rows, whether the column is not NULL.
func (in *input) validity(n int) []bool {
	in.validityRoom = slices.Grow(in.validityRoom[:0], n)[:n]
	in.loadValidity(in.validityRoom)
	return in.validityRoom
}

// codes returns those of the frame's rows.
func (in *input) codes(values *column.Coded, n int) []int32 {
	codes, rows := values.Codes[in.frame.body.first:], in.chosen(n)
	if rows == nil {
		return codes[:n]
	}
	in.codeRoom = slices.Grow(in.codeRoom[:0], n)[:n]
	gatherIndices(in.codeRoom, codes, rows)
	return in.codeRoom
}

// number gives each row its place in the vector, plus first.
func number(out []int64, first int64, rows []int32) {
	for i := range out {
		out[i] = first + int64(i)
		if rows != nil {
			out[i] = first + int64(rows[i])
		}
	}
}

// loopMaker returns the loop of one op over some registers.
type loopMaker func(args []vec.Vector, out vec.Vector) func(n int)

// compute compiles a pure op.
func (f *frame) compute(v *ir.Value, makeLoop loopMaker) {
	scanned := onlyColumn(v)
	if scanned == nil {
		f.step(makeLoop(f.useAll(v.Args), f.newRegister(v)))
		return
	}
	o := &columnOp{value: v, input: f.input(scanned), makeLoop: makeLoop, out: f.newRegister(v)}
	o.eachRow = makeLoop(o.argsWith(o.input.register), o.out)
	f.step(o.run)
}

// onlyColumn returns the scanned column of an op whose other arguments are constants, if that op costs
// more than looking its result up would.
func onlyColumn(v *ir.Value) *ir.Value {
	varying := slices.DeleteFunc(slices.Clone(v.Args), func(arg *ir.Value) bool { return arg.Op == ir.OpConst })
	if len(varying) != 1 || varying[0].Op != ir.OpCol || v.Op.Info().Builds {
		return nil
	}
	if varying[0].Rep != ir.Str && !v.Op.Info().Costly {
		return nil
	}
	return varying[0]
}

// columnOp is such an op. It is computed once for a constant column, and once for each entry of a
// dictionary. That is valid because ops are total.
type columnOp struct {
	value    *ir.Value
	input    *input
	makeLoop loopMaker
	out      vec.Vector
	eachRow  func(n int)

	// eachEntry is the same loop, from entries to out. It is made when first needed.
	eachEntry func(n int)
	entries   vec.Vector

	// results has one for each entry of the dictionary, or is nil until it has served as many rows.
	dictionary *column.Dictionary
	served     int
	results    vec.Vector
}

// maxEntries keeps the results for a dictionary small enough to go uncounted.
const maxEntries = 1 << 16

func (o *columnOp) argsWith(scanned vec.Vector) []vec.Vector {
	args := make([]vec.Vector, len(o.value.Args))
	for i, arg := range o.value.Args {
		args[i] = scanned
		if arg.Op == ir.OpConst {
			args[i] = o.input.frame.use(arg)
		}
	}
	return args
}

func (o *columnOp) run(n int) {
	switch values := o.input.source().Values.(type) {
	case *column.Constant:
		o.computeEntries(values, 0, 1)
		o.out.Fill(o.out.At(0))
		return
	case *column.Coded:
		if o.hasResults(values.Dictionary, n) {
			o.out.Gather(o.results, o.input.codes(values, n))
			return
		}
	}
	o.input.load(n)
	o.eachRow(n)
}

// computeEntries sets the first n values of out.
func (o *columnOp) computeEntries(values column.Values, first, n int) {
	if o.eachEntry == nil {
		o.entries = vec.New(o.input.value.Rep, o.out.Len())
		o.eachEntry = o.makeLoop(o.argsWith(o.entries), o.out)
	}
	o.entries.Resize(n)
	o.entries.Load(values, first, nil)
	o.eachEntry(n)
}

// hasResults waits until the rows have cost as much as the entries will, since few rows may reach the op.
func (o *columnOp) hasResults(dictionary *column.Dictionary, rows int) bool {
	if dictionary != o.dictionary {
		o.dictionary, o.served, o.results = dictionary, 0, nil
	}
	o.served += rows
	if o.results != nil || o.served < dictionary.Len || dictionary.Len > maxEntries {
		return o.results != nil
	}
	o.results = vec.New(o.value.Rep, dictionary.Len)
	part := vec.New(o.value.Rep, 0)
	for first := 0; first < dictionary.Len; first += o.out.Len() {
		n := min(o.out.Len(), dictionary.Len-first)
		o.computeEntries(dictionary.Entries, first, n)
		part.View(o.results, first, first+n)
		part.Copy(o.out, n)
	}
	return true
}
