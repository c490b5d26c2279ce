package table

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/format"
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

// SplitRanger is a Layout whose splits are stored apart from their columns, as lines of text are.
type SplitRanger interface {
	// SplitRanges returns all that a reader of the split will read.
	SplitRanges(s format.Split) []store.Range
}

func (s Split) isRemote() bool { return s.File.Object.Store.IsRemote() }

func (s Split) ranges() (ranges []store.Range) {
	if ranger, ok := s.File.Header.Layout.(SplitRanger); ok {
		return ranger.SplitRanges(s.Split)
	}
	for column := range s.File.Columns {
		ranges = append(ranges, s.File.Columns[column].Ranges(s.Index)...)
	}
	return ranges
}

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
	planned       int
}

func newReadAhead(ctx context.Context, splits []Split, account *memory.Account) *readAhead {
	if len(splits) == 0 || account == nil || !splits[0].isRemote() {
		return nil
	}
	return &readAhead{ctx: ctx, window: &store.Window{Account: account}, splits: splits}
}

// turnTo returns the fetch of a split, which is the next one, and asks for as much beyond it as is worth it.
func (a *readAhead) turnTo(split int) *fetch {
	if a == nil {
		return nil
	}
	if len(a.queue) > 0 && a.queue[0].end <= split {
		a.dropFirst()
	}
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
		for _, r := range a.splits[a.planned].ranges() {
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
