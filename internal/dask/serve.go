package dask

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
)

// Handler runs a call on a worker, and returns its last answer. That is also where it reports a failure.
type Handler func(ctx context.Context, call *Call) []byte

// Serve runs the calls that its Dask worker sends, side by side, until its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, self Worker, handle Handler) error {
	shared, err := openSlots()
	if err != nil {
		return err
	}
	d := &dispatcher{parent: &sender{to: out}, slots: shared, handle: handle, calls: map[string]*Call{}}
	defer d.running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	messages := bufio.NewReader(in)
	err = d.parent.send(message{Version: version, Worker: &self})
	for err == nil {
		var m message
		m, err = readMessage(messages)
		if err == nil {
			err = d.take(ctx, m)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// dispatcher gives each message of the Dask worker's to its call.
type dispatcher struct {
	parent  *sender
	slots   *slots
	handle  Handler
	running sync.WaitGroup
	// calls has each until it is cancelled, as all are in the end.
	calls map[string]*Call
}

func (d *dispatcher) take(ctx context.Context, m message) error {
	call := d.calls[m.ID]
	switch {
	case m.Op == "free":
		d.slots.free <- m.Slot
	case m.Op == "call" && len(m.buffers) > 0:
		d.start(ctx, m)
	case m.Op == "receive":
		return d.receive(call, m)
	case call == nil:
	case m.Op == "fetch" && len(call.fetched) == 0:
		call.fetched <- struct{}{}
	case m.Op == "stop":
		call.stop(nil)
	case m.Op == "cancel":
		call.abandon()
		delete(d.calls, m.ID)
	}
	return nil
}

func (d *dispatcher) start(ctx context.Context, m message) {
	call := &Call{
		Request: m.buffers[0], dispatcher: d, name: m.ID, index: m.Index, addresses: m.Names,
		fetched: make(chan struct{}, 1), sent: make([]int, len(m.Names)), incoming: make([]incoming, len(m.Names)),
	}
	wanted, abandon := context.WithCancel(ctx)
	running, stop := context.WithCancelCause(wanted)
	call.abandon, call.stop = abandon, stop
	d.calls[m.ID] = call
	d.running.Go(func() {
		last := d.handle(running, call)
		call.Listen(func(int, []byte) {})
		_ = call.answer(wanted, last, true) // fails only if nobody is left to fetch it
	})
}

// receive takes a nil call for one that has been cancelled.
func (d *dispatcher) receive(call *Call, m message) error {
	piece, err := d.slots.of(m)
	if err != nil {
		return err
	}
	if call != nil {
		call.receive(m, piece)
	}
	if m.Slot == 0 {
		return nil
	}
	return d.parent.send(message{Op: "free", Slot: m.Slot})
}
