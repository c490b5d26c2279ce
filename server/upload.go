package server

import (
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// DoPut gives each call a budget of its own, since compressed values may be far larger than their request.
func (v *service) DoPut(stream flight.FlightService_DoPutServer) error {
	limit := v.server.options.MaxRequestBytes
	return flightsql.NewFlightServerWithAllocator(v.commands, &boundedAllocator{left: 2 * limit}).DoPut(&boundedUpload{stream, limit, limit})
}

func errTooLarge(limit int64) error {
	return status.Errorf(codes.ResourceExhausted, "the values are larger than the server's limit of %d bytes (--max-request-size)", limit)
}

// boundedUpload counts all of a call's messages against one limit.
type boundedUpload struct {
	flight.FlightService_DoPutServer
	limit, left int64
}

func (u *boundedUpload) Recv() (*flight.FlightData, error) {
	data, err := u.FlightService_DoPutServer.Recv()
	u.left -= int64(len(data.GetDataHeader()) + len(data.GetDataBody()))
	if u.left < 0 {
		return nil, errTooLarge(u.limit)
	}
	return data, err
}

// boundedAllocator panics once it has given out too much, which Arrow's reader returns as an error.
type boundedAllocator struct {
	memory.GoAllocator
	left int64
}

func (a *boundedAllocator) Allocate(size int) []byte {
	if int64(size) > a.left {
		panic("the values are larger than the server allows (--max-request-size)")
	}
	a.left -= int64(size)
	return a.GoAllocator.Allocate(size)
}

func (a *boundedAllocator) Reallocate(size int, old []byte) []byte {
	grown := a.Allocate(size)
	copy(grown, old)
	return grown
}
