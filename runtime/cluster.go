package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/internal/cluster"
)

// Worker is one of a cluster's.
type Worker struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// PID is that of Dask's process, on its own machine.
	PID          int    `json:"pid"`
	Device       Device `json:"device"`
	DeviceReason string `json:"device_reason"`
	// Problem says why it cannot run queries, and what to install.
	Problem string `json:"problem,omitempty"`
}

// Workers lists the cluster's workers by name, once Options.WaitForWorkers have joined.
func (e *Engine) Workers(ctx context.Context) (workers []Worker, err error) {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	_, found, err := e.scheduler.workers(ctx, 0)
	for _, w := range found {
		workers = append(workers, Worker{w.Name, w.Address, w.PID, Device(w.Device), w.DeviceReason, w.Problem})
	}
	return workers, err
}

// RetireWorkers stops the workers with some names or addresses, once the others have taken what they hold.
func (e *Engine) RetireWorkers(ctx context.Context, names ...string) error {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	connection, workers, err := e.scheduler.workers(ctx, 0)
	if err != nil || len(names) == 0 {
		return err
	}
	var addresses []string
	for _, name := range names {
		i := slices.IndexFunc(workers, func(w cluster.Worker) bool { return w.Name == name || w.Address == name })
		if i < 0 {
			return fmt.Errorf("the cluster has no worker %q", name)
		} else if !slices.Contains(addresses, workers[i].Address) {
			addresses = append(addresses, workers[i].Address)
		}
	}
	return connection.Retire(ctx, addresses...)
}

// scheduler connects when it is first needed, and again if the connection has failed.
type scheduler struct {
	options    Options
	connecting *semaphore.Weighted
	connection *cluster.Connection
}

// workers lists them, and checks that they can read some files. A new connection waits for at least so many.
func (s *scheduler) workers(ctx context.Context, least int, paths ...string) (_ *cluster.Connection, workers []cluster.Worker, err error) {
	o := s.options
	if o.Scheduler != Distributed {
		return nil, nil, errors.New("there is no cluster: give --scheduler-file or --scheduler-address")
	}
	if err := s.connecting.Acquire(ctx, 1); err != nil {
		return nil, nil, context.Cause(ctx)
	}
	defer s.connecting.Release(1)
	if s.connection != nil {
		if workers, err = s.connection.Workers(ctx, paths...); err == nil || ctx.Err() != nil {
			return s.connection, workers, err
		}
		s.close()
	}
	s.connection, err = cluster.Connect(ctx, cluster.Config{
		SchedulerFile: o.SchedulerFile, SchedulerAddress: o.SchedulerAddress,
		WaitForWorkers: max(int(o.WaitForWorkers), least), ConnectTimeout: o.ConnectTimeout, Version: protocol,
	})
	if err != nil {
		return nil, nil, err
	}
	workers, err = s.connection.Workers(ctx, paths...)
	return s.connection, workers, err
}

func (s *scheduler) close() {
	if s.connection != nil {
		s.connection.Close()
		s.connection = nil
	}
}
