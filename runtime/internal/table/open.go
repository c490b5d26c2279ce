package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"weak"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Described is the footer of one version of a file.
type Described struct {
	Version store.Version
	Format  format.Name
	Text    *format.TextOptions
	Footer  *format.Footer
	// summaries has one for each of the schema's columns, if the file has several splits. They spare planning a look at each.
	summaries []summary
	self      weak.Pointer[Described]
}

// Bytes is about what it takes, without its schema.
func (d *Described) Bytes() int64 {
	total := d.Footer.Bytes() + format.SizeOf(d.Footer.Chunks)
	for i := range d.summaries {
		total += d.summaries[i].bytes()
	}
	return total
}

func (f *File) describeBy(d *Described) {
	f.object.Version = d.Version
	f.header = d.Footer.Header
	f.footer = d.self
}

// Footers remembers footers and indexes, and may forget them.
type Footers interface {
	// Get returns what was last put for a path, or nil.
	Get(s *store.Store, path string) *Described
	Put(s *store.Store, path string, d *Described)
	// GetIndex returns what was put for the same version of a file, or nil.
	GetIndex(o *store.Object, key IndexKey) *format.Index
	PutIndex(o *store.Object, key IndexKey, index *format.Index)
}

// Opener opens an engine's tables.
type Opener struct {
	footers Footers
	budget  *format.Budget
	logs    *snapshot.Cache
	settled settledListings
}

// NewOpener returns an opener whose work counts against limit.
func NewOpener(limit *memory.Ledger, footers Footers) *Opener {
	return &Opener{footers: footers, budget: format.NewBudget(limit), logs: snapshot.NewCache(limit), settled: newSettledListings()}
}

// Ledger is the one that listings count against.
func (o *Opener) Ledger() *memory.Ledger { return o.budget.Ledger }

// Logs is the opener's cache of what it has read of tables' logs.
func (o *Opener) Logs() *snapshot.Cache { return o.logs }

// Open lists a source's files, and reads the footers of those that a query needs.
func (o *Opener) Open(ctx context.Context, source Source, needs Needs) (*Table, error) {
	t, err := source.open(ctx, o, request{Needs: needs})
	if err != nil {
		return nil, err
	}
	return t, t.Err()
}

// Survey opens all of a source. A bad file in a partition is left to the queries that do not prune it.
func (o *Opener) Survey(ctx context.Context, source Source) (*Table, error) {
	t, err := source.open(ctx, o, request{logRequest: logRequest{surveys: true}})
	if err != nil || t.log != nil {
		return t, err
	}
	failsEveryQuery := slices.ContainsFunc(t.Files, func(f *File) bool { return f.err != nil && len(f.partitions) == 0 })
	if failsEveryQuery || len(t.readable()) == 0 {
		return nil, t.Err()
	}
	return t, nil
}

// describe gives headers to the files that have none yet. Each keeps an error that is its own.
func (o *Opener) describe(ctx context.Context, files []*File) error {
	count := &footerCount{account: o.budget.Ledger.Open()}
	defer count.account.Close()
	return forEach(ctx, files, o.isKnownLocally, func(f *File) error {
		if f.header.Schema == nil && f.err == nil {
			f.err = o.fetchHeader(ctx, f)
		}
		if errors.Is(f.err, memory.ErrLimit) {
			return f.err
		}
		return count.add(f, 0)
	})
}

// isKnownLocally reports whether a file is likely to need no more than a stat.
func (o *Opener) isKnownLocally(f *File) bool {
	return f.header.Schema != nil || f.err != nil || f.object.Store.Identity() == nil && o.cached(f) != nil
}

// fetchHeader takes a header from the cache if the file has not changed, and else from the file.
func (o *Opener) fetchHeader(ctx context.Context, f *File) error {
	from, path := f.object.Store, f.object.Path
	known := o.cached(f)
	if known != nil {
		now, err := from.Stat(path)
		if err == nil && known.Version.IsSame(now) {
			f.describeBy(known)
			return nil
		}
	}
	h, err := from.OpenLatest(ctx, path, o.budget.Ledger)
	if err != nil {
		return err
	}
	defer h.Close()
	described, err := o.readFooter(ctx, h, f)
	if err != nil {
		return err
	}
	f.describeBy(described)
	return nil
}

// cached returns the footer of some version of a file, or nil.
func (o *Opener) cached(f *File) *Described {
	known := o.footers.Get(f.object.Store, f.object.Path)
	if known == nil || known.Format != f.format || !known.Text.Equal(f.text) {
		return nil
	}
	return known
}

// fetchFooter reads a file's footer again if the cache has let it go.
func (o *Opener) fetchFooter(ctx context.Context, f *File) (*Described, error) {
	if known := f.footer.Value(); known != nil {
		return known, nil
	}
	known := o.cached(f)
	if known != nil && known.Version.IsSame(f.object.Version) {
		return known, nil
	}
	if _, isRowWise := f.header.Layout.(format.RowWise); isRowWise { // so it has no chunks that are worth another pass over it
		return &Described{Footer: &format.Footer{Header: f.header, Chunks: make([]format.Chunks, len(f.header.Schema.Columns))}}, nil
	}
	h, err := f.object.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	described, err := o.readFooter(ctx, h, f)
	if err != nil {
		return nil, err
	}
	// Nothing else shows a change to a file without a time.
	footer := described.Footer
	if len(footer.SplitRows) != len(f.header.SplitRows) || !footer.Schema.Equal(f.header.Schema) {
		return nil, f.object.ErrChanged()
	}
	return described, nil
}

// readFooter reads the footer of a handle's version, and offers it to the cache.
func (o *Opener) readFooter(ctx context.Context, h *store.Handle, f *File) (*Described, error) {
	object := h.Object
	fileFormat, err := format.Installed(f.format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", object.Path, err)
	}
	if f.text != nil {
		fileFormat = fileFormat.(format.Adjustable).With(*f.text)
	}
	footer, err := fileFormat.Describe(ctx, h, o.budget)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", object.Path, err)
	}
	if err := h.Check(); err != nil {
		return nil, err
	}
	described := &Described{Version: object.Version, Format: f.format, Text: f.text, Footer: footer, summaries: summarise(footer)}
	described.self = weak.Make(described)
	o.footers.Put(object.Store, object.Path, described)
	return described, nil
}
