package golden

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/ir"
)

// These are the oldest architecture that NVRTC 13 takes, and the one that is benchmarked.
var architectures = []int{75, 90}

func TestNVRTCCompilesEveryKernel(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	for _, p := range compilingProjects(t) {
		units := p.units(t)
		for _, unit := range units {
			for _, pipeline := range unit.Query.Pipelines {
				for _, arch := range architectures {
					if arch != 90 && pipeline != unit.Query.Pipelines[0] && !testenv.Long() {
						continue
					}
					t.Run(fmt.Sprintf("%s/sm_%d", ptx.KernelName(unit.Query, pipeline), arch), func(t *testing.T) {
						t.Parallel()
						defines := ptx.Defines(unit.Query, pipeline, layoutsOf(pipeline, arch == 90))
						image, err := nvrtc.Compile(cuda.Source{Text: compiler.CUDA(units...), Headers: ptx.Headers(), Defines: defines}, arch)
						must(t, err)
						if !bytes.Contains(image.Cubin, []byte(ptx.KernelName(unit.Query, pipeline))) {
							t.Error("the cubin lacks the kernel")
						}
					})
				}
			}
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
			layouts[i] = "Coded<u8>"
		} else if resident && c.Type.IsExact() {
			layouts[i] = "Plain<i16>"
		}
	}
	return layouts
}
