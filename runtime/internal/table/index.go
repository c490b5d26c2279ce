package table

import (
	"context"
	"errors"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// These keep indexes from costing more than they save.
const (
	// An index is read only if its split's chunks are so many times its size.
	leastIndexRatio = 4
	// The indexes of so many splits are tried first. The others are read only if those left some rows out.
	sampledSplits = 8
	// More values than this would seldom all miss a Bloom filter.
	mostLookedUp = 64
)

// Consult returns what is left of some splits once their files' indexes have been asked for the rows that meet
// a condition on a column. An index that is damaged, or that there is no room for, leaves its split as it is.
func Consult(ctx context.Context, splits []Split, column int, c *format.Condition, options *format.IndexOptions) (_ []Split, err error) {
	if len(splits) > 0 && splits[0].isRemote() {
		return consultRemote(ctx, splits, column, c, options)
	}
	for _, kind := range []format.IndexKind{format.ValueIndex, format.PageIndex} {
		if kind == format.ValueIndex && (!c.Listed || len(c.Values) > mostLookedUp) {
			continue
		}
		q := &indexQuery{ctx: ctx, column: column, condition: c, kind: kind, options: options}
		splits, err = q.narrowAll(splits)
		if err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// indexQuery asks one kind of index.
type indexQuery struct {
	ctx       context.Context
	column    int
	condition *format.Condition
	kind      format.IndexKind
	options   *format.IndexOptions
}

// sampleOf returns the indices of the splits whose indexes are tried first. They are evenly spread, and distinct.
func sampleOf(splits []Split) []int {
	sample := make([]int, min(sampledSplits, len(splits)))
	for i := range sample {
		sample[i] = (2*i + 1) * len(splits) / (2 * len(sample))
	}
	return sample
}

func (q *indexQuery) narrowAll(splits []Split) ([]Split, error) {
	sample := slices.DeleteFunc(sampleOf(splits), func(i int) bool { return q.locate(splits[i]).Size == 0 })
	left := make(map[int][]Split, len(sample))
	var rows, rowsLeft int64
	for _, i := range sample {
		narrowed, err := q.narrow(splits[i])
		if err != nil {
			return nil, err
		}
		left[i] = narrowed
		rows += splits[i].Rows()
		rowsLeft += Rows(narrowed)
	}
	if rows-rowsLeft <= rows/(2*sampledSplits) {
		return splits, nil
	}
	all := make([][]Split, len(splits))
	err := forEachIndex(q.ctx, len(splits), func(i int) (err error) {
		narrowed, isSampled := left[i]
		if !isSampled {
			narrowed, err = q.narrow(splits[i])
		}
		all[i] = narrowed
		return err
	})
	return slices.Concat(all...), err
}

// locate gives no size if a split has no index that is worth reading.
func (q *indexQuery) locate(s Split) store.Range {
	column := &s.File.Columns[q.column]
	indexer, ok := column.Decoder.(format.Indexer)
	if !ok || s.owner.isAdapted() {
		return store.Range{}
	}
	stored := indexer.LocateIndex(column.Chunks, s.Index, q.kind)
	if stored.Size == 0 {
		return stored
	}
	// An index says nothing of NULLs, nor more of a single value than the statistics have.
	chunk := column.Chunk(s.Index)
	isMoot := chunk.Stats.AnyNull && !q.condition.Filled || chunk.Stats.Bounded && chunk.Stats.Min == chunk.Stats.Max
	if isMoot || stored.Size > chunk.Size/leastIndexRatio && stored.Size > s.StoredBytes()/leastIndexRatio {
		return store.Range{}
	}
	return stored
}

func (q *indexQuery) narrow(s Split) (left []Split, _ error) {
	index, err := q.fetch(s)
	switch {
	case err != nil:
		return nil, err
	case index.MayHold != nil && !slices.ContainsFunc(q.condition.Values, index.MayHold):
		return nil, nil
	case len(index.Pages) == 0:
		return []Split{s}, nil
	}
	// Two ranges that are close would both read the dictionaries, and the pages of other columns that span the gap.
	leastGap := s.Split.Rows() / 8
	for i := range index.Pages {
		page := &index.Pages[i]
		first, end := max(page.First, s.skipped), min(page.End, s.skipped+s.count)
		if first >= end || !q.condition.Admits(&page.Stats) {
			continue
		}
		last := len(left) - 1
		if last >= 0 && first-(left[last].skipped+left[last].count) <= leastGap {
			first = left[last].skipped
			left = left[:last]
		}
		left = append(left, s.storedSlice(first, end))
	}
	return slices.DeleteFunc(left, func(part Split) bool { return part.Rows() == 0 }), nil
}

// fetch takes an index from the cache if it is there, and else from the file.
func (q *indexQuery) fetch(s Split) (*format.Index, error) {
	stored := q.locate(s)
	if stored.Size == 0 {
		return &format.Index{}, nil
	}
	object, cache := s.File.Object, s.owner.opener.footers
	key := IndexKey{Split: s.Index, Column: s.File.Columns[q.column].Name, Kind: q.kind}
	if known := cache.GetIndex(object, key); known != nil {
		return known, nil
	}
	h, err := object.Open(q.ctx)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	index, err := s.File.Columns[q.column].Decoder.(format.Indexer).ReadIndex(h, s.Split, q.column, q.kind, q.options)
	if changed := h.Check(); changed != nil {
		return nil, changed
	}
	switch {
	case errors.Is(err, memory.ErrLimit):
		return &format.Index{}, nil
	case errors.Is(err, store.ErrDamaged) || errors.Is(err, errors.ErrUnsupported): // if it is the pages, the scan reports it
		index = &format.Index{}
	case err != nil:
		return nil, s.Wrap(q.column, err)
	}
	cache.PutIndex(object, key, index)
	return index, nil
}

// IndexKey names one of a file's indexes.
type IndexKey struct {
	Split  int
	Column string // as the file's schema has it
	Kind   format.IndexKind
}
