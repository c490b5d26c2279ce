package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// mostInlinedCost is some ten seconds of NVRTC's time. Past it that time grows far faster than the kernel does,
// so a larger kernel has one copy of each bulky op, and calls that.
const mostInlinedCost = 8_000

func isBulky(v *ir.Value) bool {
	switch {
	case !v.Op.IsPure() || v.Op == ir.OpForest:
		return false
	case v.Rep == ir.I64 && len(v.Args) == 2 && v.Args[1].Op == ir.OpConst && v.Args[0].Rep == ir.I64: // a division is then a multiplication
		return false
	case v.Op == ir.OpLt || v.Op == ir.OpLe || v.Op == ir.OpGt || v.Op == ir.OpGe:
		return v.Args[0].Rep == ir.Str
	}
	return v.Op.Info().Costly || v.Op.Info().Builds || slices.Contains(bulkyButQuick, v.Op)
}

var bulkyButQuick = []ir.Op{ir.OpBetween, ir.OpCharacter, ir.OpCodePoint}

// declareApart writes a function for each kind of bulky op in the kernel, and returns the one that computes each value.
func (k *kernel) declareApart() map[*ir.Value]string {
	functions := map[*ir.Value]string{}
	names := map[string]string{} // by their definitions
	k.pipeline.Body.Walk(func(v *ir.Value) {
		if !isBulky(v) {
			return
		}
		var params, args []string
		for i, arg := range v.Args {
			args = append(args, fmt.Sprint("a", i))
			params = append(params, typeNames[arg.Rep]+" "+args[i])
		}
		definition := fmt.Sprintf("[&](%s) -> %s { return %s; }", strings.Join(params, ", "), typeNames[v.Rep], k.expression(v, args))
		if names[definition] == "" {
			names[definition] = fmt.Sprint("op", len(names))
			k.line("const auto %s = %s;", names[definition], definition)
		}
		functions[v] = names[definition]
	})
	return functions
}

// computation is the expression of a value, or the call that stands for it.
func (k *kernel) computation(v *ir.Value, args []string) string {
	if k.apart[v] == "" {
		return k.expression(v, args)
	}
	return fmt.Sprintf("call_apart(%s, %s)", k.apart[v], strings.Join(args, ", "))
}
