package parquet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A leaf has an entry for each of its values, and for each NULL or empty list above it. An entry has a repetition level
// and a definition level. The depth of a part counts the lists and maps above it, and an entry starts a slot at a depth
// if it is repeated no deeper than that, and defined at least as far as the leaf's Filled says.

// Nested is a list, a map or a struct of one file, as a scan reads it. It is a format.Decoder.
type Nested struct {
	Root *Part
	// Leaves are those that are read. Chains has, for each, the parts from the root down that it has the levels of.
	Leaves []*Column
	Chains [][]*Part

	match *format.Match
}

// Part is a nested value, or a field or an element within one.
type Part struct {
	ir.Field
	// Absent is set if it is NULL throughout. Nothing else is then filled in.
	Absent bool
	// Defined is the least definition level at which it is not NULL.
	Defined, Depth int
	// Guide is the index of the first of the leaves that has its levels. That of a flat part has its values too.
	Guide int
	Items []*Part
}

// ErrBadLevels is the error for levels that describe no values, or others than the rest of their row group does.
var ErrBadLevels = format.Damaged("a page's repetition or definition levels do not fit its column")

func (l *layout) newNested(m *format.Match, n *node) (*Nested, error) {
	d := &Nested{match: m}
	var err error
	d.Root, err = d.add(l, m, n, nil, 0)
	return d, err
}

// add returns the part for a match, and lists the leaves that it needs.
func (d *Nested) add(l *layout, m *format.Match, n *node, above []*Part, depth int) (*Part, error) {
	part := &Part{Field: m.Field, Defined: n.defined, Depth: depth, Guide: len(d.Leaves)}
	chain := append(slices.Clip(above), part)
	if m.Type.HasElements() {
		depth++
	}
	for i := range m.Items {
		item := &Part{Field: m.Items[i].Field, Absent: true}
		if stored := m.Items[i].Stored; stored != nil {
			var err error
			item, err = d.add(l, &m.Items[i], n.inner[stored.Index], chain, depth)
			if err != nil {
				return nil, err
			}
		}
		part.Items = append(part.Items, item)
	}
	if len(d.Leaves) > part.Guide {
		return part, nil
	}
	leaf := n.cheapestLevels()
	if !m.Type.IsNested() {
		leaf = l.flat(m, n)
	}
	if leaf == nil {
		return nil, fmt.Errorf("the file stores no value of %q, which is %s", m.Stored.Name, m.Stored.TypeName())
	}
	d.Leaves, d.Chains = append(d.Leaves, leaf), append(d.Chains, chain)
	return part, nil
}

// cheapestLevels returns the leaf that is likely to be the smallest, to be read for its levels alone. It goes by
// the schema, so that all the files that have one are assembled alike. It is nil if there is no leaf.
func (n *node) cheapestLevels() *Column {
	const usualStringBytes = 24
	width := func(c *Column) int {
		if c.inFile().Storage == Bytes {
			return usualStringBytes
		}
		return c.inFile().Width
	}
	leaves := slices.DeleteFunc(slices.Clone(n.leaves), func(c *Column) bool { return c.tooDeep })
	if len(leaves) == 0 {
		return nil
	}
	return slices.MinFunc(leaves, func(a, b *Column) int {
		return cmp.Or(cmp.Compare(a.Depth(), b.Depth()), cmp.Compare(width(a), width(b)))
	}).forLevels()
}

// forLevels returns the column as one whose values are not decoded.
func (c *Column) forLevels() *Column {
	levels := *c.inFile()
	levels.within = c.within
	levels.LevelsOnly = true
	return &levels
}

// Chunk implements format.Decoder. There are no bounds, and a leaf's NULLs need not be the value's.
func (d *Nested) Chunk(chunks format.Chunks, group int) format.Chunk {
	all := format.Chunk{Stats: format.Stats{AnyNull: d.Root.Defined > 0, AnyFilled: true}}
	for i, leaf := range d.Leaves {
		c := leaf.unpackChunk(chunks, group)
		if i == 0 {
			all.Offset = c.Offset
		}
		all.Size += c.Size
		all.RawSize += c.RawSize
		all.Scratch += c.Scratch
		all.Assembly += d.assemblyBytes(i, c.entries, c.rows, c.RawSize)
	}
	return all
}

// Ranges implements format.Scattered.
func (d *Nested) Ranges(chunks format.Chunks, group int) (ranges []store.Range) {
	for _, leaf := range d.Leaves {
		ranges = append(ranges, leaf.unpackChunk(chunks, group).Range)
	}
	return ranges
}

// assemblyBytes is about what it takes to make values of some entries of a leaf, which start so many rows, beyond their pages.
// Strings from a dictionary may take more.
func (d *Nested) assemblyBytes(leaf int, entries, rows, rawSize int64) (total int64) {
	const perEntry, perString, perPart, perRow, widest = 16, 32, 28, 17, 1 << 10
	c := d.Leaves[leaf]
	switch {
	case c.LevelsOnly:
	case c.Storage == Bytes:
		total = perString*entries + rawSize
	default:
		total = 2 * int64(min(c.Width, widest)) * entries
	}
	for _, part := range d.Chains[leaf] {
		switch {
		case part.Guide != leaf || !part.Type.IsNested():
		case part == d.Root:
			total += (perPart + perRow) * rows
		case part.Depth == 0:
			total += perPart * rows
		default:
			total += perPart * entries
		}
	}
	return total + perEntry*entries
}

func (d *Nested) pageAssemblyBytes(leaf int, p *Page) int64 {
	return d.assemblyBytes(leaf, int64(p.Count), min(p.rows, int64(p.Count)), int64(p.RawSize))
}

// NestedOf returns one of a span's columns, or nil unless that is both stored and nested.
func NestedOf(span *format.Span, column int) *Nested {
	nested, _ := span.File.Columns[column].Decoder.(*Nested)
	return nested
}

// leavesOf returns those that are read for a column. A constant has none.
func leavesOf(c *format.Column) []*Column {
	switch decoder := c.Decoder.(type) {
	case *Nested:
		return decoder.Leaves
	case *Column:
		return []*Column{decoder}
	}
	return nil
}
