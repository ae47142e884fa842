package cmd

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/piighost/piighost/internal/batch"
	"github.com/piighost/piighost/internal/gate"
	"github.com/piighost/piighost/locate"
)

// contextBytes is how much of a finding's line is shown, and told to a baseline, on each side.
const contextBytes = 160

// A listing prints findings as JSON Lines, as SARIF or as a view for a terminal.
type listing struct {
	out        *bufio.Writer
	sarif      *gate.SARIF
	view       *view
	showValues bool
	counts     map[locate.Type]int
	// With a baseline the rows wait for the end, when the findings in file names are known.
	baseline gate.Baseline
	held     []row
	open     *row // a secret that may go on
	quoted   map[string][]byte
}

// A row is a finding with what is printed beside it.
type row struct {
	locate.Finding
	inName               bool
	value, before, after []byte
}

func (l *listing) Report(r *batch.Result) error {
	next := row{Finding: r.Finding, inName: r.InName}
	if l.showValues {
		next.value = bytes.Clone(r.Value)
	}
	if l.view != nil || l.baseline != nil {
		next.before, next.after = r.Context(contextBytes)
	}
	if r.Rest {
		next, l.open = l.open.joined(next), nil
	}
	if err := l.settle(); err != nil {
		return err
	}
	if r.Open {
		l.open = new(next)
		return nil
	}
	return l.add(&next)
}

// joined returns r with the rest of its value.
func (r row) joined(rest row) row {
	if rest.Start < rest.End {
		r.End, r.CharEnd, r.EndLine, r.EndColumn = rest.End, rest.CharEnd, rest.EndLine, rest.EndColumn
	}
	r.value, r.after = append(r.value, rest.value...), rest.after
	return r
}

// settle adds an open secret whose rest could not be read.
func (l *listing) settle() error {
	open := l.open
	if l.open = nil; open == nil {
		return nil
	}
	return l.add(open)
}

func (l *listing) add(r *row) error {
	if l.baseline != nil {
		l.held = append(l.held, *r)
		return nil
	}
	return l.print(r)
}

func (l *listing) Flush() error { return l.out.Flush() }

// finish prints the rows that the baseline does not accept, or writes them all to a new one.
func (l *listing) finish(newBaseline string) error {
	if err := l.settle(); err != nil {
		return err
	}
	inPath := map[string][]locate.Finding{}
	for _, r := range l.held {
		if r.inName {
			inPath[r.Path] = append(inPath[r.Path], r.Finding)
		}
	}
	for _, r := range l.held {
		if mark := gate.NewMark(r.Finding, r.before, r.after).Portable(inPath[r.Path]); newBaseline != "" {
			l.baseline[mark]++
		} else if !l.baseline.Accepts(mark) {
			if err := l.print(&r); err != nil {
				return err
			}
		}
	}
	if newBaseline != "" {
		if err := l.baseline.Write(newBaseline); err != nil {
			return err
		}
		say(os.Stderr, "note", "%s accepts %s", newBaseline, count(len(l.held), "finding"))
	}
	if l.sarif != nil {
		if err := l.sarif.Close(); err != nil {
			return err
		}
	}
	return l.Flush()
}

func (l *listing) print(r *row) (err error) {
	l.counts[r.Type]++
	switch {
	case l.sarif != nil:
		return l.sarif.Add(r.Finding, r.inName)
	case l.view != nil:
		_, err = l.out.WriteString(l.view.show(r))
	default:
		_, err = l.out.Write(l.appendJSON(l.out.AvailableBuffer(), r))
	}
	return err
}

// appendJSON writes what json.Marshal would, in a fifth of the time: on a log that is most of locate's work.
func (l *listing) appendJSON(b []byte, r *row) []byte {
	b = append(append(b, `{"path":`...), l.quote(r.Path)...)
	b = strconv.AppendInt(append(b, `,"line":`...), r.Line, 10)
	b = strconv.AppendInt(append(b, `,"column":`...), r.Column, 10)
	b = strconv.AppendInt(append(b, `,"start":`...), r.Start, 10)
	b = strconv.AppendInt(append(b, `,"end":`...), r.End, 10)
	b = strconv.AppendInt(append(b, `,"char_start":`...), r.CharStart, 10)
	b = strconv.AppendInt(append(b, `,"char_end":`...), r.CharEnd, 10)
	b = append(append(b, `,"type":`...), l.quote(string(r.Type))...)
	b = append(append(b, `,"rule":`...), l.quote(r.Rule)...)
	b = strconv.AppendFloat(append(b, `,"score":`...), float64(r.Score), 'g', 3, 32)
	if r.inName {
		b = append(b, `,"in_name":true`...)
	}
	if r.value != nil {
		value, _ := json.Marshal(string(r.value))
		b = append(append(b, `,"value":`...), value...)
	}
	return append(b, "}\n"...)
}

// quote returns s as a JSON string, and remembers the recent ones.
func (l *listing) quote(s string) []byte {
	quoted, ok := l.quoted[s]
	if !ok {
		if l.quoted == nil || len(l.quoted) > 1000 {
			l.quoted = map[string][]byte{}
		}
		quoted, _ = json.Marshal(s)
		l.quoted[s] = quoted
	}
	return quoted
}

// A view shows each finding in its line, under the name of its file.
type view struct {
	colours palette
	width   int
	path    string
}

func (v *view) show(r *row) string {
	var heading string
	if r.Path != v.path && r.Path != batch.Stdin {
		if heading = v.colours.paint(strong, printable(r.Path)) + "\n"; v.path != "" {
			heading = "\n" + heading
		}
	}
	v.path = r.Path
	place, found := fmt.Sprintf("%6d:%-4d", r.Line, r.Column), "<"+string(r.Type)+">"
	if r.inName {
		place = "   its name"
	}
	if r.value != nil {
		found = fmt.Sprintf("<%s: %s>", r.Type, printable(string(r.value)))
	}
	// The text before a finding says more about it than the text after.
	before, after := strings.TrimLeft(printable(string(r.before)), " "), printable(string(r.after))
	room := max(2, v.width-len(place)-1-ansi.StringWidth(found))
	after = ansi.Truncate(after, max(room/3, room-ansi.StringWidth(before)), "…")
	// A cut inside a wide character keeps it, and so may take a second try.
	for whole, cut := before, ansi.StringWidth(before+after)-room+1; before != "" && ansi.StringWidth(before+after) > room; cut++ {
		before = ansi.TruncateLeft(whole, cut, "…")
	}
	return heading + v.colours.paint(faint, place) + " " + before + v.colours.paint(accent, found) + after + "\n"
}
