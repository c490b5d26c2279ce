package server

import (
	"bytes"
	"context"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc/internal/connect"
)

// service is the Flight service. It leaves to Arrow's library the commands of Flight SQL, which that hands to commands.
type service struct {
	flight.FlightServer
	server   *Server
	commands *commands
}

// commands answers those of Flight SQL.
type commands struct {
	flightsql.BaseServer
	server *Server
}

func newService(s *Server) *service {
	c := &commands{server: s}
	return &service{FlightServer: flightsql.NewFlightServer(c), server: s, commands: c}
}

// isPlainSQL tells the text of a statement from a command of Flight SQL, which is a protocol buffer with its type's URL first.
// Plain text lets a client that knows only Flight, as pyarrow does, do without those.
func isPlainSQL(command []byte) bool {
	return len(command) < 2 || command[0] != '\n' || !bytes.HasPrefix(command[2:], []byte("type.googleapis.com/"))
}

func (v *service) GetFlightInfo(ctx context.Context, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	switch {
	case descriptor.Type == flight.DescriptorPATH:
		return nil, status.Error(codes.InvalidArgument, "this server takes commands, and no paths")
	case isPlainSQL(descriptor.Cmd):
		return v.server.issueQuery(ctx, descriptor, string(descriptor.Cmd), nil)
	}
	return v.FlightServer.GetFlightInfo(ctx, descriptor)
}

var errNoTicket = status.Error(codes.NotFound, "the ticket has been used, cancelled or dropped: give the statement again")

func (v *service) DoGet(shown *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	s := v.server
	if isPlainSQL(shown.Ticket) {
		return s.planAndSend(stream, string(shown.Ticket), nil, s.sendBatches)
	}
	ctx, end := s.begin(stream.Context())
	defer end()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := s.tickets.take(idOf(shown), cancel)
	if t == nil {
		return errNoTicket
	}
	defer s.tickets.finish(t)
	return s.stream(ctx, stream, func(ctx context.Context, send sendFunc) error {
		if t.query != nil {
			return s.sendBatches(ctx, t.query, send)
		}
		if err := sendSchema(t.answer.Schema(), send); err != nil {
			return err
		}
		return sendBatch(t.answer, send)
	})
}

// idOf is empty for what is not one of this server's tickets.
func idOf(shown *flight.Ticket) string {
	if shown == nil {
		return ""
	}
	parsed, err := flightsql.GetStatementQueryTicket(shown)
	if err != nil {
		return ""
	}
	return string(parsed.GetStatementHandle())
}

func (v *service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	if action.Type == connect.Action {
		return v.server.answerConsole(action.Body, stream)
	}
	return v.FlightServer.DoAction(action, stream)
}

func (*service) ListActions(_ *flight.Empty, stream flight.FlightService_ListActionsServer) error {
	for _, name := range []string{
		flightsql.CreatePreparedStatementActionType, flightsql.ClosePreparedStatementActionType, flightsql.CancelQueryActionType,
		flight.CancelFlightInfoActionType, flight.SetSessionOptionsActionType, flight.GetSessionOptionsActionType, flight.CloseSessionActionType,
	} {
		if err := stream.Send(&flight.ActionType{Type: name}); err != nil {
			return err
		}
	}
	return nil
}
