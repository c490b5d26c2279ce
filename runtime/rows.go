package runtime

import (
	"context"
	"errors"
	"iter"

	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Row is the current row of a loop over Query.Rows, and is valid until the loop moves on.
type Row struct {
	scanner *scanner
	columns []column.Column
	index   int
}

// Scan stores each column in a target, or else returns an error and changes none. A target is a
// pointer to the column's Go type or to a type defined as that; to a string, which gets the value as
// SQL spells it; or to an any or a driver.Value. For a column that holds NULL, point to a Null of one
// of those, to one of database/sql's Null types, or to a pointer. A value that does not fit exactly is an error.
//
// A list fits a slice or an array, a struct a struct, and a map a map or a slice of entries, by the same rules for each
// of their parts. JSON is decoded by encoding/json for a target that is not text. Rows share no memory.
//
// A sql.Scanner is given a driver.Value, once all the other targets are known to fit. If one fails,
// each gets its old value back, but what it changed behind a pointer or in a map stays changed.
func (r *Row) Scan(targets ...any) error {
	if err := r.scanner.prepare(targets); err != nil {
		return err
	}
	return r.scanner.scan(r.columns, r.index, targets)
}

var errStopped = errors.New("the loop over the rows ended")

// Rows runs the query and streams its rows. An error comes last. Leaving the loop stops the work,
// and a slow loop holds up no other query.
func (q *Query) Rows(ctx context.Context, options ...CallOption) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		scanner := newScanner(q.statement.Query.Columns)
		err := q.run(ctx, options, func(batch *column.Batch) error {
			row := &Row{scanner: scanner, columns: batch.Columns}
			for ; row.index < batch.Rows; row.index++ {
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
		initial := value
		prepared := false
		for row, err := range q.Rows(ctx, options...) {
			if err == nil && !prepared {
				err = row.scanner.prepare(targets)
				prepared = true
			}
			if err == nil {
				// A sql.Scanner may reuse a map or a slice, which the row before still holds.
				value = initial
				err = row.scanner.scan(row.columns, row.index, targets)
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
