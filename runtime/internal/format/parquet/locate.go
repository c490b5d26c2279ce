package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A page of a repeated leaf may start and end within a row, and its header need not count its rows truly. So such
// pages each stand for the whole row group, until only some rows are wanted. Their repetition levels then say.

// locate finds the rows of a repeated leaf's pages, and drops those that start after the row end.
func (l *layout) locate(h *store.Handle, pages *Pages, rows, end int64) error {
	if pages.Column.Depth() == 0 || len(pages.Data) == 1 {
		return nil
	}
	scratch := &Scratch{Account: l.ledger.Open()}
	defer scratch.Account.Close()
	levels := pages.Column.forLevels()
	located := slices.Clone(pages.Data)
	var row int64
	for i := range located {
		page := &located[i]
		runs, isSound, err := levels.loadRepetitions(h, page, scratch)
		if err != nil || !isSound { // whoever reads the page decides what a wrong checksum means
			return err
		}
		starts, continues, err := countStarts(runDecoder{bytes: runs, width: widthOf(levels.Depth())}, page.Count)
		scratch.Release()
		switch {
		case err != nil:
			return err
		case continues && i == 0 || starts > rows-row:
			return ErrBadLevels
		case continues:
			located[i-1].finished--
		}
		page.FirstRow, page.rows, page.finished = row, starts, row+starts
		row += starts
		if row > end {
			pages.Data = located[:i+1]
			return nil
		}
	}
	if row < rows {
		return ErrBadLevels
	}
	pages.Data = located
	return nil
}

// widthOf is how many bits the levels up to some greatest one take.
func widthOf(greatest int) uint { return uint(bits.Len(uint(greatest))) }

// countStarts counts the entries that start a row, and reports whether the first is not among them.
// It takes a repeated run at once, since a few bytes of those can hold billions.
func countStarts(runs runDecoder, entries int) (starts int64, continues bool, err error) {
	var batch [512]int32
	for done := 0; done < entries; {
		part := batch[:min(len(batch), entries-done)]
		if err := runs.decode(part); err != nil {
			return 0, false, err
		}
		continues = continues || done == 0 && part[0] != 0
		starts += int64(countOf(part, 0))
		done += len(part)
		if runs.packed == nil {
			repeats := min(runs.left, uint64(entries-done))
			runs.left -= repeats
			done += int(repeats)
			starts += int64(repeats) * int64(vec.Index(runs.repeated == 0))
		}
	}
	return starts, continues, nil
}

// loadRepetitions reads and decompresses as little of a page as it can. isSound is false if the page fails its checksum.
func (c *Column) loadRepetitions(h *store.Handle, p *Page, scratch *Scratch) (runs []byte, isSound bool, err error) {
	const spare = 160 << 10 // more than a block of any codec
	likely := int(min(int64(p.Count)*int64(widthOf(c.Depth()))/6, int64(p.RawSize))) + 64
	size := min(likely+spare, p.Size)
	if p.Levels >= 0 {
		size = p.Repetitions
	}
	if p.HasChecksum() {
		size = p.Size
	}
	stored, err := scratch.alloc(int64(size))
	if err == nil {
		err = h.Read(stored, p.Offset)
	}
	switch {
	case err != nil || p.Verify(stored) != nil:
		return nil, false, err
	case p.Levels >= 0:
		return stored[:p.Repetitions], true, nil
	case p.Levels == InlineLevels:
		runs, err = p.inlineStart(stored, likely+spare, scratch)
		if runs != nil || err != nil {
			return runs, true, err
		}
	}
	body, err := c.Load(h, p, scratch, false)
	return body.Repetitions, true, err
}

// inlineStart returns the levels that a page of version 1 starts with, or nil unless some of its stored bytes give them
// within so many raw ones.
func (p *Page) inlineStart(stored []byte, most int, scratch *Scratch) ([]byte, error) {
	var length [4]byte
	size := min(most, p.RawSize)
	if p.Codec != spec.Snappy && len(p.decompressStart(stored, length[:])) == len(length) {
		size = int(min(int64(binary.LittleEndian.Uint32(length[:]))+4, int64(p.RawSize)))
	}
	raw, err := scratch.alloc(int64(size))
	if err != nil {
		return nil, err
	}
	runs, _, _ := cutPrefixed(p.decompressStart(stored, raw))
	return runs, nil
}
