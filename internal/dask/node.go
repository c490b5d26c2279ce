package dask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Node starts a cluster's processes on this machine.
type Node struct {
	SchedulerFile string
	// Directory has Dask's scratch folder, if that is not in the temporary folder.
	Directory string
	// DaskMemory is the limit on a worker's Python process, near which Dask pauses it.
	// By default the workers that are started together share half of the machine's memory.
	DaskMemory int64
	// Timeout bounds each wait for the scheduler.
	Timeout time.Duration
}

// RunScheduler runs a new cluster's scheduler on a network interface, or on loopback, until it is stopped or ctx ends.
func (n Node) RunScheduler(ctx context.Context, networkInterface string) error {
	file, err := claimSchedulerFile(n.SchedulerFile)
	if err != nil {
		return err
	}
	scheduler, contents, err := n.startScheduler(ctx, file, networkInterface, os.Stderr)
	if err != nil {
		return err
	}
	defer removeSchedulerFile(n.SchedulerFile, contents)
	return scheduler.wait(ctx)
}

// RunWorker runs one worker, with some more environment variables, until it is stopped or ctx ends.
func (n Node) RunWorker(ctx context.Context, environment []string) error {
	contents, err := awaitSchedulerFile(ctx, n.SchedulerFile, time.Now().Add(n.Timeout))
	if err == nil && !contents.hasCredentials() {
		err = errors.New("it has no credentials: start its scheduler with gqc cluster scheduler")
	}
	if err != nil {
		return fmt.Errorf("cannot join the cluster at %s: %w", n.SchedulerFile, err)
	}
	settings, err := n.workerSettings(contents, 1)
	if err != nil {
		return err
	}
	worker, err := startServer(settings, environment, os.Stderr)
	if err != nil {
		return err
	}
	return worker.wait(ctx)
}

// startScheduler fills in and closes a scheduler file that was claimed. On failure it removes the file.
func (n Node) startScheduler(ctx context.Context, file *os.File, networkInterface string, log *os.File) (*server, schedulerFile, error) {
	var contents schedulerFile
	var scheduler *server
	settings, err := n.schedulerSettings(networkInterface)
	if err == nil {
		scheduler, err = startServer(settings, nil, log)
	}
	if err == nil {
		contents.Address, err = scheduler.listening(ctx, n.Timeout)
	}
	if err == nil {
		contents.Host, err = os.Hostname()
	}
	if err == nil {
		contents.Credentials = settings.Credentials
		err = json.NewEncoder(file).Encode(contents)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		if scheduler != nil {
			scheduler.stop()
		}
		_ = os.Remove(n.SchedulerFile) // the scheduler may have been first
	}
	return scheduler, contents, err
}

func (n Node) schedulerSettings(networkInterface string) (serverSettings, error) {
	path, noPath := filepath.Abs(n.SchedulerFile)
	scratch, noScratch := scratchFolder(n.Directory)
	secret, noSecret := newCredentials()
	settings := serverSettings{Credentials: secret, Scratch: scratch, File: path, Interface: networkInterface}
	return settings, errors.Join(noPath, noScratch, noSecret)
}

// workerSettings are for one of so many workers on this machine.
func (n Node) workerSettings(scheduler schedulerFile, count int) (serverSettings, error) {
	scratch, err := scratchFolder(n.Directory)
	settings := serverSettings{
		Credentials: scheduler.Credentials, Scratch: scratch, Scheduler: scheduler.Address,
		MemoryLimit: 0.5 / float64(count), Timeout: n.Timeout.Seconds(),
	}
	if n.DaskMemory > 0 {
		settings.MemoryLimit = float64(n.DaskMemory)
	}
	return settings, err
}

// removeSchedulerFile removes a cluster's key once that has ended. It spares a file that a later cluster wrote.
func removeSchedulerFile(path string, ours schedulerFile) {
	current, err := readSchedulerFile(path)
	if err == nil && current.Credentials == ours.Credentials && ours.hasCredentials() {
		_ = os.Remove(path) // a file that stays holds the key of nothing
	}
}
