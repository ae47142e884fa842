package cmd

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/vault"
)

// listCommand completes c as a command that prints a table, or JSON with --json.
func listCommand(c *cobra.Command, list func(v *vault.Vault, table *tabwriter.Writer, lines *json.Encoder) error) *cobra.Command {
	f := new(vaultFlags)
	f.addVault(c)
	asJSON := c.Flags().Bool("json", false, "print JSON")
	c.Args = cobra.NoArgs
	c.RunE = func(*cobra.Command, []string) error {
		return f.with(func(v *vault.Vault) error {
			if *asJSON {
				return list(v, nil, json.NewEncoder(inertJSON{os.Stdout}))
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			if err := list(v, table, nil); err != nil {
				return err
			}
			return table.Flush()
		})
	}
	return c
}

// An inertJSON takes whole lines of JSON, and escapes the characters that a terminal obeys but JSON leaves as they are.
type inertJSON struct{ io.Writer }

func (w inertJSON) Write(line []byte) (int, error) {
	obeyed := func(r rune) bool { return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	var escaped []byte
	rest := line
	for i := bytes.IndexFunc(rest, obeyed); i >= 0; i = bytes.IndexFunc(rest, obeyed) {
		r, size := utf8.DecodeRune(rest[i:])
		escaped, rest = fmt.Appendf(escaped, `%s\u%04x`, rest[:i], r), rest[i+size:]
	}
	_, err := w.Writer.Write(append(escaped, rest...))
	return len(line), err
}

func infoCommand() *cobra.Command {
	return listCommand(&cobra.Command{Use: "info", Short: "Count what a vault holds, and show no value"}, printInfo)
}

func printInfo(v *vault.Vault, table *tabwriter.Writer, lines *json.Encoder) error {
	kind, err := v.Kind()
	if err != nil {
		return err
	}
	threads, err := v.Threads()
	if err != nil {
		return err
	}
	info := struct {
		Format  int            `json:"format"`
		Kind    vault.Kind     `json:"kind"`
		Threads int            `json:"threads"`
		Values  int            `json:"values"`
		Types   map[string]int `json:"types"`
	}{vault.Format, cmp.Or(kind, "unused"), len(threads), 0, map[string]int{}}
	for _, t := range threads {
		info.Values += t.Values
		for typ, n := range t.Types {
			info.Types[typ] += n
		}
	}
	if lines != nil {
		return lines.Encode(info)
	}
	_, _ = fmt.Fprintf(table, "format\t%d\nkind\t%s\nthreads\t%d\nvalues\t%d\n", info.Format, info.Kind, info.Threads, info.Values)
	for _, typ := range slices.Sorted(maps.Keys(info.Types)) {
		_, _ = fmt.Fprintf(table, "  %s\t%d\n", printable(typ), info.Types[typ])
	}
	return nil
}

func threadsCommand() *cobra.Command {
	return listCommand(&cobra.Command{Use: "threads", Short: "List the named threads of a vault"}, printThreads)
}

func printThreads(v *vault.Vault, table *tabwriter.Writer, lines *json.Encoder) error {
	threads, err := v.Threads()
	threads = slices.DeleteFunc(threads, func(t vault.Summary) bool { return t.Name == "" })
	if table != nil && len(threads) > 0 {
		_, _ = fmt.Fprintln(table, "THREAD\tVALUES\tLAST USED")
	}
	for i := 0; i < len(threads) && err == nil; i++ {
		if t := threads[i]; lines != nil {
			err = lines.Encode(map[string]any{"thread": t.Name, "values": t.Values, "types": t.Types, "created": t.Created, "used": t.Used})
		} else {
			_, err = fmt.Fprintf(table, "%s\t%d\t%s\n", printable(t.Name), t.Values, t.Used.Format(time.RFC3339))
		}
	}
	return err
}

// An exported is one line of an export.
type exported struct {
	Thread      string    `json:"thread,omitempty"`
	Placeholder string    `json:"placeholder,omitempty"`
	Type        string    `json:"type"`
	Value       string    `json:"value"`
	Bytes       []byte    `json:"value_base64,omitempty"` // JSON can't hold a value that is not UTF-8
	Number      bool      `json:"number,omitempty"`
	Readable    bool      `json:"readable,omitempty"`
	Used        time.Time `json:"used"`
}

func exportCommand() *cobra.Command {
	f := new(vaultFlags)
	c := &cobra.Command{
		Use:   "export",
		Short: "Print a vault's placeholders and values, unsealed, as JSON Lines",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return f.with(func(v *vault.Vault) error { return export(v, f.name) })
		},
	}
	f.add(c)
	return c
}

func export(v *vault.Vault, thread string) error {
	out := bufio.NewWriter(os.Stdout)
	lines := json.NewEncoder(inertJSON{out})
	lines.SetEscapeHTML(false)
	err := v.Export(thread, func(item vault.Item) error {
		line := exported{Thread: item.Thread, Type: item.ID.Type, Value: string(item.Value), Number: item.Number, Readable: item.Readable, Used: item.Used}
		if !item.Readable {
			line.Placeholder = string(token.Counter.Append(nil, item.ID, nil))
		}
		if !utf8.Valid(item.Value) {
			line.Bytes = item.Value
		}
		return lines.Encode(line)
	})
	return cmp.Or(err, out.Flush())
}
