package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Row is the current row of a loop over Query.Rows, and is valid until the loop moves on.
type Row struct {
	fields  []ir.Field
	columns []vec.Column
	index   int
}

var errStopped = errors.New("the loop over the rows ended")

// Rows runs the query and streams its rows. An error comes last. Leaving the loop stops the work,
// and a slow loop holds up no other query.
func (q *Query) Rows(ctx context.Context, options ...CallOption) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		err := q.run(ctx, options, func(columns []vec.Column, rows int) error {
			for row := (&Row{q.query.Columns, columns, 0}); row.index < rows; row.index++ {
				if !yield(row, nil) {
					return errStopped
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// Iter streams a query's rows as structs. fields returns the pointers to pass to Row.Scan.
func Iter[T any](ctx context.Context, q *Query, fields func(*T) []any, options ...CallOption) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var value, zero T
		targets := fields(&value)
		for row, err := range q.Rows(ctx, options...) {
			if err == nil {
				err = row.Scan(targets...)
			}
			if err != nil {
				yield(zero, err)
				return
			}
			if !yield(value, nil) {
				return
			}
		}
	}
}

// Many is Iter into a slice, which is empty rather than nil if there are no rows.
func Many[T any](ctx context.Context, q *Query, fields func(*T) []any, options ...CallOption) ([]T, error) {
	all := []T{}
	for value, err := range Iter(ctx, q, fields, options...) {
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// One returns a query's only row, or else ErrNoRows or ErrTooManyRows.
func One[T any](ctx context.Context, q *Query, fields func(*T) []any, options ...CallOption) (T, error) {
	var only, zero T
	problem := ErrNoRows
	for value, err := range Iter(ctx, q, fields, options...) {
		switch {
		case err != nil:
			return zero, err
		case problem == nil:
			return zero, ErrTooManyRows
		}
		only, problem = value, nil
	}
	return only, problem
}

// Scan stores each column in a pointer: to its Go type, to a Null of that, to a string, which gets
// the value as SQL spells it, or to an any. A value that does not fit exactly is an error.
func (r *Row) Scan(targets ...any) error {
	if len(targets) != len(r.columns) {
		return fmt.Errorf("the result has %d columns, and Scan was given %d", len(r.columns), len(targets))
	}
	for i, column := range r.columns {
		value := ir.Datum{Const: column.Data.At(r.index), Null: column.IsNull(r.index)}
		if err := store(targets[i], r.fields[i].Type, value); err != nil {
			return fmt.Errorf("column %q: %w", r.fields[i].Name, err)
		}
	}
	return nil
}

func store(target any, t ir.Type, value ir.Datum) error {
	if n, ok := target.(nullTarget); ok {
		if target = n.reset(!value.Null); value.Null {
			return nil
		}
	}
	if p, ok := target.(*any); ok {
		*p = goValue(t, value)
		return nil
	}
	if value.Null {
		return fmt.Errorf("a NULL does not fit %T", target)
	}
	if !storeValue(target, t, value.Const) {
		return fmt.Errorf("the %s %s does not fit %T", t, t.Text(value.Const), target)
	}
	return nil
}

func storeValue(target any, t ir.Type, c ir.Const) bool {
	switch p := target.(type) {
	case *string:
		if *p = strings.Clone(c.Str); t.Kind != ir.Varchar {
			*p = t.Text(c)
		}
		return true
	case *bool:
		*p = c.Bool()
		return t.Kind == ir.Boolean
	case *float32:
		*p = float32(c.Float())
		return t.Kind == ir.Float
	case *float64:
		*p = c.Float()
		return t.IsFloat()
	case *Decimal:
		*p = Decimal{c.Bits, t.Scale}
		return t.IsExact()
	case *Date:
		*p = dateOfDays(c.Int())
		return t.Kind == ir.Date && t.Holds(c.Bits)
	case *time.Time:
		*p = timeOf(t, c.Int())
		return t.IsTemporal() && t.Holds(c.Bits)
	case *time.Duration:
		*p = durationOf(t, c.Int())
		return t.IsTime()
	case *Interval:
		*p = intervalOf(c)
		return t.Kind == ir.Interval
	case *UUID:
		*p = c.UUID()
		return t.Kind == ir.UUID
	case *[]byte:
		*p = []byte(c.Str)
		return t.Rep() == ir.Str
	case *json.RawMessage:
		*p = []byte(c.Str)
		return t.Kind == ir.JSON
	}
	return t.IsInteger() && storeInteger(target, c)
}

func storeInteger(target any, c ir.Const) bool {
	switch p := target.(type) {
	case *int:
		return fit(p, c)
	case *int8:
		return fit(p, c)
	case *int16:
		return fit(p, c)
	case *int32:
		return fit(p, c)
	case *int64:
		return fit(p, c)
	case *uint8:
		return fit(p, c)
	case *uint16:
		return fit(p, c)
	case *uint32:
		return fit(p, c)
	case *uint64:
		*p = c.Bits.Lo
		return c.Bits.Hi == 0
	}
	return false
}

func fit[T int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](p *T, c ir.Const) bool {
	*p = T(c.Int())
	return c.Bits.IsInt64() && int64(*p) == c.Int()
}

// goValue gives any integer as an int64, or as a Decimal if it needs more, and an infinity as text.
func goValue(t ir.Type, value ir.Datum) any {
	switch {
	case value.Null:
		return nil
	case t.Kind == ir.Boolean:
		return value.Bool()
	case t.IsFloat():
		return value.Float()
	case t.IsInteger() && value.Bits.IsInt64():
		return value.Int()
	case t.IsExact():
		return Decimal{value.Bits, t.Scale}
	case t.Kind == ir.Date && t.Holds(value.Bits):
		return dateOfDays(value.Int())
	case t.IsTemporal() && t.Holds(value.Bits):
		return timeOf(t, value.Int())
	case t.IsTime():
		return durationOf(t, value.Int())
	case t.Kind == ir.Interval:
		return intervalOf(value.Const)
	case t.Kind == ir.UUID:
		return value.UUID()
	case t.Kind == ir.Blob:
		return []byte(value.Str)
	case t.Kind == ir.JSON:
		return json.RawMessage(value.Str)
	}
	return t.Text(value.Const)
}
