package output

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// The stage loses its files, or goes altogether, at each point of a worker's task.
func TestAWorkersFilesThatAreRemovedFailTheWrite(t *testing.T) {
	fields := []ir.Field{{Name: "v", Type: ir.BigInt.Type()}}
	row := &column.Batch{Rows: 1, Columns: []column.Column{{Values: column.Array[int64]{0}}}}
	account := (&memory.Ledger{Limit: 1 << 30}).Open()
	for _, pattern := range []string{"", "*-0.parquet.tmp"} {
		for removal := 1; removal <= 3; removal++ {
			folder := t.TempDir()
			set, err := NewDataSet(t.Context(), folder, fields, Layout{MaxFileSize: 1}, commit.Replace, Host{})
			if err != nil {
				t.Fatal(err)
			}
			worker, err := set.Delegate()
			if err != nil {
				t.Fatal(err)
			}
			if info, err := os.Stat(worker.Stage); err != nil || info.Mode().Perm() != 0o700 {
				t.Fatalf("the stage is not private: %v, %v", info, err)
			}
			written, err := worker.Write(t.Context(), account, "", fields, func(_ context.Context, write func(*column.Batch) error) (err error) {
				for rows := 1; rows <= 3 && err == nil; rows++ {
					err = write(row)
					if matches, _ := filepath.Glob(filepath.Join(worker.Stage, pattern)); rows == removal {
						_ = os.RemoveAll(matches[0])
					}
				}
				return err
			})
			if err == nil {
				err = set.Finish(t.Context(), []Written{*written})
			}
			set.Discard()
			if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), "staging folder") || len(left) > 0 {
				t.Errorf("a removal of %q after row %d gives %v, and leaves %v", pattern, removal, err, left)
			}
		}
	}
}
