package store

import (
	"context"
	"io"
	"io/fs"
)

// remoteFile is one version of an object. It is for one goroutine.
type remoteFile struct {
	fsys *remoteFS
	ctx  context.Context
	url  string
	info *entryInfo
	// position is that of Read.
	position int64
	// run is what the latest calls of ReadAt have read without a gap.
	run Range
	// near has the bytes around the last short read, since more such reads are likely to follow.
	near       []byte
	nearOffset int64
}

const (
	// shortRead is about what arrives in the time that a request takes to start.
	shortRead = 64 << 10
	// longestAhead is the most that a handle keeps, which no ledger counts.
	longestAhead = 8 << 20
	// longestTail bounds the guess at a footer's length.
	longestTail = 1 << 20
)

func (f *remoteFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *remoteFile) Close() error               { return nil }

// Read takes more with each request as it goes on.
func (f *remoteFile) Read(p []byte) (int, error) {
	n, err := f.read(p, f.position, min(max(f.position, shortRead), longestAhead))
	f.position += int64(n)
	if err != io.EOF { //nolint:errorlint // a reader's end is never wrapped
		err = urlError(f.url, err)
	}
	return n, err
}

// ReadAt takes more with each request for as long as each read is short, and starts where the last one ended.
func (f *remoteFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset != f.run.End() || len(p) > longestAhead/8 {
		f.run = Range{Offset: offset}
	}
	least := min(max(f.run.Size, shortRead), longestAhead)
	f.run.Size += int64(len(p))
	return f.read(p, offset, least)
}

// read asks for at least so many bytes, if it must ask.
func (f *remoteFile) read(p []byte, offset, least int64) (n int, err error) {
	size := f.info.Length
	if offset < 0 || offset >= size && len(p) > 0 {
		return 0, io.EOF
	}
	wanted := p[:min(int64(len(p)), max(size-offset, 0))]
	n = f.copyNear(wanted, offset)
	rest, next := wanted[n:], offset+int64(n)
	switch {
	case len(rest) == 0:
	case int64(len(rest)) >= least:
		err = f.fsys.fetch(f.ctx, f.url, f.info.Tag, rest, next)
	default:
		start, end := next, min(next+least, size)
		if next+int64(len(rest)) == size && offset > 0 && least == shortRead { // a footer is read from its end
			start = max(size-min(max(size/1024, shortRead), longestTail), 0)
		}
		err = f.fetchNear(start, end)
		f.copyNear(rest, next)
	}
	switch {
	case err != nil:
		return n, err
	case len(wanted) < len(p):
		return len(wanted), io.EOF
	}
	return len(wanted), nil
}

// copyNear fills as much of the start of p as it has.
func (f *remoteFile) copyNear(p []byte, offset int64) int {
	if offset < f.nearOffset || offset >= f.nearOffset+int64(len(f.near)) {
		return 0
	}
	return copy(p, f.near[offset-f.nearOffset:])
}

func (f *remoteFile) fetchNear(start, end int64) error {
	f.near = nil
	bytes := make([]byte, end-start)
	if err := f.fsys.fetch(f.ctx, f.url, f.info.Tag, bytes, start); err != nil {
		return err
	}
	f.near, f.nearOffset = bytes, start
	return nil
}
