package prebuilt

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels"
	"github.com/gqc-dev/gqc/ir"
)

// Plan is what an archive is to hold: a source for each of its folders.
type Plan struct {
	archs   []int
	folders map[string]cuda.Source
}

// NewPlan lists the runtime's kernels, and those of some queries for the layouts that suit any file.
func NewPlan(queries []*ir.Query, cudaText string, archs []int) Plan {
	p := Plan{archs: slices.Compact(slices.Sorted(slices.Values(archs))), folders: map[string]cuda.Source{}}
	names := &Archive{} // an empty one names folders as any does
	add := func(text string, defines []string) {
		p.folders[names.folder(text, defines)] = cuda.Source{Text: text, Headers: kernels.Headers(), Defines: defines}
	}
	for _, file := range kernels.Files() {
		add(kernels.Source(file), nil)
	}
	text := ptx.WithoutComments(cudaText)
	for _, q := range queries {
		for _, pipeline := range q.Pipelines {
			var columns []ir.Field
			if pipeline.Scan != nil {
				columns = pipeline.Scan.Columns
			}
			for _, hasNulls := range []bool{false, true} {
				add(text, ptx.Defines(q, pipeline, ptx.DecodedLayouts(columns, hasNulls)))
			}
		}
	}
	return p
}

func imageNames(folder string, arch int) [2]string {
	return [2]string{fmt.Sprintf("%s/sm_%d.cubin", folder, arch), fmt.Sprintf("%s/sm_%d.ptx", folder, arch)}
}

// names lists the files in the order of the archive.
func (p Plan) names() (names []string) {
	for _, folder := range slices.Sorted(maps.Keys(p.folders)) {
		for _, arch := range p.archs {
			pair := imageNames(folder, arch)
			names = append(names, pair[:]...)
		}
	}
	return names
}

// IsMetBy reports whether an archive has just these kernels, whichever NVRTC compiled them.
func (p Plan) IsMetBy(contents []byte) bool {
	r, err := zip.NewReader(bytes.NewReader(contents), int64(len(contents)))
	return err == nil && slices.EqualFunc(r.File, p.names(), func(file *zip.File, name string) bool { return file.Name == name })
}

// Compile builds the archive with an NVRTC that has the oldest architecture, for whatever driver.
func (p Plan) Compile(ctx context.Context) ([]byte, error) {
	compiler, _, err := cuda.FindNVRTC(p.archs[0], math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("--arch needs NVRTC: %w", err)
	}
	return p.Build(ctx, compiler)
}

// Build returns as soon as ctx ends. A kernel that is being compiled cannot be stopped, and is left to finish.
func (p Plan) Build(ctx context.Context, compiler cuda.Compiler) ([]byte, error) {
	for _, arch := range p.archs {
		if !compiler.Supports(arch) {
			return nil, fmt.Errorf("NVRTC %s cannot compile for sm_%d", compiler.Version(), arch)
		}
	}
	images := make([][]byte, len(p.names()))
	finished := make(chan error, 1)
	go func() { finished <- p.compileInto(ctx, compiler, images) }()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-finished:
		if err != nil {
			return nil, err
		}
	}
	return pack(p.names(), images, compiler.Version())
}

// compileInto fills images in the order of names, on every core.
func (p Plan) compileInto(ctx context.Context, compiler cuda.Compiler, images [][]byte) error {
	compilers, ctx := errgroup.WithContext(ctx)
	compilers.SetLimit(runtime.GOMAXPROCS(0))
	for i, folder := range slices.Sorted(maps.Keys(p.folders)) {
		for j, arch := range p.archs {
			compilers.Go(func() error {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				compiled, err := compiler.Compile(p.folders[folder], arch)
				at := 2 * (i*len(p.archs) + j)
				images[at], images[at+1] = compiled.Cubin, compiled.PTX
				return err
			})
		}
	}
	return compilers.Wait()
}

func pack(names []string, images [][]byte, version string) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := w.SetComment("CUDA " + version)
	for i := 0; i < len(names) && err == nil; i++ {
		err = add(w, names[i], images[i])
	}
	if err == nil {
		err = w.Close()
	}
	return out.Bytes(), err
}

func add(w *zip.Writer, name string, contents []byte) error {
	file, err := w.Create(name)
	if err == nil {
		_, err = file.Write(contents)
	}
	return err
}
