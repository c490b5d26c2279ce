package table_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	_ "github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOpener() *table.Opener {
	limit := &memory.Ledger{Limit: 64 << 20}
	return table.NewOpener(limit, cache.NewFooters(limit))
}

// writeSeven writes a file whose column x is 7.
func writeSeven(t *testing.T, path string) {
	c := parquettest.Of(format.Int32, nil, int32(7))
	c.Stats = format.Statistics{MinValue: parquettest.Plain(int32(7)), MaxValue: parquettest.Plain(int32(7))}
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, c.Bytes(), 0o666))
}

// send opens a source as a client does, and returns its files as a worker receives them.
func send(t *testing.T, source table.Source) (opened *table.Table, received table.Assignment) {
	opened, err := newOpener().Open(t.Context(), source, table.Needs{})
	must(t, err)
	var wire bytes.Buffer
	must(t, gob.NewEncoder(&wire).Encode(table.Assign(opened.BareSplits())))
	must(t, gob.NewDecoder(&wire).Decode(&received))
	return opened, received
}

func TestAWorkerReadsPartitionsAsItsClientDoes(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	writeSeven(t, "t/x=1/0.parquet")
	worker := newOpener()
	for _, c := range []struct {
		source table.Source
		want   int64
	}{
		{table.FromPaths([]string{"t"}), 1},
		{table.FromPaths([]string{"t/x=1"}), 7},
		{table.WithoutPartitions(table.FromPaths([]string{"t"})), 7},
	} {
		_, assigned := send(t, c.source)
		opened, err := worker.OpenAssigned(t.Context(), folder, assigned)
		must(t, err)
		fields := []ir.Field{{Name: "x", Type: ir.Integer.Type()}}
		opened, err = opened.Hold(t.Context(), fields, (&memory.Ledger{Limit: 1 << 20}).Open())
		must(t, err)
		splits, err := opened.Files[0].Splits(fields)
		must(t, err)
		if got := splits[0].Chunk(0).Stats.Min.Int(); got != c.want {
			t.Errorf("x is %d in %v, want %d", got, c.source, c.want)
		}
	}
}

func TestAWorkerNumbersRowsAsItsClientDoes(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"0.parquet", "1.parquet", "2.parquet"} {
		writeSeven(t, filepath.Join(folder, name))
	}
	account := (&memory.Ledger{Limit: 1 << 20}).Open()
	client, _ := send(t, table.FromPaths([]string{folder}))
	client, err := client.Hold(t.Context(), nil, account)
	must(t, err)
	worker, err := newOpener().OpenAssigned(t.Context(), folder, table.Assign(client.BareSplits()[2:]))
	must(t, err)
	worker, err = worker.Hold(t.Context(), nil, account)
	must(t, err)
	if got := worker.BareSplits()[0].FirstRow; got != 2 {
		t.Errorf("the third row has the number %d", got)
	}
}

func TestAWorkerIsConfinedAsItsClientIs(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	writeSeven(t, "data/0.parquet")
	_, assigned := send(t, table.Within([]string{"data"}, table.FromPaths([]string{"data"})))
	t.Chdir(t.TempDir())
	worker := newOpener()
	_, err := worker.OpenAssigned(t.Context(), folder, assigned)
	must(t, err)
	must(t, os.Rename(folder+"/data/0.parquet", folder+"/private.parquet"))
	must(t, os.Symlink("../private.parquet", folder+"/data/0.parquet"))
	if _, err := worker.OpenAssigned(t.Context(), folder, assigned); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the error is %v", err)
	}
}

func TestAClientSeesTheChangesThatWorkersCannot(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file has no change time here")
	}
	path := filepath.Join(t.TempDir(), "0.parquet")
	writeSeven(t, path)
	info, err := os.Stat(path)
	must(t, err)
	opened, _ := send(t, table.FromPaths([]string{path}))
	must(t, opened.CheckUnseenChanges(t.Context()))
	writeSeven(t, path)
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	if opened.CheckUnseenChanges(t.Context()) == nil {
		t.Error("the rewrite was not noticed")
	}
}
