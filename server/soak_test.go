package server

import (
	"fmt"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

func liveBytes() int64 {
	var stats goruntime.MemStats
	for range 3 { // pools and cleanups each take a collection
		goruntime.GC()
	}
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Each round has new SQL, types, patterns, paths and versions of a file, and now and then a new session.
func TestMemoryStaysFlatUnderEverNewQueries(t *testing.T) {
	f := start(t, Options{})
	must(t, f.db.AllowFolder(filepath.Join(f.root, "data")))
	staying, next := f.connect(), 0
	ask := func(rounds int) int64 {
		for end := next + rounds; next < end; {
			c := f.dialClient()
			for range 10 {
				next++
				f.write("data/changing.csv", fmt.Sprintf("column%d\n%s\n", next, strings.Repeat("x", next%50+1)))
				c.expect("SELECT length(#1) FROM changing", fmt.Sprint(next%50+1))
				c.expect(fmt.Sprintf("SELECT {'field%d': [id]}.field%[1]d[1] FROM people WHERE regexp_matches(name, 'Ada|%[1]d+')", next), "1")
				c.expect(fmt.Sprintf("CREATE TEMP TABLE t%d AS SELECT name AS name%[1]d FROM people", next), "3")
				c.expect(fmt.Sprintf("SELECT max(name%d) FROM t%[1]d", next), "Alan")
				if testenv.Long() { // it takes thousands of paths to reach their limit
					c.expect(fmt.Sprintf("SELECT max(name) FROM '%s/data/peopl[e%d].csv'", f.root, next), "Alan")
				}
				c.prepare(fmt.Sprint("SELECT ? + id + ", next, " FROM people"))
			}
			f.disconnect(c)
		}
		liveBytes()
		staying.expect("SELECT max(name) FROM people", "Alan") // a scan frees the resident columns of tables that have gone
		return liveBytes()
	}
	filling, more := 280, 200
	if testenv.Long() {
		filling, more = 4300, 1500
	}
	full := ask(filling)
	later := ask(more)
	t.Logf("%d bytes are in use after %d rounds, and %d after %d more", full, filling, later, more)
	if later-full > full/16 { // a map that keeps its size may still grow its table once
		t.Errorf("the heap has grown by %d bytes", later-full)
	}
}
