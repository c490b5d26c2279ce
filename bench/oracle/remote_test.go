package oracle

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/s3test"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/remote"
)

// TPC-H is written to MinIO and answered from there, through a proxy that throttles, fails and cuts requests.
func TestTPCHOnS3(t *testing.T) {
	b := s3test.NewBucket(t)
	t.Cleanup(s3test.StopShared)
	b.Proxy.SetRule(s3test.Unreliable(10))
	s := newSuite(t, workload.TPCH, 0.02, 3) // as in TestTPCH, whose kernels it shares
	local := s.open(t, runtime.Options{Device: runtime.CPU})
	layouts := map[string]runtime.DataSet{"lineitem": {PartitionBy: []string{"l_shipmode"}}, "orders": {MaxFileSize: 400 << 10}}
	urls := map[string]string{}
	for _, table := range workload.Tables(s.folder) {
		query, err := local.Query(t.Context(), "FROM "+table, nil)
		must(t, err)
		urls[table] = b.URL + "/" + table
		if layout, isDataSet := layouts[table]; isDataSet {
			must(t, query.WriteDataSet(t.Context(), urls[table], layout))
		} else {
			urls[table] += ".parquet"
			must(t, query.WriteFile(t.Context(), urls[table]))
		}
	}
	open := func(t *testing.T, options runtime.Options) *gqc.Context {
		db := openGQC(t, options)
		for table, url := range urls {
			db.CreateTable(table, runtime.Parquet(url))
		}
		return db
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		for number := 1; number <= 22; number++ {
			if !testenv.Sampled(options) || number == 3 {
				s.check(t, db, number, runtime.Streaming)
				s.check(t, db, number, runtime.InMemory)
			}
		}
	})
	if faults := b.Proxy.Take().Faults; faults < 100 {
		t.Errorf("there were only %d faults", faults)
	}

	t.Run("cluster", func(t *testing.T) {
		options := runtime.Options{SchedulerFile: testenv.Cluster(t, "--workers", "2", "--device", "cpu")}
		// The workers keep the credentials that they were started with, and a proxy that the client does not use.
		own := s3test.NewProxy(b.Server.URL)
		defer own.Close()
		t.Setenv("AWS_ENDPOINT_URL", own.URL)
		db := open(t, options)
		for _, number := range []int{1, 5, 18} {
			checkShared(t, s.check(t, db, number, runtime.Streaming), 2, runtime.CPU)
		}
		var sentByClient atomic.Bool
		own.SetRule(func(r *http.Request) s3test.Fault {
			if r.Method == http.MethodPut && r.ContentLength > 4<<10 {
				sentByClient.Store(true)
			}
			return s3test.Fault{}
		})
		query, err := db.Query(t.Context(), "FROM lineitem", nil)
		must(t, err)
		must(t, query.WriteDataSet(t.Context(), b.URL+"/again", runtime.DataSet{PartitionBy: []string{"l_returnflag"}}))
		db.CreateTable("lineitem", runtime.Parquet(b.URL+"/again"))
		s.check(t, db, 1, runtime.InMemory)
		if staged, err := b.Server.Keys(t.Context(), b.URL+"/again/.gqc"); err != nil || len(staged) > 0 || sentByClient.Load() {
			t.Errorf("the stage has %q, %v; the client sent rows: %v", staged, err, sentByClient.Load())
		}
		checkSecretsStayHere(t, db, b, urls["nation"])
	})
}

func checkSecretsStayHere(t *testing.T, db *gqc.Context, b *s3test.Bucket, url string) {
	signed, err := b.Server.Presign(t.Context(), url)
	must(t, err)
	db.CreateTable("signed", runtime.Parquet(signed))
	query, err := db.Query(t.Context(), "FROM signed", nil)
	must(t, err)
	said := fmt.Sprint(query.Write(t.Context(), io.Discard, runtime.FormatCSV))
	if !strings.Contains(said, "sends to no worker") || strings.Contains(said, s3test.AccessKey) {
		t.Errorf("the error is %s", said)
	}
}
