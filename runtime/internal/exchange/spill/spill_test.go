package spill_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// spelled has each column's layout and values.
func spelled(batch *column.Batch) (columns []string) {
	for _, c := range batch.Columns {
		text := fmt.Sprintf("%T", c.Values)
		for row := range batch.Rows {
			text += fmt.Sprint(" ", c.IsNull(row), c.At(row, column.RepOf(c.Values)))
		}
		columns = append(columns, text)
	}
	return columns
}

func TestEveryFlatLayoutIsDecodedAsItWasEncoded(t *testing.T) {
	whole := &column.Batch{Rows: 4}
	for _, values := range []column.Values{
		column.Array[int8]{0, -128, 127, 1}, column.Array[int16]{0, -300, 300, 1}, column.Array[int32]{0, 7, 7, 7},
		column.Array[int64]{0, math.MinInt64, math.MaxInt64, 1}, column.Array[uint8]{0, 255, 0, 1}, column.Array[uint16]{0, 65535, 0, 1},
		column.Array[uint32]{0, math.MaxUint32, 0, 1}, column.Array[uint64]{0, math.MaxUint64, 0, 1},
		column.Array[int128.Int]{{}, int128.Max, int128.From64(-1), {}}, column.Array[bool]{false, true, false, true},
		column.Array[float32]{0, -0.5, float32(math.Inf(1)), 1}, column.Array[float64]{0, math.NaN(), math.Copysign(0, -1), 1},
		column.Array[string]{"", "a", "", "é\x00"}, &column.Text{Offsets: []int32{0, 2, 3, 3, 6}, Data: []byte("abcdef")},
	} {
		whole.Columns = append(whole.Columns, column.Column{Values: values})
	}
	whole.Columns[2].Validity = column.BitmapOf([]bool{true, true, false, true})
	batch := whole.Slice(1, 4)
	encoded := spill.Encode(batch)
	decoded, err := spill.Decode(encoded)
	must(t, err)
	if got, want := spelled(decoded), spelled(batch); !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
	for length := range len(encoded) {
		if _, err := spill.Decode(encoded[:length]); err == nil {
			t.Fatalf("the first %d of %d bytes were decoded", length, len(encoded))
		}
	}
}

// numbers returns blocks of 100 rows, whose keys are the row's number modulo distinct.
func numbers(rows, distinct int) (set spill.RowSet) {
	for first := 0; first < rows; first += 100 {
		keys, ids := make(column.Array[int64], 100), make(column.Array[int64], 100)
		for i := range keys {
			keys[i], ids[i] = int64((first+i)%distinct), int64(first+i)
		}
		set = append(set, spill.Held(&column.Batch{Rows: 100, Columns: []column.Column{{Values: keys}, {Values: ids}}}))
	}
	return set
}

func valuesOf(t *testing.T, set spill.RowSet, field int) (values []int64) {
	t.Helper()
	must(t, set.Each(func(batch *column.Batch) error {
		values = append(values, batch.Columns[field].Values.(column.Array[int64])...)
		return nil
	}))
	return values
}

func newStore(t *testing.T, keep int64) *spill.Store {
	store := &spill.Store{Account: (&memory.Ledger{Limit: 1 << 30}).Open(), Keep: keep, Folder: t.TempDir()}
	t.Cleanup(store.Close)
	return store
}

func TestAStoreKeepsWhatFitsAndWritesTheRest(t *testing.T) {
	store := newStore(t, 4000)
	collector := store.NewCollector()
	must(t, numbers(1000, 7).Each(collector.Add))
	set := collector.Parts[0]
	if ids := valuesOf(t, set.Slice(150, 853), 1); len(ids) != 703 || ids[0] != 150 || !slices.IsSorted(ids) {
		t.Errorf("a slice has %d rows from %d", len(ids), ids[0])
	}
	if store.Account.Used() != 3200 || store.Written.Load() == 0 {
		t.Errorf("it holds %d bytes, and wrote %d", store.Account.Used(), store.Written.Load())
	}
	set.Free()
	set.Free()
	left, err := os.ReadDir(store.Folder)
	must(t, err)
	if store.Account.Used() != 0 || len(left) > 0 {
		t.Errorf("once freed, it holds %d bytes and %d files", store.Account.Used(), len(left))
	}
}

func TestHashingGivesEachKeyOnePartition(t *testing.T) {
	route := spill.Route{Parts: 4, Keys: 1, HashMask: math.MaxUint64}
	parts, err := newStore(t, 0).Split(t.Context(), numbers(3000, 100), route, false)
	must(t, err)
	home, ids := map[int64]int{}, []int64(nil)
	for i, part := range parts {
		for _, key := range valuesOf(t, part, 0) {
			if other, known := home[key]; known && other != i {
				t.Fatalf("the key %d is in partitions %d and %d", key, other, i)
			}
			home[key] = i
		}
		ids = append(ids, valuesOf(t, part, 1)...)
	}
	if slices.Sort(ids); !slices.Equal(ids, valuesOf(t, numbers(3000, 100), 1)) {
		t.Error("rows were lost or repeated")
	}
	route.Seed++
	again, err := newStore(t, 0).Split(t.Context(), parts[0], route, false)
	must(t, err)
	if again[0].Size().Rows == parts[0].Size().Rows {
		t.Error("another seed does not split a partition")
	}
}

func TestRangesAreInOrderAndTiesLieApart(t *testing.T) {
	set := numbers(3000, 50)
	sample, err := spill.Sample(set, 64)
	must(t, err)
	route := spill.ByRange(sample, []ir.OrderKey{{Field: 0, Descending: true}}, 4, true)
	parts, err := newStore(t, 1<<20).Split(t.Context(), set, route, false)
	must(t, err)
	least, rows := int64(math.MaxInt64), 0
	for i, part := range parts {
		keys := valuesOf(t, part, 0)
		if len(keys) == 0 {
			continue
		}
		if slices.Max(keys) >= least || i%2 == 1 && slices.Min(keys) != slices.Max(keys) {
			t.Errorf("partition %d has the keys %d to %d, after %d", i, slices.Max(keys), slices.Min(keys), least)
		}
		least, rows = slices.Min(keys), rows+len(keys)
	}
	if rows != 3000 || len(parts) != 7 {
		t.Errorf("%d partitions have %d rows", len(parts), rows)
	}
}

func TestAFilterKeepsEveryMatchAndFewOthers(t *testing.T) {
	store := newStore(t, 1<<20)
	route := spill.Route{Parts: 4, Keys: 1, HashMask: math.MaxUint64, Filter: make(spill.Filter, spill.FilterWords(1000, 1<<20))}
	must(t, store.AddToFilter(t.Context(), route, numbers(1000, 1000)))
	parts, err := store.Split(t.Context(), numbers(20_000, 20_000), route, false)
	must(t, err)
	kept := valuesOf(t, slices.Concat(parts...), 0)
	slices.Sort(kept)
	if len(kept) < 1000 || kept[999] != 999 || len(kept) > 1400 {
		t.Errorf("it kept %d rows, for 1000 that match", len(kept))
	}
	if words := spill.FilterWords(1000, 100); words != 0 {
		t.Errorf("a filter of %d words would drop next to nothing", words)
	}
}

func TestRowsThatLeftInBucketsAreNotReadToBeSplit(t *testing.T) {
	store := newStore(t, 1<<20)
	fine := spill.Route{Parts: 8, Keys: 1, HashMask: math.MaxUint64}
	buckets, err := store.Split(t.Context(), numbers(3000, 100), fine, false)
	must(t, err)
	collector := store.NewCollectorFor(fine)
	for part, rows := range buckets {
		must(t, rows.Each(func(batch *column.Batch) error {
			return collector.AddPacked(part, spill.SizeOf(batch), spill.Encode(batch))
		}))
	}
	for count, isRead := range map[int]bool{2: false, 8: false, 3: true, 16: true} {
		route := fine
		route.Parts = count
		got, err := store.Split(t.Context(), collector.Parts[0], route, false)
		must(t, err)
		want, err := store.Split(t.Context(), numbers(3000, 100), route, false)
		must(t, err)
		for i := range want {
			ids, wanted := slices.Sorted(slices.Values(valuesOf(t, got[i], 1))), slices.Sorted(slices.Values(valuesOf(t, want[i], 1)))
			if !slices.Equal(ids, wanted) || len(ids) > 0 && isRead == (got[i][0].Packed != nil) {
				t.Errorf("partition %d of %d has %d rows, want %d, or was read in vain", i, count, len(ids), len(wanted))
			}
			got[i].Free()
		}
	}
}

func TestSharedRowsGoWithTheirLastOwner(t *testing.T) {
	store := newStore(t, 1<<20)
	collector := store.NewCollector()
	must(t, numbers(300, 7).Each(collector.Add))
	shares := collector.Parts[0].Share(2)
	shares[0].Free()
	shares[0].Free()
	if ids := valuesOf(t, shares[1], 1); len(ids) != 300 {
		t.Errorf("the other owner has %d rows", len(ids))
	}
	shares[1].Free()
	if store.Account.Used() != 0 {
		t.Errorf("it still holds %d bytes", store.Account.Used())
	}
}
