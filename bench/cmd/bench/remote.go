package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/s3test"
)

// remoteBench runs a gqc binary on tables in a MinIO of its own, behind a proxy that delays each request.
type remoteBench struct {
	data    dataFlags
	latency time.Duration
	runs    int

	// program is the binary and its flags.
	program []string
	proxy   *s3test.Proxy
}

func remoteCommand() *cobra.Command {
	var b remoteBench
	cmd := &cobra.Command{
		Use: "remote GQC [FLAG...]", Short: "Answer TPC-H from MinIO with a gqc binary, with and without added latency", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			b.program = args
			return b.run(cmd.Context())
		},
	}
	b.data.add(cmd, 1)
	cmd.Flags().DurationVar(&b.latency, "latency", 30*time.Millisecond, "what is added to every request")
	cmd.Flags().IntVar(&b.runs, "runs", 3, "how many processes run each query, of which the fastest counts")
	return cmd
}

func (b *remoteBench) run(ctx context.Context) error {
	folder, err := b.data.tables()
	if err != nil {
		return err
	}
	server, err := s3test.Start()
	if err != nil {
		return err
	}
	defer server.Stop()
	bucket, err := upload(ctx, server, folder)
	if err != nil {
		return err
	}
	b.proxy = s3test.NewProxy(server.URL)
	defer b.proxy.Close()
	db, err := duck.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	if err := workload.Attach(db, folder, "VIEW"); err != nil {
		return err
	}
	queries, err := b.data.benchmark.Queries(db)
	if err != nil {
		return err
	}
	fmt.Printf("| Query | Local, s | S3, s | With %v, s | More, s | Requests | Fetched, MB | Read locally, MB | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n", b.latency)
	for i, sql := range queries {
		want, err := db.Answer(sql)
		if err == nil {
			err = b.compare(fmt.Sprint("Q", i+1), sql, want, folder, bucket+"/tables")
		}
		if err != nil {
			return fmt.Errorf("query %d: %w", i+1, err)
		}
	}
	return nil
}

// upload copies the very files that are read locally into a new bucket's folder "tables".
func upload(ctx context.Context, server *s3test.Server, folder string) (bucket string, err error) {
	bucket, err = server.NewBucket(ctx)
	if err != nil {
		return "", err
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*", "*.parquet"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err == nil {
			err = server.Put(ctx, bucket+"/tables"+filepath.ToSlash(file[len(folder):]), content)
		}
		if err != nil {
			return "", err
		}
	}
	return bucket, nil
}

// remoteRun is one process, from its start to its end.
type remoteRun struct {
	seconds float64
	// bytesRead is what it says that it read of pages and indexes.
	bytesRead int64
	traffic   s3test.Traffic
}

// compare takes the three cases in turn, so that a busy moment slows them alike.
func (b *remoteBench) compare(name, sql string, want answer.Answer, folder, url string) error {
	cases := []struct {
		data    string
		latency time.Duration
	}{{folder, 0}, {url, 0}, {url, b.latency}}
	best := make([]remoteRun, len(cases))
	for range b.runs {
		for i, c := range cases {
			run, err := b.measure(sql, want, c.data, c.latency)
			if err != nil {
				return err
			}
			if best[i].seconds == 0 || run.seconds < best[i].seconds {
				best[i] = run
			}
		}
	}
	local, near, far := best[0], best[1], best[2]
	fetched, read := float64(far.traffic.Bytes)/1e6, float64(local.bytesRead)/1e6
	fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %d | %.1f | %.1f | %.2f |\n",
		name, local.seconds, near.seconds, far.seconds, far.seconds-near.seconds, len(far.traffic.Requests), fetched, read, fetched/read)
	return nil
}

func (b *remoteBench) measure(sql string, want answer.Answer, data string, latency time.Duration) (remoteRun, error) {
	b.proxy.SetRule(func(*http.Request) s3test.Fault { return s3test.Fault{Delay: latency} })
	b.proxy.Take()
	cmd := exec.Command(b.program[0], append([]string{"run", "--data", data, "--format", "csv", "--stats", sql}, b.program[1:]...)...)
	cmd.Env = os.Environ()
	for name, value := range s3test.Environment(b.proxy.URL) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	start := time.Now()
	outcomes, err := runProgram(cmd)
	if err != nil {
		return remoteRun{}, err
	}
	stats := outcomes[0].stats
	run := remoteRun{seconds: time.Since(start).Seconds(), bytesRead: stats.BytesRead + stats.IndexBytesRead, traffic: b.proxy.Take()}
	return run, answer.Answer{Types: want.Types, Rows: outcomes[0].rows}.Check(want)
}
