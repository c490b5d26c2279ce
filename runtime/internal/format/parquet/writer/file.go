package writer

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"unsafe"

	metadata "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

const magic = "PAR1"

// createdBy has the form that readers parse. Some distrust the statistics of a file that has another.
const createdBy = "gqc version 1"

// File is what must be remembered of a file until its end is written. It does not keep the file open.
type File struct {
	footer  metadata.FileMetaData
	indexes []pageIndex // of each chunk
	// size is what the magic and the row groups take, and tail at most what Finish will add.
	size, tail int64
	held       memory.Holding
}

// pageIndex is a chunk's column index and offset index, encoded.
type pageIndex struct{ column, offset []byte }

// placement is a row group's metadata at some offset.
type placement struct {
	group   metadata.RowGroup
	indexes []pageIndex
	tail    int64
}

// NewFile starts a file, of which nothing is written yet.
func (e *Encoder) NewFile() *File {
	f := &File{size: int64(len(magic)), held: e.pool.Holding()}
	f.footer = metadata.FileMetaData{
		Version:      1,
		Schema:       e.schema.elements,
		RowGroups:    []metadata.RowGroup{},
		CreatedBy:    createdBy,
		ColumnOrders: slices.Repeat([]metadata.ColumnOrder{{Value: &metadata.TypeDefinedOrder{}}}, len(e.schema.leaves)),
	}
	// The counts of rows and of row groups have yet to grow, and the footer's length and the magic follow it.
	f.tail = int64(len(marshal(&f.footer)) + 2*binary.MaxVarintLen64 + lengthBytes + len(magic))
	return f
}

// IsEmpty reports whether the file has no row group.
func (f *File) IsEmpty() bool { return len(f.footer.RowGroups) == 0 }

// SizeWith returns the most that the file would take if it ended after one more row group.
func (f *File) SizeWith(g *RowGroup) int64 {
	p := place(g, f.size)
	return f.size + p.group.TotalCompressedSize + f.tail + p.tail
}

func place(g *RowGroup, offset int64) placement {
	// Finish adds the place of two indexes to each chunk: for each two fields, an offset and a length.
	const indexFields = 2 * (2 + binary.MaxVarintLen64 + binary.MaxVarintLen32)
	p := placement{group: metadata.RowGroup{NumRows: int64(g.Rows), FileOffset: offset}}
	p.group.Columns = make([]metadata.ColumnChunk, len(g.chunks))
	for i, c := range g.chunks {
		meta := c.meta
		if meta.DataPageOffset > 0 {
			meta.DictionaryPageOffset = offset
		}
		meta.DataPageOffset += offset
		pages := slices.Clone(c.pages)
		for j := range pages {
			pages[j].Offset += offset
		}
		index := pageIndex{c.columnIndex, marshal(&metadata.OffsetIndex{PageLocations: pages})}
		p.indexes = append(p.indexes, index)
		p.tail += int64(len(index.column) + len(index.offset) + indexFields)
		p.group.Columns[i].MetaData = meta
		p.group.TotalByteSize += meta.TotalUncompressedSize
		p.group.TotalCompressedSize += meta.TotalCompressedSize
		offset += meta.TotalCompressedSize
	}
	p.tail += int64(len(marshal(&p.group)))
	return p
}

// start returns a buffer for the file's next bytes. Its Flush gives the error of any write.
func (f *File) start(out io.Writer) *bufio.Writer {
	buffered := bufio.NewWriterSize(out, 32<<10)
	if f.IsEmpty() {
		_, _ = buffered.WriteString(magic)
	}
	return buffered
}

// Append writes a row group to out, which continues the file.
func (f *File) Append(out io.Writer, g *RowGroup) error {
	buffered := f.start(out)
	for _, c := range g.chunks {
		_, _ = buffered.Write(c.data)
	}
	p := place(g, f.size)
	f.footer.RowGroups = append(f.footer.RowGroups, p.group)
	f.footer.NumRows += p.group.NumRows
	f.indexes = append(f.indexes, p.indexes...)
	f.size += p.group.TotalCompressedSize
	f.tail += p.tail
	// The footer cannot be put elsewhere, so it is counted as far as there is room.
	_ = f.held.Set(f.tail + int64(len(f.indexes))*int64(unsafe.Sizeof(metadata.ColumnChunk{})))
	return buffered.Flush()
}

// Finish writes the page indexes and the footer.
func (f *File) Finish(out io.Writer) error {
	defer f.held.Release()
	buffered := f.start(out)
	write := func(index []byte) (offset int64, length int32) {
		_, _ = buffered.Write(index)
		offset = f.size
		f.size += int64(len(index))
		return offset, int32(len(index))
	}
	chunks := f.chunks()
	// Some readers, parquet-go among them, cannot open a file in which only some chunks have a column index.
	if !slices.ContainsFunc(f.indexes, func(index pageIndex) bool { return index.column == nil }) {
		for i, c := range chunks {
			c.ColumnIndexOffset, c.ColumnIndexLength = write(f.indexes[i].column)
		}
	}
	for i, c := range chunks {
		c.OffsetIndexOffset, c.OffsetIndexLength = write(f.indexes[i].offset)
	}
	if len(f.footer.RowGroups) <= math.MaxInt16 { // else they all stay zero, as if they had no ordinals
		for i := range f.footer.RowGroups {
			f.footer.RowGroups[i].Ordinal = int16(i)
		}
	}
	footer := marshal(&f.footer)
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	_, _ = buffered.Write(append(footer, magic...))
	return buffered.Flush()
}

func (f *File) chunks() (all []*metadata.ColumnChunk) {
	for _, group := range f.footer.RowGroups {
		for i := range group.Columns {
			all = append(all, &group.Columns[i])
		}
	}
	return all
}
