//go:build linux && amd64

package runtime_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
)

// A copy costs a call of the driver however small it is, and any gap between two pages on the device would split one.
func TestNeighbouringPagesCrossInOneCopy(t *testing.T) {
	// Version 2 keeps the levels of an optional column apart from its compressed values.
	type note struct {
		Note string `parquet:"note,optional,plain"`
	}
	rows := generate(5000, func(i int) note { return note{fmt.Sprint("a note on sale ", i)} })
	for _, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Zstd, &parquet.Gzip} {
		var uploads [2]int64
		for i, pageSize := range []int{1 << 20, 500} {
			driver := &simgpu.Driver{}
			path := writeFile(t, rows, parquet.Compression(codec), parquet.DataPageVersion(2), parquet.PageBufferSize(pageSize))
			expect(t, open(t, simulated(t, driver), path), "SELECT max(note) FROM t", "a note on sale 999")
			uploads[i] = driver.Uploads.Load()
		}
		if uploads[1] != uploads[0] {
			t.Errorf("%s: one page takes %d copies, and the same rows in many pages take %d", codec, uploads[0], uploads[1])
		}
	}
}

func TestSmallFilesCrossInOneCopy(t *testing.T) {
	var uploads [2]int64
	for i, files := range []int{1, 20} {
		paths := generate(files, func(file int) string { return writeFile(t, sales(file*50, 1000/files)) })
		driver := &simgpu.Driver{}
		expect(t, open(t, simulated(t, driver), paths...), "SELECT max(note) FROM t", "a note on sale 999")
		uploads[i] = driver.Uploads.Load()
	}
	if uploads[1] != uploads[0] {
		t.Errorf("one file takes %d copies, and the same rows in many files take %d", uploads[0], uploads[1])
	}
}

// A long parameter crosses through the ring, whose blocks the scan's readers need too.
func TestAQueryKeepsNoBlockOfTheRingWhileItWaitsForPieces(t *testing.T) {
	options := simulated(t, &simgpu.Driver{})
	options.PinnedPoolSize = 4 << 10 // one block
	db := open(t, options, writeFile(t, sales(0, 100)))
	long := map[string]any{"note": "a note on sale 5" + strings.Repeat(" ", 40_000)}
	query, err := db.Query(t.Context(), "SELECT max(id) FROM t WHERE note < $note", long)
	must(t, err)
	got, err := answer.Of(t.Context(), query)
	must(t, err)
	if !slices.Equal(got.Rows, []string{"49"}) {
		t.Errorf("it gave %v", got.Rows)
	}
}
