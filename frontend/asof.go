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

var mirrored = map[string]string{"=": "=", "not_distinct": "not_distinct", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// sidesOf reports false for any other condition.
func sidesOf(e *ir.Expr, left, right []*ir.Column) (s sided, ok bool) {
	uses := func(e *ir.Expr, columns []*ir.Column) (found bool) {
		e.Walk(func(part *ir.Expr) { found = found || slices.Contains(columns, part.Column) })
		return found
	}
	if e.Kind != ir.Call || mirrored[e.Name] == "" || hasSubquery(e) {
		return s, false
	}
	s = sided{e.Name, e.Args[0], e.Args[1]}
	if uses(s.left, right) {
		s = sided{mirrored[e.Name], s.right, s.left}
	}
	return s, uses(s.left, left) && !uses(s.left, right) && uses(s.right, right) && !uses(s.right, left)
}

// asOf sorts both sides together, so that each left row's match is the last right row before it.
func (b *binder) asOf(ref *ast.JoinRef, conditions []*ir.Expr, left, right relation) relation {
	if ref.JoinType == ast.JoinRight || ref.JoinType == ast.JoinFull {
		return b.refuse(ref.Right, "a RIGHT or FULL ASOF join")
	}
	var keys, inequalities []sided
	for _, e := range conditions {
		s, ok := sidesOf(e, ir.ColumnsOf(left.node), ir.ColumnsOf(right.node))
		switch {
		case e == invalid:
			return brokenRelation
		case !ok:
			return b.refuse(ref.Right, "a condition of an ASOF join that does not compare one side with the other")
		case mirrored[s.name] == s.name:
			keys = append(keys, s)
		default:
			inequalities = append(inequalities, s)
		}
	}
	if len(inequalities) != 1 {
		b.errorf(ref.Right, "an ASOF join needs exactly one of <, <=, > and >=")
		return brokenRelation
	}
	time := inequalities[0]

	// A right row with a NULL matches nothing.
	matchable := &ir.Filter{Input: right.node, Conditions: []*ir.Expr{sqlfunc.Must("not", sqlfunc.Must("is_null", time.right))}}
	both := b.plan.NewPairedUnion(left.node, matchable)
	over := ir.Over{End: ir.Bound{Kind: ir.CurrentRow}, IgnoreNulls: true}
	for _, key := range keys {
		over.Partition = append(over.Partition, orderable(both.Add(key.left, key.right)))
		if key.name == "=" {
			matchable.Conditions = append(matchable.Conditions, sqlfunc.Must("not", sqlfunc.Must("is_null", key.right)))
		}
	}
	isRight := both.Add(ir.BooleanLiteral(false), ir.BooleanLiteral(true))
	// A left row with no time comes first, where it has no match.
	over.Order = []ir.SortKey{
		{Expr: orderable(both.Add(time.left, time.right)), Descending: time.name[0] == '<', NullsFirst: true},
		{Expr: isRight, Descending: len(time.name) == len(">=")},
	}

	window := &ir.Window{Input: both.Union}
	latest := func(e *ir.Expr) *ir.Expr {
		d := b.plan.Define(sqlfunc.MustWindow(over, "last_value", sqlfunc.Must("case", isRight, e, ir.NullLiteral(e.Type))))
		window.Calls = append(window.Calls, d)
		return d.Column.Ref()
	}
	isMatched := sqlfunc.Must("not", sqlfunc.Must("is_null", latest(isRight)))
	kept := &ir.Filter{Input: window, Conditions: []*ir.Expr{sqlfunc.Must("not", isRight)}}
	switch ref.JoinType {
	case ast.JoinInner, ast.JoinSemi:
		kept.Conditions = append(kept.Conditions, isMatched)
	case ast.JoinAnti:
		kept.Conditions = append(kept.Conditions, sqlfunc.Must("not", isMatched))
	}
	if ref.JoinType == ast.JoinSemi || ref.JoinType == ast.JoinAnti {
		right.columns = nil
	}

	project, copies := &ir.Project{Input: kept}, ir.Substitution{}
	define := func(c *ir.Column, value *ir.Expr) {
		d := b.define(c.Name, value)
		project.Columns, copies[c] = append(project.Columns, d), d.Column.Ref()
	}
	for _, c := range left.values() {
		define(c, both.Add(c.Ref(), nil))
	}
	for _, c := range right.values() {
		value := latest(sqlfunc.Must("coalesce", both.Add(nil, c.Ref()), ir.ZeroLiteral(c.Type)))
		switch {
		case c.Nullable: // the window would pass over a NULL, to an earlier row's value
			value = sqlfunc.Must("case", latest(both.Add(nil, sqlfunc.Must("is_null", c.Ref()))), ir.NullLiteral(c.Type), value)
		case ref.JoinType == ast.JoinInner: // which tells that it cannot be NULL
			value = sqlfunc.Must("coalesce", value, ir.ZeroLiteral(c.Type))
		}
		define(c, value)
	}
	return relation{columns: slices.Concat(left.columns, right.columns)}.mapped(project, copies)
}
