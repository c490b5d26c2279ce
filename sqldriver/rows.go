package sqldriver

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// rows gives integers as int64, dates and timestamps as time.Time, and as strings whatever
// database/sql has no exact type for: decimals, wider integers, times of day, intervals and UUIDs.
type rows struct {
	columns []runtime.Column
	next    func() (*runtime.Row, error, bool)
	stop    func()

	values, targets []any
}

func newRows(ctx context.Context, query *runtime.Query) *rows {
	r := &rows{columns: query.Columns()}
	r.values = make([]any, len(r.columns))
	for i := range r.values {
		r.targets = append(r.targets, &r.values[i])
	}
	r.next, r.stop = iter.Pull2(query.Rows(ctx))
	return r
}

func (r *rows) Close() error {
	r.stop()
	return nil
}

func (r *rows) Columns() (names []string) {
	for _, c := range r.columns {
		names = append(names, c.Name)
	}
	return names
}

func (r *rows) typeOf(column int) ir.Type {
	t, _ := ir.ParseType(r.columns[column].Type) // which the compiler spelled
	return t
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string      { return r.columns[i].Type }
func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return r.columns[i].Nullable, true }

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.typeOf(i)
	return int64(t.Precision), int64(t.Scale), t.Kind == ir.Decimal
}

func (r *rows) Next(dest []driver.Value) error {
	row, err, more := r.next()
	if !more {
		return io.EOF
	} else if err == nil {
		err = row.Scan(r.targets...)
	}
	for i, value := range r.values {
		switch v := value.(type) {
		case runtime.Date:
			dest[i] = v.Time()
		case runtime.Decimal, runtime.UUID, runtime.Interval:
			dest[i] = fmt.Sprint(v)
		case time.Duration:
			dest[i] = ir.TimeNS.Type().Text(ir.IntConst(v.Nanoseconds()))
		case json.RawMessage:
			dest[i] = []byte(v)
		default:
			dest[i] = v
		}
	}
	return err
}
