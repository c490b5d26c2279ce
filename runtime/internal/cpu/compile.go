package cpu

import (
	"errors"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// body is a pipeline's region as closures, each of which handles a vector of rows.
type body struct {
	worker *worker
	// root has all of a vector's rows. live has those that are not deleted, and is root in a body for no others.
	root, live *frame
	constants  map[*ir.Value]vec.Vector
	keyOps     map[*ir.Value]bool
	// The vector being run is the rows of source from first on.
	source  *column.Batch
	first   int
	strings stringRoom
	failure error

	// While it is compiled: the blocks and loops that are open, and how many of those loops build strings.
	open          map[*ir.Value]*breakTarget
	buildingLoops int
	collectors    map[*ir.Value]*collector
}

// frame is a region and the rows that reach it. Its registers hold those rows only, packed,
// so that every op is a plain loop; what it uses from outside is gathered when first needed.
type frame struct {
	body      *body
	parent    *frame
	n         int
	selected  []int32 // the index of each row in the parent
	whole     bool    // whether those are all of the parent's rows, each once
	runs      int     // how often it has been run
	steps     []func(n int)
	inputs    map[*ir.Value]*input
	registers map[*ir.Value]vec.Vector
	indices   map[*frame][]int32 // the index of each row in an ancestor

	// left is set if rows can break out of the frame's last op. It marks those, and rest goes on with the others.
	left []bool
	rest *frame
}

func (w *worker) compile(region *ir.Region, form inputForm) *body {
	b := &body{worker: w, constants: map[*ir.Value]vec.Vector{}, keyOps: keyOps(region), open: map[*ir.Value]*breakTarget{}}
	b.collectors = map[*ir.Value]*collector{}
	b.strings = stringRoom{
		held: memory.Holding{Account: w.run.job.Host}, watch: text.Watch{Done: w.ctx.Done()}, budget: w.run.textBudget(),
		rows: w.rows, maxRows: w.rows, failure: &b.failure,
	}
	if region.Builds() { // nothing is known yet of how long the strings are
		b.strings.rows = 1
	}
	b.root = b.newFrame(nil)
	b.live = b.root
	if form.gaps {
		b.live = b.newFrame(b.root)
	}
	b.live.compile(region)
	return b
}

func (b *body) newFrame(parent *frame) *frame {
	f := &frame{body: b, parent: parent, selected: make([]int32, b.worker.rows), registers: map[*ir.Value]vec.Vector{}, inputs: map[*ir.Value]*input{}}
	f.indices = map[*frame][]int32{parent: f.selected}
	return f
}

// run takes a vector of a batch's rows in [from, to), and returns how many that was.
func (b *body) run(source *column.Batch, from, to int) (rows int, err error) {
	rows = min(to-from, b.strings.rows)
	b.source, b.first = source, from
	b.root.n, b.strings.repeatable = rows, rows > 1
	if b.live != b.root {
		b.live.n = b.worker.gaps.selectLive(b.live.selected, from, from+rows)
		b.live.whole = b.live.n == rows
	}
	b.live.run()
	if errors.Is(b.failure, errVectorTooLarge) {
		b.failure, b.strings.rows, b.strings.built, b.live.n = nil, 1, 0, 0
		return 0, nil
	}
	b.strings.resize(rows)
	return rows, b.failure
}

func (f *frame) run() {
	f.runs++
	clear(f.left[:min(f.n, len(f.left))])
	for _, step := range f.steps {
		if f.n == 0 || f.body.failure != nil {
			return
		}
		step(f.n)
	}
	if f.rest != nil {
		f.rest.runWhere(f.left[:f.n], false)
	}
}

// runWhere runs the frame on those of its parent's rows whose condition is as wanted.
func (f *frame) runWhere(conditions []bool, wanted bool) {
	f.n = selectRows(f.selected, conditions, wanted)
	f.whole = f.n == len(conditions)
	f.run()
}

func (f *frame) step(step func(n int)) { f.steps = append(f.steps, step) }

// effect adds a step that must not be repeated for a row.
func (f *frame) effect(step func(n int)) {
	f.step(func(n int) {
		f.body.strings.repeatable = false
		step(n)
	})
}

func (f *frame) newRegister(v *ir.Value) vec.Vector {
	f.registers[v] = vec.New(v.Rep, f.body.worker.rows)
	return f.registers[v]
}

func (f *frame) newRegisters(values []*ir.Value) (registers []vec.Vector) {
	for _, v := range values {
		registers = append(registers, f.newRegister(v))
	}
	return registers
}

// use returns the register that holds v for this frame's rows.
func (f *frame) use(v *ir.Value) vec.Vector {
	if v.Op == ir.OpConst {
		if f.body.constants[v] == nil {
			f.body.constants[v] = vec.New(v.Rep, f.body.worker.rows)
			f.body.constants[v].Fill(v.Const)
		}
		return f.body.constants[v]
	}
	if f.registers[v] != nil {
		return f.registers[v]
	}
	if readsSource(v) {
		in := f.input(v)
		f.registers[v] = in.register
		f.step(in.load)
		return in.register
	}
	if f.body.keyOps[v] {
		f.pure(v)
		return f.registers[v]
	}
	owner := f
	for owner.registers[v] == nil {
		owner = owner.parent
	}
	index, outer, inner := f.indexInto(owner), owner.registers[v], f.newRegister(v)
	room := viewOf(inner)
	f.step(func(n int) {
		switch {
		case !f.hasAllRowsOf(owner):
			inner.View(room, 0, n)
			inner.Gather(outer, index[:n])
		case v.Rep == ir.Handle: // whose users hold on to the register's own values
			inner.View(room, 0, n)
			inner.Copy(outer, n)
		default:
			inner.View(outer, 0, n)
		}
	})
	return inner
}

// viewOf keeps hold of a register's own memory, for when the register has been made a view of another's.
func viewOf(register vec.Vector) vec.Vector {
	view := vec.New(register.Rep(), 0)
	view.View(register, 0, register.Len())
	return view
}

func (f *frame) hasAllRowsOf(ancestor *frame) bool {
	for f != ancestor && f.whole {
		f = f.parent
	}
	return f == ancestor
}

func (f *frame) useAll(values []*ir.Value) []vec.Vector {
	registers := make([]vec.Vector, len(values))
	for i, v := range values {
		registers[i] = f.use(v)
	}
	return registers
}

func (f *frame) indexInto(ancestor *frame) []int32 {
	if f.indices[ancestor] == nil {
		// This may add a step to the parent, which runs before the op that holds this frame.
		outer, composed := f.parent.indexInto(ancestor), make([]int32, f.body.worker.rows)
		f.indices[ancestor] = composed
		f.step(func(n int) {
			if f.whole {
				copy(composed, outer[:n])
			} else {
				gatherIndices(composed, outer, f.selected[:n])
			}
		})
	}
	return f.indices[ancestor]
}

// gatherIndices sets out[i] to indices[at[i]].
func gatherIndices(out, indices, at []int32) {
	out = out[:len(at)]
	for i, row := range at {
		out[i] = indices[row]
	}
}

// compile returns the frame of the rows that reach the region's end, or nil if none can.
func (f *frame) compile(region *ir.Region) (end *frame) {
	for _, v := range region.Values {
		switch v.Op {
		case ir.OpBlock:
			f.block(v)
		case ir.OpLoop:
			f.loop(v)
		case ir.OpSeries:
			f.series(v)
		case ir.OpCollect:
			f.collect(v)
		case ir.OpEmit:
			f.emit(v)
		case ir.OpBreak:
			f.leave(v)
			return nil
		case ir.OpCol, ir.OpField, ir.OpValid, ir.OpPosition, ir.OpIndex:
			// Each frame loads these where it uses them, and only for its own rows.
		case ir.OpIndices, ir.OpPeek, ir.OpSeek, ir.OpSeekPast, ir.OpFold, ir.OpJoin, ir.OpReach, ir.OpBelow, ir.OpNth:
			f.seeFrames(v)
		case ir.OpIf:
			f.branch(v)
		case ir.OpFail:
			f.fail(v)
		case ir.OpMember:
			f.compute(v, func(args []vec.Vector, out vec.Vector) func(int) {
				return member(v.Args[0].Rep, f.body.worker.run.job.Lists[v.Index], args[0], out)
			})
		case ir.OpGroup:
			f.group(v)
		case ir.OpAccumulate:
			f.accumulate(v)
		case ir.OpAppend, ir.OpInsert:
			f.append(v)
		case ir.OpAny, ir.OpEach, ir.OpOuter:
			f.probe(v)
		case ir.OpFound, ir.OpLoad, ir.OpMark:
			f.onHandle(v)
		default:
			if !f.body.keyOps[v] {
				f.pure(v)
			}
		}
		if f.left != nil {
			f.rest = f.body.newFrame(f)
			f = f.rest
		}
	}
	return f
}

func (f *frame) pure(v *ir.Value) {
	if v.IsArray() {
		f.step(lookUp(v, f.use(v.Args[0]), f.newRegister(v)))
		return
	}
	f.compute(v, func(args []vec.Vector, out vec.Vector) func(int) { return kernel(&f.body.strings, v, args, out) })
}

func (f *frame) branch(v *ir.Value) {
	condition := f.use(v.Args[0]).(*vec.Of[bool])
	results := f.newRegisters(v.Results)
	for _, taken := range []bool{true, false} {
		region := v.Taken(taken)
		if len(region.Values)+len(region.Yields) == 0 {
			continue
		}
		arm := f.body.newFrame(f)
		if end := arm.compile(region); end != nil {
			end.give(region.Yields, f, results)
		}
		f.step(func(n int) { arm.runWhere(condition.Values[:n], taken) })
	}
}

// give puts the values of this frame's rows into the registers of an ancestor.
func (f *frame) give(values []*ir.Value, to *frame, registers []vec.Vector) {
	for i, given := range f.useAll(values) {
		rows := f.indexInto(to)
		f.step(func(n int) { registers[i].Scatter(given, rows[:n]) })
	}
}

func (f *frame) fail(v *ir.Value) {
	condition := f.use(v.Args[0]).(*vec.Of[bool])
	f.step(func(n int) {
		if hasBool(condition.Values[:n], true) {
			f.body.failure = f.body.worker.run.job.Failure(v)
		}
	})
}
