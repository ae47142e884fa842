package cmd

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/presets"
)

// findFlags choose what is looked for.
type findFlags struct {
	preset, config, spread string
	types, terms, allow    []string
	traceFlag
	jobs    int
	timeout time.Duration
}

// addChoice adds the flags that settle which types are on.
func (f *findFlags) addChoice(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&f.preset, "preset", "", "the `name` of what to look with (default "+presets.Default+", or $PIIGHOST_PRESET)")
	flags.StringVar(&f.config, "config", "", "read settings from this TOML or JSON `file` (default $PIIGHOST_CONFIG)")
	flags.StringSliceVar(&f.types, "types", nil, "the `types` to find, or changes to them, such as +URL,-IP_ADDRESS")
	offer(c, "preset", presets.Names()...)
}

func (f *findFlags) add(c *cobra.Command) {
	f.addChoice(c)
	flags := c.Flags()
	flags.StringArrayVar(&f.terms, "term", nil, "always mask this word or `phrase`; TYPE=phrase gives it a type (repeatable)")
	flags.StringArrayVar(&f.allow, "allow", nil, "leave this `value` readable (repeatable)")
	flags.StringVar(&f.spread, "spread", "", "how far a found value is masked again: run (default), file, record or off")
	flags.IntVar(&f.jobs, "jobs", 0, "the number of cores to use (default all)")
	flags.DurationVar(&f.timeout, "timeout", 0, "fail if the whole run takes longer than this, such as 30s")
	f.traceFlag.add(c)
	offer(c, "spread", "run", "file", "record", "off")
}

// load returns the config with the flags applied.
func (f *findFlags) load() (*presets.Config, error) {
	if f.config == "" {
		f.config = os.Getenv("PIIGHOST_CONFIG")
	}
	config, err := presets.Load(f.preset, f.config)
	if name := os.Getenv("PIIGHOST_PRESET"); err == nil && name != "" && f.preset == "" && !config.NamesPreset() {
		config, err = presets.Load(name, f.config)
	}
	if err != nil {
		return nil, err
	}
	config.Types, config.Allow, config.Spread = f.types, f.allow, f.spread
	for _, term := range f.terms {
		typ, phrase, typed := strings.Cut(term, "=")
		if !typed || phrase == "" || !token.ValidType(typ) {
			typ, phrase = "", term
		}
		config.Terms = append(config.Terms, presets.Term{Type: typ, Values: []string{phrase}})
	}
	return config, nil
}

// build returns the pipeline of a config from load. Its Close must be called.
func (f *findFlags) build(config *presets.Config) (*presets.Pipeline, error) {
	if f.jobs < 0 {
		return nil, fmt.Errorf("--jobs is at least 1, not %d", f.jobs)
	}
	config.Jobs = f.jobs
	p, err := config.Build()
	if err != nil {
		return nil, err
	}
	if f.trace != nil {
		p.Locator.Observe = f.trace.Observe
	}
	if f.timeout != 0 {
		p.Timeout = f.timeout
	}
	return p, nil
}

// open is load and then build.
func (f *findFlags) open() (*presets.Pipeline, error) {
	config, err := f.load()
	if err != nil {
		return nil, err
	}
	return f.build(config)
}

// within returns a context that ends after the pipeline's time limit, if it has one.
func within(ctx context.Context, p *presets.Pipeline) (context.Context, context.CancelFunc) {
	if p.Timeout == 0 {
		return ctx, func() {}
	}
	late := hint.With(fmt.Errorf("the time limit of %v ran out", p.Timeout), "nothing unchecked was written; raise --timeout")
	return context.WithTimeoutCause(ctx, p.Timeout, late)
}
