package output

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// DataSet writes a folder of Parquet files, in Hive partitions if it has keys. It has two files open
// at most, however many partitions there are: their rows wait in a spool until the result is complete.
type DataSet struct {
	fields       []ir.Field
	keys, values []int // indices into fields
	maxFileSize  int64
	stage        *stage
	parts        *partWriter
	spool        *spool
	folder, text []byte
}

// Keys finds the columns to partition by.
func Keys(fields []ir.Field, names []string) (keys []int, err error) {
	fields = withUniqueNames(fields)
	for _, name := range names {
		key := slices.IndexFunc(fields, func(f ir.Field) bool { return strings.EqualFold(f.Name, name) })
		if key < 0 {
			return nil, fmt.Errorf("the result has no column %q to partition by", name)
		} else if slices.Contains(keys, key) {
			return nil, fmt.Errorf("the column %q is named twice to partition by", name)
		}
		keys = append(keys, key)
	}
	if len(keys) == len(fields) {
		return nil, errors.New("partitioning by every column leaves none for the files")
	}
	return keys, nil
}

// NewDataSet starts a data set, which Commit puts in place. A maxFileSize of 0 is no limit.
func NewDataSet(folder string, fields []ir.Field, keys []int, maxFileSize int64) (d *DataSet, err error) {
	if err := checkParquetTypes(fields); err != nil {
		return nil, err
	}
	d = &DataSet{maxFileSize: maxFileSize, fields: withUniqueNames(fields), keys: keys}
	for i := range fields {
		if !slices.Contains(keys, i) {
			d.values = append(d.values, i)
		}
	}
	var levels []string
	for _, key := range pick(d.fields, keys) {
		levels = append(levels, escapeKey(key.Name))
	}
	if d.stage, err = newStage(folder, levels); err != nil {
		return nil, err
	}
	d.parts = newPartWriter(d.stage, pick(d.fields, d.values), maxFileSize)
	d.spool = newSpool(d.stage.hidden, d.parts.fields)
	return d, nil
}

func pick[T any](all []T, indices []int) (picked []T) {
	for _, i := range indices {
		picked = append(picked, all[i])
	}
	return picked
}

// Write takes the result's next rows.
func (d *DataSet) Write(columns []vec.Column, rows int) error {
	if len(d.keys) == 0 {
		return d.parts.write(columns, rows)
	}
	keys, values := pick(columns, d.keys), pick(columns, d.values)
	var queue *spooled
	for row := range rows {
		if row == 0 || !sameAsPrevious(keys, row) {
			queue = d.spool.queue(d.folderOf(keys, row))
		}
		if err := d.spool.add(queue, values, row); err != nil {
			return err
		}
	}
	return nil
}

func sameAsPrevious(columns []vec.Column, row int) bool {
	return !slices.ContainsFunc(columns, func(c vec.Column) bool {
		return c.IsNull(row) != c.IsNull(row-1) || c.Data.At(row) != c.Data.At(row-1)
	})
}

// folderOf spells a row's partition. The bytes are valid until the next call.
func (d *DataSet) folderOf(keys []vec.Column, row int) []byte {
	d.folder = d.folder[:0]
	for i, key := range keys {
		d.folder = append(append(d.folder, d.stage.levels[i]...), '=')
		if key.IsNull(row) {
			d.folder = append(d.folder, scan.NullPartition...)
		} else {
			d.text = d.fields[d.keys[i]].Type.AppendText(d.text[:0], key.Data.At(row))
			d.folder = appendEscaped(d.folder, vec.String(d.text))
		}
		d.folder = append(d.folder, '/')
	}
	return d.folder[:len(d.folder)-1]
}

// appendEscaped escapes a value as DuckDB does, and also the first letter of what could be read as NULL.
func appendEscaped(dst []byte, text string) []byte {
	looksNull := text == scan.NullPartition || strings.EqualFold(text, "NULL")
	for i, c := range []byte(text) {
		plain := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
		dst = appendByte(dst, c, !plain || i == 0 && looksNull)
	}
	return dst
}

// escapeKey escapes only what it must, since DuckDB takes a key as it is written.
func escapeKey(name string) string {
	var key []byte
	for i, c := range []byte(name) {
		key = appendByte(key, c, c < ' ' || strings.IndexByte(`"%*/:<=>?\|`, c) >= 0 || i == 0 && c == '.')
	}
	return string(key)
}

func appendByte(dst []byte, c byte, escape bool) []byte {
	const digits = "0123456789ABCDEF"
	if escape {
		return append(dst, '%', digits[c>>4], digits[c&15])
	}
	return append(dst, c)
}

// finish writes every file, and returns the partitions.
func (d *DataSet) finish(ctx context.Context) ([]string, error) {
	if len(d.keys) == 0 {
		return []string{""}, d.parts.finish()
	}
	folders := slices.Sorted(maps.Keys(d.spool.queues))
	for _, folder := range folders {
		d.parts.folder = folder
		if err := d.spool.drain(ctx, d.spool.queues[folder], d.parts.write); err != nil {
			return nil, err
		}
		if err := d.parts.finish(); err != nil {
			return nil, err
		}
	}
	return folders, nil
}

// Commit finishes every file, or else takes those that workers wrote, and only then replaces any partition.
func (d *DataSet) Commit(ctx context.Context, written []Written) error {
	folders, err := d.stage.adopt(written)
	if err == nil && len(folders) == 0 {
		folders, err = d.finish(ctx)
	}
	if err != nil {
		return err
	}
	return d.stage.commit(ctx, folders)
}

// Discard removes whatever has not been put in place.
func (d *DataSet) Discard() {
	d.parts.abandon()
	d.spool.close()
	d.stage.remove()
}
