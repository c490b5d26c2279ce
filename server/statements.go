package server

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

var errNoTransactions = status.Error(codes.Unimplemented, "gqc has no transactions")

func (c *commands) GetFlightInfoStatement(ctx context.Context, command flightsql.StatementQuery, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	if len(command.GetTransactionId()) > 0 {
		return nil, errNoTransactions
	}
	return c.server.issueQuery(ctx, descriptor, command.GetQuery(), nil)
}

// issueQuery plans a query. Any other statement is run now, and its ticket is for the outcome.
func (s *Server) issueQuery(ctx context.Context, descriptor *flight.FlightDescriptor, sql string, values map[string]any) (*flight.FlightInfo, error) {
	ctx, end, err := s.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	query, err := sessionOf(ctx).Query(ctx, sql, values)
	if err != nil {
		return nil, err
	}
	offerKey(ctx)
	return s.issue(ctx, descriptor, arrowio.Schema(query), &ticket{query: query})
}

func (s *Server) issue(ctx context.Context, descriptor *flight.FlightDescriptor, schema *arrow.Schema, t *ticket) (*flight.FlightInfo, error) {
	s.tickets.issue(sessionOf(ctx), t)
	encoded, err := flightsql.CreateStatementQueryTicket([]byte(t.id))
	if err != nil {
		return nil, err
	}
	return &flight.FlightInfo{
		FlightDescriptor: descriptor, Schema: flight.SerializeSchema(schema, memory.DefaultAllocator),
		Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: encoded}}}, Ordered: true, TotalRecords: -1, TotalBytes: -1,
	}, nil
}

func (c *commands) DoPutCommandStatementUpdate(ctx context.Context, command flightsql.StatementUpdate) (int64, error) {
	if len(command.GetTransactionId()) > 0 {
		return 0, errNoTransactions
	}
	return c.server.exec(ctx, command.GetQuery(), []map[string]any{nil})
}

// exec runs a script once for each set of values, and returns how many rows that kept or wrote.
func (s *Server) exec(ctx context.Context, sql string, sets []map[string]any) (total int64, err error) {
	ctx, end, err := s.admit(ctx)
	if err != nil {
		return 0, err
	}
	defer end()
	defer offerKey(ctx)
	for _, values := range sets {
		rows, err := sessionOf(ctx).Exec(ctx, sql, values)
		if err != nil {
			return 0, err
		}
		total += rows
	}
	return total, nil
}

func (s *Server) describe(ctx context.Context, sql string) (gqc.Description, error) {
	ctx, end, err := s.admit(ctx)
	if err != nil {
		return gqc.Description{}, err
	}
	defer end()
	return sessionOf(ctx).Describe(ctx, sql)
}

func (c *commands) GetSchemaStatement(ctx context.Context, command flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	return c.server.schemaOf(ctx, command.GetQuery())
}

func (s *Server) schemaOf(ctx context.Context, sql string) (*flight.SchemaResult, error) {
	d, err := s.describe(ctx, sql)
	if err != nil {
		return nil, err
	}
	if d.HasResult && d.Columns == nil {
		return nil, status.Error(codes.InvalidArgument, "the query cannot be planned without the values of its parameters; cast them, or run it to learn more")
	}
	return &flight.SchemaResult{Schema: flight.SerializeSchema(arrowio.SchemaOf(d.Columns), memory.DefaultAllocator)}, nil
}

func (c *commands) CancelFlightInfo(_ context.Context, request *flight.CancelFlightInfoRequest) (flight.CancelFlightInfoResult, error) {
	outcome := flight.CancelStatusNotCancellable
	for _, endpoint := range request.GetInfo().GetEndpoint() {
		if c.server.tickets.cancel(idOf(endpoint.Ticket)) {
			outcome = flight.CancelStatusCancelled
		}
	}
	return flight.CancelFlightInfoResult{Status: outcome}, nil
}
