package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// UploadID names an object that is coming in parts.
type UploadID struct {
	URL, ID string
	// Mark is the service's own note, by which it knows the object once that is whole.
	Mark string
	// Asked is when the first attempt to begin it was made.
	Asked time.Time
}

// PartBytes is the size of an upload's first parts. S3 takes none below 5 MiB but the last.
const PartBytes = 8 << 20

const (
	mostParts     = 10_000
	partsInFlight = 8
)

// multipart is an upload that has begun. It must be ended.
type multipart struct {
	bucket *Bucket
	ctx    context.Context
	id     UploadID
	// mayHaveTwins is set if an attempt to begin it got no answer, and so may have begun another.
	mayHaveTwins bool

	parts   *errgroup.Group
	partCtx context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	tags    []string
}

func (b *Bucket) begin(ctx context.Context, url string) (*multipart, error) {
	m := &multipart{bucket: b, ctx: ctx}
	asked, attempts := time.Now(), 0
	err := Retry(ctx, func() (err error) {
		attempts++
		// An attempt that was cancelled halfway would leave an upload that nobody knows of.
		m.id, err = b.writer.Begin(context.WithoutCancel(ctx), url)
		return err
	})
	if err != nil {
		return nil, err
	}
	m.id.Asked, m.mayHaveTwins = asked, attempts > 1
	ctx, m.cancel = context.WithCancel(ctx)
	m.parts, m.partCtx = errgroup.WithContext(ctx)
	m.parts.SetLimit(partsInFlight)
	return m, nil
}

// add sends the next part in the background, and calls done once that is over. It fails once any part has.
func (m *multipart) add(send func(ctx context.Context, number int) (tag string, err error), done func()) error {
	m.mu.Lock()
	m.tags = append(m.tags, "")
	number := len(m.tags)
	m.mu.Unlock()
	m.parts.Go(func() error {
		defer done()
		return Retry(m.partCtx, func() error {
			tag, err := send(m.partCtx, number)
			m.mu.Lock()
			defer m.mu.Unlock()
			m.tags[number-1] = tag
			return err
		})
	})
	return context.Cause(m.partCtx)
}

func (m *multipart) addSection(content *io.SectionReader, done func()) error {
	return m.add(func(ctx context.Context, number int) (string, error) {
		return m.bucket.writer.PutPart(ctx, m.id, number, content)
	}, done)
}

// end completes the object, unless there has been a failure. It then removes the parts, and returns that failure.
func (m *multipart) end(failure error) error {
	defer m.cancel()
	if failure != nil {
		m.cancel()
	}
	failure = cmp.Or(failure, m.parts.Wait(), context.Cause(m.ctx))
	writer, lasting := m.bucket.writer, context.WithoutCancel(m.ctx)
	if failure == nil {
		failure = Retry(m.ctx, func() error { return writer.Complete(lasting, m.id, m.tags) })
	}
	if m.mayHaveTwins {
		_ = Retry(lasting, func() error { return writer.AbortTwins(lasting, m.id) }) // they hold no bytes
	}
	if failure == nil {
		return nil
	}
	if err := Retry(lasting, func() error { return writer.Abort(lasting, m.id) }); err != nil {
		return fmt.Errorf("%w; and its parts could not be removed: %s", failure, err.Error())
	}
	return failure
}

// inParts makes an object of a known size from parts of at least so many bytes.
func (b *Bucket) inParts(ctx context.Context, url string, size, least int64, add func(*multipart, Range) error) error {
	m, err := b.begin(ctx, url)
	if err != nil {
		return err
	}
	step := max(least, size/mostParts+1)
	for offset := int64(0); offset < size && err == nil; offset += step {
		err = add(m, Range{offset, min(step, size-offset)})
	}
	return m.end(err)
}

// PutFile writes an object of a file's first bytes.
func (b *Bucket) PutFile(ctx context.Context, url string, file io.ReaderAt, size int64) error {
	if size <= PartBytes {
		// An attempt that was cancelled halfway might still land, after the write has been cleared up.
		lasting, content := context.WithoutCancel(ctx), io.NewSectionReader(file, 0, size)
		return urlError(url, Retry(ctx, func() error { return b.writer.Put(lasting, url, content, Condition{}) }))
	}
	return urlError(url, b.inParts(ctx, url, size, PartBytes, func(m *multipart, r Range) error {
		return m.addSection(io.NewSectionReader(file, r.Offset, r.Size), func() {})
	}))
}

// CopyPartBytes is what the server is asked to copy at a time. Tests lower it.
var CopyPartBytes int64 = 128 << 20

// Copy has the server copy an object of some size.
func (b *Bucket) Copy(ctx context.Context, url, from string, size int64) error {
	if size <= CopyPartBytes {
		return urlError(url, Retry(ctx, func() error { return b.writer.Copy(context.WithoutCancel(ctx), url, from) }))
	}
	return urlError(url, b.inParts(ctx, url, size, CopyPartBytes, func(m *multipart, r Range) error {
		return m.add(func(ctx context.Context, number int) (string, error) {
			return b.writer.CopyPart(ctx, m.id, number, from, r)
		}, func() {})
	}))
}

// Upload is an object that is sent while it is written. Its parts wait in temporary files, and not in memory.
type Upload struct {
	bucket    *Bucket
	ctx       context.Context
	url       string
	temporary string

	part   *os.File // nil if it has no bytes yet
	filled int64
	sent   int
	parts  *multipart // nil until a second part is needed
}

// Create starts an object, with temporary files in a folder. It must be ended.
func (b *Bucket) Create(ctx context.Context, url, temporary string) *Upload {
	return &Upload{bucket: b, ctx: ctx, url: url, temporary: temporary}
}

func (u *Upload) Write(p []byte) (written int, err error) {
	for written < len(p) {
		// Parts double, so that the most that S3 takes of them hold the largest object that it does.
		room := PartBytes<<(u.sent/(mostParts/10)) - u.filled
		if room == 0 {
			if err := u.send(); err != nil {
				return written, urlError(u.url, err)
			}
			continue
		}
		if u.part == nil {
			u.part, err = os.CreateTemp(u.temporary, "gqc-part-")
			if err != nil {
				return written, err
			}
			_ = os.Remove(u.part.Name()) // so that a kill leaves nothing, where an open file can be removed
		}
		n, err := u.part.Write(p[written:][:min(int64(len(p)-written), room)])
		written += n
		u.filled += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func discard(part *os.File) {
	_ = part.Close()
	_ = os.Remove(part.Name())
}

func (u *Upload) send() (err error) {
	if u.parts == nil {
		u.parts, err = u.bucket.begin(u.ctx, u.url)
		if err != nil {
			return err
		}
	}
	part, size := u.part, u.filled
	u.part, u.filled = nil, 0
	u.sent++
	return u.parts.addSection(io.NewSectionReader(part, 0, size), func() { discard(part) })
}

// End makes the object visible. Given a failure, it leaves no trace instead, and returns that.
func (u *Upload) End(failure error) error {
	defer func() {
		if u.part != nil {
			discard(u.part)
		}
	}()
	switch {
	case u.parts == nil && failure == nil:
		return u.bucket.PutFile(u.ctx, u.url, u.part, u.filled)
	case u.parts == nil:
		return failure
	case failure != nil:
		return u.parts.end(failure)
	}
	return urlError(u.url, u.parts.end(u.send()))
}
