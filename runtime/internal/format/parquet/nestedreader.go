package parquet

import (
	"errors"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// nestedReader makes the values of one nested column of a file. Each leaf fills in its parts, and those are then packed.
type nestedReader struct {
	nested *Nested
	leaves []*leafReader
	parts  column.Parts
	nester column.Nester
	held   memory.Holding
	// batchRows is about as many rows as make a batch of a good size, and groupRows counts the row group's.
	batchRows, groupRows int64
}

func newNestedReader(nested *Nested, r *reader) *nestedReader {
	n := &nestedReader{nested: nested, parts: nested.match.NewParts(), held: memory.Holding{Account: r.options.Account}}
	n.nester.Reserve = func(more int64) error { return n.held.Set(n.held.Size() + more) }
	for i, chain := range nested.Chains {
		leaf := newLeafReader(r, nested.Leaves[i], &n.nester)
		parts := &n.parts
		for j, part := range chain {
			if j > 0 {
				parts = &parts.Items[slices.Index(chain[j-1].Items, part)]
			}
			leaf.chain = append(leaf.chain, link{Part: part, parts: parts, isGuide: part.Guide == i})
		}
		n.leaves = append(n.leaves, leaf)
	}
	return n
}

func (n *nestedReader) release() {
	n.held.Release()
	for _, leaf := range n.leaves {
		leaf.values.release()
	}
}

// start takes the pages of each leaf for a span.
func (n *nestedReader) start(span *format.Span, all []Pages) {
	const batchBytes = 2 << 20
	var rowBytes int64
	for i, pages := range all {
		n.leaves[i].start(pages)
		var bytes int64
		for _, page := range pages.Data {
			bytes += n.nested.pageAssemblyBytes(i, &page)
			if d := pages.Dictionary; d != nil && page.IsIndexed() {
				bytes += int64(page.Count) * int64(d.RawSize/max(d.Count, 1))
			}
		}
		rowBytes += bytes/max(pages.Data[len(pages.Data)-1].end()-pages.Data[0].FirstRow, 1) + 1
	}
	n.batchRows, n.groupRows = max(batchBytes/rowBytes, 1), span.Rows()
}

// read returns some rows that are not before those that it last returned. They are valid until the next call.
func (n *nestedReader) read(first int64, rows int) (column.Column, error) {
	n.parts.Reset()
	for _, leaf := range n.leaves {
		if n.nester.Err() == nil {
			n.nester.Fail(leaf.read(first, first+int64(rows), n.groupRows))
		}
	}
	packed, err := n.nester.Pack(&n.parts, rows)
	if errors.Is(err, column.ErrNarrow) {
		err = ErrOutOfRange
	}
	return packed, err
}
