package state

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// Segment is the rows from Begin up to End of some columns.
type Segment struct {
	Begin, End int64
	Columns    []abi.ColumnData
	// Position is that of the columns' row 0, among all the rows of the pipeline's source.
	Position int64
}

// Rows counts the segment's rows.
func (s Segment) Rows() int64 { return s.End - s.Begin }

func totalRows(segments []Segment) (rows int64) {
	for _, s := range segments {
		rows += s.Rows()
	}
	return rows
}

// splitFront takes up to maxRows rows from the front, in at most maxSegments segments that are not empty.
func splitFront(segments []Segment, maxRows int64, maxSegments int) (front, rest []Segment) {
	rest = slices.Clone(segments)
	front = make([]Segment, 0, min(len(segments), maxSegments))
	var rows int64
	for len(rest) > 0 && rows < maxRows && len(front) < maxSegments {
		taken := rest[0]
		taken.End = taken.Begin + min(taken.Rows(), maxRows-rows)
		rest[0].Begin = taken.End
		if rest[0].Rows() == 0 {
			rest = rest[1:]
		}
		if taken.Rows() > 0 {
			front = append(front, taken)
			rows += taken.Rows()
		}
	}
	return front, rest
}

// endFirst moves the last few rows to the front. A top-k then soon has a good row to beat, even
// if its input gets better all the way.
func endFirst(segments []Segment) []Segment {
	rows := totalRows(segments)
	front, end := splitFront(segments, rows-rows/64, len(segments))
	return append(end, front...)
}

// grid is how the rows of a launch are shared out among a kernel's warps.
type grid struct {
	blocks   int64
	tileRows int64
	// segments is an abi.Segment for each, followed by its columns.
	segments []uint64
}

// newGrid chooses tiles that are large, unless that would leave some warps idle.
func newGrid(k *device.Kernel, segments []Segment) grid {
	const warpsPerBlock = abi.Block / abi.Warp
	rowsPerWarp := device.CeilDiv(totalRows(segments), k.MaxBlocks*warpsPerBlock)
	g := grid{tileRows: min(device.RoundUp(rowsPerWarp, abi.Warp), abi.MaxTileRows)}
	blocksFor := func(s Segment) int64 { return device.CeilDiv(s.Rows(), g.tileRows*warpsPerBlock) }
	for _, s := range segments {
		g.blocks = min(g.blocks+blocksFor(s), k.MaxBlocks)
	}
	// Each segment starts at the block after the one where the last ended, so that short ones use all blocks.
	var firstBlock int64
	g.segments = make([]uint64, 0, len(segments)*(len(abi.Words(abi.Segment{}))+len(abi.Words(segments[0].Columns...))))
	for _, s := range segments {
		header := abi.Segment{Begin: s.Begin, End: s.End, FirstBlock: firstBlock, Position: s.Position}
		g.segments = append(g.segments, abi.Words(header)...)
		g.segments = append(g.segments, abi.Words(s.Columns...)...)
		firstBlock = (firstBlock + blocksFor(s)) % g.blocks
	}
	return g
}
