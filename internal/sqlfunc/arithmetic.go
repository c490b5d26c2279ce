package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

func numberFunctions() map[string]function {
	return map[string]function{
		"+":        {typing: typeAdd, strict: lowerAdd, synonyms: []string{"date_add"}},
		"-":        {typing: typeSubtract, strict: lowerSubtract},
		"*":        {typing: typeMultiply, strict: lowerMultiply},
		"/":        {typing: typeDivide, strict: lowerDivide},
		"//":       {typing: typeIntegerDivide, strict: lowerIntegerDivide},
		"%":        {typing: typeRemainder, strict: lowerRemainder, synonyms: []string{"mod"}},
		"negate":   {typing: typeSameNumber, strict: lowerNegate, internal: true},
		"identity": {typing: typeSameNumber, strict: lowerCast, internal: true},
		"abs":      {typing: typeSameNumber, strict: lowerAbs},
	}
}

// operandType returns the type in which two numbers meet. For decimals only its kind counts.
func operandType(args []*ir.Expr) (ir.Type, error) {
	if len(args) != 2 {
		return ir.Type{}, errNoMatch
	}
	for _, arg := range args {
		if !arg.Type.IsNumeric() && arg.Type.Kind != ir.Null {
			return ir.Type{}, errNoMatch
		}
	}
	t, err := CommonType(args, false)
	if a, b := args[0].Type, args[1].Type; t.Kind == ir.Null || t.IsInteger() && t != a && t != b && t.Bits() < 64 {
		return ir.BigInt.Type(), err
	}
	return t, err
}

// numeric is the rule of a binary operator whose result has its operands' type, but for decimals.
func numeric(args []*ir.Expr, ofDecimals func(a, b ir.Type) (ir.Type, error)) ([]ir.Type, ir.Type, error) {
	t, err := operandType(args)
	params := []ir.Type{t, t}
	if err != nil || t.Kind != ir.Decimal {
		return params, t, err
	}
	for i, arg := range args {
		if arg.Type.Kind != ir.Null {
			params[i] = arg.Type
		}
	}
	t, err = ofDecimals(params[0].AsDecimal(), params[1].AsDecimal())
	return params, t, err
}

func sumOfDecimals(a, b ir.Type) (ir.Type, error) {
	whole, scale := digitsOfBoth(a, b)
	return ir.DecimalType(min(whole+scale+1, ir.MaxPrecision), scale), nil
}

func typeAdd(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	switch {
	case len(args) == 2 && (isDateAndTime(args[0].Type, args[1].Type) || isDateAndTime(args[1].Type, args[0].Type)):
		return []ir.Type{args[0].Type, args[1].Type}, ir.TimestampType(args[0].Type.IsZoned() || args[1].Type.IsZoned(), false), nil
	case len(args) == 2 && args[0].Type.Kind == ir.Date && args[1].Type.Kind != ir.Varchar:
		return signature(ir.Date, ir.Date, ir.Integer)(args)
	case len(args) == 2 && args[1].Type.Kind == ir.Date && args[0].Type.Kind != ir.Varchar:
		return signature(ir.Date, ir.Integer, ir.Date)(args)
	}
	return numeric(args, sumOfDecimals)
}

func isDateAndTime(a, b ir.Type) bool { return a.Kind == ir.Date && b.IsTime() && !b.InNanos() }

func typeSubtract(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	switch {
	case len(args) == 2 && args[1].Type.Kind == ir.Date:
		return signature(ir.BigInt, ir.Date, ir.Date)(args)
	case len(args) == 2 && args[0].Type.Kind == ir.Date && args[1].Type.Kind != ir.Varchar:
		return signature(ir.Date, ir.Date, ir.Integer)(args)
	}
	return numeric(args, sumOfDecimals)
}

func lowerAdd(c *call, args []Value) *ir.Value { return c.sum(ir.OpAdd, "addition", args[0], args[1]) }

func lowerSubtract(c *call, args []Value) *ir.Value {
	return c.sum(ir.OpSub, "subtraction", args[0], args[1])
}

func (c *call) overflow(operation string) string {
	return fmt.Sprintf("overflow in %s %s", c.expr.Type, operation)
}

func (c *call) sum(op ir.Op, operation string, x, y Value) *ir.Value {
	t := c.expr.Type
	switch {
	case t.IsFloat():
		return c.rounded(c.Op(op, x.Data, y.Data), t)
	case t.IsTemporal():
		if x.Type.Kind != ir.Date {
			x, y = y, x
		}
		c.requireFinite(x)
		if y.Type.IsTime() {
			return moment{call: c, days: x.Data, clock: y.Data}.timestamp()
		}
	case t.Kind == ir.Decimal:
		x.Data, y.Data = c.cast(x, t), c.cast(y, t)
		if whole, scale := digitsOfBoth(x.Type, y.Type); whole+scale < t.Precision {
			return c.Op(op, x.Data, y.Data)
		}
	}
	return c.checked(op, x.Data, y.Data, t, c.overflow(operation))
}

func typeMultiply(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return numeric(args, func(a, b ir.Type) (ir.Type, error) {
		precision, scale := a.Precision+b.Precision, a.Scale+b.Scale
		if scale > ir.MaxPrecision {
			return ir.Type{}, fmt.Errorf("this product needs a scale of %d, and the most is %d; add a cast", scale, ir.MaxPrecision)
		}
		if max(a.Precision, b.Precision) <= ir.MaxNarrowPrecision && scale < ir.MaxNarrowPrecision {
			precision = min(precision, ir.MaxNarrowPrecision)
		}
		return ir.DecimalType(min(precision, ir.MaxPrecision), scale), nil
	})
}

func lowerMultiply(c *call, args []Value) *ir.Value {
	t := c.expr.Type
	x, y := c.Convert(args[0].Data, t.Rep()), c.Convert(args[1].Data, t.Rep())
	if t.IsFloat() || t.Kind == ir.Decimal && args[0].Type.AsDecimal().Precision+args[1].Type.AsDecimal().Precision == t.Precision {
		return c.rounded(c.Op(ir.OpMul, x, y), t)
	}
	return c.checked(ir.OpMul, x, y, t, c.overflow("multiplication"))
}

func typeDivide(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := operandType(args)
	if t.Kind != ir.Float {
		t = ir.Double.Type()
	}
	return []ir.Type{t, t}, t, err
}

func lowerDivide(c *call, args []Value) *ir.Value {
	return c.rounded(c.Op(ir.OpDiv, args[0].Data, args[1].Data), c.expr.Type)
}

func typeIntegerDivide(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := operandType(args)
	if t.Kind == ir.Decimal {
		t = ir.Double.Type()
	}
	return []ir.Type{t, t}, t, err
}

func lowerIntegerDivide(c *call, args []Value) *ir.Value {
	c.requireDivisible(args[0].Data, args[1].Data)
	return lowerDivide(c, args)
}

func (c *call) requireDivisible(x, y *ir.Value) {
	c.fail(c.Op(ir.OpEq, y, c.Zero(y.Rep)), "division by zero")
	if t := c.expr.Type; t.IsInteger() && !t.IsUnsigned() {
		least, _ := t.Range()
		minusOne := c.Op(ir.OpEq, y, c.integer(y.Rep, int128.From64(-1)))
		c.fail(c.And(minusOne, c.Op(ir.OpEq, x, c.integer(x.Rep, least))), c.overflow("division"))
	}
}

func typeRemainder(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := numeric(args, func(a, b ir.Type) (ir.Type, error) {
		whole, scale := digitsOfBoth(a, b)
		if whole+scale > ir.MaxPrecision {
			return ir.Double.Type(), nil
		}
		return ir.DecimalType(whole+scale, scale), nil
	})
	if t.IsFloat() {
		return params, t, err
	}
	return []ir.Type{t, t}, t, err
}

// lowerRemainder refuses a divisor of zero for exact numbers, also those so wide that the result is a DOUBLE.
func lowerRemainder(c *call, args []Value) *ir.Value {
	x, y := c.cast(args[0], c.expr.Type), c.cast(args[1], c.expr.Type)
	if !args[1].Type.IsFloat() {
		c.requireDivisible(x, y)
	}
	return c.Op(ir.OpRem, x, y)
}

func typeSameNumber(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.IsNumeric() {
		return []ir.Type{args[0].Type}, args[0].Type, nil
	}
	if len(args) == 1 && args[0].Type.Kind == ir.Null {
		return signature(ir.BigInt, ir.BigInt)(args)
	}
	return nil, ir.Type{}, errNoMatch
}

func lowerNegate(c *call, args []Value) *ir.Value {
	x, t := args[0].Data, c.expr.Type
	switch {
	case t.IsFloat():
		return c.Op(ir.OpNeg, x)
	case t.Kind == ir.Decimal:
		return c.Op(ir.OpSub, c.Zero(x.Rep), x)
	}
	return c.checked(ir.OpSub, c.Zero(x.Rep), x, t, c.overflow("negation"))
}

func lowerAbs(c *call, args []Value) *ir.Value {
	x, t := args[0].Data, c.expr.Type
	switch {
	case t.IsFloat():
		return c.Op(ir.OpAbs, x)
	case t.IsUnsigned():
		return x
	}
	return c.Select(c.Op(ir.OpLt, x, c.Zero(x.Rep)), lowerNegate(c, args), x)
}
