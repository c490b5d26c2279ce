package runtime_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func writeSet(t *testing.T, db *gqc.Context, sql, folder string, maxFileSize int64, keys ...string) error {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	return query.WriteDataSet(t.Context(), folder, runtime.DataSet{PartitionBy: keys, MaxFileSize: maxFileSize})
}

var runSuffix = regexp.MustCompile(`-\w{8}\.parquet`)

func expectFiles(t *testing.T, folder, want string) {
	t.Helper()
	var names []string
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (!entry.IsDir() || strings.Contains(name, ".gqc")) {
			names = append(names, runSuffix.ReplaceAllString(name, ""))
		}
		return err
	}))
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %s\nwant %s", got, want)
	}
}

func TestARerunReplacesOnlyItsPartitions(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db, folder := open(t, options, writeFile(t, sales(0, 9))), filepath.Join(t.TempDir(), "new", "set")
		db.CreateTable("written", runtime.Parquet(folder))
		const all = "SELECT shop, id FROM written"
		must(t, writeSet(t, db, "SELECT id, shop FROM t WHERE shop < 2", folder, 1, "SHOP"))
		expectFiles(t, folder, "_SUCCESS shop=0/part-00000 shop=0/part-00001 shop=1/part-00000 shop=1/part-00001")
		must(t, writeSet(t, db, "SELECT -id AS id, shop FROM t WHERE shop IN (1, 2)", folder, 0, "shop"))
		const files, rows = "_SUCCESS shop=0/part-00000 shop=0/part-00001 shop=1/part-00000 shop=2/part-00000", "0,0 0,7 1,-1 1,-8 2,-2"
		expectFiles(t, folder, files)
		expect(t, db, all, rows)

		must(t, writeSet(t, db, "SELECT id, shop FROM t WHERE id < 0", folder, 0, "shop"))
		wantError(t, writeSet(t, db, "SELECT 1 // (8 - id) AS id, shop FROM t", folder, 0, "shop"), "zero")
		wantError(t, writeSet(t, db, "FROM t", folder, 0, "id"), "it holds shop=0")
		wantError(t, writeSet(t, db, "FROM t", folder, 0, "shop", "id"), "it holds shop=0/part-00000")
		wantError(t, writeSet(t, db, "FROM t", folder, 1<<20), "it holds shop=0")
		expectFiles(t, folder, files)
		expect(t, db, all, rows)

		must(t, writeSet(t, db, "SELECT id * 10 AS id, shop FROM written", folder, 0, "shop")) // over its own input
		expect(t, db, all, "0,0 0,70 1,-10 1,-80 2,-20")
	})
}

func TestADataSetWithoutPartitions(t *testing.T) {
	db, folder := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, sales(0, 20_000))), filepath.Join(t.TempDir(), "set")
	db.CreateTable("written", runtime.Parquet(folder))
	for _, limit := range []int64{100_000, 8000} {
		must(t, writeSet(t, db, "FROM t", folder, limit))
		expect(t, db, "SELECT count(*), count(DISTINCT note), sum(id) FROM written", "20000,20000,199990000")
		parts, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
		for i, path := range parts {
			if info, err := os.Stat(path); err != nil || info.Size() > limit || info.Size() < limit/4 && i < len(parts)-1 {
				t.Fatalf("under a limit of %d, file %d of %d takes %d bytes", limit, i, len(parts), info.Size())
			}
		}
	}
	must(t, os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o666))
	must(t, writeSet(t, db, "FROM t WHERE id < 0", folder, 8000))
	expectFiles(t, folder, "_SUCCESS notes.txt part-00000")
	expect(t, db, "SELECT count(note) FROM written", "0")
	expectFiles(t, filepath.Dir(folder), "set/_SUCCESS set/notes.txt set/part-00000")

	must(t, os.Rename(writeFile(t, sales(0, 1)), filepath.Join(folder, "mine.parquet")))
	wantError(t, writeSet(t, db, "FROM t", folder, 8000), "it holds mine.parquet")
}

func TestPartitionsThatOutgrowMemoryKeepTheirOrder(t *testing.T) {
	db, folder := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, sales(0, 5000))), t.TempDir()
	db.CreateTable("written", runtime.Parquet(folder))
	must(t, writeSet(t, db, fmt.Sprintf("SELECT id, shop, nullif(amount, 3) AS amount, '%s' AS filler FROM t", strings.Repeat("x", 8000)), folder, 0, "shop"))
	want, _, err := try(t, db, "SELECT shop, id, nullif(amount, 3), 8000 FROM t ORDER BY shop, id")
	must(t, err)
	if stats := expect(t, db, "SELECT shop, id, amount, length(filler) FROM written", want); stats.FilesOpened != 7 {
		t.Errorf("7 partitions have %d files", stats.FilesOpened)
	}
}

func TestANegativeIntervalIsNotWrittenAsParquet(t *testing.T) {
	folder := t.TempDir()
	query, err := open(t, runtime.Options{Device: runtime.CPU}).Query(t.Context(), "SELECT -INTERVAL 1 DAY AS span", nil)
	must(t, err)
	wantError(t, query.WriteFile(t.Context(), filepath.Join(folder, "x.parquet")), `column "span"`, "epoch()")
	expectFiles(t, folder, "")
}

func TestBadLayoutsAreRefused(t *testing.T) {
	db, folder := open(t, runtime.Options{Device: runtime.CPU}), filepath.Join(t.TempDir(), "set")
	for problem, keys := range map[string][]string{`no column "c"`: {"c"}, "twice": {"a", "A"}, "leaves none": {"a", "b"}} {
		err := writeSet(t, db, "SELECT 1 AS a, 2 AS b", folder, 0, keys...)
		if wantError(t, err, problem); !errors.Is(err, runtime.ErrParameter) {
			t.Errorf("%v is no ErrParameter", err)
		}
	}
	wantError(t, writeSet(t, db, "SELECT 1", "s3://bucket/set", 1), "gqc/runtime/remote")
	expectFiles(t, filepath.Dir(folder), "")
}
