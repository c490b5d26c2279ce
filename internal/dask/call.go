package dask

import (
	"context"
	"sync"
)

// Call is one of some that a client has submitted together, on its worker. They know each other by their indices.
type Call struct {
	Request []byte

	dispatcher *dispatcher
	name       string
	index      int
	addresses  []string
	// stop ends the handler's context, and abandon also the wait to give its last answer.
	stop    context.CancelCauseFunc
	abandon context.CancelFunc
	// fetched has a value while the client waits for an answer.
	fetched chan struct{}

	// sent counts the pieces that have gone to each call, and incoming is what each has sent.
	sent     []int
	incoming []incoming

	mu       sync.Mutex
	listener func(from int, data []byte)
	early    []earlyData
}

type incoming struct {
	pieces int
	// partial is the pieces since the last that ended some bytes.
	partial []byte
}

type earlyData struct {
	from int
	data []byte
}

// Send gives some other calls the same bytes, after those that were sent before. It is for one goroutine, and waits only for room.
func (c *Call) Send(ctx context.Context, to []int, data []byte) error {
	for isLast := len(to) == 0; !isLast; {
		piece := data[:min(len(data), slotBytes)]
		data = data[len(piece):]
		isLast = len(data) == 0
		m := message{ID: c.name, Op: "send", Index: c.index, Last: isLast}
		for _, index := range to {
			m.Names = append(m.Names, c.addresses[index])
			m.Serials = append(m.Serials, c.sent[index])
			c.sent[index]++
		}
		if err := c.send(ctx, m, piece); err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) send(ctx context.Context, m message, data []byte) error {
	if err := c.dispatcher.slots.put(ctx, &m, data); err != nil {
		return err
	}
	return c.dispatcher.parent.send(m)
}

// Listen has a function take over what other calls have sent and will send, in the place of any earlier one, which
// is then not running. No call of this worker receives anything while it runs, so it must not wait for one.
func (c *Call) Listen(listener func(from int, data []byte)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, early := range c.early {
		listener(early.from, early.data)
	}
	c.listener, c.early = listener, nil
}

func (c *Call) receive(m message, piece []byte) {
	from := &c.incoming[m.Index]
	if m.Count != from.pieces {
		c.stop(&Loss{"bytes from " + c.addresses[m.Index] + " went missing"})
		return
	}
	from.pieces++
	from.partial = append(from.partial, piece...)
	if !m.Last {
		return
	}
	data := from.partial
	from.partial = nil
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listener == nil {
		c.early = append(c.early, earlyData{m.Index, data})
		return
	}
	c.listener(m.Index, data)
}

// Answer waits until the client asks for more.
func (c *Call) Answer(ctx context.Context, data []byte) error { return c.answer(ctx, data, false) }

func (c *Call) answer(ctx context.Context, data []byte, isLast bool) error {
	select {
	case <-c.fetched:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	err := c.send(ctx, message{ID: c.name, Op: "answer", Last: isLast}, data)
	if err != nil && len(c.fetched) == 0 { // the client still waits
		c.fetched <- struct{}{}
	}
	return err
}
