package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/semaphore"
)

// MostInFlight is how many requests a process has under way at once.
const MostInFlight = 128

var inFlight = semaphore.NewWeighted(MostInFlight)

// TransientError is a failure that another attempt may not meet.
type TransientError struct {
	Err error
	// After is how long the server has asked to be left alone.
	After time.Duration
	// Unreachable is set if there was no connection, which is more often a wrong address than a passing fault.
	Unreachable bool
}

func (e *TransientError) Error() string { return e.Err.Error() }
func (e *TransientError) Unwrap() error { return e.Err }

// Backoff is how requests are repeated. Tests shorten it.
var Backoff = struct {
	// The pauses double from First up to Longest.
	First, Longest time.Duration
	// Attempts in a row may fail, or UnreachableAttempts if there is no connection.
	Attempts, UnreachableAttempts int
}{First: 25 * time.Millisecond, Longest: 5 * time.Second, Attempts: 14, UnreachableAttempts: 7}

// errProgress is for an attempt that failed after it had done some of the work. The count of failures starts anew.
var errProgress = errors.New("the request was cut short")

// Retry makes a request, and makes it again for as long as it fails in a way that may pass. The request keeps its
// place among those in flight while it waits, so that a server which throttles gets fewer.
func Retry(ctx context.Context, request func() error) error {
	if inFlight.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer inFlight.Release(1)
	return retryAtOnce(ctx, request)
}

// retryAtOnce is Retry for a request that must not wait behind others.
func retryAtOnce(ctx context.Context, request func() error) error {
	const longestAsked = 30 * time.Second
	for failures := 1; ; failures++ {
		err := request()
		transient, mayPass := errors.AsType[*TransientError](err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, errProgress):
			failures = 0
			continue
		case !mayPass:
			return err
		case failures >= Backoff.Attempts || transient.Unreachable && failures >= Backoff.UnreachableAttempts:
			return fmt.Errorf("%w, after %d attempts", transient.Err, failures)
		}
		pause := min(Backoff.First<<(failures-1), Backoff.Longest)
		select {
		case <-time.After(max(pause/2+rand.N(pause/2+1), min(transient.After, longestAsked))):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
