package table

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A remote file's chunks are asked for whole, long before their pass starts. So a scan waits for the network once,
// with many requests in flight however few cores it has, and page headers are read from memory.

const (
	// Small splits of one file are fetched together, up to about so many bytes.
	fetchBytes = 2 << 20
	// What is asked for ahead of the passes grows from the first of these to the second, since many scans end early.
	firstAheadBytes, mostAheadBytes = 32 << 20, 512 << 20
	mostAheadRequests               = 2 * store.MostInFlight
)

func (s Split) isRemote() bool { return s.File.Object.Store.IsRemote() }

// fetch is the bytes of some neighbouring splits.
type fetch struct {
	bytes *store.Preloaded
	// end is the index after that of its last split.
	end int
	// users counts the passes that have it, and the read-ahead while it does.
	users atomic.Int64
}

func (f *fetch) release() {
	if f.users.Add(-1) == 0 {
		f.bytes.Release()
	}
}

// readAhead fetches for the passes of some splits. It is nil unless they are remote.
type readAhead struct {
	ctx    context.Context
	window *store.Window
	splits []Split
	// queue starts with the fetch of the split that the passes have reached. The first started of them are under way.
	queue   []*fetch
	started int
	// requests and bytes are those of the fetches that are under way, and passed is the bytes of the earlier ones.
	requests      int
	bytes, passed int64
	// planned counts the splits that have a fetch, and reached those that have had their turn.
	planned, reached int
}

type aheadKey struct{}

// ReadingOn is for one who reads splits by several calls of Passes, in order. Under the context that it returns,
// each call finds its first bytes asked for by the one before. Splits may be left out.
func ReadingOn(ctx context.Context, splits []Split, account *memory.Account) (_ context.Context, stop func()) {
	a := newReadAhead(ctx, splits, account)
	return context.WithValue(ctx, aheadKey{}, a), a.close
}

// readAheadFor returns that of ReadingOn, or else one of the splits' own.
func readAheadFor(ctx context.Context, splits []Split, account *memory.Account) (a *readAhead, stop func()) {
	shared, _ := ctx.Value(aheadKey{}).(*readAhead)
	if shared != nil && len(splits) > 0 && shared.find(splits[0]) >= 0 {
		return shared, func() {}
	}
	a = newReadAhead(ctx, splits, account)
	return a, a.close
}

func newReadAhead(ctx context.Context, splits []Split, account *memory.Account) *readAhead {
	if len(splits) == 0 || account == nil || !splits[0].isRemote() {
		return nil
	}
	return &readAhead{ctx: ctx, window: &store.Window{Account: account}, splits: splits}
}

// find returns how many of the splits that are to come are before one, or -1.
func (a *readAhead) find(s Split) int {
	return slices.IndexFunc(a.splits[a.reached:], func(other Split) bool {
		return other.Index == s.Index && other.File.Object.Path == s.File.Object.Path
	})
}

// turnTo returns the fetch of a split, and asks for as much beyond it as is worth it.
func (a *readAhead) turnTo(s Split) *fetch {
	if a == nil {
		return nil
	}
	skipped := a.find(s)
	if skipped < 0 {
		return nil
	}
	split := a.reached + skipped
	a.reached = split + 1
	for len(a.queue) > 0 && a.queue[0].end <= split {
		a.dropFirst()
	}
	a.planned = max(a.planned, split)
	for a.started == 0 || a.requests < mostAheadRequests && a.bytes < min(firstAheadBytes+2*a.passed, mostAheadBytes) {
		if a.started == len(a.queue) && !a.plan() {
			break
		}
		next := a.queue[a.started].bytes
		if !next.Start() {
			break
		}
		requests, bytes := next.Requests()
		a.started++
		a.requests += max(requests, 1)
		a.bytes += bytes
	}
	return a.queue[0]
}

func (a *readAhead) dropFirst() {
	first := a.queue[0]
	a.queue[0], a.queue = nil, a.queue[1:]
	if a.started > 0 {
		requests, bytes := first.bytes.Requests()
		a.started--
		a.requests -= max(requests, 1)
		a.bytes -= bytes
		a.passed += bytes
	}
	first.release()
}

// plan adds the next fetch to the queue, if there is one.
func (a *readAhead) plan() bool {
	if a.planned == len(a.splits) {
		return false
	}
	file := a.splits[a.planned].File
	most := min(fetchBytes, a.window.Account.Limit()/64)
	var ranges []store.Range
	for size := int64(0); a.planned < len(a.splits) && a.splits[a.planned].File == file && size <= most; a.planned++ {
		for _, r := range a.splits[a.planned].Ranges() {
			ranges = append(ranges, r)
			size += r.Size
		}
	}
	f := &fetch{bytes: file.Object.Expect(a.ctx, ranges, a.window), end: a.planned}
	f.users.Add(1)
	a.queue = append(a.queue, f)
	return true
}

// close abandons what no pass has.
func (a *readAhead) close() {
	for a != nil && len(a.queue) > 0 {
		a.dropFirst()
	}
}

// use has the pass's last span read from a fetch, which may be nil.
func (p *Pass) use(f *fetch) {
	if f == nil {
		return
	}
	f.users.Add(1)
	p.Spans[len(p.Spans)-1].Preloaded = f.bytes
	p.releases = append(p.releases, sync.OnceFunc(f.release))
}

// IsFetched reports whether the pass's bytes come from afar. It must then be released.
func (p *Pass) IsFetched() bool { return len(p.releases) > 0 }

// Release says that the pass will read no more. It may be called again.
func (p *Pass) Release() {
	for _, release := range p.releases {
		release()
	}
}
