//go:build linux && !nogpu

package cuda

import (
	"cmp"
	"fmt"
	"sync"
	"unsafe"
)

// loadNVML starts it for the life of the process, since starting is slow.
var loadNVML = sync.OnceValues(func() (*library, error) {
	l, err := openLibrary("libnvidia-ml.so.1")
	if err != nil {
		return nil, err
	}
	if status := l.call("nvmlInit_v2"); status != 0 {
		return nil, fmt.Errorf("nvmlInit: error %d", status)
	}
	return l, nil
})

type memoryInfo struct{ total, free, used int64 }

// usageOf asks about the GPU with a UUID, which unlike its index is the same for NVML and the driver.
func usageOf(id string) (Usage, error) {
	l, err := loadNVML()
	if err != nil {
		return Usage{}, err
	}
	var (
		handle uintptr
		rates  struct{ gpu, memory uint32 }
		memory memoryInfo
	)
	if status := l.call("nvmlDeviceGetHandleByUUID", uintptr(unsafe.Pointer(cString(id))), uintptr(unsafe.Pointer(&handle))); status != 0 {
		return Usage{}, fmt.Errorf("nvmlDeviceGetHandleByUUID: error %d", status)
	}
	if status := cmp.Or(l.call("nvmlDeviceGetUtilizationRates", handle, uintptr(unsafe.Pointer(&rates))),
		l.call("nvmlDeviceGetMemoryInfo", handle, uintptr(unsafe.Pointer(&memory)))); status != 0 {
		return Usage{}, fmt.Errorf("NVML cannot tell the GPU's usage: error %d", status)
	}
	return Usage{int(rates.gpu), memory.used, memory.total}, nil
}

// AskNVML lists every GPU, whatever CUDA_VISIBLE_DEVICES says. It needs no context, so it takes no GPU memory.
func AskNVML() (gpus []DeviceInfo, err error) {
	l, err := loadNVML()
	if err != nil {
		return nil, err
	}
	var count uint32
	l.call("nvmlDeviceGetCount_v2", uintptr(unsafe.Pointer(&count)))
	for i := range count {
		var (
			handle       uintptr
			name, id     [97]byte
			memory       memoryInfo
			major, minor int32
		)
		if status := l.call("nvmlDeviceGetHandleByIndex_v2", uintptr(i), uintptr(unsafe.Pointer(&handle))); status != 0 {
			return nil, fmt.Errorf("nvmlDeviceGetHandleByIndex: error %d", status)
		}
		// What a GPU cannot tell stays zero.
		l.call("nvmlDeviceGetName", handle, uintptr(unsafe.Pointer(&name)), uintptr(len(name)-1))
		l.call("nvmlDeviceGetUUID", handle, uintptr(unsafe.Pointer(&id)), uintptr(len(id)-1))
		l.call("nvmlDeviceGetMemoryInfo", handle, uintptr(unsafe.Pointer(&memory)))
		l.call("nvmlDeviceGetCudaComputeCapability", handle, uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
		gpus = append(gpus, DeviceInfo{Name: goString(&name[0]), UUID: goString(&id[0]), Arch: int(10*major + minor), Memory: memory.total, FreeMemory: memory.free})
	}
	return gpus, nil
}
