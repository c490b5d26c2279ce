package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
)

func compileCommand() *cobra.Command {
	var folder, packageName string
	var check bool
	cmd := &cobra.Command{
		Use: "compile SCHEMA QUERIES...", Short: "Generate CUDA and typed Go from SQL files", Args: cobra.MinimumNArgs(2),
		Long:    "For each file of queries NAME.sql, write NAME.gqc.go, NAME.gqc.cu and NAME.gqc.ir. Needs no data and no CUDA.",
		Example: "  //go:generate go tool gqc compile schema.sql queries.sql",
		RunE: func(_ *cobra.Command, paths []string) (err error) {
			files := make([]frontend.File, len(paths))
			for i, path := range paths {
				if files[i], err = readSQL(path); err != nil {
					return err
				}
			}
			outputs, err := compiler.Generate(files[0], files[1:], cmp.Or(folder, filepath.Dir(paths[1])), packageName)
			if err != nil {
				return err
			}
			stale := outputs.Stale()
			switch {
			case len(stale) == 0:
				return nil
			case check:
				return fmt.Errorf("out of date, so run gqc compile: %s", strings.Join(stale, ", "))
			}
			return outputs.Write()
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write to `DIR` (default: beside the queries)")
	cmd.Flags().StringVar(&packageName, "package", "", "the package's `NAME` (default: that of the folder's Go files, else the folder's)")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if the files on disk are stale")
	return cmd
}
