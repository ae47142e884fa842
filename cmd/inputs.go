package cmd

import (
	"context"
	"errors"
	"iter"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

// inputFlags choose the files to read, and how.
type inputFlags struct {
	filter batch.Filter
	format string
	only   []string
	// unmatched holds the --only paths that no input has had so far.
	unmatched sync.Map
	// worst is the exit code for the files that failed so far.
	worst int
}

func (f *inputFlags) add(c *cobra.Command) {
	flags := c.Flags()
	f.addFormat(c)
	flags.StringArrayVar(&f.filter.Include, "include", nil, "in folders, read only what matches this `pattern` (repeatable)")
	flags.StringArrayVar(&f.filter.Exclude, "exclude", nil, "in folders, skip what matches this `pattern` (repeatable)")
}

func (f *inputFlags) addFormat(c *cobra.Command) {
	c.Flags().StringVar(&f.format, "format", "auto", "how to read the input: auto, text, json, jsonl, csv or tsv")
	offer(c, "format", "auto", "text", "json", "jsonl", "csv", "tsv")
}

// addOnly adds the flag of the commands that search.
func (f *inputFlags) addOnly(c *cobra.Command) {
	c.Flags().StringSliceVar(&f.only, "only", nil, "search only these JSON `paths` or CSV columns, such as 'messages[].content'")
}

// offer sets the values that a shell completes a flag with.
func offer(c *cobra.Command, flag string, values ...string) {
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// list finds the files. One that fails later is reported at once, and counts toward outcome.
func (f *inputFlags) list(paths []string, options locate.Options) (set *batch.Set, err error) {
	if options.Format, err = format.Parse(f.format); err != nil {
		return nil, err
	}
	if set, err = batch.List(paths, f.filter); err != nil {
		return nil, err
	}
	options.Only = append(options.Only, f.only...)
	for _, path := range f.only {
		f.unmatched.Store(path, true)
	}
	options.Matched = func(path string) { f.unmatched.Delete(path) }
	set.Options = options
	set.Failed = func(err error) { f.worst = max(f.worst, report(os.Stderr, err)) }
	if len(set.Files) == 0 {
		say(os.Stderr, "warning", "there is no file to read: the folder is empty, or --include and --exclude leave none")
	}
	if set.Skipped > 0 {
		say(os.Stderr, "warning", "skipped %s: only regular files and folders are read", count(set.Skipped, "link or special file"))
	}
	return set, nil
}

// outcome returns the command's error, given the one that ended the run, if any.
func (f *inputFlags) outcome(err error) error {
	for _, path := range f.only {
		if _, unmatched := f.unmatched.Load(path); unmatched && err == nil {
			say(os.Stderr, "warning", "--only %s matches no JSON path or CSV column of the input", path)
		}
	}
	if f.worst == exitDone {
		return err
	}
	return exitStatus(max(f.worst, report(os.Stderr, err)))
}

const twoPassUsage = "read the files twice, so that a found value is masked however far back it stands"

// firstPass lets learn read the set, which must then be read again.
func firstPass(ctx context.Context, set *batch.Set, learn func(context.Context, iter.Seq[*locate.Input]) error) error {
	regular := set.Regular()
	if len(regular.Files) < len(set.Files) {
		return hint.With(errors.New("--two-pass can't read a pipe twice"), "save the input to a file first")
	}
	return learn(ctx, regular.Inputs())
}
