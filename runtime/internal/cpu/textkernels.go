package cpu

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/regex"
	"github.com/gqc-dev/gqc/internal/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// textKernel returns nil for an op of another kind.
func textKernel(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpLength:
		return each1(args, out, text.Length)
	case ir.OpPrefix:
		return each2(args, out, strings.HasPrefix)
	case ir.OpSuffix:
		return each2(args, out, strings.HasSuffix)
	case ir.OpFind:
		from := args[2].(*vec.Of[int64])
		return binary(args, out, func(out []int64, s, parts []string) {
			for i := range out {
				out[i] = text.Find(s[i], parts[i], from.Values[i])
			}
		})
	case ir.OpLike:
		escapes := args[2].(*vec.Of[int64])
		return binary(args, out, func(out []bool, s, patterns []string) {
			for i := range out {
				out[i] = text.Like(s[i], patterns[i], escapes.Values[i])
			}
		})
	case ir.OpSlice:
		return ternary(args, out, func(out, s []string, from, to []int64) {
			for i := range out {
				out[i] = text.Slice(s[i], from[i], to[i])
			}
		})
	case ir.OpSize:
		return each1(args, out, func(s string) int64 { return int64(len(s)) })
	case ir.OpTrim:
		return eachPart(args, out, text.Trim)
	case ir.OpSplit:
		return eachPart(args, out, text.Split)
	case ir.OpCodePoint:
		return each1(args, out, text.CodePoint)
	case ir.OpCharacter:
		return building1(args, out, text.AppendCharacter)
	case ir.OpConcat:
		return building2(args, out, text.AppendConcat)
	case ir.OpRepeat:
		return building2(args, out, text.AppendRepeated)
	case ir.OpReplace:
		return building3(args, out, text.AppendReplaced)
	case ir.OpUpper:
		return building1(args, out, text.AppendUpper)
	case ir.OpLower:
		return building1(args, out, text.AppendLower)
	}
	return nil
}

// patternKernel returns nil for an op that takes no pattern.
func patternKernel(v *ir.Value, args []vec.Vector, out vec.Vector) func(int) {
	if !v.Op.TakesPattern() {
		return nil
	}
	m := regex.NewMatcher(v.Pattern())
	switch v.Op {
	case ir.OpMatches:
		if dfa := m.DFA(); dfa != nil {
			return each1(args, out, dfa.Matches)
		}
		return each1(args, out, m.Matches)
	case ir.OpCapture:
		return eachPart(args, out, func(s, _ string, group int64) string { return m.Capture(s, group) })
	}
	return building3(args, out, func(dst []byte, s, _, replacement string) []byte {
		return m.AppendRewritten(dst, s, replacement, v.Op == ir.OpRewriteAll)
	})
}

// eachPart is the loop of an op that picks a part of a string, by another and a number.
func eachPart(args []vec.Vector, out vec.Vector, pick func(s, by string, n int64) string) func(int) {
	numbers := args[2].(*vec.Of[int64])
	return binary(args, out, func(out, s, by []string) {
		for i := range out {
			out[i] = pick(s[i], by[i], numbers.Values[i])
		}
	})
}

// building is the loop of an op that builds strings, each of which build appends. They last until
// the loop next runs, which is long enough: whatever keeps a string copies it.
func building(out vec.Vector, build func(dst []byte, row int) []byte) func(int) {
	results := out.(*vec.Of[string])
	var buffer []byte
	return func(n int) {
		buffer = buffer[:0]
		for i := range n {
			start := len(buffer)
			buffer = build(buffer, i)
			results.Values[i] = vec.String(buffer[start:])
		}
	}
}

func building1[A vec.Element](args []vec.Vector, out vec.Vector, build func([]byte, A) []byte) func(int) {
	a := args[0].(*vec.Of[A])
	return building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i]) })
}

func building2[A, B vec.Element](args []vec.Vector, out vec.Vector, build func([]byte, A, B) []byte) func(int) {
	a, b := args[0].(*vec.Of[A]), args[1].(*vec.Of[B])
	return building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i], b.Values[i]) })
}

func building3[A, B, C vec.Element](args []vec.Vector, out vec.Vector, build func([]byte, A, B, C) []byte) func(int) {
	a, b, c := args[0].(*vec.Of[A]), args[1].(*vec.Of[B]), args[2].(*vec.Of[C])
	return building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i], b.Values[i], c.Values[i]) })
}

func textComparison(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	if op == ir.OpEq {
		return binary(args, out, func(out []bool, x, y []string) {
			for i := range out {
				out[i] = sameText(x[i], y[i])
			}
		})
	}
	return compareKernel[string](op, args, out)
}
