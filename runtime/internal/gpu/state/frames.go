package state

import (
	"math"
	"math/bits"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

var (
	treeKinds = map[ir.SummaryKind]abi.Kind{
		ir.Total:     abi.KindTotal,
		ir.WideTotal: abi.KindWideSum,
		ir.Lowest:    abi.KindLowest,
		ir.Highest:   abi.KindHighest,
		ir.Comoment:  abi.KindComoment,
	}
	summaryReps = map[ir.Rep]abi.Rep{ir.I64: abi.RepNarrow, ir.I128: abi.RepWide, ir.F64: abi.RepReal, ir.Str: abi.RepText}
)

func isFlags(m ir.Summary) bool { return m.Kind == ir.Trues || m.Kind == ir.Starts }

// summarise builds the summaries of a sorted state with frames.
func (set *Set) summarise(s *State) {
	summaries := s.declared.Frames.Summaries
	trees := set.allocateForest(s)
	var reasons []abi.FlagReason
	for i, m := range summaries {
		switch {
		case isFlags(m):
			reasons = append(reasons, flagReasons(s, m, trees[i].Nodes)...)
		case m.Kind == ir.Ordering:
			set.buildOrdering(s, trees[i])
		default:
			set.buildTree(s, i, trees[i].Nodes)
		}
	}
	if len(reasons) > 0 {
		set.buildFlags(s, reasons)
	}
}

func forestOf(s *State) abi.Forest {
	return abi.Forest{Rows: s.rows, RowWords: s.rowWords(), Count: s.count}
}

// allocateForest makes one buffer: an abi.Forest, an abi.Tree for each summary, and then the summaries' nodes.
func (set *Set) allocateForest(s *State) []abi.Tree {
	const alignment = 128
	summaries := s.declared.Frames.Summaries
	size := abi.SizeOf[abi.Forest]() + int64(len(summaries))*abi.SizeOf[abi.Tree]()
	offsets := make([]int64, len(summaries))
	for i, m := range summaries {
		offsets[i] = device.RoundUp(size, alignment)
		size = offsets[i] + summaryBytes(s, m)
	}
	s.forest = set.queue.Alloc(size)

	trees := make([]abi.Tree, len(summaries))
	for i, m := range summaries {
		// The last field says whether a row counts.
		flag := s.layout.Fields[m.Fields[len(m.Fields)-1]]
		trees[i] = abi.Tree{Nodes: device.At(s.forest, offsets[i]), FlagWord: int64(flag.Word), FlagMask: 1 << flag.Bit}
		for field := range min(len(m.Fields), len(trees[i].Words)) {
			trees[i].Words[field] = int64(s.layout.Fields[m.Fields[field]].Word)
		}
	}
	set.queue.UploadTo(s.forest, append(abi.Bytes(forestOf(s)), abi.Bytes(trees...)...))
	return trees
}

func summaryBytes(s *State, m ir.Summary) (size int64) {
	if isFlags(m) {
		return 8*cellCount(s) + 4*s.count
	}
	if m.Kind == ir.Ordering {
		return 8 * (s.count + orderingLevels(s)*cellCount(s))
	}
	for _, items := range levelItems(s.count) {
		size += 2 * device.RoundUp(items, abi.Fan) * nodeBytes(s, m)
	}
	return size
}

func nodeBytes(s *State, m ir.Summary) int64 {
	switch {
	case m.Kind == ir.Comoment:
		return 32
	case m.Rep(s.declared.Fields) == ir.I128:
		return 16
	}
	return 8
}

// levelItems counts the items in each level of a tree over some rows.
func levelItems(rows int64) []int64 {
	levels := []int64{rows}
	for rows > abi.Fan {
		rows = device.CeilDiv(rows, abi.Fan)
		levels = append(levels, rows)
	}
	return levels
}

func (set *Set) buildTree(s *State, index int, nodes cuda.Ptr) {
	m := s.declared.Frames.Summaries[index]
	args := abi.MergeArgs{
		Forest:   s.forest,
		Tree:     int64(index),
		Kind:     treeKinds[m.Kind],
		Rep:      summaryReps[s.declared.Fields[m.Fields[0]]],
		Prefixes: nodes,
	}
	for _, items := range levelItems(s.count) {
		args.Items = items
		set.queue.LaunchOver("summarise.cu", "merge_nodes", items, abi.Words(args))
		arrayBytes := device.RoundUp(items, abi.Fan) * nodeBytes(s, m)
		args.Below = device.At(args.Prefixes, arrayBytes)
		args.Prefixes = device.At(args.Below, arrayBytes)
	}
}

func cellCount(s *State) int64 { return s.count/abi.Warp + 1 }

func flagReasons(s *State, m ir.Summary, cells cuda.Ptr) (reasons []abi.FlagReason) {
	for _, field := range m.Fields {
		reasons = append(reasons, changesOf(s.layout.Fields[field])...)
	}
	if m.Kind == ir.Trues {
		reasons[0].Test = abi.FlagTestIsSet
	}
	reasons[len(reasons)-1].Cells = cells
	return reasons
}

func changesOf(place ptx.Place) []abi.FlagReason {
	reason := abi.FlagReason{Test: abi.FlagTestHasChanged, Word: int64(place.Word), Mask: math.MaxUint64}
	switch place.Rep {
	case ir.Bool:
		reason.Mask = 1 << place.Bit
	case ir.Str:
		reason.Test = abi.FlagTestTextHasChanged
	case ir.I128:
		high := reason
		high.Word++
		return []abi.FlagReason{reason, high}
	}
	return []abi.FlagReason{reason}
}

func (set *Set) buildFlags(s *State, reasons []abi.FlagReason) {
	q := set.queue
	flagging := abi.FlagRowsArgs{Forest: forestOf(s), Reasons: q.Upload(abi.Bytes(reasons...)), ReasonCount: int64(len(reasons))}
	q.LaunchOver("summarise.cu", "flag_rows", s.count+1, abi.Words(flagging))

	for _, reason := range reasons {
		if reason.Cells != 0 {
			set.completeCells(abi.ListFlagsArgs{Cells: reason.Cells, CellCount: cellCount(s), ListsRows: 1})
		}
	}
	q.Free(flagging.Reasons)
}

// completeCells gives each cell the number of flags before it.
func (set *Set) completeCells(listing abi.ListFlagsArgs) {
	q := set.queue
	listing.ChunkCells = device.RoundUp(device.CeilDiv(listing.CellCount, maxChunks), abi.Block)
	chunks := device.CeilDiv(listing.CellCount, listing.ChunkCells)
	listing.ChunkFlags = q.Alloc(4 * chunks)
	if chunks > 1 {
		q.Launch(q.Builtin("summarise.cu", "count_chunk_flags"), chunks-1, abi.Words(listing))
	}
	q.Launch(q.Builtin("summarise.cu", "list_flags"), chunks, abi.Words(listing))
	q.Free(listing.ChunkFlags)
}

func orderingLevels(s *State) int64 { return int64(bits.Len64(uint64(s.count))) }

// buildOrdering moves the items between two buffers, so that the last level leaves them in the summary's own.
func (set *Set) buildOrdering(s *State, tree abi.Tree) {
	q := set.queue
	buffers := [2]cuda.Ptr{tree.Nodes, q.Alloc(8 * (s.count + 1))}
	args := abi.SplitArgs{Forest: forestOf(s), Word: tree.Words[0], Cells: device.At(tree.Nodes, 8*s.count)}
	for bit := orderingLevels(s) - 1; bit >= 0; bit-- {
		args.Bit, args.NextItems = bit, buffers[bit%2]
		q.LaunchOver("summarise.cu", "flag_bits", s.count+1, abi.Words(args))
		set.completeCells(abi.ListFlagsArgs{Cells: args.Cells, CellCount: cellCount(s)})
		q.LaunchOver("summarise.cu", "split_by_bit", s.count, abi.Words(args))
		args.Items, args.Cells = args.NextItems, device.At(args.Cells, 8*cellCount(s))
	}
	q.Free(buffers[1])
}
