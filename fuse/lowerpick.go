package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// isPick reports whether an aggregate call takes the value of the first row in its order.
func isPick(call *ir.Expr) bool { return call.Name == "first" }

// pickOf returns such a call, of the rows for which counts is true. Rows that tie in all the keys are as good as each other.
func pickOf(counts, value *ir.Expr, keys []ir.SortKey) *ir.Expr {
	return sqlfunc.Must("first", append([]*ir.Expr{counts, value}, sqlfunc.OrderArguments(keys)...)...)
}

// pick is the one row of each group that all the calls with the same condition and order take their values from.
type pick struct {
	state *ir.State
	calls []ir.Definition
	// index is that of its accumulator.
	index   int
	members []pickedValue
	// results has the member that each call takes.
	results []pickedValue
}

// pickedValue is a SQL value among a pick's members. Its validity comes first, since that sorts first.
type pickedValue struct {
	expr *ir.Expr
	// data is where a pipeline that reads the groups finds it.
	data slot
}

// addPicks gives a state, which has all its keys, the accumulators for the calls that are picks.
func addPicks(state *ir.State, calls []ir.Definition) (picks []*pick) {
	for _, call := range calls {
		if !isPick(call.Expr) {
			continue
		}
		i := slices.IndexFunc(picks, func(p *pick) bool { return p.serves(call.Expr) })
		if i < 0 {
			i = len(picks)
			picks = append(picks, &pick{state: state})
		}
		picks[i].calls = append(picks[i].calls, call)
	}
	for _, p := range picks {
		p.addAccumulators()
	}
	return picks
}

func (p *pick) serves(call *ir.Expr) bool {
	own := p.calls[0].Expr
	return own.Args[0].Equal(call.Args[0]) && slices.EqualFunc(own.Args[2:], call.Args[2:], (*ir.Expr).Equal)
}

func (p *pick) addAccumulators() {
	p.index = len(p.state.Accumulators)
	p.state.Accumulators = append(p.state.Accumulators, ir.Accumulator{Merge: ir.Pick, Rep: ir.Bool})
	for _, key := range sqlfunc.OrderOf(p.calls[0].Expr) {
		p.addMember(key.Expr, direction(!key.NullsFirst), direction(key.Descending))
	}
	keys := p.members
	for _, call := range p.calls {
		value := call.Expr.Args[1]
		i := slices.IndexFunc(keys, func(key pickedValue) bool { return key.expr.Equal(value) })
		if i < 0 || value.Type.HasUnlikeEquals() { // a float's key has lost the sign of zero
			i = len(p.members)
			p.addMember(value, ir.Carried, ir.Carried)
		}
		p.results = append(p.results, p.members[i])
	}
}

func direction(descending bool) ir.Merge {
	if descending {
		return ir.Descending
	}
	return ir.Ascending
}

func (p *pick) addMember(e *ir.Expr, ofValidity, ofData ir.Merge) {
	s := p.state
	if e.Nullable {
		s.Accumulators = append(s.Accumulators, ir.Accumulator{Merge: ofValidity, Rep: ir.Bool})
	}
	data := slot{field: len(s.Fields) + len(s.Accumulators), sqlType: e.Type, key: ofData != ir.Carried}
	s.Accumulators = append(s.Accumulators, ir.Accumulator{Merge: ofData, Rep: data.rep()})
	p.members = append(p.members, pickedValue{e, data})
}

// feed offers the current row to its group.
func (p *pick) feed(r *row, group *ir.Value) {
	r.When(r.IsTrue(p.calls[0].Expr.Args[0]), func() {
		var fields []*ir.Value
		for _, m := range p.members {
			v := r.Lower(m.expr)
			if m.expr.Nullable {
				fields = append(fields, v.Valid)
			}
			fields = m.data.store(r, fields, v)
		}
		r.Accumulate(group, p.index, fields...)
	})
}

// define gives a row of the groups the calls' columns.
func (p *pick) define(r *row) {
	for i, call := range p.calls {
		m := p.results[i]
		r.define(call.Column, func() sqlfunc.Value {
			v := m.data.load(r)
			v.Valid = r.Input(ir.OpField, ir.Bool, len(p.state.Fields)+p.index)
			if m.expr.Nullable {
				v.Valid = r.And(v.Valid, r.Input(ir.OpField, ir.Bool, m.data.field-1))
			}
			return v
		})
	}
}
