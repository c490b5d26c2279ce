package runtime

import (
	"context"
	"errors"
	"io"

	"github.com/gqc-dev/gqc/runtime/internal/cluster"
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

var errNoCluster = errors.New("there is no cluster: give --scheduler-file or --scheduler-address")

// Workers lists the cluster's workers by name, once Options.WaitForWorkers have joined.
func (e *Engine) Workers(ctx context.Context) (workers []Worker, err error) {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if e.scheduler == nil {
		return nil, errNoCluster
	}
	found, err := e.scheduler.Workers(ctx)
	for _, w := range found {
		workers = append(workers, Worker{w.Name, w.Address, w.PID, Device(w.Device), w.DeviceReason, w.Problem})
	}
	return workers, err
}

// RetireWorkers stops the workers with some names or addresses. Queries that are using them start again.
func (e *Engine) RetireWorkers(ctx context.Context, names ...string) error {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if e.scheduler == nil {
		return errNoCluster
	}
	return e.scheduler.Retire(ctx, names)
}

// serve runs the tasks that a Dask worker sends, until in ends.
func (e *Engine) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	return cluster.Serve(ctx, e.core, in, out)
}
