package spill

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// Filter is a Bloom filter of the hashes of a route. A hash has three bits in one word, and words are in the order of
// hashes. So where there are as many words for each partition, a partition's rows touch only its own.
type Filter []uint64

// FilterWords returns the size of a filter for some rows that takes at most so many bytes. It is 0 if that would drop too few.
func FilterWords(rows, mostBytes int64) int64 {
	const bestRowsPerWord, mostRowsPerWord = 4, 16
	words := min(rows/bestRowsPerWord+1, mostBytes/8)
	if words*mostRowsPerWord < rows {
		return 0
	}
	return words
}

func bitsOf(hash uint64) uint64 { return 1<<(hash%64) | 1<<(hash>>6%64) | 1<<(hash>>12%64) }

func (f Filter) mayHave(hash uint64) bool {
	wanted := bitsOf(hash)
	return f[scale(hash, len(f))]&wanted == wanted
}

// AddToFilter adds the keys of some rows to a route's filter, on every core.
func (s *Store) AddToFilter(ctx context.Context, route Route, set RowSet) error {
	return s.eachChunk(ctx, keysOf(set, route.Keys), func(_ RowSet, batches []*column.Batch) error {
		for _, batch := range batches {
			hashes := make([]uint64, batch.Rows)
			route.hash(hashes, vec.From(batch))
			for _, hash := range hashes {
				atomic.OrUint64(&route.Filter[scale(hash, len(route.Filter))], bitsOf(hash))
			}
		}
		return nil
	})
}

// keysOf returns a view of some rows that may have only their first fields.
func keysOf(set RowSet, keys int) RowSet {
	view := slices.Clone(set)
	for i, block := range set {
		if block.Packed == nil {
			continue
		}
		view[i] = Block{Size: block.Size, Read: func() (*column.Batch, error) {
			encoded, err := block.Packed()
			if err != nil {
				return nil, err
			}
			return decodeFirst(encoded, uint32(keys))
		}}
	}
	return view
}
