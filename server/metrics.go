package server

import (
	"fmt"
	"os"
	gometrics "runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	"github.com/gqc-dev/gqc/runtime"
)

// secondsBuckets are the upper bounds of the histogram of queries' times.
var secondsBuckets = [...]float64{0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300}

// metrics has nothing of any statement's text or tables. Any number of goroutines may use it at once.
type metrics struct {
	connections, running, sentBytes atomic.Int64
	requests                        [codes.Unauthenticated + 1]atomic.Int64

	mu      sync.Mutex
	queries queryTotals
}

type queryTotals struct {
	onCPU, onGPU histogram
	// sum has the sums of the fields that are reported.
	sum runtime.Stats
}

type histogram struct {
	// within counts those in each bucket or an earlier one.
	within [len(secondsBuckets)]int64
	count  int64
	sum    float64
}

func (m *metrics) countRequest(code codes.Code) {
	if int(code) < len(m.requests) {
		m.requests[code].Add(1)
	}
}

// countQuery takes the statistics of a run that has ended, well or not.
func (m *metrics) countQuery(stats *runtime.Stats) {
	m.mu.Lock()
	defer m.mu.Unlock()
	h, sum := &m.queries.onCPU, &m.queries.sum
	if stats.Device == runtime.GPU {
		h = &m.queries.onGPU
	}
	h.count++
	h.sum += stats.Seconds
	for i, bound := range secondsBuckets {
		if stats.Seconds <= bound {
			h.within[i]++
		}
	}
	sum.Rows += stats.Rows
	sum.BytesRead += stats.BytesRead
	sum.DeviceCacheBytes += stats.DeviceCacheBytes
	sum.HostCacheBytes += stats.HostCacheBytes
	sum.SpilledBytes += stats.SpilledBytes
	sum.CompileSeconds += stats.CompileSeconds
}

// exposition is Prometheus's text format. Its client library would add to the start of every gqc command.
type exposition struct {
	strings.Builder
	name string
}

func (e *exposition) family(name, kind, help string) *exposition {
	e.name = name
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	return e
}

// sample takes what follows the family's name: any suffix, and the labels.
func (e *exposition) sample(rest string, value any) *exposition {
	fmt.Fprintf(e, "%s%s %v\n", e.name, rest, value)
	return e
}

func (e *exposition) histogram(device runtime.Device, h histogram) {
	for i, bound := range secondsBuckets {
		e.sample(fmt.Sprintf(`_bucket{device=%q,le="%g"}`, device, bound), h.within[i])
	}
	e.sample(fmt.Sprintf(`_bucket{device=%q,le="+Inf"}`, device), h.count)
	e.sample(fmt.Sprintf("_sum{device=%q}", device), h.sum)
	e.sample(fmt.Sprintf("_count{device=%q}", device), h.count)
}

func (s *Server) metricsText() string {
	m, e := &s.metrics, &exposition{}
	e.family("gqc_requests_total", "counter", "Calls that have ended, by their status.")
	for code := range m.requests {
		e.sample(fmt.Sprintf("{code=%q}", codes.Code(code)), m.requests[code].Load())
	}
	e.family("gqc_connections", "gauge", "Open connections.").sample("", m.connections.Load())
	e.family("gqc_sessions", "gauge", "Sessions.").sample("", s.sessions.count())
	e.family("gqc_queries_running", "gauge", "Queries that are running or sending their rows.").sample("", m.running.Load())
	e.family("gqc_sent_bytes_total", "counter", "Results that were sent.").sample("", m.sentBytes.Load())

	m.mu.Lock()
	queries := m.queries
	m.mu.Unlock()
	e.family("gqc_query_seconds", "histogram", "The time to run a query and send its rows.")
	e.histogram(runtime.CPU, queries.onCPU)
	e.histogram(runtime.GPU, queries.onGPU)
	sum := queries.sum
	e.family("gqc_rows_total", "counter", "Rows of results.").sample("", sum.Rows)
	e.family("gqc_scanned_bytes_total", "counter", "What scans read, by where it was.").
		sample(`{from="files"}`, sum.BytesRead).sample(`{from="host"}`, sum.HostCacheBytes).sample(`{from="device"}`, sum.DeviceCacheBytes)
	e.family("gqc_spilled_bytes_total", "counter", "Rows that left a device for want of room.").sample("", sum.SpilledBytes)
	e.family("gqc_compile_seconds_total", "counter", "The time spent on compiling and loading kernels.").sample("", sum.CompileSeconds)

	held := s.db.Engine().Status()
	e.family("gqc_memory_bytes", "gauge", "What counts against the memory limits, resident columns included.").
		sample(`{kind="host"}`, held.HostBytes).sample(`{kind="device"}`, held.DeviceBytes)
	e.family("gqc_memory_limit_bytes", "gauge", "The memory limits.").
		sample(`{kind="host"}`, held.HostLimit).sample(`{kind="device"}`, held.DeviceLimit)
	e.process()
	return e.String()
}

func (e *exposition) process() {
	samples := []gometrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/sched/goroutines:goroutines"}}
	gometrics.Read(samples)
	e.family("go_gc_heap_live_bytes", "gauge", "What Go's last collection found in use.").sample("", samples[0].Value.Uint64())
	e.family("go_goroutines", "gauge", "Goroutines.").sample("", samples[1].Value.Uint64())
	pages, _ := os.ReadFile("/proc/self/statm") // only Linux has it
	if counts := strings.Fields(string(pages)); len(counts) > 1 {
		resident, _ := strconv.ParseInt(counts[1], 10, 64)
		e.family("process_resident_memory_bytes", "gauge", "The process's resident memory.").sample("", resident*int64(os.Getpagesize()))
	}
}
