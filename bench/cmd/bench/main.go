// Command bench measures gqc beside DuckDB, on data that it makes. It reports a time only for a right answer.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "bench", Short: "Measure gqc beside DuckDB", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(tpchCommand(), memoryCommand(), spillCommand(), startCommand(), packageCommand(), partCommand(), peakCommand())
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
