package format

import (
	"io"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Lines describes a format that has a line of text for each row.
type Lines struct {
	Header []byte
	// Append adds the lines of a batch. It is called on several goroutines at once.
	Append func(dst []byte, batch *column.Batch) ([]byte, error)
	// RowBytes is about the most that a line takes, beside the contents of its strings.
	RowBytes int64
}

// SpelledBytes is about the most that a value takes as text, beside the contents of a string.
const SpelledBytes = 24

type lineWriter struct {
	lines       Lines
	pool        *Pool
	out         io.Writer
	compression Compression
	gatherer    *Gatherer
	queue       *Queue
	started     bool
	// submitted is about the bytes of the lines so far.
	submitted int64
}

var textBuffers = sync.Pool{New: func() any { return new([]byte) }}

// NewWriter returns a writer of the lines. Unless they are compressed, a batch's lines wait for no later batch.
func (l Lines) NewWriter(pool *Pool, out io.Writer, compression Compression) Writer {
	w := &lineWriter{lines: l, pool: pool, out: out, compression: compression}
	w.gatherer = pool.NewGatherer(w.nextLimit(), w.submit)
	w.queue = pool.NewQueue(4*pool.Cores(), pool.Share(8, 1<<30))
	return w
}

// nextLimit grows with the result, so that one of a megabyte is shared among the cores too. Small bundles would compress worse.
func (w *lineWriter) nextLimit() BundleLimit {
	bytes := w.pool.Share(64, 1<<20)
	if !w.isCompressed() {
		bytes = min(bytes, max(w.submitted/32, smallWork/2))
	}
	return BundleLimit{Rows: int(max(2*bytes/w.lines.RowBytes, 1)), Bytes: bytes}
}

func (w *lineWriter) isCompressed() bool { return w.compression == Gzip || w.compression == Zstd }

func (w *lineWriter) Write(batch *column.Batch) error {
	err := w.gatherer.Write(batch)
	if err != nil || w.isCompressed() {
		return err
	}
	return w.gatherer.Flush()
}

func (w *lineWriter) submit(bundle Bundle) error {
	var header []byte
	if !w.started {
		header, w.started = w.lines.Header, true
	}
	size := bundle.Bytes + int64(bundle.Rows)*w.lines.RowBytes
	w.submitted += size
	w.gatherer.Limit = w.nextLimit()
	text := textBuffers.Get().(*[]byte)
	encode := func(int) (err error) {
		*text = append(slices.Grow((*text)[:0], int(size)), header...)
		for _, batch := range bundle.Batches {
			*text, err = w.lines.Append(*text, batch)
			if err != nil {
				return err
			}
		}
		if w.isCompressed() {
			plain := text
			defer textBuffers.Put(plain)
			text = textBuffers.Get().(*[]byte)
			*text = w.compression.Append((*text)[:0], *plain)
		}
		return nil
	}
	return w.queue.Submit(Task{
		Bytes:  bundle.Held() + size,
		Encode: func() error { return w.pool.Each(1, size, encode) },
		Output: func() error {
			defer textBuffers.Put(text)
			if len(*text) == 0 {
				return nil
			}
			_, err := w.out.Write(*text)
			return err
		},
	})
}

func (w *lineWriter) Close() error {
	err := w.gatherer.Flush()
	if err == nil && !w.started {
		err = w.submit(Bundle{})
	}
	if err != nil {
		return err
	}
	return w.queue.Wait()
}
