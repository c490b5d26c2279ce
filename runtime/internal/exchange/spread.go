package exchange

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Workers is the GPUs of this process, or a cluster.
type Workers interface {
	// Start runs a task on each worker that there is by now. divide makes them, given their number.
	Start(ctx context.Context, divide func(workers int) []*Task) (Attempt, error)
}

// Attempt is a query's tasks at work.
type Attempt interface {
	// Next waits for more of a worker's rows of the result. It fails once any task has.
	Next(worker int) (Delivery, error)
	// End stops the tasks that are still running. If it is to wait, it returns their reports.
	End(waits bool) []Report
}

// ErrLost is wrapped by the error of an attempt that has lost a worker, and so is worth another.
var ErrLost = errors.New("a worker was lost")

// Outcome is how a query was spread.
type Outcome struct {
	// ExchangedBytes counts all the rows that went from one worker to another, or between a worker and the client.
	ExchangedBytes                   int64
	BroadcastJoins, PartitionedJoins int
	// Written is the files that workers wrote in place of rows of the result.
	Written []output.Written
}

// Spread runs a job as tasks, and delivers its rows. A table of more than broadcastLimit bytes is partitioned.
func Spread(ctx context.Context, j *exec.Job, workers Workers, broadcastLimit int64, carried Carried) (Outcome, error) {
	const attempts = 3
	if len(j.Pipelines) == 0 {
		return Outcome{}, nil
	}
	s := &spread{job: j, broadcastLimit: broadcastLimit, carried: carried, splits: map[string][]table.Split{}, client: newDeliverer(j)}
	defer s.client.close()
	err := s.findSplits(ctx)
	for attempt := 1; err == nil; attempt++ {
		err = s.attempt(ctx, workers)
		if !errors.Is(err, ErrLost) || ctx.Err() != nil {
			break
		}
		if attempt == attempts {
			return s.outcome, fmt.Errorf("%w, in each of %d attempts", err, attempts)
		}
		err = s.client.startAgain(err)
	}
	return s.outcome, err
}

// spread is the client's side of a job.
type spread struct {
	job            *exec.Job
	broadcastLimit int64
	splits         map[string][]table.Split
	carried        Carried
	client         *deliverer

	// These are of the latest attempt.
	workers int
	outcome Outcome
}

func (s *spread) findSplits(ctx context.Context) (err error) {
	for _, p := range s.job.Pipelines {
		if p.Scan == nil || s.carried[p.ID] != nil {
			continue
		}
		if _, isKnown := s.splits[p.Scan.Table]; !isKnown && err == nil {
			s.splits[p.Scan.Table], err = s.job.SplitsToShare(ctx, p.Scan.Table)
		}
	}
	return err
}

// divide gives each task a run of each table's splits. The runs are in order, so the tasks' rows are too.
func (s *spread) divide(workers int) []*Task {
	s.workers = workers
	tasks := make([]*Task, workers)
	for i := range tasks {
		t := &Task{Worker: i, Workers: workers, BroadcastLimit: s.broadcastLimit, Files: map[string]table.Assignment{}}
		t.Carried = s.carried.partFor(t)
		for _, rows := range t.Carried {
			s.outcome.ExchangedBytes += rows.Size.Bytes
		}
		tasks[i] = t
	}
	for name, splits := range s.splits {
		for i, run := range table.Divide(splits, workers) {
			tasks[i].Files[name] = table.Assign(run)
		}
	}
	return tasks
}

func (s *spread) attempt(ctx context.Context, workers Workers) (err error) {
	s.outcome = Outcome{}
	attempt, err := workers.Start(ctx, s.divide)
	if err != nil {
		return err
	}
	succeeded := false
	defer func() { // also if the caller's own code panics
		for _, report := range attempt.End(succeeded) {
			s.add(report)
		}
		s.job.Profile.StateRows[s.job.ResultState().ID] = s.job.Result.Rows
	}()
	err = s.deliver(ctx, attempt)
	if errors.Is(err, exec.ErrComplete) {
		err = nil
	}
	succeeded = err == nil
	return err
}

// deliver takes each turn's rows from the workers in order.
func (s *spread) deliver(ctx context.Context, attempt Attempt) error {
	hasEnded := make([]bool, s.workers)
	for worker := 0; slices.Contains(hasEnded, false); {
		var d Delivery
		if !hasEnded[worker] {
			var err error
			d, err = attempt.Next(worker)
			if err != nil {
				return err
			}
			s.outcome.ExchangedBytes += d.Rows.Size().Bytes
			if err := s.client.add(ctx, d.Rows); err != nil {
				return err
			}
			hasEnded[worker] = d.IsLast
		}
		if d.EndsTurn || hasEnded[worker] {
			worker = (worker + 1) % s.workers
		}
	}
	return s.client.finish(ctx)
}

func (s *spread) add(report Report) {
	o, profile := &s.outcome, &s.job.Profile
	o.ExchangedBytes += report.SentBytes
	o.BroadcastJoins = max(o.BroadcastJoins, report.BroadcastJoins)
	o.PartitionedJoins = max(o.PartitionedJoins, report.PartitionedJoins)
	if report.Written != nil {
		o.Written = append(o.Written, *report.Written)
		s.job.Result.Rows += report.Written.Rows
	}
	for id, p := range report.Profile.Pipelines {
		profile.Pipelines[id].Rows += p.Rows
		profile.Pipelines[id].Time = max(profile.Pipelines[id].Time, p.Time)
	}
	for id, rows := range report.Profile.StateRows {
		profile.StateRows[id] += rows
	}
}
