package cluster

import (
	"context"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// remotePeers reaches a task's peers through Dask. The rows that they send go into its store as they are, still encoded.
type remotePeers struct {
	*exchange.Inbox
	call  *dask.Call
	store *spill.Store
	// partial has the rows of the message that each peer is sending.
	partial map[int]spill.RowSet
}

func newRemotePeers(call *dask.Call, store *spill.Store) *remotePeers {
	return &remotePeers{Inbox: exchange.NewInbox(), call: call, store: store, partial: map[int]spill.RowSet{}}
}

func (p *remotePeers) Send(ctx context.Context, to []int, m exchange.Message) error {
	if len(to) == 0 {
		m.Rows.Free()
		return nil
	}
	return eachPacket(ctx, m.Numbers, m.Rows, func(packet []byte) error { return p.call.Send(ctx, to, packet) })
}

func (p *remotePeers) take(from int, packet []byte) error {
	numbers, blocks, err := cutNumbers(packet)
	if err != nil {
		return err
	}
	rows, err := readBlocks(blocks, p.store.PutPacked)
	if err != nil {
		return err
	}
	p.partial[from] = append(p.partial[from], rows...)
	if len(numbers) > 0 {
		p.Put(from, exchange.Message{Numbers: numbers[1:], Rows: p.partial[from]})
		delete(p.partial, from)
	}
	return nil
}
