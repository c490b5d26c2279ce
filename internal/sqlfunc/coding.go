package sqlfunc

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// codingFunctions spell bytes and integers in digits, and read them back.
func codingFunctions() map[string]function {
	const varchar, blob = ir.Varchar, ir.Blob
	ofIntegers := overloads(signature(varchar, varchar), signature(varchar, ir.BigInt), signature(varchar, ir.UBigInt), signature(varchar, ir.HugeInt))
	return map[string]function{
		"md5":    digesting(ir.OpMD5),
		"sha1":   digesting(ir.OpSHA1),
		"sha256": digesting(ir.OpSHA256),

		"hex":         {typing: overloads(ofIntegers, signature(varchar, blob)), strict: upperHex.lowerSpelling, synonyms: []string{"to_hex"}},
		"bin":         {typing: ofIntegers, strict: binary.lowerSpelling, synonyms: []string{"to_binary"}},
		"unhex":       {typing: signature(blob, varchar), strict: upperHex.lowerReading, synonyms: []string{"from_hex"}},
		"unbin":       {typing: signature(blob, varchar), strict: binary.lowerReading, synonyms: []string{"from_binary"}},
		"to_base64":   {typing: signature(varchar, blob), strict: lowerToBase64, synonyms: []string{"base64"}},
		"from_base64": {typing: signature(blob, varchar), strict: lowerFromBase64},
	}
}

// radix is a way to spell bits, so many to a digit.
type radix struct {
	bits     int64
	alphabet string
}

var (
	binary   = radix{1, "01"}
	octal    = radix{3, "01234567"}
	lowerHex = radix{4, "0123456789abcdef"}
	upperHex = radix{4, "0123456789ABCDEF"}
	base64   = radix{6, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"}
)

func (r radix) spell(c *call, s *ir.Value) *ir.Value {
	return c.build(ir.OpSpellDigits, s, c.Int(r.bits), c.text(r.alphabet))
}

// spellInteger takes n as unsigned, and gives no leading zeros.
func (r radix) spellInteger(c *call, n *ir.Value) *ir.Value {
	bytes := c.writeText(func(w textWriter) {
		put := func(word *ir.Value, width int) { w.Emit(w.into, w.Bool(true), w.Op(ir.OpReverseBytes, word), width) }
		size := int64(8)
		if n.Rep == ir.I128 {
			size = 16
		}
		for ; 8*size%r.bits != 0; size++ { // so that the last digit ends with the last byte
			put(w.Int(0), 1)
		}
		if n.Rep == ir.I128 {
			put(w.Op(ir.OpHigh, n), 8)
		}
		put(w.Convert(n, ir.I64), 8)
	})
	return c.Select(c.Op(ir.OpEq, n, c.Zero(n.Rep)), c.text("0"), c.trimmed(r.spell(c, bytes), "0", text.Leading))
}

func (r radix) read(c *call, digits *ir.Value) *ir.Value {
	values := make([]byte, 128)
	for _, alphabet := range []string{strings.ToLower(r.alphabet), r.alphabet} {
		for value, digit := range alphabet {
			values[digit] = byte(value)
		}
	}
	return c.build(ir.OpReadDigits, digits, c.Int(r.bits), c.text(string(values)))
}

func (r radix) lowerSpelling(c *call, args []Value) *ir.Value {
	if args[0].Data.Rep == ir.Str {
		return r.spell(c, args[0].Data)
	}
	return r.spellInteger(c, args[0].Data)
}

// lowerReading fills the first byte up with zeros.
func (r radix) lowerReading(c *call, args []Value) *ir.Value {
	digits := args[0].Data
	c.fail(c.Not(c.Op(ir.OpMatches, digits, c.text("(?i)^["+r.alphabet+"]*$"))), c.expr.Name+" is given a character that is no digit")
	missing := c.modulo(c.times(c.Op(ir.OpSize, digits), -1), 8/r.bits)
	return r.read(c, c.concat(c.Op(ir.OpBetween, c.text("0000000"), c.Int(0), missing), digits))
}

func digesting(op ir.Op) function {
	return function{
		typing: overloads(signature(ir.Varchar, ir.Varchar), signature(ir.Varchar, ir.Blob)),
		strict: func(c *call, args []Value) *ir.Value { return lowerHex.spell(c, c.Op(op, args[0].Data)) },
	}
}

func lowerToBase64(c *call, args []Value) *ir.Value {
	digits := base64.spell(c, args[0].Data)
	return c.concat(digits, c.Op(ir.OpBetween, c.text("=="), c.Int(0), c.modulo(c.times(c.Op(ir.OpSize, digits), -1), 4)))
}

func lowerFromBase64(c *call, args []Value) *ir.Value {
	s := args[0].Data
	isWhole := c.Op(ir.OpEq, c.modulo(c.Op(ir.OpSize, s), 4), c.Int(0))
	c.fail(c.Not(c.And(isWhole, c.Op(ir.OpMatches, s, c.text("^[A-Za-z0-9+/]*={0,2}$")))), "a string is not valid base64")
	return base64.read(c, c.trimmed(s, "=", text.Trailing))
}
