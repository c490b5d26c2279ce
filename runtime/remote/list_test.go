package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

func TestAListingOfMoreThanOnePage(t *testing.T) {
	const files = 1100
	b := newBucket(t)
	content := salesFile(t, 1, 1)
	var puts errgroup.Group
	puts.SetLimit(16)
	for i := range files {
		puts.Go(func() error { return b.Server.Put(t.Context(), fmt.Sprintf("%s/many/%04d.parquet", b.URL, i), content) })
	}
	must(t, puts.Wait())
	db := open(t, onCPU, b.URL+"/many")
	expect(t, db, "SELECT count(*) FROM t", fmt.Sprint(files))
	requests := b.Proxy.Take().Requests
	if heads, pages := countOf(requests, "HEAD"), countOf(requests, "continuation-token"); heads > 10 || pages != 1 {
		t.Errorf("it took %d HEAD requests, and %d further pages", heads, pages)
	}
	db.CreateTable("t", runtime.Parquet(b.URL+"/many/*9.parquet"))
	expect(t, db, "SELECT sum(id) FROM t", fmt.Sprint(files/10))
}

func TestFoldersAndGlobs(t *testing.T) {
	b := newBucket(t)
	for i, key := range []string{
		"set/y=1/m=1/a.parquet", "set/y=1/m=2/a b+c%20&é.parquet", "set/y=2/m=1/a.parquet", "set/y=2/m=1/000000_0",
		"set/_temporary/a.parquet", "set/y=2/m=1/.a.parquet", "set2/a.parquet", "spark.parquet/part-0.parquet",
	} {
		b.put(key, salesFile(t, 1<<i, 1))
	}
	for _, marker := range []string{"set/_SUCCESS", "set/y=3/", "set/y=1_$folder$"} {
		b.put(marker, nil)
	}
	db := open(t, onCPU)
	must(t, db.AllowFolder(b.URL+"/"))
	for pattern, want := range map[string]string{
		"set": "15", "set/": "15", "set/**/*.parquet": "7", "set/y=1": "3", "set/*/m=1/*.parquet": "5", "set/y=?/m=2/*": "2",
		"set/y={1,3}/*/a.parquet": "1", "set/y=1/m=2/a b+c%20&é.parquet": "2", "spark.parquet": "128", "s*2/*.parquet": "64",
	} {
		expect(t, db, "SELECT sum(id) FROM '"+b.URL+"/"+pattern+"'", want)
	}
	expect(t, db, "SELECT y, m, sum(id) FROM '"+b.URL+"/set' GROUP BY ALL ORDER BY ALL", "1,1,1 1,2,2 2,1,12")
	expect(t, db, "SELECT sum(id) FROM '"+strings.Replace(b.URL, "s3", "s3a", 1)+"/set'", "15")
}

func TestAQueryWithASchemaListsNoPrunedPartition(t *testing.T) {
	b := newBucket(t)
	for day := range 5 {
		b.put(fmt.Sprintf("sales/day=%d/hour=0/a.parquet", day), salesFile(t, day, 1))
	}
	schema, err := frontend.ParseSchema(frontend.File{Name: "schema.sql", Text: "CREATE TABLE t (id BIGINT, day INTEGER)"})
	must(t, err)
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: "SELECT id FROM t WHERE day = $day"})
	must(t, err)
	unit, err := compiler.Compile(t.Context(), statements[0], schema, compiler.Options{})
	must(t, err)
	tables := map[string]runtime.Source{"t": runtime.Parquet(b.URL + "/sales")}
	got, err := rowsOf(t, open(t, onCPU).Engine().Query(unit.Program(), unit.Query.Name, tables, map[string]any{"day": 3}))
	requests := b.Proxy.Take().Requests
	if err != nil || got != "3" || countOf(requests, "day%3D") != countOf(requests, "day%3D3") || countOf(requests, "hour") == 0 {
		t.Errorf("%s, %v, from %q", got, err, requests)
	}
}

func TestAFolderOfTables(t *testing.T) {
	b := newBucket(t)
	b.put("data/first.parquet", salesFile(t, 1, 1))
	b.put("data/second/k=1/a.parquet", salesFile(t, 2, 1))
	b.put("data/third.csv", []byte("id\n4\n"))
	b.put("data/README", []byte("no table"))
	sources, err := compiler.NewSources([]string{b.URL + "/data/"}, nil)
	must(t, err)
	db := open(t, onCPU)
	for name, source := range sources {
		db.CreateTable(name, source)
	}
	expect(t, db, "SELECT first.id + second.id + third.id FROM first, second, third", "7")
	if len(sources) != 3 {
		t.Errorf("the tables are %v", sources)
	}
}

func TestFilesOfATableWithALogAreNotReadAsPlainOnes(t *testing.T) {
	b := newBucket(t)
	b.put("hudi/.hoodie/hoodie.properties", []byte("x"))
	b.put("hudi/k=1/a.parquet", salesFile(t, 0, 1))
	for _, pattern := range []string{"/hudi", "/hudi/k=1", "/hudi/*/*.parquet", "/**"} {
		_, err := try(t, open(t, onCPU, b.URL+pattern), "FROM t")
		wantError(t, err, "Hudi")
	}
	// Nor are they if the question for the log gets no answer.
	b.fail(func(r *http.Request) bool { return strings.Contains(r.RequestURI, ".hoodie") })
	_, err := try(t, open(t, onCPU, b.URL+"/hudi/k=1"), "FROM t")
	wantError(t, err, "400")
}

func TestAStatementsTablesAreOpenedSideBySide(t *testing.T) {
	b := newBucket(t)
	db := open(t, onCPU, b.put("a.parquet", salesFile(t, 1, 1)))
	db.CreateTable("u", runtime.Files(b.put("b.parquet", salesFile(t, 2, 1))))
	must(t, db.AllowFolder(b.URL))
	sql := "SELECT t.id + u.id + (SELECT id FROM '" + b.put("c.parquet", salesFile(t, 4, 1)) + "') FROM t, u"
	for range 2 { // the second time, its plan is known
		b.answerOnlyTogether(3)
		expect(t, db, sql, "7")
		if most := b.Proxy.Take().MostInFlight; most < 3 {
			t.Errorf("there were %d requests at once", most)
		}
	}
}
