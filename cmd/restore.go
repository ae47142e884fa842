package cmd

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
	"github.com/piighost/piighost/restore"
)

type restoreFlags struct {
	findFlags
	inputFlags
	vault              vaultFlags
	dest               batch.Dest
	unresolved, report string
}

func restoreCommand() *cobra.Command {
	f := new(restoreFlags)
	c := &cobra.Command{
		Use:   "restore [PATH...]",
		Short: "Put the values from a vault back in place of their placeholders",
		Long: `Restore replaces placeholders by the values that redact kept in a vault.

It streams, and accepts what models do to a placeholder, such as <email 1>.
One that the vault does not hold, or a <SECRET>, stays, and the exit code is 1.`,
		Example: `  llm < masked.txt | piighost restore --vault chat.db
  piighost restore --vault export.db --out back/ clean/`,
		RunE: func(c *cobra.Command, paths []string) error { return f.outcome(f.run(c, paths)) },
	}
	f.vault.add(c)
	f.inputFlags.add(c)
	flags := c.Flags()
	flags.StringVarP(&f.dest.Out, "out", "o", "", "write to this file, or mirror the inputs in this folder")
	flags.StringVar(&f.unresolved, "unresolved", "fail", "what to do with a placeholder that has no value: fail, keep or drop")
	flags.StringVar(&f.report, "report", "", "write to this `file`, as JSON, what was restored, what was not, and any new personal data")
	offer(c, "unresolved", "fail", "keep", "drop")
	f.findFlags.add(c)
	return c
}

func (f *restoreFlags) run(c *cobra.Command, paths []string) (err error) {
	policy, err := restore.ParsePolicy(f.unresolved)
	if err != nil {
		return err
	}
	set, err := f.list(paths, locate.Options{})
	if err != nil {
		return err
	}
	thread, err := f.vault.lazily()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, thread.Close()) }()
	f.dest.Protect = f.vault.files()
	set.Without(f.dest.Protect...)
	r, ctx := &restore.Restorer{Vault: thread, Unresolved: policy}, interruptible(c.Context())
	if f.trace != nil {
		defer func(start time.Time) { f.trace.Observe("restore", time.Since(start), int(set.Read()), 0) }(time.Now())
	}
	if f.report == "" {
		ctx, cancel := within(ctx, &presets.Pipeline{Timeout: f.timeout})
		defer cancel()
		return batch.Restore(ctx, r, set, f.dest, nil)
	}

	if err := f.dest.CheckSideFile(set, f.report); err != nil {
		return err
	}
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	ctx, cancel := within(ctx, pipeline)
	defer cancel()
	r.Report = new(restore.Report)
	inspect := func(input *locate.Input) error { return r.Report.Inspect(ctx, pipeline.Locator, thread.Holds, input) }
	if err := batch.Restore(ctx, r, set, f.dest, inspect); err != nil {
		return err
	}
	file, err := os.Create(f.report)
	if err != nil {
		return err
	}
	return errors.Join(r.Report.WriteJSON(file), file.Close())
}
