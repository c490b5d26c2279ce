// Package connect is how gqc run --connect speaks to gqc serve, and the rules for tokens and addresses that both keep to.
//
// A [Request] is one action of Flight. The server writes the result in the format that is asked for, or spells its values,
// so the output is that of a run in the command's own process, also for the values that Arrow cannot hold.
package connect

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"iter"
	"slices"

	"github.com/gqc-dev/gqc/runtime"
)

// Action is the type of the action whose body is a Request. Its results, joined, are a gob stream of replies.
const Action = "gqc.run.v1"

// TextRow has a row's values as SQL spells them.
type TextRow = []runtime.Null[string]

// Request is one statement, and how to give its result.
type Request struct {
	SQL string
	// Params are read as the command line's are.
	Params map[string]runtime.Null[string]

	// With no Format the result is text rows: at most MostRows, and a count of the others.
	Format       runtime.Format
	Compression  runtime.Compression
	RowGroupRows int
	MostRows     int
}

// reply has one of its fields. Columns come first, and Stats last.
type reply struct {
	Columns []runtime.Column
	Bytes   []byte
	Row     TextRow
	Stats   *runtime.Stats
}

// ParseRequest takes an action's body.
func ParseRequest(body []byte) (request Request, err error) {
	if err := gob.NewDecoder(bytes.NewReader(body)).Decode(&request); err != nil {
		return Request{}, fmt.Errorf("%w: the action's body is no request: %w", runtime.ErrParameter, err)
	}
	return request, nil
}

// Values returns those of the parameters, as a query takes them.
func (r Request) Values() map[string]any {
	values := map[string]any{}
	for name, value := range r.Params {
		values[name] = value
	}
	return values
}

// Answer runs the request's query, fills in the statistics, and sends the replies in parts that the callee may keep.
func (r Request) Answer(ctx context.Context, query *runtime.Query, stats *runtime.Stats, send func(part []byte) error) error {
	parts := bufio.NewWriterSize(writerFunc(func(p []byte) error { return send(slices.Clone(p)) }), 32<<10)
	replies := gob.NewEncoder(parts)
	if err := replies.Encode(reply{Columns: query.Columns()}); err != nil {
		return err
	}
	query = query.With(runtime.WithStats(stats))
	var err error
	if r.Format == "" {
		err = r.encodeRows(ctx, query, replies)
	} else {
		out := writerFunc(func(p []byte) error { return cmp.Or(replies.Encode(reply{Bytes: p}), parts.Flush()) })
		err = query.Write(ctx, out, r.Format, runtime.WithCompression(r.Compression), runtime.WithRowGroupSize(r.RowGroupRows))
	}
	if err != nil {
		return err
	}
	return cmp.Or(replies.Encode(reply{Stats: stats}), parts.Flush())
}

// encodeRows leaves out those past MostRows, which the statistics count.
func (r Request) encodeRows(ctx context.Context, query *runtime.Query, replies *gob.Encoder) error {
	for row, err := range TextRows(ctx, query, r.MostRows) {
		if row != nil {
			err = replies.Encode(reply{Row: row})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writerFunc is given a large write in parts, since a message has a limit.
type writerFunc func([]byte) error

func (write writerFunc) Write(p []byte) (int, error) {
	for part := range slices.Chunk(p, 1<<20) {
		if err := write(part); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// TextRows runs a query. A row is good until the next, and is nil past the first so many.
func TextRows(ctx context.Context, query *runtime.Query, most int, options ...runtime.CallOption) iter.Seq2[TextRow, error] {
	return func(yield func(TextRow, error) bool) {
		values := make(TextRow, len(query.Columns()))
		targets := make([]any, len(values))
		for i := range values {
			targets[i] = &values[i]
		}
		count := 0
		for row, err := range query.Rows(ctx, options...) {
			count++
			var spelled TextRow
			if err == nil && count <= most {
				err = row.Scan(targets...)
				spelled = values
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(spelled, nil) {
				return
			}
		}
	}
}
