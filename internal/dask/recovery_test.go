//go:build linux

package dask_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/dask"
)

// startingWith returns the variables for a Python that first runs some code, and the folder that has it.
func startingWith(t *testing.T, code string) (environment []string, folder string) {
	folder = t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "sitecustomize.py"), []byte(code), 0o600))
	return []string{"PYTHONPATH=" + folder}, folder
}

// One worker takes the other for a neighbour, and is itself taken to be on another machine.
func TestCallsSendEachOtherBytesInOrder(t *testing.T) {
	t.Parallel()
	near, notes := startingWith(t, `import os
pread = os.pread
os.pread = lambda *arguments: open(os.path.dirname(__file__) + "/read", "w").close() or pread(*arguments)`)
	far, _ := startingWith(t, `import os
readlink = os.readlink
os.readlink = lambda path: readlink(path).replace("/memfd:", "/other:")`)
	l := startWorkers(t, newNode(t), near, far)
	workers, err := l.Enlist(t.Context())
	must(t, err)
	// More queries than a worker has threads, none of which may wait for another.
	var all []dask.Calls
	for range 3 {
		all = append(all, l.Submit(workers, [][]byte{[]byte("swap 1"), []byte("swap 0")}))
	}
	for _, calls := range slices.Backward(all) {
		for index := range workers {
			for _, size := range swapSizes {
				answer, isLast, err := calls.Fetch(t.Context(), index)
				if err != nil || isLast || !bytes.Equal(answer, noise(size)) {
					t.Fatalf("%d bytes came as %d, with %v", size, len(answer), err)
				}
			}
			if answer, isLast, err := calls.Fetch(t.Context(), index); err != nil || !isLast || string(answer) != "<nil>" {
				t.Fatalf("the last answer is %q, with %v", answer, err)
			}
		}
		calls.Release()
	}
	if _, err := os.Stat(filepath.Join(notes, "read")); err != nil {
		t.Error("no piece was read from a neighbour's memory")
	}
	child := descendants(workers[0].PID)[0]
	if maps := readProc(child, "maps"); !regexp.MustCompile(`rw-s .* /memfd:gqc-\w+ \(deleted\)`).MatchString(maps) {
		t.Errorf("the gqc worker shares no nameless memory:\n%s", maps)
	}
}

func TestACallEndsWhenItIsStoppedOrReleasedOrItsClientGoes(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	running := filepath.Join(l.Directory, "running")
	block := func() dask.Calls {
		workers, err := l.Enlist(t.Context())
		must(t, err)
		calls := l.Submit(workers, [][]byte{[]byte("block " + running)})
		awaitFile(t, running, true)
		return calls
	}
	stopped := block()
	stopped.Stop(0)
	if _, isLast, err := stopped.Fetch(t.Context(), 0); err != nil || !isLast {
		t.Errorf("a stopped call gave no last answer: %v", err)
	}
	block().Release()
	awaitFile(t, running, false)
	block()
	l.Close()
	awaitFile(t, running, false)
}

// Calls are given up before they start, or soon after. That closes connections on which an answer is due.
func TestCancelledCallsLeaveTheClusterWhole(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	var clients sync.WaitGroup
	for range 3 {
		clients.Go(func() {
			for i := range 300 {
				soon, cancel := context.WithTimeout(t.Context(), time.Duration(i%20)*time.Millisecond)
				_, _ = l.call(soon, "block "+filepath.Join(l.Directory, "running"))
				cancel()
			}
		})
	}
	clients.Wait()
	if reply, err := l.call(t.Context(), "hello"); err != nil || reply != "hello" {
		t.Fatalf("the next call got %q, %v", reply, err)
	}
	if workers, err := l.Workers(t.Context()); err != nil || !slices.Equal(workers, l.workers) {
		t.Errorf("the workers were %v, and are %v, %v", l.workers, workers, err)
	}
}

func awaitFile(t *testing.T, path string, exists bool) {
	t.Helper()
	await(t, "a file to come or go", func() bool {
		_, err := os.Stat(path)
		return (err == nil) == exists
	})
}

func TestAWorkerThatIsKilledIsStartedAgain(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	for range 2 {
		workers, err := l.Enlist(t.Context())
		must(t, err)
		err = l.during(t, process(t, workers[0].PID).Kill)
		if _, isLoss := errors.AsType[*dask.Loss](err); !isLoss {
			t.Fatalf("the error is %v", err)
		}
		if reply, err := l.call(t.Context(), "hello"); err != nil || reply != "hello" {
			t.Fatalf("the next call got %q, %v", reply, err)
		}
	}
}

// breakDask gives each worker an event that Dask does not know.
const breakDask = `import distributed, json, sys
file = json.load(open(sys.argv[1]))
certificate, key = file["credentials"]["certificate"], file["credentials"]["key"]
security = distributed.Security(require_encryption=True, tls_ca_file=certificate, tls_client_cert=certificate, tls_client_key=key)
with distributed.Client(file["address"], security=security) as client:
    client.run(lambda dask_worker: dask_worker.loop.add_callback(dask_worker.handle_stimulus, None), on_error="ignore")
`

func TestAWorkerThatDaskGivesUpIsReplaced(t *testing.T) {
	t.Parallel()
	l := start(t, newNode(t))
	children := descendants(l.workers[0].PID)
	if len(children) != 1 {
		t.Fatalf("the worker's processes are %v", children)
	}
	child := process(t, children[0])
	out, err := exec.Command(cmp.Or(os.Getenv("GQC_PYTHON"), "python3"), "-c", breakDask, l.SchedulerFile).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	awaitEnd(t, child)
	if reply, err := l.call(t.Context(), "hello"); err != nil || reply != "hello" {
		t.Fatalf("the next call got %q, %v", reply, err)
	}
	workers, err := l.Workers(t.Context())
	if err != nil || len(workers) != 1 || workers[0].Name != l.workers[0].Name {
		t.Errorf("the workers are %v, %v", workers, err)
	}
}
