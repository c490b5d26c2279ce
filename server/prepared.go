package server

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

// A session may have so many prepared statements, which with their values are as large as so many requests.
const (
	mostPrepared         = 1024
	mostPreparedRequests = 16
)

// prepared has only its text. A plan depends on the files and on the values, and the Context caches it.
type prepared struct {
	sql    string
	params []runtime.Column
	// values are those that were bound last, and valueBytes about what they take.
	values     map[string]any
	valueBytes int64
}

func (p prepared) bytes() int64 { return int64(len(p.sql)) + p.valueBytes }

// preparedStatements is a session's, by their handles. Any number of goroutines may use it at once.
type preparedStatements struct {
	mu       sync.Mutex
	byHandle map[string]prepared
	bytes    int64
}

func (all *preparedStatements) put(handle string, p prepared, requestBytes int64) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	old, exists := all.byHandle[handle]
	bytes := all.bytes - old.bytes() + p.bytes()
	if !exists && len(all.byHandle) == mostPrepared || bytes > mostPreparedRequests*requestBytes {
		return status.Error(codes.ResourceExhausted, "the session has too many prepared statements: close some")
	}
	if all.byHandle == nil {
		all.byHandle = map[string]prepared{}
	}
	all.byHandle[handle], all.bytes = p, bytes
	return nil
}

func (all *preparedStatements) get(handle []byte) (prepared, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	p, exists := all.byHandle[string(handle)]
	if !exists {
		return p, status.Error(codes.NotFound, "the prepared statement has been closed, or was another session's")
	}
	return p, nil
}

func (all *preparedStatements) remove(handle []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.bytes -= all.byHandle[string(handle)].bytes()
	delete(all.byHandle, string(handle))
}

func (all *preparedStatements) clear() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byHandle, all.bytes = nil, 0
}

func (c *commands) CreatePreparedStatement(ctx context.Context, request flightsql.ActionCreatePreparedStatementRequest) (result flightsql.ActionCreatePreparedStatementResult, err error) {
	if len(request.GetTransactionId()) > 0 {
		return result, errNoTransactions
	}
	d, err := c.server.describe(ctx, request.GetQuery())
	if err != nil {
		return result, err
	}
	handle := rand.Text()
	result.Handle, result.IsUpdate, result.ParameterSchema = []byte(handle), new(!d.HasResult), arrowio.SchemaOf(d.Params)
	if d.Columns != nil {
		result.DatasetSchema = arrowio.SchemaOf(d.Columns)
	}
	return result, sessionOf(ctx).prepared.put(handle, prepared{sql: request.GetQuery(), params: d.Params}, c.server.options.MaxRequestBytes)
}

func (*commands) ClosePreparedStatement(ctx context.Context, request flightsql.ActionClosePreparedStatementRequest) error {
	sessionOf(ctx).prepared.remove(request.GetPreparedStatementHandle())
	return nil
}

func (c *commands) DoPutPreparedStatementQuery(ctx context.Context, command flightsql.PreparedStatementQuery, reader flight.MessageReader, _ flight.MetadataWriter) ([]byte, error) {
	handle, all, limit := command.GetPreparedStatementHandle(), &sessionOf(ctx).prepared, c.server.options.MaxRequestBytes
	p, err := all.get(handle)
	if err != nil {
		return nil, err
	}
	sets, bytes, err := readValues(reader, p.params, limit)
	if err == nil && len(sets) > 1 {
		err = status.Errorf(codes.InvalidArgument, "a query takes one row of values, and was given %d", len(sets))
	}
	p.values, p.valueBytes = nil, 0 // so that the earlier ones are not used in place of some that were refused
	if err == nil && len(sets) == 1 {
		p.values, p.valueBytes = sets[0], bytes
	}
	if tooMany := all.put(string(handle), p, limit); tooMany != nil {
		all.remove(handle)
		return nil, tooMany
	}
	return handle, err
}

func (c *commands) GetFlightInfoPreparedStatement(ctx context.Context, command flightsql.PreparedStatementQuery, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	p, err := sessionOf(ctx).prepared.get(command.GetPreparedStatementHandle())
	if err != nil {
		return nil, err
	}
	return c.server.issueQuery(ctx, descriptor, p.sql, p.values)
}

func (c *commands) GetSchemaPreparedStatement(ctx context.Context, command flightsql.PreparedStatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	p, err := sessionOf(ctx).prepared.get(command.GetPreparedStatementHandle())
	if err != nil {
		return nil, err
	}
	return c.server.schemaOf(ctx, p.sql)
}

func (c *commands) DoPutPreparedStatementUpdate(ctx context.Context, command flightsql.PreparedStatementUpdate, reader flight.MessageReader) (int64, error) {
	p, err := sessionOf(ctx).prepared.get(command.GetPreparedStatementHandle())
	if err != nil {
		return 0, err
	}
	sets, _, err := readValues(reader, p.params, c.server.options.MaxRequestBytes)
	if err != nil {
		return 0, err
	}
	if len(p.params) == 0 {
		sets = []map[string]any{nil}
	}
	if len(sets) == 0 {
		return 0, status.Errorf(codes.InvalidArgument, "the statement has %d parameters, and was given no values", len(p.params))
	}
	return c.server.exec(ctx, p.sql, sets)
}
