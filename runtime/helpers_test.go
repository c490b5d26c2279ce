package runtime_test

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/runtime"
)

func must(t testing.TB, err error) {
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

func writeFile[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.parquet")
	must(t, parquet.WriteFile(path, rows, append([]parquet.WriterOption{parquet.Compression(&parquet.Snappy)}, options...)...))
	return path
}

type sale struct {
	ID     int64  `parquet:"id,plain"`
	Shop   int32  `parquet:"shop,dict"`
	Amount int64  `parquet:"amount,plain"`
	Note   string `parquet:"note,plain"`
}

func sales(first, count int) []sale {
	rows := make([]sale, count)
	for i := range rows {
		id := int64(first + i)
		rows[i] = sale{id, int32(id % 7), id % 100, fmt.Sprintf("a note on sale %d", id)}
	}
	return rows
}

// open returns a context whose table t is the given files.
func open(t testing.TB, options runtime.Options, paths ...string) *gqc.Context {
	t.Helper()
	db, err := gqc.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.CreateTable("t", runtime.Parquet(paths...))
	return db
}

// try returns the rows as lines of CSV, joined by spaces.
func try(t *testing.T, db *gqc.Context, sql string, options ...runtime.CallOption) (rows string, stats runtime.Stats, err error) {
	query, err := db.Query(t.Context(), sql, nil)
	if err != nil {
		return "", stats, err
	}
	got, err := answer.Of(t.Context(), query, append(options, runtime.WithStats(&stats))...)
	return strings.Join(got.Rows, " "), stats, err
}

func expect(t *testing.T, db *gqc.Context, sql, want string, options ...runtime.CallOption) runtime.Stats {
	t.Helper()
	got, stats, err := try(t, db, sql, options...)
	must(t, err)
	if got != want {
		t.Fatalf("%s\n gave %.300s\n want %.300s", sql, got, want)
	}
	return stats
}

type lineWriter func(string)

func (w lineWriter) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}

func onWarning(warned func(line string)) *slog.Logger {
	return slog.New(slog.NewTextHandler(lineWriter(warned), &slog.HandlerOptions{Level: slog.LevelWarn}))
}
