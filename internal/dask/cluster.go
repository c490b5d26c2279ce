// Package dask runs calls on the gqc workers of a Dask cluster. It knows nothing of queries. A client submits one call
// to each of some workers, as a Dask task. While they run they send each other bytes, and the client fetches their answers.
//
// Beside the client runs shim.py, and within each Dask worker worker.py, which keeps a gqc worker as its child. The
// two talk through pipes, and pass all but a few bytes through memory that they share (slots.go).
//
// It also starts clusters. Each has a certificate of its own, which its scheduler file holds, and no port without TLS.
package dask

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"
)

// Config says how to reach a cluster.
type Config struct {
	SchedulerFile, SchedulerAddress string
	// WaitForWorkers is how many must have joined. ConnectTimeout bounds that, and the wait for the file.
	WaitForWorkers int
	ConnectTimeout time.Duration
	// Version must be the one that every worker serves.
	Version string
}

// Worker is one of Dask's, and what its gqc says of itself.
type Worker struct {
	Name         string `json:"name"`
	Address      string `json:"address"`
	PID          int    `json:"pid"`
	Device       string `json:"device"`
	DeviceReason string `json:"device_reason"`
	// Problem says why it cannot be used, if so.
	Problem string `json:"problem,omitempty"`
}

// Connection is to a cluster. Any number of goroutines may use it at once.
type Connection struct {
	*shim
	scheduler schedulerFile
}

// Connect starts the shim, and waits for the scheduler and its workers.
func Connect(ctx context.Context, c Config) (*Connection, error) {
	s, err := startShim()
	if err != nil {
		return nil, err
	}
	connection := &Connection{shim: s, scheduler: schedulerFile{Address: c.SchedulerAddress}}
	if err := connection.open(ctx, c); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot use the cluster at %s: %w", cmp.Or(c.SchedulerFile, c.SchedulerAddress), err)
	}
	return connection, nil
}

func (c *Connection) open(ctx context.Context, config Config) (err error) {
	deadline := time.Now().Add(config.ConnectTimeout)
	if config.SchedulerFile != "" {
		// Dask is given what was checked here, and never reads the file itself.
		c.scheduler, err = c.awaitFile(ctx, config.SchedulerFile, deadline)
		if err != nil {
			return err
		}
	}
	_, err = c.ask(ctx, message{
		Op: "connect", Version: config.Version, Address: c.scheduler.Address, Credentials: c.scheduler.Credentials,
		Count: config.WaitForWorkers, Timeout: max(time.Until(deadline), time.Second).Round(time.Second).Seconds(),
	})
	return err
}

// awaitFile gives up early if the shim ends, as it does without Dask.
func (s *shim) awaitFile(ctx context.Context, path string, deadline time.Time) (schedulerFile, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() {
		select {
		case <-s.ended:
			fail(s.err)
		case <-ctx.Done():
		}
	}()
	return awaitSchedulerFile(ctx, path, deadline)
}

// Workers lists them in the order of their names. One that cannot read each of some files has a Problem.
func (c *Connection) Workers(ctx context.Context, paths ...string) ([]Worker, error) {
	return c.list(ctx, message{Op: "workers", Names: paths})
}

// Enlist lists, by name, the workers that a query should use. It waits a while if there are none.
func (c *Connection) Enlist(ctx context.Context) ([]Worker, error) {
	return c.list(ctx, message{Op: "enlist"})
}

func (c *Connection) list(ctx context.Context, question message) ([]Worker, error) {
	answer, err := c.ask(ctx, question)
	slices.SortFunc(answer.Workers, func(a, b Worker) int { return cmp.Compare(a.Name, b.Name) })
	return answer.Workers, err
}

// Loss is the error for calls of which one has lost its worker, or its connection to another. New calls may succeed.
type Loss struct{ Reason string }

func (l *Loss) Error() string { return l.Reason }

// Calls is one [Call] on each of some workers.
type Calls struct {
	shim *shim
	name string
}

// Submit gives each worker a request, which a Dask task holds. It does not wait, and the calls must be released.
func (c *Connection) Submit(workers []Worker, requests [][]byte) Calls {
	calls := Calls{c.shim, "gqc-" + rand.Text()}
	m := message{Op: "submit", Call: calls.name, buffers: requests}
	for _, w := range workers {
		m.Names = append(m.Names, w.Address)
	}
	c.tell(m)
	return calls
}

// Fetch waits for a call's next answer.
func (c Calls) Fetch(ctx context.Context, index int) (answer []byte, isLast bool, err error) {
	m, err := c.shim.ask(ctx, message{Op: "fetch", Call: c.name, Index: index})
	if err != nil {
		return nil, false, err
	}
	return m.buffers[0], m.Last, nil
}

// Stop ends the context of a call's handler. Its last answer can still be fetched.
func (c Calls) Stop(index int) { c.shim.tell(message{Op: "stop", Call: c.name, Index: index}) }

// Release cancels the calls that are still running, as Dask does if the client goes away.
func (c Calls) Release() { c.shim.tell(message{Op: "release", Call: c.name}) }

// Retire stops the workers at some addresses.
func (c *Connection) Retire(ctx context.Context, addresses ...string) error {
	_, err := c.ask(ctx, message{Op: "retire", Names: addresses})
	return err
}

// Shutdown stops the scheduler and all workers.
func (c *Connection) Shutdown(ctx context.Context) error {
	_, err := c.ask(ctx, message{Op: "shutdown"})
	return err
}
