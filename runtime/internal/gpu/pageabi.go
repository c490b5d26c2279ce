package gpu

import (
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// These mirror the structs of the kernels that decompress and decode pages, as abi.go does the others.

type decodeStatus struct{ damage, hasNulls uint64 }

// damages is indexed by Damage.
var damages = []error{1: errBadCompression, scan.ErrBadRuns, scan.ErrShortPage, scan.ErrBadIndex, scan.ErrOutOfRange, scan.ErrNull}

type packedPage struct {
	source, target, scratch             cuda.Ptr
	sourceSize, targetSize, scratchSize int64
	owner                               int64
}

const (
	noLevels = iota
	inlineLevels
	separateLevels
)

type page struct {
	body                 cuda.Ptr
	bodySize, levelsKind int64
	levels               cuda.Ptr
	levelsSize           int64
	storage, storedWidth int64
	indexed              int64
	dictionary           cuda.Ptr
	dictionarySize       int64

	skip, rows int64
	values     cuda.Ptr
	width      int64
	valid      cuda.Ptr
	owner      int64
}

type pageArgs struct{ pages, status cuda.Ptr }
