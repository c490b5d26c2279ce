package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/runtime"
)

func devicesCommand(options runtime.Options) *cobra.Command {
	format := choice{"table", []string{"table", "json"}}
	cmd := &cobra.Command{
		Use: "devices", Short: "Show the GPUs, how they were found, the settings chosen, and what to fix", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			engine, err := openEngine(options)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			devices, err := engine.Devices()
			if err != nil {
				return err
			}
			if format.value == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(devices)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), describeDevices(devices))
			return err
		},
	}
	cmd.Flags().Var(&format, "format", "how to print")
	addOptionFlags(cmd.Flags(), options.Set, engineFlags, clientFlags)
	return cmd
}

func describeDevices(d runtime.Devices) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Queries run on the %s: %s\n\n", strings.ToUpper(string(d.Device)), d.Reason)
	for _, g := range d.GPUs {
		fmt.Fprintf(&out, "GPU %d: %s, found by %s\n", g.Index, g.Name, d.FoundBy)
		if g.Memory > 0 {
			fmt.Fprintf(&out, "  %s, %s of memory", g.UUID, humanize.IBytes(uint64(g.Memory)))
			if g.FreeMemory > 0 {
				fmt.Fprintf(&out, " (%s free)", humanize.IBytes(uint64(g.FreeMemory)))
			}
			if g.Multiprocessors > 0 {
				fmt.Fprintf(&out, ", sm_%d, %d multiprocessors", g.Arch, g.Multiprocessors)
			}
			out.WriteString("\n")
		}
	}
	if d.DriverCUDA != "" {
		fmt.Fprintf(&out, "Driver: for CUDA %s\n", d.DriverCUDA)
	}
	if d.NVRTC != "" {
		fmt.Fprintf(&out, "NVRTC: %s %s\n", d.NVRTC, d.NVRTCPath)
	}
	fmt.Fprintf(&out, "CPU: %d cores\n\nSettings:\n", d.Cores)
	for _, name := range slices.Sorted(maps.Keys(d.Settings)) {
		value := d.Settings[name]
		if n, ok := value.(int64); ok && n == 0 {
			value = "none"
		} else if ok && (strings.HasSuffix(name, "-limit") || strings.HasSuffix(name, "-size")) {
			value = humanize.IBytes(uint64(n))
		}
		fmt.Fprintf(&out, "  %-24s %v\n", name, value)
	}
	return out.String()
}
