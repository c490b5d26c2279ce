package cpu

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// textKernel returns nil for an op of another kind.
func textKernel(room *stringRoom, op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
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
				out[i] = text.Like(s[i], patterns[i], escapes.Values[i], &room.watch)
			}
		})
	case ir.OpSlice:
		return ternary(args, out, func(out, s []string, from, to []int64) {
			for i := range out {
				out[i] = text.Slice(s[i], from[i], to[i])
			}
		})
	case ir.OpSize:
		return unary(args, out, func(out []int64, texts []string) {
			for i := range out {
				out[i] = int64(len(texts[i]))
			}
		})
	case ir.OpTrim:
		return eachPart(args, out, func(s, set string, sides int64) string { return text.Trim(s, set, sides, &room.watch) })
	case ir.OpSplit:
		return eachPart(args, out, text.Split)
	case ir.OpCodePoint:
		return each1(args, out, text.CodePoint)
	case ir.OpCharacter:
		return building1(room, args, out, text.AppendCharacter)
	case ir.OpConcat:
		return building2(room, args, out, text.AppendConcat)
	case ir.OpRepeat:
		return building2(room, args, out, text.AppendRepeated)
	case ir.OpReplace:
		return building3(room, args, out, text.AppendReplaced)
	case ir.OpUpper:
		return building1(room, args, out, text.AppendUpper)
	case ir.OpLower:
		return building1(room, args, out, text.AppendLower)
	}
	return nil
}

// patternKernel returns nil for an op that takes no pattern.
func patternKernel(room *stringRoom, v *ir.Value, args []vec.Vector, out vec.Vector) func(int) {
	if !v.Op.TakesPattern() {
		return nil
	}
	// A parameter's value is first seen in a vector.
	var search func(int)
	return func(n int) {
		if search == nil && n > 0 {
			search = searchKernel(room, v, regex.NewMatcher(vec.Values[string](args[1])[0]), args, out)
		}
		if n > 0 {
			search(n)
		}
	}
}

func searchKernel(room *stringRoom, v *ir.Value, m *regex.Matcher, args []vec.Vector, out vec.Vector) func(int) {
	m.Watch = &room.watch
	m.Determinize(v.Captures())
	switch v.Op {
	case ir.OpMatches:
		return each1(args, out, m.Matches)
	case ir.OpCapture:
		return eachPart(args, out, func(s, _ string, group int64) string { return m.Capture(s, group) })
	}
	return building3(room, args, out, func(dst []byte, s, _, replacement string) []byte {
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

func textComparison(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	return orderKernel(op, args, out, func(out []bool, x, y []string, want bool) {
		for i := range out {
			out[i] = sameText(x[i], y[i]) == want
		}
	}, func(out []bool, x, y []string, want bool) {
		for i := range out {
			out[i] = (x[i] < y[i]) == want
		}
	})
}
