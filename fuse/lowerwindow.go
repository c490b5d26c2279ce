package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// frames is the state of a window: its input's rows, sorted, with all that its calls ask of them.
type frames struct {
	record
	order []ir.SortKey
	parts []summarised
	// byHash finds the first indexed slots by their expressions, since a wide table has thousands.
	byHash  map[uint64][]int
	indexed int
}

// summarised is a part, and the index of the summary that holds it.
type summarised struct {
	sqlfunc.Part
	summary int
}

// windowCalls lowers a Window whose calls can all use the longest of their orders.
func (l *lowering) windowCalls(n *ir.Window, consume consumer) {
	f := newFrames(longestOver(n), comesInOrder(n), sourceOrder(n.Input))
	compute := func(r *row) {
		for _, c := range n.Carried {
			s := f.slotOf(c.Ref())
			r.define(c, func() sqlfunc.Value { return s.load(r) })
		}
		// Calls are computed here rather than at their first use, since they cannot follow a probe.
		for _, call := range n.Calls {
			_, own := call.Expr.Window()
			v := r.LowerWindow(call.Expr, &neighbours{f, r, len(own.Order)})
			r.define(call.Column, func() sqlfunc.Value { return v })
		}
	}
	compute(newRow(l.query)) // which finds out what the state has to hold
	l.produce(n.Input, f.append)
	l.declare(f.state, n)
	l.pipeline(&ir.Pipeline{State: f.state}, func(r *row) {
		compute(r)
		consume(r)
	})
}

// newFrames sorts rows that come in order by their position alone, which is far fewer bits than their keys.
func newFrames(over ir.Over, inOrder bool, position []ir.SortKey) *frames {
	state := &ir.State{Kind: ir.Rows, Frames: &ir.Frames{}}
	f := &frames{record: record{state: state}, order: over.Order, byHash: map[uint64][]int{}}
	for _, e := range over.Partition {
		if inOrder {
			f.add(e, true)
		} else {
			f.orderBy(ir.SortKey{Expr: e})
		}
	}
	state.Frames.Keys = len(state.Fields)
	if inOrder || len(over.Order) == 0 {
		over.Order = position
	}
	for _, key := range over.Order {
		f.orderBy(key)
	}
	return f
}

// keySlot returns a slot whose fields are equal exactly where the values of e are.
func (f *frames) keySlot(e *ir.Expr) slot {
	for i, s := range f.slots {
		if (s.key || !e.Type.HasUnlikeEquals()) && f.exprs[i].Equal(e) {
			return s
		}
	}
	return f.add(e, true)
}

func (f *frames) slotOf(e *ir.Expr) slot {
	for ; f.indexed < len(f.slots); f.indexed++ {
		hash := f.exprs[f.indexed].Hash()
		f.byHash[hash] = append(f.byHash[hash], f.indexed)
	}
	for _, i := range f.byHash[e.Hash()] {
		lossy := f.slots[i].key && e.Type.HasUnlikeEquals() // a float's key has lost the sign of zero
		if f.exprs[i].Equal(e) && !lossy {
			return f.slots[i]
		}
	}
	return f.add(e, false)
}

func (f *frames) NullableField(e *ir.Expr) int {
	for i, s := range f.slots {
		if f.exprs[i].Equal(e) && s.nullable {
			return s.field
		}
	}
	s := addSlot(f.state, e.Type, true, false)
	f.exprs = append(f.exprs, e)
	f.slots = append(f.slots, s)
	return s.field
}

func (f *frames) append(r *row) {
	fields := make([]*ir.Value, len(f.state.Fields))
	for i, s := range f.slots {
		copy(fields[s.field:], s.store(r, nil, r.Lower(f.exprs[i])))
	}
	for _, part := range f.parts {
		copy(fields[f.state.Frames.Summaries[part.summary].Fields[0]:], part.Fields(r.Lowerer))
	}
	r.Append(f.state, fields)
}

func (f *frames) Summary(part sqlfunc.Part) (index, field int) {
	i := slices.IndexFunc(f.parts, func(known summarised) bool { return known.Equal(part) })
	if i < 0 {
		kind, reps := part.Summary()
		summary := ir.Summary{Kind: kind}
		for _, rep := range reps {
			summary.Fields = append(summary.Fields, len(f.state.Fields))
			f.state.Fields = append(f.state.Fields, rep)
		}
		i = len(f.parts)
		f.parts = append(f.parts, summarised{part, f.summaryIndex(summary)})
	}
	index = f.parts[i].summary
	return index, f.state.Frames.Summaries[index].Fields[0]
}

// summaryIndex adds a summary, unless the state has its like.
func (f *frames) summaryIndex(m ir.Summary) int {
	all := f.state.Frames.Summaries
	i := slices.IndexFunc(all, func(known ir.Summary) bool { return known.Kind == m.Kind && slices.Equal(known.Fields, m.Fields) })
	if i >= 0 {
		return i
	}
	f.state.Frames.Summaries = append(all, m)
	return len(all)
}

// keyFields lists the fields of the partition's keys, and of the first few in the order.
func (f *frames) keyFields(ordered int) (fields []int) {
	for field := range f.state.Frames.Keys {
		fields = append(fields, field)
	}
	for _, key := range f.order[:ordered] {
		s := f.keySlot(key.Expr)
		fields = append(fields, s.field)
		if s.nullable {
			fields = append(fields, s.field+1)
		}
	}
	return fields
}

// neighbours is a sqlfunc.Neighbours, for a call that is ordered by the first few keys.
type neighbours struct {
	*frames
	r       *row
	ordered int
}

func (n *neighbours) At(e *ir.Expr, row *ir.Value) sqlfunc.Value {
	switch {
	case isRowless(e):
		return n.r.Lower(e)
	case row == nil:
		return n.slotOf(e).load(n.r)
	}
	return n.slotOf(e).read(n.r, ir.OpPeek, row)
}

func (n *neighbours) nextRow() *ir.Value {
	return n.r.Op(ir.OpAdd, n.r.Input(ir.OpIndex, ir.I64, 0), n.r.Int(1))
}

// run returns the rows around the current one that agree with it in some fields.
func (n *neighbours) run(fields []int) sqlfunc.Range {
	r := n.r
	end := r.Input(ir.OpIndices, ir.I64, 0)
	if len(fields) == 0 {
		return sqlfunc.Range{From: r.Int(0), To: end}
	}
	starts := n.summaryIndex(ir.Summary{Kind: ir.Starts, Fields: fields})
	own := r.Input(ir.OpReach, ir.I64, starts, n.nextRow(), r.Int(-1))
	next := r.Input(ir.OpReach, ir.I64, starts, n.nextRow(), r.Int(1))
	return sqlfunc.Range{From: own, To: r.Select(r.Op(ir.OpLt, next, r.Int(0)), end, next)}
}

func (n *neighbours) Partition() sqlfunc.Range { return n.run(n.keyFields(0)) }

func (n *neighbours) Peers() sqlfunc.Range { return n.run(n.keyFields(n.ordered)) }

func (n *neighbours) PeerGroups() *ir.Value {
	if n.ordered == 0 {
		return n.r.Int(1)
	}
	starts := n.summaryIndex(ir.Summary{Kind: ir.Starts, Fields: n.keyFields(n.ordered)})
	return n.r.Input(ir.OpFold, ir.I64, starts, n.Partition().From, n.nextRow())
}

func (n *neighbours) Frame(over ir.Over) sqlfunc.Range {
	from, to := n.bound(over.Start, false), n.bound(over.End, true)
	if over.Start.Kind >= ir.RowsBefore || over.End.Kind >= ir.RowsBefore {
		to = n.r.Select(n.r.Op(ir.OpLt, to, from), from, to)
	}
	return sqlfunc.Range{From: from, To: to}
}

func (n *neighbours) bound(b ir.Bound, isEnd bool) *ir.Value {
	r := n.r
	edge := func(rows sqlfunc.Range) *ir.Value { return r.Select(r.Bool(isEnd), rows.To, rows.From) }
	switch b.Kind {
	case ir.Unbounded:
		return edge(n.Partition())
	case ir.Peers:
		return edge(n.Peers())
	case ir.ValueBefore, ir.ValueAfter:
		return edge(n.rowsOfValue(b))
	}
	row := r.Op(ir.OpAdd, r.Input(ir.OpIndex, ir.I64, 0), r.Convert(r.Bool(isEnd), ir.I64))
	if b.Kind == ir.CurrentRow {
		return row
	}
	offset, op, rows := n.At(b.Value, nil), ir.OpAdd, n.Partition()
	r.FailIf(r.Or(r.Not(offset.Valid), r.Op(ir.OpLt, offset.Data, r.Int(0))), badOffset)
	if b.Kind == ir.RowsBefore || b.Kind == ir.GroupsBefore {
		op = ir.OpSub
	}
	if b.Kind >= ir.GroupsBefore {
		row = n.startOfGroup(r.Op(op, r.Convert(r.Bool(isEnd), ir.I64), r.Distance(offset.Data)))
	} else {
		row = r.Op(op, row, r.Distance(offset.Data))
	}
	return r.Select(r.Op(ir.OpLt, row, rows.From), rows.From, r.Select(r.Op(ir.OpGt, row, rows.To), rows.To, row))
}

// startOfGroup returns the first row of the run of peers that is so many after the current row's. It may be outside the partition.
func (n *neighbours) startOfGroup(later *ir.Value) *ir.Value {
	r := n.r
	isLater := r.Op(ir.OpGt, later, r.Int(0))
	edge := r.Select(isLater, n.Partition().To, n.Partition().From)
	if n.ordered == 0 {
		return edge
	}
	starts := n.summaryIndex(ir.Summary{Kind: ir.Starts, Fields: n.keyFields(n.ordered)})
	row := r.Input(ir.OpReach, ir.I64, starts, n.nextRow(), r.Select(isLater, later, r.Op(ir.OpSub, later, r.Int(1))))
	return r.Select(r.Op(ir.OpLt, row, r.Int(0)), edge, row)
}

const badOffset = "a frame's offset cannot be negative or NULL"

// rowsOfValue finds a value of the first order key. Where that key is NULL, so is the value, and it finds the peers.
func (n *neighbours) rowsOfValue(b ir.Bound) sqlfunc.Range {
	r, s := n.r, n.keySlot(n.order[0].Expr)
	key := n.state.Frames.Keys // its place in the state's order
	fields := n.keyFields(0)
	if s.nullable {
		key++
		fields = append(fields, s.field+1)
	}
	v := n.At(b.Value, nil)
	x, wrongSide := s.store(r, nil, v)[0], ir.OpLt
	if (b.Kind == ir.ValueBefore) != n.state.Order[key].Descending {
		wrongSide = ir.OpGt
	}
	r.FailIf(r.And(s.load(r).Valid, r.Or(r.Not(v.Valid), r.Op(wrongSide, x, r.Input(ir.OpField, x.Rep, s.field)))), badOffset)
	rows := n.run(fields)
	seek := func(op ir.Op) *ir.Value { return r.Input(op, ir.I64, key, rows.From, rows.To, x) }
	return sqlfunc.Range{From: seek(ir.OpSeek), To: seek(ir.OpSeekPast)}
}
