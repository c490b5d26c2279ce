package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/atomicfile"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// Write runs the query and streams its result to w. The rows are encoded on all cores, so w may be
// called from other goroutines: by one at a time, and never after Write has returned.
func (q *Query) Write(ctx context.Context, w io.Writer, format Format, options ...CallOption) error {
	if q.err != nil {
		return q.err
	}
	if batches, ok := w.(output.BatchWriter); ok {
		return q.run(ctx, options, batches.WriteBatch)
	}
	settings, err := q.writeOptions(format, options)
	if err != nil {
		return err
	}
	stream, err := output.NewStream(string(format), w, q.statement.Query.Columns, settings)
	if err != nil {
		return err
	}
	return q.runInto(ctx, stream, options)
}

func (q *Query) runInto(ctx context.Context, destination output.Destination, options []CallOption) error {
	return q.run(ctx, append(slices.Clip(options), func(c *call) { c.destination = destination }), nil)
}

// WriteFile runs the query and streams its result to a file, in the format of its extension: see FormatOf.
// The file is put in place only when it is whole, and keeps the mode and group of one that it replaces.
// With the package remote, the path may be an s3:// URL.
func (q *Query) WriteFile(ctx context.Context, path string, options ...CallOption) error {
	c := q.newCall(options)
	format, err := FormatOf(path)
	if c.format != "" {
		format, err = c.format, nil
	}
	if err := cmp.Or(q.err, err); err != nil {
		return err
	}
	if format != FormatParquet && c.format == "" {
		_, named := cutCompression(path)
		asked := Compression(c.writing.Compression)
		if asked != "" && asked != named {
			return fmt.Errorf("%w: the name %s stands for the compression %s, and not %s", ErrParameter, localpath.Redact(path), named, asked)
		}
		options = append(slices.Clip(options), WithCompression(named))
	}
	if localpath.IsURL(path) {
		return output.WriteObject(ctx, path, q.host(), func(w io.Writer) error { return q.Write(ctx, w, format, options...) })
	}
	if err := commit.CheckFile(path); err != nil {
		return err
	}
	file, err := atomicfile.Create(path, 0o666)
	if err != nil {
		return err
	}
	defer file.Discard()
	out := output.NewWriteBack(file.File)
	err = q.Write(ctx, out, format, options...)
	if err := cmp.Or(err, out.Wait()); err != nil {
		return err
	}
	return file.Commit()
}

func (q *Query) host() output.Host {
	return output.Host{Ledger: q.engine.core.Tables.Ledger(), Temporary: q.engine.core.Config.LocalDirectory}
}

// WriteMode says what becomes of the rows that a data set already has. No mode removes a file that is not data.
type WriteMode string

const (
	// Replace is the default. In the partitions that the result has rows for, it replaces what gqc wrote.
	// It fails if they hold another writer's data.
	Replace WriteMode = "replace"
	// Append adds files, and removes no rows.
	Append WriteMode = "append"
	// Overwrite replaces every data file of the data set, whoever wrote it.
	Overwrite WriteMode = "overwrite"
)

var commitModes = map[WriteMode]commit.Mode{Replace: commit.Replace, Append: commit.Append, Overwrite: commit.Overwrite}

// DataSet says how to write a folder of Parquet files.
type DataSet struct {
	// PartitionBy names the columns that become folders, as in day=2024-07-01/region=north, outermost first.
	PartitionBy []string
	// MaxFileSize is in bytes, and 0 for no limit. A file holds at least one row.
	MaxFileSize int64
	// Mode is Replace if it is empty.
	Mode WriteMode
}

// WriteDataSet runs the query and writes its result to a folder. Once all files are whole it puts
// all of them in place, or none. An empty file _SUCCESS comes last. Several writers may share a folder.
// A layout that does not suit the result is an ErrParameter. With the package remote, the folder may be an s3:// URL.
func (q *Query) WriteDataSet(ctx context.Context, folder string, layout DataSet, options ...CallOption) error {
	if q.err != nil {
		return q.err
	}
	keys, err := output.Keys(q.statement.Query.Columns, layout.PartitionBy)
	if layout.MaxFileSize < 0 || folder == "" {
		err = errors.New("a data set needs a folder, and a MaxFileSize that is not negative")
	}
	mode, known := commitModes[cmp.Or(layout.Mode, Replace)]
	if !known {
		err = fmt.Errorf("unknown mode %q: use replace, append or overwrite", layout.Mode)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrParameter, err)
	}
	settings, err := q.writeOptions(FormatParquet, options)
	if err != nil {
		return err
	}
	cut := output.Layout{Keys: keys, MaxFileSize: layout.MaxFileSize, Options: settings}
	set, err := output.NewDataSet(ctx, folder, q.statement.Query.Columns, cut, mode, q.host())
	if err != nil {
		return err
	}
	defer set.Discard()
	return q.runInto(ctx, set, options)
}
