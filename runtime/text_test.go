package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// DuckDB refuses such files, so the two executors can only be held to each other.
func TestTheDevicesAgreeOnTextThatIsNotUTF8(t *testing.T) {
	pieces := []string{"a", "Z", " ", "é", "ⱥ", "𐐨", "\x80", "\xc3", "\xc0\xaf", "\xe6\x97", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xf8\x90\x80\x80", "\xff"}
	rows, r := sales(0, 500), rand.New(rand.NewPCG(1, 2))
	for i := range rows {
		rows[i].Note = ""
		for range i % 12 {
			rows[i].Note += pieces[r.IntN(len(pieces))]
		}
	}
	const sql = `SELECT upper(note), unicode(note), trim(note, 'aé '), split_part(note, '', -2), split_part(note, 'é', -2), note ~ '\x{fffd}\pL',
		regexp_replace(note, '(\PL)?', '<\1>', 'g') FROM t`
	path := writeFile(t, rows)
	want, _, err := try(t, open(t, runtime.Options{Device: runtime.CPU}, path), sql)
	must(t, err)
	expect(t, open(t, testenv.GPU(t), path), sql, want)
}

func TestThreadsTakeTurnsToBuildMoreThanTheGPUHolds(t *testing.T) {
	options := testenv.GPU(t)
	options.DeviceMemoryLimit = 8 << 20
	rows, want := sales(0, 300), 0
	for _, row := range rows {
		want += 6000 * len(row.Note)
	}
	expect(t, open(t, options, writeFile(t, rows)), "SELECT count(*), sum(strlen(repeat(note, 2000) || repeat(note, 4000))) FROM t", fmt.Sprint("300,", want))
}

// Strings of many lengths make threads stall between two sums, and between two turns of a loop.
func TestNothingIsAccumulatedTwiceWhenScratchRunsOut(t *testing.T) {
	const sql = `SELECT a.shop, count(*), sum(strlen(repeat(b.note, a.id * b.id % 23))), sum(a.id), sum(strlen(repeat(a.note, b.id)))
		FROM t a JOIN t b USING (shop) GROUP BY ALL ORDER BY ALL`
	path, options := writeFile(t, sales(0, 200)), testenv.GPU(t)
	want, _, err := try(t, open(t, runtime.Options{Device: runtime.CPU}, path), sql)
	must(t, err)
	testhook.Of(&options).TinyStates = true
	expect(t, open(t, options, path), sql, want)
}

func TestAStringMayNotBeTooLong(t *testing.T) {
	rows := sales(0, 1)
	rows[0].Note = strings.Repeat("x", 1024)
	path := writeFile(t, rows)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, path)
		for count, tooLong := range map[int]bool{16 << 10: false, 16<<10 + 1: true, 1 << 62: true} {
			query, err := db.Query(t.Context(), "SELECT strlen(repeat(note, $n)) FROM t", map[string]any{"n": count})
			must(t, err)
			var got strings.Builder
			if err := query.Write(t.Context(), &got, runtime.FormatCSV); tooLong {
				wantError(t, err, "too long")
			} else if err != nil || !strings.Contains(got.String(), "16777216") {
				t.Errorf("the longest string gave %q, %v", got.String(), err)
			}
		}
	})
}

func TestAJoinedStringIsMeasuredBeforeItIsBuilt(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 32 << 20}, writeFile(t, sales(0, 1)))
	_, _, err := try(t, db, "SELECT strlen(string_agg('a', repeat('x', 1 << 20))) FROM range(200)")
	wantError(t, err, "out of memory")
	_, _, err = try(t, db, "SELECT strlen(string_agg('a', repeat('x', 1 << 20))) FROM range(300)")
	wantError(t, err, "too long")
}
