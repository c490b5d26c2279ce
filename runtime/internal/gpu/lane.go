package gpu

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// lane is a stream and what it takes to talk to it. Lanes are slow to make, so the executor keeps them.
type lane struct {
	stream cuda.Stream
	event  cuda.Event
	urgent bool
	// mailbox is pinned memory for small copies.
	mailbox []byte
	// cancelled is pinned too. Kernels read it, and leave their loops once it is set.
	cancelled *atomic.Uint32
}

const mailboxBytes = 32 << 10

func newLane(device cuda.Device, urgent bool) (l *lane, err error) {
	l = &lane{urgent: urgent}
	if l.stream, err = device.NewStream(urgent); err != nil {
		return nil, err
	}
	if l.event, err = device.NewEvent(); err != nil {
		return nil, err
	}
	pinned, err := device.AllocHost(mailboxBytes)
	if err != nil {
		return nil, err
	}
	const last = mailboxBytes - 4
	l.mailbox, l.cancelled = pinned[:last], &view[atomic.Uint32](pinned[last:])[0]
	return l, nil
}

func (l *lane) close(device cuda.Device) error { return device.FreeHost(l.mailbox[:mailboxBytes]) }

func (l *lane) cancelledAddress() cuda.Ptr { return cuda.Ptr(uintptr(unsafe.Pointer(l.cancelled))) }

// follow has the lane's kernels stop when ctx ends, until release is called.
func (l *lane) follow(ctx context.Context) (release func()) {
	l.cancelled.Store(0)
	set := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		l.cancelled.Store(1)
		close(set)
	})
	return func() {
		if !stop() {
			<-set // or it could cancel the lane's next query
		}
	}
}
