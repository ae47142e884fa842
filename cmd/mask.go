package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/presets"
)

// maskFlags choose what is looked for, how it is masked, and where the values are kept.
type maskFlags struct {
	findFlags
	vault              vaultFlags
	style, role, guard string
	block, drop        []string
}

func (f *maskFlags) add(c *cobra.Command) {
	f.findFlags.add(c)
	f.vault.add(c)
	flags := c.Flags()
	flags.StringVar(&f.style, "style", "", "counter (default), square, double, hash, label, redact, mask, or a template such as '[{type}]'")
	flags.StringVar(&f.role, "role", "", "who wrote the text: user (default), or assistant, whose own names stay readable")
	flags.StringSliceVar(&f.block, "block", nil, "exit 1 and write nothing if one of these `types` is found")
	flags.StringVar(&f.guard, "guard", "", "search the masked text again with this `preset`, and block on what is left")
	offer(c, "style", "counter", "square", "double", "hash", "label", "redact", "mask")
	offer(c, "role", "user", "assistant")
}

// open returns the pipeline, whose Close must be called.
func (f *maskFlags) open() (*presets.Pipeline, error) {
	config, err := f.load()
	if err != nil {
		return nil, err
	}
	config.Style, config.Role, config.Guard, config.Block, config.Drop = f.style, f.role, f.guard, f.block, f.drop
	p, err := f.build(config)
	if err == nil && f.vault.path != "" && !p.Redact.Reversible() {
		err = hint.With(errors.New("that style can't be restored, so a vault is of no use"), "use counter, square, double or hash, or leave out --vault")
		return nil, errors.Join(err, p.Close())
	}
	return p, err
}
