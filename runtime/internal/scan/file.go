package scan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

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
