// Package locate finds personal data and secrets in text. It runs the lanes,
// applies the allow list, joins overlapping findings, and spreads each value
// to the other places where it stands.
package locate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/piighost/piighost/internal/format"
)

// A Locator says what to look for and how. It is safe for concurrent use as
// long as its fields do not change.
type Locator struct {
	// Lanes run in order.
	Lanes []Lane
	// Scouts read each text before the Lanes do, one text at a time and as far
	// ahead as a value spreads back. What they find is dropped: they are for a
	// lane that must know of a secret before it meets a repeat.
	Scouts []Lane
	// Types switches types on and off. A built-in type that it lacks is off,
	// and any other is on. Nil means DefaultTypes.
	Types Types
	// Allow lists values that are left readable. It may be nil.
	Allow *Allow
	// Spread is how far a value that was found once reaches.
	Spread Reach
	// Ordinary reports whether a word is too common to spread on its own. It may be nil.
	Ordinary func(word []byte) bool
	// Jobs is the number of pieces searched at once; 0 means one for each core.
	Jobs int
	// Observe, if not nil, is told of each step of work, from many goroutines at once.
	Observe Observer
}

// Find returns the findings in a plain text, in order and without overlaps.
func (l *Locator) Find(ctx context.Context, text []byte) ([]Span, error) {
	var found []Span
	input := &Input{Reader: bytes.NewReader(text), Options: Options{Format: format.Text}}
	err := l.NewRun(nil).Scan(ctx, slices.Values([]*Input{input}), func(chunks []*Chunk) error {
		for _, c := range chunks {
			if c.Err != nil {
				return c.Err
			}
			shift := int(c.Piece.Offset) - c.Piece.From
			if c.Carried > 0 {
				last := &found[len(found)-1]
				last.End = max(last.End, int(c.Piece.Offset)+c.Carried)
			}
			for _, s := range c.Spans {
				s.Start, s.End = s.Start+shift, s.End+shift
				found = append(found, s)
			}
		}
		return nil
	})
	return found, err
}

// Masks reports whether findings of type t are kept.
func (l *Locator) Masks(t Type) bool {
	if on, listed := l.Types[t]; listed {
		return on
	}
	return t.rank() < 0 || l.Types == nil && t.rank() < URL.rank()
}

// An Observer hears that a stage took some time over some bytes and dealt with some values.
type Observer func(stage string, took time.Duration, bytes, values int)

// Start returns the time to pass to Done. Without an observer it does not read the clock.
func (o Observer) Start() time.Time {
	if o == nil {
		return time.Time{}
	}
	return time.Now()
}

// Done reports a step to the observer, if there is one.
func (o Observer) Done(stage string, start time.Time, bytes, values int) {
	if o != nil {
		o(stage, time.Since(start), bytes, values)
	}
}

// A Reach is how far a value spreads.
type Reach uint8

const (
	// ReachRun is all later input, the last MiB of earlier input, and later runs on the same thread.
	ReachRun Reach = iota
	// ReachFile is the same within one input.
	ReachFile
	// ReachRecord is one line, JSON record or CSV row.
	ReachRecord
	// ReachOff spreads nothing.
	ReachOff
)

var reaches = []string{"run", "file", "record", "off"}

// String returns the name that ParseReach reads.
func (r Reach) String() string { return reaches[r] }

// ParseReach reads "run", "file", "record" or "off".
func ParseReach(name string) (Reach, error) {
	if i := slices.Index(reaches, name); i >= 0 {
		return Reach(i), nil
	}
	return 0, fmt.Errorf("spread is run, file, record or off, not %q", name)
}
