package prebuilt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/kernels"
	"github.com/gqc-dev/gqc/internal/prebuilt"
)

// labeller gives each image its own name.
type labeller struct{ cuda.Compiler }

func (labeller) Version() string   { return "13.0" }
func (labeller) Supports(int) bool { return true }

func (labeller) Compile(_ cuda.Source, arch int) (cuda.Images, error) {
	return cuda.Images{Cubin: fmt.Append(nil, "cubin ", arch), PTX: fmt.Append(nil, "ptx ", arch)}, nil
}

func TestEachGPUGetsTheBestImageThatItCanRun(t *testing.T) {
	plan, source := prebuilt.NewPlan(nil, "", []int{90, 80, 90}), kernels.Source("sort.cu")
	contents, err := plan.Build(labeller{})
	if err != nil || !plan.IsMetBy(contents) || prebuilt.NewPlan(nil, "", []int{90}).IsMetBy(contents) {
		t.Fatalf("the archive does not meet its plan alone: %v", err)
	}
	archive, err := prebuilt.Open(string(contents))
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[prebuilt.Target]string{
		{Arch: 80, Driver: 13000}: "cubin 80", {Arch: 86, Driver: 13000}: "cubin 80", {Arch: 90, Driver: 13010}: "cubin 90",
		{Arch: 120, Driver: 13000}: "ptx 90", {Arch: 75, Driver: 13000}: "--arch sm_75", {Arch: 90, Driver: 12080}: "newer than the driver",
	} {
		image, err := archive.Image(source, nil, target)
		if got := fmt.Sprint(string(image), err, archive.Check(source, target)); !strings.Contains(got, want) {
			t.Errorf("%+v gets %s, want %s", target, got, want)
		}
	}
}
