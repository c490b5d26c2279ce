package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

const (
	// workingRows is the estimate for the last turn's rows. It is large so that a join builds its other side, which is done only once.
	workingRows = 1e9
	// turns is the estimate for how many a recursion takes.
	turns = 10
)

// lastTurn is where a recursion that is being lowered has the rows of its last turn.
type lastTurn struct {
	state *ir.State
	slots []slot
}

func (t lastTurn) read(l *lowering, columns []*ir.Column, consume consumer) {
	slots := map[*ir.Column]slot{}
	for i, c := range columns {
		slots[c] = t.slots[i]
	}
	l.read(t.state, columns, slots, consume)
}

// recursion hands each turn's rows on at once, so that they need not be kept, and a LIMIT can end it.
func (l *lowering) recursion(n *ir.Recursion, consume consumer) {
	next := &record{state: &ir.State{Kind: ir.Rows}}
	for _, c := range n.Columns {
		next.add(c.Ref(), n.Distinct)
	}
	fill := func(branch ir.Branch) {
		l.produce(branch.Input, func(r *row) {
			for i, c := range n.Columns {
				r.project([]ir.Definition{{Column: c, Expr: branch.Values[i]}})
			}
			r.Append(next.state, next.fields(r))
		})
	}
	fill(n.Base)

	last := lastTurn{&ir.State{Kind: ir.Rows, Fields: slices.Clone(next.state.Fields)}, next.slots}
	repeat := &ir.Repeat{First: len(l.query.Pipelines), Next: next.state, Last: last.state, Distinct: n.Distinct}
	l.query.Repeats = append(l.query.Repeats, repeat)
	l.declare(next.state, n.Base.Input)
	l.declare(last.state, n.Base.Input)
	last.read(l, n.Columns, consume)
	l.lastTurns[n.ID] = last
	fill(n.Step)
	repeat.End = len(l.query.Pipelines)
}

// extendRecursion has every row carry its outer values from turn to turn.
func (d *domain) extendRecursion(n *ir.Recursion) ir.Substitution {
	d.recursions = append(d.recursions, n.ID)
	both := &ir.Union{Branches: []ir.Branch{n.Base, n.Step}, Columns: n.Columns}
	values := d.extendUnion(both)
	n.Base, n.Step, n.Columns = both.Branches[0], both.Branches[1], both.Columns
	return values
}

func (d *domain) extendWorking(n *ir.Working) ir.Substitution {
	values := ir.Substitution{}
	for _, c := range d.outer {
		column := d.plan.Pad(c).Column
		n.Columns = append(n.Columns, column)
		values[c] = column.Ref()
	}
	return values
}

// readsExtendedRecursion reports whether n's rows are for particular outer values, though it may name none.
func (d *domain) readsExtendedRecursion(n ir.Node) bool {
	return len(d.recursions) > 0 && slices.ContainsFunc(ir.FreeRecursions(n), func(id int) bool { return slices.Contains(d.recursions, id) })
}
