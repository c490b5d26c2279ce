package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// modifiers are a query's DISTINCT, ORDER BY and LIMIT.
type modifiers struct {
	distinct   bool
	distinctOn []*ir.Expr
	keys       []ir.SortKey
	limit      *ir.Limit
	limitTree  ast.Node
}

func (m *modifiers) places() (exprs []**ir.Expr) {
	for i := range m.distinctOn {
		exprs = append(exprs, &m.distinctOn[i])
	}
	for i := range m.keys {
		exprs = append(exprs, &m.keys[i].Expr)
	}
	return exprs
}

func sortKey(order ast.OrderByNode, e *ir.Expr) ir.SortKey {
	return ir.SortKey{Expr: orderable(e), Descending: order.Type == ast.OrderDescending, NullsFirst: order.NullOrder == ast.NullsFirst}
}

func (s scope) modifiers(trees []ast.ResultModifier, list selection, distinct bool) *modifiers {
	m := &modifiers{distinct: distinct}
	for _, tree := range trees {
		if m.limit != nil {
			s.unsupported(tree, "a second ORDER BY or LIMIT on one query")
		}
		switch tree := tree.(type) {
		case *ast.DistinctModifier:
			m.distinct = len(tree.DistinctOnTargets) == 0
			for _, target := range s.expandEach(tree.DistinctOnTargets...) {
				m.distinctOn = append(m.distinctOn, orderable(s.sortTerm(target, list)))
			}
		case *ast.OrderModifier:
			m.keys = s.orderBy(tree.Orders, list, m.distinct)
		case *ast.LimitModifier:
			if tree.LimitType == ast.LimitPercentage {
				s.unsupported(tree, "a LIMIT in percent")
			}
			m.limitTree = tree
			m.limit = &ir.Limit{Count: s.rowCount(tree.Limit), Offset: s.rowCount(tree.Offset)}
		}
	}
	return m
}

func (s scope) orderBy(orders []ast.OrderByNode, list selection, distinct bool) (keys []ir.SortKey) {
	selected := indexExprs(list.exprs)
	for _, order := range orders {
		exprs := list.exprs
		if !isAll(order.Expression) {
			exprs = nil
			for _, term := range s.expandEach(order.Expression) {
				exprs = append(exprs, s.sortTerm(term, list))
			}
		}
		for _, e := range exprs {
			if distinct && e != invalid && selected.find(e) < 0 {
				s.errorf(order.Expression, "with DISTINCT, ORDER BY takes only what is in the SELECT list")
			}
			keys = append(keys, sortKey(order, e))
		}
	}
	return keys
}

// isAll reports whether a term is the ALL of ORDER BY ALL, for which the parser makes up a COLUMNS(*) with no text.
func isAll(term ast.Expr) bool {
	star, isStar := term.(*ast.StarExpression)
	return isStar && star.Columns && star.Pos() < 0
}

// sortTerm binds a term of ORDER BY, where a bare name means a column of the result if it can.
func (s scope) sortTerm(tree ast.Expr, list selection) *ir.Expr {
	if e := s.ordinal(tree, list); e != nil {
		return e
	}
	switch tree := tree.(type) {
	case *ast.ConstantExpression, *ast.ParameterExpression:
		return s.errorf(tree, "ordering by a constant or a parameter has no effect")
	case *ast.ColumnRefExpression:
		if len(tree.ColumnNames) > 1 {
			break
		}
		name := tree.ColumnNames[0]
		if i := s.byAlias.lastBefore(name, len(list.items)); i >= 0 {
			return list.exprs[i]
		}
		if named := list.byName.find(name); len(named) > 0 {
			return list.exprs[named[0]]
		}
	}
	return s.expr(tree)
}

func (s scope) rowCount(tree ast.Expr) *ir.Expr {
	t := ir.BigInt.Type()
	if tree == nil {
		return ir.NullLiteral(t)
	}
	e := s.cast(tree, scope{environment: environment{binder: s.binder, cte: s.cte, expansion: s.expansion}}.in("LIMIT").expr(tree), t)
	if e.Find(ir.ColumnRef) != nil { // which a macro's argument can be
		return s.unsupported(tree, "a column in LIMIT or OFFSET")
	}
	if e.Kind == ir.Literal && e.Value.Int() < 0 {
		return s.errorf(tree, "LIMIT and OFFSET cannot be negative")
	}
	return e
}

// apply puts the modifiers above the projection of the SELECT list, and returns that list's columns.
func (m *modifiers) apply(b *binder, project *ir.Project) (node ir.Node, columns []*ir.Column) {
	node = project
	distinct := &ir.Aggregate{Input: project}
	selected := exprIndex{}
	for i, d := range project.Columns {
		selected.add(d.Expr, i)
		if m.distinct {
			d = b.define(d.Column.Name, d.Column.Ref())
			node = distinct
			distinct.Keys = append(distinct.Keys, d)
		}
		columns = append(columns, d.Column)
	}
	for i, key := range m.keys {
		if j := selected.find(key.Expr); j >= 0 {
			m.keys[i].Expr = columns[j].Ref()
		}
	}
	if len(m.distinctOn) > 0 {
		first := sqlfunc.Must("=", sqlfunc.MustWindow(ir.Over{Partition: m.distinctOn, Order: m.keys}, "row_number"), ir.BigIntLiteral(1))
		node = b.plan.Windowed(node, &first)
		node = filter(node, first)
	}
	if m.limit != nil && (hasSubquery(m.limit.Count) || hasSubquery(m.limit.Offset)) {
		return m.limitByNumber(b, node), columns
	}
	if len(m.keys) > 0 {
		node = &ir.Sort{Input: node, Keys: m.keys}
	}
	if m.limit != nil {
		m.limit.Input = node
		node = m.limit
	}
	return node, columns
}

// limitByNumber is for a LIMIT or an OFFSET that is known only once a subquery has run. It numbers all the rows.
func (m *modifiers) limitByNumber(b *binder, node ir.Node) ir.Node {
	number := sqlfunc.MustWindow(ir.Over{Order: m.keys}, "row_number")
	node = b.plan.Windowed(node, &number)
	unsigned := func(e *ir.Expr) *ir.Expr { return b.cast(m.limitTree, e, ir.UBigInt.Type()) } // which refuses a negative one
	offset := b.call(m.limitTree, "coalesce", unsigned(m.limit.Offset), ir.BigIntLiteral(0))
	place := b.call(m.limitTree, "-", number, offset)
	isTaken := b.call(m.limitTree, "coalesce", b.call(m.limitTree, "<=", place, unsigned(m.limit.Count)), ir.BooleanLiteral(true))
	taken := filter(node, b.call(m.limitTree, "and", isTaken, b.call(m.limitTree, ">", place, ir.BigIntLiteral(0))))
	return &ir.Sort{Input: taken, Keys: []ir.SortKey{{Expr: number}}}
}
