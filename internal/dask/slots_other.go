//go:build !unix

package dask

import "errors"

func mapShared(int, int) ([]byte, error) { return nil, errors.ErrUnsupported }
