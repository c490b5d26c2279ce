//go:build linux && amd64

package testenv

import (
	"github.com/gqc-dev/gqc/internal/simgpu"
	"github.com/gqc-dev/gqc/runtime"
)

func simulate(options *runtime.Options) error {
	options.Testing.Driver, options.Testing.Compiler = &simgpu.Driver{}, simgpu.Compiler{}
	return simgpu.Available()
}
