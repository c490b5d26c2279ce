package runtime

import (
	"context"
	"errors"
	"io"
	goruntime "runtime"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Cursor hands a query's rows to a caller that asks for them one by one. The query runs on a
// goroutine of its own, so any goroutine may use or close the Cursor, on a locked thread too, which
// is not so with iter.Pull. The query ends with its context and with the engine, even if nobody is reading.
type Cursor struct {
	// The query's goroutine holds only this, so a Cursor that is dropped can be collected, and stop it.
	state *cursorState
}

type cursorState struct {
	start func()
	// abandon is for a query that is never started.
	abandon func()
	cancel  context.CancelCauseFunc
	// used tells the query that every row of its batch has been read.
	used chan struct{}

	mu      sync.Mutex
	changed *sync.Cond
	started bool
	// row is the next one of a batch of rows. The query's buffers are only read while mu is held.
	row  Row
	rows int
	// end is set once the query has let everything go: to io.EOF, or to its error.
	end error
}

// Cursor returns the query's rows. It starts running when the first is asked for.
func (q *Query) Cursor(ctx context.Context, options ...CallOption) *Cursor {
	ctx, cancel := context.WithCancelCause(ctx)
	s := &cursorState{cancel: cancel, used: make(chan struct{}, 1), row: Row{scanner: newScanner(q.statement.Query.Columns)}}
	s.changed = sync.NewCond(&s.mu)
	s.abandon = q.untilRun.end
	s.start = func() { go s.produce(ctx, q, options) }
	c := &Cursor{s}
	goruntime.AddCleanup(c, cancel, errStopped)
	return c
}

// Next scans the next row, as Row.Scan does. After the last one it returns io.EOF.
func (c *Cursor) Next(targets ...any) error {
	defer goruntime.KeepAlive(c)
	s := c.state
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started {
		s.started = true
		s.start()
	}
	for s.row.index == s.rows && s.end == nil {
		s.changed.Wait()
	}
	if s.end != nil {
		return s.end
	}
	err := s.row.Scan(targets...)
	s.row.index++
	if s.row.index == s.rows {
		s.used <- struct{}{}
	}
	return err
}

// Close stops the query, and waits until it has let everything go.
func (c *Cursor) Close() {
	s := c.state
	s.cancel(errStopped)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started {
		s.started, s.end = true, io.EOF
		s.abandon()
	}
	for s.end == nil {
		s.changed.Wait()
	}
}

func (s *cursorState) produce(ctx context.Context, q *Query, options []CallOption) {
	err := q.run(ctx, options, func(batch *column.Batch) error {
		if batch.Rows == 0 {
			return nil
		}
		s.offer(batch)
		defer s.offer(&column.Batch{})
		select {
		case <-s.used:
			return context.Cause(ctx)
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-q.engine.closing.Done():
			return ErrClosed
		}
	})
	if err == nil || errors.Is(err, errStopped) {
		err = io.EOF
	}
	s.cancel(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = err
	s.changed.Broadcast()
}

func (s *cursorState) offer(batch *column.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.row.columns, s.row.index, s.rows = batch.Columns, 0, batch.Rows
	s.changed.Broadcast()
}
