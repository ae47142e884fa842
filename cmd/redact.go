package cmd

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/redact"
)

type redactFlags struct {
	maskFlags
	inputFlags
	progressFlags
	dest             batch.Dest
	numbers          string
	noVault, twoPass bool
}

func redactCommand() *cobra.Command {
	f := new(redactFlags)
	c := &cobra.Command{
		Use:   "redact [PATH...]",
		Short: "Replace personal data and secrets by placeholders",
		Long: `Redact masks the personal data and secrets in files, folders or standard input.

With --vault, the personal data is kept there, encrypted, for restore.
Secrets are never kept. Without --vault, nothing is written to disk.`,
		Example: `  tail -f app.log | piighost redact
  piighost redact --vault chat.db < prompt.txt
  piighost redact --vault export.db --out clean/ raw/`,
		RunE: func(c *cobra.Command, paths []string) error { return f.outcome(f.run(c, paths)) },
	}
	f.maskFlags.add(c)
	f.inputFlags.add(c)
	f.addOnly(c)
	f.progressFlags.add(c)
	flags := c.Flags()
	flags.StringVarP(&f.dest.Out, "out", "o", "", "write to this file, or mirror the inputs in this folder")
	flags.BoolVar(&f.dest.InPlace, "in-place", false, "replace each file; needs --vault or --no-vault")
	flags.BoolVar(&f.noVault, "no-vault", false, "keep no vault, even with --in-place or $PIIGHOST_VAULT")
	flags.BoolVar(&f.twoPass, "two-pass", false, twoPassUsage)
	flags.StringSliceVar(&f.drop, "drop", nil, "leave out the records that hold one of these `types`")
	flags.StringVar(&f.numbers, "numbers", "string", "what a masked JSON number becomes: string or null")
	offer(c, "numbers", "string", "null")
	c.MarkFlagsMutuallyExclusive("out", "in-place")
	c.MarkFlagsMutuallyExclusive("vault", "no-vault")
	return c
}

func (f *redactFlags) run(c *cobra.Command, paths []string) (err error) {
	if f.noVault {
		f.vault.path = ""
	}
	if f.dest.InPlace && f.vault.path == "" && !f.noVault {
		return hint.With(errors.New("--in-place would lose the values for good"), "keep them with --vault FILE, or agree to that with --no-vault")
	}
	if f.numbers != "string" && f.numbers != "null" {
		return fmt.Errorf("--numbers is string or null, not %q", f.numbers)
	}
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	if c.Flags().Changed("numbers") {
		pipeline.Input.NullNumbers = f.numbers == "null"
	}
	set, err := f.list(paths, pipeline.Input)
	if err != nil {
		return err
	}
	toFiles := f.dest.Out != "" || f.dest.InPlace
	thread, err := f.vault.thread(masking{hashed: pipeline.Redact.Hashes(), toFiles: toFiles})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, thread.Close()) }()
	f.dest.Protect = f.vault.files()
	set.Without(f.dest.Protect...)
	r, err := redact.New(pipeline.Locator, thread, pipeline.Redact)
	if err != nil {
		return err
	}

	ctx, cancel := within(interruptible(c.Context()), pipeline)
	defer cancel()
	if f.twoPass {
		err = firstPass(ctx, set, r.Learn)
	}
	if err == nil && pipeline.Redact.Refuses() {
		err = batch.Screen(ctx, r, set, f.dest)
	}
	if err != nil {
		return err
	}
	stop := f.watch(set, !toFiles)
	err = batch.Redact(ctx, r, set, f.dest)
	if stop(); err != nil {
		return err
	}
	return f.finish(r.Stats)
}

func (f *redactFlags) finish(stats redact.Stats) error {
	if stats.Passed > 0 && !f.stats {
		say(os.Stderr, "warning", "the input held %s of this vault, which restore will replace too", count(stats.Passed, "placeholder"))
	}
	closing := fmt.Sprintf("Masked %s in %s (%s).", count(sum(stats.Masked), "value"), count(stats.Inputs, "file"), size(stats.Bytes))
	if stats.Dropped > 0 {
		closing += fmt.Sprintf(" Left out %s.", count(stats.Dropped, "record"))
	}
	if f.vault.path == "" && len(stats.Masked) > 0 {
		closing += "\nThe output can't be restored: there was no --vault."
	}
	return f.summarize(stats, stats.Masked, closing)
}
