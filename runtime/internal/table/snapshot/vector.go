package snapshot

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Vector is a deletion vector, which Delta and Iceberg store alike: a number that says how, and then Roaring bitmaps.
// In a file it has its length before it, and its checksum after.
type Vector struct {
	// Path is empty for one that is in the log itself.
	Path   string
	Inline string
	// Offset is where its length is, and Size what it takes without that and the checksum.
	Offset, Size int64
	// Count is how many rows the log says that it has.
	Count int64
}

// FrameBytes is what a vector's length and checksum take.
const FrameBytes = 8

// Key implements Deletes.
func (v *Vector) Key() string { return fmt.Sprintf("%s@%d:%s", v.Path, v.Offset, v.Inline) }

// Estimate implements Deletes.
func (v *Vector) Estimate() int64 { return max(v.Count, 0) }

// Load implements Deletes.
func (v *Vector) Load(r *Reader, _ *File, rows int64) (deleted *Deleted, err error) {
	if v.Path == "" {
		return v.decode(r.Ctx, []byte(v.Inline), rows)
	}
	if v.Size < 0 || v.Size > 1<<31 {
		return nil, errBadVector
	}
	wanted := func(int64) store.Range { return store.Range{Offset: v.Offset, Size: v.Size + FrameBytes} }
	_, err = r.withBytes(v.Path, wanted, func(framed []byte) (err error) {
		encoded, sum := framed[4:4+v.Size], framed[4+v.Size:]
		if int64(binary.BigEndian.Uint32(framed)) != v.Size || binary.BigEndian.Uint32(sum) != crc32.ChecksumIEEE(encoded) {
			return format.Damaged("the deletion vector at byte %d has the wrong length or checksum", v.Offset)
		}
		deleted, err = v.decode(r.Ctx, encoded, rows)
		return err
	})
	return deleted, err
}

var errBadVector = format.Damaged("the deletion vector is no Roaring bitmap")

// The numbers that a vector starts with.
const (
	// countedVector has a count in 8 bytes, and before each bitmap the high half of its rows' numbers.
	countedVector = 1681511377
	// earlyVector has a count in 4 bytes, and before each bitmap its length.
	earlyVector = 1681511376
)

// decode takes the vector of a file with so many rows.
func (v *Vector) decode(ctx context.Context, encoded []byte, rows int64) (*Deleted, error) {
	in := bytes.NewReader(encoded)
	var head struct{ Kind, Bitmaps uint32 }
	var moreBitmaps uint32
	err := binary.Read(in, binary.LittleEndian, &head)
	if head.Kind == bits.ReverseBytes32(earlyVector) { // as in the example of Delta's protocol
		head.Kind, head.Bitmaps = earlyVector, bits.ReverseBytes32(head.Bitmaps)
	}
	if err == nil && head.Kind == countedVector {
		err = binary.Read(in, binary.LittleEndian, &moreBitmaps)
	}
	if err != nil || moreBitmaps != 0 || head.Kind != countedVector && head.Kind != earlyVector {
		return nil, errBadVector
	}
	all := roaring.New()
	for i := range head.Bitmaps {
		var high uint32
		if binary.Read(in, binary.LittleEndian, &high) != nil {
			return nil, errBadVector
		}
		if head.Kind == earlyVector {
			high = i
		}
		end := rows
		if high > 0 { // no file has rows so far on
			end = 0
		}
		if err := addBitmap(ctx, all, in, end); err != nil {
			return nil, err
		}
	}
	if int64(all.GetCardinality()) != v.Count {
		return nil, format.Damaged("the deletion vector has %d rows, and the table's log says %d", all.GetCardinality(), v.Count)
	}
	return DeletedOf(all), nil
}

// addBitmap reads one whose numbers must be below end. It copies them, since the library trusts what it has read.
func addBitmap(ctx context.Context, all *roaring.Bitmap, in *bytes.Reader, end int64) (err error) {
	defer func() {
		if recover() != nil {
			err = errBadVector
		}
	}()
	read := roaring.New()
	if _, err := read.ReadFrom(in); err != nil {
		return errBadVector
	}
	last := int64(-1)
	if !all.IsEmpty() {
		last = int64(all.Maximum())
	}
	var room [1024]uint32
	for rest := read.ManyIterator(); ctx.Err() == nil; {
		some := room[:rest.NextMany(room[:])]
		if len(some) == 0 {
			return nil
		}
		for _, row := range some {
			switch {
			case int64(row) >= end:
				return format.Damaged("the deletion vector has a row past the end of its file")
			case int64(row) <= last:
				return errBadVector
			}
			last = int64(row)
		}
		all.AddMany(some)
	}
	return context.Cause(ctx)
}
