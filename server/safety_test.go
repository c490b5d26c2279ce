package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	protocol "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	_ "github.com/gqc-dev/gqc/runtime/iceberg"

	"github.com/gqc-dev/gqc/internal/base/guard"
)

func (f *fixture) dial() *grpc.ClientConn {
	connection, err := grpc.NewClient(f.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(f.t, err)
	f.t.Cleanup(func() { connection.Close() })
	return connection
}

func TestEveryCallNeedsTheToken(t *testing.T) {
	f := start(t, Options{})
	owner, connection := f.connect(), f.dial()
	described := protocol.FlightService_ServiceDesc
	var methods []string
	for _, m := range described.Methods {
		methods = append(methods, m.MethodName)
	}
	for _, s := range described.Streams {
		methods = append(methods, s.StreamName)
	}
	for _, headers := range [][]string{
		nil, {"authorization", ""}, {"authorization", "Bearer "}, {"authorization", testToken}, {"authorization", "Bearer " + testToken + "x"},
		{"authorization", "Bearer " + testToken[1:]}, {"authorization", "Basic dXNlcjp3cm9uZw"}, {"cookie", sessionCookie + "=" + testToken},
	} {
		for _, method := range methods {
			err := connection.Invoke(owner.showing(headers...).ctx, "/"+described.ServiceName+"/"+method, &flight.Ticket{Ticket: []byte("FROM people")}, &flight.FlightData{})
			wantStatus(t, err, codes.Unauthenticated, "the token is missing or wrong")
		}
	}
	if f.sessions.count() > 0 {
		t.Error("they were given a session")
	}
	owner.expect("SELECT 1", "1")
	owner.showing().refuses("SELECT 1", codes.Unauthenticated, "token") // on a connection that has shown it
}

func TestAConnectionThatShowsNoTokenIsClosed(t *testing.T) {
	connection, err := net.Dial("tcp", start(t, Options{ClientTimeout: time.Millisecond}).address)
	must(t, err)
	defer connection.Close()
	if sent, _ := io.ReadAll(connection); bytes.Contains(sent, []byte("gqc")) {
		t.Errorf("it was sent %q", sent)
	}
}

func TestSQLReachesOnlyTheTables(t *testing.T) {
	f := start(t, Options{})
	secret := filepath.Join(f.root, "private", "secret.csv")
	must(t, os.Symlink(secret, filepath.Join(f.root, "data", "link.csv")))
	c := f.connect()
	for _, sql := range []string{
		"FROM 'PATH'", "FROM read_csv('PATH')", "FROM read_json('PATH')", "FROM read_parquet(['PATH'])", "FROM 'PATH*'", "DESCRIBE 'PATH'", "SUMMARIZE 'PATH'",
		"FROM delta_scan('PATH')", "FROM iceberg_scan('PATH')", "EXPLAIN FROM 'PATH'", "CREATE VIEW v AS FROM 'PATH'", "CREATE TEMP TABLE t AS FROM 'PATH'",
		"SELECT predict('PATH', id) FROM people", "COPY people TO 'PATH'", "COPY people TO 'PATH/' (FORMAT parquet)",
	} {
		// What it says of a file is what it says of one that does not exist.
		var messages []string
		for _, path := range []string{secret, filepath.Join(f.root, "nothing", "absent.csv"), filepath.Join(f.root, "data", "..", "private", "secret.csv"), filepath.Join(f.root, "data", "people.csv")} {
			_, err := c.query(strings.ReplaceAll(sql, "PATH", path))
			wantStatus(t, err, codes.PermissionDenied, "permission denied")
			first, _, _ := strings.Cut(err.Error(), "\n")
			messages = append(messages, strings.NewReplacer(path, "", filepath.Clean(path), "", filepath.Dir(path), "").Replace(first))
			if latest := messages[len(messages)-1]; latest != messages[0] || strings.Contains(latest, f.root) {
				t.Errorf("%s: %q", sql, messages)
			}
		}
	}
	c.refuses("COPY people TO STDOUT", codes.PermissionDenied, "cannot write")
	_, err := c.query("FROM link")
	wantStatus(t, err, codes.PermissionDenied, "a link leads out")
	if strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
	if text, _ := os.ReadFile(secret); string(text) != "word\nswordfish\n" {
		t.Errorf("the file has become %q", text)
	}

	out := t.TempDir()
	must(t, f.db.AllowWriting(out))
	c.expect("COPY people TO '"+out+"/people.csv'", "3")
	c.refuses("FROM '"+out+"/people.csv'", codes.PermissionDenied, "permission denied")
	must(t, f.db.AllowFolder(filepath.Dir(secret)))
	c.expect("FROM link", "swordfish")
}

// elsewhere says that it has an address, and has no socket.
type elsewhere struct{ net.Listener }

func (elsewhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6unspecified, Port: 7433} }
func (elsewhere) Close() error   { return nil }

func TestOnlyLoopbackDoesWithoutTLS(t *testing.T) {
	plain, secure := Options{Token: testToken}, Options{Token: testToken, TLS: &tls.Config{}}
	for address, isLoopback := range map[string]bool{
		"127.0.0.1:1": true, "127.8.9.1:0": true, "[::1]:1": true, "LocalHost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "localhost.example:1": false, "127.0.0.1.example:1": false,
	} {
		short := Options{Token: "short", TLS: secure.TLS}
		if (plain.checkAddress(address) == nil) != isLoopback || (short.checkAddress(address) == nil) != isLoopback || secure.checkAddress(address) != nil {
			t.Errorf("%s: %v, %v, %v", address, plain.checkAddress(address), short.checkAddress(address), secure.checkAddress(address))
		}
	}
	f := start(t, Options{})
	for _, serve := range []func(context.Context, net.Listener) error{f.Serve, f.ServeMetrics} {
		if err := serve(t.Context(), elsewhere{}); err == nil || !strings.Contains(err.Error(), "needs TLS") {
			t.Errorf("the error is %v", err)
		}
	}
	for _, token := range []string{"", "two words", "line\n", "é"} {
		if _, err := New(f.db, Options{Token: token}); err == nil {
			t.Errorf("the token %q was taken", token)
		}
	}
}

func TestARequestHasALimit(t *testing.T) {
	const limit = 64 << 10
	c := start(t, Options{MaxRequestBytes: limit}).connect()
	c.expect("SELECT 1"+strings.Repeat(" ", limit-200), "1")
	c.refuses("SELECT 1"+strings.Repeat(" ", limit), codes.ResourceExhausted, "larger than")

	p := c.prepare("SELECT len($1::VARCHAR[])")
	command, err := anypb.New(&protocol.CommandPreparedStatementQuery{PreparedStatementHandle: p.Handle()})
	must(t, err)
	encoded, err := proto.Marshal(command)
	must(t, err)
	upload := func(batch arrow.RecordBatch, times int, options ...ipc.Option) error {
		stream, err := c.Client.Client.DoPut(c.ctx)
		must(t, err)
		writer := flight.NewRecordWriter(stream, append(options, ipc.WithSchema(batch.Schema()))...)
		writer.SetFlightDescriptor(&flight.FlightDescriptor{Type: flight.DescriptorCMD, Cmd: encoded})
		for range times {
			_ = writer.Write(batch) // the answer says why it failed
		}
		_ = stream.CloseSend()
		_, err = stream.Recv()
		return err
	}
	texts := arrow.Field{Name: "1", Type: arrow.ListOf(arrow.BinaryTypes.String)}
	text := func(length int) arrow.RecordBatch {
		return batchOf(t, `[{"1": ["`+strings.Repeat("x", length)+`"]}]`, texts)
	}
	must(t, upload(text(limit/2), 1, ipc.WithZstd()))
	wantStatus(t, upload(text(limit/2), 3), codes.ResourceExhausted, "--max-request-size")
	wantStatus(t, upload(text(100*limit), 1, ipc.WithZstd()), codes.InvalidArgument, "--max-request-size")
	const many = 1 << 30
	nulls := array.MakeFromData(array.NewData(arrow.FixedSizeListOf(many, arrow.Null), 1, []*memory.Buffer{nil}, []arrow.ArrayData{array.NewNull(many).Data()}, 0, 0))
	schema := arrow.NewSchema([]arrow.Field{{Name: "1", Type: nulls.DataType()}}, nil)
	wantStatus(t, upload(array.NewRecordBatch(schema, []arrow.Array{nulls}, 1), 1), codes.ResourceExhausted, "--max-request-size")
	c.expect("SELECT 1", "1")
}

func TestHealthTellsAnyoneAndMetricsNeedTheToken(t *testing.T) {
	f := start(t, Options{})
	f.connect().expect("SELECT name FROM people WHERE id = 1", "Ada")
	f.awaitIdle()
	listener, err := f.Listen("127.0.0.1:0")
	must(t, err)
	go f.ServeMetrics(t.Context(), listener) //nolint:errcheck // the requests would fail
	get := func(path, authorization string, code int) string {
		t.Helper()
		request, err := http.NewRequest(http.MethodGet, "http://"+listener.Addr().String()+path, nil)
		must(t, err)
		request.Header.Set("Authorization", authorization)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != code {
			t.Errorf("%s gives %s, %v", path, response.Status, err)
		}
		return string(body)
	}
	checker := grpc_health_v1.NewHealthClient(f.dial())
	check := func(want grpc_health_v1.HealthCheckResponse_ServingStatus) {
		t.Helper()
		if answer, err := checker.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}); answer.GetStatus() != want {
			t.Errorf("the server is %s, %v", answer, err)
		}
	}
	check(grpc_health_v1.HealthCheckResponse_SERVING)
	if said := get("/healthz", "", http.StatusOK) + get("/metrics", "", http.StatusUnauthorized) + get("/metrics", "Bearer wrong", http.StatusUnauthorized); strings.Contains(said, "gqc") {
		t.Errorf("without the token it says %s", said)
	}
	metrics := get("/metrics", "Bearer "+testToken, http.StatusOK)
	for _, line := range []string{"gqc_sessions 1", "gqc_rows_total 1", `gqc_query_seconds_count{device="cpu"} 1`, `gqc_query_seconds_bucket{device="cpu",le="+Inf"} 1`} {
		if !strings.Contains(metrics, "\n"+line+"\n") || strings.Contains(metrics, "people") {
			t.Errorf("there is no %s in:\n%s", line, metrics)
		}
	}
	f.draining.Store(true)
	check(grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	get("/healthz", "", http.StatusServiceUnavailable)
}

func TestAPanicTellsTheClientNothing(t *testing.T) {
	told := start(t, Options{}).statusOf(guard.Run(func() error { panic("/a/private/path") }))
	if told.Code() != codes.Internal || strings.Contains(told.Message(), "/") {
		t.Error(told)
	}
}
