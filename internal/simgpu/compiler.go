//go:build linux && amd64

// Package simgpu is a simulated GPU, for tests only. It builds the real kernels' text with the
// host's C++ compiler and runs it behind the real driver's interface. It finds logic errors;
// it says nothing of races between blocks, or of speed.
package simgpu

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gqc-dev/gqc/internal/cuda"
)

//go:embed shim.h
var shim string

// Compiler builds a shared library in place of a cubin.
type Compiler struct{}

// A misaligned load, which faults on a GPU, traps here too.
var flags = append([]string{
	"-std=c++17", "-O1", "-shared", "-fPIC", "-pipe", "-w", "-ffp-contract=off", "-fno-strict-aliasing", "-fno-gnu-unique",
	"-fno-exceptions", "-fcf-protection=none", "-fsanitize=alignment,shift-exponent,bounds", "-fsanitize-undefined-trap-on-error",
	"-include", "shim.h",
}, sanitizerFlags...)

func command() string { return cmp.Or(os.Getenv("CXX"), "c++") }

// Available reports why kernels cannot be built here, if they cannot.
func Available() error {
	_, err := exec.LookPath(command())
	return err
}

// Version implements cuda.Compiler.
func (Compiler) Version() string {
	return fmt.Sprintf("simulated-%.6x", sha256.Sum256(fmt.Append(nil, shim, flags)))
}

// Supports implements cuda.Compiler.
func (Compiler) Supports(int) bool { return true }

// Compile implements cuda.Compiler.
func (Compiler) Compile(source cuda.Source, _ int) (cuda.Images, error) {
	library, err := build(source)
	return cuda.Images{Cubin: library}, err
}

func build(source cuda.Source) ([]byte, error) {
	folder, err := os.MkdirTemp("", "simgpu")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	files := map[string]string{"shim.h": shim, "kernel.cc": source.Text}
	maps.Copy(files, source.Headers)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	args := append([]string{"kernel.cc", "-o", "kernel.so"}, flags...)
	for _, define := range source.Defines {
		args = append(args, "-D"+define)
	}
	cmd := exec.Command(command(), args...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command(), err, out)
	}
	return os.ReadFile(filepath.Join(folder, "kernel.so"))
}
