package sqlfunc

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

func textFunctions() map[string]function {
	const varchar = ir.Varchar
	test := signature(ir.Boolean, varchar, varchar)
	return map[string]function{
		"length":       {typing: signature(ir.BigInt, varchar), strict: oneOp(ir.OpLength), synonyms: []string{"len", "char_length", "character_length"}},
		"decode":       {typing: signature(varchar, ir.Blob), strict: lowerDecode},
		"encode":       {typing: signature(ir.Blob, varchar), strict: lowerUnchanged},
		"strlen":       {typing: signature(ir.BigInt, varchar), strict: oneOp(ir.OpSize)},
		"octet_length": {typing: signature(ir.BigInt, ir.Blob), strict: oneOp(ir.OpSize)},
		"unicode":      {typing: signature(ir.Integer, varchar), strict: oneOp(ir.OpCodePoint), synonyms: []string{"ord"}},
		"ascii":        {typing: signature(ir.Integer, varchar), strict: lowerASCII},
		"chr":          {typing: signature(varchar, ir.Integer), strict: lowerChr},

		"like":        {typing: typeLike, strict: lowerLike, internal: true},
		"ilike":       {typing: typeLike, strict: lowerILike, internal: true},
		"starts_with": {typing: test, strict: oneOp(ir.OpPrefix), synonyms: []string{"prefix"}},
		"ends_with":   {typing: test, strict: oneOp(ir.OpSuffix), synonyms: []string{"suffix"}},
		"contains":    {typing: test, strict: lowerContains},
		"strpos":      {typing: signature(ir.BigInt, varchar, varchar), strict: lowerStrpos, synonyms: []string{"instr", "position"}},

		"substring":  {typing: typeSubstring, strict: lowerSubstring, synonyms: []string{"substr"}},
		"left":       {typing: signature(varchar, varchar, ir.BigInt), strict: lowerLeft},
		"right":      {typing: signature(varchar, varchar, ir.BigInt), strict: lowerRight},
		"split_part": {typing: signature(varchar, varchar, varchar, ir.BigInt), strict: oneOp(ir.OpSplit)},
		"trim":       trimming(text.Leading | text.Trailing),
		"ltrim":      trimming(text.Leading),
		"rtrim":      trimming(text.Trailing),

		"[]": {typing: signature(varchar, varchar, ir.BigInt, ir.BigInt), strict: lowerSubscript, internal: true},

		"||":        {typing: typeConcatOperator, strict: lowerConcatOperator, internal: true},
		"concat":    {typing: typeConcat, general: lowerConcat, nullable: never},
		"concat_ws": {typing: typeConcatWS, general: lowerConcatWS, nullable: firstNullable},
		"upper":     {typing: signature(varchar, varchar), strict: oneOp(ir.OpUpper), synonyms: []string{"ucase"}},
		"lower":     {typing: signature(varchar, varchar), strict: oneOp(ir.OpLower), synonyms: []string{"lcase"}},
		"replace":   {typing: signature(varchar, varchar, varchar, varchar), strict: lowerReplace},
		"repeat":    {typing: typeRepeat, strict: lowerRepeat},
		"lpad":      padding(text.Leading),
		"rpad":      padding(text.Trailing),

		"regexp_matches":    regexpMatches.function(),
		"regexp_full_match": regexpFullMatch.function(),
		"regexp_extract":    regexpExtract.function(),
		"regexp_replace":    regexpReplace.function(),
	}
}

func typeLike(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 2 {
		return signature(ir.Boolean, ir.Varchar, ir.Varchar)(args)
	}
	if escape := args[2]; escape.Kind != ir.Literal || len(escape.Value.Str) > 1 {
		return nil, ir.Type{}, errors.New("ESCAPE takes a constant of one ASCII character")
	}
	return signature(ir.Boolean, ir.Varchar, ir.Varchar, ir.Varchar)(args)
}

func lowerLike(c *call, args []Value) *ir.Value {
	s, pattern := args[0].Data, args[1].Data
	if len(args) == 3 && args[2].Data.Const.Str != "" {
		escape := c.Int(int64(args[2].Data.Const.Str[0]))
		c.fail(c.Op(ir.OpDangling, pattern, escape), "a LIKE pattern ends with its escape character")
		return c.Op(ir.OpLike, s, pattern, escape)
	}
	if pattern.Op != ir.OpConst || strings.Contains(pattern.Const.Str, "_") {
		return c.Op(ir.OpLike, s, pattern, c.Int(text.NoEscape))
	}
	parts := strings.Split(pattern.Const.Str, "%")
	if len(parts) == 1 {
		return c.Op(ir.OpEq, s, pattern)
	}
	return c.hasInOrder(s, parts[0], parts[1:len(parts)-1], parts[len(parts)-1])
}

func lowerILike(c *call, args []Value) *ir.Value {
	for i := range args {
		args[i].Data = c.Op(ir.OpLower, args[i].Data)
	}
	return lowerLike(c, args)
}

// hasInOrder reports whether s is first, then each of the middle parts, then last, with anything between them.
func (c *call) hasInOrder(s *ir.Value, first string, middle []string, last string) *ir.Value {
	matches, at := c.Bool(true), c.Int(int64(len(first)))
	if first != "" {
		matches = c.Op(ir.OpPrefix, s, c.text(first))
	}
	if last != "" {
		matches = c.And(matches, c.Op(ir.OpSuffix, s, c.text(last)))
	}
	if first != "" || len(middle) > 0 { // the last part must not overlap the others
		middle = append(slices.Clone(middle), last)
	}
	for _, part := range middle {
		if part != "" {
			at = c.Op(ir.OpFind, s, c.text(part), at)
		}
	}
	return c.And(matches, c.Op(ir.OpGe, at, c.Int(0)))
}

func typeSubstring(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 2 {
		return signature(ir.Varchar, ir.Varchar, ir.BigInt)(args)
	}
	return signature(ir.Varchar, ir.Varchar, ir.BigInt, ir.BigInt)(args)
}

// A negative start counts from the end, and a negative length runs backwards from the start.
func lowerSubstring(c *call, args []Value) *ir.Value {
	s, start, length := args[0].Data, args[1].Data, c.Int(math.MaxUint32)
	if len(args) == 3 {
		length = args[2].Data
	}
	tooFar := func(v *ir.Value) *ir.Value {
		return c.Op(ir.OpOutside, v, c.Int(-math.MaxUint32-1), c.Int(math.MaxUint32))
	}
	c.fail(c.Or(tooFar(start), tooFar(length)), "a substring's start or length is out of range")
	from := c.Op(ir.OpAdd, start, c.Select(c.Op(ir.OpLt, start, c.Int(0)), c.Op(ir.OpLength, s), c.Int(-1)))
	to, backwards := c.Op(ir.OpAdd, from, length), c.Op(ir.OpLt, length, c.Int(0))
	return c.Op(ir.OpSlice, s, c.Select(backwards, to, from), c.Select(backwards, from, to))
}

func lowerDecode(c *call, args []Value) *ir.Value {
	c.fail(c.Not(c.Op(ir.OpIsUTF8, args[0].Data)), "decode was given a BLOB that is not UTF-8")
	return args[0].Data
}
