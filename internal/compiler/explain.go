package compiler

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	gogen "github.com/gqc-dev/gqc/codegen/go"
	"github.com/gqc-dev/gqc/internal/base/grid"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Stages are what Explain can show, in the order that they are made.
var Stages = []string{"plan", "pipelines", "ir", "cuda", "go"}

// Explain prints one stage of the unit's compilation.
func (u *Unit) Explain(stage string) (string, error) {
	switch stage {
	case "plan":
		return u.Plan.String(), nil
	case "pipelines":
		return describePipelines(u.Query, nil), nil
	case "ir":
		return u.Query.String(), nil
	case "cuda":
		return CUDA(u), nil
	case "go":
		var tables []*ir.Table
		for _, name := range u.Tables() {
			tables = append(tables, &ir.Table{Name: name})
		}
		source, err := gogen.EmptyTarget("queries", tables).Add("queries.gqc.go", gogen.File{Base: "queries", Queries: []gogen.Query{u.glue()}})
		return string(source), err
	}
	return "", fmt.Errorf("there is no stage %q: use one of %s", stage, strings.Join(Stages, ", "))
}

// Analyze prints the pipelines with what a run of them measured.
func (u *Unit) Analyze(stats runtime.Stats) string {
	return describePipelines(u.Query, stats.Pipelines) + "  " + DescribeRun(stats) + "\n"
}

// DescribeRun sums a run up.
func DescribeRun(stats runtime.Stats) string {
	return fmt.Sprintf("%s on the %s, in %s", counted(stats.Rows), strings.ToUpper(string(stats.Device)), milliseconds(stats.Seconds))
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.2f ms", 1000*seconds) }

func counted(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	return humanize.Comma(rows) + " rows"
}

func estimated(rows float64) string {
	unit := math.Pow10(max(int(math.Log10(rows))-1, 0))
	return "about " + counted(int64(min(math.Round(rows/unit)*unit, 1e18)))
}

func describePipelines(q *ir.Query, measured []runtime.PipelineStats) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: one kernel for each pipeline\n", q.Name)
	for _, p := range q.Pipelines {
		fmt.Fprintf(&out, "  p%d: %s\n", p.ID, strings.Join(DescribePipeline(p, measured), "\n      "))
	}
	for _, r := range q.Repeats {
		fmt.Fprintf(&out, "  p%d to p%d repeat, with the rows of %s as %s, until there are none\n", r.First, r.End-1, r.Next, r.Last)
	}
	return out.String()
}

// DescribePipeline returns a line for each step, and one more if the query's pipelines were measured.
func DescribePipeline(p *ir.Pipeline, measured []runtime.PipelineStats) []string {
	lines := slices.Concat([]string{describeSource(p)}, describeProbes(p), describeSink(p))
	if measured == nil {
		return lines
	}
	m := measured[p.ID]
	return append(lines, fmt.Sprintf("measured: %s in, %s out, %s", counted(m.RowsIn), counted(m.RowsOut), milliseconds(m.Seconds)))
}

func describeSource(p *ir.Pipeline) string {
	switch {
	case p.State != nil:
		return "read " + p.State.String()
	case p.Count != nil:
		return "count through a series"
	case p.Scan == nil:
		return "once"
	}
	var names []string
	for _, c := range p.Scan.Columns {
		names = append(names, grid.Printable(c.Name))
	}
	text := fmt.Sprintf("scan %s [%s], %s", grid.Printable(p.Scan.Table), strings.Join(names, ", "), estimated(p.Scan.Estimate))
	if p.Scan.Keep != nil {
		text += ", skipping row groups by their statistics"
	}
	return text
}

func describeProbes(p *ir.Pipeline) (lines []string) {
	phrases := map[ir.Op]string{ir.OpAny: "look for any match in %s", ir.OpEach: "join with %s", ir.OpOuter: "join with %s, or with NULLs"}
	p.Body.Walk(func(v *ir.Value) {
		switch {
		case v.Op.IsProbe():
			lines = append(lines, fmt.Sprintf(phrases[v.Op], v.State))
		case v.Op == ir.OpSeries:
			lines = append(lines, "repeat for each number of a series")
		case v.Op == ir.OpMark:
			lines = append(lines, fmt.Sprintf("mark the rows of %s that match", v.Args[0].State))
		}
	})
	return lines
}

func describeSink(p *ir.Pipeline) []string {
	switch s := p.Sink(); {
	case !p.Body.HasEffect():
		return []string{"no row passes"}
	case s == nil:
		return nil
	case s.Kind == ir.Result:
		return []string{"into the result, " + estimated(s.Estimate)}
	case s.Window != nil:
		return []string{fmt.Sprintf("into %s: %s, keeping only the first, %s", s, s.Describe(), estimated(s.Estimate))}
	default:
		return []string{fmt.Sprintf("into %s: %s, %s", s, s.Describe(), estimated(s.Estimate))}
	}
}
