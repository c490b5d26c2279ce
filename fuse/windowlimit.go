package fuse

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// limitWindow gives a Window below a Limit only its first rows, if no call looks at a later row than its own.
// The Limit may take any rows, and those in the window's order need no others.
func limitWindow(_ *ir.Plan, node ir.Node) ir.Node {
	limit, ok := node.(*ir.Limit)
	if !ok || len(limit.Per) > 0 {
		return node
	}
	n := windowBelow(limit.Input)
	count := rowsTaken(limit)
	if n == nil || count == nil {
		return node
	}
	longest := longestOver(n)
	needsMore := func(call ir.Definition) bool {
		f, over := call.Expr.Window()
		return len(over.Partition) > 0 || !serves(longest, over) || len(over.Within) > 0 || !looksOnlyBack(f, over)
	}
	if slices.ContainsFunc(n.Calls, needsMore) {
		return node
	}
	if len(longest.Order) > 0 {
		n.Input = &ir.Sort{Input: n.Input, Keys: longest.Order}
	}
	n.Input = &ir.Limit{Input: n.Input, Count: count, Offset: ir.BigIntLiteral(0)}
	return node
}

// windowBelow looks through projections, and returns nil if it finds no Window.
func windowBelow(node ir.Node) *ir.Window {
	switch n := node.(type) {
	case *ir.Window:
		return n
	case *ir.Project:
		return windowBelow(n.Input)
	}
	return nil
}

// rowsTaken returns how many rows a limit reads, or nil if that is unbounded or takes computing.
func rowsTaken(limit *ir.Limit) *ir.Expr {
	count, countIsKnown := knownCount(limit.Count)
	offset, offsetIsKnown := knownCount(limit.Offset)
	switch {
	case isNullLiteral(limit.Count):
	case isNullLiteral(limit.Offset) || offsetIsKnown && offset == 0:
		return limit.Count
	case countIsKnown && offsetIsKnown && offset < math.MaxInt64-count:
		return ir.BigIntLiteral(offset + count)
	}
	return nil
}

func isNullLiteral(e *ir.Expr) bool { return e.Equal(ir.NullLiteral(e.Type)) }

// knownCount returns the value of a literal that is not negative.
func knownCount(e *ir.Expr) (count int64, known bool) {
	if e.Kind != ir.Literal || isNullLiteral(e) {
		return 0, false
	}
	return e.Value.Int(), e.Value.Int() >= 0
}

func looksOnlyBack(f *ir.Expr, over ir.Over) bool {
	switch f.Name {
	case "row_number", "rank", "dense_rank":
		return true
	case "lag":
		if len(f.Args) == 1 {
			return true
		}
		_, known := knownCount(f.Args[1])
		return known
	case "first_value", "last_value", "nth_value":
	default:
		if sqlfunc.IsWindowFunction(f.Name) {
			return false
		}
	}
	return over.End.Kind == ir.CurrentRow || over.End.Kind == ir.RowsBefore
}
