package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/onnx"
	"github.com/piighost/piighost/locate/onnx/hub"
)

func modelCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "model",
		Short: "List, download and check models for the model preset",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the built-in model and the pulled ones",
		Args:  cobra.NoArgs,
		RunE:  listModels,
	}, pullCommand(), &cobra.Command{
		Use:   "check [MODEL]",
		Short: "Load the runtime and a model, and run it on a sample",
		Long: `Load ONNX Runtime and a model, and run it on a sample sentence. MODEL is a folder,
an .onnx file or the name of a pulled model. Without it, the built-in model is checked.`,
		Args: cobra.MaximumNArgs(1),
		RunE: checkModel,
	})
	return c
}

func listModels(*cobra.Command, []string) error {
	pulled, err := hub.List()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\t%s\tthe default\n", onnx.Builtin, size(onnx.BuiltinSize()))
	for _, m := range pulled {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s at %.12s\n", m.Name, size(m.Size), printable(m.File), printable(m.Revision))
	}
	return table.Flush()
}

func pullCommand() *cobra.Command {
	var file string
	c := &cobra.Command{
		Use:   "pull OWNER/MODEL[@REVISION]",
		Short: "Download a token-classification model from huggingface.co",
		Long: `Download a token-classification model in ONNX form from huggingface.co, or from
$HF_ENDPOINT, with $HF_TOKEN if it is set. No other command downloads anything.
Models are kept in $PIIGHOST_MODELS, or else in the user's cache folder.`,
		Example: "  piighost model pull nationaldesignstudio/rampart",
		Args:    cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, names []string) error {
			client := hub.Client{Endpoint: os.Getenv("HF_ENDPOINT"), Token: os.Getenv("HF_TOKEN")}
			if isTerminal(os.Stderr) {
				bar, drawn := progressFlags{started: time.Now()}, time.Time{}
				client.Progress = func(done, total int64) {
					if time.Since(drawn) > 100*time.Millisecond {
						drawn = time.Now()
						drawStatus(os.Stderr, bar.progress(done, total))
					}
				}
			}
			m, err := client.Pull(interruptible(c.Context()), names[0], file)
			if client.Progress != nil {
				drawStatus(os.Stderr, "")
			}
			if err != nil {
				return err
			}
			say(os.Stderr, "note", "pulled %s at %s (%s, %s)", m.Name, m.Revision, printable(m.File), size(m.Size))
			say(os.Stderr, "hint", `to use it, give a config a [[lane]] with kind = "onnx" and model = %q`, m.Name)
			return nil
		},
	}
	c.Flags().StringVar(&file, "file", "", "the .onnx file's `path` in the repository (default: an int8 one, if there is one)")
	return c
}

func checkModel(c *cobra.Command, names []string) error {
	const sample = "Ada Lovelace lives at 12 Baker Street, London."
	name := append(names, onnx.Builtin)[0]
	lane, err := onnx.Open(nil, onnx.Options{Model: name})
	if err != nil {
		return err
	}
	spans, err := lane.Find(c.Context(), locate.Text{Bytes: []byte(sample)}, nil)
	version, path, runtimeErr := onnx.Runtime()
	if err := errors.Join(err, runtimeErr, lane.Close()); err != nil {
		return err
	}
	var labels, found []string
	mapped := lane.Labels()
	for _, label := range slices.Sorted(maps.Keys(mapped)) {
		labels = append(labels, strings.TrimSuffix(label+"="+mapped[label], "="+label))
	}
	for _, s := range spans {
		found = append(found, fmt.Sprintf("%s %q", s.Type, sample[s.Start:s.End]))
	}
	_, err = fmt.Printf("runtime  ONNX Runtime %s at %s\nmodel    %s\nlabels   %s\nsample   %s\n",
		version, printable(path), printable(name), printable(strings.Join(labels, " ")), cmp.Or(strings.Join(found, ", "), "nothing found"))
	return err
}
