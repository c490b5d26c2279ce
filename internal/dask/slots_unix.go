//go:build unix

package dask

import "syscall"

func mapShared(descriptor, size int) ([]byte, error) {
	defer syscall.Close(descriptor)
	return syscall.Mmap(descriptor, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
}
