package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// series binds range or generate_series, which differ in whether they include their stop.
func (env environment) series(ref *ast.TableFunctionRef, call *ast.FunctionExpression, name string) relation {
	s := scope{environment: env}.in(name)
	args := s.seriesArguments(call, name)
	if slices.Contains(args, invalid) {
		return brokenRelation
	}
	bounds := &ir.Project{Input: &ir.OneRow{}}
	once := func(e *ir.Expr) *ir.Expr {
		e = sqlfunc.Fold(e)
		if e.Find(ir.ColumnRef) == nil && !hasSubquery(e) {
			return e
		}
		bounds.Columns = append(bounds.Columns, s.define("", e))
		return bounds.Columns[len(bounds.Columns)-1].Column.Ref()
	}
	count := once(s.call(call, "series_count", append(args, ir.BooleanLiteral(name == "generate_series"))...))
	for i, arg := range args {
		args[i] = once(arg)
	}
	series := &ir.Series{Input: bounds.Input, Count: count, Number: s.define("number", ir.BigIntLiteral(0)).Column}
	number := series.Number.Ref()
	var rows ir.Node = series
	if len(bounds.Columns) > 0 {
		series.Input = bounds
		rows = &ir.Sort{Input: series, Keys: []ir.SortKey{{Expr: number}}}
	}
	value := s.define(name, s.call(call, "series_value", append(args, number)...))
	return s.tableOfOneColumn(ref, name, &ir.Project{Input: rows, Columns: []ir.Definition{value}}, value.Column, number)
}

// seriesArguments returns a start, a stop and the three parts of a step, as sqlfunc takes them.
func (s scope) seriesArguments(call *ast.FunctionExpression, name string) []*ir.Expr {
	operands := s.operands(argumentsOf(call)...)
	if len(operands) < 1 || len(operands) > 3 || !isPlain(call) {
		return []*ir.Expr{s.errorf(call, "%s takes a stop, or a start, a stop and a step", name)}
	}
	ends, zero := s.valuesOf(operands[:min(len(operands), 2)]...), ir.BigIntLiteral(0)
	if len(operands) == 1 {
		ends = []*ir.Expr{zero, ends[0]}
	}
	t, step := ir.BigInt.Type(), []*ir.Expr{zero, zero, ir.BigIntLiteral(1)}
	isTemporal := slices.ContainsFunc(ends, func(e *ir.Expr) bool { return e.Type.IsTemporal() })
	if len(operands) == 3 && (isTemporal || operands[2].isInterval()) {
		t, step = ir.TimestampType(ends[0].Type.IsZoned() || ends[1].Type.IsZoned(), false), s.asInterval(operands[2]).parts
	} else if len(operands) == 3 {
		step[2] = s.seriesValue(call, operands[2].value, t)
	}
	return append([]*ir.Expr{s.seriesValue(call, ends[0], t), s.seriesValue(call, ends[1], t)}, step...)
}

func (s scope) seriesValue(at ast.Node, e *ir.Expr, t ir.Type) *ir.Expr {
	adapts := e == invalid || e.Type.Kind == ir.Null || e.Untyped && e.Type.Kind == ir.Varchar
	if adapts || t.IsTemporal() && e.Type.IsTemporal() || e.Type.IsInteger() && t.Covers(e.Type) {
		return s.cast(at, e, t)
	}
	return s.errorf(at, "a series is of BIGINTs, or of timestamps with an interval as its step, and not of %s", e.Type)
}
