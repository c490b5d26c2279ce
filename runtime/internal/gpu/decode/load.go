package decode

import (
	"cmp"
	"context"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// loader lays a pass's pages out in device memory, and has them read and decompressed.
//
// A pass takes one allocation, in three parts: the pages' uncompressed bodies, the decoded
// dictionaries, and the compressed area. That area holds compressed pages, from its start, and their
// decompressor's scratch space, from its end. If it fills, the pages in it are decompressed, and it
// is used again. Once all are decompressed, the columns of a piece take its place.
type loader struct {
	pass    *pass
	decoder *Decoder
	queue   *device.Queue

	// These are where the next body and the next dictionary go.
	nextBody, nextDictionary cuda.Ptr

	compressedArea              device.Extent
	compressedUsed, scratchUsed int64

	// reads are still to be done, and compressed is the pages that need a kernel after them.
	reads      []read
	compressed map[kernel][]abi.PackedPage
	// checked is the pages among them whose checksums are to be verified.
	checked []checkedPage
	// constants is nil if the pass has none.
	constants *uploader
}

func newLoader(p *pass) *loader {
	return &loader{pass: p, decoder: p.decoder, queue: p.queue, compressed: map[kernel][]abi.PackedPage{}}
}

// loadPages reads the pass's pages, and queues their decompression.
func (p *pass) loadPages(ctx context.Context) error {
	sizes, err := p.measure(ctx)
	if err != nil {
		return err
	}
	l := newLoader(p)
	l.allocate(sizes)
	var firstRow int64
	for i := range p.source.Spans {
		if p.queue.Err() != nil {
			break
		}
		l.addSpan(ctx, i, firstRow)
		firstRow += p.source.Spans[i].Count
	}
	l.readAndDecompress(ctx)
	p.source.Release()
	if l.constants != nil {
		return l.constants.send(ctx)
	}
	return p.queue.Err()
}

// addConstant is for a partition's value, or for a column that a file lacks.
func (l *loader) addConstant(index int, firstRow int64, span *format.Span) {
	if l.constants == nil {
		l.constants = newUploader(l.pass)
	}
	l.constants.add(index, firstRow, column.Column{Values: span.File.Columns[index].Constant}, span.Count)
}

// allocate takes the pass's memory, and places the columns in it.
func (l *loader) allocate(sizes passSizes) {
	p := l.pass
	limit := l.decoder.Limits.PassBytes / wordBytes * wordBytes
	l.compressedArea.Size = max(sizes.largestCompressed, min(sizes.compressed, limit))
	if !l.decoder.ExactAllocations {
		bodies := device.RoomFor(sizes.bodies)
		dictionaries := device.RoomFor(sizes.dictionaries)
		l.nextBody = l.queue.Alloc(bodies + dictionaries + max(l.compressedArea.Size, p.columnBytes()))
		l.nextDictionary = device.At(l.nextBody, bodies)
		l.compressedArea.Start = device.At(l.nextDictionary, dictionaries)
	}
	next := l.compressedArea.Start
	placeColumn := func(size int64) cuda.Ptr {
		start := l.bufferAt(next, size)
		next = device.At(next, device.RoomFor(size))
		return start
	}
	p.columns = make([]abi.ColumnData, len(p.fields))
	for i, field := range p.fields {
		p.columns[i].Values = placeColumn(p.pieceRows * decodedWidth(field))
		if field.Nullable {
			p.columns[i].Valid = placeColumn(p.pieceRows)
		}
	}
}

// bufferAt returns a place in the pass's allocation. For a memory checker, it allocates a buffer instead.
func (l *loader) bufferAt(place cuda.Ptr, size int64) cuda.Ptr {
	if l.decoder.ExactAllocations {
		return l.queue.Alloc(size)
	}
	return place
}

// takeBuffer is bufferAt for the place that next holds, which it moves past the buffer. For a memory
// checker next stays 0, and so is aligned as the next buffer will be.
func (p *pass) takeBuffer(next *cuda.Ptr, size int64) cuda.Ptr {
	if p.decoder.ExactAllocations {
		return p.queue.Alloc(size)
	}
	start := *next
	*next = device.At(*next, size)
	return start
}

func (l *loader) addSpan(ctx context.Context, index int, firstRow int64) {
	p := l.pass
	span := &p.source.Spans[index]
	for column, leaves := range parquet.PagesOf(span) {
		switch {
		case span.File.Columns[column].Constant != nil:
			l.addConstant(column, firstRow, span)
		case parquet.NestedOf(span, column) != nil:
			a := p.assemblyFor(span, column, firstRow)
			for i, stored := range leaves {
				a.leaves[i].addRun(span, stored, l.addLeaf(ctx, index, column, i))
			}
		default:
			for i, page := range l.addLeaf(ctx, index, column, 0) {
				source := &leaves[0].Data[i]
				page.Skip = max(span.First-source.FirstRow, 0)
				page.Rows = min(int64(source.Count), span.First+span.Count-source.FirstRow) - page.Skip
				start := firstRow + source.FirstRow + page.Skip - span.First
				p.pages[column] = append(p.pages[column], placed[abi.Page]{item: page, firstRow: start, rows: page.Rows, width: page.Width})
			}
		}
	}
}

// addLeaf adds the pages of one leaf of a span's column, and returns those that are no dictionary.
func (l *loader) addLeaf(ctx context.Context, index, column, leaf int) (data []abi.Page) {
	p := l.pass
	span := &p.source.Spans[index]
	pages := parquet.PagesOf(span)[column][leaf]
	stored := pages.Column
	// common is what all the pages have.
	common := abi.Page{
		Defined:     int64(stored.Defined),
		Depth:       int64(stored.Depth()),
		Storage:     abi.Storage(stored.Storage),
		StoredWidth: int64(stored.Width),
		Width:       p.leafWidth(span, column, leaf),
		Owner:       p.owner(index, column),
	}
	if stored.Defined > 0 {
		common.LevelsKind = abi.SeparateLevels
	}
	data = make([]abi.Page, 0, len(pages.Data))
	for source := range pages.All() {
		page := common
		page.StoredRows = int64(source.Count)
		l.addPage(ctx, &page, storedPage{span: span, column: column, leaf: stored, page: source})
		if source != pages.Dictionary {
			data = append(data, page)
			continue
		}
		page.Rows = int64(source.Count)
		page.LevelsKind = abi.NoLevels
		page.Values = p.takeBuffer(&l.nextDictionary, dictionaryBytes(source, page.Width))
		p.dictionaries = append(p.dictionaries, page)
		common.Dictionary = page.Values
		common.DictionarySize = page.Rows
	}
	return data
}

// addPage gives a page its place, and notes the work that brings its uncompressed bytes there.
func (l *loader) addPage(ctx context.Context, page *abi.Page, from storedPage) {
	source := from.page
	l.decoder.Counters.BytesRead.Add(int64(source.Size))
	route := from.route()
	if route == transcoded {
		l.transcode(ctx, page, from)
		return
	}
	page.Encoding = encodingOf(source)
	if source.Levels == parquet.InlineLevels {
		page.LevelsKind = abi.InlineLevels
	}
	levels := max(source.Levels, 0)
	page.RepetitionsSize = int64(source.Repetitions)
	var lead int64
	switch route {
	case copied:
		lead = leadBytes(source)
	case decompressedOnDevice: // its body starts on a word
		lead = -(int64(l.nextBody) + int64(levels)) & (wordBytes - 1)
	}
	start := l.pass.takeBuffer(&l.nextBody, lead+int64(source.RawSize))
	place(page, device.At(start, lead), levels, source.RawSize-levels)

	switch route {
	case copied:
		l.addReads(from, start)
	case decompressedOnDevice:
		l.addCompressed(ctx, page, from)
	default:
		l.reads = append(l.reads, read{from: from, size: source.RawSize, to: page.Levels, decompress: true})
	}
}

// addCompressed has a page read into the compressed area.
func (l *loader) addCompressed(ctx context.Context, page *abi.Page, from storedPage) {
	source := from.page
	lead := leadBytes(source)
	size := lead + int64(source.Size)
	scratchSize := scratchBytes(source)
	area := l.compressedArea
	if l.compressedUsed+size+l.scratchUsed+scratchSize > area.Size {
		l.readAndDecompress(ctx)
	}
	start := l.bufferAt(device.At(area.Start, l.compressedUsed), size)
	l.compressedUsed += size
	l.scratchUsed += scratchSize
	scratch := l.bufferAt(device.At(area.Start, area.Size-l.scratchUsed), scratchSize)

	l.addReads(from, start)
	k := decompressors[source.Codec].kernel
	l.compressed[k] = append(l.compressed[k], abi.PackedPage{
		Source:      device.At(start, lead+page.LevelsSize),
		SourceSize:  int64(source.Size) - page.LevelsSize,
		Target:      page.Body,
		TargetSize:  page.BodySize,
		Scratch:     scratch,
		ScratchSize: scratchSize,
		LevelsSize:  page.LevelsSize,
		MayBeFramed: abi.FlagOf(source.Codec == spec.Lz4),
		Segments:    segments(source),
		Owner:       page.Owner,
	})
}

// addReads notes that a page goes to an address as it is stored, after its lead. Pages that follow one another
// both in their file and on the device share a read, and several readers share a large page.
func (l *loader) addReads(from storedPage, to cuda.Ptr) {
	source := from.page
	var sum *parquet.PartialSum
	if l.decoder.Limits.VerifyChecksums && source.HasChecksum() {
		sum = &parquet.PartialSum{Page: source}
		l.checked = append(l.checked, checkedPage{from, sum})
	}
	end := source.Offset + int64(source.Size)
	for offset := source.Offset - leadBytes(source); offset < end; {
		next := read{from: from, offset: offset, to: to}
		if len(l.reads) == 0 || !l.reads[len(l.reads)-1].canGoOnTo(&next) {
			l.reads = append(l.reads, next)
		}
		last := &l.reads[len(l.reads)-1]
		size := min(end-offset, int64(device.CopyBytes-last.size))
		last.size += int(size)
		if sum != nil {
			last.sums = append(last.sums, sum)
		}
		offset += size
		to = device.At(to, size)
	}
}

// place puts a page's levels at start, and its body after them.
func place(page *abi.Page, start cuda.Ptr, levelsSize, bodySize int) {
	page.Levels = start
	page.LevelsSize = int64(levelsSize)
	page.Body = device.At(start, int64(levelsSize))
	page.BodySize = int64(bodySize)
}

// readAndDecompress does the reads so far, and queues the kernels that empty the compressed area.
func (l *loader) readAndDecompress(ctx context.Context) {
	l.queue.Fail(l.pass.readAll(ctx, l.reads))
	if l.queue.Err() == nil {
		l.queue.Fail(verifyChecksums(l.checked))
	}
	l.pass.decodeStart = l.decoder.Timeline.Now()
	for k, pages := range l.compressed {
		l.pass.launchDecompression(k, pages)
	}
	clear(l.compressed)
	l.reads = nil
	l.checked = nil
	l.compressedUsed = 0
	l.scratchUsed = 0
}

// transcode has the host rewrite a page whose values need converting, or whose levels are of the oldest kind.
func (l *loader) transcode(ctx context.Context, page *abi.Page, from storedPage) {
	// This is slow, so it keeps neither the readers nor a block of the ring from the other passes.
	l.pass.ticket.handOn()
	l.queue.Flush()

	scratch := &parquet.Scratch{Account: l.decoder.Host}
	defer scratch.Release()
	l.queue.Fail(context.Cause(ctx))
	var body parquet.Body
	if l.queue.Err() == nil {
		var err error
		body, err = l.loadOnHost(ctx, from, scratch)
		l.queue.Fail(err)
	}
	l.decoder.Counters.HostDecodedBytes.Add(int64(from.page.RawSize))
	levels := len(body.Repetitions) + len(body.Levels)
	start := l.queue.Alloc(int64(levels + len(body.Values)))
	if from.page.IsIndexed() {
		page.Encoding = abi.EncodingIndices
	}
	place(page, start, levels, len(body.Values))
	page.RepetitionsSize = int64(len(body.Repetitions))
	l.queue.UploadTo(page.Levels, body.Repetitions)
	l.queue.UploadTo(device.At(page.Levels, page.RepetitionsSize), body.Levels)
	l.queue.UploadTo(page.Body, body.Values)
}

func (l *loader) loadOnHost(ctx context.Context, from storedPage, scratch *parquet.Scratch) (parquet.Body, error) {
	h, err := from.span.Open(ctx)
	if err != nil {
		return parquet.Body{}, err
	}
	defer h.Close()
	body, err := from.leaf.Load(h, from.page, scratch, l.decoder.Limits.VerifyChecksums)
	return body, cmp.Or(h.Check(), from.wrap(err))
}
