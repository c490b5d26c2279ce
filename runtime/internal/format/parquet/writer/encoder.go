package writer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Encoder makes row groups with one schema. Goroutines may share it.
type Encoder struct {
	pool    *format.Pool
	schema  schema
	options format.WriteOptions
}

// RowGroup is encoded rows, which have no place in a file yet.
type RowGroup struct {
	Rows   int
	chunks []chunk
}

// Size is what the row group's pages take.
func (g *RowGroup) Size() (total int64) {
	for _, c := range g.chunks {
		total += int64(len(c.data))
	}
	return total
}

// NewEncoder takes fields that have unique names, and that CheckTypes accepts.
func NewEncoder(pool *format.Pool, fields []ir.Field, options format.WriteOptions) *Encoder {
	options.Compression = cmp.Or(options.Compression, format.Snappy)
	return &Encoder{pool: pool, schema: schemaOf(fields), options: options}
}

// Limit returns where a row group ends. Its rows wait in memory until then.
func (e *Encoder) Limit() format.BundleLimit {
	const defaultRows, defaultBytes, mostBytes = 256 << 10, 64 << 20, 512 << 20
	share := 8 * (1 + e.Workload(1)) // so that a row group and the work on it fit the queue
	if e.options.RowGroupRows > 0 {
		return format.BundleLimit{Rows: e.options.RowGroupRows, Bytes: e.pool.Share(share, mostBytes)}
	}
	return format.BundleLimit{Rows: defaultRows, Bytes: e.pool.Share(share, defaultBytes)}
}

// Workload returns about how much more memory it takes to encode so many bytes of rows. The elements of
// lists may be most of those, and are copied out and given levels and codes.
func (e *Encoder) Workload(bytes int64) int64 {
	if slices.ContainsFunc(e.schema.leaves, func(l leaf) bool { return l.repetition() > 0 }) {
		return 5 * bytes
	}
	return bytes
}

// NewQueue returns a queue for row groups. It has one for each core, since a group may have only one column of any size.
func (e *Encoder) NewQueue() *format.Queue {
	return e.pool.NewQueue(e.pool.Cores()+1, e.pool.Share(8, 4<<30))
}

// Encode makes one row group of batches that have some rows.
func (e *Encoder) Encode(batches []*column.Batch) (*RowGroup, error) {
	group := &RowGroup{chunks: make([]chunk, len(e.schema.leaves))}
	var bytes int64
	for _, batch := range batches {
		group.Rows += batch.Rows
		bytes += batch.Bytes()
	}
	return group, e.pool.Each(len(e.schema.leaves), bytes, func(index int) (err error) {
		group.chunks[index], err = e.encodeLeaf(&e.schema.leaves[index], batches, group.Rows)
		return err
	})
}

func (e *Encoder) encodeLeaf(l *leaf, batches []*column.Batch, rows int) (chunk, error) {
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)
	work.levels.reset()
	pieces := make([]piece, len(batches))
	for i, batch := range batches {
		pieces[i] = piece{batch.Columns[l.column], batch.Rows}
	}
	if len(l.steps) > 1 {
		shredded, err := work.shred(l, pieces)
		if err != nil {
			return chunk{}, fmt.Errorf("column %q: %w", l.field.Name, err)
		}
		pieces, rows = []piece{shredded}, shredded.rows
	}
	for _, p := range pieces {
		if err := format.CheckUTF8(l.field, p.Column, p.rows); err != nil {
			return chunk{}, err
		}
	}
	values, err := work.gather(l.field.Type, pieces, rows)
	if err != nil {
		return chunk{}, fmt.Errorf("column %q: %w", l.field.Name, err)
	}
	if values.len() < rows {
		work.levels.gatherFlat(pieces)
	}
	return encodeChunk(work, l, values, e.options.Compression), nil
}
