package server

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
)

const (
	testToken = "a-token-for-the-tests"
	// endless has more rows than any test waits for, and never gives none.
	endless = "SELECT i, i * 2 AS j FROM range(1000000000000) t(i)"
	never   = "SELECT max(a.i + b.j) FROM range(100000000) a(i), range(100000) b(j)"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a server with the table people, in a folder beside a secret.
type fixture struct {
	*Server
	t             testing.TB
	address, root string
	stop          context.CancelFunc
	// wait returns what Serve did.
	wait func() error
}

func start(t testing.TB, options Options) *fixture {
	return startOn(t, runtime.Options{Device: runtime.CPU}, options)
}

func startOn(t testing.TB, engine runtime.Options, options Options) *fixture {
	t.Helper()
	f := &fixture{t: t, root: t.TempDir()}
	f.write("data/people.csv", "id,name,born\n1,Ada,1815-12-10\n2,Alan,1912-06-23\n3,,1906-12-09\n")
	f.write("private/secret.csv", "word\nswordfish\n")
	engine.Executor, engine.Logger = runtime.InMemory, slog.New(slog.DiscardHandler)
	db, err := gqc.Open(engine)
	must(t, err)
	must(t, db.CreateTablesIn(filepath.Join(f.root, "data")))
	options.Token = testToken
	f.Server, err = New(db, options)
	must(t, err)
	listener, err := f.Listen("127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- f.Serve(ctx, listener) }()
	f.address, f.stop, f.wait = listener.Addr().String(), stop, sync.OnceValue(func() error { return <-served })
	t.Cleanup(func() {
		stop()
		_ = f.wait() // the tests of stopping look at it
		must(t, db.Close())
	})
	return f
}

func (f *fixture) write(name, text string) {
	path := filepath.Join(f.root, name)
	must(f.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(f.t, os.WriteFile(path, []byte(text), 0o666))
}

// client is one connection.
type client struct {
	*flightsql.Client
	t   testing.TB
	ctx context.Context
}

func (f *fixture) connect(middleware ...flight.ClientMiddleware) *client {
	c := f.dialClient(middleware...)
	f.t.Cleanup(func() { c.Close() })
	return c
}

// dialClient leaves the closing to its caller.
func (f *fixture) dialClient(middleware ...flight.ClientMiddleware) *client {
	c, err := flightsql.NewClient(f.address, nil, middleware, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(f.t, err)
	return (&client{Client: c, t: f.t}).showing("authorization", "Bearer "+testToken)
}

// showing returns the same connection, with other headers.
func (c *client) showing(headers ...string) *client {
	return &client{c.Client, c.t, metadata.AppendToOutgoingContext(c.t.Context(), headers...)}
}

// fetch returns the rows, with commas between their values and semicolons between them.
func (c *client) fetch(info *flight.FlightInfo, err error) (string, error) {
	if err != nil {
		return "", err
	}
	reader, err := c.DoGet(c.ctx, info.Endpoint[0].Ticket)
	if err != nil {
		return "", err
	}
	defer reader.Release()
	var rows []string
	for reader.Next() {
		rows = append(rows, rowsOf(reader.RecordBatch())...)
	}
	return strings.Join(rows, ";"), reader.Err()
}

func rowsOf(batch arrow.RecordBatch) (rows []string) {
	for row := range int(batch.NumRows()) {
		var values []string
		for _, column := range batch.Columns() {
			values = append(values, column.ValueStr(row))
		}
		rows = append(rows, strings.Join(values, ","))
	}
	return rows
}

func (c *client) query(sql string) (string, error) { return c.fetch(c.Execute(c.ctx, sql)) }

func (c *client) expect(sql, want string) {
	c.t.Helper()
	if got, err := c.query(sql); err != nil || got != want {
		c.t.Fatalf("%s gives %q, %v; want %q", sql, got, err, want)
	}
}

func (c *client) refuses(sql string, code codes.Code, part string) {
	c.t.Helper()
	_, err := c.query(sql)
	wantStatus(c.t, err, code, part)
}

func wantStatus(t testing.TB, err error, code codes.Code, part string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(err.Error(), part) {
		t.Fatalf("the error is %v; want %s with %q", err, code, part)
	}
}

// begin returns once a query's first rows have come.
func (c *client) begin(sql string) (*flight.FlightInfo, *flight.Reader) {
	c.t.Helper()
	info, err := c.Execute(c.ctx, sql)
	must(c.t, err)
	reader, err := c.DoGet(c.ctx, info.Endpoint[0].Ticket)
	must(c.t, err)
	if !reader.Next() {
		c.t.Fatal(reader.Err())
	}
	return info, reader
}

func drain(reader *flight.Reader) (rows int64, err error) {
	for reader.Next() {
		rows += reader.RecordBatch().NumRows()
	}
	return rows, reader.Err()
}

// eventually waits for what another goroutine is sure to bring about. The test's own timeout bounds it.
func eventually(isSo func() bool) {
	for !isSo() {
		time.Sleep(time.Millisecond)
	}
}

func (f *fixture) awaitIdle() {
	eventually(func() bool { return f.metrics.running.Load() == 0 && f.busy.Load() == 0 })
}
