package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// intervalUnit returns the unit of a call such as to_days(n), which is how INTERVAL n DAY is parsed.
func intervalUnit(n *ast.FunctionExpression) string {
	unit, ok := strings.CutPrefix(strings.ToLower(n.FunctionName), "to_")
	if _, known := sqlfunc.Spans[sqlfunc.Unit(unit)]; !ok || !known || len(n.Arguments) != 1 {
		return ""
	}
	return sqlfunc.Unit(unit)
}

// isInterval reports whether tree is written as an interval, rather than computed.
func isInterval(tree ast.Expr) bool {
	switch n := tree.(type) {
	case *ast.FunctionExpression:
		return intervalUnit(n) != ""
	case *ast.CastExpression:
		return n.ResolvedType == "INTERVAL" ||
			n.CastType != nil && strings.EqualFold(n.CastType.TypeName, "INTERVAL") && isBuiltIn(typeQualifiers(n.CastType))
	}
	return false
}

func (s scope) castToInterval(n *ast.CastExpression) operand {
	o := s.operand(n.Child)
	if o.isInterval() || !n.TryCast {
		return s.castOperand(o)
	}
	tried := s.typed(n, []*ir.Expr{o.value}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.TryCast(o.value, ir.Interval.Type(), pos) })
	return s.asInterval(s.unpacked(operand{tree: n, value: tried}))
}

// castOperand is asInterval for a cast that is written, which also reads a column of text.
func (s scope) castOperand(o operand) operand {
	if !o.isInterval() && !o.isString() && o.value.Type.Rep() == ir.Str {
		o = s.unpacked(operand{tree: o.tree, value: s.cast(o.tree, o.value, ir.Interval.Type())})
	}
	return s.asInterval(o)
}

// asInterval reads a string constant or a parameter as an interval.
func (s scope) asInterval(o operand) operand {
	if o.isInterval() {
		return o
	}
	switch months, days, micros, ok := notation.ReadInterval(o.value.Value.Str); {
	case o.isString() && ok:
		return constantInterval(o.tree, sqlfunc.Span{Months: months, Days: days, Micros: micros})
	case o.value != invalid && o.value.Kind == ir.Literal && o.value.Value.Null:
		return operand{tree: o.tree, parts: slices.Repeat([]*ir.Expr{ir.NullLiteral(ir.BigInt.Type())}, 3)}
	case o.value.Kind == ir.ParamRef && o.value.Type.Kind == ir.Null:
		return s.unpacked(operand{tree: o.tree, value: s.cast(o.tree, o.value, ir.Interval.Type())})
	case o.isString():
		failing := sqlfunc.Failing(ir.BigInt.Type(), s.pos(o.tree), fmt.Errorf("%q is not a valid INTERVAL, such as '1 year 2 days 03:04:05'", o.value.Value.Str))
		s.failing = append(s.failing, failing)
		return operand{tree: o.tree, parts: []*ir.Expr{failing, failing, failing}}
	case o.value != invalid:
		s.errorf(o.tree, "a value of type %s cannot stand for an interval; write INTERVAL (n) DAY or the like, or cast a text", o.value.Type)
	}
	return operand{tree: o.tree, parts: []*ir.Expr{invalid, invalid, invalid}}
}

func constantInterval(tree ast.Expr, span sqlfunc.Span) operand {
	return operand{tree: tree, parts: []*ir.Expr{ir.BigIntLiteral(span.Months), ir.BigIntLiteral(span.Days), ir.BigIntLiteral(span.Micros)}}
}

// timeBucket moves the buckets by a third argument that is an interval.
func (s scope) timeBucket(n ast.Expr, width operand, rest []operand) *ir.Expr {
	if len(rest) != 2 || rest[0].isInterval() || !rest[1].isInterval() {
		return s.call(n, "time_bucket", slices.Concat(width.parts, s.valuesOf(rest...))...)
	}
	value, offset := rest[0].value, rest[1]
	inUTC := func(e *ir.Expr) *ir.Expr {
		if value.Type.IsZoned() {
			return s.call(n, "timezone", sqlfunc.TextLiteral("UTC"), e)
		}
		return e
	}
	bucket := s.call(n, "time_bucket", append(slices.Clone(width.parts), s.shifted(n, inUTC(value), offset, true))...)
	start := inUTC(s.shifted(n, bucket, offset, false))
	if value.Type.Kind == ir.Date {
		return s.cast(n, start, value.Type)
	}
	return start
}

// part binds a function that takes some leading arguments, and gives the unit of its last.
func (s scope) part(at ast.Node, name string, leading []*ir.Expr, unit *ir.Expr, of operand) *ir.Expr {
	if of.isInterval() {
		return s.call(at, "interval_part", append([]*ir.Expr{unit}, of.parts...)...)
	}
	return s.call(at, name, append(leading, of.value)...)
}

func (s scope) negation(n ast.Expr, x operand) operand {
	if x.isInterval() {
		return s.scaled(n, x, ir.BigIntLiteral(-1))
	}
	return operand{tree: n, value: s.call(n, "negate", x.value)}
}

func (s scope) arithmetic(n ast.Expr, operator string, x, y operand) operand {
	if operator == "/" {
		if x.isInterval() && !y.isInterval() {
			operator = "interval_over"
		}
		return operand{tree: n, value: s.call(n, operator, s.valuesOf(x, y)...)}
	}
	if operator != "-" && !y.isInterval() && (x.isInterval() || operator == "+" && x.mayBeInterval() && y.isTimestamp()) {
		x, y = y, x
	}
	switch {
	case operator == "+" && x.isTimestamp() && y.mayBeInterval():
		y = s.asInterval(y)
	case operator == "-" && (x.isTimestamp() || y.isTimestamp()) && !x.isInterval() && !y.isInterval():
		return s.difference(n, x.value, y.value)
	}
	switch {
	case !y.isInterval() || operator == "*" && x.isInterval():
		return operand{tree: n, value: s.call(n, operator, s.valuesOf(x, y)...)}
	case operator == "*":
		return s.product(n, y, x.value)
	case !x.isInterval():
		return operand{tree: n, value: s.shifted(n, x.value, y, operator == "-")}
	}
	sum := operand{tree: n}
	for i := range x.parts {
		sum.parts = append(sum.parts, sqlfunc.Fold(s.call(n, operator, x.parts[i], y.parts[i])))
	}
	return sum
}

// difference has whole days and a rest, both with the sign of the whole.
func (s scope) difference(n ast.Expr, end, start *ir.Expr) operand {
	days := s.call(n, "elapsed_days", end, start)
	if days == invalid {
		return operand{tree: n, value: invalid}
	}
	s.countTerms(s.size(days))
	return operand{tree: n, parts: []*ir.Expr{ir.BigIntLiteral(0), sqlfunc.Fold(days), sqlfunc.Fold(s.call(n, "elapsed_rest", end, start))}}
}

func (s scope) product(n ast.Expr, interval operand, factor *ir.Expr) operand {
	if factor.Type.Kind != ir.Null && !ir.BigInt.Type().Covers(factor.Type) || factor.Type.Kind == ir.Decimal {
		return operand{tree: n, value: s.call(n, "interval_times", s.packed(interval), factor)}
	}
	return s.scaled(n, interval, s.cast(n, factor, ir.BigInt.Type()))
}

// scaled leaves the parts that are zero as constants, but for one that a NULL factor must make NULL.
func (s scope) scaled(n ast.Expr, interval operand, factor *ir.Expr) operand {
	isZero := ir.BigIntLiteral(0).Equal
	allZero := !slices.ContainsFunc(interval.parts, func(part *ir.Expr) bool { return !isZero(part) })
	product := operand{tree: n}
	for _, part := range interval.parts {
		if allZero || !isZero(part) {
			s.countTerms(s.size(factor))
			part = sqlfunc.Fold(s.call(n, "*", factor, part))
		}
		product.parts = append(product.parts, part)
	}
	return product
}

func (s scope) addInterval(at, start, interval ast.Expr, subtract bool) *ir.Expr {
	return s.shifted(at, s.expr(start), s.asInterval(s.operand(interval)), subtract)
}

func (s scope) shifted(at ast.Expr, start *ir.Expr, interval operand, subtract bool) *ir.Expr {
	if subtract {
		interval = s.negation(at, interval)
	}
	return s.call(at, "add_interval", append([]*ir.Expr{start}, interval.parts...)...)
}

func (s scope) countedInterval(n *ast.FunctionExpression) operand {
	unit := intervalUnit(n)
	span, count := sqlfunc.Spans[unit], s.intervalCount(n.Arguments[0].Expr, unit == "second" || unit == "millisecond")
	if count.Type.IsFloat() {
		count, span.Micros = s.cast(n, s.call(n, "*", count, ir.BigIntLiteral(span.Micros)), ir.BigInt.Type()), 1
	}
	return s.scaled(n, constantInterval(n, span), count)
}

// intervalCount binds the n of INTERVAL n DAY. The parser wraps it in casts through DOUBLE, and in
// trunc for units that take no fraction; an integer needs neither.
func (s scope) intervalCount(tree ast.Expr, takesFraction bool) *ir.Expr {
	written := tree
	for written.Pos() < 0 {
		if cast, ok := written.(*ast.CastExpression); ok {
			written = cast.Child
		} else if call, ok := written.(*ast.FunctionExpression); ok && call.FunctionName == "trunc" {
			written = call.Arguments[0].Expr
		} else {
			break
		}
	}
	count := s.expr(written)
	switch {
	case count.Type.IsInteger() || count.Type.Kind == ir.Null:
		return s.cast(tree, count, ir.BigInt.Type())
	case written == tree && (!takesFraction || !count.Type.IsNumeric()):
		return s.errorf(tree, "this takes an integer, not %s", count.Type)
	case takesFraction:
		return s.cast(tree, count, ir.Double.Type())
	}
	return s.cast(tree, s.call(tree, "trunc", s.cast(tree, count, ir.Double.Type())), ir.BigInt.Type())
}

// refuseIntervals is for a use that would tell a day from 24 hours. It reports whether any of the values has one.
func (b *binder) refuseIntervals(pos ir.Pos, use string, values ...*ir.Expr) bool {
	found := slices.ContainsFunc(values, func(e *ir.Expr) bool { return e.Type.HasInterval() })
	if found {
		b.errorAt(pos, "an INTERVAL is not supported %s; epoch() gives its seconds", use)
	}
	return found
}
