package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

func schemaCommand(base runtime.Options) *cobra.Command {
	var f tableFlags
	cmd := &cobra.Command{
		Use: "schema", Short: "Print CREATE TABLE statements, with statistics, from Parquet footers", Args: cobra.NoArgs,
		Example: "  gqc schema --data data/ > schema.sql",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			sources, err := f.sources()
			if err != nil {
				return err
			}
			if len(sources) == 0 {
				return usagef("name the tables with --data or --table")
			}
			base.Device = runtime.CPU // only footers are read
			engine, err := openEngine(base)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			text, err := compiler.WriteSchema(cmd.Context(), engine, sources)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	f.add(cmd.Flags())
	return cmd
}
