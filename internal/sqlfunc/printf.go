package sqlfunc

import (
	"errors"
	"math"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// printingFunctions spell values for people.
func printingFunctions() map[string]function {
	return map[string]function{
		"printf": {typing: percents.typing, strict: percents.lower, folds: true},
		"format": {typing: braces.typing, strict: braces.lower, folds: true},
		"error":  {typing: typeError, general: lowerError, nullable: always, folds: true},

		"format_bytes":              inBytes(1024, "KiB MiB GiB TiB PiB", "formatreadablesize", "pg_size_pretty"),
		"formatreadabledecimalsize": inBytes(1000, "kB MB GB TB PB"),
	}
}

func (s templateSyntax) lower(c *call, args []Value) *ir.Value {
	t, _ := s.parse(args[0].Data.Const.Str) // typing has tried it
	return c.writeText(func(w textWriter) {
		for _, p := range t.placeholders {
			w.put(w.text(p.before))
			printer{w, p}.print(args[p.argument+1])
		}
		w.put(w.text(t.rest))
	})
}

// printer puts one value.
type printer struct {
	textWriter
	placeholder
}

func (p printer) print(v Value) {
	switch none := p.text(""); {
	case v.Type.Kind == ir.Null:
	case p.isOfText(v.Type):
		s := p.cast(v, ir.Varchar.Type())
		if p.precision >= 0 {
			s = p.Op(ir.OpSlice, s, p.Int(0), p.Int(p.precision))
		}
		if p.align == "=" {
			p.align, p.fill = ">", " "
		}
		p.padded(none, s, "<")
	case v.Type.IsFloat():
		p.printFloat(v.Data)
	case p.verb == 'c':
		code := p.Convert(v.Data, ir.I64)
		p.fail(p.Op(ir.OpOutside, code, p.Int(0), p.Int(math.MaxInt8)), "the format specifier "+p.written+" takes the code of an ASCII character")
		p.put(p.Op(ir.OpCharacter, code))
	default:
		p.printInteger(v)
	}
}

// padded puts a sign or the like, and what follows it.
func (p printer) padded(start, body *ir.Value, usually string) {
	if p.width == 0 {
		p.put(start)
		p.put(body)
		return
	}
	if p.align == "" {
		p.align = usually
	}
	missing := p.minus(p.minus(p.Int(p.width), p.Op(ir.OpSize, start)), p.Op(ir.OpLength, body))
	fillIf := func(align string, count *ir.Value) {
		if p.align == align {
			p.put(p.repeated(p.text(p.fill), count))
		}
	}
	half := p.quotient(missing, 2)
	fillIf(">", missing)
	fillIf("^", half)
	p.put(start)
	fillIf("=", missing)
	p.put(body)
	fillIf("^", p.minus(missing, half))
	fillIf("<", missing)
}

func (p printer) printInteger(v Value) {
	n := p.Convert(v.Data, max(v.Data.Rep, ir.I64))
	isSigned := !p.inC || p.verb == 'd' || p.verb == 'i'
	if spare := p.Int(64 - p.narrowed); p.narrowed > 0 && isSigned {
		n = p.Op(ir.OpShiftRight, p.Op(ir.OpShiftLeft, n, spare), spare)
	} else if p.narrowed > 0 {
		n = p.Op(ir.OpBitAnd, n, p.Int(1<<p.narrowed-1))
	}
	start, isNegative := p.text(p.sign), p.Op(ir.OpLt, n, p.Zero(n.Rep))
	size := n
	if isSigned {
		start, size = p.Select(isNegative, p.text("-"), start), p.magnitudeOf(n)
	}

	var digits *ir.Value
	r, isRadix := map[byte]radix{'x': lowerHex, 'X': upperHex, 'o': octal, 'b': binary}[p.verb]
	switch {
	case isRadix:
		digits = r.spellInteger(p.call, size)
	case n.Rep == ir.I64:
		digits = p.toText(Value{Type: ir.HugeInt.Type(), Data: p.Op(ir.OpLow, p.Convert(size, ir.I128))})
	default:
		p.refuse(p.And(isNegative, p.Bool(!isSigned)), "the format specifier "+p.written+" is not supported for a negative HUGEINT")
		digits = p.trimmed(p.toText(Value{Type: ir.HugeInt.Type(), Data: n}), "-", text.Leading)
	}
	if p.precision > 0 {
		digits = p.concat(p.repeated(p.text("0"), p.minus(p.Int(p.precision), p.Op(ir.OpSize, digits))), digits)
	}
	switch {
	case p.prefixed && p.verb == 'o':
		start = p.concat(start, p.Select(p.Op(ir.OpPrefix, digits, p.text("0")), p.text(""), p.text("0")))
	case p.prefixed && isRadix:
		isBare := p.And(p.Bool(p.inC), p.Op(ir.OpEq, n, p.Zero(n.Rep)))
		start = p.concat(start, p.Select(isBare, p.text(""), p.text("0"+string(p.verb))))
	}
	p.padded(start, p.inThousands(digits), ">")
}

// inThousands separates the digits that a number starts with.
func (p printer) inThousands(number *ir.Value) *ir.Value {
	if p.thousands == "" {
		return number
	}
	size := p.Op(ir.OpSize, number)
	whole := p.minus(size, p.Op(ir.OpSize, p.trimmed(number, "0123456789", text.Leading)))
	first := p.remainder(p.plus(whole, -1), 3)
	return p.writeText(func(w textWriter) {
		w.put(w.Op(ir.OpBetween, number, w.Int(0), w.plus(first, 1)))
		w.eachIndex(w.quotient(w.plus(whole, -1), 3), func(group *ir.Value) {
			start := w.Op(ir.OpAdd, w.plus(first, 1), w.times(group, 3))
			w.put(w.text(p.thousands))
			w.put(w.Op(ir.OpBetween, number, start, w.plus(start, 3)))
		})
		w.put(w.Op(ir.OpBetween, number, whole, size))
	})
}

func (p printer) printFloat(x *ir.Value) {
	precision := p.precision
	if precision < 0 {
		precision = 6
	}
	var digits *ir.Value
	switch verb := strings.ToLower(string(p.verb)); verb {
	case "e", "f":
		digits = p.Op(ir.OpSpellRounded, x, p.Int(precision), p.Bool(verb == "e"))
	case "g":
		digits = p.significant(x, max(precision, 1))
	default:
		digits = p.Op(ir.OpSpellFloat, p.Op(ir.OpAbs, x), p.Bool(false))
	}
	digits = p.Select(p.isFinite(x), p.inThousands(digits), p.Select(p.isNaN(x), p.text("nan"), p.text("inf")))
	if p.verb >= 'A' && p.verb <= 'Z' {
		digits = p.Op(ir.OpUpper, digits)
	}
	isNegative := p.And(p.Op(ir.OpLt, p.Op(ir.OpDoubleBits, x), p.Int(0)), p.Not(p.isNaN(x)))
	start := p.Select(isNegative, p.text("-"), p.text(p.sign))
	if p.width == 0 || p.align != "" && p.align != "=" {
		p.padded(start, digits, ">")
		return
	}
	p.When(p.isFinite(x), func() { p.padded(start, digits, ">") })
	p.align = "<" // as DuckDB has it, even for zeros
	p.When(p.Not(p.isFinite(x)), func() { p.padded(start, digits, "<") })
}

// significant is C's %g: so many digits less any zeros at their end, with an exponent only if that is far from zero.
func (c *call) significant(x *ir.Value, count int64) *ir.Value {
	scientific := c.Op(ir.OpSpellRounded, x, c.Int(count-1), c.Bool(true))
	mantissa, exponent := c.Op(ir.OpSplit, scientific, c.text("e"), c.Int(1)), c.Op(ir.OpSplit, scientific, c.text("e"), c.Int(2))
	digit := func(i int64) *ir.Value { return c.plus(c.Op(ir.OpByteAt, exponent, c.Int(i)), -'0') }
	power := c.Op(ir.OpAdd, c.times(digit(1), 10), digit(2))
	power = c.Select(c.Op(ir.OpGt, c.Op(ir.OpSize, exponent), c.Int(3)), c.Op(ir.OpAdd, c.times(power, 10), digit(3)), power)
	power = c.Select(c.Op(ir.OpPrefix, exponent, c.text("-")), c.times(power, -1), power)

	isFar := c.Op(ir.OpOutside, power, c.Int(-4), c.Int(count-1))
	digits := c.Select(isFar, mantissa, c.Op(ir.OpSpellRounded, x, c.minus(c.Int(count-1), power), c.Bool(false)))
	hasPoint := c.Op(ir.OpGe, c.Op(ir.OpFind, digits, c.text("."), c.Int(0)), c.Int(0))
	digits = c.Select(hasPoint, c.trimmed(c.trimmed(digits, "0", text.Trailing), ".", text.Trailing), digits)
	return c.concat(digits, c.Select(isFar, c.concat(c.text("e"), exponent), c.text("")))
}

// inBytes spells a size in the largest unit that it has one of, with one digit after the point, which is not rounded.
func inBytes(base int64, units string, synonyms ...string) function {
	return function{typing: signature(ir.Varchar, ir.BigInt), synonyms: synonyms, strict: func(c *call, args []Value) *ir.Value {
		whole, rest := c.magnitudeOf(args[0].Data), c.Int(0)
		isSmall := c.Not(c.Op(ir.OpOutside, whole, c.Int(0), c.Int(base-1)))
		name := c.Select(c.Op(ir.OpEq, whole, c.Int(1)), c.text(" byte"), c.text(" bytes"))
		for unit := range strings.FieldsSeq(units) {
			larger := c.Op(ir.OpDivUnsigned, whole, c.Int(base))
			fits := c.Op(ir.OpGt, larger, c.Int(0))
			rest = c.Select(fits, c.minus(whole, c.times(larger, base)), rest)
			whole, name = c.Select(fits, larger, whole), c.Select(fits, c.text(" "+unit), name)
		}
		tenths := c.Op(ir.OpAdd, c.times(whole, 10), c.quotient(c.times(rest, 10), base))
		number := c.Op(ir.OpSpellExact, c.Convert(c.Select(isSmall, whole, tenths), ir.I128), c.Int(ir.MaxPrecision), c.Select(isSmall, c.Int(0), c.Int(1)))
		return c.writeText(func(w textWriter) {
			w.putIf(c.Op(ir.OpLt, args[0].Data, c.Int(0)), c.text("-"))
			w.put(number)
			w.put(name)
		})
	}}
}

func typeError(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := signature(ir.Null, ir.Varchar)(args)
	if err == nil && args[0].Kind != ir.Literal {
		err = errors.New("a message of error that is not a constant is not supported")
	}
	return params, t, err
}

func lowerError(c *call) Value {
	message := c.expr.Args[0].Value
	c.fail(c.Bool(!message.Null), message.Str)
	return Value{c.expr.Type, c.Zero(c.expr.Type.Rep()), c.Bool(false)}
}
