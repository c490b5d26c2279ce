package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// Runner is a Catalog that can run a query, as a PIVOT needs if it does not list its values.
type Runner interface {
	// DistinctTexts returns the values of a plan's one column in their order, but for NULL and repeats. It stops at so many.
	DistinctTexts(plan *ir.Plan, most int) ([]string, error)
}

// valuesQuery finds those of one key of a PIVOT. It takes the place of the round's own plan, and the statement is then bound again.
type valuesQuery struct {
	column *ast.PivotColumn
	at     ir.Pos
	rows   relation
}

// foundValues is false if they are not known yet, or cannot be.
func (s scope) foundValues(ref *ast.PivotRef, column *ast.PivotColumn, key *ir.Expr) (values []string, ok bool) {
	if values, isKnown := s.pivotValuesFound[column]; isKnown {
		return values, true
	}
	if _, canRun := s.catalog.(Runner); !canRun {
		s.errorf(column.PivotExpressions[0], "a query that is compiled ahead must list the values of a PIVOT, as in ON year IN (2024, 2025)")
		return nil, false
	}
	if s.wanted != nil {
		return nil, false
	}
	rows := s.distinctKeys(column, key)
	switch {
	case rows.broken || len(s.found) > 0:
	case len(rows.columns) != 1:
		s.errorf(ref, "the subquery for the values of a PIVOT has %d columns, and should have 1", len(rows.columns))
	case len(ir.FreeColumns(rows.node)) > 0:
		s.unsupported(ref, "a PIVOT that uses an outer query's columns and does not list its values")
	default:
		text := s.define("value", s.cast(ref, rows.columns[0].column.Ref(), ir.Varchar.Type()))
		rows = relation{node: &ir.Project{Input: rows.node, Columns: []ir.Definition{text}}, columns: []namedColumn{{name: "value", column: text.Column}}}
		s.hoist(rows.node)
		if len(s.found) == 0 {
			s.wanted = &valuesQuery{column, s.pos(ref), rows}
		}
	}
	return nil, false
}

func (s scope) distinctKeys(column *ast.PivotColumn, key *ir.Expr) relation {
	if column.Subquery != nil {
		s.asTable = false
		return s.query(column.Subquery.Node)
	}
	text := s.cast(column.PivotExpressions[0], key, ir.Varchar.Type()) // DuckDB puts the columns in the order of their names
	if text == invalid {
		return brokenRelation
	}
	distinct := s.define("key", text)
	groups := &ir.Aggregate{Input: s.input.node, Keys: []ir.Definition{distinct}}
	return relation{node: &ir.Sort{Input: groups, Keys: []ir.SortKey{{Expr: distinct.Column.Ref()}}}, columns: []namedColumn{{column: distinct.Column}}}
}

// findValues runs the query that the round has asked for.
func (b *binder) findValues() error {
	plan := b.finish(b.wanted.rows)
	plan.Params = slices.DeleteFunc(plan.Params, ir.Param.IsWritten) // the parser allows none in a PIVOT's source
	values, err := b.catalog.(Runner).DistinctTexts(plan, maxAggregates+1)
	if err != nil {
		b.found = nil // the rest of the round was bound without the PIVOT
		b.errorAt(b.wanted.at, "cannot find the values of this PIVOT: %w", err)
		return b.err()
	}
	b.pivotValuesFound[b.wanted.column] = values
	return nil
}
