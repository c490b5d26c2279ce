package fuse

import (
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// row is the row that a pipeline's body is working on. A column is loaded or computed where it is
// first used, so that rows that were filtered out do not pay for it.
type row struct {
	*sqlfunc.Lowerer
	definitions map[*ir.Column]func() sqlfunc.Value
	computed    map[*ir.Column]computed
}

type computed struct {
	value  sqlfunc.Value
	region *ir.Region
}

// A consumer adds what an operator does with a row of its input.
type consumer func(*row)

func newRow(query *ir.Query) *row {
	r := &row{definitions: map[*ir.Column]func() sqlfunc.Value{}, computed: map[*ir.Column]computed{}}
	r.Lowerer = &sqlfunc.Lowerer{Builder: ir.NewBuilder(), Query: query, Column: r.get}
	return r
}

func (r *row) define(c *ir.Column, compute func() sqlfunc.Value) {
	r.definitions[c] = compute
	delete(r.computed, c)
}

func (r *row) project(definitions []ir.Definition) *row {
	home := r.Region()
	for _, d := range definitions {
		repeats := 0
		r.define(d.Column, func() (v sqlfunc.Value) {
			repeats++
			if repeats <= maxRepeats || !r.Sees(home) {
				return r.Lower(d.Expr)
			}
			r.In(home, func() { v = r.Lower(d.Expr) })
			return v
		})
	}
	return r
}

// maxRepeats is in how many branches a column is computed before it is computed ahead of them all.
// Without it, each CASE that uses the one before in both arms would double the code.
const maxRepeats = 4

func (r *row) get(c *ir.Column) sqlfunc.Value {
	if known, ok := r.computed[c]; ok && r.Sees(known.region) {
		return known.value
	}
	v := r.definitions[c]()
	r.computed[c] = computed{v, r.Region()}
	return v
}

// slot is where a state keeps a SQL value: in one field, and the next if it can be NULL.
type slot struct {
	field    int
	sqlType  ir.Type
	nullable bool
	// A key's fields are equal exactly as its SQL values are, and unless those are nested, ordered so too.
	key bool
}

// addSlot gives s the fields for a value.
func addSlot(s *ir.State, t ir.Type, nullable, key bool) slot {
	added := slot{len(s.Fields), t, nullable, key}
	s.Fields = append(s.Fields, added.rep())
	if nullable {
		s.Fields = append(s.Fields, ir.Bool)
	}
	return added
}

func (s slot) rep() ir.Rep {
	if s.key && s.sqlType.IsFloat() {
		return ir.I64
	}
	return s.sqlType.Rep()
}

// store appends the fields for v.
func (s slot) store(r *row, fields []*ir.Value, v sqlfunc.Value) []*ir.Value {
	if s.key {
		v.Data = r.Canonical(v)
	}
	data := r.OrZero(v)
	if s.rep() != data.Rep {
		data = r.Op(ir.OpFloatKey, r.Op(ir.OpAdd, data, r.Float(0))) // adding 0 turns -0 into 0
	}
	if s.nullable {
		return append(fields, data, v.Valid)
	}
	return append(fields, data)
}

// load reads the value back: through a handle if one is given, and else from the pipeline's source.
func (s slot) load(r *row, handle ...*ir.Value) sqlfunc.Value {
	if len(handle) > 0 {
		return s.read(r, ir.OpLoad, handle...)
	}
	return s.read(r, ir.OpField)
}

func (s slot) read(r *row, op ir.Op, args ...*ir.Value) sqlfunc.Value {
	v := sqlfunc.Value{Type: s.sqlType, Data: r.Input(op, s.rep(), s.field, args...), Valid: r.Bool(true)}
	if s.rep() != s.sqlType.Rep() {
		v.Data = r.Op(ir.OpKeyFloat, v.Data)
	}
	if s.nullable {
		v.Valid = r.Input(op, ir.Bool, s.field+1, args...)
	}
	return v
}

// record is a sequence of expressions and the slots that keep them.
type record struct {
	state *ir.State
	exprs []*ir.Expr
	slots []slot
}

func (rec *record) add(e *ir.Expr, key bool) slot {
	s := addSlot(rec.state, e.Type, e.Nullable, key)
	rec.exprs = append(rec.exprs, e)
	rec.slots = append(rec.slots, s)
	return s
}

// orderBy adds a key, by which the state is sorted where the earlier ones tie.
func (rec *record) orderBy(key ir.SortKey) slot {
	s, order := rec.add(key.Expr, true), &rec.state.Order
	if s.nullable {
		*order = append(*order, ir.OrderKey{Field: s.field + 1, Descending: !key.NullsFirst})
	}
	*order = append(*order, ir.OrderKey{Field: s.field, Descending: key.Descending})
	return s
}

// fields computes the record for the current row.
func (rec *record) fields(r *row) (fields []*ir.Value) {
	for i, s := range rec.slots {
		fields = s.store(r, fields, r.Lower(rec.exprs[i]))
	}
	return fields
}
