package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/runtime"
)

func TestASecondRunKeepsTheEarlierDays(t *testing.T) {
	data, out := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "hourly")
	for _, day := range []int{29, 31} {
		if err := summarise(t.Context(), data, out, runtime.Date{Year: 2019, Month: 1, Day: day}); err != nil {
			t.Fatal(err)
		}
	}
	for want, args := range map[string][]string{
		`{"days":3,"trips":4320,"median":870.0,"tips":3240.00}` + "\n": {"run", "--device", "cpu", "--format", "json", "-t", "h=" + out,
			"SELECT count(DISTINCT day) AS days, sum(trips) AS trips, max(median_seconds) AS median, sum(tips) AS tips FROM h"},
		"": {"compile", "--check", "../reports/schema.sql", "../reports/queries.sql"},
	} {
		if got, err := exec.Command("go", append([]string{"tool", "gqc"}, args...)...).CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("gqc %s gives %s, %v", args[0], got, err)
		}
	}
}
