package golden

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestRows(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, base runtime.Options) {
		for i, setting := range testenv.Settings {
			if base.Device == runtime.GPU && (setting.Long && !testenv.Long() || testing.Short() && i > 0) {
				continue
			}
			t.Run(setting.Name, func(t *testing.T) {
				options := base
				setting.Apply(&options)
				db := openTables(t, options)
				small := setting.Small && (options.Device == runtime.GPU || testhook.Of(&options).StateRoom > 0)
				for _, path := range glob(t, "testdata/rows/*.test") {
					t.Run(filepath.Base(path), func(t *testing.T) {
						checkFile(t, db, path, func(number int, sql string) bool {
							return inSample(options, number, i) && (!small || !strings.Contains(sql, " big"))
						})
					})
				}
			})
		}
	})
}

// inSample reports whether a case runs under a setting. Outside the long tests, the CPU runs every case under the first
// two settings and a third of them under each other one. The simulator compiles slowly, so it gets one case in eight.
func inSample(options runtime.Options, number, setting int) bool {
	switch {
	case testenv.Sampled(options):
		return number%8 == 4 && (setting == 0 || (number/8+setting)%3 == 0)
	case options.Device == runtime.CPU && !testenv.Long():
		return setting < 2 || (number+setting)%3 == 0
	}
	return (number+setting)%testenv.OneIn() == 0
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

func checkFile(t *testing.T, db *gqc.Context, path string, chosen func(number int, sql string) bool) {
	cases, err := answer.ReadCases(path)
	if err != nil {
		t.Fatal(err)
	}
	for number, c := range cases {
		sql, params, _ := c.Query()
		if !chosen(number, sql) {
			continue
		}
		t.Run(fmt.Sprint(c.Line), func(t *testing.T) {
			t.Parallel()
			var got answer.Answer
			session := db.NewSession()
			defer session.Close()
			_, err := session.Exec(t.Context(), c.SetZone(), nil)
			must(t, err)
			query, err := session.Query(t.Context(), sql, params)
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
