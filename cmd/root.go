// Package cmd is the command line: commands, flags, terminal output and exit codes.
package cmd

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/piighost/piighost/internal/hint"
)

// version is set by the Makefile. Without it, the module's version is used.
var version string

// Main runs the command named by the process's arguments and returns its exit code.
func Main() int {
	paceCollector()
	root, started := Root(), false
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		err := errors.Join(c.ValidateRequiredFlags(), c.ValidateFlagGroups())
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(context.Background())
	if err != nil && !started {
		err = hint.With(err, "see '"+command.CommandPath()+" --help'")
	}
	code := report(os.Stderr, err)
	dieOfCtrlC(code)
	return code
}

// Root returns the command tree.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "piighost",
		Short: "Take personal data and secrets out of text, and put the personal data back",
		Long: `Piighost masks personal data and secrets in logs, prompts and datasets, offline.
With a vault, it puts the personal data back later. Secrets are never stored.

Exit codes: 0 done; 1 a check failed; 2 an error; 3 a wrong or missing key.`,
		Example: `  piighost redact < app.log > shareable.log
  piighost redact --vault chat.db < prompt.txt | llm | piighost restore --vault chat.db
  piighost locate --check fixtures/`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		DisableAutoGenTag: true,
		SilenceUsage:      true,
	}
	cobra.AddTemplateFunc("wrapped", func(flags *pflag.FlagSet) string { return flags.FlagUsagesWrapped(min(columns(os.Stdout), 100)) })
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".LocalFlags.FlagUsages", "wrapped .LocalFlags"))
	root.AddCommand(
		locateCommand(),
		runCommand(),
		proxyCommand(),
		redactCommand(),
		restoreCommand(),
		vaultCommand(),
		presetsCommand(),
		modelCommand(),
		evalCommand(),
	)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// An interrupted is the error of a run that a signal ended.
type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return i.signal.String() }

// interruptible returns a context that a signal ends, so that the command can
// remove its drafts and close its vault. A second signal kills at once.
func interruptible(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	// A write to a closed pipe is then an error, and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		signal.Stop(signals)
		cancel(interrupted{s.(syscall.Signal)})
	}()
	return ctx
}
