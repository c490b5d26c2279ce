package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// anyInOrder binds <, <=, > or >= of a row with ANY. As in DuckDB, the rows are compared as values, in which NULL is greatest.
func (s scope) anyInOrder(n *ast.SubqueryExpression, operands []*ir.Expr, r relation) *ir.Expr {
	var fields []*ir.Expr
	for _, c := range r.columns {
		fields = append(fields, c.column.Ref())
	}
	x, y := s.call(n, "row", operands...), s.call(n, "row", fields...)
	if x == invalid || y == invalid {
		return invalid
	}
	row := s.define("", y)
	return s.anyOf(n, []*ir.Expr{x}, relation{node: &ir.Project{Input: r.node, Columns: []ir.Definition{row}}, columns: []namedColumn{{column: row.Column}}})
}

// maxPatternColumns bounds the joins of rowIsIn, which double with each.
const maxPatternColumns = 4

// rowIsIn binds IN of several columns where NULL matters. It is NULL if no row is equal, and one may be: each of its
// fields is equal, or NULL on either side.
func (s scope) rowIsIn(n *ast.SubqueryExpression, equalities []*ir.Expr, r relation, standIns ir.Substitution) *ir.Expr {
	reuse := s.plan.Share(r.node, r.supportedColumns(), false)
	exists := func(conditions func(rows ir.Node, pairs [][2]*ir.Expr) ir.Node) *ir.Expr {
		s.countJoin()
		rows, copies := reuse()
		var pairs [][2]*ir.Expr
		for _, e := range equalities {
			pairs = append(pairs, [2]*ir.Expr{e.Args[0], copies.Apply(e.Args[1])})
		}
		return s.declare(n, conditions(rows, pairs), nil, standIns)
	}
	eachPair := func(test func(x, y *ir.Expr) *ir.Expr) *ir.Expr {
		return exists(func(rows ir.Node, pairs [][2]*ir.Expr) ir.Node {
			tests := &ir.Filter{Input: rows}
			for _, pair := range pairs {
				tests.Conditions = append(tests.Conditions, test(pair[0], pair[1]))
			}
			return tests
		})
	}
	found := eachPair(func(x, y *ir.Expr) *ir.Expr { return s.call(n, "=", x, y) })
	var nullable []int
	for i, e := range equalities {
		if e.Nullable {
			nullable = append(nullable, i)
		}
	}
	var possible []*ir.Expr
	if len(nullable) > maxPatternColumns {
		possible = append(possible, eachPair(func(x, y *ir.Expr) *ir.Expr {
			if !x.Nullable && !y.Nullable {
				return s.call(n, "=", x, y)
			}
			return s.call(n, "coalesce", s.call(n, "=", x, y), ir.BooleanLiteral(true))
		}))
	} else {
		for _, nulls := range subsets(slices.DeleteFunc(nullable, func(i int) bool { return !equalities[i].Args[1].Nullable })) {
			possible = append(possible, exists(func(rows ir.Node, pairs [][2]*ir.Expr) ir.Node { return s.mayEqual(n, rows, pairs, nulls) }))
		}
	}
	return s.call(n, "or", found, s.call(n, "and", s.call(n, "or", possible...), ir.NullLiteral(ir.Boolean.Type())))
}

// mayEqual keeps the rows whose y is NULL in some pairs, and in the others equals x unless that is NULL. So that these
// are keys of a join, each row is repeated with and without a NULL in each place where x can be one.
func (s scope) mayEqual(at ast.Node, rows ir.Node, pairs [][2]*ir.Expr, nulls []int) ir.Node {
	for _, i := range nulls {
		rows = filter(rows, s.call(at, "is_null", pairs[i][1]))
	}
	series := &ir.Series{Input: rows, Number: s.define("blanks", ir.BigIntLiteral(0)).Column}
	blanked := &ir.Project{Input: series}
	matches := &ir.Filter{Input: blanked}
	copies := int64(1)
	for i, pair := range pairs {
		x, y := pair[0], pair[1]
		switch {
		case slices.Contains(nulls, i):
		case !x.Nullable:
			matches.Conditions = append(matches.Conditions, s.call(at, "=", x, y))
		default:
			isKept := s.call(at, "=", s.call(at, "&", series.Number.Ref(), ir.BigIntLiteral(copies)), ir.BigIntLiteral(0))
			key := s.define("", s.call(at, "case", isKept, y, ir.NullLiteral(y.Type)))
			blanked.Columns = append(blanked.Columns, key)
			matches.Conditions = append(matches.Conditions, s.call(at, "not_distinct", x, key.Column.Ref()))
			copies *= 2
		}
	}
	series.Count = ir.BigIntLiteral(copies)
	switch {
	case len(matches.Conditions) == 0:
		return &ir.Limit{Input: rows, Count: ir.BigIntLiteral(1), Offset: ir.BigIntLiteral(0)}
	case copies == 1:
		matches.Input = rows
	}
	return matches
}

func subsets(items []int) [][]int {
	all := [][]int{nil}
	for _, item := range items {
		for _, subset := range all {
			all = append(all, append(slices.Clip(subset), item))
		}
	}
	return all
}
