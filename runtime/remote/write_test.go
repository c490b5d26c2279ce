package remote_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/arrowio"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// manyParts is about 20 MB of CSV, or of Parquet without compression.
const manyParts = "SELECT range AS id, repeat('x', 190) || range AS note FROM range(100000)"

// wantTidy fails if an upload is unfinished, or a temporary file is left.
func (b bucket) wantTidy(db *gqc.Context) {
	b.t.Helper()
	uploads, err := b.Server.Uploads(b.t.Context(), b.URL)
	must(b.t, err)
	temporary, err := os.ReadDir(db.Engine().Options().LocalDirectory)
	must(b.t, err)
	isLeftOver := regexp.MustCompile(`[._]gqc|unfinished`).MatchString // a file's random name may have those three letters
	if keys := b.keys(""); uploads > 0 || len(temporary) > 0 || slices.ContainsFunc(keys, isLeftOver) {
		b.t.Fatalf("there are %d uploads, the temporary files %v, and the keys %q", uploads, temporary, keys)
	}
}

func openWriter(t *testing.T, paths ...string) *gqc.Context {
	return open(t, runtime.Options{Device: runtime.CPU, LocalDirectory: t.TempDir()}, paths...)
}

func TestEachFormatIsWrittenAndReadBack(t *testing.T) {
	b := newBucket(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, b.put("sales.parquet", salesFile(t, 0, 10)))
		must(t, db.AllowFolder(b.URL))
		for _, name := range []string{"a b+é.parquet", "a.csv", "a.csv.gz", "a.jsonl.zst", "a.arrow"} {
			url := b.URL + "/out/" + name
			must(t, prepare(t, db, "FROM t").WriteFile(t.Context(), url))
			expect(t, db, "SELECT sum(id) FROM '"+url+"'", "45")
		}
	})
	must(t, prepare(t, openWriter(t), "SELECT 1 WHERE false").WriteFile(t.Context(), b.URL+"/empty.jsonl"))
	if content, err := b.Server.Get(t.Context(), b.URL+"/empty.jsonl"); err != nil || len(content) > 0 {
		t.Errorf("it has %q, %v", content, err)
	}
}

func TestAFileOfManyPartsSurvivesEachLostAnswer(t *testing.T) {
	b := newBucket(t)
	db := openWriter(t)
	var want bytes.Buffer
	must(t, prepare(t, db, manyParts).Write(t.Context(), &want, runtime.FormatCSV))
	var writes atomic.Int64
	b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
		return s3test.Fault{Lose: r.Method == http.MethodPost && writes.Add(1)%2 == 1}
	})
	must(t, prepare(t, db, manyParts).WriteFile(t.Context(), b.URL+"/a.csv"))
	b.Proxy.SetRule(s3test.Unreliable(2))
	must(t, prepare(t, db, manyParts).WriteFile(t.Context(), b.URL+"/b.csv"))
	for _, name := range []string{"/a.csv", "/b.csv"} {
		if got, err := b.Server.Get(t.Context(), b.URL+name); err != nil || !bytes.Equal(got, want.Bytes()) || writes.Load() != 4 {
			t.Errorf("%s has %d bytes of %d, after %d posts: %v", name, len(got), want.Len(), writes.Load(), err)
		}
	}
	b.wantTidy(db)
}

func TestAFailedWriteLeavesTheOldDataAndNoParts(t *testing.T) {
	b := newBucket(t)
	db := openWriter(t, b.URL+"/set")
	file := b.put("a.csv", []byte("old"))
	must(t, prepare(t, db, "SELECT 7 AS id").WriteDataSet(t.Context(), b.URL+"/set", runtime.DataSet{}))
	keys := b.keys("")
	for name, write := range map[string]func(context.Context, *runtime.Query) error{
		"file": func(ctx context.Context, q *runtime.Query) error { return q.WriteFile(ctx, file) },
		"data set": func(ctx context.Context, q *runtime.Query) error {
			return q.WriteDataSet(ctx, b.URL+"/set", runtime.DataSet{}, runtime.WithCompression(runtime.Uncompressed))
		},
	} {
		b.Proxy.SetRule(nil)
		wantError(t, write(t.Context(), prepare(t, db, "SELECT repeat('x', 190) || range, 1 // (range - 199999) FROM range(200000)")), "division by zero")

		b.fail(func(r *http.Request) bool { return r.URL.Query().Get("partNumber") == "2" })
		wantError(t, write(t.Context(), prepare(t, db, manyParts)), "400")

		b.fail(func(r *http.Request) bool { return r.Method == http.MethodPost && r.URL.Query().Has("uploadId") })
		wantError(t, write(t.Context(), prepare(t, db, manyParts)), "400")

		ctx, cancel := context.WithCancel(t.Context())
		b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
			if r.URL.Query().Has("partNumber") {
				cancel()
			}
			return s3test.Fault{}
		})
		wantError(t, write(ctx, prepare(t, db, manyParts)), "canceled")

		b.wantTidy(db)
		if content, err := b.Server.Get(t.Context(), file); err != nil || string(content) != "old" || !slices.Equal(b.keys(""), keys) {
			t.Errorf("after a %s there is %q, %v, and %q", name, content, err, b.keys(""))
		}
	}
}

func TestALargeFileOfADataSetIsCopiedInParts(t *testing.T) {
	b := newBucket(t)
	defer func(usual int64) { store.CopyPartBytes = usual }(store.CopyPartBytes)
	store.CopyPartBytes = store.PartBytes
	db := openWriter(t, b.URL)
	must(t, prepare(t, db, manyParts).WriteDataSet(t.Context(), b.URL, runtime.DataSet{}, runtime.WithCompression(runtime.Uncompressed)))
	expect(t, db, "SELECT count(*), sum(note[191:]::INT) FROM t", "100000,4999950000")
	b.wantTidy(db)
}

// writeDays writes one row with some value to each of some days.
func writeDays(ctx context.Context, db *gqc.Context, url string, mode runtime.WriteMode, value int, days string) error {
	query, err := db.Query(ctx, fmt.Sprintf("SELECT %d AS v, unnest(%s::INT[]) AS day", value, days), nil)
	if err != nil {
		return err
	}
	return query.WriteDataSet(ctx, url, runtime.DataSet{PartitionBy: []string{"day"}, Mode: mode})
}

const byDay = "SELECT day, v FROM t ORDER BY ALL"

func TestTheModesOfADataSet(t *testing.T) {
	b := newBucket(t)
	b.Proxy.SetRule(s3test.Unreliable(4))
	url := b.URL + "/set"
	db := openWriter(t, url)
	write := func(mode runtime.WriteMode, value int, days string) error {
		return writeDays(t.Context(), db, url, mode, value, days)
	}
	must(t, write(runtime.Replace, 0, "[]"))
	expect(t, db, byDay, "")
	must(t, write(runtime.Replace, 1, "[1, 2]"))
	others := []string{"day=1/notes.xlsx", "day=1/README", "_hidden/a.parquet"}
	for _, key := range others {
		b.put("set/"+key, []byte("no data"))
	}
	b.put("set2/day=1/a.parquet", salesFile(t, 0, 1))
	must(t, write(runtime.Replace, 2, "[1, 3]"))
	expect(t, db, byDay, "1,2 2,1 3,2")
	must(t, write(runtime.Append, 3, "[2]"))
	must(t, write(runtime.Append, 4, "[2, 4]"))
	expect(t, db, byDay, "1,2 2,1 2,3 2,4 3,2 4,4")

	// Another writer's files are known by their names, or else by their footers. A partition is known by its value.
	for _, key := range []string{"day=05/theirs.parquet", "day=6/part-00000-aaaaaaaa.parquet", "day=7/000000_0"} {
		b.put("set/"+key, salesFile(t, 0, 1))
	}
	before := b.keys("")
	for _, days := range []string{"[5]", "[1, 6]", "[7]"} {
		wantError(t, write(runtime.Replace, 5, days), "no file of a data set that gqc wrote")
	}
	wantError(t, prepare(t, db, "SELECT 1").WriteDataSet(t.Context(), url, runtime.DataSet{}), "no part of a data set like this one")
	if after := b.keys(""); !slices.Equal(before, after) {
		t.Errorf("a refusal changed %q to %q", before, after)
	}

	must(t, write(runtime.Overwrite, 6, "[8]"))
	expect(t, db, byDay, "8,6")
	left := slices.DeleteFunc(b.keys("set/"), func(key string) bool { return strings.HasPrefix(key, "day=8/part-") })
	if want := append(others, "_SUCCESS"); !slices.Equal(left, slices.Sorted(slices.Values(want))) || len(b.keys("set2/")) != 1 {
		t.Errorf("there is %q", b.keys(""))
	}
	b.wantTidy(db)
}

func TestPartitionsWithOddNames(t *testing.T) {
	b := newBucket(t)
	db := openWriter(t, b.URL+"/set")
	for range 2 {
		query := prepare(t, db, "SELECT 1 AS v, unnest(['São Paulo', 'a/b+c', '50%?#', '..']) AS city, 2 AS inner_key")
		must(t, query.WriteDataSet(t.Context(), b.URL+"/set/", runtime.DataSet{PartitionBy: []string{"city", "inner_key"}}))
		expect(t, db, "SELECT city FROM t ORDER BY 1", `.. "50%?#" São Paulo a/b+c`)
	}
}

func TestWritesThatAreRefusedBeforeAnyWork(t *testing.T) {
	b := newBucket(t)
	for _, key := range []string{"delta/_delta_log/0.json", "iceberg/metadata/v1.metadata.json", "hudi/.hoodie/a", "spark.parquet/a.parquet", "file.parquet"} {
		b.put(key, []byte("x"))
	}
	query := prepare(t, openWriter(t), "SELECT 1")
	for folder, want := range map[string]string{
		"/delta": "Delta", "/iceberg/data": "Iceberg", "/hudi/a/b": "Hudi", "-none": "no such bucket", "/a//b": "two slashes", "/a/../delta": "dots",
	} {
		wantError(t, query.WriteFile(t.Context(), b.URL+folder+"/a.parquet"), want)
		for _, mode := range []runtime.WriteMode{runtime.Replace, runtime.Append, runtime.Overwrite} {
			wantError(t, query.WriteDataSet(t.Context(), b.URL+folder, runtime.DataSet{Mode: mode}), want)
		}
	}
	wantError(t, query.WriteDataSet(t.Context(), b.URL, runtime.DataSet{Mode: runtime.Overwrite}), "which gqc does not write")
	wantError(t, query.WriteDataSet(t.Context(), b.URL+"/file.parquet", runtime.DataSet{}), "it is a file")
	wantError(t, query.WriteFile(t.Context(), b.URL+"/spark.parquet"), "it is a folder")
	b.fail(func(r *http.Request) bool { return strings.Contains(r.RequestURI, "_delta_log") })
	wantError(t, query.WriteFile(t.Context(), b.URL+"/delta/a.parquet"), "400")
	if requests := b.Proxy.Take().Requests; countOf(requests, "PUT ")+countOf(requests, "POST ")+countOf(requests, "DELETE ") > 0 {
		t.Errorf("it asked for %q", requests)
	}
}
