package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

func explainCommand(base runtime.Options) *cobra.Command {
	var f scriptFlags
	stage := choice{"pipelines", compiler.Stages}
	cmd := &cobra.Command{
		Use: "explain [SQL]", Short: "Show what a query compiles to", Args: cobra.MaximumNArgs(1),
		Example: `  gqc explain --data tpch/ --stage cuda 'SELECT sum(l_quantity) FROM lineitem'
  gqc explain --schema schema.sql -f queries.sql --name RevenueByRegion`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			base.Device = runtime.CPU // only footers are read
			engine, err := openEngine(base)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			statements, err := f.compile(cmd, args, engine)
			for i := 0; i < len(statements) && err == nil; i++ {
				var text string
				if text, err = statements[i].Explain(stage.value); err == nil {
					_, err = fmt.Fprint(cmd.OutOrStdout(), "\n"[:min(i, 1)], text)
				}
			}
			return err
		},
	}
	f.add(cmd)
	cmd.Flags().Var(&stage, "stage", "what to show")
	return cmd
}
