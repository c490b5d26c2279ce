package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func buildSide(n *ir.Join) ir.Node {
	if n.BuildLeft {
		return n.Left
	}
	return n.Right
}

func probeSide(n *ir.Join) ir.Node {
	if n.BuildLeft {
		return n.Right
	}
	return n.Left
}

// joinTable is the state that a join builds of one side.
type joinTable struct {
	*ir.Join
	state *ir.State
	keys  []joinKey
	// slots holds the carried columns, and keyed those of them that are also a key.
	slots map[*ir.Column]slot
	keyed map[*ir.Column]*ir.Expr
}

type joinKey struct {
	slot
	build, probe *ir.Expr
	nullsMatch   bool
}

func (l *lowering) join(n *ir.Join, consume consumer) {
	t := l.buildTable(n)
	if !n.BuildLeft {
		l.produce(n.Left, func(r *row) { t.probeWithLeft(r, consume) })
		if n.Kind == ir.Full {
			l.readTable(t, func(r *row, marked *ir.Value) {
				r.When(r.Not(marked), func() { consume(padded(padded(r, n.PaddedLeft, r.Bool(false)), n.PaddedRight, r.Bool(true))) })
			})
		}
		return
	}
	l.produce(n.Right, func(r *row) {
		t.each(r, func(match *ir.Value) {
			r.Mark(match)
			if n.Kind == ir.Left {
				consume(padded(r, n.PaddedRight, r.Bool(true)))
			}
		})
	})
	l.readTable(t, func(r *row, marked *ir.Value) {
		if n.Kind == ir.Left {
			r.When(r.Not(marked), func() { consume(padded(r, n.PaddedRight, r.Bool(false))) })
		} else {
			t.test(r, marked, consume)
		}
	})
}

func (l *lowering) buildTable(n *ir.Join) *joinTable {
	t := &joinTable{Join: n, state: &ir.State{Kind: ir.Lookup}, slots: map[*ir.Column]slot{}, keyed: map[*ir.Column]*ir.Expr{}}
	// A row with a NULL key matches nothing, and is stored only if the table is read afterwards.
	keepsAll := n.BuildLeft && n.Kind != ir.Semi || n.Kind == ir.Full
	for _, k := range n.Keys {
		key := joinKey{build: k.Right, probe: k.Left, nullsMatch: k.NullsMatch}
		if n.BuildLeft {
			key.build, key.probe = k.Left, k.Right
		}
		// A boolean has no value to spare for a NULL probe, so its validity is a part of the key.
		key.slot = addSlot(t.state, k.Left.Type, k.NullsMatch || k.Left.Type.Rep() == ir.Bool && key.probe.Nullable, true)
		t.keys = append(t.keys, key)
		if key.build.Kind == ir.ColumnRef && !key.sqlType.HasUnlikeEquals() && (key.nullable || !key.build.Nullable || !keepsAll) {
			t.slots[key.build.Column], t.keyed[key.build.Column] = key.slot, key.probe
		}
	}
	t.state.Keys = len(t.state.Fields)
	payload := &record{state: t.state}
	for _, c := range n.Carried {
		if t.keyed[c] == nil {
			t.slots[c] = payload.add(c.Ref(), false)
		}
	}
	l.produce(buildSide(n), func(r *row) {
		keys, findable := t.keyFields(r, func(k joinKey) *ir.Expr { return k.build })
		if keepsAll {
			r.Insert(t.state, findable, append(keys, payload.fields(r)...))
		} else {
			r.When(findable, func() { r.Insert(t.state, r.Bool(true), append(keys, payload.fields(r)...)) })
		}
	})
	l.declare(t.state, buildSide(n))
	return t
}

// keyFields computes one side's keys, and whether they can equal any.
func (t *joinTable) keyFields(r *row, side func(joinKey) *ir.Expr) (fields []*ir.Value, usable *ir.Value) {
	usable = r.Bool(true)
	for _, key := range t.keys {
		v := r.Lower(side(key))
		if !key.nullsMatch {
			usable = r.And(usable, v.Valid)
		}
		if !key.nullable {
			v.Valid = r.Bool(true)
		}
		fields = key.store(r, fields, v)
	}
	return fields, usable
}

// rareKeys take the place of keys that can equal none, in a probe that is made all the same. A NULL's data is
// most often 0 or ”, and the probe would visit each row that has that key. Answers do not depend on them.
var rareKeys = map[ir.Rep]ir.Const{
	ir.I64:  ir.IntConst(rareInteger),
	ir.I128: {Rep: ir.I128, Bits: int128.Int{Hi: rareInteger}},
	ir.Str:  ir.StrConst("\xffno key\xff"),
}

const rareInteger = -0x61c8_8646_80b5_83eb

func rareUnless(r *row, usable *ir.Value, keys []*ir.Value) []*ir.Value {
	keys = slices.Clone(keys)
	for i, key := range keys {
		if rare, ok := rareKeys[key.Rep]; ok {
			keys[i] = r.Select(usable, key, r.Const(rare))
			break
		}
	}
	return keys
}

func probeKey(k joinKey) *ir.Expr { return k.probe }

// define gives the row the columns of a candidate from the table.
func (t *joinTable) define(r *row, candidate *ir.Value) {
	for _, c := range t.Carried {
		r.define(c, func() sqlfunc.Value {
			if equal := t.keyed[c]; equal != nil { // which saves a load
				return r.Lower(equal)
			}
			return t.slots[c].load(r, candidate)
		})
	}
}

func (t *joinTable) matches(r *row, candidate *ir.Value) *ir.Value {
	t.define(r, candidate)
	if len(t.Conditions) == 0 {
		return r.Bool(true)
	}
	return r.IsTrue(connect("and", t.Conditions))
}

func (t *joinTable) each(r *row, body func(match *ir.Value)) {
	keys, usable := t.keyFields(r, probeKey)
	r.When(usable, func() {
		r.Probe(ir.OpEach, t.state, keys, func(candidate *ir.Value) *ir.Value { return t.matches(r, candidate) }, body)
	})
}

// matchesIf is the test of a probe that is made even with NULL keys, which then match nothing.
func (t *joinTable) matchesIf(r *row, usable *ir.Value) func(*ir.Value) *ir.Value {
	return func(candidate *ir.Value) *ir.Value {
		t.define(r, candidate)
		return r.If(usable, func() []*ir.Value { return []*ir.Value{t.matches(r, candidate)} }, func() []*ir.Value { return []*ir.Value{r.Bool(false)} })[0]
	}
}

// probeWithLeft probes where the join stands, even for a mark that is seldom used, so that the pipeline can be cut there.
func (t *joinTable) probeWithLeft(r *row, consume consumer) {
	if t.Kind == ir.Inner {
		t.each(r, func(*ir.Value) { consume(r) })
		return
	}
	keys, usable := t.keyFields(r, probeKey)
	switch {
	case t.Kind == ir.Left || t.Kind == ir.Full:
		r.Probe(ir.OpOuter, t.state, rareUnless(r, usable, keys), t.matchesIf(r, usable), func(match *ir.Value) {
			found := r.Input(ir.OpFound, ir.Bool, 0, match)
			if t.Kind == ir.Full {
				r.When(found, func() { r.Mark(match) })
			}
			consume(padded(padded(r, t.PaddedLeft, r.Bool(true)), t.PaddedRight, found))
		})
	case t.Kind == ir.Semi:
		r.When(usable, func() { t.test(r, r.Probe(ir.OpAny, t.state, keys, t.matchesIf(r, r.Bool(true)), nil), consume) })
	case len(t.Conditions) == 0: // so that a bitmap can answer it
		t.test(r, r.And(usable, r.Probe(ir.OpAny, t.state, keys, t.matchesIf(r, r.Bool(true)), nil)), consume)
	default:
		t.test(r, r.Probe(ir.OpAny, t.state, rareUnless(r, usable, keys), t.matchesIf(r, usable), nil), consume)
	}
}

// test passes on a left row of a semi, an anti or a mark join, given whether it has a match.
func (t *joinTable) test(r *row, matched *ir.Value, consume consumer) {
	switch t.Kind {
	case ir.Semi:
		r.When(matched, func() { consume(r) })
	case ir.Anti:
		r.When(r.Not(matched), func() { consume(r) })
	default:
		r.define(t.Mark, func() sqlfunc.Value { return sqlfunc.Value{Type: t.Mark.Type, Data: matched, Valid: r.Bool(true)} })
		consume(r)
	}
}

func (l *lowering) readTable(t *joinTable, body func(r *row, marked *ir.Value)) {
	l.read(t.state, t.Carried, t.slots, func(r *row) { body(r, r.Input(ir.OpField, ir.Bool, len(t.state.Fields))) })
}

// padded gives the row columns that are NULL unless their side is present.
func padded(r *row, definitions []ir.Definition, present *ir.Value) *row {
	for _, d := range definitions {
		r.define(d.Column, func() sqlfunc.Value {
			results := r.If(present, func() []*ir.Value {
				v := r.Lower(d.Expr)
				return []*ir.Value{v.Data, v.Valid}
			}, func() []*ir.Value { return []*ir.Value{r.Zero(d.Expr.Type.Rep()), r.Bool(false)} })
			return sqlfunc.Value{Type: d.Column.Type, Data: results[0], Valid: results[1]}
		})
	}
	return r
}
