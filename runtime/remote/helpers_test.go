package remote_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	_ "github.com/gqc-dev/gqc/runtime/remote"
)

func TestMain(m *testing.M) {
	store.Backoff.First, store.Backoff.Longest = time.Millisecond, 4*time.Millisecond
	status := m.Run()
	s3test.StopShared()
	os.Exit(status)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("the error is %v, and should say %q", err, part)
		}
	}
}

type sale struct {
	ID     int64  `parquet:"id,plain"`
	Shop   int32  `parquet:"shop,dict"`
	Amount int64  `parquet:"amount,plain"`
	Note   string `parquet:"note,plain"`
}

// salesFile is Parquet from another writer than gqc. Its pages are not compressed, so its size depends only on its count.
func salesFile(t *testing.T, first, count int, options ...parquet.WriterOption) []byte {
	rows := make([]sale, count)
	for i := range rows {
		id := int64(first + i)
		rows[i] = sale{id, int32(id % 7), id % 100, fmt.Sprintf("a note on sale %09d", id)}
	}
	var file bytes.Buffer
	must(t, parquet.Write(&file, rows, options...))
	return file.Bytes()
}

// bucket is a test's own.
type bucket struct {
	*s3test.Bucket
	t *testing.T
}

func newBucket(t *testing.T) bucket { return bucket{s3test.NewBucket(t), t} }

// put returns the object's URL.
func (b bucket) put(key string, content []byte) string {
	b.t.Helper()
	must(b.t, b.Server.Put(b.t.Context(), b.URL+"/"+key, content))
	return b.URL + "/" + key
}

func (b bucket) keys(prefix string) []string {
	b.t.Helper()
	keys, err := b.Server.Keys(b.t.Context(), b.URL+"/"+prefix)
	must(b.t, err)
	return keys
}

// fail answers the requests that match with an error that is not tried again.
func (b bucket) fail(matches func(*http.Request) bool) {
	b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
		if matches(r) {
			return s3test.Fault{Status: http.StatusBadRequest, Code: "InvalidRequest"}
		}
		return s3test.Fault{}
	})
}

func countOf(requests []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(requests), func(r string) bool { return !strings.Contains(r, part) }))
}

var onCPU = runtime.Options{Device: runtime.CPU}

// open returns a context whose table t is the given files.
func open(t *testing.T, options runtime.Options, paths ...string) *gqc.Context {
	t.Helper()
	db, err := gqc.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.CreateTable("t", runtime.Parquet(paths...))
	return db
}

func prepare(t *testing.T, db *gqc.Context, sql string) *runtime.Query {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	return query
}

// try returns the rows as lines of CSV, joined by spaces.
func try(t *testing.T, db *gqc.Context, sql string, options ...runtime.CallOption) (string, error) {
	query, err := db.Query(t.Context(), sql, nil)
	if err != nil {
		return "", err
	}
	return rowsOf(t, query, options...)
}

func rowsOf(t *testing.T, query *runtime.Query, options ...runtime.CallOption) (string, error) {
	got, err := answer.Of(t.Context(), query, options...)
	return strings.Join(got.Rows, " "), err
}

func expect(t *testing.T, db *gqc.Context, sql, want string, options ...runtime.CallOption) {
	t.Helper()
	got, err := try(t, db, sql, options...)
	must(t, err)
	if got != want {
		t.Fatalf("%s\n gave %.300s\n want %.300s", sql, got, want)
	}
}

// answerOnlyTogether holds the next requests until there are so many of them.
func (b bucket) answerOnlyTogether(count int64) {
	var arrived atomic.Int64
	all, allArrived := context.WithTimeout(b.t.Context(), 20*time.Second)
	b.t.Cleanup(allArrived)
	b.Proxy.SetRule(func(*http.Request) s3test.Fault {
		if arrived.Add(1) == count {
			allArrived()
		}
		<-all.Done()
		return s3test.Fault{}
	})
}
