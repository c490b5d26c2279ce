package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
)

func compileCommand() *cobra.Command {
	var to compiler.Destination
	var check bool
	cmd := &cobra.Command{
		Use: "compile SCHEMA QUERIES...", Short: "Generate CUDA and typed Go from SQL files", Args: cobra.MinimumNArgs(2),
		Long:    "For each file of queries NAME.sql, write NAME.gqc.go, NAME.gqc.cu and NAME.gqc.ir, and for them all querier.gqc.go.\nA name that Go would ignore or refuse gets the prefix gqc. Needs no data, and without --arch no CUDA.",
		Example: "  //go:generate go tool gqc compile schema.sql queries.sql\n  gqc compile --check --arch sm_90 schema.sql queries.sql",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			files := make([]frontend.File, len(paths))
			for i, path := range paths {
				files[i], err = readSQL(path)
				if err != nil {
					return err
				}
			}
			to.Folder = cmp.Or(to.Folder, filepath.Dir(paths[1]))
			outputs, err := compiler.Generate(cmd.Context(), files[0], files[1:], to)
			if err != nil {
				return err
			}
			if stale := outputs.Stale(); check && len(stale) > 0 {
				return fmt.Errorf("out of date, so run gqc compile: %s", strings.Join(stale, ", "))
			}
			return outputs.Write(cmd.Context())
		},
	}
	cmd.Flags().StringVarP(&to.Folder, "output", "o", "", "write to `DIR` (default: beside the queries)")
	cmd.Flags().StringVar(&to.Package, "package", "", "the package's `NAME` (default: that of the folder's Go files, else the folder's)")
	cmd.Flags().Func("arch", "also embed kernels that NVRTC compiles now, for a `LIST` of GPUs such as sm_80,sm_90", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			arch, err := strconv.Atoi(strings.TrimPrefix(name, "sm_"))
			if err != nil || arch < 70 {
				return fmt.Errorf("%q is not an architecture from sm_70 on", name)
			}
			to.Archs = append(to.Archs, arch)
		}
		return nil
	})
	cmd.Flags().Func("time-zone", "take days and hours from the clocks of the zone `NAME`, such as Europe/Paris (default UTC)", func(name string) (err error) {
		to.TimeZone, err = zone.Canonical(name)
		return err
	})
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if the files on disk are stale")
	return cmd
}
