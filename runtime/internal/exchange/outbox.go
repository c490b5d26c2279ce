package exchange

import (
	"context"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// Delivery is a task's next rows of the result. A turn is one run of a pipeline that adds to the result, whose rows
// are the first worker's, then the second's, and so on.
type Delivery struct {
	Rows             spill.RowSet
	EndsTurn, IsLast bool
}

const (
	// aheadBytes is how far a task may run ahead of its client. Its store spills what memory does not hold.
	aheadBytes = 1 << 30
	// deliveryBytes is about the most in one delivery, and entryBytes what one takes besides its rows.
	deliveryBytes = 2 << 20
	entryBytes    = 1 << 10
)

func (d Delivery) bytes() int64 { return d.Rows.Size().Bytes + entryBytes }

// Outbox holds a task's rows of the result until they are asked for, by one goroutine.
type Outbox struct {
	store          *spill.Store
	added, drained signal

	mu       sync.Mutex
	waiting  []Delivery // each of one block or none
	bytes    int64
	isClosed bool
}

// NewOutbox returns an empty one.
func NewOutbox(store *spill.Store) *Outbox {
	return &Outbox{store: store, added: newSignal(), drained: newSignal()}
}

func (o *Outbox) add(ctx context.Context, batch *column.Batch) error {
	block, err := o.store.Put(batch)
	if err != nil {
		return err
	}
	return o.put(ctx, Delivery{Rows: spill.RowSet{block}})
}

func (o *Outbox) endTurn(ctx context.Context) error { return o.put(ctx, Delivery{EndsTurn: true}) }

func (o *Outbox) put(ctx context.Context, d Delivery) error {
	o.mu.Lock()
	o.waiting = append(o.waiting, d)
	o.bytes += d.bytes()
	o.mu.Unlock()
	o.added.raise()
	for {
		if bytes, _ := o.state(); bytes <= aheadBytes {
			return nil
		}
		if err := o.drained.await(ctx); err != nil {
			return err
		}
	}
}

// Close says that the task has succeeded.
func (o *Outbox) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.isClosed = true
	o.added.raise()
}

func (o *Outbox) state() (bytes int64, isClosed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bytes, o.isClosed
}

// Next waits for a delivery. Unless that would be full or the last, it then lingers a while for more to add.
func (o *Outbox) Next(ctx context.Context, linger time.Duration) (Delivery, error) {
	if err := o.await(ctx, 1); err != nil {
		return Delivery{}, err
	}
	if linger > 0 {
		lingering, cancel := context.WithTimeout(ctx, linger)
		defer cancel()
		_ = o.await(lingering, deliveryBytes) // there is something to give in any case
	}
	return o.take(), nil
}

func (o *Outbox) await(ctx context.Context, least int64) error {
	for ctx.Err() == nil {
		if bytes, isClosed := o.state(); isClosed || bytes >= least {
			return nil
		}
		_ = o.added.await(ctx) // the loop sees the error
	}
	return context.Cause(ctx)
}

// take ends a delivery with its turn, or once it is full.
func (o *Outbox) take() (d Delivery) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var taken int64
	for len(o.waiting) > 0 && !d.EndsTurn && taken < deliveryBytes {
		next := o.waiting[0]
		o.waiting[0] = Delivery{}
		o.waiting = o.waiting[1:]
		d.Rows = append(d.Rows, next.Rows...)
		d.EndsTurn = next.EndsTurn
		taken += next.bytes()
	}
	o.bytes -= taken
	d.IsLast = o.isClosed && len(o.waiting) == 0
	o.drained.raise()
	return d
}
