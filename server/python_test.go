package server

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

func TestPyarrow(t *testing.T) {
	python := cmp.Or(os.Getenv("GQC_FLIGHT_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import os, pyarrow.flight; os._exit(0)").Run(); err != nil {
		testenv.Skip(t, fmt.Errorf("no Python with pyarrow.flight was found, in GQC_FLIGHT_PYTHON or on PATH: %w", err))
	}
	f := start(t, Options{})
	out, err := exec.Command(python, "testdata/client.py", "grpc://"+f.address, testToken, filepath.Join(f.root, "private", "secret.csv")).CombinedOutput()
	if err != nil || !strings.HasSuffix(string(out), "ok\n") {
		t.Errorf("%v\n%s", err, out)
	}
}
