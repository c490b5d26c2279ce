package gpu

import (
	"math"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
)

// sort puts a state's rows in order, and drops those past its window. If more rows are to come,
// it also frees the dropped rows' strings, and makes the last kept row the one to beat.
func (r *run) sort(s *state, more bool) {
	kept := min(s.count, s.window.End)
	if s.count < 2 {
		s.count = kept
		return
	}
	if !more {
		s.capacity = kept
	}
	entries := r.sortedEntries(s)
	args := gatherArgs{rows: s.rows, rowWords: int64(s.layout.Words), entries: entries, count: kept, to: r.alloc(s.capacity * s.rowBytes())}
	r.launchOver("sort.cu", "gather_rows", kept, wordsOf(args))
	r.free(entries, s.rows)
	if more && s.arenaBytes() > 0 {
		packed := r.packText(s, args.to, kept)
		for _, chunk := range s.filled {
			r.free(chunk.start)
		}
		s.filled, s.arenaUsed = []extent{packed}, 0
	}
	s.rows, s.count = args.to, kept
	if more && kept > 0 {
		s.cutoff = at(s.rows, (kept-1)*s.rowBytes())
	}
}

func (r *run) sortedEntries(s *state) cuda.Ptr {
	keys := sortKeys(s)
	args := sortArgs{
		rows: s.rows, rowWords: int64(s.layout.Words), count: s.count,
		keys: r.upload(bytesOf(keys...)), keyCount: int64(len(keys)), to: r.alloc(s.count * entryBytes),
	}
	if s.count > sortTile/8 {
		args.varying, args.from = r.zeroed(8*args.keyCount), r.alloc(s.count*entryBytes)
		r.launchOver("sort.cu", "find_varying_bits", s.count, wordsOf(args))
	}
	r.launch(r.builtin("sort.cu", "sort_tiles"), ceilDiv(s.count, sortTile), wordsOf(args))
	for args.run = sortTile; args.run < s.count; args.run *= 2 {
		args.from, args.to = args.to, args.from
		r.launchOver("sort.cu", "merge_runs", ceilDiv(s.count, mergeStep), wordsOf(args))
	}
	r.free(args.keys, args.varying, args.from)
	return args.to
}

func sortKeys(s *state) (keys []sortKey) {
	const all, sign = math.MaxUint64, 1 << 63
	for _, key := range s.Order {
		place := s.layout.Fields[key.Field]
		word, flip := uint64(place.Word), uint64(0)
		if key.Descending {
			flip = all
		}
		switch place.Rep {
		case ir.Bool:
			keys = append(keys, sortKey{word, 1 << place.Bit, flip, 0})
		case ir.Str:
			keys = append(keys, sortKey{word, all, flip, 1})
		case ir.I128:
			keys = append(keys, sortKey{word + 1, all, flip ^ sign, 0}, sortKey{word, all, flip, 0})
		default:
			keys = append(keys, sortKey{word, all, flip ^ sign, 0})
		}
	}
	return keys
}
