package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
)

func presetsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "presets",
		Short: "List the presets and types, and check a config",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the presets",
		Args:  cobra.NoArgs,
		RunE:  listPresets,
	}, &cobra.Command{
		Use:       "show [PRESET]",
		Short:     "Print a preset's file, which is a valid config",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: presets.Names(),
		RunE: func(_ *cobra.Command, names []string) error {
			source, err := presets.Source(append(names, presets.Default)[0])
			if err == nil {
				_, err = os.Stdout.Write(source)
			}
			return err
		},
	}, &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a config",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := presets.Schema()
			if err == nil {
				_, err = fmt.Printf("%s\n", schema)
			}
			return err
		},
	}, validateCommand(), typesCommand())
	return c
}

func listPresets(*cobra.Command, []string) error {
	var out strings.Builder
	for _, name := range presets.Names() {
		config, err := presets.Load(name, "")
		if err != nil {
			return err
		}
		if name == presets.Default {
			config.Description += " The default."
		}
		fmt.Fprintf(&out, "%-10s%s\n", name, config.Description)
	}
	_, err := fmt.Print(out.String())
	return err
}

func validateCommand() *cobra.Command {
	var config string
	c := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Check configs, with the files they name, without starting a program",
		RunE: func(_ *cobra.Command, paths []string) error {
			if config != "" || len(paths) == 0 {
				paths = append(paths, cmp.Or(config, os.Getenv("PIIGHOST_CONFIG")))
			}
			for _, path := range paths {
				if path == "" {
					return errors.New("name the config file to check")
				}
				pipeline, err := (&findFlags{config: path}).open()
				if err != nil {
					return err
				}
				_, err = fmt.Printf("%s is valid\n", printable(path))
				if err := errors.Join(err, pipeline.Close()); err != nil {
					return err
				}
			}
			return nil
		},
	}
	c.Flags().StringVar(&config, "config", "", "check this `file` too (default $PIIGHOST_CONFIG, if no other is named)")
	return c
}

func typesCommand() *cobra.Command {
	f := new(findFlags)
	c := &cobra.Command{
		Use:   "types",
		Short: "List the types, highest rank first, and say which are on",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			pipeline, err := f.open()
			if err != nil {
				return err
			}
			var out strings.Builder
			for _, name := range pipeline.TypeNames() {
				state := "off"
				if pipeline.Locator.Masks(locate.Type(name)) {
					state = "on"
				}
				fmt.Fprintf(&out, "%-15s %s\n", name, state)
			}
			_, err = fmt.Print(out.String())
			return errors.Join(err, pipeline.Close())
		},
	}
	f.addChoice(c)
	return c
}
