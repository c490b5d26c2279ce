package exec

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/internal/base/guard"
)

// Pool runs tasks of type T side by side on workers of type W, and hands on their outputs, of type O,
// in the order of the tasks.
type Pool[W, T, O any] struct {
	Size int // the most workers
	// Admit, if set, reports whether a task may start beside those that are running, which weigh so much in all,
	// and what it weighs. If not, it is asked again when one ends. It must admit a task that would be alone.
	Admit func(task T, running int64, alone bool) (weight int64, ok bool)
	// Done, if set, is called once a task that was admitted has ended, even if it never began.
	Done func(T)
	// Ahead is how many outputs a task may have waiting.
	Ahead int
	// Weigh, if set, measures an output. Those that one task has waiting weigh at most AheadWeight, or are only one.
	Weigh       func(O) int64
	AheadWeight int64

	NewWorker func() (W, error)
	Work      func(ctx context.Context, worker W, task T, output func(O) error) error
	// Workers holds all that were made, once Run returns.
	Workers []W

	mu   sync.Mutex
	idle []W // a stack, so that few workers' buffers are in use when few tasks fit
}

// waiting is the outputs of one task that have yet to be consumed.
type waiting[O any] struct {
	outputs chan weighed[O]
	room    *semaphore.Weighted
}

type weighed[O any] struct {
	output O
	weight int64
}

func (p *Pool[W, T, O]) put(ctx context.Context, to waiting[O], output O) error {
	var weight int64
	if p.Weigh != nil {
		weight = min(p.Weigh(output), p.AheadWeight)
		if to.room.Acquire(ctx, weight) != nil {
			return context.Cause(ctx)
		}
	}
	return send(ctx, to.outputs, weighed[O]{output, weight})
}

// Run calls consume on the caller's goroutine. When it returns, no task is running.
func (p *Pool[W, T, O]) Run(ctx context.Context, tasks iter.Seq2[T, error], consume func(O) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel(nil)
	spawn := func(work func() error, done func()) {
		running.Go(func() {
			defer done()
			if err := guard.Run(work); err != nil {
				cancel(err)
			}
		})
	}

	started := make(chan waiting[O], 2*p.Size)
	spawn(func() error { return p.dispatch(ctx, tasks, started, spawn) }, func() { close(started) })
	for task := range started {
		for next := range task.outputs {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := consume(next.output); err != nil {
				return err
			}
			task.room.Release(next.weight)
		}
	}
	return context.Cause(ctx)
}

func (p *Pool[W, T, O]) dispatch(ctx context.Context, tasks iter.Seq2[T, error], started chan<- waiting[O], spawn func(func() error, func())) error {
	running := &runningTasks{ended: make(chan int64, p.Size)}
	for task, err := range tasks {
		if err != nil {
			return err
		}
		weight, err := p.awaitTurn(ctx, task, running)
		if err != nil {
			return err
		}
		outputs := waiting[O]{make(chan weighed[O], p.Ahead), semaphore.NewWeighted(p.AheadWeight)}
		spawn(func() error {
			worker, err := p.worker()
			if err != nil {
				return err
			}
			defer p.rest(worker)
			return p.Work(ctx, worker, task, func(output O) error { return p.put(ctx, outputs, output) })
		}, func() {
			if p.Done != nil {
				p.Done(task)
			}
			close(outputs.outputs)
			running.ended <- weight
		})
		if err := cmp.Or(send(ctx, started, outputs), context.Cause(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// runningTasks counts those that have been admitted, until the dispatcher hears that they have ended.
type runningTasks struct {
	count  int
	weight int64
	// ended gets the weight of each.
	ended chan int64
}

// awaitTurn returns a task's weight once it has been admitted, and counts it as running.
func (p *Pool[W, T, O]) awaitTurn(ctx context.Context, task T, running *runningTasks) (int64, error) {
	for {
		if len(running.ended) == 0 && running.count < p.Size {
			weight, ok := int64(0), true
			if p.Admit != nil {
				weight, ok = p.Admit(task, running.weight, running.count == 0)
			}
			if ok {
				running.count++
				running.weight += weight
				return weight, nil
			}
		}
		select {
		case freed := <-running.ended:
			running.count--
			running.weight -= freed
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *Pool[W, T, O]) worker() (W, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		worker := p.idle[last]
		p.idle = p.idle[:last]
		return worker, nil
	}
	p.mu.Unlock()
	worker, err := p.NewWorker()
	if err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.Workers = append(p.Workers, worker)
	}
	return worker, err
}

func (p *Pool[W, T, O]) rest(worker W) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, worker)
}

// Numbers is the tasks from 0 up to count.
func Numbers(count int) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range count {
			if !yield(i, nil) {
				return
			}
		}
	}
}
