package parquet

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// These are the parts of a footer that are used. The library's own types insist on fields that
// the format makes optional, such as the value of a key in the metadata.

// The fields of a footer's outermost struct.
const (
	schemaField    = 2
	rowsField      = 3
	groupsField    = 4
	metadataField  = 5
	createdByField = 6
	ordersField    = 7
)

// footerFile has the fields that are small. The row groups are decoded one at a time.
type footerFile struct {
	rows      int64
	metadata  []footerEntry
	createdBy string
	orders    []footerOrder
}

type footerEntry struct {
	Key   string `thrift:"1,optional"`
	Value string `thrift:"2,optional"`
}

// footerOrder is a union. An order that is not known has neither member.
type footerOrder struct {
	OfType  *struct{} `thrift:"1,optional"`
	IEEE754 *struct{} `thrift:"2,optional"`
}

type footerGroup struct {
	Columns []footerColumn `thrift:"1,required"`
	NumRows int64          `thrift:"3,required"`
}

type footerColumn struct {
	FilePath          string      `thrift:"1,optional"`
	MetaData          footerChunk `thrift:"3,optional"`
	ColumnIndexOffset int64       `thrift:"6,optional"`
	ColumnIndexLength int32       `thrift:"7,optional"`
	Encryption        *struct{}   `thrift:"8,optional"`
}

type footerChunk struct {
	Type                  spec.Type             `thrift:"1,required"`
	Codec                 spec.CompressionCodec `thrift:"4,required"`
	NumValues             int64                 `thrift:"5,optional"`
	TotalUncompressedSize int64                 `thrift:"6,required"`
	TotalCompressedSize   int64                 `thrift:"7,required"`
	DataPageOffset        int64                 `thrift:"9,required"`
	DictionaryPageOffset  int64                 `thrift:"11,optional"`
	Statistics            footerStats           `thrift:"12,optional"`
	BloomFilterOffset     int64                 `thrift:"14,optional"`
	BloomFilterLength     int32                 `thrift:"15,optional"`
}

type footerStats struct {
	DeprecatedMax []byte            `thrift:"1,optional"`
	DeprecatedMin []byte            `thrift:"2,optional"`
	NullCount     int64             `thrift:"3,optional"`
	DistinctCount int64             `thrift:"4,optional"`
	Max           []byte            `thrift:"5,optional"`
	Min           []byte            `thrift:"6,optional"`
	MaxIsExact    thrift.Null[bool] `thrift:"7,optional"`
}

// start is where the chunk's first page is. Writers put 0 for a page that they lack.
func (c *footerChunk) start() int64 {
	dictionary := c.DictionaryPageOffset
	if dictionary >= int64(len(magic)) && (dictionary < c.DataPageOffset || c.DataPageOffset == 0) {
		return dictionary
	}
	return c.DataPageOffset
}

const magic = "PAR1"

// locateFooter returns where the footer starts and ends.
func locateFooter(h *store.Handle) (start, end int64, err error) {
	var tail [8]byte
	end = h.Size() - int64(len(tail))
	if end < int64(len(magic)) {
		return 0, 0, errors.New("not a Parquet file: it is too short")
	}
	if err := h.Read(tail[:], end); err != nil {
		return 0, 0, err
	}
	switch string(tail[4:]) {
	case magic:
	case "PARE":
		return 0, 0, errors.New("encrypted Parquet files are not supported")
	default:
		return 0, 0, errors.New("not a Parquet file, or one that was cut short: it does not end in PAR1")
	}
	start = end - int64(binary.LittleEndian.Uint32(tail[:]))
	if start < int64(len(magic)) {
		return 0, 0, format.Damaged("the footer is longer than the file")
	}
	return start, end, nil
}

// Describe implements format.Format.
func (fileFormat) Describe(ctx context.Context, h *store.Handle, budget *format.Budget) (*format.Footer, error) {
	start, end, err := locateFooter(h)
	if err != nil {
		return nil, err
	}
	leave, err := budget.Enter(ctx, end-start)
	if err != nil {
		return nil, err
	}
	defer leave()

	// Only bytes that make sense widen the window, so a damaged length takes no memory.
	const firstWindow = 4 << 20
	window := make([]byte, min(end-start, firstWindow))
	widened := memory.Holding{Account: budget.Ledger.Open()}
	defer widened.Release()
	var fields encodedFields
	_, err = readWidening(h, "footer", fields.split, start, end, &window, widened.Set)
	if err != nil {
		return nil, err
	}
	schema, err := schemas.Get(fields.of(schemaField, thrift.LIST), decodeSchema)
	if err != nil {
		return nil, err
	}
	d := &footerDecoder{layout: &layout{schema: schema, dataEnd: start, ledger: budget.Ledger}, footer: new(format.Footer)}
	d.footer.Schema = schema.described
	d.footer.Layout = d.layout
	return d.footer, d.describe(ctx, fields)
}

// footerDecoder fills in a footer whose schema is known.
type footerDecoder struct {
	footer *format.Footer
	layout *layout
}

func errFooter(err error) error { return format.Damaged("cannot read the footer: %v", err) }

func (d *footerDecoder) describe(ctx context.Context, fields encodedFields) error {
	if fields.of(rowsField, thrift.I64) == nil || fields.of(groupsField, thrift.LIST) == nil {
		return format.Damaged("the footer lacks its rows or its row groups")
	}
	var meta footerFile
	err := errors.Join(
		decodeField(fields.of(rowsField, thrift.I64), &meta.rows),
		decodeField(fields.of(metadataField, thrift.LIST), &meta.metadata),
		decodeField(fields.of(createdByField, thrift.BINARY), &meta.createdBy),
		decodeField(fields.of(ordersField, thrift.LIST), &meta.orders),
	)
	if err != nil {
		return errFooter(err)
	}
	columns := d.startColumns(&meta)
	err = d.eachGroup(fields.of(groupsField, thrift.LIST), func(group *footerGroup, next int64) error {
		for i := range columns {
			columns[i].add(group, next, d.layout.dataEnd)
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return err
	}
	if d.footer.Rows != meta.rows && meta.rows != 0 { // some writers leave the total at 0
		return format.Damaged("the row groups hold %d rows, and the footer says %d", d.footer.Rows, meta.rows)
	}
	calendars := calendarsOf(&meta)
	d.layout.inUTC = calendars.inUTC
	for i := range columns {
		if c := &columns[i]; calendars.isJulian(c.column) && c.column.mayBeAncient(c.all) {
			d.layout.julian = append(d.layout.julian, c.column.leaf)
		}
	}
	d.finishChunks(columns)
	return nil
}

// finishChunks gives each top-level column those of its leaf. A nested one has a chunk of that kind for each of its leaves.
func (d *footerDecoder) finishChunks(leaves []columnChunks) {
	d.footer.Chunks = make([]format.Chunks, len(d.layout.schema.columns))
	for i, n := range d.layout.schema.columns {
		switch {
		case n.stored.Inner != nil:
			var all format.Packer
			for _, leaf := range n.leaves {
				all.Start()
				all.PutString(string(leaves[leaf.leaf].packer.Finish()))
			}
			d.footer.Chunks[i] = all.Finish()
		case n.stored.Unsupported == "":
			own := &leaves[n.leaves[0].leaf]
			d.footer.Chunks[i] = own.packer.Finish()
			if d.footer.Rows > 0 && !own.all.AnyFilled {
				d.footer.MarkOnlyNulls(i)
			}
		}
	}
}

// eachGroup counts the rows of each row group, and visits it along with where the next one starts.
func (d *footerDecoder) eachGroup(encoded []byte, visit func(group *footerGroup, next int64) error) error {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(encoded)
	list, err := r.ReadList()
	if err != nil || list.Size > 0 && list.Type != thrift.STRUCT {
		return format.Damaged("the footer's row groups are no list of structs")
	}
	var previous *footerGroup
	for g := range list.Size {
		group := new(footerGroup)
		if err := thrift.NewDecoder(r).Decode(group); err != nil {
			return errFooter(err)
		}
		d.footer.Rows += group.NumRows
		if group.NumRows < 0 || d.footer.Rows < 0 || len(group.Columns) != len(d.layout.schema.leaves) {
			return format.Damaged("row group %d does not match the file's schema", g)
		}
		d.footer.SplitRows = append(d.footer.SplitRows, group.NumRows)
		if previous != nil {
			if err := visit(previous, group.Columns[0].MetaData.start()); err != nil {
				return err
			}
		}
		if len(group.Columns) > 0 {
			previous = group
		}
	}
	if previous == nil {
		return nil
	}
	return visit(previous, d.layout.dataEnd)
}

// columnChunks gathers one leaf's part of each row group.
type columnChunks struct {
	column *Column
	trust  trust
	packer format.Packer
	all    format.Stats
}

func (d *footerDecoder) startColumns(meta *footerFile) []columnChunks {
	madeBy := applicationOf(meta.createdBy)
	columns := make([]columnChunks, 0, len(d.layout.schema.leaves))
	for _, c := range d.layout.schema.leaves {
		var order *footerOrder
		if len(meta.orders) == len(d.layout.schema.leaves) {
			order = &meta.orders[c.leaf]
		}
		columns = append(columns, columnChunks{column: c, trust: c.trustIn(madeBy, order)})
	}
	return columns
}

// add describes the column's part of a row group. The next group starts at next.
func (cc *columnChunks) add(group *footerGroup, next, dataEnd int64) {
	c := cc.column
	if c.Storage == Unreadable && c.within == 0 { // one in a nested column may still give its levels
		return
	}
	column := &group.Columns[c.leaf]
	meta := &column.MetaData
	chunk := chunk{codec: meta.Codec}
	chunk.Offset = meta.start()
	chunk.Size = min(max(meta.TotalCompressedSize, 0), dataEnd)
	chunk.RawSize = min(max(meta.TotalUncompressedSize, 0), 1<<50)
	if c.within > 0 {
		chunk.rows = min(group.NumRows, mostEntries)
		chunk.entries = chunk.rows
	}
	if c.Depth() > 0 {
		chunk.entries = min(max(meta.NumValues, 0), mostEntries)
	}
	chunk.Stats = format.Stats{AnyNull: c.Nullable, AnyFilled: true}
	// Some writers understate a chunk's size, so its pages may run on to the next chunk.
	if c.leaf+1 < len(group.Columns) {
		next = group.Columns[c.leaf+1].MetaData.start()
	}
	chunk.end = min(max(chunk.Offset+chunk.Size, next), dataEnd)
	switch {
	case column.Encryption != nil:
		chunk.err = errEncrypted
	case column.FilePath != "":
		chunk.err = errElsewhere
	case meta.Type != c.physical || chunk.Offset < int64(len(magic)):
		chunk.err = errMisplaced
	case c.Depth() == 0 && c.Storage != Unreadable:
		chunk.Stats = c.statsOf(&meta.Statistics, group.NumRows, cc.trust)
	}
	chunk.pack(&cc.packer)
	indexes := indexesOf(column, &chunk, dataEnd)
	indexes.pack(&cc.packer)
	if c.Depth() > 0 && c.Storage != Unreadable && chunk.err == nil { // these serve only to tell that nothing needs rebasing
		chunk.Stats = c.statsOf(&meta.Statistics, chunk.entries, cc.trust)
	}
	if group.NumRows > 0 {
		cc.all = cc.all.Merge(chunk.Stats)
	}
}
