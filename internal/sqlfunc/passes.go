package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// Passes is how an aggregate goes over its group twice. Each function takes a plain aggregate call.
type Passes struct {
	// First gives the call's value to each row, and Second gives it to the result.
	First, Second func(call *ir.Expr) *ir.Expr
	// Times gives each row the number of those that have its value, or 0 for a NULL.
	Times func(x *ir.Expr) *ir.Expr
}

// TakesTwoPasses reports whether Expand takes an aggregate call.
func TakesTwoPasses(call *ir.Expr) bool { return aggregates[call.Name].passes != nil }

// Expand computes an aggregate call from others.
func (p Passes) Expand(call *ir.Expr) *ir.Expr { return aggregates[call.Name].passes(p, call.Args[0]) }

// entropy is the mean of each row's surprise.
func (p Passes) entropy(x *ir.Expr) *ir.Expr {
	times := Must("nullif", p.Times(x), ir.BigIntLiteral(0))
	return p.Second(Must("avg", Must("log2", Must("/", p.First(Must("count", x)), times))))
}

// compensatedSum splits each value in two. The upper parts are all multiples of one power of two, which is so
// large that they add up exactly. Only the sum of the small rests is rounded.
func (p Passes) compensatedSum(x *ir.Expr) *ir.Expr {
	bound := Must("*", p.First(Must("sum", Must("abs", x))), double(4))
	upper := Must("case", Must("<", bound, double(math.Inf(1))), Must("-", Must("+", x, bound), bound), double(0))
	return Must("+", p.Second(Must("sum", upper)), p.Second(Must("sum", Must("-", x, upper))))
}

func (p Passes) compensatedMean(x *ir.Expr) *ir.Expr {
	return Must("/", p.compensatedSum(x), p.Second(Must("count", x)))
}

func typeMedianDeviation(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := typeMedian(args)
	switch {
	case err != nil || t.IsNumeric():
		return params, t, err
	case t.IsTemporal():
		return []ir.Type{inMicros(t)}, ir.Interval.Type(), nil
	case t.Kind == ir.Time:
		return params, ir.Interval.Type(), nil
	}
	return nil, t, errNoMatch
}

// medianDeviation is the median of the distances from the median.
func (p Passes) medianDeviation(x *ir.Expr) *ir.Expr {
	centre := p.First(Must("median", x))
	if x.Type.IsNumeric() {
		deviation, _ := Cast(p.Second(Must("median", Must("abs", Must("-", x, centre)))), x.Type, ir.Pos{}) // as any number can be
		return deviation
	}
	// Only what lies between two HUGEINTs keeps all of its digits. Integers always convert.
	distance, _ := Cast(Must("abs", Must("elapsed", x, centre)), ir.HugeInt.Type(), ir.Pos{})
	two := ir.BigIntLiteral(2)
	doubled := p.Second(Must("approx_quantile", Must("*", distance, two), double(0.5)))
	micros := Must("//", Must("+", doubled, ir.BigIntLiteral(1)), two) // a half goes up
	day := ir.BigIntLiteral(calendar.Day)
	return Must("make_interval", ir.BigIntLiteral(0), Must("//", micros, day), Must("%", micros, day))
}

// A list's passes are loops over it. The numbers of these variables are below those that list_fold and list_quantile use.
const listVariable, firstPassVariable = -3, -4

func lowerListPasses(c *call) Value {
	_, each, aggregate, _ := aggregateOfElement(c.expr.Args) // typing has tried it
	outer := len(c.bindings)
	defer func() { c.bindings = c.bindings[:outer] }()
	bind := func(number int64, v Value) *ir.Expr {
		c.bindings = append(c.bindings, binding{number, v})
		return ir.NewVariable(int(number), ir.Field{Type: v.Type, Nullable: true})
	}
	list := bind(listVariable, c.Lower(c.expr.Args[0]))
	pass := func(call *ir.Expr) *ir.Expr {
		x := &expander{pos: c.expr.Pos}
		values := x.call("list_transform", list, each, placeVariable, call.Args[0])
		name := call.Name
		if name == "quantile_cont" && call.Type.IsInteger() {
			name = "approx_quantile"
		}
		return bind(int64(firstPassVariable-len(c.bindings)), c.Lower(x.aggregateOfList(name, values, call.Args[1:]...)))
	}
	return c.Lower(Passes{First: pass, Second: pass}.Expand(aggregate))
}

func lowerListEntropy(c *call) Value {
	list := c.Lower(c.expr.Args[0])
	each := ir.NewVariable(-1, list.Type.Element())
	count := c.Convert(c.accumulated(c.stored(list), each, Must("count", each)).Data, ir.F64)
	entropy := c.foldRuns(list, []*ir.Value{c.Float(0)}, func(_, times, ends *ir.Value, carried []*ir.Value) []*ir.Value {
		share := c.Op(ir.OpDiv, c.Convert(times, ir.F64), count)
		return []*ir.Value{c.Select(ends, c.minus(carried[0], c.mul(share, c.Op(ir.OpLog2, share))), carried[0])}
	})
	return Value{c.expr.Type, entropy[0], list.Valid}
}
