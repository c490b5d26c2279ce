package frontend

import (
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/internal/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// An interval is not a value here. It is taken apart where it is added to a date or a timestamp.
const intervalOutOfPlace = "an INTERVAL that is not added to or subtracted from a date or a timestamp"

// intervalUnit returns the unit of a call such as to_days(n), which is how INTERVAL n DAY is parsed.
func intervalUnit(n *ast.FunctionExpression) string {
	unit, ok := strings.CutPrefix(strings.ToLower(n.FunctionName), "to_")
	if _, known := sqlfunc.Spans[sqlfunc.Unit(unit)]; !ok || !known || len(n.Arguments) != 1 {
		return ""
	}
	return sqlfunc.Unit(unit)
}

func isInterval(tree ast.Expr) bool {
	switch n := tree.(type) {
	case *ast.FunctionExpression:
		return intervalUnit(n) != ""
	case *ast.CastExpression:
		return n.ResolvedType == "INTERVAL" || n.CastType != nil && strings.EqualFold(n.CastType.TypeName, "INTERVAL")
	}
	return false
}

func (s scope) addInterval(at ast.Node, start, interval ast.Expr, subtract bool) *ir.Expr {
	count, span := ir.BigIntLiteral(1), sqlfunc.Span{}
	switch n := interval.(type) {
	case *ast.FunctionExpression:
		span = sqlfunc.Spans[intervalUnit(n)]
		count = s.intervalCount(n.Arguments[0].Expr)
		if count.Type.IsFloat() { // seconds and milliseconds may have a fraction
			count, span.Micros = s.call(at, "*", count, ir.BigIntLiteral(span.Micros)), 1
		}
	case *ast.CastExpression:
		text, ok := n.Child.(*ast.ConstantExpression)
		if ok {
			span, ok = parseSpan(text.Literal.Text)
		}
		if !ok {
			return s.errorf(n, "this form of interval is not supported; write it as '1 year 2 days 03:04:05' or INTERVAL (n) DAY")
		}
	}
	args := []*ir.Expr{s.expr(start)}
	for _, length := range []int64{span.Months, span.Days, span.Micros} {
		if subtract {
			length = -length
		}
		if length == 0 {
			args = append(args, ir.BigIntLiteral(0))
		} else {
			args = append(args, sqlfunc.Fold(s.call(at, "*", s.cast(at, count, ir.BigInt.Type()), ir.BigIntLiteral(length))))
		}
	}
	return s.call(at, "add_interval", args...)
}

// intervalCount binds the n of INTERVAL n DAY. The parser wraps it in casts through DOUBLE, and in
// trunc for units that take no fraction; an integer needs neither.
func (s scope) intervalCount(tree ast.Expr) *ir.Expr {
	written, truncated := tree, false
	for written.Pos() < 0 {
		if cast, ok := written.(*ast.CastExpression); ok {
			written = cast.Child
		} else if call, ok := written.(*ast.FunctionExpression); ok && call.FunctionName == "trunc" {
			written, truncated = call.Arguments[0].Expr, true
		} else {
			break
		}
	}
	count := s.expr(written)
	switch {
	case count.Type.IsInteger() || count.Type.Kind == ir.Null:
		return s.cast(tree, count, ir.BigInt.Type())
	case written == tree:
		return s.errorf(tree, "this takes an integer, not %s", count.Type)
	case truncated:
		return s.cast(tree, s.call(tree, "trunc", s.cast(tree, count, ir.Double.Type())), ir.BigInt.Type())
	}
	return s.cast(tree, count, ir.Double.Type())
}

// parseSpan reads whole numbers with units, and then perhaps a time of day.
func parseSpan(text string) (span sqlfunc.Span, ok bool) {
	words := strings.Fields(text)
	if len(words)%2 == 1 {
		if _, span.Micros, ok = calendar.Parse("1970-01-01 " + words[len(words)-1]); !ok {
			return span, false
		}
	}
	for i := 0; i+1 < len(words); i += 2 {
		n, err := strconv.ParseInt(words[i], 10, 32)
		unit, known := sqlfunc.Spans[sqlfunc.Unit(words[i+1])]
		if err != nil || !known || math.Abs(float64(span.Micros)+float64(n)*float64(unit.Micros)) >= 0x1p62 {
			return span, false
		}
		span = sqlfunc.Span{Months: span.Months + n*unit.Months, Days: span.Days + n*unit.Days, Micros: span.Micros + n*unit.Micros}
	}
	return span, len(words) > 0
}
