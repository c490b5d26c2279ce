package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/bench/tpch"
)

// tpchData returns a folder of tables under parent, which it makes unless it is there.
// The generator uses one core, so each part has a process.
func tpchData(parent string, scale float64) (string, error) {
	folder := filepath.Join(parent, fmt.Sprintf("sf%g", scale))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	unfinished := folder + ".unfinished"
	parts := int(math.Ceil(scale/64)) * int(min(math.Ceil(2*scale), 16))
	var makers errgroup.Group
	makers.SetLimit(runtime.GOMAXPROCS(0))
	for part := range parts {
		makers.Go(func() error {
			cmd := exec.Command(self, "part", unfinished, fmt.Sprint(scale), fmt.Sprint(part), fmt.Sprint(parts))
			cmd.Stderr = os.Stderr
			return cmd.Run()
		})
	}
	if err := makers.Wait(); err != nil {
		return "", err
	}
	return folder, os.Rename(unfinished, folder)
}

func partCommand() *cobra.Command {
	return &cobra.Command{
		Use: "part FOLDER SCALE PART PARTS", Hidden: true, Args: cobra.ExactArgs(4),
		RunE: func(_ *cobra.Command, args []string) error {
			scale, badScale := strconv.ParseFloat(args[1], 64)
			part, badPart := strconv.Atoi(args[2])
			parts, badParts := strconv.Atoi(args[3])
			if err := errors.Join(badScale, badPart, badParts); err != nil {
				return err
			}
			return tpch.WritePart(args[0], scale, part, parts)
		},
	}
}

func defaultDataFolder() string { return filepath.Join(os.TempDir(), "gqc-bench") }
