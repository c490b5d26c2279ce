package remote_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/iceberg"
)

func TestDeltaAndIcebergTablesGiveTheRowsThatTheyDoLocally(t *testing.T) {
	for _, kind := range []string{"delta", "iceberg"} {
		folder, b := testenv.Shared(t, kind), newBucket(t)
		expected, _ := filepath.Glob(filepath.Join(folder, "*.expected.parquet"))
		for _, file := range expected {
			name := strings.TrimSuffix(filepath.Base(file), ".expected.parquet")
			if name == "column_mapping" { // which was published without its data file
				continue
			}
			must(t, fs.WalkDir(os.DirFS(folder), name, func(key string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				content, err := os.ReadFile(filepath.Join(folder, key))
				b.put(path.Join("tables", key), content)
				return err
			}))
			const sql = "FROM t"
			db := open(t, onCPU)
			db.CreateTable("t", runtime.Files(filepath.Join(folder, name)))
			want, err := try(t, db, sql)
			must(t, err)
			db.CreateTable("t", runtime.Within([]string{b.URL + "/tables/" + name}, runtime.Files(b.URL+"/tables/"+name)))
			expect(t, db, sql, want)
		}
		if len(expected) == 0 {
			t.Errorf("%s has no tables", folder)
		}
	}
}
