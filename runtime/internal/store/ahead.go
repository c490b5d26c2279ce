package store

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Window is the memory of the bytes that one scan has asked for before it reads them.
type Window struct {
	Account *memory.Account

	mu   sync.Mutex
	held int64
}

// take leaves the rest of the query two thirds of what it could have without the window.
func (w *Window) take(size int64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if 3*(w.held+size) > w.held+w.Account.Available() || w.Account.Take(size) != nil {
		return false
	}
	w.held += size
	return true
}

func (w *Window) give(size int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held -= size
	w.Account.Give(size)
}

// arrival is what a Preloaded has if its bytes come in the background.
type arrival struct {
	ctx    context.Context
	object *Object
	window *Window
	size   int64

	mu sync.Mutex
	// requests is nil until it starts, and then has one for each range.
	requests []request
	cancel   context.CancelFunc
	released bool
}

type request struct {
	done chan struct{}
	err  error
}

// Expect returns ranges of a remote object that are going to be read. They are asked for at Start, or else when a
// handle first uses them. If there is no room even then, each read is a request of its own.
func (o *Object) Expect(ctx context.Context, ranges []Range, window *Window) *Preloaded {
	p := &Preloaded{arrival: &arrival{ctx: ctx, object: o, window: window}}
	for _, r := range coalesce(ranges, o.Version.size) {
		p.arrival.size += r.Size
		parts := (r.Size + requestBytes - 1) / requestBytes
		for i := range parts {
			start, end := r.Size*i/parts, r.Size*(i+1)/parts
			p.ranges = append(p.ranges, Range{r.Offset + start, end - start})
		}
	}
	return p
}

// coalesce joins the ranges that lie so close that the bytes between them cost less than a request, or add little.
// It leaves out what is not within a file of some size.
func coalesce(ranges []Range, size int64) (joined []Range) {
	const freeGap, widestGap, mostWaste = 8 << 10, 1 << 20, 16
	byOffset := func(a, b Range) int { return cmp.Compare(a.Offset, b.Offset) }
	var allowance int64 // what the last joined range may still waste
	for _, r := range slices.SortedFunc(slices.Values(ranges), byOffset) {
		if r.Size <= 0 || r.Offset < 0 || r.Size > size-r.Offset {
			continue // whoever reads it finds what is wrong
		}
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			gap := max(r.Offset-last.End(), 0)
			allowance += r.Size / mostWaste
			if gap <= max(min(allowance, widestGap), freeGap) {
				allowance -= gap
				last.Size = max(last.End(), r.End()) - last.Offset
				continue
			}
		}
		joined = append(joined, r)
		allowance = r.Size / mostWaste
	}
	return joined
}

// Requests says what it takes to get bytes that were expected.
func (p *Preloaded) Requests() (count int, bytes int64) { return len(p.ranges), p.arrival.size }

// Start asks for bytes that were expected, unless that has been done. It is false if there is no room for them.
func (p *Preloaded) Start() bool {
	a := p.arrival
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.requests != nil || a.released {
		return !a.released
	}
	if !a.window.take(a.size) {
		return false
	}
	ctx, cancel := context.WithCancel(a.ctx)
	a.cancel = cancel
	a.requests = make([]request, len(p.ranges))
	p.bytes = make([][]byte, len(p.ranges))
	o := a.object
	for i, r := range p.ranges {
		asked, bytes := &a.requests[i], &p.bytes[i]
		asked.done = make(chan struct{})
		go func() {
			defer close(asked.done)
			*bytes = make([]byte, r.Size)
			asked.err = o.Store.remote().request(ctx, o.Path, o.Version.tag, *bytes, r.Offset)
		}()
	}
	return true
}

// await returns the bytes of one range.
func (p *Preloaded) await(ctx context.Context, index int) ([]byte, error) {
	if p.arrival == nil {
		return p.bytes[index], nil
	}
	asked := &p.arrival.requests[index]
	select {
	case <-asked.done:
		return p.bytes[index], asked.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// abandon ends the requests. Spans may outlive their bytes, so it lets go of those.
func (p *Preloaded) abandon() {
	a := p.arrival
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.requests != nil {
		a.cancel()
		a.window.give(a.size)
	}
	a.requests, p.bytes = nil, nil
	a.released = true
}

type preloadedKey struct{}

// Using returns a context under which the handles of an object use what was expected of it.
func Using(ctx context.Context, p *Preloaded) context.Context {
	return context.WithValue(ctx, preloadedKey{}, p)
}

// useExpected heeds Using, if its bytes are of the handle's own version.
func (h *Handle) useExpected() {
	p, ok := h.ctx.Value(preloadedKey{}).(*Preloaded)
	if !ok {
		return
	}
	if expected := p.arrival.object; expected.Path == h.Object.Path && expected.Version.tag == h.Object.Version.tag {
		h.Use(p)
	}
}
