// Package eval scores findings against labelled text.
//
// A labelled value is hidden when findings of any type cover all its letters
// and digits, a title before a name aside. A finding is right when it touches a
// labelled value; a PERSON, only when that value is personal data.
package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"unicode"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

// A Share is a count of successes among attempts.
type Share struct {
	Good  int `json:"good"`
	Total int `json:"total"`
}

// Ratio returns the share as a number, which is NaN without attempts.
func (s Share) Ratio() float64 { return float64(s.Good) / float64(s.Total) }

func (s *Share) add(good bool) {
	s.Total++
	if good {
		s.Good++
	}
}

// A Tally holds the two measures.
type Tally struct {
	Hidden    Share `json:"hidden"`
	Precision Share `json:"precision"`
}

// A Fault is a labelled value that leaked, or else a finding that is not right.
type Fault struct {
	Leak  bool        `json:"leak"`
	Line  int         `json:"line"`
	Start int         `json:"start"`
	End   int         `json:"end"`
	Type  locate.Type `json:"type"`
}

// A Score adds up rows.
type Score struct {
	Tally
	Types map[locate.Type]*Tally `json:"types"`
	// Unscored counts the labelled values whose types are not scored.
	Unscored map[locate.Type]int `json:"unscored"`
	Faults   []Fault             `json:"faults,omitempty"`

	scored, personal locate.Types
}

// NewScore returns an empty score for labels and findings of the given types.
func NewScore(scored locate.Types) *Score {
	return &Score{
		Types: map[locate.Type]*Tally{}, Unscored: map[locate.Type]int{},
		scored: scored, personal: locate.DefaultTypes(),
	}
}

// Run scores a locator on JSON Lines. Each row is searched as a plain text of its own.
func Run(ctx context.Context, l *locate.Locator, scored locate.Types, rows io.Reader) (*Score, error) {
	s, empty := NewScore(scored), true
	for row, err := range Rows(rows) {
		if err != nil {
			return nil, err
		}
		found, err := l.Find(ctx, row.Text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		s.Add(row, found)
		empty = false
	}
	if empty {
		return nil, hint.With(errors.New("no rows"), form)
	}
	if s.Hidden.Total == 0 && len(s.Unscored) > 0 {
		err := fmt.Errorf("no label is a type that is scored: %s", s.unscored())
		return nil, hint.With(err, "name labels as 'piighost presets types' does, and switch types on with --types")
	}
	return s, nil
}

var title = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:Mr|Mrs|Ms|Miss|Dr|Dra|Sir|Prof|Lord|Lady)\.?\s+)+`)
})

// Add scores what was found in a row.
func (s *Score) Add(row Row, found []locate.Span) {
	// For each byte, whether it is in a label, and in a label of personal data.
	labelled, personal := make([]byte, len(row.Text)), make([]byte, len(row.Text))
	for _, gold := range row.Spans {
		fill(labelled[gold.Start:gold.End], 1)
		if s.personal[gold.Type] {
			fill(personal[gold.Start:gold.End], 1)
		}
	}
	left := bytes.Clone(row.Text)
	for _, span := range found {
		fill(left[span.Start:span.End], ' ')
		if s.scored[span.Type] {
			marks := labelled
			if span.Type == locate.Person {
				marks = personal
			}
			s.count(row, span, false, bytes.IndexByte(marks[span.Start:span.End], 1) >= 0)
		}
	}
	for _, gold := range row.Spans {
		if !s.scored[gold.Type] {
			s.Unscored[gold.Type]++
			continue
		}
		start := gold.Start
		if gold.Type == locate.Person {
			start += len(title().Find(row.Text[start:gold.End]))
		}
		shows := bytes.ContainsFunc(left[start:gold.End], func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
		s.count(row, gold, true, !shows)
	}
}

func (s *Score) count(row Row, span locate.Span, gold, good bool) {
	if s.Types[span.Type] == nil {
		s.Types[span.Type] = new(Tally)
	}
	for _, tally := range []*Tally{&s.Tally, s.Types[span.Type]} {
		if gold {
			tally.Hidden.add(good)
		} else {
			tally.Precision.add(good)
		}
	}
	if !good {
		s.Faults = append(s.Faults, Fault{gold, row.Line, span.Start, span.End, span.Type})
	}
}

func fill(b []byte, c byte) {
	for i := range b {
		b[i] = c
	}
}
