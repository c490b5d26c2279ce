// Package cluster runs a query's tasks on Dask, whose client and workers the package dask starts and talks to.
//
// On the client, a [Scheduler] keeps the connection, and [Scheduler.Run] gives each worker one task for the whole query,
// as a request with its IR and parameters. It fetches the result from them as it comes (attempt.go).
//
// On a worker, [Serve] runs each request on that process's engine. States stay there, and a task sends the rows that
// others need straight to those (peers.go). A worker keeps nothing between queries but its caches.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
)

// Scheduler connects when it is first needed, and again if the connection has failed. Goroutines may share it.
type Scheduler struct {
	config     dask.Config
	limits     engine.Limits
	connecting *semaphore.Weighted
	connection *dask.Connection
}

// NewScheduler does not connect yet. The limits are for the workers that were not given their own.
func NewScheduler(config dask.Config, limits engine.Limits) *Scheduler {
	config.Version = protocol
	return &Scheduler{config: config, limits: limits, connecting: semaphore.NewWeighted(1)}
}

// Workers lists them by name.
func (s *Scheduler) Workers(ctx context.Context) ([]dask.Worker, error) {
	_, workers, err := s.connect(ctx, 0)
	return workers, err
}

// Retire stops the workers with some names or addresses. Queries that are using them start again.
func (s *Scheduler) Retire(ctx context.Context, names []string) error {
	connection, workers, err := s.connect(ctx, 0)
	if err != nil || len(names) == 0 {
		return err
	}
	var addresses []string
	for _, name := range names {
		i := slices.IndexFunc(workers, func(w dask.Worker) bool { return w.Name == name || w.Address == name })
		if i < 0 {
			return fmt.Errorf("the cluster has no worker %q", name)
		}
		if !slices.Contains(addresses, workers[i].Address) {
			addresses = append(addresses, workers[i].Address)
		}
	}
	return connection.Retire(ctx, addresses...)
}

// connect lists the workers, and checks that they can read some files. A new connection waits for at least so many.
func (s *Scheduler) connect(ctx context.Context, least int, paths ...string) (*dask.Connection, []dask.Worker, error) {
	return s.list(ctx, least, func(c *dask.Connection) ([]dask.Worker, error) { return c.Workers(ctx, paths...) })
}

// list asks the connection for some workers, or else a new connection.
func (s *Scheduler) list(ctx context.Context, least int, ask func(*dask.Connection) ([]dask.Worker, error)) (_ *dask.Connection, workers []dask.Worker, err error) {
	if err := s.connecting.Acquire(ctx, 1); err != nil {
		return nil, nil, context.Cause(ctx)
	}
	defer s.connecting.Release(1)
	if s.connection != nil {
		workers, err = ask(s.connection)
		if err == nil || ctx.Err() != nil {
			return s.connection, workers, err
		}
		s.Close()
		if errors.Is(err, dask.ErrStalled) {
			return nil, nil, err
		}
	}
	config := s.config
	config.WaitForWorkers = max(config.WaitForWorkers, least)
	s.connection, err = dask.Connect(ctx, config)
	if err != nil {
		return nil, nil, err
	}
	workers, err = ask(s.connection)
	return s.connection, workers, err
}

// Close ends the connection. No query may be running.
func (s *Scheduler) Close() {
	if s.connection != nil {
		s.connection.Close()
		s.connection = nil
	}
}
