package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

func schemaCommand(base runtime.Options) *cobra.Command {
	var f tableFlags
	var check bool
	var functions []string
	cmd := &cobra.Command{
		Use: "schema [--check FILE]", Short: "Print CREATE TABLE statements, with statistics, from the tables' files", Args: cobra.MaximumNArgs(1),
		Example: "  gqc schema --data data/ > schema.sql\n  gqc schema --data data/ --check schema.sql",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if check != (len(args) == 1) {
				return usagef("--check takes the name of a schema file, and nothing else does")
			}
			if len(functions) > 0 && !check {
				return usagef("--functions is for the views of the file that --check reads")
			}
			sources, err := f.sources()
			if err != nil {
				return err
			}
			if len(sources) == 0 {
				return usagef("name the tables with --data or --table")
			}
			base.Device, base.Scheduler = runtime.CPU, runtime.Synchronous // only footers are read
			engine, err := openEngine(base)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			if check {
				return checkSchema(cmd, engine, args[0], functions, sources)
			}
			text, err := compiler.WriteSchema(cmd.Context(), engine, sources)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	f.add(cmd.Flags())
	cmd.Flags().BoolVar(&check, "check", false, "print nothing, and exit with 1 unless the files still fit the schema file")
	cmd.Flags().StringArrayVar(&functions, "functions", nil, "with --check, the Go `FILE` or folder that has the functions which its views call")
	return cmd
}

func checkSchema(cmd *cobra.Command, engine *runtime.Engine, path string, functionPaths []string, sources compiler.Sources) error {
	functions, err := compiler.FunctionsIn(functionPaths)
	if err != nil {
		return err
	}
	schema, err := readSchema(path, functions)
	if err != nil {
		return err
	}
	notes, err := compiler.CheckSchema(cmd.Context(), engine, schema, sources)
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "gqc: note:", printableMessage(note))
	}
	return err
}

func readSchema(path string, functions []*ir.UserFunction) (*frontend.Schema, error) {
	file, err := readSQL(path)
	if err != nil {
		return nil, err
	}
	return frontend.ParseSchema(file, functions...)
}
