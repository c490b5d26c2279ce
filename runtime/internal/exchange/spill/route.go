package spill

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// Route gives each row one of Parts partitions: by its place among Bounds if there are any, and
// else by a hash of its first Keys fields. The zero Route keeps rows together.
type Route struct {
	Parts int

	Keys int
	// Seed differs at each level, so that a partition can be split again.
	Seed     uint64
	HashMask uint64
	// Filter, if any, drops most of the rows whose keys were not added to it.
	Filter Filter

	Order []ir.OrderKey
	// Bounds is an encoded batch of distinct rows, in order.
	Bounds []byte
	// Ties gives the rows that equal a bound the odd partitions to themselves. Those need no sorting.
	Ties bool
}

// bucket is one partition of a route by hash.
type bucket struct {
	part, parts, keys int
	seed              uint64
}

// partOf returns the one partition that all of a bucket's rows have, if there is such. A partition is a range
// of hashes, so those of a finer route lie within those of a coarser.
func (r Route) partOf(b bucket) (part int, ok bool) {
	if b.parts == 0 || r.Parts == 0 || b.parts%r.Parts != 0 || b.keys != r.Keys || b.seed != r.Seed || r.Bounds != nil || r.Filter != nil {
		return 0, false
	}
	return b.part / (b.parts / r.Parts), true
}

// hash sets that of each row's keys. pack.cu takes the same steps.
func (r Route) hash(hashes []uint64, batch *vec.Builder) {
	for row := range hashes {
		hashes[row] = r.FirstHash()
	}
	for _, key := range batch.Fields[:r.Keys] {
		texts, isText := key.(*vec.Of[string])
		if !isText {
			vec.HashInto(hashes, key)
			continue
		}
		for row, text := range texts.Values[:len(hashes)] {
			hashes[row] = vec.Mix(hashes[row], uint64(ir.HashText(text)))
		}
	}
	for row, hash := range hashes {
		hashes[row] = vec.Mix(hash, 0) & r.HashMask
	}
}

// FirstHash is what the keys are mixed into.
func (r Route) FirstHash() uint64 { return vec.Mix(1, r.Seed) }

// assign sets the partition of each row, which is Parts for one that the filter drops.
func (r Route) assign(parts []uint64, batch, bounds *vec.Builder) {
	if bounds != nil {
		r.assignByRange(parts, batch, bounds)
		return
	}
	r.hash(parts, batch)
	for row, hash := range parts {
		parts[row] = scale(hash, r.Parts)
		if r.Filter != nil && !r.Filter.mayHave(hash) {
			parts[row] = uint64(r.Parts)
		}
	}
}

func (r Route) assignByRange(parts []uint64, batch, bounds *vec.Builder) {
	for row := range parts {
		part, tied := sort.Find(bounds.Rows, func(i int) int { return vec.CompareRows(r.Order, batch.Fields, row, bounds.Fields, i) })
		if r.Ties {
			part = 2*part + vec.Index(tied)
		}
		parts[row] = uint64(part)
	}
}

// scale maps hashes to the numbers below n, in their order.
func scale(hash uint64, n int) uint64 {
	high, _ := bits.Mul64(hash, uint64(n))
	return high
}

// Sample returns about n rows of a row set, or nil if it has none. It takes one at random from each of n equal runs.
func Sample(set RowSet, n int) (sample *vec.Builder, err error) {
	runRows := max(set.Size().Rows/int64(n), 1)
	random := rand.New(rand.NewPCG(1, 1))
	var blockStart, runStart int64
	next := random.Int64N(runRows)
	for _, b := range set {
		var rows []int32
		for next < blockStart+b.Rows {
			rows = append(rows, int32(next-blockStart))
			runStart += runRows
			next = runStart + random.Int64N(runRows)
		}
		blockStart += b.Rows
		if len(rows) == 0 {
			continue
		}
		batch, err := b.Read()
		if err != nil {
			return nil, err
		}
		source := vec.From(batch)
		if sample == nil {
			sample = source.Empty(n)
		}
		sample.AppendAt(source.Fields, rows)
	}
	return sample, nil
}

// ByRange returns a route to about so many even ranges of the rows that were sampled.
func ByRange(sample *vec.Builder, order []ir.OrderKey, ranges int, ties bool) Route {
	compare := func(i, j int32) int { return vec.CompareRows(order, sample.Fields, int(i), sample.Fields, int(j)) }
	sorted := make([]int32, sample.Rows)
	for i := range sorted {
		sorted[i] = int32(i)
	}
	slices.SortFunc(sorted, compare)
	var chosen []int32
	for i := 1; i < ranges; i++ {
		chosen = append(chosen, sorted[i*sample.Rows/ranges])
	}
	bounds := sample.Empty(0)
	bounds.AppendAt(sample.Fields, slices.CompactFunc(chosen, func(i, j int32) bool { return compare(i, j) == 0 }))
	parts := 1 + bounds.Rows
	if ties {
		parts += bounds.Rows
	}
	return Route{Parts: parts, Order: order, Bounds: Encode(bounds.Batch()), Ties: ties}
}
