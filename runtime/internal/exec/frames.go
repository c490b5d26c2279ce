package exec

import "github.com/gqc-dev/gqc/ir"

// summaryBytes is the most that each kind of summary takes for a row. A tree has a little over two nodes for each.
var summaryBytes = [...]int64{ir.Total: 35, ir.WideTotal: 35, ir.Lowest: 18, ir.Highest: 18, ir.Comoment: 69, ir.Trues: 5, ir.Starts: 5, ir.Ordering: 25}

// SummaryBytes is the most that all of a state's summaries take for each row.
func SummaryBytes(s *ir.State) (total int64) {
	if s.Frames != nil {
		for _, m := range s.Frames.Summaries {
			total += summaryBytes[m.Kind]
		}
	}
	return total
}
