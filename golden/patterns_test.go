package golden

import (
	"bytes"
	"testing"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

func TestEverydayPatternsAreSearchedInRegisters(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	const sql = `-- name: Search :many
SELECT regexp_replace(s, '^https?://(?:www\.)?([^/]+)/.*$', '\1'), regexp_extract(s, '[?&]id=(.\d+)', 1), s LIKE '%utm_source%' FROM t`
	p := project{schema: frontend.File{Text: "CREATE TABLE t (s VARCHAR);"}, queries: []frontend.File{{Name: "q.sql", Text: sql}}}
	unit := p.units(t)[0]
	pipeline := unit.Query.Pipelines[0]
	defines := ptx.Defines(unit.Query, pipeline, layoutsOf(pipeline, false))
	image, err := nvrtc.Compile(cuda.Source{Text: compiler.CUDA(unit), Headers: ptx.Headers(), Defines: defines}, 75)
	must(t, err)
	if bytes.Contains(image.PTX, []byte("__local_depot")) {
		t.Error("the kernel keeps something in local memory")
	}
}

func TestAPatternThatIsAParameterCompilesAheadOfTime(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	const sql = `-- name: Search :many
SELECT regexp_replace(s, $pattern, '\1', 'g'), regexp_extract(s, '^' || $pattern), s LIKE $like, s GLOB $glob FROM t WHERE s ~ $pattern`
	p := project{schema: frontend.File{Text: "CREATE TABLE t (s VARCHAR);"}, queries: []frontend.File{{Name: "q.sql", Text: sql}}}
	query := p.units(t)[0].Query
	expectKernel(t, nvrtc, ptx.NewModule(query, query.Pipelines[0], true), layoutsOf(query.Pipelines[0], false), 90)
}
