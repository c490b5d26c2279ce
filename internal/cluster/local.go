package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Local is a scheduler and its workers on this machine, on the loopback interface.
type Local struct {
	SchedulerFile string
	// Workers holds the environment variables that each gets, beside this process's.
	Workers [][]string
	// Directory is where Dask spills, if not in its default place.
	Directory string
	Timeout   time.Duration
}

// LogFile is where all the processes print.
func (l Local) LogFile() string { return l.SchedulerFile + ".log" }

// Start returns once ready succeeds, and leaves the processes running. On failure it ends them.
func (l Local) Start(ctx context.Context, ready func(context.Context) error) (err error) {
	if _, err := os.Stat(l.SchedulerFile); err == nil {
		return fmt.Errorf("%s exists: stop that cluster first, or remove the file if it has gone", l.SchedulerFile)
	}
	file, err := filepath.Abs(l.SchedulerFile)
	if err != nil {
		return err
	}
	log, err := os.Create(l.LogFile())
	if err != nil {
		return err
	}
	defer log.Close()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var started []*exec.Cmd
	for i := -1; i < len(l.Workers) && err == nil; i++ {
		var cmd *exec.Cmd
		if cmd, err = l.command(i, file); err != nil {
			break
		}
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, detached()
		if err = cmd.Start(); err == nil {
			started = append(started, cmd)
			go func() {
				_ = cmd.Wait()
				printed, _ := os.ReadFile(l.LogFile())
				fail(fmt.Errorf("%w (see %s)", lastWords(string(printed)), l.LogFile()))
			}()
		}
	}
	if err == nil {
		err = ready(ctx)
	}
	if err != nil {
		for _, cmd := range started {
			_ = cmd.Process.Kill()
		}
		_ = os.Remove(file)
	}
	return err
}

// command starts a worker, or for -1 the scheduler.
func (l Local) command(worker int, file string) (*exec.Cmd, error) {
	args := []string{"--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"}
	if worker < 0 {
		return python("from distributed.cli.dask_scheduler import main; main()", append(args, "--port", "0")...)
	}
	// Dask holds the rows that are being exchanged, and spills them past its own limit.
	share := strconv.FormatFloat(0.5/float64(len(l.Workers)), 'f', -1, 64)
	args = append(args, "--name", fmt.Sprintf("worker-%d", worker), "--nthreads", "2", "--no-nanny", "--memory-limit", share,
		"--death-timeout", fmt.Sprint(l.Timeout.Seconds()))
	if l.Directory != "" {
		args = append(args, "--local-directory", l.Directory)
	}
	cmd, err := python("from distributed.cli.dask_worker import main; main()", args...)
	if err == nil {
		cmd.Env = append(os.Environ(), l.Workers[worker]...)
	}
	return cmd, err
}

// Stop shuts a cluster down, and waits for its scheduler to remove the scheduler file.
func Stop(ctx context.Context, c Config) error {
	if _, err := os.Stat(c.SchedulerFile); c.SchedulerFile != "" && err != nil {
		return fmt.Errorf("no cluster is running: %w", err)
	}
	connection, err := Connect(ctx, c)
	if err != nil {
		return err
	}
	defer connection.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, c.ConnectTimeout, errors.New("the scheduler did not stop in time"))
	defer cancel()
	for err = connection.Shutdown(ctx); err == nil; err = context.Cause(ctx) {
		if _, gone := os.Stat(c.SchedulerFile); gone != nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}
