package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// usage is in MiB.
type usage struct{ host, device int64 }

// runWatched is runProgram, and also returns the program's peak memory.
func runWatched(cmd *exec.Cmd) (outcomes []outcome, peak usage, err error) {
	report, err := os.CreateTemp("", "peak")
	if err != nil {
		return nil, peak, err
	}
	defer os.Remove(report.Name())
	defer report.Close()
	// Linux counts a parent's memory into its child's peak, so a fresh, small parent reports it.
	cmd.Args = append([]string{"bench", "peak", report.Name()}, cmd.Args...)
	if cmd.Path, err = os.Executable(); err != nil {
		return nil, peak, err
	}
	outcomes, err = runProgram(cmd)
	if err == nil {
		_, err = fmt.Fscan(report, &peak.host, &peak.device)
	}
	return outcomes, peak, err
}

func peakCommand() *cobra.Command {
	return &cobra.Command{
		Use: "peak REPORT COMMAND...", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			cmd := exec.Command(args[1], args[2:]...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
			stop := watchGPU()
			err := cmd.Run()
			if device := stop(); err == nil {
				err = os.WriteFile(args[0], fmt.Append(nil, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10, device>>20), 0o666)
			}
			return err
		},
	}
}

// watchGPU samples the first GPU until stop, which returns the most that its free memory fell.
func watchGPU() (stop func() int64) {
	free := func() int64 {
		if gpus, _ := cuda.AskNVML(); len(gpus) > 0 {
			return gpus[0].FreeMemory
		}
		return 0
	}
	before, result := free(), make(chan int64)
	go func() {
		for least := before; ; least = min(least, free()) {
			select {
			case result <- before - least:
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	return func() int64 { return <-result }
}
