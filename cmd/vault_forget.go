package cmd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
)

type forgetFlags struct {
	vaultFlags
	values, all bool
	age         string
}

func forgetCommand() *cobra.Command {
	f := new(forgetFlags)
	c := &cobra.Command{
		Use:   "forget",
		Short: "Drop a thread, given values or old values from a vault, for good",
		Long: `Forget drops the values that meet all the conditions given, and says how many.
They can't be recovered, even with the key. Their numbers are never issued again.`,
		Example: `  piighost vault forget --vault chats.db --thread ticket-4711
  piighost vault forget --vault chats.db --values < erasure-requests.txt
  piighost vault forget --vault chats.db --older-than 30d`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // cobra's own message would repeat the value
				return errors.New("forget takes no arguments: with --values, it reads the values from standard input")
			}
			return nil
		},
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c)
	flags := c.Flags()
	flags.BoolVar(&f.values, "values", false, "forget the values on standard input, one a line, in any letter case")
	flags.StringVar(&f.age, "older-than", "", "forget the values that were not masked within this `age`, such as 12h or 30d")
	flags.BoolVar(&f.all, "all", false, "forget every value")
	c.MarkFlagsOneRequired("thread", "values", "older-than", "all") // $PIIGHOST_THREAD alone chooses nothing
	c.MarkFlagsMutuallyExclusive("all", "values")
	c.MarkFlagsMutuallyExclusive("all", "older-than")
	return c
}

func (f *forgetFlags) run(c *cobra.Command) (err error) {
	choice := vault.Selection{Thread: f.name}
	if c.Flags().Changed("older-than") {
		if choice.Unused, err = parseAge(f.age); err != nil {
			return err
		}
	} else if !f.values && !f.all && !c.Flags().Changed("thread") { // as with --values=false
		return hint.With(errors.New("nothing was chosen"), "pass --thread, --values, --older-than or --all")
	}
	if f.values {
		if choice.Values, err = readValues(os.Stdin); err != nil {
			return err
		}
	}
	var dropped vault.Forgotten
	err = f.with(func(v *vault.Vault) (err error) {
		dropped, err = v.Forget(choice)
		return err
	})
	if err == nil {
		_, err = fmt.Printf("Forgot %s in %s.\n", count(dropped.Values, "value"), count(dropped.Threads, "thread"))
	}
	return err
}

// readValues returns the lines of r, and those in quotes without them too, as a spreadsheet
// saves a value that has a comma. The result is never nil, which would choose every value.
func readValues(r io.Reader) ([][]byte, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	values := [][]byte{}
	for line := range bytes.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		values = append(values, line)
		if line = bytes.TrimSpace(line); len(line) > 2 && line[0] == '"' && line[len(line)-1] == '"' {
			values = append(values, bytes.ReplaceAll(line[1:len(line)-1], []byte(`""`), []byte(`"`)))
		}
	}
	return values, err
}

// parseAge reads a duration, which may also be in days or weeks. It refuses 6M, which many write for months.
func parseAge(text string) (time.Duration, error) {
	spelling := strings.ToLower(text)
	for unit, hours := range map[string]float64{"d": 24, "w": 7 * 24} {
		if digits, ok := strings.CutSuffix(spelling, unit); ok {
			if n, err := strconv.ParseFloat(digits, 64); err == nil {
				spelling = strconv.FormatFloat(n*hours, 'f', -1, 64) + "h"
			}
		}
	}
	age, err := time.ParseDuration(spelling)
	if err != nil || age < 0 || strings.Contains(text, "M") {
		return 0, hint.With(fmt.Errorf("--older-than %q is not an age", text), "give a number and a unit: s, m (minutes), h, d or w")
	}
	return age, nil
}
