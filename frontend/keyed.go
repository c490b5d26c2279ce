package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// keyedRecursion makes a plain one of a recursion with USING KEY, which keeps the latest row of each key. Each turn hands
// all of those on, beside the rows that the next turn works on. Flags after the user's columns tell which a row is.
type keyedRecursion struct {
	*binder
	at        *ast.RecursiveCTENode
	recursion *ir.Recursion
	keys      []int
}

// The places of the flags. A turn that has nothing to work on gives the kept rows once more, as the result.
const (
	keptFlag = iota
	workFlag
	resultFlag
	flagCount
)

// newKeyedRecursion adds the flags to a recursion's columns. It returns nil after a mistake.
func (b *binder) newKeyedRecursion(n *ast.RecursiveCTENode, recursion *ir.Recursion, named relation) *keyedRecursion {
	k := &keyedRecursion{binder: b, at: n, recursion: recursion}
	for _, target := range n.KeyTargets {
		ref, ok := target.(*ast.ColumnRefExpression)
		if !ok || len(ref.ColumnNames) != 1 {
			b.unsupported(target, "an aggregate, or anything but a column's name, in USING KEY")
			return nil
		}
		found := newNamespace(named).positions("", ref.ColumnNames[0])
		if len(found) != 1 {
			b.errorf(target, "%s needs exactly one column named %q", n.CTEName, ref.ColumnNames[0])
			return nil
		}
		k.keys = append(k.keys, found[0])
	}
	for range flagCount {
		recursion.Columns = append(recursion.Columns, b.plan.NewColumn(ir.Field{Type: ir.Boolean.Type(), Nullable: true}))
	}
	return k
}

func flagOf(columns []*ir.Column, flag int) *ir.Expr {
	return columns[len(columns)-flagCount+flag].Ref()
}

// flagged returns the rows of the last turn that have a flag, and the user's columns of those.
func (k *keyedRecursion) flagged(flag int) (rows ir.Branch) {
	working := k.plan.LastTurn(k.recursion)
	rows.Input = filter(working, flagOf(working.Columns, flag))
	for _, c := range working.Columns[:len(working.Columns)-flagCount] {
		rows.Values = append(rows.Values, c.Ref())
	}
	return rows
}

// finish takes the user's two sides, and returns the result's rows.
func (k *keyedRecursion) finish(base, step ir.Branch) ir.Node {
	k.recursion.Distinct = false
	none := ir.Branch{Input: filter(&ir.OneRow{}, ir.BooleanLiteral(false))}
	for _, e := range base.Values {
		none.Values = append(none.Values, ir.NullLiteral(e.Type))
	}
	k.recursion.Base = k.merged(none, base)

	next, result := k.merged(k.flagged(keptFlag), step), k.flagged(keptFlag)
	result.Values = append(result.Values, ir.BooleanLiteral(false), ir.BooleanLiteral(false), ir.BooleanLiteral(true))
	both := k.plan.NewPairedUnion(k.onlyIfWorking(next.Input, true), k.onlyIfWorking(result.Input, false))
	k.recursion.Step = ir.Branch{Input: both.Union}
	for i := range next.Values {
		k.recursion.Step.Values = append(k.recursion.Step.Values, both.Add(next.Values[i], result.Values[i]))
	}
	return filter(k.recursion, flagOf(k.recursion.Columns, resultFlag))
}

// onlyIfWorking keeps all of some rows or none, by whether the last turn left work. A first side with no rows counts as having.
func (k *keyedRecursion) onlyIfWorking(rows ir.Node, wanted bool) ir.Node {
	working := k.plan.LastTurn(k.recursion)
	all := summary{k.binder, k.at, &ir.Aggregate{Input: working}}
	hasWork := sqlfunc.Must("coalesce", all.of("bool_or", flagOf(working.Columns, workFlag)), ir.BooleanLiteral(true))
	return &ir.Join{Left: rows, Right: filter(all.node, sqlfunc.Must("=", hasWork, ir.BooleanLiteral(wanted)))}
}

// merged puts new rows in the place of the kept ones with their keys, and adds the flags. With ALL every new row
// is worked on, and else only one that is kept and differs from the row that it replaces.
func (k *keyedRecursion) merged(kept, fresh ir.Branch) (rows ir.Branch) {
	number := sqlfunc.MustWindow(ir.Over{}, "row_number")
	both := k.plan.NewPairedUnion(kept.Input, k.plan.Windowed(fresh.Input, &number))
	number = both.Add(ir.BigIntLiteral(0), number)
	for i, e := range kept.Values {
		rows.Values = append(rows.Values, both.Add(e, fresh.Values[i]))
	}
	over := ir.Over{Order: []ir.SortKey{{Expr: number}}}
	for _, key := range k.keys {
		over.Partition = append(over.Partition, orderable(rows.Values[key]))
	}
	isKept := sqlfunc.Must("is_null", sqlfunc.MustWindow(over, "lead", number))
	isWork := sqlfunc.Must(">", number, ir.BigIntLiteral(0))
	if !k.at.UnionAll {
		isSame := []*ir.Expr{ir.BooleanLiteral(true), sqlfunc.Must("=", sqlfunc.MustWindow(over, "first_value", number), ir.BigIntLiteral(0))}
		for i, e := range rows.Values {
			if !slices.Contains(k.keys, i) {
				isSame = append(isSame, k.call(k.at, "not_distinct", e, sqlfunc.MustWindow(over, "first_value", e)))
			}
		}
		isWork = k.call(k.at, "and", isWork, isKept, k.call(k.at, "not", k.call(k.at, "and", isSame...)))
	}
	rows.Input = k.plan.Windowed(both.Union, &isKept, &isWork)
	rows.Values = append(rows.Values, isKept, isWork, ir.BooleanLiteral(false))
	return rows
}
