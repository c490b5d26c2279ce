package server

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/runtime"
)

// answerConsole runs a statement for gqc run --connect.
func (s *Server) answerConsole(body []byte, stream flight.FlightService_DoActionServer) error {
	request, err := connect.ParseRequest(body)
	if err != nil {
		return err
	}
	err = s.planAndSend(stream, request.SQL, request.Values(), func(ctx context.Context, query *runtime.Query, send sendFunc) error {
		var stats runtime.Stats
		defer s.metrics.countQuery(&stats)
		return request.Answer(ctx, query, &stats, func(part []byte) error { return send(&flight.Result{Body: part}, len(part)) })
	})
	stream.SetTrailer(request.Trailer(err))
	return err
}
