package iceberg

import (
	"bytes"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// pathFieldID is that of file_path, in a file of position deletes.
const pathFieldID = 2147483546

// describePositions notes the one data file that some deletes are of, if the manifest shows that there is only one.
func (t *table) describePositions(e *entry, f *fileRecord, isVector bool) (err error) {
	isPath := func(bound keyed[[]byte]) bool { return bound.ID == pathFieldID }
	lower, upper := slices.IndexFunc(f.LowerBounds, isPath), slices.IndexFunc(f.UpperBounds, isPath)
	switch {
	case f.DataPath != nil:
		e.dataPath, err = t.paths.resolve(*f.DataPath)
	case lower < 0 || upper < 0:
	case bytes.Equal(f.LowerBounds[lower].Value, f.UpperBounds[upper].Value):
		if only := string(f.LowerBounds[lower].Value); strings.HasSuffix(only, ".parquet") { // and so was not cut short
			e.dataPath, err = t.paths.resolve(only)
		}
	}
	if err != nil || !isVector {
		return err
	}
	if f.DataPath == nil || f.VectorOffset == nil || f.VectorSize == nil {
		return format.Damaged("a deletion vector in %s lacks its place or its data file", e.file.Path)
	}
	e.vector = &snapshot.Vector{Path: e.file.Path, Offset: *f.VectorOffset, Size: *f.VectorSize - snapshot.FrameBytes, Count: f.Rows}
	return nil
}

// addPositions adds the rows that some files delete of one data file.
func addPositions(r *snapshot.Reader, all *roaring.Bitmap, files []*entry, dataPath string, paths *paths) error {
	for _, e := range files {
		path := e.file.Path
		byFile, err := snapshot.Once(r, "positions "+path, func() (map[string]*roaring.Bitmap, error) { return readPositions(r, path, paths) })
		if err != nil {
			return err
		}
		if rows := byFile[dataPath]; rows != nil {
			all.Or(rows)
		}
	}
	return r.Err()
}

var positionColumns = []snapshot.Column{
	{Stored: ir.Field{Name: "file_path", Type: ir.Varchar.Type()}},
	{Stored: ir.Field{Name: "pos", Type: ir.BigInt.Type()}},
}

// readPositions returns the deleted rows of each data file that a file names, by where that is now.
func readPositions(r *snapshot.Reader, path string, paths *paths) (map[string]*roaring.Bitmap, error) {
	file, err := r.OpenParquet(path)
	if err != nil {
		return nil, err
	}
	byFile := map[string]*roaring.Bitmap{}
	var written string
	var rows *roaring.Bitmap
	meter := r.NewMeter()
	err = file.EachRow(positionColumns, func(values []ir.Datum) error {
		const perFile, perRow = 300, 2
		size := perRow
		if rows == nil || values[0].Str != written {
			written = strings.Clone(values[0].Str)
			resolved, _ := paths.resolve(written) // one that cannot be is none of the table's files
			if byFile[resolved] == nil {
				byFile[resolved] = roaring.New()
				size += perFile + len(resolved)
			}
			rows = byFile[resolved]
		}
		row := values[1].Int()
		if row < 0 || row >= snapshot.MostRows {
			return format.Damaged("it deletes the row %d", row)
		}
		rows.Add(uint32(row))
		return meter.Add(size)
	})
	return byFile, err
}
