package gpu

import (
	"unsafe"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
)

// These mirror the device's structs of the same names, whose members are all 8 bytes wide.

// From base.cuh, launch.cuh, scratch.cuh, tile.cuh, groups.cuh and table.cuh.
const (
	blockThreads = 256
	warpThreads  = 32
	blockWarps   = blockThreads / warpThreads
	maxTileRows  = 512
	cursorBytes  = 16
	inlineBytes  = ptx.InlineBytes
	localCells   = 2048

	needsRows    = 1
	needsArena   = 2
	needsHash    = 4
	needsScratch = 8

	leastChunk = 64
)

type status struct {
	failure, needs                   uint64
	rows, arenaUsed, largestRefused  int64
	walked                           int64
	leastKey, greatestKey            uint64
	scratchUsed, largestRefusedChunk int64
}

type sink struct {
	rows      cuda.Ptr
	capacity  int64
	arena     cuda.Ptr
	arenaSize int64
	borrows   int64

	slots                          cuda.Ptr
	slotMask, hashMask             uint64
	directSlots, leastDirectKey    int64
	settled, localGroups, replicas int64

	cutoff cuda.Ptr
}

type columnData struct{ values, valid, dictionary cuda.Ptr }

type scratchArena struct {
	bytes   cuda.Ptr
	size    int64
	refused cuda.Ptr
}

type launchArgs struct {
	status, segments           cuda.Ptr
	segmentCount, segmentWords int64
	tileRows                   int64
	cancelled, cursors         cuda.Ptr
	resuming                   int64
	sink                       sink
	scratch                    scratchArena
}

type index struct {
	rows, filter, heads cuda.Ptr
	positions           int64
	base                uint64
	headShift           int64
}

// From the kernels folder.

type indexArgs struct {
	index           index
	rowWords, count int64
}

const (
	sortTile   = 1024
	mergeStep  = 8
	entryBytes = 16
)

type sortKey struct{ word, mask, flip, isText uint64 }

type sortArgs struct {
	rows              cuda.Ptr
	rowWords, count   int64
	keys              cuda.Ptr
	keyCount          int64
	varying, from, to cuda.Ptr
	run               int64
}

type gatherArgs struct {
	rows     cuda.Ptr
	rowWords int64
	entries  cuda.Ptr
	count    int64
	to       cuda.Ptr
}

type textRows struct {
	rows            cuda.Ptr
	rowWords, count int64
	textWords       cuda.Ptr
	textCount       int64
}

type packArgs struct {
	textRows
	arena, used cuda.Ptr
}

type hashArgs struct {
	textRows
	keyWords int64
	hashMask uint64
}

type marksArgs struct {
	rows            cuda.Ptr
	rowWords, count int64
	to              cuda.Ptr
}

type rehashArgs struct {
	sink            sink
	rowWords, count int64
	hasValidity     int64
}

type narrowArgs struct {
	from            cuda.Ptr
	fromWidth, rows int64
	to              cuda.Ptr
	toWidth         int64
	neededWidth     cuda.Ptr
}

// wordsOf and bytesOf view the memory of the structs above.
func wordsOf[T any](values ...T) []uint64 { return view[uint64](values) }
func bytesOf[T any](values ...T) []byte   { return view[byte](values) }

func view[To, From any](values []From) []To {
	var from From
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(from))/int(unsafe.Sizeof(to)))
}

// constWords returns a value as the two words of a Param or of a List's element. A long string
// points to text, where its bytes must be.
func constWords(c ir.Const, text cuda.Ptr) []uint64 {
	if c.Rep != ir.Str {
		return []uint64{c.Bits.Lo, uint64(c.Bits.Hi)}
	}
	words := make([]uint64, 2)
	putText(words, c.Str, text)
	return words
}

// putText writes a string over two words of zeros.
func putText(words []uint64, s string, address cuda.Ptr) {
	words[0] = uint64(len(s))
	if copy(bytesOf(words[:2]...)[4:], s); len(s) > inlineBytes {
		words[1] = uint64(address)
	}
}

func at(base cuda.Ptr, offset int64) cuda.Ptr { return base + cuda.Ptr(offset) }

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

func roundUp(a, b int64) int64 { return ceilDiv(a, b) * b }
