package table

import (
	"context"
	"iter"
	"math"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Pass is the rows that are read and decompressed together.
type Pass struct {
	Spans []format.Span
	// FirstRows has the number in the table of each span's first row.
	FirstRows []int64
	// Gaps has the deleted rows of each span. Rows counts those too.
	Gaps []Gaps
	Rows int64
	// Bytes is what they take, as stored and decompressed together.
	Bytes int64
	// Stored is the former alone. It is 0 in a part of a split.
	Stored int64
	// Scratch is what a device needs besides to decompress them.
	Scratch int64
	// Assembly is what it needs to make nested values. A part of a split has that among its Bytes.
	Assembly int64

	releases []func()
}

// Held is the memory that a pass takes on a device, where its decoded rows take the place of its stored bytes.
func (p *Pass) Held(decoded int64) int64 {
	return p.Bytes - p.Stored + max(p.Stored+p.Scratch, decoded) + p.Assembly
}

// Target is the size of pass to aim for. Splits are joined up to Rows and Bytes, and cut if they exceed Bytes.
type Target struct {
	Rows, Bytes int64
	// A pass also ends once it holds Held bytes, with RowBytes for each decoded row.
	Held, RowBytes int64
	// Assembled, unless it is 0, is to Bytes and Assembly together what Bytes is to the former.
	Assembled int64
	// WholeFiles makes one pass of each file instead.
	WholeFiles bool
	// Account is charged for what is fetched of remote files, until each pass is released.
	Account *memory.Account
}

// Passes divides splits into passes, in order.
func Passes(ctx context.Context, splits []Split, target Target) iter.Seq2[*Pass, error] {
	if target.WholeFiles {
		target.Rows, target.Held, target.Bytes = math.MaxInt64, math.MaxInt64, math.MaxInt64
	}
	if target.WholeFiles || target.Assembled == 0 {
		target.Assembled = math.MaxInt64
	}
	return func(yield func(*Pass, error) bool) {
		ahead, stop := readAheadFor(ctx, splits, target.Account)
		defer stop()
		pass := &Pass{}
		for _, s := range splits {
			size := sizeOf(s)
			if len(pass.Spans) > 0 && !target.admits(pass, s, size) {
				if !yield(pass, nil) {
					return
				}
				pass = &Pass{}
			}
			fetched := ahead.turnTo(s)
			if size.Bytes <= target.Bytes && size.Bytes+size.Assembly <= target.Assembled {
				pass.add(s, size)
				pass.use(fetched)
			} else if !yieldParts(ctx, s, fetched, target.partBytes(size), yield) {
				return
			}
		}
		if len(pass.Spans) > 0 {
			yield(pass, nil)
		}
	}
}

// sizeOf measures a split as a pass of its own. A range of rows may need all of its chunks, since one page can hold them all.
func sizeOf(s Split) Pass {
	size := Pass{Rows: s.count}
	for column := range s.File.Columns {
		chunk := s.Chunk(column)
		size.Bytes += chunk.Size + chunk.RawSize
		size.Stored += chunk.Size
		size.Scratch += chunk.Scratch
		size.Assembly += chunk.Assembly
	}
	return size
}

// partBytes is what to cut a split into, with its assembly counted.
func (t Target) partBytes(size Pass) int64 {
	if size.Assembly == 0 {
		return t.Bytes
	}
	share := min(float64(t.Bytes)/float64(max(size.Bytes, 1)), 1)
	return min(int64(share*float64(size.Bytes+size.Assembly)), t.Assembled)
}

// admits reports whether a split can join a pass that has some already.
func (t Target) admits(p *Pass, s Split, size Pass) bool {
	if t.WholeFiles {
		return s.File == p.Spans[0].File
	}
	bytes := p.Bytes + size.Bytes
	return p.Rows+size.Rows <= t.Rows && bytes <= t.Bytes && bytes+p.Assembly+size.Assembly <= t.Assembled && p.Held(p.Rows*t.RowBytes) < t.Held
}

func (p *Pass) add(s Split, size Pass) {
	p.Spans = append(p.Spans, s.Whole())
	p.FirstRows = append(p.FirstRows, s.FirstRow)
	p.Gaps = append(p.Gaps, s.gapsFrom(s.skipped))
	p.Rows += size.Rows
	p.Bytes += size.Bytes
	p.Stored += size.Stored
	p.Scratch += size.Scratch
	p.Assembly += size.Assembly
}

// yieldParts yields a large split as several passes, and reports whether to go on.
func yieldParts(ctx context.Context, s Split, fetched *fetch, bytes int64, yield func(*Pass, error) bool) bool {
	if fetched != nil {
		ctx = store.Using(ctx, fetched.bytes)
	}
	parts, err := s.File.Header.Layout.Cut(ctx, s.Split, bytes)
	if err != nil {
		yield(nil, err)
		return false
	}
	for _, part := range parts {
		span := part.Span
		first := max(span.First, s.skipped)
		count := min(span.First+span.Count, s.skipped+s.count) - first
		if count <= 0 {
			continue
		}
		if count < span.Count {
			span = format.Span{Split: s.Split, First: first, Count: count}
		}
		pass := &Pass{Spans: []format.Span{span}, FirstRows: []int64{s.numberAt(first)}, Rows: count, Bytes: part.Bytes, Scratch: part.Scratch}
		pass.Gaps = []Gaps{s.gapsFrom(first)}
		pass.use(fetched)
		if !yield(pass, nil) {
			return false
		}
	}
	return true
}

// Preload reads all the stored bytes of a pass of one file, for its spans to use. They count until release is called.
func (p *Pass) Preload(ctx context.Context, account *memory.Account) (release func(), err error) {
	if p.Stored == 0 || p.IsFetched() {
		return p.Release, nil
	}
	var ranges []store.Range
	for _, span := range p.Spans {
		ranges = append(ranges, span.Ranges()...)
	}
	preloaded, err := p.Spans[0].File.Object.Preload(ctx, ranges, account)
	if err != nil {
		return nil, err
	}
	for i := range p.Spans {
		p.Spans[i].Preloaded = preloaded
	}
	return preloaded.Release, nil
}

// ConfirmRows has the format check any count of rows that is great for its chunks' sizes.
// It is for those who allocate by that count.
func ConfirmRows(ctx context.Context, splits []Split) error {
	for _, s := range splits {
		if !isDoubtful(s) {
			continue
		}
		if _, err := s.File.Header.Layout.Cut(ctx, s.Split, math.MaxInt64); err != nil {
			return err
		}
	}
	return nil
}

func isDoubtful(s Split) bool {
	for i, c := range s.File.Columns {
		if c.Constant == nil && s.count > 1<<20+8*s.Chunk(i).Size {
			return true
		}
	}
	return false
}
