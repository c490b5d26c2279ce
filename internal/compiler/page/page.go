// Package page explains queries as one HTML page, with no script and nothing to fetch.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// Query is a compiled statement, and what was measured if it was run.
type Query struct {
	*compiler.Unit
	Stats *runtime.Stats
	Spans []timeline.Span
}

//go:embed page.html
var pageTemplate string

// section is a query as the template takes it.
type section struct {
	Name, Summary, SQL string
	Picture            picture
	Chart              *chart
	// Parts has the declarations, and then each pipeline.
	Parts []part
}

type part struct{ IR, CUDA string }

// Write escapes all text that comes from SQL or from files.
func Write(w io.Writer, queries []Query) error {
	var sections []section
	for _, q := range queries {
		s := section{Name: q.Query.Name, SQL: localpath.Mask(q.Statement.SQL), Parts: partsOf(q.Unit)}
		var measured []runtime.PipelineStats
		if q.Stats != nil {
			measured, s.Summary, s.Chart = q.Stats.Pipelines, compiler.DescribeRun(*q.Stats), newChart(q.Spans)
		}
		s.Picture = newPicture(q.Query, measured)
		sections = append(sections, s)
	}
	return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, sections)
}

// partsOf cuts at the starts of lines, where no name or constant can be, since those are quoted.
func partsOf(u *compiler.Unit) (parts []part) {
	const pipeline, kernel = "\npipeline ", "\n#ifdef "
	kernels := strings.Split(ptx.Emit([]ptx.Unit{{Query: u.Query}}), kernel)
	for i, text := range strings.Split(u.Query.String(), pipeline) {
		if i > 0 {
			text, kernels[i] = pipeline+text, kernel+kernels[i]
		}
		parts = append(parts, part{strings.TrimSpace(text), strings.TrimSpace(kernels[i])})
	}
	return parts
}
