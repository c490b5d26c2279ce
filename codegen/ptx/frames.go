package ptx

import (
	"fmt"

	"github.com/gqc-dev/gqc/ir"
)

// sourceType is how a kernel sees a state that it reads.
func sourceType(s *ir.State) string {
	if s.Frames != nil {
		return fmt.Sprintf("Framed<S%d>", s.ID)
	}
	return fmt.Sprintf("Stored<S%d>", s.ID)
}

func frameExpression(s *ir.State, v *ir.Value, args string) string {
	switch v.Op {
	case ir.OpIndex:
		return "i64(row)"
	case ir.OpIndices:
		return "source.count"
	case ir.OpPeek:
		return fmt.Sprintf("source.peek<%d>(%s)", v.Index, args)
	case ir.OpSeek, ir.OpSeekPast:
		key := s.Order[v.Index]
		return fmt.Sprintf("source.seek<%d, %t, %t>(%s)", key.Field, key.Descending, v.Op == ir.OpSeekPast, args)
	case ir.OpJoin:
		return fmt.Sprintf("source.join<%d>(thread, %s)", v.Index, args)
	}
	summary := s.Frames.Summaries[v.Index]
	isFlags := summary.Kind == ir.Trues || summary.Kind == ir.Starts
	switch {
	case isFlags && v.Op == ir.OpReach:
		return fmt.Sprintf("source.find_flag(%d, %s)", v.Index, args)
	case isFlags:
		return fmt.Sprintf("source.count_flags(%d, %s)", v.Index, args)
	case v.Op != ir.OpFold:
		return fmt.Sprintf("source.%s(%d, %s)", v.Op, v.Index, args)
	}
	return fmt.Sprintf("source.fold<%s<%s>>(%d, %s)", summaryNames[summary.Kind], typeNames[s.Fields[summary.Fields[0]]], v.Index, args)
}

var summaryNames = map[ir.SummaryKind]string{
	ir.Total: "Total", ir.WideTotal: "WideTotal", ir.Lowest: "Lowest", ir.Highest: "Highest", ir.Comoment: "Comoment",
}
