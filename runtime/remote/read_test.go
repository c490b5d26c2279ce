package remote_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

const (
	totals = "SELECT count(*), sum(id), max(note) FROM t"
	// totalsOf60k is their answer for the first 60,000 sales.
	totalsOf60k = "60000,1799970000,a note on sale 000059999"
)

var smallPages = []parquet.WriterOption{parquet.PageBufferSize(4 << 10), parquet.MaxRowsPerRowGroup(20_000)}

func TestNoPageCostsARequest(t *testing.T) {
	b := newBucket(t)
	file := salesFile(t, 0, 60_000, smallPages...) // three row groups of hundreds of pages
	url := b.put("sales.parquet", file)
	testenv.OnEachDevice(t, func(t *testing.T, base runtime.Options) {
		for name, change := range map[string]func(*runtime.Options){
			"streaming":      func(*runtime.Options) {},
			"in memory":      func(o *runtime.Options) { o.Executor = runtime.InMemory },
			"cut row groups": func(o *runtime.Options) { o.PassReadLimit = 256 << 10 },
			"whole files":    func(o *runtime.Options) { o.Chunked = runtime.NotNull(false) },
		} {
			options := base
			change(&options)
			query := prepare(t, open(t, options, url), totals)
			b.Proxy.Take()
			got, err := rowsOf(t, query)
			traffic := b.Proxy.Take()
			if err != nil || got != totalsOf60k || len(traffic.Requests) > 6 || traffic.Bytes > int64(len(file)) {
				t.Errorf("%s: %s, %v, from %d bytes of %d in %d requests", name, got, err, traffic.Bytes, len(file), len(traffic.Requests))
			}
		}
	})
}

func TestOnlyTheColumnsAndRowGroupsThatAreNeededAreFetched(t *testing.T) {
	b := newBucket(t)
	db := open(t, onCPU, b.put("sales.parquet", salesFile(t, 0, 60_000, smallPages...)))
	query := prepare(t, db, "SELECT sum(id) FROM t WHERE id >= 40000")
	b.Proxy.Take()
	got, err := rowsOf(t, query)
	if traffic := b.Proxy.Take(); err != nil || got != "999990000" || len(traffic.Requests) != 1 || traffic.Bytes > 8*20_000*11/10 {
		t.Errorf("%s, %v, from %d bytes in %q", got, err, traffic.Bytes, traffic.Requests)
	}
}

func TestBloomFiltersSpareRowGroups(t *testing.T) {
	b := newBucket(t)
	type row struct {
		Key  int64  `parquet:"key,plain"`
		Text string `parquet:"text,plain"`
	}
	rows := make([]row, 100_000)
	for i := range rows {
		rows[i] = row{int64(i) * 7919 % 100_003, strings.Repeat("x", 40) + fmt.Sprint(i)}
	}
	var file strings.Builder
	must(t, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(10_000), parquet.BloomFilters(parquet.SplitBlockFilter(16, "key"))))
	db := open(t, onCPU, b.put("keys.parquet", []byte(file.String())))
	expect(t, db, "SELECT text[41:] FROM t WHERE key = 7919 * 12", "12")
	if traffic := b.Proxy.Take(); traffic.Bytes > int64(file.Len())/3 {
		t.Errorf("it fetched %d bytes of %d", traffic.Bytes, file.Len())
	}
}

func TestManyRequestsAreInFlight(t *testing.T) {
	const groups = 40
	b := newBucket(t)
	db := open(t, onCPU, b.put("sales.parquet", salesFile(t, 0, 1000*groups, parquet.MaxRowsPerRowGroup(1000))))
	query := prepare(t, db, "SELECT sum(id) FROM t")
	b.answerOnlyTogether(groups)
	got, err := rowsOf(t, query)
	if most := b.Proxy.Take().MostInFlight; err != nil || got != "799980000" || most < groups {
		t.Errorf("%s, %v, with %d requests at once", got, err, most)
	}
}

func TestSmallFilesAreLoadedSideBySide(t *testing.T) {
	const files = 20
	b := newBucket(t)
	for i := range files {
		b.put(fmt.Sprintf("sales/%d.parquet", i), salesFile(t, i, 1))
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
			query := prepare(t, open(t, options, b.URL+"/sales"), "SELECT sum(id) FROM t WHERE note <> 'a note'")
			b.Proxy.Take()
			b.answerOnlyTogether(files)
			got, err := rowsOf(t, query)
			if most := b.Proxy.Take().MostInFlight; err != nil || got != "190" || most < files {
				t.Errorf("%s: %s, %v, with %d requests at once", options.Executor, got, err, most)
			}
		}
	})
}

func TestWhatIsFetchedStaysWithinTheMemoryLimit(t *testing.T) {
	b := newBucket(t)
	const limit = 6 << 20
	for _, groupRows := range []int64{10_000, 300_000} { // the second is too large to fetch whole
		url := b.put("sales.parquet", salesFile(t, 0, 300_000, parquet.MaxRowsPerRowGroup(groupRows)))
		var stats runtime.Stats
		db := open(t, runtime.Options{Device: runtime.CPU, MemoryLimit: limit}, url)
		expect(t, db, totals, "300000,44999850000,a note on sale 000299999", runtime.WithStats(&stats))
		if stats.BytesRead < limit || stats.PeakHostBytes > limit {
			t.Errorf("it read %d bytes, and held %d", stats.BytesRead, stats.PeakHostBytes)
		}
	}
}

func TestFaultsThatPassAreRetried(t *testing.T) {
	b := newBucket(t)
	for i := range 6 {
		b.put(fmt.Sprintf("sales/part=%d/a.parquet", i), salesFile(t, 10_000*i, 10_000, parquet.MaxRowsPerRowGroup(2500)))
	}
	b.Proxy.SetRule(s3test.Unreliable(3))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		expect(t, open(t, options, b.URL+"/sales"), totals, totalsOf60k)
		if faults := b.Proxy.Take().Faults; faults < 10 {
			t.Errorf("there were only %d faults", faults)
		}
	})
}

func TestACutResponseGoesOnWhereItEnded(t *testing.T) {
	b := newBucket(t)
	file := salesFile(t, 0, 60_000)
	query := prepare(t, open(t, onCPU, b.put("sales.parquet", file)), totals)
	var count atomic.Int64
	b.Proxy.SetRule(func(*http.Request) s3test.Fault { return s3test.Fault{Cut: count.Add(1) <= 5} })
	b.Proxy.Take()
	got, err := rowsOf(t, query)
	if traffic := b.Proxy.Take(); err != nil || got != totalsOf60k || traffic.Bytes > int64(len(file)) {
		t.Errorf("%s, %v, from %d bytes of %d", got, err, traffic.Bytes, len(file))
	}
}

func TestASilentServerIsAskedAgain(t *testing.T) {
	b := newBucket(t)
	query := prepare(t, open(t, onCPU, b.put("sales.parquet", salesFile(t, 0, 10))), "SELECT sum(id) FROM t")
	defer func(usual time.Duration) { web.Patience = usual }(web.Patience)
	web.Patience = 500 * time.Millisecond
	var isLater atomic.Bool
	b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
		if !isLater.Swap(true) {
			<-r.Context().Done()
		}
		return s3test.Fault{}
	})
	if got, err := rowsOf(t, query); err != nil || got != "45" {
		t.Errorf("%s, %v", got, err)
	}
}

func TestAFaultThatStaysIsAnError(t *testing.T) {
	b := newBucket(t)
	url := b.put("sales.parquet", salesFile(t, 0, 10))
	query := prepare(t, open(t, onCPU, url), totals)
	b.Proxy.SetRule(func(*http.Request) s3test.Fault { return s3test.Fault{Status: 503, Code: "SlowDown"} })
	_, err := rowsOf(t, query)
	wantError(t, err, url, "503 SlowDown", "attempts")
}

func TestAQueryThatWaitsForTheNetworkCanBeCancelled(t *testing.T) {
	b := newBucket(t)
	db := open(t, onCPU, b.put("sales.parquet", salesFile(t, 0, 10)))
	query := prepare(t, db, totals)
	for _, run := range []func(context.Context) error{
		func(ctx context.Context) error { return query.Write(ctx, io.Discard, runtime.FormatCSV) },
		func(ctx context.Context) error { _, err := db.Query(ctx, totals, nil); return err },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		b.Proxy.SetRule(func(r *http.Request) s3test.Fault {
			cancel()
			<-r.Context().Done()
			return s3test.Fault{}
		})
		if err := run(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestAnObjectThatIsReplacedMidQueryIsAnError(t *testing.T) {
	b := newBucket(t)
	groups := parquet.MaxRowsPerRowGroup(5000)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		url := b.put("sales.parquet", salesFile(t, 0, 20_000, groups))
		b.Proxy.SetRule(nil)
		query := prepare(t, open(t, options, url), "SELECT sum(id) FROM t")
		var count atomic.Int64
		replace := sync.OnceFunc(func() { b.put("sales.parquet", salesFile(t, 1, 20_000, groups)) })
		b.Proxy.SetRule(func(*http.Request) s3test.Fault {
			if count.Add(1) > 1 {
				replace()
			}
			return s3test.Fault{}
		})
		_, err := rowsOf(t, query)
		wantError(t, err, url, "changed while the query ran")
	})
}

func TestAStoreInAnotherRegionThatIgnoresConditions(t *testing.T) {
	var first atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
			return
		}
		if strings.Contains(r.Header.Get("Authorization"), "accept-encoding") {
			t.Error("a header is signed that some stores change")
		}
		r.Header.Del("If-Match")
		withETag(w, r, salesFile(t, int(first.Load()), 10))
	}))
	defer server.Close()
	for name, value := range s3test.Environment(server.URL) {
		t.Setenv(name, value)
	}
	query := prepare(t, open(t, onCPU, "s3://bucket/sales.parquet"), "SELECT sum(id) FROM t")
	if got, err := rowsOf(t, query); err != nil || got != "45" {
		t.Errorf("%s, %v", got, err)
	}
	first.Store(1)
	_, err := rowsOf(t, query)
	wantError(t, err, "changed while the query ran")
}

func TestResidentColumnsFollowTheObject(t *testing.T) {
	b := newBucket(t)
	db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory}, b.put("sales.parquet", salesFile(t, 0, 10)))
	expect(t, db, "SELECT sum(id) FROM t", "45")
	b.Proxy.Take()
	expect(t, db, "SELECT sum(id) FROM t", "45")
	if requests := b.Proxy.Take().Requests; countOf(requests, "GET") > 0 {
		t.Errorf("a second run asked for %q", requests)
	}
	b.put("sales.parquet", salesFile(t, 1, 10))
	expect(t, db, "SELECT sum(id) FROM t", "55")
}

func TestErrorsSayWhatIsMissing(t *testing.T) {
	b := newBucket(t)
	b.put("notes/readme.txt", []byte("no data"))
	for url, want := range map[string]string{
		b.URL + "/none.parquet":    "does not exist",
		b.URL + "-none/x.parquet":  "NoSuchBucket",
		b.URL + "/notes/*.parquet": "no Parquet files match",
		b.URL + "/notes":           "no Parquet files match",
	} {
		_, err := try(t, open(t, onCPU, url), "FROM t")
		wantError(t, err, url, want)
	}
	_, err := try(t, open(t, onCPU, b.URL+"/notes", t.TempDir()), "FROM t")
	wantError(t, err, "all local, or all URLs")
}

func TestNoErrorHoldsTheCredentialsOfS3(t *testing.T) {
	b := newBucket(t)
	url := b.put("sales/a.parquet", salesFile(t, 0, 10))
	check := func(url, want string) error {
		t.Helper()
		_, err := try(t, open(t, onCPU, url), "FROM t")
		wantError(t, err, want)
		for _, secret := range []string{s3test.AccessKey, s3test.SecretKey, "Signature="} {
			if strings.Contains(err.Error(), secret) {
				t.Errorf("the error has %s: %v", secret, err)
			}
		}
		return err
	}
	name := strings.TrimPrefix(url, "s3://")
	_ = check("s3://"+s3test.AccessKey+":"+s3test.SecretKey+"@"+name, "holds no credentials")
	_ = check("s3://"+s3test.AccessKey+":a/"+s3test.SecretKey+"@"+name, "holds no credentials")
	_ = check(url+"?s3_secret_access_key="+s3test.SecretKey, "holds no credentials")

	b.fail(func(*http.Request) bool { return true }) // which quotes the request's Authorization
	_ = check(b.URL+"/sales/", "400 InvalidRequest")
	b.Proxy.SetRule(nil)

	t.Setenv("AWS_SECRET_ACCESS_KEY", s3test.SecretKey+"x")
	if err := check(url, "check the AWS credentials"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the error is %v", err)
	}

	settings := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(settings, []byte("[default]\ncredential_process = echo "+s3test.SecretKey+"\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", settings)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	_ = check(url, "no AWS credentials")
}

func TestRequestsCanBeUnsigned(t *testing.T) {
	b := newBucket(t)
	t.Setenv("AWS_NO_SIGN_REQUEST", "true")
	b.fail(func(r *http.Request) bool { return r.Header.Get("Authorization") != "" })
	_, err := try(t, open(t, onCPU, b.put("sales.parquet", salesFile(t, 0, 10))), "FROM t")
	wantError(t, err, "403") // the bucket is private
}

func TestTextFiles(t *testing.T) {
	b := newBucket(t)
	var csv, lines strings.Builder
	csv.WriteString("id,note\n")
	for id := range 60_000 {
		fmt.Fprintf(&csv, "%d,a note on sale %09d\n", id, id)
		fmt.Fprintf(&lines, `{"id": %d, "note": "a note on sale %09d"}`+"\n", id, id)
	}
	b.put("text/sales.csv", []byte(csv.String()))
	b.put("sales.jsonl", []byte(lines.String()))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		must(t, db.AllowFolder(b.URL))
		for _, name := range []string{"text/sales.csv", "text/*", "sales.jsonl"} {
			expect(t, db, strings.Replace(totals, " t", " '"+b.URL+"/"+name+"'", 1), totalsOf60k)
			if requests := b.Proxy.Take().Requests; len(requests) > 30 {
				t.Errorf("%s took %d requests", name, len(requests))
			}
		}
	})
}
