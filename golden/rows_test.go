package golden

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// settings are the conditions under which every answer must hold.
var settings = []struct {
	name  string
	apply func(*runtime.Options)
	// long is set where the simulator would compile every kernel again, or launch one for each row.
	long bool
}{
	{name: "default", apply: func(*runtime.Options) {}},
	{name: "in-memory", apply: func(o *runtime.Options) { o.Executor = runtime.InMemory }},
	{name: "tiny-states", apply: func(o *runtime.Options) { o.Testing.TinyStates, o.Testing.ExactAllocations = true, true }},
	{name: "colliding", apply: func(o *runtime.Options) { o.Testing.CollideHashes = true }},
	{name: "small-limits", apply: func(o *runtime.Options) { o.ChunkReadLimit, o.PassReadLimit, o.PinnedPoolSize = 8<<10, 1, 1 }},
	{name: "whole-files", apply: func(o *runtime.Options) { o.Chunked = runtime.NotNull(false) }},
	{name: "pieces-of-33", apply: func(o *runtime.Options) { o.MaxRowsPerPartition = 33 }},
	{name: "pieces-of-1", apply: func(o *runtime.Options) { o.MaxRowsPerPartition = 1 }, long: true},
	{name: "plain-plans", apply: func(o *runtime.Options) { o.Testing.PlainPlans = true }, long: true},
	{name: "wrong-statistics", apply: func(o *runtime.Options) { o.Testing.WrongStatistics = true }, long: true},
}

func TestRows(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, base runtime.Options) {
		for i, setting := range settings {
			if base.Device == runtime.GPU && (setting.long && !testenv.Long() || testing.Short() && i > 0) {
				continue
			}
			t.Run(setting.name, func(t *testing.T) {
				options := base
				setting.apply(&options)
				db := openTables(t, options)
				for _, path := range glob(t, "testdata/rows/*.test") {
					t.Run(filepath.Base(path), func(t *testing.T) {
						checkFile(t, db, path, options.Device == runtime.GPU && options.MaxRowsPerPartition == 1)
					})
				}
			})
		}
	})
}

func glob(t *testing.T, pattern string) []string {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

func openTables(t *testing.T, options runtime.Options) *gqc.Context {
	db, err := gqc.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	for _, path := range glob(t, "testdata/tables/*.parquet") {
		db.CreateTable(strings.TrimSuffix(filepath.Base(path), ".parquet"), runtime.Parquet(path))
	}
	return db
}

func checkFile(t *testing.T, db *gqc.Context, path string, rowAtATime bool) {
	cases, err := answer.ReadCases(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		sql, params, _ := c.Query()
		if rowAtATime && strings.Contains(sql, " big") {
			continue // thousands of launches, which pieces of 33 rows cover
		}
		t.Run(fmt.Sprint(c.Line), func(t *testing.T) {
			t.Parallel()
			var got answer.Answer
			query, err := db.Query(t.Context(), sql, params)
			if err == nil {
				got, err = answer.Of(t.Context(), query)
			}
			switch {
			case c.Error == "" && err == nil:
				err = got.Normalized(sql).Abridged().Check(c.Want)
			case err == nil:
				err = fmt.Errorf("no error, want %q", c.Error)
			case c.Error != "" && strings.Contains(err.Error(), c.Error):
				err = nil
			}
			if err != nil {
				t.Errorf("%s:%d: %v", path, c.Line, err)
			}
		})
	}
}
