package ir

import (
	"strings"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// The pure ops on UTF-8 text.
const (
	OpLength    Op = firstTextOp + iota // in characters
	OpSlice                             // the characters with an index in [from, to), for s, from, to
	OpPrefix                            // whether the first string starts with the second
	OpSuffix                            // whether the first string ends with the second
	OpFind                              // for s, part, from: the byte after the first occurrence that starts at from or later; else, or if from < 0, -1
	OpLike                              // for s, pattern, escape byte or -1
	OpDangling                          // whether a pattern ends in a lone escape byte, for pattern, escape
	OpIsUTF8                            // whether the bytes are valid UTF-8
	OpSize                              // in bytes
	OpTrim                              // for s, a set of characters, and text.Leading, text.Trailing or both
	OpSplit                             // for s, separator, n: the nth part, from the end if n < 0, or the empty string; with no separator, the nth character
	OpCodePoint                         // of the first character, or -1
	OpCharacter                         // of a code point, or else U+FFFD
	OpUpper
	OpLower

	// These give text.TooLong in place of a string of more than text.MaxSize bytes, or for which there is no room.
	OpConcat  // whose limit is text.MaxJoinedSize
	OpRepeat  // for s, count
	OpReplace // for s, old, new; an empty old is nowhere

	// The second argument of these is a constant regular expression, or a parameter that is a pattern. The last two may give text.TooLong.
	OpMatches    // whether any part of s does
	OpCapture    // for s, pattern, group: what that took of the first match, or the empty string
	OpRewrite    // for s, pattern, replacement: replaces the first match; \0 to \9 stand for groups
	OpRewriteAll // likewise every match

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

func (info OpInfo) withPattern() OpInfo {
	info.accepts = func(args []*Value) bool {
		_, err := regex.Compile(args[1].Const.Str)
		return args[1].Op == OpConst && err == nil || args[1].Op == OpParam
	}
	return info
}

func rewriting(name string, all bool) OpInfo {
	return building(name, func(s, pattern, replacement Const) []byte {
		return regex.NewMatcher(pattern.Str).AppendRewritten(nil, s.Str, replacement.Str, all)
	}, Str, Str, Str).withPattern()
}

// TakesPattern reports whether op's second argument is a regular expression.
func (op Op) TakesPattern() bool { return OpMatches <= op && op <= OpRewriteAll }

// Searches reports whether op looks for its second argument in its first. That can take time in
// proportion to the product of their sizes, so executors let a query be cancelled in the midst of it.
func (op Op) Searches() bool {
	return op.TakesPattern() || op == OpFind || op == OpLike || op == OpTrim || op == OpSplit || op == OpReplace || op == OpJSONPatch ||
		OpGlob <= op && op <= OpJaro
}

// isSlowOn reports whether op could take seconds on these constants. Folding cannot be cancelled.
func (op Op) isSlowOn(args []Const) bool {
	const maxSteps = 1 << 28
	if !op.Searches() {
		return false
	}
	text, sought := float64(len(args[0].Str)), float64(len(args[1].Str))
	if op.TakesPattern() {
		sought = float64(regex.MustCompile(args[1].Str).Places())
	}
	if op == OpRewriteAll { // each match's search may run on to the end
		sought *= text
	}
	return text*sought > maxSteps
}

// Builds reports whether any op of r builds a string.
func (r *Region) Builds() (builds bool) {
	r.Walk(func(v *Value) { builds = builds || v.Op.Info().Builds })
	return builds
}

var textOps = map[Op]OpInfo{
	OpLength: textual("length", func(s, _, _ Const) Const { return IntConst(text.Length(s.Str)) }, I64, Str),
	OpSlice:  textual("slice", func(s, from, to Const) Const { return StrConst(text.Slice(s.Str, from.Int(), to.Int())) }, Str, Str, I64, I64),
	OpPrefix: textual("prefix", func(s, part, _ Const) Const { return BoolConst(strings.HasPrefix(s.Str, part.Str)) }, Bool, Str, Str),
	OpSuffix: textual("suffix", func(s, part, _ Const) Const { return BoolConst(strings.HasSuffix(s.Str, part.Str)) }, Bool, Str, Str),
	OpFind:   textual("find", func(s, part, from Const) Const { return IntConst(text.Find(s.Str, part.Str, from.Int())) }, I64, Str, Str, I64),
	OpLike: textual("like", func(s, pattern, escape Const) Const {
		return BoolConst(text.Like(s.Str, pattern.Str, escape.Int(), nil))
	}, Bool, Str, Str, I64),
	OpDangling: textual("dangling", func(pattern, escape, _ Const) Const { return BoolConst(text.Dangling(pattern.Str, escape.Int())) }, Bool, Str, I64),
	OpIsUTF8:   textual("isutf8", func(s, _, _ Const) Const { return BoolConst(utf8.ValidString(s.Str)) }, Bool, Str),
	OpSize:     fixed("size", I64, Str).computedBy(func(s, _, _ Const) Const { return IntConst(int64(len(s.Str))) }),
	OpTrim:     textual("trim", func(s, set, sides Const) Const { return StrConst(text.Trim(s.Str, set.Str, sides.Int(), nil)) }, Str, Str, Str, I64),
	OpSplit:    textual("split", func(s, separator, n Const) Const { return StrConst(text.Split(s.Str, separator.Str, n.Int())) }, Str, Str, Str, I64),

	OpCodePoint: fixed("codepoint", I64, Str).computedBy(func(s, _, _ Const) Const { return IntConst(text.CodePoint(s.Str)) }),
	OpCharacter: fixed("character", Str, I64).computedBy(func(code, _, _ Const) Const { return StrConst(string(text.AppendCharacter(nil, code.Int()))) }),

	OpConcat:  building("concat", func(a, b, _ Const) []byte { return text.AppendConcat(nil, a.Str, b.Str) }, Str, Str),
	OpUpper:   building("upper", func(s, _, _ Const) []byte { return text.AppendUpper(nil, s.Str) }, Str),
	OpLower:   building("lower", func(s, _, _ Const) []byte { return text.AppendLower(nil, s.Str) }, Str),
	OpRepeat:  building("repeat", func(s, count, _ Const) []byte { return text.AppendRepeated(nil, s.Str, count.Int()) }, Str, I64),
	OpReplace: building("replace", func(s, old, with Const) []byte { return text.AppendReplaced(nil, s.Str, old.Str, with.Str) }, Str, Str, Str),

	OpMatches: textual("matches", func(s, pattern, _ Const) Const {
		return BoolConst(regex.NewMatcher(pattern.Str).Matches(s.Str))
	}, Bool, Str, Str).withPattern(),
	OpCapture: textual("capture", func(s, pattern, group Const) Const {
		return StrConst(regex.NewMatcher(pattern.Str).Capture(s.Str, group.Int()))
	}, Str, Str, Str, I64).withPattern(),
	OpRewrite:    rewriting("rewrite", false),
	OpRewriteAll: rewriting("rewriteall", true),
}
