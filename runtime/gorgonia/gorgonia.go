//go:build gorgonia

package gorgonia

import (
	"errors"
	"fmt"
	goruntime "runtime"
	"strconv"

	"gorgonia.org/cu"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime"
)

// Driver returns the value for runtime.Options.Driver. The engine then has one GPU, the context's.
// Destroy the context only after the engine is closed.
func Driver(context cu.CUContext) runtime.Driver { return driver{context} }

type driver struct{ context cu.CUContext }

func (driver) Version() int { return cu.Version() }

// adopt leaves to the default driver what cu lacks: pinned memory, and launches with an argument wider than a word.
func (d driver) adopt() (cuda.Device, cuda.DeviceInfo, error) {
	handle, err := strconv.ParseUint(d.context.String(), 0, 64) // cu has no other way to tell it
	if err != nil {
		return nil, cuda.DeviceInfo{}, err
	}
	return cuda.Adopt(uintptr(handle))
}

func (d driver) Devices() ([]cuda.DeviceInfo, error) {
	_, info, err := d.adopt()
	return []cuda.DeviceInfo{info}, err
}

func (d driver) Open(int) (cuda.Device, error) {
	adopted, _, err := d.adopt()
	return device{adopted, d.context}, err
}

type device struct {
	cuda.Device
	context cu.CUContext
}

// inContext gives the thread its own context back afterwards.
func (d device) inContext(call func() error) error {
	goruntime.LockOSThread()
	defer goruntime.UnlockOSThread()
	if err := cu.PushCurrentCtx(d.context); err != nil {
		return err
	}
	err := call()
	if errors.Is(err, cu.OutOfMemory) {
		err = fmt.Errorf("%w: %w", cuda.ErrOutOfMemory, err)
	}
	_, popped := cu.PopCurrentCtx()
	return errors.Join(err, popped)
}

func (d device) FreeMemory() (free int64, err error) {
	err = d.inContext(func() (err error) {
		free, _, err = cu.MemInfo()
		return err
	})
	return free, err
}

func (d device) Alloc(size int64) (cuda.Ptr, error) {
	var p cu.DevicePtr
	err := d.inContext(func() (err error) {
		p, err = cu.MemAlloc(size)
		return err
	})
	return cuda.Ptr(p), err
}

func (d device) Free(p cuda.Ptr) error {
	return d.inContext(func() error { return cu.MemFree(cu.DevicePtr(p)) })
}
