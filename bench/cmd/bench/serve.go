package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
)

// serveBench measures a gqc serve from another process, as its clients see it.
type serveBench struct {
	data     dataFlags
	clients  int
	duration time.Duration

	address, metricsURL, token string
	queries                    []knownQuery
	// large and medium are checked by their sums.
	large, medium knownQuery
}

type knownQuery struct {
	sql  string
	want answer.Answer
}

func serveCommand() *cobra.Command {
	var b serveBench
	cmd := &cobra.Command{
		Use: "serve GQC [FLAG...]", Short: "Start a gqc binary's server on TPC-H, and time a round trip, a large result and many clients", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return b.run(cmd.Context(), args) },
	}
	b.data.add(cmd, 1)
	cmd.Flags().IntVar(&b.clients, "clients", 32, "how many send mixed queries at once")
	cmd.Flags().DurationVar(&b.duration, "duration", 3*time.Minute, "for how long they do")
	return cmd
}

func (b *serveBench) run(ctx context.Context, program []string) (err error) {
	folder, err := b.data.tables()
	if err != nil {
		return err
	}
	if err := b.askDuckDB(folder); err != nil {
		return err
	}
	stop, err := b.startServer(program, folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	c, err := b.connect()
	if err != nil {
		return err
	}
	defer c.Close()
	for i, q := range b.queries {
		if err := c.check(ctx, q, c.byFlightSQL); err != nil {
			return fmt.Errorf("query %d: %w", i+1, err)
		}
	}
	seen, err := b.metrics()
	if err != nil {
		return err
	}
	fmt.Printf("TPC-H, SF%g, on the loopback address. Of the first runs %.0f were on a GPU and %.0f on the CPU. Every answer is checked.\n\n",
		b.data.scale, seen[`gqc_query_seconds_count{device="gpu"}`], seen[`gqc_query_seconds_count{device="cpu"}`])
	for _, step := range []func(context.Context, *flightClient) error{b.timeRoundTrips, b.timeLargeResult, b.crowd} {
		if err := step(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

const lineColumns = "l_orderkey, l_partkey, l_suppkey, l_quantity, l_extendedprice, l_shipdate, l_shipmode, l_comment"

func (b *serveBench) askDuckDB(folder string) error {
	db, err := duck.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	if err := workload.Attach(db, folder, "VIEW"); err != nil {
		return err
	}
	queries, err := b.data.benchmark.Queries(db)
	b.large.sql = "SELECT " + lineColumns + " FROM lineitem"
	b.medium.sql = b.large.sql + " WHERE l_orderkey < 200000"
	for _, sql := range queries {
		want, problem := db.Answer(sql)
		b.queries, err = append(b.queries, knownQuery{sql, want}), errors.Join(err, problem)
	}
	for _, q := range []*knownQuery{&b.large, &b.medium} {
		want, problem := db.Answer("SELECT count(*), sum(l_orderkey), sum(strlen(l_comment)) FROM (" + q.sql + ")")
		q.want, err = want, errors.Join(err, problem)
	}
	return err
}

// startServer returns once it is ready. stop fails unless it drains and ends well.
func (b *serveBench) startServer(program []string, folder string) (stop func() error, err error) {
	private, err := os.MkdirTemp("", "gqc-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	tokenFile := filepath.Join(private, "token")
	cmd := exec.Command(program[0], append([]string{
		"serve", "--data", folder, "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0", "--token-file", tokenFile,
	}, program[1:]...)...)
	said, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var log string
	for lines := bufio.NewScanner(said); b.address == "" && lines.Scan(); log += lines.Text() + "\n" {
		if _, url, found := strings.Cut(lines.Text(), "metrics at "); found {
			b.metricsURL = url
		}
		_, b.address, _ = strings.Cut(lines.Text(), "serving at grpc://")
	}
	go io.Copy(os.Stderr, said) //nolint:errcheck // it ends with the server
	stop = func() error { return errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()) }
	token, err := os.ReadFile(tokenFile)
	if err != nil || b.address == "" {
		return nil, errors.Join(fmt.Errorf("the server did not start:\n%s", log), stop())
	}
	b.token = strings.TrimSpace(string(token))
	return stop, nil
}

// metrics returns each sample by its name and labels.
func (b *serveBench) metrics() (map[string]float64, error) {
	request, err := http.NewRequest(http.MethodGet, b.metricsURL, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+b.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	samples := map[string]float64{}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, value, _ := strings.Cut(lines.Text(), " ")
		samples[name], _ = strconv.ParseFloat(value, 64) // a comment has none
	}
	return samples, lines.Err()
}

func (b *serveBench) timeRoundTrips(ctx context.Context, c *flightClient) error {
	fmt.Println("| Warm, ms | Median | 99th percentile | Mean | Of that, the query's run |\n|---|--:|--:|--:|--:|")
	tiny := knownQuery{"SELECT count(*) FROM region WHERE r_regionkey > 1", answer.Answer{Types: []string{"BIGINT"}, Rows: []string{"3"}}}
	for _, test := range []struct {
		name  string
		query knownQuery
		ask   func(context.Context, string) (*flight.Reader, error)
	}{
		{"Q6, in Flight SQL's two calls", b.queries[5], c.byFlightSQL}, {"Q6, as a plain ticket", b.queries[5], c.byPlainTicket},
		{"A count of five rows, in two calls", tiny, c.byFlightSQL}, {"A count of five rows, as a plain ticket", tiny, c.byPlainTicket},
	} {
		before, err := b.metrics()
		if err != nil {
			return err
		}
		var times []time.Duration
		start := time.Now()
		for time.Since(start) < 2*time.Second {
			sent := time.Now()
			if err := c.check(ctx, test.query, test.ask); err != nil {
				return fmt.Errorf("%s: %w", test.name, err)
			}
			times = append(times, time.Since(sent))
		}
		count, total := float64(len(times)), time.Since(start)
		after, err := b.metrics()
		if err != nil {
			return err
		}
		var running float64
		for _, name := range []string{`gqc_query_seconds_sum{device="cpu"}`, `gqc_query_seconds_sum{device="gpu"}`} {
			running += after[name] - before[name]
		}
		slices.Sort(times)
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", test.name, ms(times[len(times)/2]), ms(times[len(times)*99/100]), ms(total)/count, 1000*running/count)
	}
	return nil
}

func (b *serveBench) timeLargeResult(ctx context.Context, c *flightClient) error {
	// With a heap of a few megabytes, the client would spend the time on collecting its garbage.
	defer runtime.KeepAlive(make([]byte, 256<<20))
	fmt.Println("\n| Eight columns of lineitem | GB | Seconds | GB/s |\n|---|--:|--:|--:|")
	for _, name := range []string{"First run", "Second", "Third", "Fourth"} {
		start := time.Now()
		bytes, err := c.checkSums(ctx, b.large, c.byFlightSQL)
		if err != nil {
			return err
		}
		seconds := time.Since(start).Seconds()
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", name, float64(bytes)/1e9, seconds, float64(bytes)/1e9/seconds)
	}
	return nil
}
