package gpu

import (
	"context"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// memo remembers successes. Callers that ask for the same key at once share one attempt.
type memo[K comparable, V any] struct {
	mu       sync.Mutex
	attempts map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	attempt := m.attempts[key]
	if attempt == nil {
		if m.attempts == nil {
			m.attempts = map[K]func() (V, error){}
		}
		attempt = sync.OnceValues(compute)
		m.attempts[key] = attempt
	}
	m.mu.Unlock()
	value, err := attempt()
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.attempts, key)
	}
	return value, err
}

// values returns every success. No attempt may be in progress.
func (m *memo[K, V]) values() (all []V) {
	for _, attempt := range m.attempts {
		if value, err := attempt(); err == nil {
			all = append(all, value)
		}
	}
	return all
}

// abandonable waits for work that cannot be stopped, but no longer than ctx lasts.
func abandonable[V any](ctx context.Context, work func() (V, error)) (V, error) {
	var value, none V
	done := make(chan error, 1)
	if ctx.Err() == nil {
		go func() {
			done <- job.Guard(func() (err error) {
				value, err = work()
				return err
			})
		}()
	}
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
