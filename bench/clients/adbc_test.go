package clients

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-adbc/go/adbc"
	driver "github.com/apache/arrow-adbc/go/adbc/driver/flightsql"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/server"
)

const token = "a-token-for-the-tests"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve returns the URL of a server with the table people.
func serve(t *testing.T) string {
	t.Setenv("OTEL_TRACES_EXPORTER", "") // so that the driver sends nothing anywhere else
	type pet struct{ Name string }
	type person struct {
		ID     int64
		Pets   []pet
		Scores map[string][]float64
	}
	db, err := gqc.Open(runtime.Options{Device: runtime.CPU})
	must(t, err)
	db.CreateTable("people", runtime.Slice([]person{{1, []pet{{"Rex"}, {"Tom"}}, map[string][]float64{"chess": {1, 0.5}}}, {ID: 2}}))
	s, err := server.New(db, server.Options{Token: token})
	must(t, err)
	listener, err := s.Listen("127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
		must(t, db.Close())
	})
	return "grpc://" + listener.Addr().String()
}

func open(t *testing.T, url string, options map[string]string, dialing ...grpc.DialOption) (adbc.Connection, error) {
	options[adbc.OptionKeyURI] = url
	database, err := driver.NewDriver(memory.DefaultAllocator).NewDatabaseWithOptions(options, dialing...)
	must(t, err)
	t.Cleanup(func() { database.Close() })
	connection, err := database.Open(t.Context())
	if err == nil {
		t.Cleanup(func() { connection.Close() })
	}
	return connection, err
}

func connect(t *testing.T, url string, dialing ...grpc.DialOption) adbc.Connection {
	connection, err := open(t, url, map[string]string{driver.OptionAuthorizationHeader: "Bearer " + token}, dialing...)
	must(t, err)
	return connection
}

func asJSON(reader array.RecordReader, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer reader.Release()
	var text strings.Builder
	for reader.Next() {
		if err := array.RecordToJSON(reader.RecordBatch(), &text); err != nil {
			return "", err
		}
	}
	return strings.TrimSpace(text.String()), reader.Err()
}

// query prepares the statement if there are values.
func query(t *testing.T, connection adbc.Connection, sql string, values ...arrow.RecordBatch) (string, error) {
	statement, err := connection.NewStatement()
	must(t, err)
	defer statement.Close()
	must(t, statement.SetSqlQuery(sql))
	for _, batch := range values {
		must(t, statement.Prepare(t.Context()))
		must(t, statement.Bind(t.Context(), batch))
	}
	reader, _, err := statement.ExecuteQuery(t.Context())
	return asJSON(reader, err)
}

func expect(t *testing.T, connection adbc.Connection, sql, want string, values ...arrow.RecordBatch) {
	t.Helper()
	if got, err := query(t, connection, sql, values...); got != want || err != nil {
		t.Errorf("%s gives %s, %v; want %s", sql, got, err, want)
	}
}

func TestQueries(t *testing.T) {
	connection := connect(t, serve(t))
	expect(t, connection, "FROM people WHERE id = 1", `{"id":1,"pets":[{"name":"Rex"},{"name":"Tom"}],"scores":[{"key":"chess","value":[1,0.5]}]}`)
	expect(t, connection, "SELECT '00000000-0000-0000-0000-000000000001'::UUID AS u, '[1]'::JSON AS j", `{"j":"[1]","u":"AAAAAAAAAAAAAAAAAAAAAQ=="}`)
	schema := arrow.NewSchema([]arrow.Field{{Name: "0", Type: arrow.ListOf(arrow.PrimitiveTypes.Int32)}, {Name: "1", Type: arrow.BinaryTypes.String}}, nil)
	values, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"0": [2, 3], "1": "Tom"}]`))
	must(t, err)
	expect(t, connection, "SELECT id FROM people WHERE id IN $1 OR pets[2].name = $2 ORDER BY id DESC", "{\"id\":2}\n{\"id\":1}", values)

	statement, err := connection.NewStatement()
	must(t, err)
	defer statement.Close()
	must(t, statement.SetSqlQuery("SELECT i, [{'s': repeat('x', 100)}] FROM range(300000) t(i)"))
	described, err := statement.(adbc.StatementExecuteSchema).ExecuteSchema(t.Context())
	must(t, err)
	reader, _, err := statement.ExecuteQuery(t.Context())
	must(t, err)
	defer reader.Release()
	var rows int64
	for reader.Next() {
		rows += reader.RecordBatch().NumRows()
	}
	if rows != 300000 || reader.Err() != nil || !described.Equal(reader.Schema()) {
		t.Errorf("%d rows of %s, %v", rows, described, reader.Err())
	}
}

func TestTheCatalog(t *testing.T) {
	connection := connect(t, serve(t))
	expect(t, connection, "CREATE VIEW owners AS SELECT id AS owner FROM people", "")
	objects, err := asJSON(connection.GetObjects(t.Context(), adbc.ObjectDepthAll, nil, nil, nil, nil, nil))
	for _, part := range []string{`"table_name":"people"`, `"table_type":"VIEW"`, `"column_name":"owner"`, `"column_name":"scores"`} {
		if !strings.Contains(objects, part) {
			t.Errorf("there is no %s in %s, %v", part, objects, err)
		}
	}
	schema, err := connection.GetTableSchema(t.Context(), nil, nil, "people")
	if err != nil || schema.Field(2).Type.ID() != arrow.MAP {
		t.Errorf("the schema is %s, %v", schema, err)
	}
	if info, err := asJSON(connection.GetInfo(t.Context(), nil)); !strings.Contains(info, `"gqc"`) {
		t.Errorf("the server is %s, %v", info, err)
	}
	if kinds, err := asJSON(connection.GetTableTypes(t.Context())); !strings.Contains(kinds, `"TABLE"`) {
		t.Errorf("the kinds are %s, %v", kinds, err)
	}
}

// gRPC reconnects by itself, also when a notebook has been left alone for half an hour.
func TestASessionIsItsOwnAndOutlastsItsConnection(t *testing.T) {
	url := serve(t)
	dialer := &breakable{}
	first, second := connect(t, url, grpc.WithContextDialer(dialer.dial)), connect(t, url)
	const day = "SELECT (TIMESTAMPTZ '2024-01-01 20:00:00+00')::DATE AS day"
	must(t, first.(adbc.PostInitOptions).SetOption(driver.OptionSessionOptionPrefix+"TimeZone", "Asia/Tokyo"))
	expect(t, first, day, `{"day":"2024-01-02"}`)
	expect(t, second, day, `{"day":"2024-01-01"}`)
	must(t, dialer.latest.Load().Close())
	got, err := query(t, first, day)
	for err != nil && strings.Contains(err.Error(), "Unavailable") { // until it has seen that the connection is broken
		got, err = query(t, first, day)
	}
	if got != `{"day":"2024-01-02"}` {
		t.Errorf("on a new connection the day is %s, %v", got, err)
	}
}

func TestWithoutTheTokenOrOutsideTheTablesThereIsNothing(t *testing.T) {
	url := serve(t)
	for _, options := range []map[string]string{
		{}, {driver.OptionAuthorizationHeader: "Bearer wrong"}, {adbc.OptionKeyUsername: "me", adbc.OptionKeyPassword: "wrong"},
	} {
		var rows, objects string
		connection, err := open(t, url, options)
		if err == nil {
			objects, _ = asJSON(connection.GetObjects(t.Context(), adbc.ObjectDepthAll, nil, nil, nil, nil, nil))
			rows, err = query(t, connection, "FROM people")
		}
		wantRefusal(t, rows+objects, err, adbc.StatusUnauthenticated)
	}
	connection, err := open(t, url, map[string]string{adbc.OptionKeyUsername: "me", adbc.OptionKeyPassword: token})
	must(t, err)
	expect(t, connection, "SELECT count(*) AS n FROM people", `{"n":2}`)
	secret := filepath.Join(t.TempDir(), "secret.csv")
	must(t, os.WriteFile(secret, []byte("word\nswordfish\n"), 0o600))
	for _, sql := range []string{"FROM '%s'", "COPY (SELECT 1) TO '%s'"} {
		rows, err := query(t, connection, fmt.Sprintf(sql, secret))
		wantRefusal(t, rows, err, adbc.StatusUnauthorized)
	}
}

func wantRefusal(t *testing.T, got string, err error, want adbc.Status) {
	t.Helper()
	if refusal, _ := errors.AsType[adbc.Error](err); got != "" || refusal.Code != want {
		t.Errorf("it got %q, %v; want %s", got, err, want)
	}
}

// breakable lets a test break a client's connection.
type breakable struct{ latest atomic.Pointer[net.TCPConn] }

func (b *breakable) dial(ctx context.Context, address string) (net.Conn, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err == nil {
		b.latest.Store(connection.(*net.TCPConn))
	}
	return connection, err
}
