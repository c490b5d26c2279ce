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
	}
	return nil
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
