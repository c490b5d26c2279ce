// Command bench measures gqc beside DuckDB, on data that it makes. It reports a time only for a right answer.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/workload"
)

func main() {
	root := &cobra.Command{Use: "bench", Short: "Measure gqc beside DuckDB", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(
		queriesCommand(workload.TPCH, "queries derived from TPC-H"),
		queriesCommand(workload.TPCDS, "queries derived from TPC-DS"),
		queriesCommand(workload.Clicks, "ClickBench's queries on synthetic rows"),
		queriesCommand(workload.Groups, "groupings and joins in the shapes of H2O's benchmark"),
		queriesCommand(workload.Events, "queries of an event log"),
		queriesCommand(workload.Nested, "queries of structs, lists and JSON"),
		queriesCommand(workload.Analyst, "an ASOF join, a range join and a grouping by local days"),
		memoryCommand(), spillCommand(), writeCommand(), textCommand(), remoteCommand(), deletesCommand(),
		functionsCommand(), serveCommand(), startCommand(), packageCommand(), dataCommand(),
		partCommand(), peakCommand(), duckCommand(),
	)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
