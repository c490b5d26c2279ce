package parquet_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

const fileName = "fuzzed.parquet"

// memoryLimit is far above what a small file needs, unless it truly holds that much.
const memoryLimit = 64 << 20

func FuzzPages(f *testing.F) { parquettest.FuzzPages(f, checkFile) }

func FuzzLevels(f *testing.F) { parquettest.FuzzLevels(f, checkFile) }

func FuzzFooter(f *testing.F) {
	seed := parquettest.Of(spec.ByteArray, &spec.DecimalType{Precision: 9}, "\x01", "")
	seed.Stats = spec.Statistics{MinValue: []byte{0}, MaxValue: []byte{1}}
	f.Add(seed.Bytes())
	paths, _ := filepath.Glob("../../../../../shared/data/*/*.parquet")
	for _, path := range paths {
		if file, err := os.ReadFile(path); err == nil && len(file) < 4000 {
			f.Add(file)
		}
	}
	f.Fuzz(checkFile)
}

// checkFile reads every column. That may fail, but only as it should, and within a bound on memory.
func checkFile(t *testing.T, file []byte) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	limit := &memory.Ledger{Limit: memoryLimit}
	source := table.FromReader(fileName, bytes.NewReader(file), int64(len(file)))
	opened, err := table.NewOpener(limit, cache.NewFooters(limit)).Open(t.Context(), source, table.Needs{})
	if err != nil {
		if !strings.Contains(err.Error(), fileName) {
			t.Fatalf("the error does not name the file: %v", err)
		}
		return
	}
	account := (&memory.Ledger{Limit: memoryLimit}).Open()
	for _, c := range opened.Columns() {
		if c.Unsupported != "" {
			continue
		}
		fields := []ir.Field{c.Field}
		held, err := opened.Hold(t.Context(), fields, limit.Open())
		if err != nil {
			t.Fatal(err)
		}
		splits, err := held.Files[0].Splits(fields)
		for i := 0; i < len(splits) && err == nil; i++ {
			err = readSplit(t.Context(), splits[i].Split, c.Field, account)
			if err != nil {
				checkError(t, err)
			}
		}
	}
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > 8*memoryLimit || account.Used() != 0 {
		t.Fatalf("%d bytes were allocated, and %d are still counted", after.TotalAlloc-before.TotalAlloc, account.Used())
	}
}

func checkError(t *testing.T, err error) {
	known := errors.Is(err, store.ErrDamaged) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, memory.ErrLimit) || errors.Is(err, format.ErrNull)
	if !known || !strings.HasPrefix(err.Error(), fileName+": column ") || !strings.Contains(err.Error(), ", row group ") {
		t.Fatalf("the error is of no known kind, or does not name its place: %v", err)
	}
}

// readSplit stops early, since a few bytes of runs can hold billions of rows.
func readSplit(ctx context.Context, s format.Split, field ir.Field, account *memory.Account) error {
	reader := s.File.Header.Layout.NewReader(format.ReadOptions{
		Fields: []ir.Field{field}, BatchRows: 100, Account: account, VerifyChecksums: true, Meter: &format.Meter{Bytes: new(atomic.Int64), Decoded: new(atomic.Int64)},
	})
	defer reader.Close()
	rows, ignore := min(s.Rows(), 1<<16), func(*column.Batch) error { return nil }
	// The rows of a nested column's pages are found only if some are left out.
	later := reader.Read(ctx, &format.Span{Split: s, First: rows / 2, Count: rows - rows/2}, ignore)
	return cmp.Or(reader.Read(ctx, &format.Span{Split: s, Count: rows}, ignore), later)
}
