package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/runtime"
)

// outcome is one statement's.
type outcome struct {
	rows  []string
	stats runtime.Stats
}

// runProgram runs a program that prints, for each statement, CSV and on stderr a line of statistics.
func runProgram(cmd *exec.Cmd) (outcomes []outcome, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	rows := answer.Rows("\n" + string(out))
	for lines := json.NewDecoder(bytes.NewReader(stderr.Bytes())); err == nil && lines.More(); {
		var o outcome
		err = lines.Decode(&o.stats)
		if int64(len(rows)) > o.stats.Rows {
			o.rows, rows = rows[1:1+o.stats.Rows], rows[1+o.stats.Rows:]
		}
		outcomes = append(outcomes, o)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd.Path, err, &stderr)
	}
	return outcomes, nil
}

// checkPrograms checks and times the command line and a generated package, in each executor, and then
// streaming under each variant of the environment. Each process runs every query several times over.
func (f *queryFlags) checkPrograms(folder string, all []*measurement) error {
	all = slices.DeleteFunc(slices.Clone(all), func(m *measurement) bool { return m.name[0] != 'Q' })
	cli := []string{f.cli, "run", "--data", folder, "--format", "csv", "--stats"}
	generated := []string{f.generated, folder}
	var statements []string
	for _, m := range all {
		for range 1 + f.runs {
			generated = append(generated, m.name)
			statements = append(statements, m.sql)
		}
	}
	check := func(args []string, environment string) error {
		if args[0] == "" {
			return nil
		}
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env, cmd.Stdin = append(os.Environ(), strings.Fields(environment)...), strings.NewReader(strings.Join(statements, "\n"))
		if err := f.checkProgram(cmd, environment, all); err != nil {
			return fmt.Errorf("%s, %s: %w", args[0], environment, err)
		}
		return nil
	}
	var err error
	for _, mode := range f.modes() {
		environment := "GQC_EXECUTOR=" + string(executors[mode])
		err = errors.Join(err, check(cli, environment), check(generated, environment))
	}
	program := generated
	if f.generated == "" {
		program = cli
	}
	for _, variant := range f.variants {
		err = errors.Join(err, check(program, variant))
	}
	var copies errgroup.Group
	for range f.together {
		copies.Go(func() error { return check(program, "") })
	}
	return errors.Join(err, copies.Wait())
}

func (f *queryFlags) checkProgram(cmd *exec.Cmd, environment string, all []*measurement) error {
	name := filepath.Base(cmd.Path)
	outcomes, peak, err := runWatched(cmd)
	if err != nil || len(outcomes) != len(all)*(1+f.runs) {
		return cmp.Or(err, errors.New("it skipped some queries"))
	}
	var sum runtime.Stats
	var each, devices []string
	for i, m := range all {
		runs := outcomes[i*(1+f.runs):][:1+f.runs]
		if err := f.checkOutcomes(m, runs); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		for _, o := range runs {
			devices = append(devices, string(o.stats.Device))
			for _, w := range o.stats.Shares {
				devices = append(devices, fmt.Sprint(w.Name, " ", w.Device))
			}
		}
		slices.SortFunc(runs[1:], func(a, b outcome) int { return cmp.Compare(a.stats.Seconds, b.stats.Seconds) })
		s := runs[1+(f.runs-1)/2].stats
		sum.Seconds += s.Seconds
		sum.SpilledBytes += s.SpilledBytes
		sum.DiskBytes += s.DiskBytes
		sum.ExchangedBytes += s.ExchangedBytes
		sum.PeakDeviceBytes = max(sum.PeakDeviceBytes, s.PeakDeviceBytes)
		each = append(each, fmt.Sprintf("%s %.0f ms %d MB", m.name, 1000*s.Seconds, (s.SpilledBytes+s.ExchangedBytes)/1e6))
	}
	slices.Sort(devices)
	fmt.Printf("%s %s on %q: %d right answers, %.1f ms; MB spilled %d, to disk %d, exchanged %d; peak MiB of the host %d, of the GPU %d, by gqc's count %d\n",
		environment, name, slices.Compact(devices), len(all), 1000*sum.Seconds, sum.SpilledBytes/1e6, sum.DiskBytes/1e6, sum.ExchangedBytes/1e6,
		peak.host, peak.device, sum.PeakDeviceBytes>>20)
	if sum.SpilledBytes+sum.ExchangedBytes > 0 {
		fmt.Println("  Time, and what was spilled or exchanged:", strings.Join(each, ", "))
	}
	return nil
}
