package remote_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/store/web"
)

func serveUntrusted(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

// serve returns the URL of an HTTPS server that this process trusts.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := serveUntrusted(t, handler)
	trusted := x509.NewCertPool()
	trusted.AddCert(server.Certificate())
	usual := web.Transport
	t.Cleanup(func() { web.Transport = usual })
	web.Transport = web.NewTransport(&tls.Config{RootCAs: trusted})
	return server.URL
}

func withETag(w http.ResponseWriter, r *http.Request, content []byte) {
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// withTime names a version by a time in the past, which differs for each content.
func withTime(w http.ResponseWriter, r *http.Request, content []byte) {
	sum := sha256.Sum256(content)
	http.ServeContent(w, r, "", time.Unix(1e9+int64(sum[0])<<8+int64(sum[1]), 0), bytes.NewReader(content))
}

type serving func(http.ResponseWriter, *http.Request, []byte)

func TestEachKindOfWebServer(t *testing.T) {
	file := salesFile(t, 0, 60_000, smallPages...)
	for name, kind := range map[string]struct {
		serve        serving
		mostRequests int64
	}{
		"ETags": {withETag, 8},
		"times": {withTime, 8},
		"no versions": {func(w http.ResponseWriter, r *http.Request, content []byte) {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		}, 2},
		"no ranges": {func(w http.ResponseWriter, _ *http.Request, content []byte) { _, _ = w.Write(content) }, 1},
		"always compressed": {func(w http.ResponseWriter, _ *http.Request, content []byte) {
			w.Header().Set("Content-Encoding", "gzip")
			compressed := gzip.NewWriter(w)
			_, _ = compressed.Write(content)
			_ = compressed.Close()
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				kind.serve(w, r, file)
			})
			testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
				expect(t, open(t, options, url+"/sales.parquet"), totals, totalsOf60k)
				if count := requests.Swap(0); count > kind.mostRequests {
					t.Errorf("it took %d requests", count)
				}
			})
		})
	}
}

func TestAWebServerThatFailsForAWhile(t *testing.T) {
	file := salesFile(t, 0, 60_000, smallPages...)
	for _, takesRanges := range []bool{true, false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !takesRanges {
				r.Header.Del("Range")
			}
			withETag(w, r, file)
		}))
		defer server.Close()
		proxy := s3test.NewProxy(server.URL)
		defer proxy.Close()
		proxy.SetRule(s3test.Unreliable(2))
		for range 6 {
			expect(t, open(t, onCPU, proxy.URL+"/sales.parquet"), totals, totalsOf60k)
		}
	}
}

func TestAWebFileThatIsReplacedMidQueryIsAnError(t *testing.T) {
	for _, serveOne := range []serving{withETag, withTime} {
		var first atomic.Int64
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("If-Match")
			serveOne(w, r, salesFile(t, int(first.Load()), 10))
		})
		query := prepare(t, open(t, onCPU, url+"/sales.parquet"), totals)
		first.Store(1)
		_, err := rowsOf(t, query)
		wantError(t, err, "changed while the query ran")
	}
}

func TestWhatAWebServerCannotGive(t *testing.T) {
	untrusted := serveUntrusted(t, http.NotFound).URL
	_, err := try(t, open(t, onCPU, untrusted+"/a.parquet"), "FROM t")
	wantError(t, err, "certificate")

	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/down.parquet":
			http.Redirect(w, r, plain.URL, http.StatusFound)
		case "/loop.parquet":
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	for name, want := range map[string]string{"a": "404", "*": "cannot be listed", "down": "not HTTPS", "loop": "too often"} {
		_, err := try(t, open(t, onCPU, url+"/"+name+".parquet"), "FROM t")
		wantError(t, err, url, want)
	}
	wantError(t, prepare(t, open(t, onCPU), "SELECT 1").WriteFile(t.Context(), url+"/a.csv"), "only s3:// can be written")
}

func TestAPresignedURL(t *testing.T) {
	b := newBucket(t)
	signed, err := b.Server.Presign(t.Context(), b.put("sales.parquet", salesFile(t, 0, 10)))
	must(t, err)
	expect(t, open(t, onCPU, signed), "SELECT sum(id) FROM t", "45")
}

func TestAUserAndAQueryReachOnlyTheServer(t *testing.T) {
	const secret = "S3CRET"
	var status atomic.Int64
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if heard := fmt.Sprint(r.Header); strings.Contains(heard, secret) {
			t.Errorf("the target of a redirect was sent %s", heard)
		}
		withETag(w, r, []byte("id\n100\n"))
	})
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case status.Load() != 0 || password != secret || r.FormValue("key") != "a/"+secret+".x":
			http.Error(w, r.RequestURI, int(max(status.Load(), http.StatusForbidden)))
		case r.FormValue("id") == "moved":
			http.Redirect(w, r, elsewhere+"/a.csv", http.StatusFound)
		default:
			withETag(w, r, []byte("id\n"+r.FormValue("id")+"\n"))
		}
	})
	url := func(id string) string {
		return "'" + strings.Replace(base, "://", "://me:"+secret+"@", 1) + "/sales.csv?id=" + id + "&key=a/" + secret + ".x'"
	}
	db := open(t, onCPU)
	must(t, db.AllowFolder(base))
	must(t, db.AllowFolder(elsewhere))
	expect(t, db, "SELECT sales.id, b.id FROM "+url("1")+", "+url("2")+" b", "1,2")
	expect(t, db, "SELECT sum(id) FROM read_csv(["+url("1")+", "+url("2")+", "+url("moved")+"])", "103")

	said := func(sql string) string {
		rows, err := try(t, db, sql)
		return fmt.Sprint(rows, err)
	}
	query := prepare(t, db, "FROM "+url("1"))
	texts := []string{said("EXPLAIN FROM " + url("1")), said("SELECT absent FROM " + url("1")), said("FROM " + url("1") + " WHERE"), said("SELECT id // 0 + error('x') FROM " + url("1"))}
	for _, code := range []int64{http.StatusNotFound, http.StatusServiceUnavailable} {
		status.Store(code)
		_, err := rowsOf(t, query)
		texts = append(texts, fmt.Sprint(err), said("FROM "+url("1")))
	}
	texts = append(texts, fmt.Sprint(db.AllowFolder(strings.Trim(url("1"), "'"))))
	for _, text := range texts {
		if strings.Contains(text, secret) || text == "<nil>" {
			t.Errorf("it said %s", text)
		}
	}
}

func TestUntrustedSQLReachesOnlyTheURLsThatAreAllowed(t *testing.T) {
	b := newBucket(t)
	file := salesFile(t, 1, 1)
	b.put("open/a.parquet", file)
	b.put("open-not/a.parquet", file)
	other := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was asked for %s", r.URL) })
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.RequestURI {
		case "/open/a.parquet":
			withETag(w, r, file)
		case "/open/near.parquet", "/open/up.parquet", "/open/away.parquet":
			targets := map[string]string{"near": "a.parquet", "up": "../a.parquet", "away": other + "/open/a.parquet"}
			w.Header().Set("Location", targets[strings.TrimSuffix(r.URL.Path[len("/open/"):], ".parquet")])
			w.WriteHeader(http.StatusFound)
		default:
			t.Errorf("the server was asked for %s", r.RequestURI)
		}
	})
	db := open(t, onCPU)
	refused := func(urls ...string) {
		t.Helper()
		for _, url := range urls {
			if _, err := try(t, db, "FROM '"+url+"'"); !errors.Is(err, fs.ErrPermission) {
				t.Errorf("%s gave %v", url, err)
			}
		}
	}
	must(t, db.AllowFolder(t.TempDir()))
	refused(b.URL+"/open/a.parquet", site+"/open/a.parquet")
	must(t, db.AllowFolder(b.URL+"/open"))
	must(t, db.AllowFolder(site+"/open/"))
	refused(b.URL, b.URL+"/open-not/a.parquet", b.URL+"/open*/a.parquet", b.URL+"/**", b.URL+"/open/../open-not/a.parquet", b.URL+"0/open/a.parquet")
	if requests := b.Proxy.Take().Requests; len(requests) > 0 {
		t.Errorf("S3 was asked for %q", requests)
	}
	refused(b.URL+"/open/*/../../open-not/a.parquet", other+"/open/a.parquet", strings.Replace(other, "://", "://"+site[len("https://"):]+"@", 1)+"/open/a.parquet")
	_, err := try(t, db, "FROM '"+b.URL+"/open/{x,..}/open-not/a.parquet'")
	wantError(t, err, "files match")
	for _, path := range []string{
		"/a", "/open-not/a", "/open/../a", "/open/%2e%2E/a", "/open/..%2fa", "/open/%252e%252e/a", `/open/..\a`, "/open/..;/a", "/open%2f../a", "/open/up", "/open/away",
	} {
		refused(site + path + ".parquet")
	}
	for _, url := range []string{b.URL + "/open", b.URL + "/open/*.parquet", site + "/open/a.parquet", site + "/open/near.parquet"} {
		expect(t, db, "SELECT id FROM '"+url+"'", "1")
	}
	if requests := b.Proxy.Take().Requests; countOf(requests, "/open")+countOf(requests, "prefix=open%2F") != len(requests) {
		t.Errorf("S3 was asked for %q", requests)
	}
}

func TestAnS3EndpointWithItsOwnCertificate(t *testing.T) {
	server := serveUntrusted(t, func(w http.ResponseWriter, r *http.Request) { withETag(w, r, salesFile(t, 0, 10)) })
	for name, value := range s3test.Environment(server.URL) {
		t.Setenv(name, value)
	}
	db := open(t, onCPU, "s3://bucket/sales.parquet")
	_, err := try(t, db, "FROM t")
	wantError(t, err, "certificate")
	bundle := filepath.Join(t.TempDir(), "bundle.pem")
	must(t, os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	t.Setenv("AWS_CA_BUNDLE", bundle)
	expect(t, db, "SELECT sum(id) FROM t", "45")
}
