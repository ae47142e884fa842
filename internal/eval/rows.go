package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

// A Row is a text and the values that are labelled in it.
type Row struct {
	Line  int
	Text  []byte
	Spans []locate.Span
}

// aliases are the labels that public sets use for our types.
var aliases = map[string]locate.Type{
	"PER": locate.Person, "LOC": locate.Location, "IBAN": locate.Payment,
	"IP": locate.IPAddress, "MAC": locate.MACAddress, "DOB": locate.DateOfBirth,
}

// TypeOf returns the type that a label stands for.
func TypeOf(label string) locate.Type {
	label = strings.ToUpper(strings.TrimSpace(label))
	if t, ok := aliases[label]; ok {
		return t
	}
	return locate.Type(label)
}

const form = `a row is {"text": "Ada called", "spans": [{"start": 0, "end": 3, "label": "PERSON"}]}, with byte offsets`

// Rows reads JSON Lines, and stops at the first error.
func Rows(r io.Reader) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		lines := bufio.NewReader(r)
		for n := 1; ; n++ {
			line, err := lines.ReadBytes('\n')
			if err != nil && err != io.EOF {
				yield(Row{}, err)
				return
			}
			if line = bytes.Trim(line, "\ufeff \t\r\n"); len(line) > 0 {
				row, err := parse(line)
				if err != nil {
					err = hint.With(fmt.Errorf("line %d: %w", n, err), form)
				}
				if row.Line = n; !yield(row, err) || err != nil {
					return
				}
			}
			if err == io.EOF {
				return
			}
		}
	}
}

// parse reads one row. Its errors never quote the line.
func parse(line []byte) (Row, error) {
	var raw struct {
		Text  *string
		Spans *[]struct {
			Start, End int
			Label      string
		}
	}
	if json.Unmarshal(line, &raw) != nil || raw.Text == nil || raw.Spans == nil {
		return Row{}, errors.New("not a JSON object with a text and spans")
	}
	row := Row{Text: []byte(*raw.Text)}
	cuts := func(i int) bool { return i < len(row.Text) && !utf8.RuneStart(row.Text[i]) }
	for i, s := range *raw.Spans {
		switch {
		case s.Label == "":
			return Row{}, fmt.Errorf("span %d has no label", i+1)
		case s.Start < 0 || s.End <= s.Start || s.End > len(row.Text):
			return Row{}, fmt.Errorf("span %d, from %d to %d, is not within the text's %d bytes", i+1, s.Start, s.End, len(row.Text))
		case cuts(s.Start) || cuts(s.End):
			return Row{}, fmt.Errorf("span %d cuts a character in two: offsets count bytes, not characters", i+1)
		}
		row.Spans = append(row.Spans, locate.Span{Start: s.Start, End: s.End, Type: TypeOf(s.Label)})
	}
	return row, nil
}
