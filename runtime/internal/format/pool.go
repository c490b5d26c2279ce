package format

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Pool is the cores and the memory with which one query's result is written. It has no goroutine while it has no work.
// The first error of any of its work cancels the rest.
type Pool struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	account *memory.Account
	// cores has an element for each core that is at work.
	cores   chan struct{}
	running sync.WaitGroup
}

// NewPool returns a pool that counts its memory on a query's account. It must be closed before the account is.
func NewPool(ctx context.Context, account *memory.Account) *Pool {
	p := &Pool{account: account, cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	return p
}

// Context ends with the pool's first error, so that a query stops once its rows cannot be written.
func (p *Pool) Context() context.Context { return p.ctx }

// Err returns the first error, or why the query was cancelled.
func (p *Pool) Err() error { return context.Cause(p.ctx) }

// Close waits for all work. So the rows that came before a query's failure are still written.
func (p *Pool) Close() {
	p.running.Wait()
	p.cancel(nil)
}

// Cores is how many parts of the work can run at once.
func (p *Pool) Cores() int { return cap(p.cores) }

// Share returns 1/n of the query's memory limit, up to most. A writer's shares add up to about a quarter.
func (p *Pool) Share(n, most int64) int64 {
	const least = 16 << 10
	return min(max(p.account.Limit()/n, least), most)
}

// Holding returns an empty holding on the query's account.
func (p *Pool) Holding() memory.Holding { return memory.Holding{Account: p.account} }

// smallWork is the bytes of rows below which other goroutines gain nothing.
const smallWork = 256 << 10

// Each does the parts of some work side by side, as cores come free, and waits for them. bytes measures the whole.
func (p *Pool) Each(parts int, bytes int64, work func(part int) error) error {
	var next atomic.Int64
	worker := func() {
		for p.Err() == nil {
			part := int(next.Add(1)) - 1
			if part >= parts {
				return
			}
			p.cores <- struct{}{}
			p.try(func() error { return work(part) })
			<-p.cores
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i < min(parts, p.Cores()) && bytes >= smallWork; i++ {
		helpers.Go(worker)
	}
	worker()
	helpers.Wait()
	return p.Err()
}

// try does work unless the pool has failed. A panic ends the query, and not the process.
func (p *Pool) try(work func() error) {
	if p.Err() != nil {
		return
	}
	err := guard.Run(work)
	if err != nil {
		p.cancel(err)
	}
}
