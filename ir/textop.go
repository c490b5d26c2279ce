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

	firstMathOp
)

func textual(name string, eval func(a, b, c Const) Const, result Rep, args ...Rep) OpInfo {
	return OpInfo{Name: name, args: args, result: result, Costly: true, eval: eval}
}

var textOps = map[Op]OpInfo{
	OpLength:   textual("length", func(s, _, _ Const) Const { return IntConst(text.Length(s.Str)) }, I64, Str),
	OpSlice:    textual("slice", func(s, from, to Const) Const { return StrConst(text.Slice(s.Str, from.Int(), to.Int())) }, Str, Str, I64, I64),
	OpPrefix:   textual("prefix", func(s, part, _ Const) Const { return BoolConst(strings.HasPrefix(s.Str, part.Str)) }, Bool, Str, Str),
	OpSuffix:   textual("suffix", func(s, part, _ Const) Const { return BoolConst(strings.HasSuffix(s.Str, part.Str)) }, Bool, Str, Str),
	OpFind:     textual("find", func(s, part, from Const) Const { return IntConst(text.Find(s.Str, part.Str, from.Int())) }, I64, Str, Str, I64),
	OpLike:     textual("like", func(s, pattern, escape Const) Const { return BoolConst(text.Like(s.Str, pattern.Str, escape.Int())) }, Bool, Str, Str, I64),
	OpDangling: textual("dangling", func(pattern, escape, _ Const) Const { return BoolConst(text.Dangling(pattern.Str, escape.Int())) }, Bool, Str, I64),
}
