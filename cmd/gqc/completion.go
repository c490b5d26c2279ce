package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addCompletions has a shell complete each flag's value by what its help calls that: one|of|these, or a DIR.
func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		// These fail only for a flag that is unknown, or that is given two completions.
		switch name, _ := pflag.UnquoteUsage(f); {
		case strings.Contains(name, "|"):
			_ = cmd.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(strings.Split(name, "|"), cobra.ShellCompDirectiveNoFileComp))
		case name == "DIR":
			_ = cmd.MarkFlagDirname(f.Name)
		}
	})
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}
