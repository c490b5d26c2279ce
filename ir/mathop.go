package ir

import (
	"math"

	"github.com/gqc-dev/gqc/internal/calendar"
)

// The pure ops of the calendar and of mathematics.
const (
	// Days count from 1970-01-01, and months from January of year 0.
	OpMonths     Op = firstMathOp + iota // the month that a day is in
	OpMonthStart                         // the first day of a month

	OpSqrt
	OpFloor

	firstCastOp
)

var mathOps = map[Op]OpInfo{
	OpMonths:     fixed("months", I64, I64).computedBy(func(day, _, _ Const) Const { return IntConst(Months(day.Int())) }),
	OpMonthStart: fixed("monthstart", I64, I64).computedBy(func(month, _, _ Const) Const { return IntConst(calendar.FirstOfMonth(month.Int())) }),
	OpSqrt:       ofFloat("sqrt", math.Sqrt),
	OpFloor:      ofFloat("floor", math.Floor),
}

func ofFloat(name string, f func(float64) float64) OpInfo {
	return fixed(name, F64, F64).computedBy(func(x, _, _ Const) Const { return FloatConst(f(x.Float())) })
}

// Months is the months op.
func Months(days int64) int64 {
	year, month, _ := calendar.Civil(days)
	return year*12 + month - 1
}
