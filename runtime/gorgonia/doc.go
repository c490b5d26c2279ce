// Package gorgonia runs gqc in a CUDA context that a program already has from gorgonia.org/cu.
//
// It links libcuda, so a binary that imports it cannot start without a driver. It is therefore a module of
// its own, and needs the build tag gorgonia, cgo, and CUDA 12's headers.
package gorgonia
