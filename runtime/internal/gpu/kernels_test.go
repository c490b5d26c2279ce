package gpu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
)

func TestNVRTCCompilesTheRuntimesKernels(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	for name, text := range gpu.Sources() {
		if !strings.HasSuffix(name, ".cu") {
			continue
		}
		for _, arch := range []int{75, 90} {
			t.Run(fmt.Sprintf("%s/sm_%d", name, arch), func(t *testing.T) {
				t.Parallel()
				if _, err := nvrtc.Compile(cuda.Source{Text: text, Headers: gpu.Sources()}, arch); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
