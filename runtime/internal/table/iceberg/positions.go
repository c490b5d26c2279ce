package iceberg

import (
	"bytes"
	"slices"
	"strings"
	"sync"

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

// deletedAt is the rows of one data file that a file deletes, and the latter's sequence number.
type deletedAt struct {
	rows     *roaring.Bitmap
	sequence int64
}

// addPositions adds the rows of a data file that the group deletes from a sequence number on.
func (g *deleteGroup) addPositions(r *snapshot.Reader, all *roaring.Bitmap, data *snapshot.File, sequence int64, paths *paths) error {
	byFile, err := snapshot.Once(r, "positions "+string(g.digests[0][:]), func() (map[string][]deletedAt, error) { return g.readPositions(r, paths) })
	if err != nil {
		return err
	}
	for _, deleted := range byFile[data.Path] {
		if deleted.sequence >= sequence {
			all.Or(deleted.rows)
		}
	}
	return nil
}

// readPositions returns what the group deletes of each data file.
func (g *deleteGroup) readPositions(r *snapshot.Reader, paths *paths) (map[string][]deletedAt, error) {
	byFile := map[string][]deletedAt{}
	var mu sync.Mutex
	err := r.ForEach(len(g.entries), func(i int) error {
		own, err := readPositions(r, g.entries[i].file.Path, paths)
		mu.Lock()
		defer mu.Unlock()
		for path, rows := range own {
			byFile[path] = append(byFile[path], deletedAt{rows, g.entries[i].sequence})
		}
		return err
	})
	return byFile, err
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
