// Package cluster runs calls on the gqc workers of a Dask cluster. It knows nothing of queries:
// a call is bytes, and gives a reply for the client and outputs that stay on the workers.
package cluster

import (
	"context"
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

// Worker is one of Dask's.
type Worker struct {
	Name, Address string
}

// Ref names an output for as long as it has not been released.
type Ref string

// Call is one task. Dask may run it more than once, and anywhere.
type Call struct {
	Request []byte
	Inputs  []Ref
	// Outputs is how many the handler returns.
	Outputs int
	// Prefers is the address of the worker to use, if that is alive.
	Prefers string
}

// Outcome is what a call gave.
type Outcome struct {
	Reply   []byte
	Outputs []Ref
	Worker  Worker
}

// Handler runs a call on a worker. An error fails the call, and its text reaches the client.
type Handler func(ctx context.Context, request []byte, inputs [][]byte) (reply []byte, outputs [][]byte, err error)

// Connection is to a cluster. Any number of goroutines may use it at once.
type Connection interface {
	// Workers lists them in the order of their names.
	Workers(ctx context.Context) ([]Worker, error)
	// Call waits for a task. If ctx ends first, the context of its handler ends too.
	Call(ctx context.Context, call Call) (*Outcome, error)
	// Fetch brings an output to the client.
	Fetch(ctx context.Context, ref Ref) ([]byte, error)
	Release(refs ...Ref)
	// Retire moves what some workers hold to the others, and stops them.
	Retire(ctx context.Context, names ...string) error
	Close() error
}
