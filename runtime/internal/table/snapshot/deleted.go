package snapshot

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
)

// Deleted is some of a file's rows, by their places in it. It never changes. A nil one has no rows.
type Deleted struct {
	rows *roaring.Bitmap
	// before has the count of deleted rows before each block, and last their total. The bitmap's Rank would add the blocks up each time.
	before []int64
}

// blockRows is the size of the bitmap's own blocks.
const blockRows = 1 << 16

// MostRows is the most that a file with deleted rows may have.
const MostRows = 1 << 32

// ErrTooManyRows is the error for a file with more.
var ErrTooManyRows = fmt.Errorf("%w: deleted rows in a file of more than %d rows", errors.ErrUnsupported, int64(MostRows))

// DeletedOf takes over a bitmap.
func DeletedOf(rows *roaring.Bitmap) *Deleted {
	if rows.IsEmpty() {
		return nil
	}
	rows.RunOptimize()
	d := &Deleted{rows: rows}
	d.count()
	return d
}

func (d *Deleted) count() {
	d.before = []int64{0}
	for first, total := uint64(0), int64(0); !d.rows.IsEmpty() && first <= uint64(d.rows.Maximum()); first += blockRows {
		total += int64(d.rows.CardinalityInRange(first, first+blockRows))
		d.before = append(d.before, total)
	}
}

// Bytes is about what the set takes.
func (d *Deleted) Bytes() int64 {
	if d == nil {
		return 0
	}
	const overhead = 200
	return overhead + int64(d.rows.GetSizeInBytes()) + 8*int64(cap(d.before))
}

// Before counts the deleted rows that come before a row.
func (d *Deleted) Before(row int64) int64 {
	if d == nil || row <= 0 {
		return 0
	}
	block, last := row/blockRows, int64(len(d.before)-1)
	if block >= last {
		return d.before[last]
	}
	return d.before[block] + int64(d.rows.CardinalityInRange(uint64(block*blockRows), uint64(row)))
}

// Between counts the deleted rows from first up to end.
func (d *Deleted) Between(first, end int64) int64 { return d.Before(end) - d.Before(first) }

// AfterLive returns the first row, from first up to end, that has so many live rows between first and itself.
func (d *Deleted) AfterLive(first, end, live int64) int64 {
	before := d.Before(first)
	most := d.Before(end) - before
	passed := sort.Search(int(most), func(passed int) bool {
		return d.Before(first+live+int64(passed))-before <= int64(passed)
	})
	return first + live + int64(passed)
}

// AddTo adds the rows to a bitmap.
func (d *Deleted) AddTo(rows *roaring.Bitmap) {
	if d != nil {
		rows.Or(d.rows)
	}
}

// MarshalBinary lets another process be sent the set.
func (d *Deleted) MarshalBinary() ([]byte, error) { return d.rows.MarshalBinary() }

// UnmarshalBinary takes what MarshalBinary gave.
func (d *Deleted) UnmarshalBinary(encoded []byte) error {
	d.rows = roaring.New()
	if err := d.rows.UnmarshalBinary(encoded); err != nil {
		return err
	}
	d.count()
	return nil
}

// Cursor goes through the deleted rows in order, and numbers them from the row that it started at.
type Cursor struct {
	deleted *Deleted
	first   int64
	// listed is the deleted rows of the current block that are yet to be taken, within room. The next block starts at next.
	listed, room []uint32
	next         int64
}

// From starts a cursor at a row.
func (d *Deleted) From(first int64) *Cursor { return &Cursor{deleted: d, first: first, next: first} }

// TakeBefore yields the next deleted rows that come before end.
func (c *Cursor) TakeBefore(end int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for {
			for len(c.listed) > 0 {
				row := int64(c.listed[0]) - c.first
				if row >= end {
					return
				}
				c.listed = c.listed[1:]
				if !yield(row) {
					return
				}
			}
			if c.next-c.first >= end || !c.listBlock() {
				return
			}
		}
	}
}

// listBlock lists the rest of the block that the cursor is in. It is false past the last.
func (c *Cursor) listBlock() bool {
	block := c.next / blockRows
	if c.deleted == nil || block >= int64(len(c.deleted.before)-1) {
		return false
	}
	part := roaring.New()
	part.AddRange(uint64(block*blockRows), uint64((block+1)*blockRows))
	part.And(c.deleted.rows)
	c.room = slices.Grow(c.room[:0], int(part.GetCardinality()))[:part.GetCardinality()]
	part.ToExistingArray(&c.room)
	passed, _ := slices.BinarySearch(c.room, uint32(c.next))
	c.listed, c.next = c.room[passed:], (block+1)*blockRows
	return true
}
