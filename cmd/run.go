package cmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/proxy"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
)

// modelFlags are the flags of the commands that stand around a model.
type modelFlags struct {
	maskFlags
	unresolved string
}

func (f *modelFlags) add(c *cobra.Command, where string) {
	f.maskFlags.add(c)
	c.Flags().StringVar(&f.unresolved, "unresolved", "fail", "what to do with a placeholder "+where+" that has no value: fail, keep or drop")
	c.Flags().Lookup("style").Usage = "hash (default without --vault), counter (default with it), square, double, label, redact, mask, or a template"
	offer(c, "unresolved", "fail", "keep", "drop")
}

// open returns the pipeline, whose Close must be called.
func (f *modelFlags) open() (*presets.Pipeline, error) {
	if style, err := redact.ParseStyle(f.style); err == nil && style.Reversible() && !style.Hashed() && f.vault.path == "" {
		return nil, hint.With(errors.New("without a vault, a number that the model repeats later would stand for someone else"),
			"pass --vault, or leave out --style")
	}
	return f.maskFlags.open()
}

type runFlags struct {
	modelFlags
	inputFlags
	args string
}

func runCommand() *cobra.Command {
	f := new(runFlags)
	c := &cobra.Command{
		Use:   "run [flags] -- CMD [ARG...]",
		Short: "Redact standard input into a command, and restore its output",
		Long: `Run masks standard input on its way into a command, such as an LLM client, and
restores the command's standard output as it streams.

Without --vault, placeholders are hash tokens that mean nothing after the run.
If the command fails, its exit code is run's.`,
		Example: `  piighost run -- llm < prompt.txt
  piighost run --vault chats.db --thread ticket-4711 -- llm --continue < next.txt`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, argv []string) error { return f.outcome(f.run(c.Context(), argv)) },
	}
	f.modelFlags.add(c, "in the output")
	f.addFormat(c)
	f.addOnly(c)
	c.Flags().StringVar(&f.args, "args", "fail", "what to do with a finding in the command's arguments: fail, mask or raw")
	offer(c, "args", "fail", "mask", "raw")
	c.Flags().SetInterspersed(false)
	return c
}

func (f *runFlags) run(ctx context.Context, argv []string) (err error) {
	policy, err := restore.ParsePolicy(f.unresolved)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"fail", "mask", "raw"}, f.args) {
		return fmt.Errorf("--args is fail, mask or raw, not %q", f.args)
	}
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	thread, opts := proxy.Passing(nil, pipeline.Redact)
	if f.vault.path != "" {
		lasting, failure := f.vault.thread(masking{hashed: pipeline.Redact.Hashes()})
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, lasting.Close()) }()
		thread, opts = lasting.Thread, pipeline.Redact
	}
	r, err := redact.New(pipeline.Locator, thread, opts)
	if err != nil {
		return err
	}
	stdin, err := f.list(nil, pipeline.Input)
	if err != nil {
		return err
	}

	ctx, cancel := within(ctx, pipeline)
	defer cancel()
	if f.args == "fail" {
		err = checkArguments(ctx, pipeline.Locator.NewRun(thread), argv[1:])
	}
	if err == nil && opts.Refuses() {
		err = r.Screen(ctx, stdin.Regular().Inputs())
	}
	if err == nil && f.args == "mask" {
		err = maskArguments(ctx, r, argv[1:])
	}
	if err != nil {
		return err
	}
	var heard proxy.Transcript
	err = runBetween(ctx, argv, func(ctx context.Context, child io.Writer) error {
		return r.Stream(ctx, stdin.Inputs(), func(out redact.Output) error {
			_, err := child.Write(out.Bytes)
			return errors.Join(out.Err, err)
		})
	}, func(child io.Reader) error {
		if f.vault.path != "" {
			child = io.TeeReader(child, &heard)
		}
		return (&restore.Restorer{Vault: thread, Unresolved: policy}).Copy(os.Stdout, child, "", format.Options{})
	})
	if err != nil && !is[*restore.UnresolvedError](err) {
		return err
	}
	return errors.Join(err, heard.Offer(ctx, pipeline.Locator, thread, opts))
}

// argumentsInput returns args as a JSON array with argument N on line N+1. So
// each stays whole, and one such as --password is a cue for the next.
func argumentsInput(args []string) *locate.Input {
	var doc bytes.Buffer
	enc := json.NewEncoder(&doc)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", " ")
	_ = enc.Encode(args) // strings always encode
	return &locate.Input{Name: "arguments", Reader: &doc, Options: locate.Options{Format: format.JSON}}
}

// checkArguments returns an error that names the findings in args, if there are any.
func checkArguments(ctx context.Context, run *locate.Run, args []string) error {
	var places []string
	var tracker locate.Tracker
	err := run.Scan(ctx, slices.Values([]*locate.Input{argumentsInput(args)}), func(chunks []*locate.Chunk) error {
		for _, c := range chunks {
			if c.Err != nil {
				return c.Err
			}
			for _, f := range tracker.Place(nil, c, c.Spans) {
				if place := fmt.Sprintf("%s in argument %d", f.Type, f.Line-1); len(places) < 5 && !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
		}
		return nil
	})
	if err != nil || places == nil {
		return err
	}
	return hint.With(failedCheck{fmt.Errorf("found %s, so the command was not started", strings.Join(places, ", "))},
		"pass the text on standard input, or use --args mask or --args raw")
}

// maskArguments masks args in place.
func maskArguments(ctx context.Context, r *redact.Redactor, args []string) error {
	doc, err := r.Collect(ctx, argumentsInput(args))
	if err != nil {
		return err
	}
	var masked []string
	if err := json.Unmarshal(doc[0], &masked); err != nil || len(masked) != len(args) {
		return errors.New("the arguments can't be masked one by one")
	}
	for i, arg := range masked {
		if arg != string([]rune(args[i])) { // else keep the bytes that aren't UTF-8
			args[i] = arg
		}
	}
	return nil
}
