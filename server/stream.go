package server

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

// sendFunc waits until the client has room for a message of about so many bytes.
type sendFunc func(message any, bytes int) error

// stream runs work on another goroutine. Nothing interrupts a send to a client that does not read but the end of the call,
// so this returns as soon as the context ends, or a send has waited for too long.
func (s *Server) stream(ctx context.Context, to grpc.ServerStream, work func(context.Context, sendFunc) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := s.options.ClientTimeout
	stalled := time.AfterFunc(math.MaxInt64, func() { // only a send starts it
		cancel(status.Errorf(codes.DeadlineExceeded, "the client took no rows for %s (--client-timeout)", patience))
	})
	defer stalled.Stop()
	send := func(message any, bytes int) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		stalled.Reset(patience)
		defer stalled.Stop()
		s.metrics.sentBytes.Add(int64(bytes))
		return to.SendMsg(message)
	}
	done := make(chan error, 1)
	s.metrics.running.Add(1)
	s.senders.Go(func() {
		err := guard.Run(func() error { return work(ctx, send) })
		s.metrics.running.Add(-1)
		done <- err
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// planAndSend answers a statement in one call, with no ticket.
func (s *Server) planAndSend(to grpc.ServerStream, sql string, values map[string]any, sendRows func(context.Context, *runtime.Query, sendFunc) error) error {
	ctx, end, err := s.admit(to.Context())
	if err != nil {
		return err
	}
	defer end()
	query, err := sessionOf(ctx).Query(ctx, sql, values)
	if err != nil {
		return err
	}
	offerKey(ctx)
	return s.stream(ctx, to, func(ctx context.Context, send sendFunc) error { return sendRows(ctx, query, send) })
}

// sendBatches sends the schema only with the first rows, so that a small result takes one packet.
// A large batch is sent while the query makes the next.
func (s *Server) sendBatches(ctx context.Context, query *runtime.Query, send sendFunc) error {
	const manyRows = 4096
	var stats runtime.Stats
	defer s.metrics.countQuery(&stats)
	var sending errgroup.Group
	hasBegun := false
	for batch, err := range arrowio.Batches(ctx, query, runtime.WithStats(&stats)) {
		if err := cmp.Or(sending.Wait(), err); err != nil {
			return err
		}
		if !hasBegun {
			if err := sendSchema(batch.Schema(), send); err != nil {
				return err
			}
			hasBegun = true
		}
		if batch.NumRows() >= manyRows {
			sending.Go(func() error { return guard.Run(func() error { return sendBatch(batch, send) }) })
			continue
		}
		if err := sendBatch(batch, send); err != nil {
			return err
		}
	}
	if hasBegun {
		return sending.Wait()
	}
	return sendSchema(arrowio.Schema(query), send)
}

func sendSchema(schema *arrow.Schema, send sendFunc) error {
	f, err := frameOf(ipc.GetSchemaPayload(schema, memory.DefaultAllocator))
	if err != nil {
		return err
	}
	return send(f, f.size)
}

// mostMessageBytes is within the largest buffers that gRPC's Go client reuses. Only a single row can exceed it.
const mostMessageBytes = 960 << 10

func sendBatch(batch arrow.RecordBatch, send sendFunc) error {
	payload, err := ipc.GetRecordBatchPayload(batch)
	if err != nil {
		return err
	}
	f, err := frameOf(payload)
	if err != nil {
		return err
	}
	rows := batch.NumRows()
	if f.size <= mostMessageBytes || rows <= 1 {
		return send(f, f.size)
	}
	parts := int64(f.size/mostMessageBytes + 1)
	step := (rows + parts - 1) / parts
	for first := int64(0); first < rows; first += step {
		if err := sendBatch(batch.NewSlice(first, min(first+step, rows)), send); err != nil {
			return err
		}
	}
	return nil
}
