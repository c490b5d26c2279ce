package fuse

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// lowering cuts a plan into pipelines. Each operator asks its input to produce rows, and passes
// along what to do with one; an operator that needs all its input first ends a pipeline.
type lowering struct {
	query     *ir.Query
	shared    map[*ir.Shared]reader
	lastTurns map[int]lastTurn // by the IDs of recursions
	estimates *estimator
	needs     map[*ir.Column]*need

	pipelines, ops int
}

// These limits bound the time that NVRTC takes. docs/sql.md states them.
const (
	maxPipelines   = 500
	maxPipelineOps = 50_000
	maxQueryOps    = 100_000
)

func lower(u *unit) {
	q := &ir.Query{Name: u.plan.Name, File: u.plan.File, Params: u.plan.Params, Zone: u.plan.Zone}
	l := &lowering{query: q, shared: map[*ir.Shared]reader{}, lastTurns: map[int]lastTurn{}, estimates: newEstimator(u.plan), needs: needsOf(u.plan)}
	result := &record{state: &ir.State{Kind: ir.Result}}
	for _, output := range u.plan.Output {
		q.Columns = append(q.Columns, ir.Field{Name: output.Name, Type: output.Column.Type, Nullable: output.Column.Nullable})
		result.add(output.Column.Ref(), false)
	}
	root := u.plan.Root
	if limit, ok := root.(*ir.Limit); ok {
		if _, sorted := limit.Input.(*ir.Sort); !sorted {
			root, result.state.Window = limit.Input, l.window(limit)
		}
	}
	l.produce(root, func(r *row) { r.Append(result.state, result.fields(r)) })
	l.declare(result.state, u.plan.Root)
	u.query = q
}

// declare numbers a state, once the pipelines that fill it with n's rows are made.
func (l *lowering) declare(s *ir.State, n ir.Node) {
	s.Estimate = l.estimates.rows(n)
	s.ID = len(l.query.States)
	l.query.States = append(l.query.States, s)
}

func (l *lowering) pipeline(p *ir.Pipeline, body consumer) {
	ir.Count(&l.pipelines, 1, maxPipelines, "pipelines")
	r, ops := newRow(l.query), 0
	r.OnAdd = func(v *ir.Value) {
		l.estimates.plan.StopIfCancelled()
		if !v.AppendsConstants() { // rows of VALUES are only data
			ir.Count(&ops, 1, maxPipelineOps, "operations in one pipeline")
			ir.Count(&l.ops, 1, maxQueryOps, "operations")
		}
	}
	body(r)
	p.ID, p.Body = len(l.query.Pipelines), r.Finish()
	l.query.Pipelines = append(l.query.Pipelines, p)
}

func (l *lowering) produce(n ir.Node, consume consumer) {
	switch n := n.(type) {
	case *ir.OneRow:
		l.pipeline(&ir.Pipeline{}, consume)
	case *ir.Scan:
		l.scan(n, consume)
	case *ir.Series:
		l.series(n, consume)
	case *ir.Filter:
		l.produce(n.Input, func(r *row) { filter(r, n.Conditions, consume) })
	case *ir.Project:
		l.produce(n.Input, func(r *row) { consume(r.project(n.Columns)) })
	case *ir.Join:
		l.join(n, consume)
	case *ir.Union:
		l.union(n, consume)
	case *ir.Reference:
		l.reference(n, consume)
	case *ir.Recursion:
		l.recursion(n, consume)
	case *ir.Working:
		l.lastTurns[n.ID].read(l, n.Columns, consume)
	case *ir.Aggregate:
		l.aggregate(n)(consume)
	case *ir.Window:
		l.windowCalls(n, consume)
	case *ir.Sort:
		l.sort(n, n, nil, consume)
	case *ir.Limit:
		l.sort(n.Input.(*ir.Sort), n, l.window(n), consume)
	default:
		panic(fmt.Sprintf("fuse: cannot lower %T", n))
	}
}

func (l *lowering) scan(n *ir.Scan, consume consumer) {
	scan := &ir.TableScan{Table: n.Table, Keep: keepRegion(l.query, n), Estimate: l.estimates.rows(n)}
	l.pipeline(&ir.Pipeline{Scan: scan}, func(r *row) {
		for i, c := range n.Columns {
			scan.Columns = append(scan.Columns, ir.Field{Name: c.Name, Type: l.needs[c].narrowed(c.Type), Nullable: c.Nullable})
			r.define(c, func() sqlfunc.Value {
				return sqlfunc.Value{Type: c.Type, Data: r.Input(ir.OpCol, c.Type.Rep(), i), Valid: r.Input(ir.OpValid, ir.Bool, i)}
			})
		}
		consume(r)
	})
}

// maxNestedTests keeps a long AND from nesting as deep as it is long.
const maxNestedTests = 16

func filter(r *row, conditions []*ir.Expr, consume consumer) {
	if len(conditions) == 0 {
		consume(r)
		return
	}
	if len(conditions) > maxNestedTests {
		conditions = append(conditions[:maxNestedTests-1:maxNestedTests-1], connect("and", conditions[maxNestedTests-1:]))
	}
	r.When(r.IsTrue(conditions[0]), func() { filter(r, conditions[1:], consume) })
}

// A reader makes a pipeline over a state that earlier ones have filled.
type reader func(consumer)

func (l *lowering) aggregate(n *ir.Aggregate) reader {
	state := &ir.State{Kind: ir.Groups}
	keys := &record{state: state}
	for _, key := range n.Keys {
		keys.add(key.Expr, true)
	}
	var parts []sqlfunc.Part
	plain := slices.DeleteFunc(slices.Clone(n.Aggregates), func(call ir.Definition) bool { return isPick(call.Expr) })
	for _, call := range plain {
		for _, part := range sqlfunc.Parts(call.Expr) {
			if !slices.ContainsFunc(parts, part.Equal) {
				parts = append(parts, part)
				state.Accumulators = append(state.Accumulators, part.Accumulator)
			}
		}
	}
	picks := addPicks(state, n.Aggregates)
	l.produce(n.Input, func(r *row) {
		group := r.Group(state, keys.fields(r))
		for i, part := range parts {
			part.Feed(r.Lowerer, group, i)
		}
		for _, p := range picks {
			p.feed(r, group)
		}
	})
	l.declare(state, n)
	defineColumns := func(r *row) *row {
		for i, key := range n.Keys {
			r.define(key.Column, func() sqlfunc.Value { return keys.slots[i].load(r) })
		}
		read := func(part sqlfunc.Part) *ir.Value {
			return r.Input(ir.OpField, part.Accumulator.Rep, len(state.Fields)+slices.IndexFunc(parts, part.Equal))
		}
		for _, call := range plain {
			r.define(call.Column, func() sqlfunc.Value { return r.Finalize(call.Expr, read) })
		}
		for _, p := range picks {
			p.define(r)
		}
		return r
	}
	return func(consume consumer) {
		l.pipeline(&ir.Pipeline{State: state}, func(r *row) { consume(defineColumns(r)) })
	}
}

func (l *lowering) sort(n *ir.Sort, kept ir.Node, window *ir.Region, consume consumer) {
	state := &ir.State{Kind: ir.Rows, Window: window}
	stored := &record{state: state}
	slots := map[*ir.Column]slot{}
	for _, key := range n.Keys {
		s := stored.orderBy(key)
		if key.Expr.Kind == ir.ColumnRef && !key.Expr.Type.HasUnlikeEquals() { // a float's key has lost the sign of zero
			slots[key.Expr.Column] = s
		}
	}
	for _, c := range n.Carried {
		if _, isKey := slots[c]; !isKey {
			slots[c] = stored.add(c.Ref(), false)
		}
	}
	l.produce(n.Input, func(r *row) { r.Append(state, stored.fields(r)) })
	l.declare(state, kept)
	l.read(state, n.Carried, slots, consume)
}

// read makes a pipeline over the rows of a state.
func (l *lowering) read(state *ir.State, columns []*ir.Column, slots map[*ir.Column]slot, consume consumer) {
	l.pipeline(&ir.Pipeline{State: state}, func(r *row) {
		for _, c := range columns {
			r.define(c, func() sqlfunc.Value { return slots[c].load(r) })
		}
		consume(r)
	})
}

func (l *lowering) window(n *ir.Limit) *ir.Region {
	r := newRow(l.query)
	offset, count := bounds(n)
	return r.Finish(r.Lower(offset).Data, r.Lower(count).Data)
}

// buffer is a state that holds some columns of an operator's rows.
type buffer struct {
	record
	columns []*ir.Column
	slots   map[*ir.Column]slot
}

func newBuffer(columns []*ir.Column) *buffer {
	b := &buffer{record{state: &ir.State{Kind: ir.Rows}}, columns, map[*ir.Column]slot{}}
	for _, c := range columns {
		b.slots[c] = b.add(c.Ref(), false)
	}
	if len(columns) == 0 {
		b.add(ir.BooleanLiteral(true), false) // a row needs a field
	}
	return b
}

func (b *buffer) append(r *row) { r.Append(b.state, b.fields(r)) }

func (l *lowering) reference(n *ir.Reference, consume consumer) {
	if l.shared[n.Shared] == nil {
		l.shared[n.Shared] = l.keep(n.Shared)
	}
	l.shared[n.Shared].project(n.Columns)(consume)
}

func (read reader) project(definitions []ir.Definition) reader {
	return func(consume consumer) { read(func(r *row) { consume(r.project(definitions)) }) }
}

func (l *lowering) keep(shared *ir.Shared) reader {
	if read := l.groupsAsShared(shared.Input); read != nil {
		return read
	}
	b := newBuffer(shared.Carried)
	if shared.Ordered {
		for _, key := range sourceOrder(shared.Input) {
			b.orderBy(key)
		}
	}
	l.produce(shared.Input, b.append)
	l.declare(b.state, shared.Input)
	return func(consume consumer) { l.read(b.state, b.columns, b.slots, consume) }
}

// groupsAsShared spares groups a copy, and returns nil for other rows. Groups that have spilled are
// merged for each reader, so sums of floats, and picks among rows that tie, would not always come out the same.
func (l *lowering) groupsAsShared(n ir.Node) reader {
	mayVary := func(call ir.Definition) bool {
		return isPick(call.Expr) || slices.ContainsFunc(sqlfunc.Parts(call.Expr), func(p sqlfunc.Part) bool { return p.Accumulator.Rep == ir.F64 })
	}
	switch n := n.(type) {
	case *ir.Aggregate:
		if !slices.ContainsFunc(n.Aggregates, mayVary) {
			return l.aggregate(n)
		}
	case *ir.Project:
		if read := l.groupsAsShared(n.Input); read != nil {
			return read.project(n.Columns)
		}
	}
	return nil
}

// isValues reports whether no branch of a union reads anything.
func isValues(n *ir.Union) bool {
	return !slices.ContainsFunc(n.Branches, func(b ir.Branch) bool {
		_, constant := b.Input.(*ir.OneRow)
		return !constant
	})
}

// union continues each branch's pipeline. Lists of values share one pipeline, and a buffer.
func (l *lowering) union(n *ir.Union, consume consumer) {
	take := func(r *row, branch ir.Branch) *row {
		for i, c := range n.Columns {
			r.project([]ir.Definition{{Column: c, Expr: branch.Values[i]}})
		}
		return r
	}
	if len(n.Branches) == 1 || !isValues(n) {
		for _, branch := range n.Branches {
			l.produce(branch.Input, func(r *row) { consume(take(r, branch)) })
		}
		return
	}
	b := newBuffer(n.Columns)
	l.pipeline(&ir.Pipeline{}, func(r *row) {
		for _, branch := range n.Branches {
			b.append(take(r, branch))
		}
	})
	l.declare(b.state, n)
	l.read(b.state, b.columns, b.slots, consume)
}
