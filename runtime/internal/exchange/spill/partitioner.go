package spill

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// Partitioner puts rows into the row sets of a route. Goroutines may share it.
type Partitioner struct {
	Parts []RowSet
	// Added, if set, counts the bytes of the rows that it keeps.
	Added *atomic.Int64

	store *Store
	route Route
	// offered is the route that AddPacked's rows have followed. For a collector it may be any.
	offered Route
	bounds  *vec.Builder
	mu      sync.Mutex
}

// NewPartitioner starts with empty row sets.
func (s *Store) NewPartitioner(route Route) (*Partitioner, error) {
	partitioner := &Partitioner{Parts: make([]RowSet, max(route.Parts, 1)), store: s, route: route, offered: route}
	if route.Bounds == nil {
		return partitioner, nil
	}
	bounds, err := Decode(route.Bounds)
	if err != nil {
		return nil, err
	}
	partitioner.bounds = vec.From(bounds)
	return partitioner, nil
}

// NewCollector returns a partitioner with one row set, which keeps batches in order.
func (s *Store) NewCollector() *Partitioner { return &Partitioner{Parts: make([]RowSet, 1), store: s} }

// NewCollectorFor returns a collector whose rows are likely to be split by a route, or by one with fewer partitions.
// A device sorts them into buckets as they leave it, so that Split need not read them.
func (s *Store) NewCollectorFor(route Route) *Partitioner {
	collector := s.NewCollector()
	collector.offered = route
	return collector
}

// Add takes over a batch.
func (p *Partitioner) Add(batch *column.Batch) error {
	if len(p.Parts) == 1 && p.route.Filter == nil {
		return p.put(0, batch)
	}
	return p.partition([]*column.Batch{batch})
}

// Route returns the one for AddPacked.
func (p *Partitioner) Route() Route { return p.offered }

// AddPacked takes over an encoded batch of one partition's rows.
func (p *Partitioner) AddPacked(part int, size Size, packed []byte) error {
	block, err := p.store.PutPacked(size, packed)
	if err != nil {
		return err
	}
	block.bucket = bucket{part: part, parts: p.offered.Parts, keys: p.offered.Keys, seed: p.offered.Seed}
	p.append(min(part, len(p.Parts)-1), block)
	return nil
}

func (p *Partitioner) put(part int, batch *column.Batch) error {
	if batch.Rows == 0 {
		return nil
	}
	block, err := p.store.Put(batch)
	if err == nil {
		p.append(part, block)
	}
	return err
}

func (p *Partitioner) append(part int, block Block) {
	if p.Added != nil {
		p.Added.Add(block.Bytes)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Parts[part] = append(p.Parts[part], block)
}

// partition makes one block of each partition's rows in some batches.
func (p *Partitioner) partition(batches []*column.Batch) error {
	chosen, totals := make([][][]int32, len(batches)), make([]int, len(p.Parts))
	sources := make([]*vec.Builder, len(batches))
	for i, batch := range batches {
		sources[i] = vec.From(batch)
		chosen[i] = p.choose(sources[i])
		for part, rows := range chosen[i] {
			totals[part] += len(rows)
		}
	}
	for part, total := range totals {
		if total == 0 {
			continue
		}
		gathered := sources[0].Empty(total)
		for i, source := range sources {
			gathered.AppendAt(source.Fields, chosen[i][part])
		}
		if err := p.put(part, gathered.Batch()); err != nil {
			return err
		}
	}
	return nil
}

// choose lists each partition's rows of a batch.
func (p *Partitioner) choose(batch *vec.Builder) [][]int32 {
	parts, counts := make([]uint64, batch.Rows), make([]int, len(p.Parts)+1) // the last is for those that are dropped
	p.route.assign(parts, batch, p.bounds)
	for _, part := range parts {
		counts[part]++
	}
	chosen, room := make([][]int32, len(counts)), make([]int32, batch.Rows)
	for part, count := range counts {
		chosen[part] = room[:0:count]
		room = room[count:]
	}
	for row, part := range parts {
		chosen[part] = append(chosen[part], int32(row))
	}
	return chosen[:len(p.Parts)]
}

// BlockBytes is about the most that a block should hold. All cores may have one in hand, outside the ledger.
func (s *Store) BlockBytes() int64 {
	return min(max(s.Account.Limit()/8/int64(runtime.GOMAXPROCS(0)), 256<<10), 4<<20)
}

// Split copies a row set's rows into the partitions of a route, on every core. If consume is set, it frees the row set as it goes.
func (s *Store) Split(ctx context.Context, set RowSet, route Route, consume bool) ([]RowSet, error) {
	partitioner, err := s.NewPartitioner(route)
	if err != nil {
		return nil, err
	}
	var mixed RowSet
	for _, block := range set {
		part, isKnown := route.partOf(block.bucket)
		if !isKnown {
			mixed = append(mixed, block)
			continue
		}
		if !consume {
			block.free = nil
		}
		partitioner.append(part, block)
	}
	return partitioner.Parts, s.eachChunk(ctx, mixed, func(chunk RowSet, batches []*column.Batch) error {
		if consume {
			chunk.Free()
		}
		return partitioner.partition(batches)
	})
}

// eachChunk reads a row set on every core, a few blocks at a time.
func (s *Store) eachChunk(ctx context.Context, set RowSet, visit func(RowSet, []*column.Batch) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, chunk := range set.Chunks(func(size Size) bool { return size.Bytes <= s.BlockBytes() }) {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			batches, err := chunk.Batches()
			if err != nil {
				return err
			}
			return visit(chunk, batches)
		})
	}
	return workers.Wait()
}
