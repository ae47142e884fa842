package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/internal/gate"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

type locateFlags struct {
	findFlags
	inputFlags
	progressFlags
	json, sarif, showValues, check, twoPass bool
	baseline, writeBaseline                 string
}

func locateCommand() *cobra.Command {
	f := new(locateFlags)
	c := &cobra.Command{
		Use:   "locate [PATH...]",
		Short: "List what redact would mask",
		Long: `Locate lists the personal data and secrets in files, folders or standard input.

On a terminal it shows each finding in its line, with the value masked.
Elsewhere it prints one JSON object a line.`,
		Example: `  piighost locate app.log
  piighost locate --check --baseline .piighost-baseline.json .
  piighost locate --sarif src/ > findings.sarif`,
		RunE: func(c *cobra.Command, paths []string) error { return f.outcome(f.run(c, paths)) },
	}
	f.findFlags.add(c)
	f.inputFlags.add(c)
	f.addOnly(c)
	f.progressFlags.add(c)
	flags := c.Flags()
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line, also on a terminal")
	flags.BoolVar(&f.sarif, "sarif", false, "print a SARIF 2.1.0 log")
	flags.BoolVar(&f.showValues, "show-values", false, "print the values too")
	flags.BoolVar(&f.check, "check", false, "exit 1 if anything is found, in a file or in its name")
	flags.BoolVar(&f.twoPass, "two-pass", false, twoPassUsage)
	flags.StringVar(&f.baseline, "baseline", "", "leave out the findings that this `file` accepts")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "accept all findings, by writing them to this `file`")
	c.MarkFlagsMutuallyExclusive("sarif", "json")
	c.MarkFlagsMutuallyExclusive("sarif", "show-values")
	c.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	return c
}

func (f *locateFlags) run(c *cobra.Command, paths []string) (err error) {
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	ctx, cancel := within(interruptible(c.Context()), pipeline)
	defer cancel()
	pipeline.Input.EveryKey, f.filter.Drafts = true, true
	set, err := f.list(paths, pipeline.Input)
	if err != nil {
		return err
	}
	set.Without(f.baseline, f.writeBaseline)
	set.WithoutStdout()
	run := pipeline.Locator.NewRun(nil)
	if f.twoPass {
		if err := firstPass(ctx, set, run.Learn); err != nil {
			return err
		}
	}
	list, err := f.listing(batch.Until(ctx, os.Stdout))
	if err != nil {
		return err
	}
	stop := f.watch(set, true)
	err = batch.Locate(ctx, run, set, f.check || f.sarif || list.baseline != nil, list)
	if stop(); err == nil {
		err = list.finish(f.writeBaseline)
	}
	found := sum(list.counts)
	if err == nil {
		stats := map[string]any{"files": len(set.Files), "bytes": set.Read(), "found": list.counts}
		err = f.summarize(stats, list.counts, fmt.Sprintf("%s in %s.", count(found, "finding"), count(len(set.Files), "file")))
	}
	if f.check && found > 0 && (err == nil || closedPipe(err)) {
		return hint.With(failedCheck{errors.New(count(found, "finding"))}, "remove them, or accept them with --write-baseline and --baseline")
	}
	return err
}

func (f *locateFlags) listing(out io.Writer) (l *listing, err error) {
	l = &listing{out: bufio.NewWriterSize(out, 64<<10), counts: map[locate.Type]int{}, showValues: f.showValues}
	switch {
	case f.sarif:
		l.sarif = gate.NewSARIF(l.out, buildVersion())
	case !f.json && isTerminal(os.Stdout):
		l.view = &view{colours: paletteOf(os.Stdout), width: columns(os.Stdout)}
	}
	if f.writeBaseline != "" {
		l.baseline = gate.Baseline{}
	} else if f.baseline != "" {
		l.baseline, err = gate.ReadBaseline(f.baseline)
	}
	return l, err
}
