package arrow

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
)

// imported is a program's record batches, as columns that may share their buffers.
type imported struct {
	columns []inmemory.Column
	// values has each column's part of each split.
	values    [][]column.Column
	splitRows []int64
	// batches has each split's, with the row that it starts at. Nested columns are made of them once a query asks.
	batches []splitStart
}

type splitStart struct {
	batch arrow.RecordBatch
	first int
}

// importer is an import that is under way.
type importer struct {
	table    *imported
	retained []arrow.RecordBatch
	// dictionaries are those that have been met, since many batches may have one.
	dictionaries map[dictionaryKey]*entries
}

type dictionaryKey struct {
	data arrow.ArrayData
	as   ir.Type
}

// ImportBatches makes a table of all of a reader's batches. It retains them for as long as the table is reachable.
func ImportBatches(reader array.RecordReader) (format.Header, error) {
	table, err := newImported(reader.Schema())
	if err != nil {
		return format.Header{}, err
	}
	im := &importer{table: table, dictionaries: map[dictionaryKey]*entries{}}
	for err == nil && reader.Next() {
		err = im.add(reader.RecordBatch(), reader.Schema())
	}
	err = errors.Join(err, reader.Err())
	if err != nil {
		release(im.retained)
		return format.Header{}, err
	}
	runtime.AddCleanup(table, release, im.retained)
	return inmemory.Describe(table.columns, table.splitRows), nil
}

func release(batches []arrow.RecordBatch) {
	for _, batch := range batches {
		batch.Release()
	}
}

func newImported(schema *arrow.Schema) (*imported, error) {
	table := &imported{columns: make([]inmemory.Column, schema.NumFields()), values: make([][]column.Column, schema.NumFields())}
	anySupported := false
	for i, field := range schema.Fields() {
		c := &table.columns[i]
		c.StoredColumn = storedOf(field, 0)
		c.OnlyNulls = c.Unsupported == "" && c.Inner == nil
		c.Load = table.load
		anySupported = anySupported || c.Unsupported == "" || c.Inner != nil
	}
	if !anySupported {
		return nil, errors.New("the Arrow schema has no column of a supported type")
	}
	return table, nil
}

func (im *importer) add(batch arrow.RecordBatch, schema *arrow.Schema) error {
	if !batch.Schema().Equal(schema) {
		return errors.New("an Arrow batch does not have its reader's schema")
	}
	batch.Retain()
	im.retained = append(im.retained, batch)
	table := im.table
	rows := int(batch.NumRows())
	for i := range table.columns {
		c := &table.columns[i]
		if c.Unsupported != "" || c.Inner != nil {
			continue
		}
		values, err := im.importColumn(batch.Column(i).Data(), rows, c.Type)
		if err != nil {
			return fmt.Errorf("column %q: %w", c.Name, err)
		}
		c.OnlyNulls = c.OnlyNulls && values.CountNulls(rows) == rows
		for first := 0; first < rows; first += inmemory.SplitRows {
			table.values[i] = append(table.values[i], values.Slice(first, min(first+inmemory.SplitRows, rows)))
		}
	}
	for left := rows; left > 0; left -= inmemory.SplitRows {
		table.splitRows = append(table.splitRows, int64(min(left, inmemory.SplitRows)))
		table.batches = append(table.batches, splitStart{batch, rows - left})
	}
	return nil
}

func (im *importer) importColumn(data arrow.ArrayData, rows int, t ir.Type) (column.Column, error) {
	raw, err := im.rawOf(data, t)
	if err != nil {
		return column.Column{}, err
	}
	if raw.rows < rows {
		return column.Column{}, errShortBuffer
	}
	raw.rows = rows
	return raw.importAs(t)
}

func (im *importer) rawOf(data arrow.ArrayData, t ir.Type) (raw rawArray, err error) {
	raw = rawArray{dataType: data.DataType(), offset: data.Offset(), rows: data.Len(), buffers: make([][]byte, len(data.Buffers()))}
	for i, buffer := range data.Buffers() {
		if buffer != nil {
			raw.buffers[i] = buffer.Bytes()
		}
	}
	raw.dataType = storageOf(raw.dataType)
	if coded, ok := raw.dataType.(*arrow.DictionaryType); ok {
		raw.dataType = coded.IndexType
		raw.entries, err = im.entriesOf(data.Dictionary(), t)
		return raw, err
	}
	if raw.dataType.ID() != arrow.RUN_END_ENCODED {
		return raw, nil
	}
	for _, child := range data.Children() {
		rawChild, err := im.rawOf(child, t)
		if err != nil {
			return raw, err
		}
		raw.children = append(raw.children, rawChild)
	}
	return raw, nil
}

func (im *importer) entriesOf(data arrow.ArrayData, t ir.Type) (*entries, error) {
	if concrete, _ := data.(*array.Data); concrete == nil {
		return importEntries(t)
	}
	key := dictionaryKey{data, t}
	if known := im.dictionaries[key]; known != nil {
		return known, nil
	}
	raw, err := im.rawOf(data, t)
	if err != nil {
		return nil, err
	}
	im.dictionaries[key], err = importEntries(t, raw)
	return im.dictionaries[key], err
}

func (table *imported) load(stored *format.StoredColumn, as ir.Field) ([]column.Column, error) {
	values := table.values[stored.Index]
	m, err := stored.Match(as)
	switch {
	case err != nil:
		return nil, err
	case stored.Inner != nil:
		return table.loadNested(stored, m)
	case m.Conversion == nil:
		return values, nil
	}
	widened := make([]column.Column, len(values))
	for i, c := range values {
		widened[i], err = m.Conversion.Column(c, int(table.splitRows[i]))
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", stored.Name, err)
		}
	}
	return widened, nil
}

func (table *imported) loadNested(stored *format.StoredColumn, m *format.Match) (values []column.Column, err error) {
	im := &importer{dictionaries: map[dictionaryKey]*entries{}}
	values = make([]column.Column, len(table.batches))
	for i, split := range table.batches {
		source := programArray{im, split.batch.Column(stored.Index).Data()}
		values[i], err = importMatch(source, m, split.first, int(table.splitRows[i]), nil)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", ir.PathText(m.Name), err)
		}
	}
	return values, nil
}
