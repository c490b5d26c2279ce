package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/exchange"
)

// Usage is what a run took. runtime.Stats explains the fields.
type Usage struct {
	OnGPU        bool
	DeviceReason string
	FellBack     bool

	Rows, FilesOpened int64
	Work              Work
	Pipelines         []PipelineUsage

	// These are set if the query ran as tasks.
	Spread  *exchange.Outcome
	Workers []WorkerUsage
}

// Work is the part of a Usage that adds up over tasks.
type Work struct {
	CompileTime                         time.Duration
	BytesRead, HostDecodedBytes, Pieces int64
	DeviceCacheBytes, HostCacheBytes    int64
	RowGroupsRead, RowGroupsSkipped     int64
	RowsSkipped, IndexBytesRead         int64
	KernelLaunches, KernelsReemitted    int64
	SpilledBytes, DiskBytes             int64
	PeakDeviceBytes, PeakHostBytes      int64
}

func (w *Work) add(task Work) {
	w.CompileTime += task.CompileTime
	w.BytesRead += task.BytesRead
	w.HostDecodedBytes += task.HostDecodedBytes
	w.Pieces += task.Pieces
	w.DeviceCacheBytes += task.DeviceCacheBytes
	w.HostCacheBytes += task.HostCacheBytes
	w.RowGroupsRead += task.RowGroupsRead
	w.RowGroupsSkipped += task.RowGroupsSkipped
	w.RowsSkipped += task.RowsSkipped
	w.IndexBytesRead += task.IndexBytesRead
	w.KernelLaunches += task.KernelLaunches
	w.KernelsReemitted += task.KernelsReemitted
	w.SpilledBytes += task.SpilledBytes
	w.DiskBytes += task.DiskBytes
	w.PeakDeviceBytes = max(w.PeakDeviceBytes, task.PeakDeviceBytes)
	w.PeakHostBytes = max(w.PeakHostBytes, task.PeakHostBytes)
}

// PipelineUsage is one pipeline's part.
type PipelineUsage struct {
	RowsIn, RowsOut int64
	Time            time.Duration
}

// WorkerUsage is one GPU's or worker's part.
type WorkerUsage struct {
	Name                                     string
	OnGPU                                    bool
	DeviceReason                             string
	Tasks                                    int
	RowsScanned, BytesRead, LargestTableRows int64
}

// Usage is for a run that has been started, and is not yet done.
func (x *Execution) Usage() Usage {
	j := x.Job
	if x.delegated != nil {
		u := *x.delegated
		u.Work.PeakHostBytes += j.Host.Peak()
		return u
	}
	u := Usage{
		OnGPU: x.placement.GPU != nil, DeviceReason: x.placement.Reason, FellBack: x.placement.FellBack,
		Rows: j.Result.Rows, Work: x.work(), Spread: x.outcome,
	}
	for i, p := range j.Profile.Pipelines {
		u.Pipelines = append(u.Pipelines, PipelineUsage{RowsIn: p.Rows, Time: p.Time})
		if sink := j.Query.Pipelines[i].Sink(); sink != nil {
			u.Pipelines[i].RowsOut = j.Profile.StateRows[sink.ID]
		}
	}
	for _, table := range j.Tables {
		u.FilesOpened += int64(len(table.Files))
	}
	if x.outcome != nil {
		x.Tasks.addTo(&u)
	}
	return u
}

func (x *Execution) work() Work {
	j, c := x.Job, &x.Job.Counters
	w := Work{
		CompileTime: time.Duration(c.CompileNanos.Load()),
		BytesRead:   c.BytesRead.Load(), HostDecodedBytes: c.HostDecodedBytes.Load(), Pieces: c.Pieces.Load(),
		DeviceCacheBytes: c.DeviceCacheBytes.Load(), HostCacheBytes: c.HostCacheBytes.Load(),
		RowGroupsRead: c.RowGroupsRead.Load(), RowGroupsSkipped: c.RowGroupsSkipped.Load(),
		RowsSkipped: c.RowsSkipped.Load(), IndexBytesRead: c.IndexBytesRead.Load(),
		KernelLaunches: c.KernelLaunches.Load(), KernelsReemitted: c.KernelsReemitted.Load(),
		SpilledBytes: c.SpilledBytes.Load(), PeakHostBytes: j.Host.PeakWithCaches(),
	}
	if j.Store.Account == j.Host { // else the store is the client's
		w.DiskBytes = j.Store.Written.Load()
	}
	if x.placement.GPU != nil {
		w.PeakDeviceBytes = j.Device.PeakWithCaches()
	}
	return w
}

// BytesRead counts the query's own and those of its tasks. It may be called while the query runs.
func (x *Execution) BytesRead() int64 {
	if delegate := x.delegate.Load(); delegate != nil {
		return delegate.BytesRead()
	}
	x.Tasks.mu.Lock()
	defer x.Tasks.mu.Unlock()
	total := x.Job.Counters.BytesRead.Load()
	for _, bytes := range x.Tasks.progress {
		total += bytes.Load()
	}
	return total
}

// TaskLog adds up the usage of a query's tasks. Goroutines may share it.
type TaskLog struct {
	mu              sync.Mutex
	work            Work
	workers         []WorkerUsage // by name
	anyCPU, anyFell bool
	progress        map[string]*atomic.Int64
}

// Follow takes the count of the bytes that a worker's latest task has read.
func (l *TaskLog) Follow(worker string, bytesRead *atomic.Int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.progress == nil {
		l.progress = map[string]*atomic.Int64{}
	}
	l.progress[worker] = bytesRead
}

// Add takes a worker's task once that has ended.
func (l *TaskLog) Add(worker string, report exchange.Report, usage Usage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.work.add(usage.Work)
	l.anyCPU = l.anyCPU || !usage.OnGPU
	l.anyFell = l.anyFell || usage.FellBack
	l.workers = append(l.workers, WorkerUsage{
		Name: worker, OnGPU: usage.OnGPU, DeviceReason: usage.DeviceReason, Tasks: report.Stages,
		RowsScanned: report.RowsScanned, BytesRead: usage.Work.BytesRead, LargestTableRows: report.TableRows,
	})
	slices.SortFunc(l.workers, func(a, b WorkerUsage) int { return cmp.Compare(a.Name, b.Name) })
}

// addTo completes the client's own usage. A cluster's client has no device, and counts as a GPU if every task had one.
func (l *TaskLog) addTo(u *Usage) {
	u.Work.add(l.work)
	u.Workers, u.FellBack = l.workers, u.FellBack || l.anyFell
	if u.DeviceReason != "" {
		return
	}
	var reasons []string
	for _, w := range l.workers {
		reasons = append(reasons, w.Name+": "+w.DeviceReason)
	}
	u.DeviceReason = cmp.Or(strings.Join(reasons, "; "), "no worker had anything to do")
	u.OnGPU = len(l.workers) > 0 && !l.anyCPU
}
