package arrowio_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestTheFieldsOfAStructAreReadByThemselves(t *testing.T) {
	const rows = 3000
	inner := arrow.StructOf(arrow.Field{Name: "n", Type: primitive.Int32}, arrow.Field{Name: "pair", Type: arrow.FixedSizeListOf(2, primitive.Int64)})
	outer := arrow.StructOf(arrow.Field{Name: "note", Type: binary.String}, arrow.Field{Name: "inner", Type: inner})
	values := make([]string, rows)
	for i := range values {
		values[i] = fmt.Sprintf(`{"note": "%0500d", "inner": {"n": %[1]d, "pair": [%[1]d, 1]}}`, i)
	}
	whole := fromJSON(t, outer, "["+strings.Join(values, ",")+"]").Data()
	// Every eighth struct is NULL, though its fields have values.
	validity := memory.NewBufferBytes([]byte(strings.Repeat("\xfe", rows/8)))
	batch := oneColumn(array.NewStructData(array.NewData(outer, rows, []*memory.Buffer{validity}, whole.Children(), rows/8, 0)))
	inMemory, err := sourceOf(batch.NewSlice(0, 13), batch.NewSlice(13, rows))
	must(t, err)
	file := runtime.Arrow(write(t, filepath.Join(t.TempDir(), "x.arrow"), encode(t, false, nil, batch)))
	const sql, want = "SELECT count(x.inner.n), count(x.inner.pair), count(*) FILTER (x.inner.pair[1] = x.inner.n), sum(x.inner.pair[2]) FROM t", "2625,2625,2625,2625"
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.Executor, options.PassReadLimit = runtime.Streaming, 100_001
		expect(t, options, inMemory, sql, want)
		if stats := expect(t, options, file, sql, want); stats.BytesRead > 30*rows {
			t.Errorf("%d bytes were read", stats.BytesRead)
		}
	})
}

func TestListsWhoseOffsetsAreWrongAreRefused(t *testing.T) {
	elements := fromJSON(t, primitive.Int32, "[1,2,3]").Data()
	for problem, offsets := range map[string][]int32{"out of order": {0, 3, 1, 3}, "too short": {0, 1, 2, 4}} {
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(offsets))}
		source, err := sourceOf(oneColumn(array.NewListData(array.NewData(arrow.ListOf(primitive.Int32), 3, buffers, []arrow.ArrayData{elements}, 0, 0))))
		must(t, err)
		expect(t, onCPU, source, "FROM t", "!"+problem)
	}
}
