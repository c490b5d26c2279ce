package golden

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// These are the oldest architecture that NVRTC 13 takes, and the one that is benchmarked.
var architectures = []int{75, 90}

// The first query of each project is compiled as it is generated, and the others as they are at run time.
func TestNVRTCCompilesEveryKernel(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	for _, p := range compilingProjects(t) {
		units := p.units(t)
		for _, unit := range units {
			for _, pipeline := range unit.Query.Pipelines {
				for _, arch := range architectures {
					if arch != 90 && unit != units[len(units)-1] && !testenv.Long() {
						continue
					}
					t.Run(fmt.Sprintf("%s/sm_%d", ptx.KernelName(unit.Query, pipeline), arch), func(t *testing.T) {
						t.Parallel()
						module := ptx.NewModule(unit.Query, pipeline, arch == 90)
						if unit == units[0] {
							module = ptx.GeneratedModule(ptx.WithoutComments(compiler.CUDA(units...)), unit.Query, pipeline)
						}
						expectKernel(t, nvrtc, module, layoutsOf(pipeline, arch == 90), arch)
					})
				}
			}
		}
	}
}

// The simulator compiles these with the host's compiler, which takes more than NVRTC does.
func TestNVRTCCompilesTheSQLTests(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	sources, err := compiler.NewSources([]string{"testdata/tables"}, nil)
	must(t, err)
	engine := openTables(t, runtime.Options{Device: runtime.CPU}).Engine()
	scope, err := new(session.Session).Enter(&session.Base{Engine: engine, Tables: sources})
	must(t, err)
	for _, path := range glob(t, "testdata/rows/*.test") {
		cases, err := answer.ReadCases(path)
		must(t, err)
		for number, c := range cases {
			sql, params, _ := c.Query()
			if c.Error != "" || number%40 != 13 && !testenv.Long() {
				continue
			}
			t.Run(fmt.Sprintf("%s/%d", filepath.Base(path), c.Line), func(t *testing.T) {
				t.Parallel()
				statements, err := frontend.Parse(frontend.File{Text: sql})
				must(t, err)
				unit, err := scope.Plan(t.Context(), statements[0], params)
				must(t, err)
				for _, pipeline := range unit.Query.Pipelines {
					const slowBytes = 8 << 10 // a longer source takes NVRTC seconds
					module := ptx.NewModule(unit.Query, pipeline, true)
					if len(module.Source) < slowBytes || testenv.Long() {
						expectKernel(t, nvrtc, module, layoutsOf(pipeline, false), 90)
					}
				}
			})
		}
	}
}

// expectKernel compiles a module with the headers that it seems to use.
func expectKernel(t *testing.T, nvrtc cuda.Compiler, module *ptx.Module, layouts []string, arch int) {
	defines := ptx.Defines(module.Query, module.Pipeline, layouts)
	text := ptx.WithUsedHeaders(module.OwnText(), defines)
	image, err := nvrtc.Compile(cuda.Source{Text: text, Headers: ptx.Headers(), Defines: defines}, arch)
	must(t, err)
	if !bytes.Contains(image.Cubin, []byte(ptx.KernelName(module.Query, module.Pipeline))) {
		t.Error("the cubin lacks the kernel")
	}
}

// A kernel includes only the headers that it uses, so each must include what it needs itself.
func TestNVRTCCompilesEachHeaderAlone(t *testing.T) {
	nvrtc, headers := testenv.NVRTC(t), ptx.Headers()
	for name := range headers {
		if name == "casetables.cuh" { // a part of casing.cuh
			continue
		}
		if _, err := nvrtc.Compile(cuda.Source{Text: fmt.Sprintf("#include %q\n", name), Headers: headers}, 90); err != nil {
			t.Errorf("%s: %.500v", name, err)
		}
	}
}

// layoutsOf gives the layouts of a streamed scan, or some that resident columns could have.
func layoutsOf(p *ir.Pipeline, resident bool) (layouts []string) {
	if p.Scan == nil {
		return nil
	}
	layouts = ptx.DecodedLayouts(p.Scan.Columns, !resident)
	for i, c := range p.Scan.Columns {
		if resident && c.Type.Kind == ir.Varchar {
			layouts[i] = "Coded<Plain<u8>>"
		} else if resident && c.Type.IsExact() {
			layouts[i] = "Plain<i16>"
		}
	}
	return layouts
}

// With a copy at each use, NVRTC took many minutes over some kernels that are within the limit.
func TestALargeKernelHasOneCopyOfEachBulkyOp(t *testing.T) {
	value, short, long := "s", "", strings.Repeat("É", 20)
	wants := []string{short, long}
	for i := range 20 {
		value = fmt.Sprintf("lower(upper(%s) || '%d')", value, i)
		wants = []string{wants[0] + strconv.Itoa(i), strings.ToLower(wants[1]) + strconv.Itoa(i)}
	}
	sql := fmt.Sprintf("SELECT regexp_extract(%s, '.*19') FROM t WHERE s NOT LIKE '_x%%y'", value)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := openTables(t, options)
		db.CreateTable("t", runtime.Slice([]struct{ S string }{{short}, {"axby"}, {long}}))
		got, err := textOf(t, db, sql, nil)
		if want := strings.Join(wants, " "); got != want || err != nil {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	})

	p := project{schema: frontend.File{Text: "CREATE TABLE t (s VARCHAR);"}, queries: []frontend.File{{Name: "q.sql", Text: "-- name: Large :many\n" + sql}}}
	query := p.units(t)[0].Query
	module := ptx.NewModule(query, query.Pipelines[0], true)
	if copies := strings.Count(module.Source, "upper("); copies != 1 {
		t.Errorf("the kernel has %d copies of upper", copies)
	}
	expectKernel(t, testenv.NVRTC(t), module, layoutsOf(query.Pipelines[0], false), 90)
}

// For a stack past 1 KiB the driver sets memory aside that no limit counts.
func TestRegularExpressionsNeedLittleStack(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	sql := "-- name: Search :many\nSELECT regexp_replace(s, '(a{1,400})b', '\\1'), regexp_extract(s, '[a-z]{300}')"
	for i := range 4 {
		sql += fmt.Sprintf(", regexp_extract(s, '%d(a{30})', 1)", i)
	}
	p := project{schema: frontend.File{Text: "CREATE TABLE t (s VARCHAR);"}, queries: []frontend.File{{Name: "q.sql", Text: sql + " FROM t"}}}
	unit := p.units(t)[0]
	pipeline := unit.Query.Pipelines[0]
	defines := ptx.Defines(unit.Query, pipeline, layoutsOf(pipeline, false))
	image, err := nvrtc.Compile(cuda.Source{Text: compiler.CUDA(unit), Headers: ptx.Headers(), Defines: defines}, 90)
	must(t, err)
	depot := regexp.MustCompile(`__local_depot\d+\[(\d+)\]`).FindSubmatch(image.PTX)
	if depot == nil {
		t.Fatal("the PTX declares no stack")
	}
	size, err := strconv.Atoi(string(depot[1]))
	must(t, err)
	if size > 1024 {
		t.Errorf("the stack takes %d bytes", size)
	}
}
