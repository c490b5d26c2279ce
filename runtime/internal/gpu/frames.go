package gpu

import (
	"math/bits"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// These mirror summary.cuh and summarise.cu.
type (
	forest struct {
		rows            cuda.Ptr
		rowWords, count int64
	}
	tree struct {
		nodes              cuda.Ptr
		words              [2]int64
		flagWord, flagMask uint64
	}
	mergeArgs struct {
		forest           cuda.Ptr
		tree, kind, rep  int64
		firstNode, count int64
	}
)

// summarise builds the trees of a sorted state with frames, a level at a time, in one buffer after their description.
func (r *run) summarise(s *state) {
	summaries := s.Frames.Summaries
	header := wordsOf(forest{s.rows, int64(s.layout.Words), s.count})
	offset := roundUp(8*int64(len(header)+len(summaries)*len(wordsOf(tree{}))), 32)
	rows := roundUp(s.count, 2) // which keeps 128-bit nodes aligned
	s.forest = r.alloc(offset + rows*job.SummaryBytes(s.State))
	for _, m := range summaries {
		flag := s.layout.Fields[m.Fields[len(m.Fields)-1]]
		t := tree{nodes: at(s.forest, offset), flagWord: uint64(flag.Word), flagMask: 1 << flag.Bit}
		for i, field := range m.Fields[:min(len(m.Fields), len(t.words))] {
			t.words[i] = int64(s.layout.Fields[field].Word)
		}
		header, offset = append(header, wordsOf(t)...), offset+rows*job.NodeBytes(m)
	}
	r.uploadTo(s.forest, bytesOf(header...))
	for i, m := range summaries {
		args := mergeArgs{forest: s.forest, tree: int64(i), kind: int64(m.Kind), rep: int64(s.Fields[m.Fields[0]] - ir.I64)}
		for level := bits.Len64(uint64(max(s.count-1, 0))); level > 0; level-- {
			args.firstNode = 1 << (level - 1)
			args.count = min(args.firstNode, s.count-args.firstNode)
			r.launchOver("summarise.cu", "merge_nodes", args.count, wordsOf(args))
		}
	}
}
