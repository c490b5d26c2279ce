// Command gqc compiles SQL to CUDA and Go, and runs it.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/remote" // for s3:// and https://
)

func main() { os.Exit(execute(runtime.Options{})) }

// usageError is a mistake in how gqc was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// execute runs the command line on engines that start from base, and returns the exit status.
func execute(base runtime.Options) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	base.Logger = slog.New(warnings{})

	root, started := rootCommand(base), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := applyEnvironment(cmd.Flags())
		started = err == nil
		return err
	}
	root.SetIn(interruptible{ctx, os.Stdin.Read})
	out, flush := standardOutput(ctx)
	root.SetOut(out)
	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, flush())
	if err == nil {
		return 0
	}
	printError(err)
	if _, usage := errors.AsType[usageError](err); usage || !started || errors.Is(err, runtime.ErrParameter) {
		fmt.Fprintf(os.Stderr, "See %s --help.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

func rootCommand(base runtime.Options) *cobra.Command {
	root := &cobra.Command{
		Use: "gqc", Short: "A query compiler for GPUs: SQL over your files, as fused CUDA and typed Go",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		Example: `  gqc run "SELECT count(*) FROM 'orders.parquet'"
  gqc schema --data data/ > schema.sql
  gqc compile schema.sql queries.sql`,
	}
	root.AddCommand(schemaCommand(base), compileCommand(), runCommand(base), serveCommand(base), explainCommand(base), devicesCommand(base), clusterCommand(base), workerCommand(base))
	addCompletions(root)
	return root
}

// version is the module's, which for a clone is made of its commit.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return fmt.Sprintf("%s, %s, IR version %d, kernel ABI %d", info.Main.Version, info.GoVersion, ir.FormatVersion, ptx.ABI)
}

// fromEnvironment marks the flags that GQC_<NAME> sets. The engine's own options read theirs themselves.
const fromEnvironment = "environment"

func readEnvironment(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{fromEnvironment: nil}
	}
}

func variableOf(flag string) string {
	return "GQC_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		variable := variableOf(f.Name)
		if _, reads := f.Annotations[fromEnvironment]; reads && !f.Changed && os.Getenv(variable) != "" {
			if problem := f.Value.Set(os.Getenv(variable)); problem != nil {
				err = fmt.Errorf("%s: %w", variable, problem)
			}
		}
	})
	return err
}
