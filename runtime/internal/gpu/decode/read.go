package decode

import (
	"cmp"
	"context"
	"sync"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// storedPage is a page in its file.
type storedPage struct {
	span   *format.Span
	column int
	leaf   *parquet.Column
	page   *parquet.Page
}

// wrap names the file and the column in an error, if there is one.
func (s storedPage) wrap(err error) error {
	if err == nil {
		return nil
	}
	return s.span.Wrap(s.column, err)
}

// read moves bytes from a file to the device: some of one page, or of several of a chunk.
type read struct {
	from   storedPage // the first
	offset int64      // in the file
	size   int
	to     cuda.Ptr
	// decompress is set if the host decompresses one whole page on the way. size is then what that gives.
	decompress bool
	// sums are the checksums that the bytes are added to.
	sums []*parquet.PartialSum
}

func (r *read) file() *format.Projection { return r.from.span.File }

// canGoOnTo reports whether a read has room for more bytes, and another starts where it ends.
func (r *read) canGoOnTo(next *read) bool {
	sameChunk := r.from.span == next.from.span && r.from.leaf == next.from.leaf && r.from.column == next.from.column
	adjacent := next.offset == r.offset+int64(r.size) && next.to == device.At(r.to, int64(r.size))
	return sameChunk && adjacent && !r.decompress && r.size < device.CopyBytes
}

// leadBytes is how much of what comes before a page is read with it. That is its header, unless
// the header is huge, so that a chunk of many pages takes one read and one copy.
func leadBytes(p *parquet.Page) int64 {
	const longest = 4 << 10
	if p.HeaderSize > longest {
		return 0
	}
	return int64(p.HeaderSize)
}

type checkedPage struct {
	from storedPage
	sum  *parquet.PartialSum
}

// verifyChecksums is for pages that have been read whole.
func verifyChecksums(pages []checkedPage) error {
	for _, page := range pages {
		if err := page.sum.Verify(); err != nil {
			return page.from.wrap(err)
		}
	}
	return nil
}

// readAll shares reads out among the readers, and returns once all their copies are queued.
func (p *pass) readAll(ctx context.Context, reads []read) error {
	p.queue.Flush()
	p.ticket.wait(ctx)
	if clock := p.decoder.Timeline; clock != nil {
		start := clock.Now()
		defer func() {
			_ = p.queue.Wait() // the queue keeps the error
			clock.Since(start, timeline.Copy)
		}()
	}
	var tasks []func() error
	for len(reads) > 0 && p.queue.Err() == nil {
		task := firstTask(reads)
		reads = reads[len(task):]
		tasks = append(tasks, func() error { return p.readTask(ctx, task) })
	}
	return p.onReaders(ctx, tasks)
}

// onReaders has the readers do some tasks, and waits for them. The pass must hold no block of the ring.
func (p *pass) onReaders(ctx context.Context, tasks []func() error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var unfinished sync.WaitGroup
	for _, task := range tasks {
		unfinished.Add(1)
		p.decoder.Readers.tasks <- func() {
			defer unfinished.Done()
			if ctx.Err() != nil {
				return
			}
			if err := guard.Run(task); err != nil {
				fail(err)
			}
		}
	}
	p.ticket.handOn()
	unfinished.Wait()
	return context.Cause(ctx)
}

// firstTask returns as many reads as a reader should do at a time, and at least one. Those of
// small files share a task, and so a copy, which costs a call of the driver however small it is.
func firstTask(reads []read) []read {
	const openingBytes = 64 << 10 // about what a reader could read while it opens a file
	size := reads[0].size
	for i := 1; i < len(reads); i++ {
		size += reads[i].size
		if reads[i].file() != reads[i-1].file() {
			size += openingBytes
		}
		if size > device.CopyBytes {
			return reads[:i]
		}
	}
	return reads
}

// readTask runs on a reader.
func (p *pass) readTask(ctx context.Context, reads []read) (err error) {
	clock := p.decoder.Timeline
	defer clock.Since(clock.Now(), timeline.Read)
	w := p.queue.NewWriter()
	for len(reads) > 0 && err == nil {
		count := 1
		for count < len(reads) && reads[count].file() == reads[0].file() {
			count++
		}
		err = p.readFile(ctx, w, reads[:count])
		reads = reads[count:]
	}
	return cmp.Or(err, w.Close())
}

// readFile does some reads of one file. If the file has changed, that is the cause of any other error.
func (p *pass) readFile(ctx context.Context, w *device.Writer, reads []read) error {
	h, err := reads[0].from.span.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	for _, r := range reads {
		if r.decompress {
			err = p.decoder.copyDecompressed(w, h, r)
		} else {
			err = copyAsStored(w, h, r)
		}
		if err != nil {
			return cmp.Or(h.Check(), r.from.wrap(err))
		}
	}
	return h.Check()
}

// copyAsStored reads straight into pinned memory.
func copyAsStored(w *device.Writer, h *store.Handle, r read) error {
	return w.Write(r.to, r.size, func(part []byte, start int) error {
		offset := r.offset + int64(start)
		if err := h.Read(part, offset); err != nil {
			return err
		}
		for _, sum := range r.sums {
			sum.Add(part, offset) // while the bytes are still in this core's cache
		}
		return nil
	})
}

var hostBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (d *Decoder) copyDecompressed(w *device.Writer, h *store.Handle, r read) error {
	page := r.from.page
	size := page.Size + page.RawSize
	held := memory.Holding{Account: d.Host}
	defer held.Release()
	if err := held.Set(int64(size)); err != nil {
		return err
	}
	buffer := hostBuffers.Get().(*[]byte)
	defer hostBuffers.Put(buffer)
	if len(*buffer) < size {
		*buffer = make([]byte, size/16*17+16) // with room for a page that is a little larger
	}
	stored := (*buffer)[:page.Size]
	raw := (*buffer)[page.Size:size:size]
	if page.Codec != spec.Uncompressed { // which only has bytes after it to leave out
		d.Counters.HostDecodedBytes.Add(int64(page.RawSize))
	}
	if err := h.Read(stored, page.Offset); err != nil {
		return err
	}
	if d.Limits.VerifyChecksums {
		if err := page.Verify(stored); err != nil {
			return err
		}
	}
	if err := page.Decompress(stored, raw); err != nil {
		return err
	}
	return w.WriteBytes(r.to, raw)
}
