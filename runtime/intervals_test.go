package runtime_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestIntervalsAreColumns(t *testing.T) {
	type trip struct {
		Took  runtime.Null[runtime.Interval]
		Stops []runtime.Interval
	}
	trips := []trip{
		{runtime.NotNull(runtime.Interval{Months: 14, Days: 3, Microseconds: 1500}), nil},
		{runtime.NotNull(runtime.Interval{Days: 1}), []runtime.Interval{{Months: 1}, {Microseconds: 90e6}}},
		{runtime.NotNull(runtime.Interval{Microseconds: 24 * 3600e6}), nil},
		{},
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db, folder := open(t, options), t.TempDir()
		db.CreateTable("trips", runtime.Slice(trips))
		must(t, db.AllowFolder(folder))
		must(t, db.AllowWriting(folder))
		wantRows(t, "sum", sortedRows(t, db, "SELECT sum(took) FROM trips"), []string{"1 year 2 months 4 days 24:00:00.0015"})
		if _, err := db.Exec(t.Context(), "COPY trips TO '"+filepath.Join(folder, "lossy.parquet")+"'", nil); err == nil || !strings.Contains(err.Error(), "does not fit Parquet's INTERVAL") {
			t.Errorf("microseconds in Parquet: %v", err)
		}
		file, kept := "'"+filepath.Join(folder, "trips.parquet")+"'", "FROM trips WHERE coalesce(took < INTERVAL 1 YEAR, true)"
		_, err := db.Exec(t.Context(), "COPY ("+kept+") TO "+file, nil)
		must(t, err)
		wantRows(t, "the file", sortedRows(t, db, "FROM "+file), sortedRows(t, db, kept))
		wantRows(t, "one day", sortedRows(t, db, "SELECT count(*) FROM "+file+" WHERE took = INTERVAL 1440 MINUTE"), []string{"2"})
	})
}
