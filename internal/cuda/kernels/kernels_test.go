package kernels_test

import (
	"fmt"
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

func TestNVRTCCompilesTheRuntimesKernels(t *testing.T) {
	nvrtc := testenv.NVRTC(t)
	for _, name := range kernels.Files() {
		for _, arch := range []int{75, 90} {
			isSlow := name == "csv.cu" || name == "json_records.cu" // and mostly generated, with nothing of an architecture
			if isSlow && arch != 90 && !testenv.Long() {
				continue
			}
			t.Run(fmt.Sprintf("%s/sm_%d", name, arch), func(t *testing.T) {
				t.Parallel()
				if _, err := nvrtc.Compile(cuda.Source{Text: kernels.Source(name), Headers: kernels.Headers()}, arch); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
