package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/page"
	"github.com/gqc-dev/gqc/runtime"
)

type explainFlags struct {
	scriptFlags
	options       runtime.Options
	stage, format choice
	analyze       bool
}

func explainCommand(base runtime.Options) *cobra.Command {
	f := &explainFlags{options: base, stage: choice{"pipelines", compiler.Stages}, format: choice{"text", []string{"text", "html"}}}
	cmd := &cobra.Command{
		Use: "explain [SQL]", Short: "Show what a query compiles to", Args: cobra.MaximumNArgs(1), RunE: f.run,
		Example: `  gqc explain --data tpch/ --stage cuda 'SELECT sum(l_quantity) FROM lineitem'
  gqc explain --schema schema.sql -f queries.sql --name RevenueByRegion
  gqc explain --data tpch/ -f queries.sql --analyze --format html > queries.html`,
	}
	f.add(cmd)
	cmd.Flags().Var(&f.stage, "stage", "what to show")
	cmd.Flags().Var(&f.format, "format", "html is one page with a picture, and with the SQL, IR and CUDA side by side")
	cmd.Flags().BoolVar(&f.analyze, "analyze", false, "run the query, and add each pipeline's real rows and time; in html, a timeline too")
	addOptionFlags(cmd.Flags(), f.options.Set, engineFlags, clientFlags)
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.stage.value != "pipelines" && (f.analyze || f.format.value == "html") {
		return usagef("--analyze and --format html show the pipelines, not the stage %s", f.stage.value)
	}
	if !f.analyze {
		f.options.Device = runtime.CPU // only footers are read
	}
	engine, err := openEngine(f.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	s, err := f.load(cmd, args, engine)
	if err != nil {
		return err
	}
	queries, err := queriesOf(cmd.Context(), s)
	if err != nil {
		return err
	}
	show := f.writeText
	if f.format.value == "html" {
		show = f.writePage
	}
	out := escape.NewWriter(cmd.OutOrStdout()) // also into a pipe, which often ends in a pager
	if err := show(cmd.Context(), out, queries); err != nil {
		return err
	}
	return out.Flush()
}

// queriesOf compiles a script's queries, and those within its other statements. It makes the definitions
// that they need, temporary tables too, and writes no file.
func queriesOf(ctx context.Context, s *script) (all []query, err error) {
	collect := func(queries []query) error {
		all = append(all, queries...)
		return nil
	}
	err = s.each(ctx, collect, func(statement *frontend.Statement) (err error) {
		command, _ := statement.Command() // parse has checked it
		var inner *frontend.Statement
		defines := true
		switch c := command.(type) {
		case *frontend.Explain:
			inner, defines = c.Query, false
		case *frontend.Copy:
			inner, defines = c.Query, false
		case *frontend.Create:
			isLast := statement == s.statements[len(s.statements)-1]
			inner, defines = c.Query, !isLast || c.Query == nil // rows that no statement can read are not worth computing
		}
		if inner != nil {
			var queries []query
			queries, err = s.plan(ctx, inner)
			all = append(all, queries...)
		}
		if err == nil && defines {
			_, err = s.execute(ctx, statement)
		}
		return err
	})
	return all, err
}

func (f *explainFlags) writeText(ctx context.Context, out io.Writer, statements []query) error {
	for i, s := range statements {
		text, err := s.Explain(f.stage.value)
		if f.analyze {
			var stats runtime.Stats
			err = s.drain(ctx, &stats)
			text = s.Analyze(stats)
		}
		if err != nil {
			return err
		}
		if i > 0 {
			text = "\n" + text
		}
		if _, err := io.WriteString(out, localpath.Mask(text)); err != nil {
			return err
		}
	}
	return nil
}

func (f *explainFlags) writePage(ctx context.Context, out io.Writer, statements []query) error {
	queries := make([]page.Query, len(statements))
	for i, s := range statements {
		queries[i].Unit = s.Unit
		if f.analyze {
			recorded, recorder := timeline.Record(ctx)
			queries[i].Stats = new(runtime.Stats)
			if err := s.drain(recorded, queries[i].Stats); err != nil {
				return err
			}
			queries[i].Spans = recorder.Spans()
		}
	}
	return page.Write(out, queries)
}

func (s query) drain(ctx context.Context, stats *runtime.Stats) error {
	for _, err := range s.Bound.Rows(ctx, runtime.WithStats(stats)) {
		if err != nil {
			return err
		}
	}
	return nil
}
