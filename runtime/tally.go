package runtime

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/exchange"
)

// tally gathers the statistics of a query's tasks.
type tally struct {
	mu     sync.Mutex
	tasks  []Stats
	shares []WorkerStats
}

func (t *tally) add(worker string, task *exchange.Task, report exchange.Report, stats Stats) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tasks = append(t.tasks, stats)
	i, known := slices.BinarySearchFunc(t.shares, worker, func(w WorkerStats, name string) int { return cmp.Compare(w.Name, name) })
	if !known {
		t.shares = slices.Insert(t.shares, i, WorkerStats{Name: worker})
	}
	w := &t.shares[i]
	w.Device, w.DeviceReason, w.Tasks = stats.Device, stats.DeviceReason, w.Tasks+1
	if w.LargestTableRows = max(w.LargestTableRows, report.TableRows); len(task.Files) > 0 {
		w.RowsScanned, w.BytesRead = w.RowsScanned+report.Rows, w.BytesRead+stats.BytesRead
	}
}

func (t *tally) bytesRead() (total int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.shares {
		total += w.BytesRead
	}
	return total
}

// total adds the tasks to the client's own statistics. The device is the GPU if every task had one.
func (t *tally) total(s Stats, outcome exchange.Outcome) Stats {
	s.Workers, s.Shares, s.RowGroupsRead = len(t.shares), t.shares, 0
	s.ExchangedBytes, s.BroadcastJoins, s.PartitionedJoins = outcome.ExchangedBytes, outcome.BroadcastJoins, outcome.PartitionedJoins
	for _, task := range t.tasks {
		s.CompileSeconds += task.CompileSeconds
		s.BytesRead += task.BytesRead
		s.RowGroupsRead += task.RowGroupsRead
		s.RowGroupsSkipped += task.RowGroupsSkipped
		s.Pieces += task.Pieces
		s.HostDecodedBytes += task.HostDecodedBytes
		s.KernelLaunches += task.KernelLaunches
		s.KernelsReemitted += task.KernelsReemitted
		s.SpilledBytes += task.SpilledBytes
		s.DiskBytes += task.DiskBytes
		s.PeakDeviceBytes, s.PeakHostBytes = max(s.PeakDeviceBytes, task.PeakDeviceBytes), max(s.PeakHostBytes, task.PeakHostBytes)
		s.FellBack = s.FellBack || task.FellBack
	}
	if s.DeviceReason != "" {
		return s
	}
	var reasons []string
	for _, w := range t.shares {
		reasons = append(reasons, w.Name+": "+w.DeviceReason)
	}
	s.DeviceReason = cmp.Or(strings.Join(reasons, "; "), "no worker had anything to do")
	if len(t.tasks) > 0 && !slices.ContainsFunc(t.tasks, func(task Stats) bool { return task.Device == CPU }) {
		s.Device = GPU
	}
	return s
}
