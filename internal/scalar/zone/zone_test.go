package zone

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestOffsetsAreThoseOfPackageTime(t *testing.T) {
	table, err := Load(All)
	if err != nil {
		t.Fatal(err)
	}
	if end := time.Date(cycleEnd, time.January, 1, 0, 0, 0, 0, time.UTC); end.Unix() != cycleEndDay*86400 {
		t.Fatalf("the cycle ends on day %d", end.Unix()/86400)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for spelling, name := range spellings() {
		location, _ := time.LoadLocation(name)
		zone := Find(table, strings.ToUpper(spelling))
		if zone == Unknown {
			t.Fatalf("%s is unknown", spelling)
		}
		for i := range 300 {
			years := []int{200, 400, 250_000}[i%3]
			near := time.Date(1850+random.IntN(years), time.January, random.IntN(366), 0, 0, 0, 0, location)
			change, _ := near.ZoneBounds()
			for _, at := range []time.Time{near, change.In(location), change.Add(-time.Second).In(location)} {
				if _, want := at.Zone(); Offset(table, zone, at.Unix()) != int64(want) {
					t.Fatalf("%s at %s: got %d, want %d", name, at, Offset(table, zone, at.Unix()), want)
				}
			}
		}
	}
	for _, name := range []string{"", "Local", "America", "America/New_York ", "../etc/passwd", strings.Repeat("a", 256+3)} {
		if _, err := Canonical(name); err == nil || Find(table, name) != Unknown {
			t.Errorf("%q is known", name)
		}
	}
}

func TestTimesThatTheClocksSkipOrRepeat(t *testing.T) {
	table, err := Load("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for wall, hours := range map[string]int64{
		"2024-03-10 01:59:59": -5, "2024-03-10 02:30:00": -5, "2024-03-10 03:00:00": -4,
		"2024-11-03 00:59:59": -4, "2024-11-03 01:00:00": -5, "9999-03-14 02:59:59": -5, "9999-03-14 03:00:00": -4,
	} {
		at, _ := time.Parse(time.DateTime, wall)
		if got := WallOffset(table, First, at.Unix()); got != 3600*hours {
			t.Errorf("%s: got %d, want %d", wall, got, 3600*hours)
		}
	}
}

func BenchmarkAll(b *testing.B) {
	for b.Loop() {
		table, _ := newTable(spellings())
		b.ReportMetric(float64(len(table)), "bytes")
	}
}
