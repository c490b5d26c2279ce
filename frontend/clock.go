package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// clockName is that of the parameter which the runtime sets to the time. It is no constant, since a compiled query runs on many days.
const clockName = "current_timestamp"

// clockKeywords need no parentheses, unless a column has their name.
var clockKeywords = map[string]ir.Kind{
	"current_timestamp": ir.TimestampTZ, "current_date": ir.Date, "current_time": ir.TimeTZ, "localtimestamp": ir.Timestamp, "localtime": ir.Time,
}

// clockKeyword returns nil for any other name.
func (b *binder) clockKeyword(ref *ast.ColumnRefExpression) *ir.Expr {
	if kind, ok := clockKeywords[strings.ToLower(ref.ColumnNames[0])]; ok && len(ref.ColumnNames) == 1 {
		return b.clock(ref, kind)
	}
	return nil
}

func isClockCall(name string, args []ast.Expr) bool {
	_, ok := sqlfunc.Clocks[name]
	return ok && len(args) == 0
}

func (b *binder) clock(at ast.Node, kind ir.Kind) *ir.Expr {
	field := ir.Field{Name: clockName, Type: ir.TimestampTZ.Type()}
	if known := b.params.find(clockName); known == nil {
		b.params.add(&parameter{Param: ir.Param{Field: field, Clock: true}, pos: b.pos(at)})
	} else if !known.Clock {
		return b.clockClash(at)
	}
	return b.cast(at, &ir.Expr{Kind: ir.ParamRef, Name: field.Name, Type: field.Type, Pos: b.pos(at)}, kind.Type())
}

func (b *binder) clockClash(at ast.Node) *ir.Expr {
	return b.errorf(at, "a query that asks for the time cannot have a parameter $%s; rename it", clockName)
}
