package output

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	parquet "github.com/gqc-dev/gqc/runtime/internal/format/parquet/writer"
)

// partWriter appends row groups to the partitions' files, and keeps those to a limited size.
type partWriter struct {
	stage   stage
	prefix  string // of the files' paths
	encoder *parquet.Encoder
	limit   int64
	staged  []commit.File
	// syncs has the only files that are open, beside the one being written.
	syncs errgroup.Group
	// failure is the first of theirs, so that the query need not run to its end.
	failure atomic.Pointer[error]
}

// part is the file that a partition's next row group goes to.
type part struct {
	folder string
	file   *parquet.File // nil if there is none yet, or it has been ended
	path   string        // "" until it is made
	index  int           // among the staged files
}

func newPartWriter(in stage, prefix string, encoder *parquet.Encoder, limit int64) *partWriter {
	mostSyncs := 4
	if !in.isLocal {
		mostSyncs = 32
	}
	w := &partWriter{stage: in, prefix: prefix, encoder: encoder, limit: cmp.Or(limit, math.MaxInt64)}
	w.syncs.SetLimit(mostSyncs)
	return w
}

// add appends a row group, which was made of some batches. If it is the last, it ends the file.
func (w *partWriter) add(p *part, group *parquet.RowGroup, batches []*column.Batch, isLast bool) error {
	if p.file != nil && !w.fits(p.file, group) {
		if err := w.end(p); err != nil {
			return err
		}
	}
	if p.file == nil {
		file := w.encoder.NewFile()
		if group.Rows > 1 && !w.fits(file, group) {
			return w.addHalves(p, column.Concat(batches), isLast)
		}
		p.file = file
	}
	out, err := w.open(p)
	if err != nil {
		return err
	}
	err = p.file.Append(out, group)
	if err != nil {
		return errors.Join(err, out.Close())
	}
	if isLast {
		return w.endOpened(p, out)
	}
	// The disk may as well start on a large row group now.
	if w.stage.isLocal && group.Size() >= syncBytes/8 && w.syncs.TryGo(w.securing(out)) {
		return nil
	}
	return out.Close()
}

func (w *partWriter) fits(file *parquet.File, group *parquet.RowGroup) bool {
	return w.limit == math.MaxInt64 || file.SizeWith(group) <= w.limit
}

// addHalves is for rows that are too many for even an empty file, as with a tiny limit or after a huge row.
func (w *partWriter) addHalves(p *part, rows *column.Batch, isLast bool) error {
	for i, half := range []*column.Batch{rows.Slice(0, rows.Rows/2), rows.Slice(rows.Rows/2, rows.Rows)} {
		batches := []*column.Batch{half}
		group, err := w.encoder.Encode(batches)
		if err != nil {
			return err
		}
		if err := w.add(p, group, batches, isLast && i == 1); err != nil {
			return err
		}
	}
	return nil
}

// addEmpty makes a file without rows in the root.
func (w *partWriter) addEmpty(encoder *parquet.Encoder) error {
	return w.end(&part{folder: ".", file: encoder.NewFile()})
}

// open never makes a file a second time, since its first rows would be missing.
func (w *partWriter) open(p *part) (*os.File, error) {
	flags := os.O_WRONLY | os.O_APPEND
	if p.path == "" {
		flags |= os.O_CREATE | os.O_EXCL
		p.path = fmt.Sprintf("%s-%d.parquet.tmp", w.prefix, len(w.staged))
		p.index = len(w.staged)
		w.staged = append(w.staged, commit.File{Name: filepath.Base(p.path), Partition: p.folder})
	}
	out, err := os.OpenFile(p.path, flags, 0o666)
	return out, commit.StageError(err)
}

// end finishes the partition's file.
func (w *partWriter) end(p *part) error {
	out, err := w.open(p)
	if err != nil {
		return err
	}
	return w.endOpened(p, out)
}

func (w *partWriter) endOpened(p *part, out *os.File) error {
	err := p.file.Finish(out)
	if err != nil {
		return errors.Join(err, out.Close())
	}
	info, err := out.Stat()
	if err != nil {
		return errors.Join(err, out.Close())
	}
	w.staged[p.index].Size = info.Size()
	p.file, p.path = nil, ""
	w.syncs.Go(w.securing(out))
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (w *partWriter) securing(file *os.File) func() error {
	return func() error {
		err := w.stage.secure(file)
		if err != nil {
			w.failure.CompareAndSwap(nil, &err)
		}
		return err
	}
}

// finish waits until the files that have been ended are on the disk, and returns all that were made.
func (w *partWriter) finish() ([]commit.File, error) { return w.staged, w.syncs.Wait() }
