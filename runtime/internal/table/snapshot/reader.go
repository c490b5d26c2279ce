package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Reader is one reading of a table's log, or of its deletes. Goroutines may share it.
type Reader struct {
	Ctx    context.Context
	Store  *store.Store
	Budget *format.Budget
	Cache  *Cache
	// Account is charged for all that is held meanwhile. Whoever made the reader closes it.
	Account *memory.Account
	// ForEach does some work for each number below count, side by side, until there is an error.
	ForEach func(count int, work func(i int) error) error

	// once has a function for each name that Once was given.
	once sync.Map
}

// Err is nil until the reading has been cancelled.
func (r *Reader) Err() error { return context.Cause(r.Ctx) }

// Take counts memory until the reading ends.
func (r *Reader) Take(bytes int64) error {
	if err := r.Account.Take(bytes); err != nil {
		return fmt.Errorf("cannot hold the table's log or its deletes: %w", err)
	}
	return nil
}

// Meter counts many small things for one goroutine, and troubles the ledger seldom.
type Meter struct {
	reader *Reader
	unpaid int
}

// NewMeter returns a meter whose bytes count until the reading ends.
func (r *Reader) NewMeter() *Meter { return &Meter{reader: r} }

// Add counts some more bytes.
func (m *Meter) Add(bytes int) error {
	const step = 4 << 10
	m.unpaid += bytes
	if m.unpaid < step {
		return nil
	}
	bytes, m.unpaid = m.unpaid, 0
	return m.reader.Take(int64(bytes))
}

// WithFile gives use all the bytes of a file, and returns the version that they are of. An error names the file.
func (r *Reader) WithFile(path string, use func([]byte) error) (store.Version, error) {
	return r.withBytes(path, func(size int64) store.Range { return store.Range{Size: size} }, use)
}

func (r *Reader) withBytes(path string, wanted func(size int64) store.Range, use func([]byte) error) (store.Version, error) {
	h, err := r.Store.OpenLatest(r.Ctx, path, r.Budget.Ledger)
	if err != nil {
		return store.Version{}, err
	}
	defer h.Close()
	part := wanted(h.Size())
	if part.Offset < 0 || part.Size < 0 || part.Size > h.Size()-part.Offset {
		return store.Version{}, fmt.Errorf("%s: %w", path, format.Damaged("the file is shorter than the table's log says"))
	}
	if err := r.Take(part.Size); err != nil {
		return store.Version{}, fmt.Errorf("%s: %w", path, err)
	}
	defer r.Account.Give(part.Size)
	bytes := make([]byte, part.Size)
	if len(bytes) > 0 {
		err = h.Read(bytes, part.Offset)
	}
	if changed := h.Check(); changed != nil {
		return store.Version{}, changed
	}
	if err == nil {
		err = use(bytes)
	}
	if err != nil {
		return store.Version{}, fmt.Errorf("%s: %w", path, cmp.Or(r.Err(), err))
	}
	return h.Object.Version, nil
}

// Once calls load only the first time that a reader is asked for a name.
func Once[T any](r *Reader, name string, load func() (T, error)) (T, error) {
	once, _ := r.once.LoadOrStore(name, sync.OnceValues(load))
	return once.(func() (T, error))()
}

// kept is something that follows from one version of a file.
type kept[T any] struct {
	value   T
	path    string
	version store.Version
}

// Keep offers the cache a value that is right for as long as a file stays at a version.
func Keep[T any](r *Reader, name string, value T, bytes int64, path string, version store.Version) {
	r.Cache.put(r.Store, name, kept[T]{value, path, version}, bytes+int64(len(path)))
}

// Recall returns what was kept under a name, if its file is still the same.
func Recall[T any](r *Reader, name string) (value T, ok bool) {
	known, ok := r.Cache.get(r.Store, name).(kept[T])
	if !ok {
		return value, false
	}
	now, err := r.Store.Stat(known.path)
	if err != nil || !known.version.IsSame(now) {
		return value, false
	}
	return known.value, true
}

// DeletedOf returns the deleted rows of one version of a file, which has so many rows.
func (r *Reader) DeletedOf(f *File, version store.Version, rows int64) (*Deleted, error) {
	if rows > MostRows {
		return nil, fmt.Errorf("%s: %w", f.Path, ErrTooManyRows)
	}
	name := "deleted\x00" + f.Path + "\x00" + f.Deletes.Key()
	known, ok := r.Cache.get(r.Store, name).(kept[*Deleted])
	if ok && known.version.IsSame(version) {
		return known.value, nil
	}
	deleted, err := f.Deletes.Load(r, f, rows)
	if err != nil {
		return nil, fmt.Errorf("the deleted rows of %s: %w", f.Path, err)
	}
	Keep(r, name, deleted, deleted.Bytes(), f.Path, version)
	return deleted, nil
}
