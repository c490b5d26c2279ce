package table

import (
	"context"
	"fmt"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// heldChunks are the chunks of those of a file's columns that a query reads. The cache may let go of the rest.
type heldChunks struct {
	slots  map[int]int // from a column's index to its place among the chunks
	chunks []format.Chunks
}

func (h *heldChunks) of(c *format.StoredColumn) format.Chunks {
	slot, ok := h.slots[c.Index]
	if !ok {
		panic("table: the column " + c.Name + " is read but was not held")
	}
	return h.chunks[slot]
}

// slotsOf numbers the columns that can be read for some fields.
func slotsOf(s *format.Schema, fields []ir.Field) map[int]int {
	slots := make(map[int]int, len(fields))
	for _, field := range fields {
		c := s.ColumnOf(field.Name)
		if c == nil || c.Unsupported != "" && c.Inner == nil {
			continue
		}
		if _, known := slots[c.Index]; !known {
			slots[c.Index] = len(slots)
		}
	}
	return slots
}

// described returns the file's whole footer.
func (f *File) described(ctx context.Context) (*Described, error) {
	if f.opener == nil {
		return &Described{Footer: &format.Footer{Chunks: make([]format.Chunks, len(f.header.Schema.Columns))}}, nil
	}
	return f.opener.fetchFooter(ctx, f)
}

// hasFooterAtHand reports whether described has nothing to read.
func (f *File) hasFooterAtHand() bool {
	return f.header.Rows == 0 || f.opener == nil || f.footer.Value() != nil
}

func (f *File) fetchHeld(ctx context.Context, slots map[int]int) (heldChunks, error) {
	if len(slots) == 0 || f.header.Rows == 0 {
		return heldChunks{}, nil
	}
	whole, err := f.described(ctx)
	if err != nil {
		return heldChunks{}, err
	}
	held := heldChunks{slots: slots, chunks: make([]format.Chunks, len(slots))}
	for index, slot := range slots {
		held.chunks[slot] = whole.Footer.Chunks[index]
	}
	return held, nil
}

// Hold returns the table with what a query needs of its footers to read some fields, and counts that until the
// account is closed.
func (t *Table) Hold(ctx context.Context, fields []ir.Field, account *memory.Account) (*Table, error) {
	held := *t
	held.Files = make([]*File, len(t.Files))
	slots := map[*format.Schema]map[int]int{}
	copies := make([]File, len(t.Files))
	anyAdapts := false
	for i, f := range t.Files {
		copies[i] = *f
		held.Files[i] = &copies[i]
		if slots[f.header.Schema] == nil {
			stored, adapts := f.storedFields(fields)
			slots[f.header.Schema] = slotsOf(f.header.Schema, stored)
			anyAdapts = anyAdapts || adapts
		}
	}
	if err := findDeleted(ctx, held.Files, account); err != nil {
		return &held, err
	}
	var firstRow int64
	for _, f := range held.Files {
		if f.storedRows == nil {
			f.firstRow = firstRow
		}
		firstRow += f.liveRows()
		if anyAdapts && !f.isAdapted() {
			f.header.Layout = adaptedLayout{f.header.Layout}
		}
	}
	count := &footerCount{account: account}
	err := forEach(ctx, held.Files, (*File).hasFooterAtHand, func(f *File) (err error) {
		f.held, err = f.fetchHeld(ctx, slots[f.header.Schema])
		if err != nil {
			return err
		}
		const perSplit = 128 // a Split, and as much again while lists of them grow
		return count.add(f, perSplit*int64(len(f.header.SplitRows))+format.SizeOf(f.held.chunks))
	})
	return &held, err
}

// footerCount counts what is held of a table's footers.
type footerCount struct {
	account *memory.Account

	mu      sync.Mutex
	bytes   int64
	schemas map[*format.Schema]bool
}

// uncountedBytes of a table's footers are a part of the program, which does not grow with the data.
const uncountedBytes = 256 << 10

// add counts a file, its schema if that is new, and some more bytes.
func (c *footerCount) add(f *File, more int64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	counted := max(c.bytes, uncountedBytes)
	c.bytes += f.bytes() + more
	if f.header.Schema != nil && !c.schemas[f.header.Schema] {
		if c.schemas == nil {
			c.schemas = map[*format.Schema]bool{}
		}
		c.schemas[f.header.Schema] = true
		c.bytes += f.header.Schema.Bytes()
	}
	if c.bytes <= counted {
		return nil
	}
	if err := c.account.Take(c.bytes - counted); err != nil {
		return fmt.Errorf("cannot hold the files' footers: %w", err)
	}
	return nil
}
