package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// ErrDamaged is wrapped by errors about bytes that are not what their format says.
var ErrDamaged = errors.New("damaged data")

var errEndsTooSoon = fmt.Errorf("%w: the file ends too soon", ErrDamaged)

// Object is one version of a file.
type Object struct {
	Store   *Store
	Path    string
	Version Version
}

// Handle is an open object, for one goroutine.
type Handle struct {
	Object *Object

	ctx  context.Context
	file fs.File
	// whole is set if the file can only be read from start to end.
	whole     *bytes.Reader
	preloaded *Preloaded
}

// OpenLatest opens the version that a path has now. If the file cannot seek, its copy counts against limit.
func (s *Store) OpenLatest(ctx context.Context, path string, limit *memory.Ledger) (*Handle, error) {
	file, err := s.openLatest(ctx, path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	version := versionOf(info)
	version.opening = &opening{limit: limit}
	version.awaitTick()
	return &Handle{Object: &Object{Store: s, Path: path, Version: version}, ctx: ctx, file: file}, nil
}

func (s *Store) openLatest(ctx context.Context, path string) (fs.File, error) {
	r := s.remote()
	if r == nil {
		return s.open(path)
	}
	info, err := r.latest(ctx, path)
	if err != nil {
		return nil, err
	}
	return &remoteFile{fsys: r, ctx: ctx, url: path, info: info}, nil
}

// Open fails if the file is no longer at the object's version. For a remote one, it is each read that does.
func (o *Object) Open(ctx context.Context) (*Handle, error) {
	if r := o.Store.remote(); r != nil {
		info := &entryInfo{Entry{Path: o.Path, Tag: o.Version.tag, Length: o.Version.size}}
		h := &Handle{Object: o, ctx: ctx, file: &remoteFile{fsys: r, ctx: ctx, url: o.Path, info: info}}
		h.useExpected()
		return h, nil
	}
	file, err := o.Store.open(o.Path)
	if err != nil {
		return nil, err
	}
	h := &Handle{Object: o, ctx: ctx, file: file}
	if err := h.Check(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// open waits a little if the process may open no more files, since other readers soon close theirs.
func (s *Store) open(path string) (fs.File, error) {
	const attempts, pause = 100, 5 * time.Millisecond
	file, err := s.fsys.Open(path)
	for i := 0; i < attempts && errors.Is(err, syscall.EMFILE); i++ {
		time.Sleep(pause)
		file, err = s.fsys.Open(path)
	}
	return file, err
}

// ErrChanged returns the error for a file that is no longer at the object's version.
func (o *Object) ErrChanged() error {
	return fmt.Errorf("%s: %w", o.Path, ErrReplaced)
}

// Check fails if the file has been written to, so that old and new rows are never mixed.
func (h *Handle) Check() error {
	now, err := h.file.Stat()
	if err != nil || !h.Object.Version.LooksLike(versionOf(now)) {
		return errors.Join(h.Object.ErrChanged(), err)
	}
	return nil
}

// Size is the file's length.
func (h *Handle) Size() int64 { return h.Object.Version.size }

// Close releases the file.
func (h *Handle) Close() {
	_ = h.file.Close()
	if h.whole != nil {
		h.whole = nil
		h.Object.Version.opening.release()
	}
}

// Read fills p from the given offset.
func (h *Handle) Read(p []byte, offset int64) error {
	if h.ctx.Err() != nil {
		return context.Cause(h.ctx)
	}
	n, err := h.preloaded.read(h.ctx, p, offset)
	if err != nil || n == len(p) {
		return err
	}
	p, offset = p[n:], offset+int64(n)
	n, err = h.readAt(p, offset)
	switch {
	case n == len(p): // a reader may report its end along with its last bytes
		return nil
	case err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errEndsTooSoon
	}
	return err
}

func (h *Handle) readAt(p []byte, offset int64) (n int, err error) {
	switch file := h.file.(type) {
	case io.ReaderAt:
		return file.ReadAt(p, offset)
	case io.ReadSeeker:
		if _, err := file.Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
		return io.ReadFull(file, p)
	}
	if h.whole == nil {
		h.whole, err = h.Object.Version.opening.load(h.file, h.Size())
		if err != nil {
			return 0, err
		}
	}
	return h.whole.ReadAt(p, offset)
}
