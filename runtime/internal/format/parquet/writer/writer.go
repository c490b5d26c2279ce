package writer

import (
	"io"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// fileWriter writes all rows to one file.
type fileWriter struct {
	out      io.Writer
	encoder  *Encoder
	file     *File
	gatherer *format.Gatherer
	queue    *format.Queue
}

// New is a format.NewWriter.
func New(pool *format.Pool, out io.Writer, fields []ir.Field, options format.WriteOptions) (format.Writer, error) {
	if err := CheckTypes(fields); err != nil {
		return nil, err
	}
	encoder := NewEncoder(pool, format.UniqueNames(fields), options)
	w := &fileWriter{out: out, encoder: encoder, file: encoder.NewFile(), queue: encoder.NewQueue()}
	w.gatherer = pool.NewGatherer(encoder.Limit(), w.submit)
	return w, nil
}

func (w *fileWriter) Write(batch *column.Batch) error { return w.gatherer.Write(batch) }

func (w *fileWriter) submit(bundle format.Bundle) error {
	var group *RowGroup
	return w.queue.Submit(format.Task{
		Bytes: bundle.Held() + w.encoder.Workload(bundle.Bytes),
		Encode: func() (err error) {
			group, err = w.encoder.Encode(bundle.Unload())
			return err
		},
		Output: func() error { return w.file.Append(w.out, group) },
	})
}

func (w *fileWriter) Close() error {
	if err := w.gatherer.Flush(); err != nil {
		return err
	}
	if err := w.queue.Wait(); err != nil {
		return err
	}
	return w.file.Finish(w.out)
}
