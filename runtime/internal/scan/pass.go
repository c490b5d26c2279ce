package scan

import (
	"iter"
	"math"

	"github.com/parquet-go/parquet-go/format"
)

// Span is a range of rows of one row group.
type Span struct {
	Group
	First, Count int64
	// Pages holds, for each column, the pages that overlap the rows. It is nil until Index has run.
	Pages []Pages
}

// Index reads the span's page headers, unless planning already did.
func (s *Span) Index(h *Handle) error {
	for column := len(s.Pages); column < len(s.Columns); column++ {
		if constant := s.Columns[column].constant; constant != nil {
			s.Pages = append(s.Pages, constant.pages(s.Rows()))
			continue
		}
		pages, err := h.index(s.Group, column)
		if err != nil {
			return err
		}
		s.Pages = append(s.Pages, pages)
	}
	return nil
}

// Pass is the pages that are read and decompressed together.
type Pass struct {
	Spans []Span
	Rows  int64
	// Bytes is what its pages take, compressed and decompressed, and Packed the former alone, or 0 in part of a row group.
	Bytes, Packed int64
	// Scratch is the DeviceScratch of its pages.
	Scratch int64
}

// DeviceScratch is the most that a device needs besides to decompress pages: each 3 bytes may be an 8-byte Zstd sequence.
func DeviceScratch(codec format.CompressionCodec, rawSize int64) int64 {
	if codec != format.Zstd {
		return 0
	}
	return 3 * rawSize
}

// Held is the memory that a pass takes on a device, where its decoded rows take the place of its compressed pages.
func (p *Pass) Held(decoded int64) int64 {
	return p.Bytes - p.Packed + max(p.Packed+p.Scratch, decoded)
}

// Target is the size of pass to aim for. Row groups are joined up to Rows and Bytes, and split if they exceed Bytes.
type Target struct {
	Rows, Bytes int64
	// A pass also ends once it holds Held bytes, with RowBytes for each decoded row.
	Held, RowBytes int64
	// WholeFiles makes one pass of each file instead.
	WholeFiles bool
}

// Passes divides row groups into passes, in order.
func Passes(groups []Group, target Target) iter.Seq2[*Pass, error] {
	if target.WholeFiles {
		target.Rows, target.Held, target.Bytes = math.MaxInt64, math.MaxInt64, math.MaxInt64
	}
	return func(yield func(*Pass, error) bool) {
		pass := &Pass{}
		for i, g := range groups {
			bytes, packed, scratch := g.bytes()
			full := pass.Rows+g.Rows() > target.Rows || pass.Bytes+bytes > target.Bytes || pass.Held(pass.Rows*target.RowBytes) >= target.Held
			if len(pass.Spans) > 0 && (full || target.WholeFiles && g.File != groups[i-1].File) {
				if !yield(pass, nil) {
					return
				}
				pass = &Pass{}
			}
			if bytes <= target.Bytes {
				pass.Spans = append(pass.Spans, Span{Group: g, Count: g.Rows()})
				pass.Rows, pass.Bytes, pass.Packed, pass.Scratch = pass.Rows+g.Rows(), pass.Bytes+bytes, pass.Packed+packed, pass.Scratch+scratch
			} else if !split(g, target.Bytes, yield) {
				return
			}
		}
		if len(pass.Spans) > 0 {
			yield(pass, nil)
		}
	}
}

func (g Group) bytes() (total, packed, scratch int64) {
	for column := range g.Columns {
		c := g.Chunk(column)
		total, packed, scratch = total+c.Size+c.RawSize, packed+c.Size, scratch+DeviceScratch(c.Codec, c.RawSize)
	}
	return total, packed, scratch
}

func (p *Page) bytes() int64 { return int64(p.Size) + int64(p.RawSize) }
func (p *Page) end() int64   { return p.FirstRow + int64(p.Count) }

// split yields a large row group as several passes. A page that straddles two is read by both.
func split(g Group, budget int64, yield func(*Pass, error) bool) bool {
	rest := Span{Group: g, Count: g.Rows()}
	h, err := g.File.Open()
	if err == nil {
		err = rest.Index(h)
		h.Close()
	}
	if err != nil {
		yield(nil, err)
		return false
	}
	for rest.Count > 0 {
		if !yield(rest.cut(budget), nil) {
			return false
		}
	}
	return true
}

// cut removes from the front of s the longest pass within the budget, but at least a page of each column.
func (s *Span) cut(budget int64) *Pass {
	var bytes int64
	taken := make([]int, len(s.Pages))
	for column, pages := range s.Pages {
		taken[column], bytes = 1, bytes+pages.Data[0].bytes()
		if pages.Dictionary != nil {
			bytes += pages.Dictionary.bytes()
		}
	}
	if bytes > budget {
		// Small pages ride along with a huge one, which would otherwise be read again for each of them.
		budget = bytes + bytes/8
	}
	var end int64
	for {
		end = math.MaxInt64
		for column, pages := range s.Pages {
			end = min(end, pages.Data[taken[column]-1].end())
		}
		if end == s.First+s.Count {
			break
		}
		var ending []int
		var more int64
		for column, pages := range s.Pages {
			if pages.Data[taken[column]-1].end() == end {
				ending, more = append(ending, column), more+pages.Data[taken[column]].bytes()
			}
		}
		if bytes+more > budget {
			break
		}
		for _, column := range ending {
			taken[column]++
		}
		bytes += more
	}

	var scratch int64
	front := Span{Group: s.Group, First: s.First, Count: end - s.First}
	for column := range s.Pages {
		pages, used := &s.Pages[column], taken[column]
		front.Pages = append(front.Pages, Pages{pages.Dictionary, pages.Data[:used]})
		for p := range front.Pages[column].All() {
			scratch += DeviceScratch(p.Codec, int64(p.RawSize))
		}
		if pages.Data[used-1].end() > end {
			used--
		}
		pages.Data = pages.Data[used:]
	}
	s.First, s.Count = end, s.Count-front.Count
	return &Pass{Spans: []Span{front}, Rows: front.Count, Bytes: bytes, Scratch: scratch}
}
