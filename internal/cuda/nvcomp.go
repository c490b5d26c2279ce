//go:build linux && !nogpu

package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"unsafe"
)

type nvcompLibrary struct {
	*library
	path string
}

// loadNVCOMP looks where GQC_NVCOMP says, or else in the places that NVRTC may be.
var loadNVCOMP = sync.OnceValues(func() (nvcompLibrary, error) {
	const name = "libnvcomp.so.5"
	set := os.Getenv("GQC_NVCOMP")
	candidates := []string{filepath.Join(set, name), set}
	switch {
	case set == "off":
		return nvcompLibrary{}, errors.New("GQC_NVCOMP is off")
	case runtime.GOARCH != "amd64":
		return nvcompLibrary{}, errors.New("nvCOMP is used on amd64 only")
	case set == "":
		candidates = []string{name}
		for _, folder := range append(nvrtcFolders(), os.Getenv("GQC_NVRTC")) {
			if found, _ := filepath.Glob(filepath.Join(folder, name)); folder != "" {
				candidates = append(candidates, found...)
			}
		}
	}
	for _, path := range candidates {
		if l, err := openLibrary(path); err == nil {
			return nvcompLibrary{l, path}, nil
		}
	}
	return nvcompLibrary{}, fmt.Errorf("%s was not found: install conda's libnvcomp, or point GQC_NVCOMP at it", name)
})

type nvcomp struct {
	nvcompLibrary
	device *device
}

func (d *device) Zstd() (Zstd, error) {
	l, err := loadNVCOMP()
	if err != nil {
		return nil, err
	}
	return nvcomp{l, d}, nil
}

func (n nvcomp) Name() string { return n.path }

//go:uintptrescapes
func (n nvcomp) do(function string, args ...uintptr) error {
	if status := n.device.statusOf(n.library, function, args...); status != 0 {
		return fmt.Errorf("%s: nvCOMP error %d", function, status)
	}
	return nil
}

// Both calls take a struct of options, 64 bytes of zeros, which amd64 passes on the stack.

func (n nvcomp) ScratchBytes(pages, largest, total int64) (bytes int64, err error) {
	err = n.do("nvcompBatchedZstdDecompressGetTempSizeAsync",
		uintptr(pages), uintptr(largest), uintptr(unsafe.Pointer(&bytes)), uintptr(total), 0, 0, // the registers
		0, 0, 0, 0, 0, 0, 0, 0)
	return bytes, err
}

func (n nvcomp) Decompress(b ZstdBatch, s Stream) error {
	return n.do("nvcompBatchedZstdDecompressAsync",
		uintptr(b.Sources), uintptr(b.SourceSizes), uintptr(b.TargetSizes), uintptr(b.Written), uintptr(b.Pages),
		uintptr(b.Scratch), uintptr(b.ScratchBytes), uintptr(b.Targets), 0, 0, 0, 0, 0, 0, 0, 0, uintptr(b.Statuses), uintptr(s))
}
