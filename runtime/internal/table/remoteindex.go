package table

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// consultRemote is Consult where each read is a request. It asks no page index, since a remote chunk is fetched
// whole, and none at all if the splits would arrive about as soon as their indexes.
func consultRemote(ctx context.Context, splits []Split, column int, c *format.Condition, options *format.IndexOptions) ([]Split, error) {
	const leastBytes = 1 << 20
	var stored int64
	for _, s := range splits {
		stored += s.StoredBytes()
	}
	if stored < leastBytes || !c.Listed || len(c.Values) > mostLookedUp {
		return splits, nil
	}
	q := &indexQuery{ctx: ctx, column: column, condition: c, kind: format.ValueIndex, options: options}
	window := &store.Window{Account: options.Account}
	left := make([][]Split, len(splits))
	isAsked := make([]bool, len(splits))
	narrow := func(i int) (err error) {
		if isAsked[i] {
			return nil
		}
		isAsked[i] = true
		// The index is asked for in one piece, once it turns out not to be in the cache.
		bytes := splits[i].File.Object.Expect(ctx, []store.Range{q.locate(splits[i])}, window)
		defer bytes.Release()
		own := *q
		own.ctx = store.Using(ctx, bytes)
		left[i], err = own.narrow(splits[i])
		return err
	}
	sample := sampleOf(splits)
	if err := forEachRequest(ctx, len(sample), func(i int) error { return narrow(sample[i]) }); err != nil {
		return nil, err
	}
	if len(slices.Concat(left...)) == len(sample) { // so none was ruled out
		return splits, nil
	}
	err := forEachRequest(ctx, len(splits), narrow)
	return slices.Concat(left...), err
}
