package parquet

import (
	"encoding/binary"
	"math"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Body is a decompressed page whose levels are runs, and whose values are PLAIN or indices into a dictionary.
type Body struct {
	// Levels are those of definition.
	Repetitions, Levels, Values []byte
	// defined is the level of a value.
	defined int
}

// Scratch makes the buffers that one page is unpacked in, and counts them.
type Scratch struct {
	Account *memory.Account
	size    int64
}

// alloc returns zeros.
func (s *Scratch) alloc(size int64) ([]byte, error) {
	if size > math.MaxInt32 {
		return nil, ErrHugePage
	}
	if err := s.Account.Take(size); err != nil {
		return nil, err
	}
	s.size += size
	return make([]byte, size), nil
}

// Release records that the buffers are no longer used.
func (s *Scratch) Release() {
	if s.size > 0 {
		s.Account.Give(s.size)
		s.size = 0
	}
}

// Load reads a page and unpacks it.
func (c *Column) Load(h *store.Handle, p *Page, scratch *Scratch, verify bool) (Body, error) {
	stored, err := scratch.alloc(int64(p.Size))
	if err != nil {
		return Body{}, err
	}
	raw, err := scratch.alloc(int64(p.RawSize))
	if err == nil {
		err = h.Read(stored, p.Offset)
	}
	if err == nil && verify {
		err = p.Verify(stored)
	}
	if err != nil {
		return Body{}, err
	}
	return c.unpack(p, stored, raw, scratch)
}

// unpack turns the stored bytes of a page into a Body, in raw, which has room for RawSize bytes.
func (c *Column) unpack(p *Page, stored, raw []byte, scratch *Scratch) (body Body, err error) {
	raw = raw[:p.RawSize]
	if err := p.Decompress(stored, raw); err != nil {
		return Body{}, err
	}
	body, ok := c.cutLevels(p, raw)
	if !ok {
		return Body{}, format.Damaged("the levels run past their page")
	}
	if c.LevelsOnly {
		body.Values = nil
	}
	if !p.IsIndexed() && len(body.Values) > 0 {
		body.Values, err = c.toPlain(p, body, scratch)
	}
	return body, err
}

// cutPrefixed splits off bytes that follow their own 4-byte length.
func cutPrefixed(b []byte) (prefixed, rest []byte, ok bool) {
	if len(b) < 4 || uint64(binary.LittleEndian.Uint32(b)) > uint64(len(b)-4) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(b))
	return b[4:end], b[end:], true
}
