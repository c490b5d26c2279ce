package scan

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of a footer that are used. The library's own types insist on fields that
// the format makes optional, such as the value of a key in the metadata.

type footerFile struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	NumRows   int64                  `thrift:"3,required"`
	RowGroups []footerGroup          `thrift:"4,required"`
}

type footerGroup struct {
	Columns []footerColumn `thrift:"1,required"`
	NumRows int64          `thrift:"3,required"`
}

type footerColumn struct {
	MetaData footerChunk `thrift:"3,optional"`
}

type footerChunk struct {
	Codec                 format.CompressionCodec `thrift:"4,required"`
	TotalUncompressedSize int64                   `thrift:"6,required"`
	TotalCompressedSize   int64                   `thrift:"7,required"`
	DataPageOffset        int64                   `thrift:"9,required"`
	DictionaryPageOffset  int64                   `thrift:"11,optional"`
	Statistics            format.Statistics       `thrift:"12,optional"`
}

func (h *Handle) readFooter() error {
	const magic = "PAR1"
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
	footer := make([]byte, end-h.dataEnd)
	if err := h.Read(footer, h.dataEnd); err != nil {
		return err
	}
	var meta footerFile
	if _, err := unmarshal(footer, &meta); err != nil {
		return damaged("cannot read the footer: %v", err)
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
		for _, c := range columns {
			if c.Storage == Unreadable {
				continue
			}
			chunk := &group.Columns[c.leaf].MetaData
			start := chunk.DataPageOffset
			if dictionary := chunk.DictionaryPageOffset; 0 < dictionary && dictionary < start {
				start = dictionary
			}
			c.chunks = append(c.chunks, Chunk{
				chunk.Codec, start, min(max(chunk.TotalCompressedSize, 0), f.dataEnd),
				min(max(chunk.TotalUncompressedSize, 0), 1<<50), c.statsOf(&chunk.Statistics, group.NumRows),
			})
		}
	}
	if f.Rows != meta.NumRows && meta.NumRows != 0 { // some writers leave the total at 0
		return damaged("the row groups hold %d rows, and the footer says %d", f.Rows, meta.NumRows)
	}
	return nil
}
