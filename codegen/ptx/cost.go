package ptx

import (
	"fmt"

	"github.com/gqc-dev/gqc/ir"
)

// maxCost is about a minute of NVRTC's time. docs/sql.md states it.
const maxCost = 50_000

// CheckCost refuses a query with a kernel so large that compiling it would take minutes.
func CheckCost(q *ir.Query) error {
	for _, p := range q.Pipelines {
		if costOf(p) > maxCost {
			return fmt.Errorf("the query is too large for a GPU: pipeline p%d would take minutes to compile; split it, or run it on the CPU", p.ID)
		}
	}
	return nil
}

func costOf(p *ir.Pipeline) (total int) {
	p.Body.Walk(func(v *ir.Value) { total += cost(v) })
	return total
}

// cost is the time to compile an op, as a multiple of an addition's. The library's functions are inlined.
func cost(v *ir.Value) int {
	switch {
	case v.AppendsConstants():
		return 0
	case v.IsArray():
		return 3 + len(v.Args)/16
	case v.Op == ir.OpForest:
		return 100 + 6*len(v.Args)
	case v.Op == ir.OpLoop:
		return loopSize + 2*len(v.Args)
	case v.Op == ir.OpChoose || v.Op == ir.OpBreak || v.Op == ir.OpSeries || v.Op.IsLeftByBreak():
		return 3 + 2*len(v.Args)
	case v.Op.Writes() || v.Op.IsProbe():
		return 40 + 35*len(v.Args)
	case v.Op == ir.OpRewrite || v.Op == ir.OpRewriteAll:
		return 400
	case v.Op.Info().Builds || v.Op.TakesPattern() || v.Op == ir.OpTrim || v.Op == ir.OpSplit:
		return 150
	case v.Op.Info().Costly:
		return 60
	case v.Op == ir.OpFail || len(v.Args) > 0 && v.Args[0].Rep == ir.Str:
		return 12
	}
	return 3
}
