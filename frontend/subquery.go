package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// subquery is what an expression of that kind stands for, until hoist makes a join of it.
// Every form becomes one of two: whether node has a row, or a value of its only row.
type subquery struct {
	node  ir.Node
	value *ir.Expr // nil for the first form
	// free are the columns from outside, whose values are the expression's arguments.
	free []*ir.Column
}

// subqueryKey lets an alias stand for the same subquery each time it is used.
type subqueryKey struct {
	tree      ast.Expr
	input     ir.Node
	expansion *expansion
}

func hasSubquery(e *ir.Expr) bool { return e.Find(ir.Subquery) != nil }

func (s scope) subquery(n *ast.SubqueryExpression) *ir.Expr {
	list := unnestedList(n)
	if parameter, ok := list.(*ast.ParameterExpression); ok && n.ComparisonType == ast.CompareEqual {
		return s.equalsAnyOf(n.Child, parameter)
	}
	if list != nil {
		return s.anyElement(n, list)
	}
	if len(s.variables) > 0 {
		return s.unsupported(n, "a subquery in a lambda")
	}
	key := subqueryKey{n, s.input.node, s.expansion}
	if known := s.bound[key]; known == nil || hasAggregate(known) || hasWindow(known) || s.input.node == nil {
		s.bound[key] = s.newSubquery(n)
	}
	return s.bound[key]
}

// unnestedList sees through the subquery that the parser makes of "x = ANY(list)".
func unnestedList(n *ast.SubqueryExpression) ast.Expr {
	node, ok := n.Subquery.Node.(*ast.SelectNode)
	if !ok || n.SubqueryType != ast.SubqueryAny || comparisonNames[n.ComparisonType] == "" || node.Pos() >= 0 {
		return nil
	}
	if call, ok := node.SelectList[0].(*ast.FunctionExpression); ok && call.FunctionName == "unnest" {
		return call.Arguments[0].Expr
	}
	return nil
}

func (s scope) newSubquery(n *ast.SubqueryExpression) *ir.Expr {
	s.countJoin()
	mistakes, inner := len(s.found), s.environment
	inner.outer, inner.asTable = &s, n.SubqueryType == ast.SubqueryExists
	r := inner.query(n.Subquery.Node)
	operands := []ast.Expr{n.Child}
	if items, ok := itemsOf(n.Child, "row"); ok {
		operands = items
	}
	switch {
	case r.broken || len(s.found) > mistakes:
		return invalid
	case n.SubqueryType == ast.SubqueryExists:
		if len(ir.FreeColumns(r.node)) == 0 {
			r.node = &ir.Limit{Input: r.node, Count: ir.BigIntLiteral(1), Offset: ir.BigIntLiteral(0)}
		}
		return s.declare(n, r.node, nil, nil)
	case len(r.columns) == 1 && len(operands) > 1:
		return s.anyOf(n, s.exprs(n.Child), r)
	case len(r.columns) != len(operands):
		return s.errorf(n, "this subquery has %d columns, and should have %d", len(r.columns), len(operands))
	case n.SubqueryType == ast.SubqueryAny:
		return s.anyOf(n, s.exprs(operands...), r)
	case hasOneRow(r.node):
		return s.declare(n, r.node, r.columns[0].column.Ref(), nil)
	}
	rows := summary{s.binder, n, &ir.Aggregate{Input: r.node}}
	return s.declare(n, rows.node, s.call(n, "only", rows.of("max", r.columns[0].column.Ref()), rows.of("count")), nil)
}

func hasOneRow(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.Project:
		return hasOneRow(n.Input)
	case *ir.Aggregate:
		return len(n.Keys) == 0 && n.Sets == nil
	}
	_, is := n.(*ir.OneRow)
	return is
}

// declare returns the expression for a subquery. operands gives the values of any columns that stand for some.
func (b *binder) declare(at ast.Node, node ir.Node, value *ir.Expr, operands ir.Substitution) *ir.Expr {
	field, uses := ir.Field{Type: ir.Boolean.Type()}, node
	if value != nil {
		field, uses = ir.Field{Type: value.Type, Nullable: value.Nullable}, &ir.Filter{Input: node, Conditions: []*ir.Expr{value}}
	}
	q := &subquery{node, value, ir.FreeColumns(uses)}
	e := &ir.Expr{Kind: ir.Subquery, Type: field.Type, Nullable: field.Nullable, Pos: b.pos(at), Column: b.plan.NewColumn(field)}
	for _, c := range q.free {
		ref := c.Ref()
		ref.Pos = e.Pos
		e.Args = append(e.Args, operands.Apply(ref))
	}
	b.subqueries[e.Column] = q
	return e
}

// summary is aggregates over all the rows of a subquery.
type summary struct {
	*binder
	at   ast.Node
	node *ir.Aggregate
}

func (m summary) of(name string, args ...*ir.Expr) *ir.Expr {
	d := m.define("", m.typed(m.at, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindAggregate(name, pos, false, args...) }))
	m.node.Aggregates = append(m.node.Aggregates, d)
	return d.Column.Ref()
}

// unknown is NULL if some comparison of x with a y is, and else false.
func (m summary) unknown(x, y *ir.Expr) *ir.Expr {
	rows := m.of("count")
	anyNull := m.call(m.at, "or", m.call(m.at, "is_null", x), m.call(m.at, "<", m.of("count", y), rows))
	return m.call(m.at, "and", m.call(m.at, ">", rows, ir.BigIntLiteral(0)), anyNull, ir.NullLiteral(ir.Boolean.Type()))
}

// anyOf binds "operands op ANY (r)". IN is that with =, and the parser makes ALL its negation.
func (s scope) anyOf(n *ast.SubqueryExpression, operands []*ir.Expr, r relation) *ir.Expr {
	name, standIns := comparisonNames[n.ComparisonType], ir.Substitution{}
	if name == "" || name == "not_distinct" {
		return s.unsupported(n, "IS DISTINCT FROM with ANY or ALL")
	}
	if len(operands) > 1 && name != "=" && name != "<>" {
		return s.anyInOrder(n, operands, r)
	}
	var comparisons []*ir.Expr
	for i, operand := range operands {
		typed := s.call(n, name, operand, r.columns[i].column.Ref())
		if typed == invalid {
			return invalid
		}
		x := s.define("", typed.Args[0])
		x.Column.Nullable = x.Column.Nullable || s.padsKeys
		standIns[x.Column] = x.Expr
		comparisons = append(comparisons, s.call(n, name, x.Column.Ref(), typed.Args[1]))
	}
	x, y := comparisons[0].Args[0], comparisons[0].Args[1]
	switch {
	case name != "=":
		rows := summary{s.binder, n, &ir.Aggregate{Input: r.node}}
		var tests []*ir.Expr
		for _, e := range comparisons { // rows differ if any of their fields do
			tests = append(tests, rows.beats(name, e.Args[0], e.Args[1]), rows.unknown(e.Args[0], e.Args[1]))
		}
		return s.declare(n, rows.node, s.call(n, "or", tests...), standIns)
	case s.filtering[n] || !slices.ContainsFunc(comparisons, func(e *ir.Expr) bool { return e.Nullable }):
		return s.declare(n, &ir.Filter{Input: r.node, Conditions: comparisons}, nil, standIns)
	case len(comparisons) > 1:
		return s.rowIsIn(n, comparisons, r, standIns)
	}
	reuse := s.plan.Share(r.node, r.supportedColumns(), false)
	searched, copies := reuse()
	found := s.declare(n, filter(searched, copies.Apply(comparisons[0])), nil, standIns)
	counted, copies := reuse()
	rows := summary{s.binder, n, &ir.Aggregate{Input: counted}}
	return s.call(n, "or", found, s.declare(n, rows.node, rows.unknown(x, copies.Apply(y)), standIns))
}

// beats is whether an inequality of x with some y is true, which the least or the greatest decides.
func (m summary) beats(name string, x, y *ir.Expr) *ir.Expr {
	var tests []*ir.Expr
	if name != ">" && name != ">=" {
		tests = append(tests, m.call(m.at, name, x, m.of("max", y)))
	}
	if name != "<" && name != "<=" {
		tests = append(tests, m.call(m.at, name, x, m.of("min", y)))
	}
	return m.call(m.at, "coalesce", m.call(m.at, "or", tests...), ir.BooleanLiteral(false))
}

// hoist turns the subqueries in a tree's expressions into joins below the operators that use them.
func (b *binder) hoist(root ir.Node) {
	ir.WalkNodes(root, func(n ir.Node) {
		b.plan.StopIfCancelled()
		joined := map[*ir.Column]*ir.Expr{}
		var replace func(e *ir.Expr) *ir.Expr
		replace = func(e *ir.Expr) *ir.Expr {
			if !hasSubquery(e) {
				return e
			}
			e = e.MapArgs(replace)
			if e.Kind != ir.Subquery {
				return e
			}
			return b.joinSubquery(n, e, joined)
		}
		if union, ok := n.(*ir.Union); ok {
			b.hoistValues(union)
			return
		}
		for _, e := range n.Exprs() {
			*e = replace(*e)
		}
	})
}

// hoistValues moves the subqueries of VALUES into their own branches, where hoist goes next.
func (b *binder) hoistValues(union *ir.Union) {
	for i := range union.Branches {
		branch := &union.Branches[i]
		for j, e := range branch.Values {
			if hasSubquery(e) {
				d := b.define("", e)
				branch.Input, branch.Values[j] = &ir.Project{Input: branch.Input, Columns: []ir.Definition{d}}, d.Column.Ref()
			}
		}
	}
}

func (b *binder) joinSubquery(user ir.Node, e *ir.Expr, joined map[*ir.Column]*ir.Expr) *ir.Expr {
	if known := joined[e.Column]; known != nil {
		return known
	}
	input := sideFor(user, e)
	q, arguments := b.subqueries[e.Column], ir.Substitution{}
	for i, c := range q.free {
		arguments[c] = e.Args[i]
	}
	right, copies := b.plan.Clone(q.node, arguments)
	join := &ir.Join{Left: *input, Right: right}
	*input = join
	if q.value != nil {
		joined[e.Column] = copies.Apply(q.value)
	} else {
		join.Kind, join.Mark = ir.Mark, b.plan.NewColumn(e.Column.Field)
		joined[e.Column] = join.Mark.Ref()
	}
	return joined[e.Column]
}

// sideFor returns an input of n such that e uses no column of another, or nil.
func sideFor(n ir.Node, e *ir.Expr) *ir.Node {
	inputs := n.Inputs()
	if len(inputs) == 1 {
		return inputs[0]
	}
	for i, input := range inputs {
		if !uses(e, ir.ColumnsOf(*inputs[1-i])) {
			return input
		}
	}
	return nil
}
