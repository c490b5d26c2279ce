package gpu

import (
	"context"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// eachSpan calls visit with each span's file open, and checks afterwards that it has not changed.
func (d *passDecoder) eachSpan(ctx context.Context, visit func(index int, h *scan.Handle) error) error {
	for i := 0; i < len(d.pass.Spans); {
		h, err := d.pass.Spans[i].File.Open()
		if err != nil {
			return err
		}
		for ; i < len(d.pass.Spans) && d.pass.Spans[i].File == h.File && err == nil; i++ {
			if err = context.Cause(ctx); err == nil {
				err = visit(i, h)
			}
		}
		changed := h.Check()
		if h.Close(); changed != nil {
			return changed
		} else if err != nil {
			return err
		}
	}
	return nil
}

func isSnappy(p *scan.Page) bool { return p.Codec == format.Snappy && !p.NeedsHost() }

// load reads the pages, and queues their decompression.
func (d *passDecoder) load(ctx context.Context) error {
	var bodies, dictionaries, compressed, largest int64
	err := d.eachSpan(ctx, func(index int, h *scan.Handle) error {
		span := &d.pass.Spans[index]
		err := span.Index(h)
		for column, pages := range span.Pages {
			if _, width := ptx.DecodedType(d.fields[column].Type); pages.Dictionary != nil {
				dictionaries += roundUp(int64(pages.Dictionary.Count)*width, 16)
			}
			for p := range pages.All() {
				if !p.NeedsHost() {
					bodies += int64(p.RawSize)
				}
				if isSnappy(p) {
					compressed, largest = compressed+int64(p.Size), max(largest, int64(p.Size))
				}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	l := &pageLoader{passDecoder: d, nextBody: d.alloc(bodies), nextDictionary: d.alloc(dictionaries)}
	// Huge pages take turns in the buffer for compressed bytes.
	l.inbox.size = max(largest, min(compressed, d.job.Limits.PassBytes))
	l.inbox.start = d.alloc(l.inbox.size)
	err = d.eachSpan(ctx, l.loadSpan)
	l.decompress()
	d.free(l.inbox.start)
	if compressed > d.job.Limits.PassBytes {
		_ = d.wait() // so that the inbox is gone before the columns come; the queue keeps the error
	}
	return err
}

// pageLoader lays a pass's pages out in device memory.
type pageLoader struct {
	*passDecoder
	nextBody, nextDictionary cuda.Ptr
	inbox                    extent
	inboxUsed                int64
	waiting                  []snappyPage
}

func (l *pageLoader) loadSpan(index int, h *scan.Handle) error {
	span := &l.pass.Spans[index]
	for column, pages := range span.Pages {
		c := span.Columns[column]
		template := page{storage: int64(c.Storage), storedWidth: int64(c.Width), owner: int64(index*len(l.fields) + column)}
		_, template.width = ptx.DecodedType(l.fields[column].Type)
		for p := range pages.All() {
			loaded := template
			if l.loadPage(&loaded, p, c, h); l.err != nil {
				return span.Wrap(column, l.err)
			}
			if p == pages.Dictionary {
				loaded.rows, loaded.values, loaded.levelsKind = int64(p.Count), l.nextDictionary, noLevels
				template.dictionary, template.dictionarySize = loaded.values, loaded.rows
				l.dictionaries, l.nextDictionary = append(l.dictionaries, loaded), at(loaded.values, roundUp(loaded.rows*loaded.width, 16))
				continue
			}
			loaded.skip = max(span.First-p.FirstRow, 0)
			loaded.rows = min(int64(p.Count), span.First+span.Count-p.FirstRow) - loaded.skip
			l.pages[column] = append(l.pages[column], loaded)
		}
	}
	return nil
}

func (l *pageLoader) loadPage(loaded *page, p *scan.Page, c *scan.Column, h *scan.Handle) {
	l.job.Counters.BytesRead.Add(int64(p.Size))
	loaded.indexed = ir.BoolConst(p.IsIndexed()).Int()
	if c.Nullable {
		loaded.levelsKind = separateLevels
	}
	if p.NeedsHost() {
		l.unpackOnHost(loaded, p, c, h)
		return
	}
	if p.Levels == scan.InlineLevels {
		loaded.levelsKind = inlineLevels
	}
	read := func(dst cuda.Ptr, from, to int) {
		l.write(dst, to-from, func(part []byte, offset int) error { return h.Read(part, p.Offset+int64(from+offset)) })
	}
	levels := max(p.Levels, 0)
	loaded.place(l.nextBody, levels, p.RawSize-levels)
	l.nextBody = at(l.nextBody, int64(p.RawSize))
	if !isSnappy(p) {
		read(loaded.levels, 0, p.RawSize)
		return
	}
	read(loaded.levels, 0, levels)
	size := int64(p.Size - levels)
	if l.inboxUsed+size > l.inbox.size {
		l.decompress()
	}
	source := at(l.inbox.start, l.inboxUsed)
	read(source, levels, p.Size)
	l.waiting, l.inboxUsed = append(l.waiting, snappyPage{source, loaded.body, size, loaded.bodySize, loaded.owner}), l.inboxUsed+size
}

// place puts the page's levels at start, and its body after them.
func (p *page) place(start cuda.Ptr, levels, body int) {
	p.levels, p.levelsSize, p.body, p.bodySize = start, int64(levels), at(start, int64(levels)), int64(body)
}

func (l *pageLoader) decompress() {
	if len(l.waiting) > 0 {
		list := l.upload(bytesOf(l.waiting...))
		l.launch(l.builtin("snappy.cu", "decompress"), int64(len(l.waiting)), wordsOf(pageArgs{list, l.status}))
		l.free(list)
	}
	l.waiting, l.inboxUsed = nil, 0
}

// unpackOnHost is for the codecs and encodings that have no kernel.
func (l *pageLoader) unpackOnHost(loaded *page, p *scan.Page, c *scan.Column, h *scan.Handle) {
	held := ledger.Holding{Account: l.job.Host}
	defer held.Release()
	var body scan.Body
	l.flush() // no ring block is held through slow work
	l.do(func(cuda.Device) (err error) {
		if err := held.Set(int64(p.Size + p.RawSize)); err != nil {
			return err
		}
		stored := make([]byte, p.Size)
		if err := h.Read(stored, p.Offset); err != nil {
			return err
		}
		body, err = c.Unpack(p, stored, make([]byte, p.RawSize))
		return err
	})
	l.job.Counters.HostDecodedBytes.Add(int64(p.RawSize))
	loaded.place(l.alloc(int64(len(body.Levels)+len(body.Values))), len(body.Levels), len(body.Values))
	l.uploadTo(loaded.levels, body.Levels)
	l.uploadTo(loaded.body, body.Values)
}
