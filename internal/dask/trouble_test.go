//go:build linux

package dask_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/dask"
)

// In these tests Dask alone would wait for ever, so each ends only if the trouble is noticed.

// impatient starts a cluster whose client gives up on it sooner than by default.
func impatient(t *testing.T, node dask.Node) *local {
	l := start(t, node)
	l.Close()
	l.config.ConnectTimeout = 10 * time.Second
	var err error
	l.Connection, err = dask.Connect(t.Context(), l.config)
	must(t, err)
	return l
}

// during returns the error of a call that is running when something happens.
func (l *local) during(t *testing.T, happen func() error) error {
	begun, failed := filepath.Join(t.TempDir(), "begun"), make(chan error, 1)
	go func() {
		_, err := l.call(t.Context(), "block "+begun)
		failed <- err
	}()
	await(t, "the call to begin", func() bool {
		_, err := os.Stat(begun)
		return err == nil || len(failed) > 0
	})
	if len(failed) == 0 {
		must(t, happen())
	}
	return <-failed
}

func TestACallFailsOnceTheLastWorkerHasDied(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	killAll(t, supervisorOf(t, l.workers[0]))
	_, err := l.call(t.Context(), "hello")
	if _, isLoss := errors.AsType[*dask.Loss](err); isLoss { // it was chosen before Dask had noticed
		_, err = l.call(t.Context(), "hello")
	}
	wantError(t, err, "no workers left")
}

func TestACallFailsOnceAllWorkersAreRetired(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	must(t, l.Retire(t.Context(), l.workers[0].Address))
	_, err := l.call(t.Context(), "hello")
	wantError(t, err, "no workers left")
}

func TestACallFailsIfItBreaksEveryGQCWorker(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	for request, want := range map[string]string{"die": "worker-0: its gqc worker ended with status 7", "babble": "cannot be read"} {
		_, err := l.call(t.Context(), request)
		wantError(t, err, want)
	}
	if reply, err := l.call(t.Context(), "hello"); err != nil || reply != "hello" {
		t.Errorf("the next call got %q, %v", reply, err)
	}
}

func TestACallFailsOnceTheSchedulerHasDiedAndStopClearsUp(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	scheduler := l.scheduler(t)
	err := l.during(t, scheduler.Kill)
	if _, isLoss := errors.AsType[*dask.Loss](err); !isLoss { // the worker may have noticed first, and left
		wantError(t, err, "scheduler was lost")
	}
	awaitEnd(t, scheduler)
	_, err = l.Workers(t.Context())
	wantError(t, err, "scheduler was lost")
	must(t, dask.Stop(t.Context(), l.config))
	if _, err := os.Stat(l.SchedulerFile); err == nil {
		t.Error("the scheduler file is left")
	}
}

func TestACallFailsIfTheSchedulerFallsSilent(t *testing.T) {
	t.Parallel()
	l := impatient(t, newNode(t))
	scheduler := l.scheduler(t)
	wantError(t, l.during(t, func() error { return scheduler.Signal(syscall.SIGSTOP) }), "has not answered")
}

func TestACallFailsIfEveryWorkerStaysPaused(t *testing.T) {
	t.Parallel()
	node := newNode(t)
	node.DaskMemory = 1 << 20
	l := impatient(t, node)
	var err error
	for err == nil || errors.As(err, new(*dask.Loss)) { // until Dask has noticed
		_, err = l.call(t.Context(), "hello")
	}
	wantError(t, err, "paused every worker")
}
