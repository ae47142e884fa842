package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/eval"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
)

type evalFlags struct {
	findFlags
	labels                  []string
	minHidden, minPrecision float64
	json, errors            bool
}

func evalCommand() *cobra.Command {
	f := new(evalFlags)
	c := &cobra.Command{
		Use:   "eval [FILE...]",
		Short: "Score a preset on labelled text",
		Long: `Eval scores what would be masked against JSON Lines files of labelled rows:

  {"text": "Ada called", "spans": [{"start": 0, "end": 3, "label": "PERSON"}]}

Offsets count bytes. "hidden" is the share of labelled values with every letter
and digit masked, and "precision" the share of findings that touch a labelled value.`,
		Example: `  piighost eval tickets.jsonl
  piighost eval --labels PERSON --min-hidden 0.9 --min-precision 0.8 names.jsonl`,
		RunE: f.run,
	}
	f.add(c)
	flags := c.Flags()
	flags.StringSliceVar(&f.labels, "labels", nil, "score only these `types`, if the rows mark no others in full")
	flags.Float64Var(&f.minHidden, "min-hidden", 0, "exit 1 if a file has less than this `share` hidden, from 0 to 1")
	flags.Float64Var(&f.minPrecision, "min-precision", 0, "exit 1 if a file's precision is under this `share`")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a file")
	flags.BoolVar(&f.errors, "errors", false, "list the place of each leak and each false finding")
	return c
}

func (f *evalFlags) run(c *cobra.Command, paths []string) (err error) {
	for _, share := range []float64{f.minHidden, f.minPrecision} {
		if !(share >= 0 && share <= 1) {
			return fmt.Errorf("--min-hidden and --min-precision take a share from 0 to 1, not %v", share)
		}
	}
	pipeline, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pipeline.Close()) }()
	scored, err := f.scored(pipeline)
	if err != nil {
		return err
	}
	ctx, cancel := within(c.Context(), pipeline)
	defer cancel()
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var failed []error
	for _, path := range paths {
		score, err := scoreFile(ctx, pipeline.Locator, scored, path)
		if err != nil {
			return err
		}
		// A closed pipe must not turn a failed gate into a pass.
		if err := f.print(path, score); err != nil && !closedPipe(err) {
			return err
		}
		failed = append(failed, gateOn(path, "hidden", score.Hidden, f.minHidden), gateOn(path, "precision", score.Precision, f.minPrecision))
	}
	if err := errors.Join(failed...); err != nil {
		return hint.With(failedCheck{err}, "--errors lists the place of each fault")
	}
	return nil
}

// scored returns the types that --labels names, or else those that are masked.
func (f *evalFlags) scored(p *presets.Pipeline) (locate.Types, error) {
	masked, chosen := locate.Types{}, locate.Types{}
	for _, name := range p.TypeNames() {
		masked[locate.Type(name)] = p.Locator.Masks(locate.Type(name))
	}
	for _, label := range f.labels {
		if _, known := masked[eval.TypeOf(label)]; !known {
			return nil, hint.With(fmt.Errorf("--labels: %q is not a type", label), "'piighost presets types' lists them")
		}
		chosen[eval.TypeOf(label)] = true
	}
	if len(chosen) == 0 {
		return masked, nil
	}
	return chosen, nil
}

func scoreFile(ctx context.Context, l *locate.Locator, scored locate.Types, path string) (*eval.Score, error) {
	var rows io.Reader = os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		rows = file
	}
	score, err := eval.Run(ctx, l, scored, rows)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return score, nil
}

func (f *evalFlags) print(path string, score *eval.Score) error {
	if !f.errors {
		score.Faults = nil
	}
	if f.json {
		return json.NewEncoder(os.Stdout).Encode(struct {
			Path string `json:"path"`
			*eval.Score
		}{path, score})
	}
	var out strings.Builder
	for _, line := range score.Lines(path) {
		out.WriteString(printable(line) + "\n")
	}
	_, err := os.Stdout.WriteString(out.String())
	return err
}

// gateOn returns an error if a share is under the least allowed, or has nothing to go by.
func gateOn(path, name string, share eval.Share, least float64) error {
	if least == 0 || share.Ratio() >= least {
		return nil
	}
	return fmt.Errorf("%s: %s is %s, under %v", path, name, share, least)
}
