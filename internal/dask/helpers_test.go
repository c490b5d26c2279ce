//go:build linux

package dask_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
)

const (
	version  = "test"
	patience = 2 * time.Minute
)

// TestMain makes this program the gqc worker of the tests' clusters.
func TestMain(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{"worker"}) {
		os.Exit(m.Run())
	}
	err := dask.Serve(context.Background(), os.Stdin, os.Stdout, version, dask.Worker{}, handle)
	if err != nil {
		os.Exit(1)
	}
}

// handle echoes a request, unless that is one of its orders.
func handle(ctx context.Context, call *dask.Call) []byte {
	order, argument, _ := strings.Cut(string(call.Request), " ")
	switch order {
	case "die":
		os.Exit(7)
	case "babble":
		fmt.Println("a library's warning")
	case "block":
		_ = os.WriteFile(argument, nil, 0o600) // the test waits for it
		<-ctx.Done()
		_ = os.Remove(argument)
	case "swap":
		peer, _ := strconv.Atoi(argument)
		return swap(ctx, call, peer)
	}
	return call.Request
}

// swapSizes are for the pipe, for one slot, and for more slots than there are.
var swapSizes = []int{0, 100, 1 << 20, 40<<20 + 1, 7}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data) // which never fails
	return data
}

// swap sends a peer some bytes, and answers with those that it gets.
func swap(ctx context.Context, call *dask.Call, peer int) []byte {
	received := make(chan []byte, len(swapSizes))
	call.Listen(func(_ int, data []byte) { received <- data })
	var err error
	for _, size := range swapSizes {
		err = errors.Join(err, call.Send(ctx, []int{peer}, noise(size)))
	}
	for range swapSizes {
		select {
		case data := <-received:
			err = errors.Join(err, call.Answer(ctx, data))
		case <-ctx.Done():
		}
	}
	return fmt.Append(nil, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

// local is a cluster on loopback, and a connection to it.
type local struct {
	dask.Node
	*dask.Connection
	config  dask.Config
	workers []dask.Worker
	file    struct {
		Address     string
		Credentials struct{ Certificate, Key string }
	}
}

func newNode(t *testing.T) dask.Node {
	if err := testenv.FindDask(); err != nil {
		testenv.Skip(t, err)
	}
	folder := t.TempDir()
	return dask.Node{SchedulerFile: filepath.Join(folder, "scheduler.json"), Directory: folder, Timeout: patience}
}

// start starts a cluster of one worker.
func start(t *testing.T, node dask.Node) *local { return startWorkers(t, node, nil) }

// startWorkers takes each one's own variables.
func startWorkers(t *testing.T, node dask.Node, environments ...[]string) *local {
	self, err := os.Executable()
	must(t, err)
	for i := range environments {
		environments[i] = append(environments[i], "GQC_WORKER="+self)
	}
	l := &local{Node: node, config: dask.Config{SchedulerFile: node.SchedulerFile, ConnectTimeout: node.Timeout, Version: version}}
	must(t, node.Start(t.Context(), environments, func(ctx context.Context) (err error) {
		l.Connection, err = dask.Connect(ctx, l.config)
		for err == nil && len(l.workers) < len(environments) {
			time.Sleep(50 * time.Millisecond)
			l.workers, err = l.Workers(ctx)
		}
		return err
	}))
	text, err := os.ReadFile(node.SchedulerFile)
	must(t, err)
	must(t, json.Unmarshal(text, &l.file))
	processes := []*os.Process{l.scheduler(t)}
	for _, w := range l.workers {
		processes = append(processes, supervisorOf(t, w))
	}
	t.Cleanup(func() {
		if t.Failed() {
			log, err := os.ReadFile(node.SchedulerFile + ".log")
			t.Logf("the cluster's log (%v):\n%s", err, log)
		}
		l.Close()
		for _, p := range processes {
			killAll(t, p)
		}
	})
	return l
}

// call gives a request to the first worker that there is.
func (l *local) call(ctx context.Context, request string) (string, error) {
	workers, err := l.Enlist(ctx)
	if err != nil {
		return "", err
	}
	calls := l.Submit(workers[:1], [][]byte{[]byte(request)})
	defer calls.Release()
	reply, _, err := calls.Fetch(ctx, 0)
	return string(reply), err
}

// supervisorOf returns the process that would start a worker again.
func supervisorOf(t *testing.T, w dask.Worker) *os.Process {
	_, rest, _ := strings.Cut(readProc(w.PID, "status"), "\nPPid:\t")
	pid, err := strconv.Atoi(strings.Fields(rest)[0])
	must(t, err)
	return process(t, pid)
}

// killAll ends a process of the test's, which may have ended already, and then its descendants.
func killAll(t *testing.T, p *os.Process) {
	var all []*os.Process
	if p.Signal(syscall.SIGSTOP) == nil {
		for _, pid := range descendants(p.Pid) {
			all = append(all, process(t, pid))
		}
	}
	for _, each := range append(all, p) {
		_ = each.Kill()
	}
	awaitEnd(t, p)
}

func (l *local) scheduler(t *testing.T) *os.Process {
	for _, pid := range descendants(os.Getpid()) {
		if slices.Contains(listeningAt(pid), l.file.Address) {
			return process(t, pid)
		}
	}
	t.Fatal("no process listens at", l.file.Address)
	return nil
}

func process(t *testing.T, pid int) *os.Process {
	p, err := os.FindProcess(pid)
	must(t, err)
	return p
}

func awaitEnd(t *testing.T, p *os.Process) {
	t.Helper()
	await(t, "a process to end", func() bool { return p.Signal(syscall.Signal(0)) != nil })
}

// await fails the test, and so ends its cluster, where it would otherwise hang.
func await(t *testing.T, what string, hasHappened func() bool) {
	t.Helper()
	for began := time.Now(); !hasHappened(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatal("waited in vain for", what)
		}
	}
}

// readProc returns nothing for a process that has ended.
func readProc(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

func descendants(parent int) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && strings.Contains(readProc(pid, "status"), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			pids = append(append(pids, pid), descendants(pid)...)
		}
	}
	return pids
}

// listeningAt describes every socket at which a process can be reached. Those on IPv4's loopback are spelled as Dask's addresses.
func listeningAt(pid int) (sockets []string) {
	owned := map[string]bool{}
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		owned[target] = true
	}
	owns := func(inode string) bool { return owned["socket:["+inode+"]"] }
	const tcpListens, unixListens = "0A", "00010000"
	for _, table := range []string{"tcp", "tcp6", "udp", "udp6"} {
		for line := range strings.Lines(readProc(pid, "net/"+table)) {
			fields := strings.Fields(line)
			if !owns(fields[9]) || (strings.HasPrefix(table, "tcp") && fields[3] != tcpListens) {
				continue
			}
			var port int
			if _, err := fmt.Sscanf(table+fields[1], "tcp0100007F:%X", &port); err == nil {
				sockets = append(sockets, fmt.Sprint("tls://127.0.0.1:", port))
			} else {
				sockets = append(sockets, table+" "+fields[1])
			}
		}
	}
	for line := range strings.Lines(readProc(pid, "net/unix")) {
		if fields := strings.Fields(line); owns(fields[6]) && fields[3] == unixListens {
			sockets = append(sockets, line)
		}
	}
	return sockets
}
