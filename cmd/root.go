// Package cmd is the command line: commands, flags, terminal output and exit codes.
package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"
)

// Main runs the command named by the process's arguments and returns its exit code.
func Main() int {
	return report(os.Stderr, Root().ExecuteContext(context.Background()))
}

// Root returns the command tree.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           "piighost",
		Short:         "Take personal data and secrets out of text, and put the personal data back",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	return root
}
