package textfile

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// windowBytes is the size of a window. Only tests change it.
var windowBytes = bufferBytes

// window is some of the text, which a core scans on the guess that its first line feed ends a record.
type window struct {
	bytes []byte
	// guess is the place after that, or 0 if there is none.
	guess   int
	scanned scanned
	err     error
	done    chan struct{}
}

// eachWindow has windows read and scanned side by side, and gives them to join in order.
func (c *Content) eachWindow(ctx context.Context, from int64, scan Scanner, join func(*window) error) error {
	size, count := int64(windowBytes), int64(2*runtime.GOMAXPROCS(0))
	if c.handle.Object.Store.IsRemote() && !c.coding.isStream() { // where each read has long to wait
		size, count = min(4*size, max(c.budget.Room()/4, size)), max(count, 24)
	}
	if !c.coding.isStream() {
		count = min(count, (c.handle.Size()-from)/size+1)
	}
	count = max(min(count, c.budget.Room()/size), 1)
	leave, err := c.budget.Enter(ctx, count*size)
	if err != nil {
		return err
	}
	defer leave()

	var running sync.WaitGroup
	defer running.Wait()
	source := &windows{content: c, offset: from, scan: scan, running: &running}
	var pending []*window
	for ctx.Err() == nil {
		buffer := []byte(nil)
		if int64(len(pending)) == count || source.isDone {
			if len(pending) == 0 {
				return nil
			}
			w := pending[0]
			pending = pending[1:]
			<-w.done
			if w.err != nil {
				return w.err
			}
			if err := join(w); err != nil {
				return err
			}
			buffer = w.bytes
		}
		if !source.isDone {
			pending = append(pending, source.start(ctx, slices.Grow(buffer[:0], int(size))[:size]))
		}
	}
	return context.Cause(ctx)
}

// windows cuts a content into windows.
type windows struct {
	content *Content
	scan    Scanner
	running *sync.WaitGroup
	offset  int64
	isDone  bool
	// stream is set once a content that is one has been started.
	stream *decoded
}

// start begins the work on the next window. A stream's is read before it returns.
func (s *windows) start(ctx context.Context, buffer []byte) *window {
	w := &window{done: make(chan struct{})}
	h, offset := s.content.handle, s.offset
	if s.content.coding.isStream() {
		w.bytes, w.err = s.readStream(buffer)
		s.isDone = len(w.bytes) < len(buffer)
	} else {
		w.bytes = buffer[:min(int64(len(buffer)), h.Size()-offset)]
		s.offset += int64(len(w.bytes))
		s.isDone = s.offset == h.Size()
	}
	s.running.Go(func() {
		defer close(w.done)
		defer func() {
			if problem := recover(); problem != nil {
				w.err = guard.ErrorOf(problem)
			}
		}()
		if !s.content.coding.isStream() {
			w.err = readAt(ctx, h.Object, w.bytes, offset)
		}
		w.guess = strings.IndexByte(column.String(w.bytes), '\n') + 1
		if w.err == nil && w.guess > 0 {
			w.scanned = s.scan.run(w.bytes[w.guess:], false)
		}
	})
	return w
}

func (s *windows) readStream(buffer []byte) ([]byte, error) {
	if s.stream == nil {
		s.stream = newDecoded(s.content.handle, s.content.coding)
		if err := s.stream.skip(s.offset, buffer); err != nil {
			return nil, err
		}
	}
	n, err := s.stream.fill(buffer)
	return buffer[:n], err
}

// readAt opens a handle of its own, since one is for a single goroutine.
func readAt(ctx context.Context, object *store.Object, p []byte, offset int64) error {
	h, err := object.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	return h.Read(p, offset)
}
