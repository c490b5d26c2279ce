package cpu

import (
	"strings"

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
	case ir.OpConcat:
		a, b := args[0].(*vec.Of[string]), args[1].(*vec.Of[string])
		return building(out, func(dst []byte, i int) []byte { return text.AppendConcat(dst, a.Values[i], b.Values[i]) })
	case ir.OpUpper:
		return building1(args, out, text.AppendUpper)
	case ir.OpLower:
		return building1(args, out, text.AppendLower)
	}
	return nil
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
