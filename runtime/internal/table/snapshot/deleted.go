package snapshot

import (
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
)

// Deleted is some of a file's rows, by their places in it. It never changes. A nil one has no rows.
type Deleted struct{ rows *roaring.Bitmap }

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
	return &Deleted{rows}
}

// Bytes is about what the set takes.
func (d *Deleted) Bytes() int64 {
	if d == nil {
		return 0
	}
	const overhead = 200
	return overhead + int64(d.rows.GetSizeInBytes())
}

// Before counts the deleted rows that come before a row.
func (d *Deleted) Before(row int64) int64 {
	if d == nil || row <= 0 {
		return 0
	}
	return int64(d.rows.Rank(uint32(min(row, MostRows) - 1)))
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
	return d.rows.UnmarshalBinary(encoded)
}

// Cursor goes through the deleted rows in order, and numbers them from the row that it started at.
type Cursor struct {
	// rest is nil if there are none.
	rest  roaring.IntPeekable
	first int64
}

// From starts a cursor at a row.
func (d *Deleted) From(first int64) Cursor {
	if d == nil || first > math.MaxUint32 {
		return Cursor{}
	}
	rest := d.rows.Iterator()
	rest.AdvanceIfNeeded(uint32(first))
	return Cursor{rest, first}
}

// NextBefore takes the next deleted row, if that comes before end.
func (c Cursor) NextBefore(end int64) (row int64, ok bool) {
	if c.rest == nil || !c.rest.HasNext() || int64(c.rest.PeekNext())-c.first >= end {
		return 0, false
	}
	return int64(c.rest.Next()) - c.first, true
}
