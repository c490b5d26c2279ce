package cpu

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// chunkRows is how many rows each part of a resident column has, but the last of a segment.
const chunkRows = 64 * vectorRows

// residentColumn is one segment of a column, at its type's true width.
type residentColumn struct {
	chunks []column.Column
	// account has been charged its size.
	account *memory.Account
	size    int64
}

func (c *residentColumn) Bytes() int64 { return c.size }
func (c *residentColumn) Free()        { c.account.Give(c.size) }

// residentCache is the columns that the in-memory executor keeps between jobs. Its one tier is the host's memory.
type residentCache struct {
	*cache.Resident[*residentColumn]
	tier    *cache.Tier[*residentColumn]
	account *memory.Account
}

// The cache's types, for the CPU's columns.
type (
	cachedScan    = cache.Scan[*residentColumn]
	cachedSegment = cache.Segment[*residentColumn]
	cacheLack     = cache.Lack[*residentColumn]
)

// bytesPerSegmentRow makes segments so short that the one that is being read is a small part of the memory.
const bytesPerSegmentRow = 512

func newResidentCache(host *memory.Ledger) *residentCache {
	c := &residentCache{Resident: cache.NewResident[*residentColumn](host.Limit / bytesPerSegmentRow), account: host.Open()}
	c.tier = c.AddTier(c.account)
	return c
}

// openResident loads the segments that have some splits, as far as there is room. The scan must be closed.
func (r *run) openResident(ctx context.Context, s *ir.TableScan, splits []table.Split) (*cachedScan, error) {
	var firstRows []int64
	for _, split := range splits {
		firstRows = append(firstRows, split.FirstRow)
	}
	slices.Sort(firstRows)
	resident := r.executor.resident
	scan, err := resident.Open(r.job.Tables[s.Table], s.Columns, func(segment *cachedSegment) bool {
		i, _ := slices.BinarySearch(firstRows, segment.FirstRow)
		return i < len(firstRows) && segment.Has(firstRows[i])
	})
	if err != nil {
		return nil, err
	}
	err = scan.Fill(ctx, func(lacks []cacheLack) error { return r.loadAll(ctx, scan, lacks) }, resident.tier)
	if err != nil {
		scan.Close()
		return nil, err
	}
	return scan, nil
}

// residentTasks reads each split from its segment, or from its file if the segment lacks a column.
func (r *run) residentTasks(ctx context.Context, scan *cachedScan, splits []table.Split, vector int) iter.Seq2[task, error] {
	return func(yield func(task, error) bool) {
		for left := splits; len(left) > 0; {
			segment := scan.SegmentOf(left[0].FirstRow)
			count := 1
			for count < len(left) && segment.Has(left[count].FirstRow) {
				count++
			}
			for t, err := range r.segmentTasks(ctx, scan.Fields, segment, left[:count], vector) {
				if !yield(t, err) {
					return
				}
			}
			left = left[count:]
		}
	}
}

// segmentTasks holds the columns only while it hands out their tasks, so that the rest of a scan gives way to its state.
// The last tasks may outlast an eviction, which is safe since the garbage collector does the freeing.
func (r *run) segmentTasks(ctx context.Context, fields []ir.Field, segment *cachedSegment, splits []table.Split, vector int) iter.Seq2[task, error] {
	return func(yield func(task, error) bool) {
		var columns []*residentColumn
		var bytes int64
		for _, column := range segment.Columns {
			held := r.executor.resident.tier.Use(column)
			if held == nil {
				r.fileTasks(ctx, splits, fields)(yield)
				return
			}
			defer held.Release()
			columns = append(columns, held.Data)
			bytes += held.Data.size
		}
		share := float64(table.Rows(splits)) / float64(segment.Rows)
		r.job.Counters.HostCacheBytes.Add(int64(share * float64(bytes)))
		blocks := appendBlocks(nil, segment.FirstRow, batchesOf(columns, segment.Rows)...)
		splitTasks(splits, blocks, vector)(yield)
	}
}

func batchesOf(columns []*residentColumn, rows int64) (batches []*column.Batch) {
	for first := int64(0); first < rows; first += chunkRows {
		batch := &column.Batch{Rows: int(min(chunkRows, rows-first))}
		for _, c := range columns {
			batch.Columns = append(batch.Columns, c.chunks[len(batches)])
		}
		batches = append(batches, batch)
	}
	return batches
}

// errTooLarge is for a segment whose columns would leave a query too little memory to use them.
var errTooLarge = errors.New("the segment is too large to keep")

// loadAll stops at the first segment that there is no room for. The others stay in their files.
func (r *run) loadAll(ctx context.Context, scan *cachedScan, lacks []cacheLack) error {
	ctx, stop := r.readingOn(ctx, scan, lacks)
	defer stop()
	for _, lack := range lacks {
		loaded, err := r.load(ctx, lack.Segment, lackedFields(scan, lack))
		switch {
		case errors.Is(err, errTooLarge):
			lack.MarkTooLarge()
		case errors.Is(err, memory.ErrLimit):
			return nil
		case err != nil:
			return err
		case !r.executor.resident.keep(lack, loaded):
			return nil
		}
	}
	return nil
}

// keep takes over a segment's new columns, and reports whether there was room for all.
func (c *residentCache) keep(lack cacheLack, loaded []*residentColumn) (keptAll bool) {
	keptAll = true
	for i, data := range loaded {
		column := lack.Segment.Columns[lack.Columns[i]]
		if c.tier.Admit(column, data.size) {
			c.tier.Put(column, data)
		} else {
			data.Free()
			keptAll = false
		}
	}
	return keptAll
}

// load decodes some columns of a segment, on every core.
func (r *run) load(ctx context.Context, segment *cachedSegment, fields []ir.Field) ([]*residentColumn, error) {
	splits, err := segment.Splits(fields)
	if err != nil {
		return nil, err
	}
	maxBytes := r.job.Host.Limit() / 2
	if leastBytes(splits, fields) > float64(maxBytes) {
		return nil, errTooLarge
	}
	if err := table.ConfirmRows(ctx, splits); err != nil {
		return nil, err
	}
	l := newLoader(r.executor.resident.account, fields, maxBytes)
	pool := r.newPool(func() (*worker, error) { return &worker{run: r}, nil })
	pool.Ahead = 128
	pool.Work = func(ctx context.Context, w *worker, t task, output func(*column.Batch) error) error {
		return t.read(ctx, w, func(batch *column.Batch, _, _ int) error { return output(ownedCopy(batch, w.gaps, fields)) })
	}
	err = pool.Run(ctx, r.fileTasks(ctx, splits, fields), l.add)
	for _, w := range pool.Workers {
		w.close()
	}
	if err == nil {
		err = l.endChunk()
	}
	l.held.Release()
	for i := 0; i < len(l.columns) && err != nil; i++ {
		l.columns[i].Free()
	}
	return l.columns, err
}

// leastBytes is about the least that some columns take once they are loaded.
func leastBytes(splits []table.Split, fields []ir.Field) (total float64) {
	for _, split := range splits {
		for i := range fields {
			total += float64(max(split.Rows(), split.Chunk(i).RawSize))
		}
	}
	return total
}

// ownedCopy returns each column's values and then its validity, as arrays of machine types.
func ownedCopy(batch *column.Batch, deleted gaps, fields []ir.Field) *column.Batch {
	owned := &column.Batch{Rows: batch.Rows - len(deleted)}
	var live []int32 // nil for all
	if len(deleted) > 0 {
		live = make([]int32, owned.Rows)
		deleted.selectLive(live, 0, batch.Rows)
	}
	for i, c := range batch.Columns {
		values, valid := vec.New(fields[i].Type.Rep(), owned.Rows), make(column.Array[bool], owned.Rows)
		values.Load(c.Values, 0, live)
		if texts, ok := values.(*vec.Of[string]); ok {
			column.Own(texts.Values)
		}
		if live == nil {
			c.CopyValidity(valid, 0)
		} else {
			c.GatherValidity(valid, 0, live)
		}
		owned.Columns = append(owned.Columns, column.Column{Values: values.Array(owned.Rows)}, column.Column{Values: valid})
	}
	return owned
}

// loader gathers owned copies into chunks, since columns that are loaded apart must still end at the same rows.
type loader struct {
	fields  []ir.Field // all nullable, as the copies are
	columns []*residentColumn
	// waiting is the rows of the next chunk, and held their memory.
	waiting *vec.Builder
	held    memory.Holding
	// room is what the columns may still take.
	room int64
}

func newLoader(account *memory.Account, fields []ir.Field, room int64) *loader {
	l := &loader{fields: slices.Clone(fields), held: memory.Holding{Account: account}, room: room}
	for i := range l.fields {
		l.fields[i].Nullable = true
		l.columns = append(l.columns, &residentColumn{account: account})
	}
	l.waiting = vec.NewBuilder(ir.ResultReps(l.fields))
	return l
}

func (l *loader) add(batch *column.Batch) error {
	for batch.Rows > 0 {
		n := min(batch.Rows, chunkRows-l.waiting.Rows)
		for i, field := range vec.From(batch.Slice(0, n)).Fields {
			l.waiting.Fields[i].Adopt(field)
		}
		l.waiting.Rows += n
		err := l.held.Set(l.waiting.Bytes())
		if err == nil && l.waiting.Rows == chunkRows {
			err = l.endChunk()
		}
		if err != nil {
			return err
		}
		batch = batch.Slice(n, batch.Rows)
	}
	return nil
}

func (l *loader) endChunk() error {
	if l.waiting.Rows == 0 {
		return nil
	}
	chunk, err := column.Result(l.fields, l.waiting.Batch())
	if err != nil {
		return err
	}
	l.waiting = l.waiting.Empty(0)
	l.held.Release()
	for i, c := range l.columns {
		size := chunk.Columns[i].Bytes(chunk.Rows)
		l.room -= size
		if l.room < 0 {
			return errTooLarge
		}
		if err := c.account.Take(size); err != nil {
			return err
		}
		c.chunks = append(c.chunks, chunk.Columns[i])
		c.size += size
	}
	return nil
}
