package main

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/runtime"
)

var errNoRuns = errors.New("--runs must be at least 1")

// withBoth gives work a new DuckDB and a new gqc, which takes its options from the environment.
func withBoth(work func(oracle *duck.DB, db *gqc.Context) error) error {
	oracle, err := duck.Open()
	if err != nil {
		return err
	}
	db, err := gqc.Open(runtime.Options{})
	if err != nil {
		return errors.Join(err, oracle.Close())
	}
	return errors.Join(work(oracle, db), db.Close(), oracle.Close())
}

// medianSeconds times each step so many times, after a first round that does not count. The steps take turns,
// so that whatever else the machine does falls on all.
func medianSeconds(runs int, steps ...func() error) ([]float64, error) {
	times := make([][]float64, len(steps))
	for range 1 + runs {
		for i, step := range steps {
			took, err := median(1, step)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took.Seconds())
		}
	}
	medians := make([]float64, len(steps))
	for i := range medians {
		medians[i] = middle(times[i][1:])
	}
	return medians, nil
}

// median times a run several times, all of which count.
func median(runs int, run func() error) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return middle(times), nil
}

// middle returns the median. Of an even number of values it takes the lower one.
func middle[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}
