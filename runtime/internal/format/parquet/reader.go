package parquet

import (
	"cmp"
	"context"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// reader decodes spans on the host, holding one page of each column. A page is read when a batch first needs it.
type reader struct {
	options format.ReadOptions
	columns []*columnReader
	// nested has an element for each column too. It is nil until a file has one that is nested.
	nested []*nestedReader
	// stored is the page that is being unpacked.
	stored buffer

	// These are those of the call of Read.
	ctx    context.Context
	span   *format.Span
	handle *store.Handle
	// batch has the row group's rows from first on.
	batch column.Batch
	first int64
	// unchecked is set if a page has been read since the file was last known to be unchanged.
	unchecked bool
}

// NewReader implements format.Layout.
func (*layout) NewReader(options format.ReadOptions) format.Reader {
	r := &reader{options: options, stored: newBuffer(options.Account)}
	r.nested = make([]*nestedReader, len(options.Fields))
	r.batch.Columns = make([]column.Column, len(options.Fields))
	for _, field := range options.Fields {
		r.columns = append(r.columns, newColumnReader(field, options))
	}
	return r
}

func (r *reader) Close() {
	r.stored.release()
	for i, c := range r.columns {
		c.release()
		r.dropNested(i)
	}
}

func (r *reader) dropNested(index int) {
	if r.nested[index] != nil {
		r.nested[index].release()
		r.nested[index] = nil
	}
}

func (r *reader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	h, err := span.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	r.ctx, r.span, r.handle = ctx, span, h
	// If the file has changed, that is the cause of any other error.
	if err := Index(h, span); err != nil {
		return cmp.Or(h.Check(), err)
	}
	r.startColumns()
	for r.first = span.First; r.first < r.end(); r.first += int64(r.batch.Rows) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := r.startBatch(); err != nil {
			return err
		}
		if err := visit(&r.batch); err != nil {
			return err
		}
	}
	return nil
}

// end is the row after the span's last.
func (r *reader) end() int64 { return r.span.First + r.span.Count }

func (r *reader) startColumns() {
	for i, c := range r.columns {
		c.constant = r.span.File.Columns[i].Constant
		nested, leaves := NestedOf(r.span, i), PagesOf(r.span)[i]
		if kept := r.nested[i]; kept != nil && (kept.nested != nested || kept.nester.Err() != nil) {
			r.dropNested(i)
		}
		switch {
		case nested != nil:
			if r.nested[i] == nil {
				r.nested[i] = newNestedReader(nested, r)
			}
			r.nested[i].start(r.span, leaves)
		case c.constant == nil:
			c.start(leaves[0])
		}
	}
}

// startBatch ends the batch where any page of a flat column does, since its strings point into the pages.
func (r *reader) startBatch() error {
	rows := min(r.end()-r.first, int64(r.options.BatchRows))
	for i, c := range r.columns {
		r.batch.Columns[i] = column.Column{}
		switch {
		case c.constant != nil:
			r.batch.Columns[i].Values = c.constant
		case r.nested[i] != nil:
			rows = min(rows, r.nested[i].batchRows)
		default:
			rows = min(rows, c.turnTo(r.first))
		}
	}
	r.batch.Rows = int(rows)
	for i := 0; i < len(r.columns) && !r.options.Lazy; i++ {
		if err := r.decode(i); err != nil {
			return err
		}
	}
	return r.check()
}

// Load implements format.LazyReader.
func (r *reader) Load(index int) error {
	meter := r.options.Meter
	start := meter.Clock.Now()
	err := r.decode(index)
	meter.Loading += meter.Clock.Now() - start
	if err != nil {
		return err
	}
	return r.check()
}

func (r *reader) check() error {
	if !r.unchecked {
		return nil
	}
	r.unchecked = false
	return r.handle.Check()
}

// decode fills in one column of the batch.
func (r *reader) decode(index int) error {
	if r.batch.Columns[index].Values != nil {
		return nil
	}
	decoded, err := r.decodeColumn(index)
	if err != nil {
		return cmp.Or(r.handle.Check(), r.span.Wrap(index, err))
	}
	r.batch.Columns[index] = decoded
	return nil
}

func (r *reader) decodeColumn(index int) (column.Column, error) {
	if nested := r.nested[index]; nested != nil {
		return nested.read(r.first, r.batch.Rows)
	}
	c := r.columns[index]
	decoded, err := r.decodePage(c, true)
	if err != nil && c.partial { // the rows may lie further in than was guessed
		c.open = false
		return r.decodePage(c, false)
	}
	return decoded, err
}

func (r *reader) decodePage(c *columnReader, mayBePartial bool) (column.Column, error) {
	if c.open {
		return c.read(r.first, r.batch.Rows)
	}
	page := &c.pages[0]
	c.partial = false // an error in the dictionary is not worth a second try
	if page.IsIndexed() && c.dictionary == nil {
		if err := r.loadDictionary(c); err != nil {
			return column.Column{}, err
		}
	}
	var body Body
	var err error
	c.partial = mayBePartial && page.canUnpackStart() && page.bytesBefore(r.end(), page.RawSize) < page.RawSize
	if c.partial {
		body, err = r.loadStart(c.column, page, &c.raw)
	} else {
		body, err = r.load(c.column, page, &c.raw)
	}
	if err != nil {
		return column.Column{}, err
	}
	c.openPage(body)
	return c.read(r.first, r.batch.Rows)
}

func (r *reader) loadDictionary(c *columnReader) error {
	c.entries.Resize(0) // a chunk of NULLs may have indices and no dictionary
	if p := c.dictionaryPage; p != nil {
		body, err := r.load(c.column, p, &c.rawDictionary)
		if err != nil {
			return err
		}
		c.entries.Resize(p.Count)
		if err := (&plainDecoder{column: c.column, bytes: body.Values}).decode(c.entries, p.Count); err != nil {
			return err
		}
	}
	c.dictionary = &column.Dictionary{Entries: c.entries.Array(c.entries.Len()), Len: c.entries.Len()}
	return nil
}

// fetch reads at least the first bytes of a page as it is stored. A checksum needs them all.
func (r *reader) fetch(p *Page, size int) ([]byte, error) {
	verifies := r.options.VerifyChecksums && p.HasChecksum()
	if verifies {
		size = p.Size
	}
	stored, err := r.stored.sized(size)
	if err != nil {
		return nil, err
	}
	r.unchecked = true
	err = r.options.Meter.Read(r.handle, stored, p.Offset)
	if err == nil && verifies {
		err = p.Verify(stored)
	}
	return stored, err
}

func (r *reader) load(from *Column, p *Page, into *buffer) (Body, error) {
	raw, err := into.sized(p.RawSize)
	if err != nil {
		return Body{}, err
	}
	stored, err := r.fetch(p, p.Size)
	if err != nil {
		return Body{}, err
	}
	r.options.Meter.Decoded.Add(int64(p.RawSize))
	into.scratch.Release()
	return from.unpack(p, stored, raw, &into.scratch)
}

// loadStart unpacks as much of a page as is likely to hold the span's rows.
func (r *reader) loadStart(from *Column, p *Page, into *buffer) (Body, error) {
	raw, err := into.sized(p.bytesBefore(r.end(), p.RawSize))
	if err != nil {
		return Body{}, err
	}
	stored, err := r.fetch(p, p.bytesBefore(r.end(), p.Size))
	if err != nil {
		return Body{}, err
	}
	raw = p.decompressStart(stored, raw)
	r.options.Meter.Decoded.Add(int64(len(raw)))
	body, ok := from.cutLevels(p, raw)
	if !ok {
		return Body{}, ErrShortPage
	}
	return body, nil
}

// canUnpackStart reports whether a page's first values can be had from its first bytes.
func (p *Page) canUnpackStart() bool {
	asStored := p.IsIndexed() || p.Encoding == spec.Plain && !p.converted
	return asStored && (p.Codec == spec.Snappy || p.Codec == spec.Uncompressed)
}

// bytesBefore guesses, with some to spare, how much of a page of this size is its levels and its values before a row.
func (p *Page) bytesBefore(row int64, size int) int {
	const spare = 66 << 10 // a literal of Snappy's is seldom longer
	share := int64(size) * min(row-p.FirstRow, int64(p.Count)) / int64(p.Count)
	return int(min(share+share/8+int64(max(p.Levels, p.Count/8))+spare, int64(size)))
}

// decompressStart returns the part of raw that it could fill.
func (p *Page) decompressStart(stored, raw []byte) []byte {
	start := codecs[p.Codec].start
	if start == nil {
		return nil
	}
	levels := copy(raw, stored[:max(p.Levels, 0)])
	return raw[:levels+start(raw[levels:], stored[levels:])]
}
