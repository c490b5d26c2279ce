package parquet

import (
	"iter"
	"slices"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Page locates one page's body in its file.
type Page struct {
	Offset        int64
	Size, RawSize int // RawSize is after decompression
	Codec         spec.CompressionCodec
	Encoding      spec.Encoding
	// Count is that of its entries, or of a dictionary's. Unless its column is repeated, they are rows.
	Count int
	// FirstRow counts the rows of its row group that start before it. See locate.go for a repeated column's.
	FirstRow int64
	// Levels is the length of the levels that precede the compressed part of a version 2 page, and Repetitions
	// that of the first of them. Levels is InlineLevels if they are inside that part, each kind after its length.
	Levels, Repetitions int
	// HeaderSize is how many bytes lie between the end of the page before and Offset.
	HeaderSize int
	// InLZ4Frames is set if a page of the older LZ4 codec has LZ4's own framing.
	InLZ4Frames bool

	// rows counts those that start in it, and finished those of its row group that no later page has a part of.
	rows, finished int64
	// These say which levels are of the oldest kind.
	packedRepetitions, packedDefinitions bool

	checksum  uint32 // the CRC-32 of its Size bytes
	converted bool   // its column has a conversion
}

const (
	// InlineLevels is the Levels of an optional column's version 1 page.
	InlineLevels = -1
	// packedLevels is that of one with levels that are packed and in no runs, as early writers had them.
	packedLevels = -2
)

// IsIndexed reports whether the page holds indices into a dictionary.
func (p *Page) IsIndexed() bool {
	return p.Encoding == spec.RLEDictionary || p.Encoding == plainDictionary
}

// Pages is a run of a column chunk's data pages.
type Pages struct {
	Column     *Column
	Dictionary *Page
	Data       []Page
}

// All yields the dictionary, if there is one, and then the data pages.
func (p Pages) All() iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		more := p.Dictionary == nil || yield(p.Dictionary)
		for i := 0; more && i < len(p.Data); i++ {
			more = yield(&p.Data[i])
		}
	}
}

// overlapping leaves out the data pages that have none of the rows from first up to end.
func (p Pages) overlapping(first, end int64) Pages {
	for len(p.Data) > 0 && p.Data[0].end() <= first {
		p.Data = p.Data[1:]
	}
	last := slices.IndexFunc(p.Data, func(page Page) bool { return page.finished >= end })
	if last >= 0 {
		p.Data = p.Data[:last+1]
	}
	return p
}

// end counts the rows that start in the page or before it.
func (p *Page) end() int64 { return p.FirstRow + p.rows }

// PagesOf returns, for each column of a span that has been indexed, the pages of each leaf that overlap its rows.
// A flat column has one leaf, and a constant none.
func PagesOf(span *format.Span) [][]Pages { return span.Located.([][]Pages) }

// Index reads a span's page headers, unless that has been done.
func Index(h *store.Handle, span *format.Span) error {
	if span.Located != nil {
		return nil
	}
	l := span.File.Header.Layout.(*layout)
	all := make([][]Pages, len(span.File.Columns))
	for i := range span.File.Columns {
		c := &span.File.Columns[i]
		for _, leaf := range leavesOf(c) {
			pages, err := indexChunk(h, leaf, leaf.unpackChunk(c.Chunks, span.Index), span.Rows(), l.dataEnd)
			if err == nil && span.Count < span.Rows() {
				err = l.locate(h, &pages, span.Rows(), span.First+span.Count)
			}
			if err != nil {
				return span.Wrap(i, err)
			}
			all[i] = append(all[i], pages.overlapping(span.First, span.First+span.Count))
		}
	}
	span.Located = all
	return nil
}

func indexChunk(h *store.Handle, c *Column, chunk chunk, rows, dataEnd int64) (pages Pages, err error) {
	const maxHeader = 80 << 20 // some writers put four whole values in a page's statistics
	if chunk.err != nil {
		return pages, chunk.err
	}
	entries := rows
	if c.Depth() > 0 {
		entries = chunk.entries
	}
	if entries < rows {
		return pages, ErrBadLevels
	}
	pages.Column = c
	window := make([]byte, 256)
	for offset, entry := chunk.Offset, int64(0); entry < entries; {
		if offset >= chunk.end {
			return pages, format.Damaged("the pages end before their row group does")
		}
		var header spec.PageHeader
		length, err := readThrift(h, "page header", &header, offset, min(offset+maxHeader, dataEnd), &window)
		if err != nil {
			return pages, err
		}
		page := Page{
			Offset: offset + int64(length), Size: int(header.CompressedPageSize), RawSize: int(header.UncompressedPageSize),
			Codec: chunk.codec, checksum: uint32(header.CRC), converted: c.stored != nil,
		}
		headerStart, start := offset, page.Offset
		offset = page.Offset + int64(page.Size)
		if offset > dataEnd {
			return pages, format.Damaged("a page runs past the end of the data")
		}
		if err := page.describe(&header, c.inFile()); err != nil {
			return pages, err
		}
		page.HeaderSize = int(page.Offset - headerStart)
		if err := page.examine(h, start); err != nil {
			return pages, err
		}
		switch {
		case header.Type == spec.DictionaryPage && c.LevelsOnly:
		case header.Type == spec.DictionaryPage && pages.Dictionary == nil && entry == 0:
			pages.Dictionary = &page
		case header.Type == spec.DictionaryPage:
			return pages, format.Damaged("a dictionary is out of place")
		case int64(page.Count) > entries-entry:
			return pages, format.Damaged("the pages hold more rows than their row group")
		case page.Count > 0:
			page.place(c, entry, entries, rows)
			pages.Data = append(pages.Data, page)
			entry += int64(page.Count)
		}
	}
	return pages, nil
}

// place takes how many entries of its chunk are before a data page, and how many entries and rows the chunk has.
func (p *Page) place(c *Column, before, entries, rows int64) {
	p.FirstRow, p.rows = before, int64(p.Count)
	if c.Depth() > 0 {
		p.FirstRow, p.rows = 0, rows
	}
	if c.Depth() == 0 || before+int64(p.Count) == entries {
		p.finished = p.end()
	}
	if c.LevelsOnly && p.Levels >= 0 && !p.HasChecksum() { // its values need not even be read
		p.Size, p.RawSize, p.Codec = p.Levels, p.Levels, spec.Uncompressed
	}
}

// examine learns what only the bytes after a page's header, from start on, can tell. For most pages it reads none.
func (p *Page) examine(h *store.Handle, start int64) error {
	if p.HasChecksum() {
		if err := excludeFromChecksum(h, p, start); err != nil {
			return err
		}
	}
	levels := max(p.Levels, 0)
	if p.Codec == spec.Lz4 && p.Size-levels >= len(lz4Magic) {
		opening := make([]byte, len(lz4Magic))
		if err := h.Read(opening, p.Offset+int64(levels)); err != nil {
			return err
		}
		p.InLZ4Frames = string(opening) == lz4Magic
	}
	return checkRawSize(h, p)
}

func (p *Page) describe(header *spec.PageHeader, c *Column) error {
	switch {
	case header.Type == spec.DictionaryPage && header.DictionaryPageHeader.Valid:
		p.Count, p.Encoding = int(header.DictionaryPageHeader.V.NumValues), spec.Plain
		if p.Count > p.RawSize/max(c.Width, 1)+1 {
			return format.Damaged("a dictionary has more entries than bytes")
		}
	case header.Type == spec.DataPage && header.DataPageHeader.Valid:
		v1 := &header.DataPageHeader.V
		p.Count, p.Encoding = int(v1.NumValues), v1.Encoding
		if err := p.describeLevels(v1, c); err != nil {
			return err
		}
	case header.Type == spec.DataPageV2 && header.DataPageHeaderV2.Valid:
		if err := p.describeV2(&header.DataPageHeaderV2.V, c); err != nil {
			return err
		}
	case header.Type != spec.IndexPage:
		return format.Damaged("a page has the unknown type %d", header.Type)
	}
	if p.Count < 0 || p.Size < max(p.Levels, 0) || p.RawSize < max(p.Levels, 0) {
		return format.Damaged("a page header has impossible sizes")
	}
	if p.RawSize == max(p.Levels, 0) { // writers differ on how to compress nothing
		p.Codec = spec.Uncompressed
	}
	return nil
}

func (p *Page) describeLevels(v1 *spec.DataPageHeader, c *Column) error {
	if c.Defined == 0 {
		return nil
	}
	p.packedDefinitions = v1.DefinitionLevelEncoding == bitPacked
	p.packedRepetitions = v1.RepetitionLevelEncoding == bitPacked && c.Depth() > 0
	switch {
	case !p.packedDefinitions && v1.DefinitionLevelEncoding != spec.RLE:
		return format.Damaged("definition levels cannot have the encoding %s", v1.DefinitionLevelEncoding)
	case !p.packedRepetitions && v1.RepetitionLevelEncoding != spec.RLE && c.Depth() > 0:
		return format.Damaged("repetition levels cannot have the encoding %s", v1.RepetitionLevelEncoding)
	case p.packedDefinitions || p.packedRepetitions:
		p.Levels = packedLevels
	default:
		p.Levels = InlineLevels
	}
	return nil
}

func (p *Page) describeV2(v2 *spec.DataPageHeaderV2, c *Column) error {
	repetition := int(v2.RepetitionLevelsByteLength)
	if repetition < 0 || v2.DefinitionLevelsByteLength < 0 {
		return format.Damaged("a page header has impossible sizes")
	}
	if c.Depth() > 0 {
		p.Repetitions = repetition
	} else { // a flat column has no use for them
		p.Offset += int64(repetition)
		p.Size -= repetition
		p.RawSize -= repetition
	}
	p.Count = int(v2.NumValues)
	p.Encoding = v2.Encoding
	p.Levels = p.Repetitions + int(v2.DefinitionLevelsByteLength)
	if v2.IsCompressed.Valid && !v2.IsCompressed.V || p.Size == p.Levels {
		p.Codec = spec.Uncompressed
	}
	return nil
}

// Old files use these deprecated encodings.
const (
	plainDictionary spec.Encoding = 2
	bitPacked       spec.Encoding = 4
)
