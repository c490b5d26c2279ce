package remote_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/iceberg"
)

// putFolder copies a local folder, and returns its URL.
func (b bucket) putFolder(key, folder string) string {
	b.t.Helper()
	must(b.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) == ".crc" {
			return err
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		b.put(key+"/"+name, content)
		return err
	}))
	return b.URL + "/" + key
}

func TestTablesWithLogsAtURLs(t *testing.T) {
	public := filepath.Dir(testenv.Shared(t, "delta"))
	b, web := newBucket(t), serve(t, http.FileServer(http.Dir(public)).ServeHTTP)
	for _, name := range []string{
		"delta/checkpoint-v2-table", "delta/simple_table_with_checkpoint", "delta/table-with-dv-small", "delta/delta-0.8.0-special-partition",
		"iceberg/equality_deletes", "iceberg/hive_partitioned_table",
	} {
		local := filepath.Join(public, name)
		want, err := try(t, open(t, onCPU, local), "FROM t")
		must(t, err)
		for _, url := range []string{b.putFolder(name, local), web + "/" + name} {
			expect(t, open(t, onCPU, url), "FROM t", want)
		}
	}
}

func newDeltaLog(t *testing.T, adds ...tabletest.Object) *tabletest.Delta {
	log := &tabletest.Delta{Folder: t.TempDir()}
	log.Commit(append(adds, tabletest.Protocol("deletionVectors"), tabletest.MetaData(tabletest.Struct(tabletest.Field("id", "long")), nil))...)
	return log
}

func TestALaterQueryOfARemoteTableOnlyListsItsLog(t *testing.T) {
	b, log := newBucket(t), newDeltaLog(t)
	for i := range 20 {
		name := fmt.Sprint(i, ".parquet")
		tabletest.WriteFile(filepath.Join(log.Folder, name), salesFile(t, 2*i, 2))
		log.Commit(tabletest.Add(name, tabletest.Object{"deletionVector": log.Vector([]uint64{1})}))
	}
	db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory}, b.putFolder("t", log.Folder))
	expect(t, db, "SELECT count(*), sum(id) FROM t", "20,380")
	b.Proxy.Take()
	expect(t, db, "SELECT count(*), sum(id) FROM t", "20,380")
	if requests := b.Proxy.Take().Requests; countOf(requests, ".parquet")+countOf(requests, ".json")+countOf(requests, ".bin") > 0 {
		t.Errorf("the requests were %q", requests)
	}
	tabletest.WriteFile(filepath.Join(log.Folder, "new.parquet"), salesFile(t, 100, 1))
	log.Commit(tabletest.Add("new.parquet", nil))
	b.putFolder("t", log.Folder)
	expect(t, db, "SELECT count(*), sum(id) FROM t", "21,480")
}

func TestWhatARemoteTablesLogMayName(t *testing.T) {
	b := newBucket(t)
	outside, local := b.put("other/a.parquet", salesFile(t, 7, 1)), filepath.Join(t.TempDir(), "a.parquet")
	tabletest.WriteFile(local, salesFile(t, 7, 1))
	url := b.putFolder("t", newDeltaLog(t, tabletest.Add(outside, nil)).Folder)
	db := open(t, onCPU, url)
	expect(t, db, "FROM t", "7")
	must(t, db.AllowFolder(url))
	if _, err := try(t, db, "FROM '"+url+"'"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a file outside the allowed prefix gave %v", err)
	}

	web := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") })
	for i, path := range []string{"file://" + filepath.ToSlash(local), web + "/a.parquet"} {
		_, err := try(t, open(t, onCPU, b.putFolder(fmt.Sprint(i), newDeltaLog(t, tabletest.Add(path, nil)).Folder)), "FROM t")
		wantError(t, err, "only on S3")
	}
	b.Proxy.Take()
	for _, path := range []string{outside, web + "/a.parquet"} {
		folder := newDeltaLog(t, tabletest.Add(path, nil)).Folder
		_, err := try(t, open(t, onCPU, folder), "FROM t")
		wantError(t, err, "only local files")
		_, err = try(t, open(t, onCPU, serve(t, http.FileServer(http.Dir(filepath.Dir(folder))).ServeHTTP)+"/"+filepath.Base(folder)), "FROM t")
		wantError(t, err, "only on that server")
	}
	if requests := b.Proxy.Take().Requests; len(requests) > 0 {
		t.Errorf("S3 was asked for %q", requests)
	}
}
