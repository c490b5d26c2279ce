package sqldriver

import (
	"context"
	"database/sql/driver"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// rows gives integers as int64, dates and timestamps as time.Time, and as strings whatever
// database/sql has no exact type for: decimals, wider integers, times of day, intervals and UUIDs.
// A nested value is a []any or a map of those.
type rows struct {
	columns []runtime.Column
	cursor  *runtime.Cursor
	targets []any
}

func newRows(ctx context.Context, query *runtime.Query) *rows {
	columns := query.Columns()
	return &rows{columns, query.Cursor(ctx), make([]any, len(columns))}
}

func (r *rows) Close() error {
	r.cursor.Close()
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

// ColumnTypeDatabaseTypeName leaves a decimal's precision and scale out, as database/sql asks. A nested type is spelled whole.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if r.typeOf(i).IsNested() {
		return r.columns[i].Type
	}
	name, _, _ := strings.Cut(r.columns[i].Type, "(")
	return name
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return r.columns[i].Nullable, true }

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.typeOf(i)
	return int64(t.Precision), int64(t.Scale), t.Kind == ir.Decimal
}

func (r *rows) Next(dest []driver.Value) error {
	for i := range r.targets {
		r.targets[i] = &dest[i]
	}
	return r.cursor.Next(r.targets...)
}
