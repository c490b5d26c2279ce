package snapshot

import (
	"fmt"
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Parquet is a file that is read for what it says of a table: a checkpoint, a file of deletes, or a data file's keys.
type Parquet struct {
	*format.Footer
	reader *Reader
	object *store.Object
}

// OpenParquet reads a file's footer.
func (r *Reader) OpenParquet(path string) (*Parquet, error) {
	parquet, err := format.Installed(format.Parquet)
	if err != nil {
		return nil, err
	}
	h, err := r.Store.OpenLatest(r.Ctx, path, r.Budget.Ledger)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	footer, err := parquet.Describe(r.Ctx, h, r.Budget)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Parquet{footer, r, h.Object}, h.Check()
}

// Version is that of the file.
func (p *Parquet) Version() store.Version { return p.object.Version }

// EachRow gives visit the values of some columns in each row. They are valid until it returns.
func (p *Parquet) EachRow(columns []Column, visit func(values []ir.Datum) error) error {
	projection, fields, err := p.project(columns)
	if err != nil {
		return fmt.Errorf("%s: %w", p.object.Path, err)
	}
	const batchRows = 1024
	reader := p.Layout.NewReader(format.ReadOptions{
		Fields: fields, BatchRows: batchRows, Account: p.reader.Account, VerifyChecksums: true,
		Meter: &format.Meter{Bytes: new(atomic.Int64), Decoded: new(atomic.Int64)},
	})
	defer reader.Close()
	values := make([]ir.Datum, len(columns))
	visitBatch := func(batch *column.Batch) error {
		for row := range batch.Rows {
			var err error
			for i := 0; i < len(columns) && err == nil; i++ {
				values[i], err = columns[i].At(batch.Columns[i], row)
			}
			if err == nil {
				err = visit(values)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", p.object.Path, err)
			}
		}
		return nil
	}
	for index, rows := range p.SplitRows {
		if rows == 0 {
			continue
		}
		if err := p.readSplit(reader, format.Split{File: projection, Index: index}, visitBatch); err != nil {
			return err
		}
	}
	return nil
}

func (p *Parquet) project(columns []Column) (*format.Projection, []ir.Field, error) {
	read := make([]format.Column, len(columns))
	fields := make([]ir.Field, len(columns))
	for i, c := range columns {
		if c.Constant != nil {
			fields[i] = ir.Field{Type: ir.Boolean.Type(), Nullable: true} // which nothing looks at
			read[i].Constant = new(column.Constant(ir.NullDatum(fields[i].Type)))
			continue
		}
		stored := p.Schema.ColumnOf(c.Stored.Name)
		if stored == nil {
			return nil, nil, format.Damaged("the file has no column %q", ir.PathText(c.Stored.Name))
		}
		decoder, err := p.Layout.Decoder(stored.Index, c.Stored)
		if err != nil {
			return nil, nil, err
		}
		fields[i] = c.Stored
		read[i] = format.Column{Name: c.Stored.Name, Decoder: decoder, Chunks: p.Chunks[stored.Index]}
	}
	return format.NewProjection(p.object, &p.Header, read), fields, nil
}

// readSplit fetches a remote split whole, so that no page costs a request.
func (p *Parquet) readSplit(reader format.Reader, split format.Split, visit func(*column.Batch) error) error {
	span := split.Whole()
	if p.object.Store.IsRemote() {
		var err error
		span.Preloaded, err = p.object.Preload(p.reader.Ctx, split.Ranges(), p.reader.Account)
		if err != nil {
			return err
		}
		defer span.Preloaded.Release()
	}
	return reader.Read(p.reader.Ctx, &span, visit)
}
