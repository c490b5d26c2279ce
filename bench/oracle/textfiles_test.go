package oracle

import (
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestPublicCSVFilesReadAsInDuckDB(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "csv"), "*.csv*"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	oracle := openDuckDB(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := openGQC(t, options)
		for i, path := range paths {
			if testenv.Sampled(options) && i%4 != 2 {
				continue
			}
			want, err := oracle.Answer("FROM " + duck.Quote(path))
			must(t, err)
			checkExecutors(t, db, "FROM "+duck.Quote(path), want)
		}
	})
}

// asText has DuckDB write a suite's tables as files with a suffix, and returns a suite of those. Their decimals come back as doubles.
func (s *suite) asText(t *testing.T, suffix string) (text *suite, paths map[string]string) {
	text, paths = &suite{queries: s.queries}, map[string]string{}
	oracle, folder := openDuckDB(t), t.TempDir()
	for _, table := range workload.Tables(s.folder) {
		paths[table] = filepath.Join(folder, table+suffix)
		must(t, oracle.Execf("COPY (FROM %s) TO %s; CREATE TABLE %s AS FROM %[2]s", duck.Quote(filepath.Join(s.folder, table, "*.parquet")), duck.Quote(paths[table]), table))
	}
	for _, sql := range text.queries {
		want, err := oracle.Answer(sql)
		must(t, err)
		text.answers = append(text.answers, want)
	}
	return text, paths
}

func TestTPCHFromTextFiles(t *testing.T) {
	base := newSuite(t, workload.TPCH, 0.01, 1)
	onCluster := runtime.Options{SchedulerFile: testenv.Cluster(t, "--workers", "2", "--device", "cpu", "--memory-limit", "1GiB")}
	for _, suffix := range []string{".csv", ".csv.gz", ".jsonl"} {
		s, paths := base.asText(t, suffix)
		check := func(t *testing.T, options runtime.Options, numbers ...int) {
			db := openGQC(t, options)
			for table, path := range paths {
				db.CreateTable(table, runtime.Files(path))
			}
			for _, number := range numbers {
				s.check(t, db, number, runtime.Streaming)
				s.check(t, db, number, runtime.InMemory)
			}
		}
		t.Run(suffix, func(t *testing.T) {
			check(t, runtime.Options{Device: runtime.CPU}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 16, 18, 19, 20, 21)
			check(t, onCluster, 1, 10)
			if suffix != ".csv.gz" {
				check(t, testenv.GPU(t), 6)
			}
		})
	}
}
