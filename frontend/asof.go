package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// sided is a comparison of a value of a join's left side with one of its right.
type sided struct {
	name        string
	left, right *ir.Expr
}

// mirrored gives the name that a comparison has with its operands swapped.
var mirrored = map[string]string{"=": "=", "not_distinct": "not_distinct", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// sidesOf reports false for any other condition.
func sidesOf(e *ir.Expr, left, right []*ir.Column) (s sided, ok bool) {
	if e.Kind != ir.Call || mirrored[e.Name] == "" || hasSubquery(e) {
		return s, false
	}
	s = sided{e.Name, e.Args[0], e.Args[1]}
	if uses(s.left, right) {
		s = sided{mirrored[e.Name], s.right, s.left}
	}
	return s, uses(s.left, left) && !uses(s.left, right) && uses(s.right, right) && !uses(s.right, left)
}

// asOf joins each left row to a subquery for its nearest right row. fuse computes all of those by one sort.
func (b *binder) asOf(ref *ast.JoinRef, conditions []*ir.Expr, left, right relation) relation {
	b.hoist(right.node) // since it may be shared below
	var inequalities []sided
	leftColumns, rightColumns := ir.ColumnsOf(left.node), ir.ColumnsOf(right.node)
	for _, e := range conditions {
		s, ok := sidesOf(e, leftColumns, rightColumns)
		switch {
		case e == invalid:
			return brokenRelation
		case !hasSubquery(e) && (!uses(e, leftColumns) || !uses(e, rightColumns)): // a condition on one side
		case !ok:
			return b.refuse(ref.Right, "a condition of an ASOF join that has a subquery, or uses both sides but is no comparison of one with the other,")
		case mirrored[s.name] != s.name:
			inequalities = append(inequalities, s)
		}
	}
	if len(inequalities) != 1 {
		b.errorf(ref.Right, "an ASOF join needs exactly one of <, <=, > and >=")
		return brokenRelation
	}
	nearest := func(rows ir.Node, copies ir.Substitution) ir.Node {
		candidates := &ir.Filter{Input: rows, Conditions: slices.Clone(conditions)}
		sort := &ir.Sort{Input: candidates, Keys: []ir.SortKey{{Expr: orderable(inequalities[0].right), Descending: inequalities[0].name[0] == '>'}}}
		copies.ApplyTo(candidates)
		copies.ApplyTo(sort)
		return &ir.Limit{Input: sort, Count: ir.BigIntLiteral(1), Offset: ir.BigIntLiteral(0)}
	}
	if ref.JoinType != ast.JoinRight && ref.JoinType != ast.JoinFull {
		if ir.AnyExpr(right.node, sqlfunc.HasDraw) { // a subquery would draw anew for each left row
			rows, copies := b.plan.Share(right.node, ir.ColumnsOf(right.node), true)()
			right = right.mapped(nearest(rows, copies), copies)
		} else {
			right.node = nearest(right.node, nil)
		}
		return b.shapeJoin(ref, &ir.Join{Kind: joinKinds[ref.JoinType], Left: left.node, Right: right.node}, left, right)
	}

	// The right rows that no left row takes are found by a plain join, on their numbers.
	number := sqlfunc.MustWindow(ir.Over{}, "row_number")
	numbered := b.plan.Windowed(right.node, &number)
	if len(ir.FreeColumns(numbered)) > 0 || len(ir.FreeRecursions(numbered)) > 0 {
		return b.refuse(ref.Right, "a RIGHT or FULL ASOF join whose right side uses an outer query's columns or a recursion")
	}
	reuse := b.plan.Share(numbered, ir.ColumnsOf(numbered), true)
	searched, inSearched := reuse()
	taken := b.plan.Pad(inSearched.Apply(number).Column)
	left.node = &ir.Join{Kind: ir.Left, Left: left.node, Right: nearest(searched, inSearched), PaddedRight: []ir.Definition{taken}}
	all, inAll := reuse()
	isTaken := sqlfunc.Must("=", taken.Column.Ref(), inAll.Apply(number))
	join := &ir.Join{Kind: joinKinds[ref.JoinType], Left: left.node, Right: all, Conditions: []*ir.Expr{isTaken}}
	return b.shapeJoin(ref, join, left, right.mapped(all, inAll))
}
