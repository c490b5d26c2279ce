package ir

import (
	"math"
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/coding"
	"github.com/gqc-dev/gqc/internal/scalar/grapheme"
	"github.com/gqc-dev/gqc/internal/scalar/similar"
	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// The pure ops that recode a string, or compare two loosely. Each is the function that its row names.
const (
	// These may give text.TooLong.
	OpSpellDigits Op = firstCodingOp + iota // for s, the bits of a digit, an alphabet
	OpReadDigits                            // for digits, the bits of one, their values

	OpMD5
	OpSHA1
	OpSHA256
	OpTurn         // for s, a table of graphemes or nothing
	OpSpellRounded // for x, the digits after the point, and whether to have an exponent

	OpGlob
	OpTranslate // for s, from, to; it may give text.TooLong
	OpLevenshtein
	OpDamerauLevenshtein
	OpJaro

	firstZoneOp
)

var codingOps = map[Op]OpInfo{
	OpSpellDigits: building("spell.digits", func(s, width, alphabet Const) []byte {
		return text.Limited(coding.AppendDigits(nil, s.Str, width.Int(), alphabet.Str), 0)
	}, Str, I64, Str),
	OpReadDigits: building("read.digits", func(digits, width, values Const) []byte {
		return text.Limited(coding.AppendBytes(nil, digits.Str, width.Int(), values.Str), 0)
	}, Str, I64, Str),

	OpMD5:    digesting("digest.md5", coding.MD5, coding.MD5Words),
	OpSHA1:   digesting("digest.sha1", coding.SHA1, coding.SHA1Words),
	OpSHA256: digesting("digest.sha256", coding.SHA256, coding.SHA256Words),
	OpTurn:   building("turn.graphemes", func(s, table, _ Const) []byte { return grapheme.AppendTurned(nil, s.Str, table.Str) }, Str, Str),
	OpSpellRounded: building("spell.rounded", func(x, digits, scientific Const) []byte {
		return AppendRounded(nil, x.Float(), digits.Int(), scientific.Bool())
	}, F64, I64, Bool),

	OpGlob: textual("glob.matches", func(s, pattern, _ Const) Const { return BoolConst(similar.Glob(s.Str, pattern.Str, nil)) }, Bool, Str, Str),

	OpTranslate: building("translate", func(s, from, to Const) []byte {
		return text.Limited(coding.AppendTranslated(nil, s.Str, from.Str, to.Str, nil), 0)
	}, Str, Str, Str),

	OpLevenshtein:        measuring("distance.levenshtein", similar.Levenshtein, IntConst),
	OpDamerauLevenshtein: measuring("distance.damerau", similar.DamerauLevenshtein, IntConst),
	OpJaro:               measuring("similarity.jaro", similar.Jaro, FloatConst),
}

func digesting(name string, digest func(string) coding.Digest, words int) OpInfo {
	return building(name, func(s, _, _ Const) []byte { return digest(s.Str).Bytes(words) }, Str)
}

// measuring describes an op that needs room as those do that build a string, though it gives a number.
func measuring[T any](name string, measure func([]byte, int64, string, string, *text.Watch) T, constant func(T) Const) OpInfo {
	var zero T
	info := textual(name, func(a, b, _ Const) Const {
		return constant(measure(make([]byte, similar.RoomFor(a.Str, b.Str)), 0, a.Str, b.Str, nil))
	}, constant(zero).Rep, Str, Str)
	info.Builds = true
	return info
}

// MaxRoundedDigits is more than any float has after its point.
const MaxRoundedDigits = 1100

// AppendRounded is the spell.rounded op. It spells the size of x as C's %f or %e does, and nothing unless that is finite.
func AppendRounded(dst []byte, x float64, digits int64, scientific bool) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return dst
	}
	form := byte('f')
	if scientific {
		form = 'e'
	}
	return strconv.AppendFloat(dst, math.Abs(x), form, int(min(max(digits, 0), MaxRoundedDigits)), 64)
}
