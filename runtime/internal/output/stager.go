package output

import (
	"cmp"
	"crypto/rand"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	parquet "github.com/gqc-dev/gqc/runtime/internal/format/parquet/writer"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// stager turns rows into files in a stage. The outputs of its queue for dealing are the only ones to touch
// the partitions' waiting rows, and those of its queue for row groups the only ones to touch their files.
type stager struct {
	pool     *format.Pool
	layout   Layout
	spellers []partitionKey
	check    func(partition string) error // is asked once for each

	dealer  dealer
	undealt *format.Gatherer
	dealing *format.Queue
	started bool

	partitions map[string]*partition // by identity
	count      atomic.Int64          // of the partitions, for the query's goroutine
	limit      format.BundleLimit    // of a row group
	// waitingBytes is what the partitions' waiting rows take in memory.
	waitingBytes int64
	held         memory.Holding
	spool        spool

	rowGroups *format.Queue
	parts     *partWriter
}

// partition is one folder's next row group, and its last file.
type partition struct {
	// waiting has the rows that follow those in spooled, and counts both.
	waiting format.Bundle
	spooled block
	part    part
}

// partitionBytes is about what a partition takes beside its rows.
const partitionBytes = 512

func newStager(pool *format.Pool, in stage, fields []ir.Field, layout Layout, check func(partition string) error) *stager {
	fields = format.UniqueNames(fields)
	s := &stager{pool: pool, layout: layout, check: check, partitions: map[string]*partition{}, held: pool.Holding()}
	s.dealer = dealer{fields: fields, keys: layout.Keys}
	for i := range fields {
		if !slices.Contains(layout.Keys, i) {
			s.dealer.values = append(s.dealer.values, i)
		}
	}
	for _, field := range pick(fields, layout.Keys) {
		s.spellers = append(s.spellers, newPartitionKey(field))
	}
	s.undealt = pool.NewGatherer(s.dealLimit(), s.submitDeal)
	s.dealing = pool.NewQueue(2*pool.Cores(), pool.Share(32, 1<<30))

	prefix := filepath.Join(in.folder, rand.Text()) // workers share the stage
	encoder := parquet.NewEncoder(pool, pick(fields, s.dealer.values), layout.Options)
	s.spool.path = prefix + ".spool"
	s.parts = newPartWriter(in, prefix, encoder, layout.MaxFileSize)
	s.rowGroups = encoder.NewQueue()
	s.limit = encoder.Limit()
	// A file ends when the next row group does not fit, so this fills it to three quarters at least.
	s.limit.Bytes = min(s.limit.Bytes, s.parts.limit/4)
	return s
}

// dealLimit deals rows that fit a core's cache, but more of them where the pieces would be tiny.
func (s *stager) dealLimit() format.BundleLimit {
	const least, perPartition, most = 1 << 20, 32 << 10, 16 << 20
	return format.BundleLimit{Rows: math.MaxInt32, Bytes: min(max(least, perPartition*s.count.Load()), s.pool.Share(128, most))}
}

func (s *stager) write(batch *column.Batch) error {
	if len(s.layout.Keys) == 0 {
		return s.add([]piece{{rows: batch}})
	}
	s.undealt.Limit.Bytes = s.dealLimit().Bytes
	err := s.undealt.Write(batch)
	if err == nil && !s.started { // so that a partition that is refused from the start costs no work
		s.started = true
		err = s.undealt.Flush()
	}
	return err
}

func (s *stager) submitDeal(bundle format.Bundle) error {
	var pieces []piece
	deal := func(int) error {
		pieces = s.dealer.deal(column.Concat(bundle.Unload()))
		return nil
	}
	return s.dealing.Submit(format.Task{
		Bytes:  bundle.Held() + bundle.Bytes,
		Encode: func() error { return s.pool.Each(1, bundle.Bytes, deal) },
		Output: func() error { return s.add(pieces) },
	})
}

// add puts pieces in their partitions, and starts the row groups that they fill.
func (s *stager) add(pieces []piece) error {
	for _, piece := range pieces {
		p, err := s.partitionOf(piece)
		for rest := piece.rows; err == nil && rest != nil; {
			s.waitingBytes -= p.waiting.Held()
			rest = p.waiting.Fill(rest, s.limit)
			s.waitingBytes += p.waiting.Held()
			if p.waiting.IsFull(s.limit) {
				err = s.submitRowGroup(p, false)
			}
		}
		if err != nil {
			return err
		}
	}
	hasRoom := s.countMemory() || s.waitingBytes < format.LeastHeld
	if hasRoom && s.waitingBytes <= s.pool.Share(12, 1<<30) {
		return nil
	}
	return s.spill()
}

// countMemory is false if the query has no room for what the partitions hold.
func (s *stager) countMemory() bool {
	return s.held.Set(s.waitingBytes+partitionBytes*int64(len(s.partitions))) == nil
}

func (s *stager) partitionOf(piece piece) (*partition, error) {
	p := s.partitions[piece.identity]
	if p != nil {
		return p, nil
	}
	p = &partition{part: part{folder: "."}}
	for i, key := range piece.keys {
		name, err := s.spellers[i].folder(key, piece.first)
		if err != nil {
			return nil, err
		}
		p.part.folder = path.Join(p.part.folder, name)
	}
	s.partitions[piece.identity] = p
	s.count.Add(1)
	if len(piece.keys) == 0 {
		return p, nil
	}
	return p, s.check(p.part.folder)
}

// spill moves the waiting rows of the largest partitions to the spool, until half of all are there.
func (s *stager) spill() error {
	largest := slices.SortedFunc(maps.Values(s.partitions), func(a, b *partition) int { return cmp.Compare(b.waiting.Held(), a.waiting.Held()) })
	var chosen int
	var bytes int64
	for ; 2*bytes < s.waitingBytes; chosen++ {
		bytes += largest[chosen].waiting.Held()
	}
	blocks := make([][]byte, chosen)
	err := s.pool.Each(chosen, bytes, func(i int) error {
		blocks[i] = encodeBlock(largest[i].spooled, largest[i].waiting.Unload())
		return nil
	})
	for i := 0; i < chosen && err == nil; i++ {
		largest[i].spooled, err = s.spool.add(blocks[i])
	}
	s.waitingBytes -= bytes
	s.countMemory()
	return err
}

// submitRowGroup starts a row group of the partition's rows, if it has any. After the last, its file is ended.
func (s *stager) submitRowGroup(p *partition, isLast bool) error {
	bundle, spooled := p.waiting, p.spooled
	p.waiting, p.spooled = format.Bundle{}, block{}
	s.waitingBytes -= bundle.Held()
	s.countMemory()

	var batches []*column.Batch
	var group *parquet.RowGroup
	encode := func() (err error) {
		if bundle.Rows == 0 {
			return nil
		}
		batches, err = s.spool.read(spooled)
		if err != nil {
			return err
		}
		batches = append(batches, bundle.Unload()...)
		group, err = s.parts.encoder.Encode(batches)
		return err
	}
	output := func() error {
		if group == nil {
			return s.parts.end(&p.part)
		}
		return s.parts.add(&p.part, group, batches, isLast)
	}
	return s.rowGroups.Submit(format.Task{Bytes: bundle.Bytes + s.parts.encoder.Workload(bundle.Bytes), Encode: encode, Output: output})
}

// finish writes every file. A result without rows still gets one, which says what its columns are.
func (s *stager) finish() ([]commit.File, error) {
	if err := s.undealt.Flush(); err != nil {
		return nil, err
	}
	if err := s.dealing.Wait(); err != nil {
		return nil, err
	}
	if len(s.partitions) == 0 { // there is no folder to name the keys, so the file has them
		fields := pick(s.dealer.fields, slices.Concat(s.dealer.values, s.dealer.keys))
		if err := s.parts.addEmpty(parquet.NewEncoder(s.pool, fields, s.layout.Options)); err != nil {
			return nil, err
		}
	}
	byFolder := func(a, b *partition) int { return cmp.Compare(a.part.folder, b.part.folder) }
	for _, p := range slices.SortedFunc(maps.Values(s.partitions), byFolder) {
		if err := s.submitRowGroup(p, true); err != nil {
			return nil, err
		}
	}
	if err := s.rowGroups.Wait(); err != nil {
		return nil, err
	}
	return s.parts.finish()
}

// close may be called once the pool is closed.
func (s *stager) close() {
	_, _ = s.parts.finish()
	s.spool.close()
}
