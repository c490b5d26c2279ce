package decode

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// passSizes is the device memory that a pass's pages need.
type passSizes struct {
	bodies, dictionaries int64
	// compressed is what all the pages take of the compressed area, and largestCompressed the most that one does.
	compressed, largestCompressed int64
}

// measure reads the headers of the pass's pages.
func (p *pass) measure(ctx context.Context) (passSizes, error) {
	var sizes passSizes
	if err := indexSideBySide(ctx, p.source.Spans, p.decoder.Readers.count); err != nil {
		return sizes, err
	}
	for i := range p.source.Spans {
		p.measureSpan(&p.source.Spans[i], &sizes)
	}
	return sizes, nil
}

// indexSideBySide shares spans among goroutines, since a pass has thousands of headers and no page can be
// read until all are known. The readers would be slower to start, behind the reads of earlier passes.
func indexSideBySide(ctx context.Context, spans []format.Span, goroutines int) error {
	shares := slices.Collect(slices.Chunk(spans, (len(spans)+goroutines-1)/goroutines))
	errs := make([]error, len(shares))
	var running sync.WaitGroup
	for i, share := range shares {
		running.Go(func() { errs[i] = guard.Run(func() error { return index(ctx, share) }) })
	}
	running.Wait()
	return cmp.Or(errs...)
}

// index opens each file once.
func index(ctx context.Context, spans []format.Span) error {
	for len(spans) > 0 {
		count := 1
		for count < len(spans) && spans[count].File == spans[0].File {
			count++
		}
		if err := indexFile(ctx, spans[:count]); err != nil {
			return err
		}
		spans = spans[count:]
	}
	return nil
}

// indexFile takes some spans of one file. If the file has changed, that is the cause of any other error.
func indexFile(ctx context.Context, spans []format.Span) error {
	h, err := spans[0].Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	for i := range spans {
		if ctx.Err() != nil {
			return cmp.Or(h.Check(), context.Cause(ctx))
		}
		if err := parquet.Index(h, &spans[i]); err != nil {
			return cmp.Or(h.Check(), err)
		}
	}
	return h.Check()
}

func (p *pass) measureSpan(span *format.Span, sizes *passSizes) {
	for column, leaves := range parquet.PagesOf(span) {
		for i, pages := range leaves {
			if pages.Dictionary != nil {
				sizes.dictionaries += dictionaryBytes(pages.Dictionary, p.leafWidth(span, column, i))
			}
			for page := range pages.All() {
				sizes.add(storedPage{span, column, pages.Column, page})
			}
		}
	}
}

func (sizes *passSizes) add(stored storedPage) {
	page := stored.page
	switch stored.route() {
	case copied:
		sizes.bodies += leadBytes(page) + int64(page.RawSize)
	case decompressedOnHost:
		sizes.bodies += int64(page.RawSize)
	case decompressedOnDevice:
		sizes.bodies += int64(page.RawSize) + wordBytes // with room to align it
		size := device.RoundUp(leadBytes(page)+int64(page.Size), wordBytes) + scratchBytes(page)
		sizes.compressed += size
		sizes.largestCompressed = max(sizes.largestCompressed, size)
	}
}

// leafWidth is that of the decoded values of one of a column's leaves.
func (p *pass) leafWidth(span *format.Span, column, leaf int) int64 {
	if nested := parquet.NestedOf(span, column); nested != nil {
		chain := nested.Chains[leaf]
		return decodedWidth(chain[len(chain)-1].Field)
	}
	return decodedWidth(p.fields[column])
}

// dictionaryBytes is the room for a decoded dictionary. It leaves the next one aligned for the widest values.
func dictionaryBytes(page *parquet.Page, width int64) int64 {
	return device.RoundUp(int64(page.Count)*width, 16)
}

// columnBytes is the room for a piece's columns.
func (p *pass) columnBytes() (size int64) {
	for _, field := range p.fields {
		size += device.RoomFor(p.pieceRows * decodedWidth(field))
		if field.Nullable {
			size += device.RoomFor(p.pieceRows)
		}
	}
	return size
}
