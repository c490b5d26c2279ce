package compiler

import (
	"fmt"
	"strings"

	gogen "github.com/gqc-dev/gqc/codegen/go"
	"github.com/gqc-dev/gqc/ir"
)

// Stages are what Explain can show, in the order that they are made.
var Stages = []string{"plan", "pipelines", "ir", "cuda", "go"}

// Explain prints one stage of the unit's compilation.
func (u *Unit) Explain(stage string) (string, error) {
	switch stage {
	case "plan":
		return u.Plan.String(), nil
	case "pipelines":
		return describePipelines(u.Query), nil
	case "ir":
		return u.Query.String(), nil
	case "cuda":
		return CUDA(u), nil
	case "go":
		source, err := gogen.Generate(gogen.File{Package: "queries", Base: "queries", Shared: true, Tables: u.Tables(), Queries: []gogen.Query{u.glue()}})
		return string(source), err
	}
	return "", fmt.Errorf("there is no stage %q: use one of %s", stage, strings.Join(Stages, ", "))
}

func describePipelines(q *ir.Query) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: one kernel for each pipeline\n", q.Name)
	for _, p := range q.Pipelines {
		fmt.Fprintf(&out, "  p%d: %s\n      %s\n", p.ID, describeSource(p), describeSink(p.Sink()))
	}
	return out.String()
}

func describeSource(p *ir.Pipeline) string {
	switch {
	case p.State != nil:
		return "read " + p.State.String()
	case p.Scan == nil:
		return "once"
	}
	var names []string
	for _, c := range p.Scan.Columns {
		names = append(names, c.Name)
	}
	text := fmt.Sprintf("scan %s [%s]", p.Scan.Table, strings.Join(names, ", "))
	if p.Scan.Keep != nil {
		text += ", skipping row groups by their statistics"
	}
	return text
}

func describeSink(s *ir.State) string {
	switch {
	case s == nil:
		return "no row passes"
	case s.Kind == ir.Result:
		return "into the result"
	case s.Window != nil:
		return fmt.Sprintf("into %s: %s, keeping only the first", s, s.Describe())
	}
	return fmt.Sprintf("into %s: %s", s, s.Describe())
}
