package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/commit"
)

func shortenLease(t *testing.T, length time.Duration) (restore func()) {
	usual := commit.LeaseTime
	commit.LeaseTime = length
	restore = func() { commit.LeaseTime = usual }
	t.Cleanup(restore)
	return restore
}

func isChange(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// A writer whose requests all fail from some point on leaves what one does that is killed there.
func TestAWriterThatDiesAtAnyStepLeavesAllTheOldRowsOrAllTheNew(t *testing.T) {
	const old, replaced = "1,1 2,1", "1,2 2,1 3,2"
	b := newBucket(t)
	seen := map[string]int{}
	for steps, died := int64(0), true; died; steps++ {
		url := fmt.Sprint(b.URL, "/set", steps)
		db := openWriter(t, url)
		must(t, writeDays(t.Context(), db, url, runtime.Replace, 1, "[1, 2]"))
		var changes atomic.Int64
		b.fail(func(r *http.Request) bool { return isChange(r) && changes.Add(1) > steps })
		failure := writeDays(t.Context(), db, url, runtime.Replace, 2, "[1, 3]")
		died = changes.Load() > steps
		b.Proxy.SetRule(nil)

		rows, err := try(t, db, byDay)
		if err != nil || rows != old && rows != replaced || failure == nil && rows != replaced {
			t.Fatalf("after %d steps and %v, the rows are %q, %v", steps, failure, rows, err)
		}
		seen[rows]++
		restore := shortenLease(t, 50*time.Millisecond)
		must(t, writeDays(t.Context(), db, url, runtime.Append, 3, "[4]"))
		restore()
		expect(t, db, byDay, rows+" 4,3")
		var keys []string
		for _, key := range b.keys(fmt.Sprint("set", steps, "/")) {
			if !strings.HasPrefix(key, ".gqc-") { // a dead writer's stage stays
				keys = append(keys, key)
			}
		}
		if len(keys) != len(strings.Fields(rows))+2 || keys[0] != "_SUCCESS" {
			t.Fatalf("after %d steps, the next write left %q", steps, keys)
		}
	}
	if seen[old] < 8 || seen[replaced] < 5 {
		t.Errorf("the outcomes were %v", seen)
	}
}

func TestWritersTakeTurns(t *testing.T) {
	b := newBucket(t)
	b.Proxy.SetRule(s3test.Unreliable(7))
	url := b.URL + "/set"
	db := openWriter(t, url)
	must(t, writeDays(t.Context(), db, url, runtime.Replace, 0, "[1, 2]"))
	var writers errgroup.Group
	for value := range 4 {
		writers.Go(func() error { return writeDays(t.Context(), db, url, runtime.Replace, value+1, "[1, 2]") })
	}
	// This one has a lock of its own.
	inner := prepare(t, db, "SELECT 9 AS v")
	writers.Go(func() error { return inner.WriteDataSet(t.Context(), url+"/day=2", runtime.DataSet{}) })
	var ended atomic.Bool
	var reader sync.WaitGroup
	reader.Go(func() {
		for !ended.Load() {
			got, err := try(t, db, "SELECT count(*), count(DISTINCT v) FILTER (v <> 9) FROM t")
			mayFail := err != nil && (strings.Contains(err.Error(), "changed while") || strings.Contains(err.Error(), "does not exist"))
			if got != "2,1" && !mayFail {
				t.Errorf("a reader got %q, %v", got, err)
			}
		}
	})
	err := writers.Wait()
	ended.Store(true)
	reader.Wait()
	must(t, err)
	expect(t, db, "SELECT count(*), count(DISTINCT v) FILTER (v <> 9), min(v) > 0 FROM t", "2,1,true")
	b.wantTidy(db)
}

func TestAWriterThatWasTakenForDeadCannotCommit(t *testing.T) {
	b := newBucket(t)
	url := b.URL + "/set"
	db := openWriter(t, url)
	must(t, writeDays(t.Context(), db, url, runtime.Replace, 1, "[1, 2]"))
	// The first writer stalls as it copies its one new file in, and is too slow to renew its lock.
	stalled, resumed := make(chan struct{}), make(chan struct{})
	var copies atomic.Int64
	b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
		if r.Header.Get("X-Amz-Copy-Source") != "" && copies.Add(1) == 1 {
			close(stalled)
			<-resumed
		}
		return s3test.Fault{}
	})
	failure := make(chan error)
	go func() { failure <- writeDays(t.Context(), db, url, runtime.Replace, 2, "[1]") }()
	<-stalled
	shortenLease(t, 200*time.Millisecond)
	err := writeDays(t.Context(), db, url, runtime.Append, 3, "[3]")
	close(resumed)
	wantError(t, <-failure, "for dead")
	must(t, err)
	expect(t, db, byDay, "1,1 2,1 3,3")
	b.wantTidy(db)
}

func TestAWriteBetweenTwoListingsIsSeenWhole(t *testing.T) {
	for mode, want := range map[runtime.WriteMode]string{runtime.Replace: "1,2 2,2", runtime.Append: "1,1 1,2 2,1 2,2"} {
		b := newBucket(t)
		url := b.URL + "/set"
		db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory}, url+"/day=1/", url+"/day=2/")
		must(t, writeDays(t.Context(), db, url, runtime.Replace, 1, "[1, 2]"))
		expect(t, db, byDay, "1,1 2,1") // so that the old files need never be read again
		var isLater atomic.Bool
		b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
			if r.URL.Query().Get("prefix") == "set/day=2/" && !isLater.Swap(true) {
				time.Sleep(100 * time.Millisecond) // for the other listing to be answered
				if err := writeDays(t.Context(), db, url, mode, 2, "[1, 2]"); err != nil {
					t.Error(err)
				}
			}
			return s3test.Fault{}
		})
		expect(t, db, byDay, want)
	}
}
