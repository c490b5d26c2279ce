package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// unpivotEntry gives one row of each of the source's: a name, and then a value for each of the new columns.
type unpivotEntry []*ir.Expr

// unpivot repeats each row once for each entry, and picks the entry by the number of the copy.
func (s scope) unpivot(ref *ast.PivotRef) relation {
	used := map[*ir.Column]bool{}
	var entries []unpivotEntry
	for _, given := range ref.Pivots[0].Entries {
		for _, tree := range s.unpivotTrees(given.StarExpr) {
			entry := s.unpivotEntry(tree, given.Alias, len(ref.UnpivotNames))
			if entry == nil {
				return brokenRelation
			}
			noteColumns(used, entry...)
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		s.errorf(ref, "no column is left to unpivot")
		return brokenRelation
	}
	series := &ir.Series{Input: s.input.node, Count: ir.BigIntLiteral(int64(len(entries))), Number: s.define("entry", ir.BigIntLiteral(0)).Column}
	picked := &ir.Project{Input: series}
	r := relation{node: picked, columns: slices.DeleteFunc(s.input.columnsOf(""), func(c namedColumn) bool { return used[c.column] })}
	for i, name := range slices.Concat(ref.Pivots[0].UnpivotNames, ref.UnpivotNames) {
		var values []*ir.Expr
		for _, entry := range entries {
			values = append(values, entry[i])
		}
		t, err := sqlfunc.CommonType(values, false)
		if err != nil {
			s.errorf(ref, "column %q: %v", name, err)
			return brokenRelation
		}
		d := s.define(name, s.pick(ref, series.Number.Ref(), values, 0, t))
		picked.Columns = append(picked.Columns, d)
		r.columns = append(r.columns, namedColumn{name: name, column: d.Column})
		if d.Column.Nullable && !ref.IncludeNulls {
			r.node = filter(r.node, s.call(ref, "not", s.call(ref, "is_null", d.Column.Ref())))
		}
	}
	return r
}

// pick returns the value with a number, where the first has the number first. It halves them at each test.
func (s scope) pick(at ast.Node, number *ir.Expr, values []*ir.Expr, first int, t ir.Type) *ir.Expr {
	if len(values) == 1 {
		return s.cast(at, values[0], t)
	}
	half := len(values) / 2
	isEarly := s.call(at, "<", number, ir.BigIntLiteral(int64(first+half)))
	return s.call(at, "case", isEarly, s.pick(at, number, values[:half], first, t), s.pick(at, number, values[half:], first+half, t))
}

func (s scope) unpivotTrees(tree ast.Expr) (trees []ast.Expr) {
	star, isStar := tree.(*ast.StarExpression)
	if !isStar || star.Columns {
		return s.expandEach(tree)
	}
	for _, c := range s.allColumns(star) {
		trees = append(trees, newBoundNode(star, c.name, func(s scope) *ir.Expr { return s.item(c.item) }))
	}
	return trees
}

// unpivotEntry returns nil for a mistake. Without an alias, it is named after the one column that each value uses.
func (s scope) unpivotEntry(tree ast.Expr, alias string, count int) unpivotEntry {
	trees, isRow := itemsOf(tree, "row")
	if !isRow {
		trees = []ast.Expr{tree}
	}
	if len(trees) != count {
		s.errorf(tree, "this has %d values, and the UNPIVOT names %d", len(trees), count)
		return nil
	}
	var names []string
	var values []*ir.Expr
	for _, tree := range trees {
		if text, ok := tree.(*ast.ConstantExpression); ok { // which is a column's name
			named := &ast.ColumnRefExpression{ColumnNames: []string{text.Literal.Text}}
			named.SetSpan(text.Span)
			tree = named
		}
		value := s.in("UNPIVOT").expr(tree)
		if value == invalid {
			return nil
		}
		own := map[*ir.Column]bool{}
		noteColumns(own, value)
		i := slices.IndexFunc(s.input.columns, func(c namedColumn) bool { return own[c.column] })
		if len(own) != 1 || i < 0 {
			s.errorf(tree, "each value of an UNPIVOT must use exactly one of its table's columns")
			return nil
		}
		names = append(names, s.input.columns[i].name)
		values = append(values, value)
	}
	return append(unpivotEntry{sqlfunc.TextLiteral(cmp.Or(alias, strings.Join(names, "_")))}, values...)
}
