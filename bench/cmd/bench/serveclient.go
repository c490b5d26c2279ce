package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
)

// flightClient is Arrow's own, on one connection.
type flightClient struct {
	*flightsql.Client
	connection *grpc.ClientConn
}

// Close drops the connection. Unlike Arrow's own, it may be called while another goroutine starts a call.
func (c *flightClient) Close() error { return c.connection.Close() }

// bearer is a token that every call shows.
type bearer string

func (bearer) RequireTransportSecurity() bool { return false }

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (b *serveBench) connect() (*flightClient, error) {
	connection, err := grpc.NewClient(b.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithPerRPCCredentials(bearer(b.token)))
	if err != nil {
		return nil, err
	}
	return &flightClient{&flightsql.Client{Client: flight.NewClientFromConn(connection, nil), Alloc: memory.DefaultAllocator}, connection}, nil
}

// asker gives a statement, and returns its rows.
type asker = func(ctx context.Context, sql string) (*flight.Reader, error)

func (c *flightClient) byFlightSQL(ctx context.Context, sql string) (*flight.Reader, error) {
	info, err := c.Execute(ctx, sql)
	if err != nil {
		return nil, err
	}
	return c.DoGet(ctx, info.Endpoint[0].Ticket)
}

func (c *flightClient) byPlainTicket(ctx context.Context, sql string) (*flight.Reader, error) {
	return c.DoGet(ctx, &flight.Ticket{Ticket: []byte(sql)})
}

// wrongAnswer is never excused by a cancelling.
type wrongAnswer struct{ error }

func compare(rows []string, q knownQuery) error {
	got := answer.Answer{Types: q.want.Types, Rows: rows}
	if err := got.Canonical(true).Check(q.want.Canonical(true)); err != nil {
		return wrongAnswer{fmt.Errorf("%w, for %s", err, q.sql)}
	}
	return nil
}

func (c *flightClient) check(ctx context.Context, q knownQuery, ask asker) error {
	reader, err := ask(ctx, q.sql)
	if err != nil {
		return err
	}
	defer reader.Release()
	var rows []string
	for reader.Next() {
		batch := reader.RecordBatch()
		for row := range int(batch.NumRows()) {
			values := make([]string, batch.NumCols())
			for i, column := range batch.Columns() {
				values[i] = csvField(column, row)
			}
			rows = append(rows, strings.Join(values, ","))
		}
	}
	if reader.Err() != nil {
		return reader.Err()
	}
	return compare(rows, q)
}

func csvField(column arrow.Array, row int) string {
	if column.IsNull(row) {
		return ""
	}
	switch values := column.(type) {
	case *array.String:
		return `"` + strings.ReplaceAll(values.Value(row), `"`, `""`) + `"`
	case *array.Decimal128:
		return values.Value(row).ToString(values.DataType().(*arrow.Decimal128Type).Scale)
	case *array.Float64:
		return strconv.FormatFloat(values.Value(row), 'g', -1, 64)
	}
	return column.ValueStr(row)
}

// checkSums is for lineColumns, and returns the size of the result in Arrow.
func (c *flightClient) checkSums(ctx context.Context, q knownQuery, ask asker) (bytes int64, err error) {
	reader, err := ask(ctx, q.sql)
	if err != nil {
		return 0, err
	}
	defer reader.Release()
	var rows, keys, text int64
	for reader.Next() {
		batch := reader.RecordBatch()
		for _, key := range batch.Column(0).(*array.Int64).Int64Values() {
			keys += key
		}
		text += int64(len(batch.Column(7).(*array.String).ValueBytes()))
		rows += batch.NumRows()
		for _, column := range batch.Columns() {
			for _, buffer := range column.Data().Buffers() {
				if buffer != nil {
					bytes += int64(buffer.Len())
				}
			}
		}
	}
	if reader.Err() != nil {
		return 0, reader.Err()
	}
	return bytes, compare([]string{fmt.Sprintf("%d,%d,%d", rows, keys, text)}, q)
}
