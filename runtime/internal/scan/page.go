package scan

import (
	"errors"
	"fmt"
	"iter"

	"github.com/parquet-go/parquet-go/format"
)

// Page locates one page's body in its file.
type Page struct {
	Offset        int64
	Size, RawSize int // RawSize is after decompression
	Codec         format.CompressionCodec
	Encoding      format.Encoding
	Count         int   // of rows, or of a dictionary's entries
	FirstRow      int64 // in its row group
	// Levels is the length of the definition levels that precede the compressed part of a
	// version 2 page. It is InlineLevels if they are inside that part, after their length.
	Levels int

	checksum  checksum
	converted bool // its column has a conversion
}

// InlineLevels is the Levels of an optional column's version 1 page.
const InlineLevels = -1

// IsIndexed reports whether the page holds indices into a dictionary.
func (p *Page) IsIndexed() bool {
	return p.Encoding == format.RLEDictionary || p.Encoding == format.PlainDictionary //nolint:staticcheck // old files use it
}

// Pages is a run of a column chunk's data pages.
type Pages struct {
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

// maxExpansion is how much smaller than its contents a page can be, for the codecs where that is known.
var maxExpansion = map[format.CompressionCodec]int{format.Uncompressed: 1, format.Snappy: 22, format.Lz4Raw: 256, format.Gzip: 1033}

// index reads the page headers of one of a row group's columns.
func (h *Handle) index(g Group, column int) (Pages, error) {
	var pages Pages
	c, offset := g.Columns[column], g.Chunk(column).Offset
	window := make([]byte, 256)
	for row := int64(0); row < g.Rows(); {
		header, length, err := h.readHeader(offset, &window)
		if err != nil {
			return pages, g.Wrap(column, err)
		}
		page := Page{
			Offset: offset + int64(length), Size: int(header.CompressedPageSize), RawSize: int(header.UncompressedPageSize),
			Codec: g.Chunk(column).Codec, FirstRow: row, converted: c.stored != nil,
		}
		page.checksum = checksum{page.Offset, page.Size, uint32(header.CRC)}
		offset = page.Offset + int64(page.Size)
		if err := page.describe(header, c.inFile()); err != nil {
			return pages, g.Wrap(column, err)
		}
		switch {
		case offset > h.dataEnd:
			return pages, g.Wrap(column, damaged("a page runs past the end of the data"))
		case header.Type == format.DictionaryPage && pages.Dictionary == nil && row == 0:
			pages.Dictionary = &page
		case header.Type == format.DictionaryPage, page.IsIndexed() && pages.Dictionary == nil:
			return pages, g.Wrap(column, damaged("the dictionary is missing or out of place"))
		case int64(page.Count) > g.Rows()-row:
			return pages, g.Wrap(column, damaged("the pages hold more rows than their row group"))
		case page.Count > 0:
			pages.Data, row = append(pages.Data, page), row+int64(page.Count)
		}
	}
	return pages, nil
}

// readHeader widens the window until the header, whose length is not stored, fits in it.
func (h *Handle) readHeader(offset int64, window *[]byte) (*format.PageHeader, int, error) {
	const maxHeader = 1 << 24
	if offset < 0 || offset >= h.dataEnd {
		return nil, 0, damaged("the pages end before their row group does")
	}
	for {
		b := (*window)[:min(int64(len(*window)), h.dataEnd-offset)]
		if err := h.Read(b, offset); err != nil {
			return nil, 0, err
		}
		header := new(format.PageHeader)
		length, err := unmarshal(b, header)
		if err == nil {
			return header, length, nil
		}
		if len(b) < len(*window) || len(b) >= maxHeader {
			return nil, 0, damaged("cannot read the page header at byte %d: %v", offset, err)
		}
		*window = make([]byte, 16*len(b))
	}
}

func (p *Page) describe(header *format.PageHeader, c *Column) error {
	switch {
	case header.Type == format.DictionaryPage && header.DictionaryPageHeader.Valid:
		p.Count, p.Encoding = int(header.DictionaryPageHeader.V.NumValues), format.Plain
		if p.Count > p.RawSize/max(c.Width, 1)+1 {
			return damaged("a dictionary has more entries than bytes")
		}
	case header.Type == format.DataPage && header.DataPageHeader.Valid:
		v1 := &header.DataPageHeader.V
		p.Count, p.Encoding = int(v1.NumValues), v1.Encoding
		if c.Nullable {
			p.Levels = InlineLevels
			if v1.DefinitionLevelEncoding != format.RLE {
				return fmt.Errorf("%w: definition levels in the encoding %s", errors.ErrUnsupported, v1.DefinitionLevelEncoding)
			}
		}
	case header.Type == format.DataPageV2 && header.DataPageHeaderV2.Valid:
		if err := p.describeV2(&header.DataPageHeaderV2.V); err != nil {
			return err
		}
	case header.Type != format.IndexPage:
		return damaged("a page has the unknown type %d", header.Type)
	}
	factor, known := maxExpansion[p.Codec]
	if p.Count < 0 || p.Size < max(p.Levels, 0) || p.RawSize < max(p.Levels, 0) || known && p.RawSize > factor*p.Size {
		return damaged("a page header has impossible sizes")
	}
	return nil
}

func (p *Page) describeV2(v2 *format.DataPageHeaderV2) error {
	repetition := int(v2.RepetitionLevelsByteLength) // a flat column has no use for them
	if repetition < 0 || v2.DefinitionLevelsByteLength < 0 {
		return damaged("a page header has impossible sizes")
	}
	p.Offset, p.Size, p.RawSize = p.Offset+int64(repetition), p.Size-repetition, p.RawSize-repetition
	p.Count, p.Encoding, p.Levels = int(v2.NumValues), v2.Encoding, int(v2.DefinitionLevelsByteLength)
	if v2.IsCompressed.Valid && !v2.IsCompressed.V || p.Size == p.Levels || p.RawSize == p.Levels {
		p.Codec = format.Uncompressed
	}
	return nil
}
