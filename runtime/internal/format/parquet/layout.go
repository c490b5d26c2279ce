package parquet

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

type fileFormat struct{}

func init() { format.Install(format.Parquet, fileFormat{}) }

// layout is a file's format.Layout.
type layout struct {
	schema *schema
	// dataEnd is where the footer starts.
	dataEnd int64
	// ledger is charged for the pages that are unpacked to find their rows.
	ledger *memory.Ledger
	// julian has the indices, in order, of the leaves that may hold days of the Julian calendar.
	julian []int
	// inUTC tells whether the writer of a Julian timestamp was.
	inUTC bool
}

func (l *layout) Decoder(index int, as ir.Field) (format.Decoder, error) {
	m, err := l.schema.described.Columns[index].Match(as)
	if err != nil {
		return nil, err
	}
	n := l.schema.columns[index]
	for _, field := range m.Route {
		n = n.inner[field]
	}
	if as.Type.IsNested() {
		return l.newNested(m, n)
	}
	return l.flat(m, n), nil
}

// flat returns a node's leaf, with the values that a match asks for.
func (l *layout) flat(m *format.Match, n *node) *Column {
	c := n.leaves[0]
	_, isJulian := slices.BinarySearch(l.julian, c.leaf)
	if isJulian {
		c = c.rebased(l.inUTC)
	}
	if m.Conversion != nil {
		c = c.converted(m.Conversion)
	}
	return c
}

func (*layout) SplitName() string { return "row group" }

func (l *layout) Bytes() int64 { return int64(56 + 8*len(l.julian)) }

// Holds reports whether a split is one of a Parquet file.
func Holds(s format.Split) bool {
	_, ok := s.File.Header.Layout.(*layout)
	return ok
}
