package parquet

import (
	"cmp"
	"context"

	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Cut divides a row group where pages end. A page that straddles two parts is read by both.
func (l *layout) Cut(ctx context.Context, s format.Split, bytes int64) ([]format.Part, error) {
	whole := s.Whole()
	h, err := whole.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	if err := Index(h, &whole); err != nil {
		return nil, err
	}
	c := &cutter{split: s}
	var total int64
	for column, leaves := range PagesOf(&whole) {
		for i, pages := range leaves {
			leaf := cutLeaf{Pages: pages, column: column, nested: NestedOf(&whole, column), index: i}
			c.leaves = append(c.leaves, leaf)
			for p := range pages.All() {
				total += leaf.bytes(p)
			}
		}
	}
	for i := 0; i < len(c.leaves) && total > bytes; i++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := l.locate(h, &c.leaves[i].Pages, s.Rows(), s.Rows()); err != nil {
			return nil, cmp.Or(h.Check(), s.Wrap(c.leaves[i].column, err))
		}
	}
	var parts []format.Part
	for c.first < s.Rows() {
		parts = append(parts, c.next(bytes))
	}
	return parts, nil
}

// cutter is what is left to cut of a row group.
type cutter struct {
	split  format.Split
	first  int64
	leaves []cutLeaf
}

// cutLeaf is the pages that are left of one leaf of a column. The part that is being made has taken some.
type cutLeaf struct {
	Pages
	column int
	// nested is nil for a flat column, and index is among its leaves.
	nested *Nested
	index  int
	taken  int
}

func (l *cutLeaf) bytes(p *Page) int64 {
	bytes := int64(p.Size) + int64(p.RawSize)
	if l.nested != nil && p != l.Dictionary {
		bytes += l.nested.pageAssemblyBytes(l.index, p)
	}
	return bytes
}

// reach returns how many pages it takes to finish a row, and the bytes of those that are not yet taken.
func (l *cutLeaf) reach(row int64) (count int, more int64) {
	for count = l.taken; count == 0 || l.Data[count-1].finished <= row; count++ {
		more += l.bytes(&l.Data[count])
	}
	return count, more
}

// bytesFor is what it would add to the part to have a row in it.
func (c *cutter) bytesFor(row int64) (total int64) {
	for i := range c.leaves {
		_, more := c.leaves[i].reach(row)
		total += more
	}
	return total
}

// take adds the pages of a row to the part, and returns the row up to which all its leaves then reach.
func (c *cutter) take(row int64) (end int64) {
	end = c.split.Rows()
	for i := range c.leaves {
		leaf := &c.leaves[i]
		leaf.taken, _ = leaf.reach(row)
		end = min(end, leaf.Data[leaf.taken-1].finished)
	}
	return end
}

// next removes from the front the longest part within the budget, but at least a row.
func (c *cutter) next(budget int64) format.Part {
	bytes := c.bytesFor(c.first)
	for i := range c.leaves {
		if leaf := &c.leaves[i]; leaf.Dictionary != nil {
			bytes += leaf.bytes(leaf.Dictionary)
		}
	}
	if bytes > budget {
		// Small pages ride along with a huge one, which would otherwise be read again for each of them.
		budget = bytes + bytes/8
	}
	end := c.take(c.first)
	for end < c.split.Rows() {
		more := c.bytesFor(end)
		if more > budget-bytes {
			break
		}
		bytes += more
		end = c.take(end)
	}
	return c.remove(end, bytes)
}

// remove makes a part of the rows before end, which the pages that are taken hold.
func (c *cutter) remove(end, bytes int64) format.Part {
	front := make([][]Pages, len(c.split.File.Columns))
	part := format.Part{Span: format.Span{Split: c.split, First: c.first, Count: end - c.first, Located: front}, Bytes: bytes}
	for i := range c.leaves {
		leaf := &c.leaves[i]
		taken := Pages{leaf.Column, leaf.Dictionary, leaf.Data[:leaf.taken]}
		front[leaf.column] = append(front[leaf.column], taken)
		for p := range taken.All() {
			part.Scratch += DeviceScratch(p.Codec, int64(p.RawSize))
		}
		for len(leaf.Data) > 0 && leaf.Data[0].end() <= end {
			leaf.Data = leaf.Data[1:]
		}
		leaf.taken = 0
	}
	c.first = end
	return part
}
