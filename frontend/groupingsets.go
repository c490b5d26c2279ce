package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// padKeys makes every column nullable, for a query with several grouping sets. A subquery
// that uses a key is typed before the key is known to be one.
func (s *scope) padKeys(node ir.Node) ir.Node {
	project := &ir.Project{Input: node}
	padded, definitions := s.pad(s.input.relation)
	project.Columns, padded.node = definitions, project
	s.input, s.padsKeys = newNamespace(padded), true
	return project
}

// addSets takes sets of indices in keys, where a key may stand twice.
func (g *grouping) addSets(sets []ast.GroupingSet, keys []*ir.Column) {
	if len(sets) > maxGroupingSets {
		panic(ir.TooLarge{Limit: maxGroupingSets, Of: "grouping sets in one SELECT"})
	}
	for _, written := range sets {
		isMember := map[*ir.Column]bool{}
		for _, index := range written {
			isMember[keys[index]] = true
		}
		var set []int
		for i, key := range g.node.Keys {
			key.Column.Nullable = true
			if isMember[key.Column] {
				set = append(set, i)
			}
		}
		g.node.Sets = append(g.node.Sets, set)
	}
	slices.SortStableFunc(g.node.Sets, func(a, b []int) int { return len(b) - len(a) })
	g.node.Set = g.plan.NewColumn(ir.Field{Name: "set", Type: ir.BigInt.Type()})
}

// groupingOf binds grouping(...), which stands as an aggregate until it is lifted.
func (s scope) groupingOf(n *ast.OperatorExpression) *ir.Expr {
	args := s.in("grouping()").exprs(n.Operands...)
	switch {
	case s.noAggregates != "":
		return s.errorf(n, "grouping() is not allowed in %s", s.noAggregates)
	case len(args) == 0 || len(args) > 63:
		return s.errorf(n, "grouping() takes from 1 to 63 keys")
	case slices.Contains(args, invalid):
		return invalid
	}
	return &ir.Expr{Kind: ir.AggregateCall, Name: "grouping", Type: ir.BigInt.Type(), Pos: s.pos(n), Args: args}
}

// absentKeys has a bit for each argument of grouping() that the row's set lacks.
func (g *grouping) absentKeys(call *ir.Expr) *ir.Expr {
	bits := make([]int64, len(g.node.Sets))
	for _, arg := range call.Args {
		key := g.keys.find(asOutermost(arg))
		if key < 0 {
			g.errorAt(call.Pos, "grouping() takes only keys of GROUP BY")
		}
		for i, set := range g.node.Sets {
			bits[i] <<= 1
			if !slices.Contains(set, key) {
				bits[i] |= 1
			}
		}
	}
	var cases []*ir.Expr
	for i, value := range bits {
		if value != 0 {
			cases = append(cases, sqlfunc.Must("=", g.node.Set.Ref(), ir.BigIntLiteral(int64(i))), ir.BigIntLiteral(value))
		}
	}
	if cases == nil {
		return ir.BigIntLiteral(0)
	}
	return sqlfunc.Must("case", append(cases, ir.BigIntLiteral(0))...)
}
