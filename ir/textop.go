package ir

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/text"
)

// The pure ops on UTF-8 text.
const (
	OpLength   Op = firstTextOp + iota // in characters
	OpSlice                            // the characters with an index in [from, to), for s, from, to
	OpPrefix                           // whether the first string starts with the second
	OpSuffix                           // whether the first string ends with the second
	OpFind                             // for s, part, from: the byte after the first occurrence that starts at from or later; else, or if from < 0, -1
	OpLike                             // for s, pattern, escape byte or -1
	OpDangling                         // whether a pattern ends in a lone escape byte, for pattern, escape

	OpUpper
	OpLower

	// These give text.TooLong in place of a string of more than text.MaxSize bytes.
	OpConcat

	firstMathOp
)

func textual(name string, eval func(a, b, c Const) Const, result Rep, args ...Rep) OpInfo {
	return OpInfo{Name: name, args: args, result: result, Costly: true, eval: eval}
}

// building describes an op that builds a string, which build appends to nothing.
func building(name string, build func(a, b, c Const) []byte, args ...Rep) OpInfo {
	info := textual(name, func(a, b, c Const) Const { return StrConst(string(build(a, b, c))) }, Str, args...)
	info.Builds = true
	return info
}

// Builds reports whether any op of r builds a string.
func (r *Region) Builds() (builds bool) {
	r.Walk(func(v *Value) { builds = builds || v.Op.Info().Builds })
	return builds
}

var textOps = map[Op]OpInfo{
	OpLength:   textual("length", func(s, _, _ Const) Const { return IntConst(text.Length(s.Str)) }, I64, Str),
	OpSlice:    textual("slice", func(s, from, to Const) Const { return StrConst(text.Slice(s.Str, from.Int(), to.Int())) }, Str, Str, I64, I64),
	OpPrefix:   textual("prefix", func(s, part, _ Const) Const { return BoolConst(strings.HasPrefix(s.Str, part.Str)) }, Bool, Str, Str),
	OpSuffix:   textual("suffix", func(s, part, _ Const) Const { return BoolConst(strings.HasSuffix(s.Str, part.Str)) }, Bool, Str, Str),
	OpFind:     textual("find", func(s, part, from Const) Const { return IntConst(text.Find(s.Str, part.Str, from.Int())) }, I64, Str, Str, I64),
	OpLike:     textual("like", func(s, pattern, escape Const) Const { return BoolConst(text.Like(s.Str, pattern.Str, escape.Int())) }, Bool, Str, Str, I64),
	OpDangling: textual("dangling", func(pattern, escape, _ Const) Const { return BoolConst(text.Dangling(pattern.Str, escape.Int())) }, Bool, Str, I64),

	OpConcat: building("concat", func(a, b, _ Const) []byte { return text.AppendConcat(nil, a.Str, b.Str) }, Str, Str),
	OpUpper:  building("upper", func(s, _, _ Const) []byte { return text.AppendUpper(nil, s.Str) }, Str),
	OpLower:  building("lower", func(s, _, _ Const) []byte { return text.AppendLower(nil, s.Str) }, Str),
}
