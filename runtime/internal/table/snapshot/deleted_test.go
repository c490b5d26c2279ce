package snapshot

import (
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func TestDeletedRowsAreCountedAndListedAcrossBlocks(t *testing.T) {
	rows := []uint32{0, 5, blockRows - 1, blockRows, 3*blockRows + 7, MostRows - 1}
	encoded, err := DeletedOf(roaring.BitmapOf(rows...)).MarshalBinary()
	d := new(Deleted)
	if err != nil || d.UnmarshalBinary(encoded) != nil {
		t.Fatal("the set does not come back from its encoding")
	}
	for _, first := range []int64{0, 1, 5, 6, blockRows - 1, blockRows, blockRows + 1, 2 * blockRows, 4 * blockRows, MostRows - 1, MostRows} {
		var want []int64
		for _, row := range rows {
			if int64(row) >= first {
				want = append(want, int64(row)-first)
			}
		}
		if got := d.Before(first); got != int64(len(rows)-len(want)) {
			t.Errorf("%d come before row %d", got, first)
		}
		cursor := d.From(first)
		var got []int64
		for _, end := range []int64{0, 5, 6, blockRows, MostRows + 1} {
			got = slices.AppendSeq(got, cursor.TakeBefore(end))
			if due, _ := slices.BinarySearch(want, end); !slices.Equal(got, want[:due]) {
				t.Errorf("from row %d, those before %d are %d, want %d", first, end, got, want[:due])
			}
		}
	}
}
