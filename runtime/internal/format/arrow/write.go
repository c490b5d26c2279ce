package arrow

import (
	"bufio"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// ipcWriter writes record batches in one of the IPC formats.
type ipcWriter struct {
	pool     *format.Pool
	exporter *Exporter
	gatherer *format.Gatherer
	queue    *format.Queue
	out      *bufio.Writer
	records  interface {
		Write(arrow.RecordBatch) error
		Close() error
	}
	// isAwaited is set while a stream's reader has had no rows.
	isAwaited bool
}

// NewFileWriter is a format.NewWriter of the IPC file format.
func NewFileWriter(pool *format.Pool, out io.Writer, fields []ir.Field, _ format.WriteOptions) (_ format.Writer, err error) {
	w := newIPCWriter(pool, out, fields)
	w.records, err = ipc.NewFileWriter(w.out, ipc.WithSchema(w.exporter.schema))
	return w, err
}

// NewStreamWriter is a format.NewWriter of the IPC stream format. Its first rows wait for no others.
func NewStreamWriter(pool *format.Pool, out io.Writer, fields []ir.Field, _ format.WriteOptions) (format.Writer, error) {
	w := newIPCWriter(pool, out, fields)
	w.records = ipc.NewWriter(w.out, ipc.WithSchema(w.exporter.schema))
	w.isAwaited = true
	return w, nil
}

func newIPCWriter(pool *format.Pool, out io.Writer, fields []ir.Field) *ipcWriter {
	w := &ipcWriter{pool: pool, exporter: NewExporter(format.UniqueNames(fields)), out: bufio.NewWriterSize(out, 64<<10)}
	limit := format.BundleLimit{Rows: w.exporter.Limit.Rows, Bytes: pool.Share(16, w.exporter.Limit.Bytes)}
	w.gatherer = pool.NewGatherer(limit, w.submit)
	w.queue = pool.NewQueue(pool.Cores()+1, pool.Share(8, 1<<30))
	return w
}

// Write joins small batches. A large one is written from its own memory.
func (w *ipcWriter) Write(batch *column.Batch) error {
	if !w.isAwaited && !IsWorthARecordBatch(batch) {
		return w.gatherer.Write(batch)
	}
	w.isAwaited = false
	if err := w.gatherer.Flush(); err != nil {
		return err
	}
	if err := w.gatherer.Write(batch); err != nil {
		return err
	}
	return w.gatherer.Flush()
}

func (w *ipcWriter) submit(bundle format.Bundle) error {
	var record arrow.RecordBatch
	export := func(int) (err error) {
		record, err = w.exporter.Export(column.Concat(bundle.Unload()))
		return err
	}
	return w.queue.Submit(format.Task{
		Bytes:  bundle.Held() + bundle.Bytes,
		Encode: func() error { return w.pool.Each(1, bundle.Bytes, export) },
		Output: func() error {
			if err := w.records.Write(record); err != nil {
				return err
			}
			return w.out.Flush()
		},
	})
}

func (w *ipcWriter) Close() error {
	if err := w.gatherer.Flush(); err != nil {
		return err
	}
	if err := w.queue.Wait(); err != nil {
		return err
	}
	if err := w.records.Close(); err != nil {
		return err
	}
	return w.out.Flush()
}
