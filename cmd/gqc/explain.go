package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

func explainCommand(options runtime.Options) *cobra.Command {
	var f scriptFlags
	var analyze bool
	stage := choice{"pipelines", compiler.Stages}
	cmd := &cobra.Command{
		Use: "explain [SQL]", Short: "Show what a query compiles to", Args: cobra.MaximumNArgs(1),
		Example: `  gqc explain --data tpch/ --stage cuda 'SELECT sum(l_quantity) FROM lineitem'
  gqc explain --schema schema.sql -f queries.sql --name RevenueByRegion`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if !analyze {
				options.Device = runtime.CPU // only footers are read
			} else if stage.value != "pipelines" {
				return usagef("--analyze shows the pipelines, not the stage %s", stage.value)
			}
			engine, err := openEngine(options)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			statements, err := f.compile(cmd, args, engine)
			for i := 0; i < len(statements) && err == nil; i++ {
				var text string
				if analyze {
					text, err = statements[i].analyze(cmd.Context(), engine)
				} else {
					text, err = statements[i].Explain(stage.value)
				}
				if err == nil {
					_, err = fmt.Fprint(cmd.OutOrStdout(), "\n"[:min(i, 1)], text)
				}
			}
			return err
		},
	}
	f.add(cmd)
	cmd.Flags().Var(&stage, "stage", "what to show")
	cmd.Flags().BoolVar(&analyze, "analyze", false, "run the query, and add each pipeline's real rows and time")
	addOptionFlags(cmd.Flags(), options.Set, engineFlags, clientFlags)
	return cmd
}

func (s *statement) analyze(ctx context.Context, engine *runtime.Engine) (string, error) {
	var stats runtime.Stats
	for _, err := range engine.Query(s.Program(), s.Query.Name, s.tables, s.params).Rows(ctx, runtime.WithStats(&stats)) {
		if err != nil {
			return "", err
		}
	}
	return s.Analyze(stats), nil
}
