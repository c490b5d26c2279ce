package format

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Budget bounds the memory of the footers that are being decoded at once.
type Budget struct {
	// Ledger is charged for a footer that is unusually long.
	Ledger *memory.Ledger

	room     int64
	decoding *semaphore.Weighted
}

// NewBudget gives footers a small part of a ledger's limit.
func NewBudget(limit *memory.Ledger) *Budget {
	room := max(limit.Limit/16, 1)
	return &Budget{Ledger: limit, room: room, decoding: semaphore.NewWeighted(room)}
}

// Room is the most that may be entered at once.
func (b *Budget) Room() int64 { return b.room }

// Enter waits until there is room to decode a footer of this size.
func (b *Budget) Enter(ctx context.Context, size int64) (leave func(), err error) {
	size = min(size, b.room)
	if b.decoding.Acquire(ctx, size) != nil {
		return nil, context.Cause(ctx)
	}
	return func() { b.decoding.Release(size) }, nil
}
