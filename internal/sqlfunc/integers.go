package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// integerFunctions work on whole numbers, and on the steps between floats.
func integerFunctions() map[string]function {
	ofTwo := overloads(signature(ir.BigInt, ir.BigInt, ir.BigInt), signature(ir.HugeInt, ir.HugeInt, ir.HugeInt))
	return map[string]function{
		"gcd":       {typing: ofTwo, strict: lowerGCD, synonyms: []string{"greatest_common_divisor"}},
		"lcm":       {typing: ofTwo, strict: lowerLCM, synonyms: []string{"least_common_multiple"}},
		"hash":      {typing: typeHash, general: lowerHash, nullable: never},
		"even":      ofDouble(lowerEven),
		"nextafter": {typing: typeNextAfter, strict: lowerNextAfter},
	}
}

func (c *call) checkedMagnitude(n *ir.Value) *ir.Value {
	size := c.magnitudeOf(n)
	c.fail(c.Op(ir.OpLt, size, c.Zero(n.Rep)), c.overflow(c.expr.Name))
	return size
}

// commonDivisor is the greatest, with either sign.
func (c *call) commonDivisor(a, b *ir.Value) *ir.Value {
	return c.Loop([]*ir.Value{a, b}, []ir.Rep{a.Rep}, func(loop *ir.Value, pair []*ir.Value) []*ir.Value {
		c.When(c.Op(ir.OpEq, pair[1], c.Zero(a.Rep)), func() { c.Break(loop, pair[0]) })
		return []*ir.Value{pair[1], c.Op(ir.OpRem, pair[0], pair[1])}
	})[0]
}

func lowerGCD(c *call, args []Value) *ir.Value {
	return c.checkedMagnitude(c.commonDivisor(args[0].Data, args[1].Data))
}

func lowerLCM(c *call, args []Value) *ir.Value {
	a, b := args[0].Data, args[1].Data
	return c.checkedMagnitude(c.checked(ir.OpMul, a, c.Op(ir.OpDiv, b, c.commonDivisor(a, b)), c.expr.Type, c.overflow("lcm")))
}

// lowerEven rounds away from zero.
func lowerEven(c *call, x *ir.Value) *ir.Value {
	whole := c.Op(ir.OpNeg, c.Op(ir.OpFloor, c.Op(ir.OpNeg, c.Op(ir.OpAbs, x))))
	half := c.mul(whole, c.Float(0.5))
	size := c.Select(c.Op(ir.OpEq, half, c.Op(ir.OpTrunc, half)), whole, c.Op(ir.OpAdd, whole, c.Float(1)))
	return c.Select(c.Op(ir.OpLt, c.Op(ir.OpDoubleBits, x), c.Int(0)), c.Op(ir.OpNeg, size), size)
}

func typeNextAfter(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := doubles(2)(args)
	if err != nil {
		return nil, t, err
	}
	if common, _ := CommonType(args, false); common.Kind == ir.Float {
		return repeat(common, args), common, nil
	}
	return params, t, nil
}

// lowerNextAfter counts in the bits of a float, which order as its size does.
func lowerNextAfter(c *call, args []Value) *ir.Value {
	x, towards, toBits, fromBits := args[0].Data, args[1].Data, ir.OpDoubleBits, ir.OpBitsDouble
	if c.expr.Type.Kind == ir.Float {
		toBits, fromBits = ir.OpSingleBits, ir.OpBitsSingle
	}
	start := c.Select(c.Op(ir.OpEq, x, c.Float(0)), c.Select(c.Op(ir.OpLt, towards, x), c.Op(ir.OpNeg, c.Float(0)), c.Float(0)), x)
	grows := c.Op(ir.OpEq, c.Op(ir.OpLt, towards, x), c.Op(ir.OpLt, c.Op(ir.OpDoubleBits, start), c.Int(0)))
	next := c.Op(fromBits, c.Op(ir.OpAdd, c.Op(toBits, start), c.Select(grows, c.Int(1), c.Int(-1))))
	return c.Select(c.Or(c.Op(ir.OpEq, x, towards), c.isNaN(towards)), towards, c.Select(c.isNaN(x), x, next))
}
