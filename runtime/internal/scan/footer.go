package scan

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of a footer that are used. The library's own types insist on fields that
// the format makes optional, such as the value of a key in the metadata.

type footerFile struct {
	Schema       []format.SchemaElement `thrift:"2,required"`
	NumRows      int64                  `thrift:"3,required"`
	RowGroups    []footerGroup          `thrift:"4,required"`
	CreatedBy    string                 `thrift:"6,optional"`
	ColumnOrders []footerOrder          `thrift:"7,optional"`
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
	FilePath   string      `thrift:"1,optional"`
	MetaData   footerChunk `thrift:"3,optional"`
	Encryption *struct{}   `thrift:"8,optional"`
}

type footerChunk struct {
	Type                  format.Type             `thrift:"1,required"`
	Codec                 format.CompressionCodec `thrift:"4,required"`
	TotalUncompressedSize int64                   `thrift:"6,required"`
	TotalCompressedSize   int64                   `thrift:"7,required"`
	DataPageOffset        int64                   `thrift:"9,required"`
	DictionaryPageOffset  int64                   `thrift:"11,optional"`
	Statistics            footerStats             `thrift:"12,optional"`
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
	if dictionary := c.DictionaryPageOffset; dictionary >= int64(len(magic)) && (dictionary < c.DataPageOffset || c.DataPageOffset == 0) {
		return dictionary
	}
	return c.DataPageOffset
}

const magic = "PAR1"

func (h *Handle) readFooter() error {
	var tail [8]byte
	end := h.info.Size() - int64(len(tail))
	if end < int64(len(magic)) {
		return errors.New("not a Parquet file: it is too short")
	}
	if err := h.Read(tail[:], end); err != nil {
		return err
	}
	switch string(tail[4:]) {
	case magic:
	case "PARE":
		return errors.New("encrypted Parquet files are not supported")
	default:
		return errors.New("not a Parquet file, or one that was cut short: it does not end in PAR1")
	}
	if h.dataEnd = end - int64(binary.LittleEndian.Uint32(tail[:])); h.dataEnd < int64(len(magic)) {
		return damaged("the footer is longer than the file")
	}
	var meta footerFile
	if _, err := h.readThrift("footer", &meta, h.dataEnd, end, new(make([]byte, min(end-h.dataEnd, 4<<20)))); err != nil {
		return err
	}
	return h.describe(&meta)
}

func (f *File) describe(meta *footerFile) error {
	columns, leaves, err := columnsOf(meta.Schema)
	if err != nil {
		return err
	}
	f.Columns = columns
	for g := range meta.RowGroups {
		group := &meta.RowGroups[g]
		if f.Rows += group.NumRows; group.NumRows < 0 || f.Rows < 0 || len(group.Columns) != leaves {
			return damaged("row group %d does not match the file's schema", g)
		}
		f.groupRows = append(f.groupRows, group.NumRows)
	}
	writer := writerOf(meta.CreatedBy)
	for _, c := range columns {
		if c.Storage == Unreadable {
			continue
		}
		var order *footerOrder
		if len(meta.ColumnOrders) == leaves {
			order = &meta.ColumnOrders[c.leaf]
		}
		trust := c.trustIn(writer, order)
		for g := range meta.RowGroups {
			f.addChunk(c, meta.RowGroups[g:], trust)
		}
	}
	if f.Rows != meta.NumRows && meta.NumRows != 0 { // some writers leave the total at 0
		return damaged("the row groups hold %d rows, and the footer says %d", f.Rows, meta.NumRows)
	}
	return nil
}

// addChunk describes a column's part of the first of the groups.
func (f *File) addChunk(c *Column, groups []footerGroup, trust trust) {
	column := &groups[0].Columns[c.leaf]
	meta := &column.MetaData
	chunk := Chunk{
		Codec: meta.Codec, Offset: meta.start(), Size: min(max(meta.TotalCompressedSize, 0), f.dataEnd),
		RawSize: min(max(meta.TotalUncompressedSize, 0), 1<<50), Stats: Stats{AnyNull: c.Nullable, AnyFilled: true},
	}
	// Some writers understate a chunk's size, so its pages may run on to the next chunk.
	next := f.dataEnd
	if c.leaf+1 < len(groups[0].Columns) {
		next = groups[0].Columns[c.leaf+1].MetaData.start()
	} else if len(groups) > 1 {
		next = groups[1].Columns[0].MetaData.start()
	}
	access := chunkAccess{end: min(max(chunk.Offset+chunk.Size, next), f.dataEnd)}
	switch {
	case column.Encryption != nil:
		access.err = fmt.Errorf("%w: the column is encrypted", errors.ErrUnsupported)
	case column.FilePath != "":
		access.err = fmt.Errorf("%w: the pages are in another file, %q", errors.ErrUnsupported, column.FilePath)
	case meta.Type != c.physical || chunk.Offset < int64(len(magic)):
		access.err = damaged("the footer gives the chunk the wrong type, or no place")
	default:
		chunk.Stats = c.statsOf(&meta.Statistics, groups[0].NumRows, trust)
	}
	c.chunks, c.access = append(c.chunks, chunk), append(c.access, access)
}

// chunkAccess is where a chunk's pages must end, or why they cannot be read.
type chunkAccess struct {
	end int64
	err error
}
