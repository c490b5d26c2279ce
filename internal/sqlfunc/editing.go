package sqlfunc

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// editingFunctions rearrange a text, or tell how far it is from another.
func editingFunctions() map[string]function {
	const varchar, bigint = ir.Varchar, ir.BigInt
	distance := signature(bigint, varchar, varchar)
	return map[string]function{
		"reverse":   {typing: signature(varchar, varchar), strict: lowerReverse},
		"translate": {typing: signature(varchar, varchar, varchar, varchar), strict: lowerTranslate},
		"overlay": {
			typing: overloads(signature(varchar, varchar, varchar, bigint), signature(varchar, varchar, varchar, bigint, bigint)), strict: lowerOverlay,
		},
		"bit_length": {typing: signature(bigint, varchar), strict: func(c *call, args []Value) *ir.Value { return c.times(c.Op(ir.OpSize, args[0].Data), 8) }},

		"glob":                    {typing: signature(ir.Boolean, varchar, varchar), strict: oneOp(ir.OpGlob), internal: true},
		"hamming":                 {typing: distance, strict: lowerHamming, synonyms: []string{"mismatches"}},
		"levenshtein":             {typing: distance, strict: measuredBy(ir.OpLevenshtein), synonyms: []string{"editdist3"}},
		"damerau_levenshtein":     {typing: distance, strict: measuredBy(ir.OpDamerauLevenshtein)},
		"jaro_similarity":         similarity(measuredBy(ir.OpJaro)),
		"jaro_winkler_similarity": similarity(lowerJaroWinkler),
	}
}

func (c *call) trimmed(s *ir.Value, set string, sides int64) *ir.Value {
	return c.Op(ir.OpTrim, s, c.text(set), c.Int(sides))
}

//go:embed graphemes.csv
var graphemeRuns string

// graphemeTable is as internal/scalar/grapheme takes it.
var graphemeTable = sync.OnceValue(func() string {
	var table []byte
	for line := range strings.Lines(graphemeRuns) {
		var code, class int
		if _, err := fmt.Sscanf(line, "%d,%d", &code, &class); err != nil {
			panic(err)
		}
		table = append(table, byte(code>>16), byte(code>>8), byte(code), byte(class))
	}
	return string(table)
})

func lowerReverse(c *call, args []Value) *ir.Value {
	return c.Op(ir.OpTurn, c.Op(ir.OpTurn, args[0].Data, c.text(graphemeTable())), c.text(""))
}

func lowerTranslate(c *call, args []Value) *ir.Value {
	return c.build(ir.OpTranslate, args[0].Data, args[1].Data, args[2].Data)
}

// lowerOverlay takes a count that is negative as none given.
func lowerOverlay(c *call, args []Value) *ir.Value {
	s, part, before := args[0].Data, args[1].Data, c.plus(c.Distance(args[2].Data), -1)
	count := c.Op(ir.OpLength, part)
	if len(args) == 4 {
		count = c.Select(c.Op(ir.OpLt, args[3].Data, c.Int(0)), count, c.Distance(args[3].Data))
	}
	rest := c.Op(ir.OpSlice, s, c.Op(ir.OpAdd, before, count), c.Int(math.MaxUint32))
	return c.concat(c.concat(c.Op(ir.OpSlice, s, c.Int(0), before), part), rest)
}

func lowerHamming(c *call, args []Value) *ir.Value {
	a, b := args[0].Data, args[1].Data
	size := c.Op(ir.OpSize, a)
	c.fail(c.Or(c.Op(ir.OpNe, size, c.Op(ir.OpSize, b)), c.Op(ir.OpEq, size, c.Int(0))), "hamming takes strings of the same size, and not empty ones")
	return c.foldIndices(size, []*ir.Value{c.Int(0)}, func(i *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
		differs := c.Op(ir.OpNe, c.Op(ir.OpByteAt, a, i), c.Op(ir.OpByteAt, b, i))
		return []*ir.Value{c.Op(ir.OpAdd, carried[0], c.Convert(differs, ir.I64))}
	})[0]
}

// measuredBy keeps the distance within the 32 bits that the ops count in.
func measuredBy(op ir.Op) func(*call, []Value) *ir.Value {
	return func(c *call, args []Value) *ir.Value {
		isLong := func(s Value) *ir.Value { return c.Op(ir.OpGt, c.Op(ir.OpSize, s.Data), c.Int(text.MaxSize)) }
		tooLong := c.Or(isLong(args[0]), isLong(args[1]))
		c.refuse(tooLong, c.expr.Name+" of a string of more than 16 MiB is not supported")
		return c.Op(op, c.Select(c.And(c.live, c.Not(tooLong)), args[0].Data, c.text("")), args[1].Data)
	}
}

// similarity gives 0 for one that is below the third argument.
func similarity(measure func(*call, []Value) *ir.Value) function {
	return function{
		typing: overloads(signature(ir.Double, ir.Varchar, ir.Varchar), signature(ir.Double, ir.Varchar, ir.Varchar, ir.Double)),
		strict: func(c *call, args []Value) *ir.Value {
			score := measure(c, args)
			if len(args) == 2 {
				return score
			}
			return c.Select(c.Op(ir.OpGe, score, args[2].Data), score, c.Float(0))
		},
	}
}

// lowerJaroWinkler rewards strings that are alike for each of their first four bytes that they share.
func lowerJaroWinkler(c *call, args []Value) *ir.Value {
	jaro, shared := measuredBy(ir.OpJaro)(c, args), c.Int(0)
	for size := int64(1); size <= 4; size++ {
		start := c.Op(ir.OpBetween, args[0].Data, c.Int(0), c.Int(size))
		shared = c.Select(c.Op(ir.OpPrefix, args[1].Data, start), c.Op(ir.OpSize, start), shared)
	}
	rewarded := c.Op(ir.OpFMA, c.mul(c.Convert(shared, ir.F64), c.Float(0.1)), c.minus(c.Float(1), jaro), jaro)
	return c.Select(c.Op(ir.OpGt, jaro, c.Float(0.7)), rewarded, jaro)
}
