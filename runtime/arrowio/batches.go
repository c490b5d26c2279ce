// Package arrowio takes tables from Arrow record batches, and gives results as such batches.
// Importing it also lets a program read and write Arrow IPC files and streams. It is apart from the runtime so that
// other programs do not link Arrow.
package arrowio

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	arrowformat "github.com/gqc-dev/gqc/runtime/internal/format/arrow"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

func init() {
	output.Register(string(runtime.FormatArrow), arrowformat.NewFileWriter)
	output.Register(string(runtime.FormatArrowStream), arrowformat.NewStreamWriter)
}

// Schema describes the batches of a query, without running it.
func Schema(q *runtime.Query) *arrow.Schema { return SchemaOf(q.Columns()) }

// SchemaOf describes batches with some columns, whose types gqc has spelled.
func SchemaOf(columns []runtime.Column) *arrow.Schema { return arrowformat.SchemaOf(fieldsOf(columns)) }

func fieldsOf(columns []runtime.Column) (fields []ir.Field) {
	for _, c := range columns {
		t, _ := ir.ParseType(c.ExactType()) // the runtime has just spelled it
		fields = append(fields, ir.Field{Name: c.Name, Type: t, Nullable: c.Nullable})
	}
	return fields
}

var errStopped = errors.New("the loop over the batches ended")

// Batches runs a query and streams its result. An error comes last, and leaving the loop stops the work.
// The batches are in Go's memory: the caller may keep them, and need not release them.
func Batches(ctx context.Context, q *runtime.Query, options ...runtime.CallOption) iter.Seq2[arrow.RecordBatch, error] {
	return func(yield func(arrow.RecordBatch, error) bool) {
		r := &receiver{Writer: io.Discard, exporter: arrowformat.NewExporter(fieldsOf(q.Columns())), yield: yield}
		err := q.Write(ctx, r, runtime.FormatArrowStream, options...)
		if err == nil {
			err = r.flush()
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// receiver is an output.BatchWriter, so it is given no bytes.
type receiver struct {
	io.Writer
	exporter *arrowformat.Exporter
	yield    func(arrow.RecordBatch, error) bool
	waiting  format.Bundle
}

// WriteBatch joins small batches, and hands a large one on without a copy.
func (r *receiver) WriteBatch(batch *column.Batch) error {
	isLarge := arrowformat.IsWorthARecordBatch(batch)
	if isLarge {
		if err := r.flush(); err != nil {
			return err
		}
	}
	for batch != nil {
		batch = r.waiting.Fill(batch, r.exporter.Limit)
		if isLarge || r.waiting.IsFull(r.exporter.Limit) {
			if err := r.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *receiver) flush() error {
	if r.waiting.Rows == 0 {
		return nil
	}
	batch, err := r.exporter.Export(column.Concat(r.waiting.Batches))
	r.waiting = format.Bundle{}
	if err == nil && !r.yield(batch, nil) {
		return errStopped
	}
	return err
}
