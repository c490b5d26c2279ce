//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Each command would go on for ever, so the test ends only if the signal stops it.
func TestASignalStopsWorkAndWaiting(t *testing.T) {
	for name, sql := range map[string]string{
		"computing":         "SELECT 1; SELECT max(a.id + b.id + c.id + d.id) FROM big a, big b, big c, big d",
		"blocked on output": "SELECT a.id FROM big a, big b, big c",
	} {
		for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
			cmd, problems := limited("-c 0", "--device", "cpu", "--format", "csv", sql), &strings.Builder{}
			cmd.Stderr = problems
			out, err := cmd.StdoutPipe()
			if err = errors.Join(err, cmd.Start()); err != nil {
				t.Fatal(err)
			}
			_, err = out.Read(make([]byte, 1))
			if err := errors.Join(err, cmd.Process.Signal(signal)); err != nil {
				t.Fatal(err)
			}
			if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); !ok || exit.ExitCode() != 1 || !strings.Contains(problems.String(), "signal") {
				t.Errorf("%s, %s gave %v: %s", name, signal, exit, problems)
			}
		}
	}
}
