package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet/writer"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// DataSet is a Destination that writes a folder of Parquet files, in Hive partitions if it has keys.
type DataSet struct {
	fields []ir.Field
	layout Layout
	write  committer
	stage  stage
	stager *stager // nil until Start
	// cancel ends what is being sent to an object store.
	cancel context.CancelFunc
}

// committer is a commit.Write, or a commit.ObjectWrite.
type committer interface {
	Stage() string
	Check(partition string) error
	Commit(ctx context.Context, files []commit.File) error
	Discard()
}

// Layout is how a result is cut into files.
type Layout struct {
	Keys        []int // indices of the result's fields
	MaxFileSize int64 // or 0 for no limit
	Options     format.WriteOptions
}

// Keys finds the columns to partition by.
func Keys(fields []ir.Field, names []string) (keys []int, err error) {
	fields = format.UniqueNames(fields)
	for _, name := range names {
		key := slices.IndexFunc(fields, func(f ir.Field) bool { return strings.EqualFold(f.Name, name) })
		switch {
		case key < 0:
			return nil, fmt.Errorf("the result has no column %q to partition by", name)
		case slices.Contains(keys, key):
			return nil, fmt.Errorf("the column %q is named twice to partition by", name)
		case fields[key].Type.IsNested():
			return nil, fmt.Errorf("cannot partition by %q, which is a %s: select a part of it as a column of its own", name, fields[key].Type)
		}
		keys = append(keys, key)
	}
	if len(keys) == len(fields) {
		return nil, errors.New("partitioning by every column leaves none for the files")
	}
	return keys, nil
}

// NewDataSet starts a data set, which Finish puts in place.
func NewDataSet(ctx context.Context, folder string, fields []ir.Field, layout Layout, mode commit.Mode, host Host) (*DataSet, error) {
	if err := writer.CheckTypes(fields); err != nil {
		return nil, err
	}
	options := commit.Options{Mode: mode, IsForeign: isForeign}
	for _, field := range pick(format.UniqueNames(fields), layout.Keys) {
		key := newPartitionKey(field)
		options.Keys = append(options.Keys, commit.Key{Name: field.Name, Respell: key.respell})
	}
	d := &DataSet{fields: fields, layout: layout, cancel: func() {}}
	if localpath.IsURL(folder) {
		return d, d.beginObjects(ctx, folder, options, host)
	}
	write, err := commit.Begin(ctx, folder, options)
	if err != nil {
		return nil, err
	}
	d.write, d.stage = write, localStage(write.Stage())
	return d, nil
}

func (d *DataSet) beginObjects(ctx context.Context, folder string, options commit.Options, host Host) error {
	bucket, err := store.OpenBucket(ctx, folder, host.Ledger)
	if err != nil {
		return err
	}
	d.write, err = commit.BeginObjects(ctx, bucket, folder, options)
	if err != nil {
		return err
	}
	ctx, d.cancel = context.WithCancel(ctx)
	d.stage, err = objectStage(ctx, bucket, d.write.Stage(), host.Temporary)
	if err != nil {
		d.cancel()
	}
	return err
}

// isForeign reports whether a file's footer names another writer. A damaged file is left to its name,
// and one that could not be read is an error.
func isForeign(file fs.File) (bool, error) {
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	reader := &notingReader{ReaderAt: file.(io.ReaderAt)}
	opened, err := parquet.OpenFile(reader, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.SkipMagicBytes(true))
	return err == nil && opened.Root().Name() != writer.SchemaName, reader.failure
}

// notingReader tells a failure to read from a fault in what was read.
type notingReader struct {
	io.ReaderAt
	failure error
}

func (r *notingReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		r.failure = err
	}
	return n, err
}

// Start readies the data set for rows.
func (d *DataSet) Start(pool *format.Pool) error {
	d.stager = newStager(pool, d.stage, d.fields, d.layout, d.write.Check)
	return nil
}

// Write takes the result's next rows.
func (d *DataSet) Write(batch *column.Batch) error { return d.stager.write(batch) }

// Finish ends every file, or else takes those that workers wrote, and only then changes the data set.
func (d *DataSet) Finish(ctx context.Context, written []Written) error {
	var files []commit.File
	for _, w := range written {
		files = append(files, w.Files...)
	}
	if len(files) == 0 {
		var err error
		files, err = d.stager.finish()
		if err != nil {
			return err
		}
	}
	return d.write.Commit(ctx, files)
}

// Discard removes whatever has not been put in place. Its pool must have been closed.
func (d *DataSet) Discard() {
	d.cancel()
	if d.stager != nil {
		d.stager.close()
	}
	d.stage.remove()
	d.write.Discard()
}
