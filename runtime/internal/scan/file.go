package scan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// ErrDamaged is wrapped by errors about bytes that are not valid Parquet.
var ErrDamaged = errors.New("damaged Parquet data")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// File is the footer of one version of a file.
type File struct {
	Path    string
	Rows    int64
	Columns []*Column

	info      fs.FileInfo
	groupRows []int64
	dataEnd   int64 // where the footer starts
}

// Chunk is one column's part of one row group.
type Chunk struct {
	Codec        format.CompressionCodec
	Offset, Size int64
	RawSize      int64 // once decompressed, by the footer's word
	Stats        Stats
}

// SameVersion reports whether two footers were read from the same bytes.
func (f *File) SameVersion(other *File) bool { return f == other || f.isCurrent(other.info, nil) }

func (f *File) isCurrent(now fs.FileInfo, err error) bool {
	return err == nil && os.SameFile(f.info, now) && now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime())
}

// Handle is an open File.
type Handle struct {
	*File
	os *os.File
}

// Open fails if the file is no longer the one whose footer was read.
func (f *File) Open() (*Handle, error) {
	opened, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	h := &Handle{f, opened}
	if err := h.Check(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Check fails if the file has been written to, so that old and new rows are never mixed.
func (h *Handle) Check() error {
	if !h.isCurrent(h.os.Stat()) {
		return fmt.Errorf("%s: the file changed while the query ran", h.Path)
	}
	return nil
}

// Close releases the file.
func (h *Handle) Close() { _ = h.os.Close() }

// Read fills p from the given offset.
func (h *Handle) Read(p []byte, offset int64) error {
	_, err := h.os.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		return damaged("the file ends too soon")
	}
	return err
}

func readFile(path string) (*File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	h := &Handle{&File{Path: path}, opened}
	defer h.Close()
	if h.info, err = opened.Stat(); err != nil {
		return nil, err
	}
	if err := h.readFooter(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return h.File, h.Check()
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

// unmarshal decodes a Thrift value from the start of b, and returns its length. v may alias b.
func unmarshal(b []byte, v any) (n int, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	r := boundedReader{new(thrift.CompactProtocol).NewReaderFromBytes(b), len(b)}
	err = thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

// boundedReader keeps a damaged length from causing a huge allocation.
type boundedReader struct {
	thrift.BytesReader
	size int
}

func (r boundedReader) ReadList() (thrift.List, error) {
	l, err := r.BytesReader.ReadList()
	if err == nil && int(l.Size) > r.size-r.BytesRead() {
		err = io.ErrUnexpectedEOF
	}
	return l, err
}

// Discard is how the decoder skips a field that it has no place for. Without it, it would not move.
func (r boundedReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
