package locate

import (
	"context"

	"github.com/piighost/piighost/internal/format"
)

// A Span is one finding: the bytes from Start up to End of the text that was searched.
type Span struct {
	Start, End int
	Type       Type
	// Rule names what fired, such as "email" or "names".
	Rule string
	// Score is 1 for a rule, and a model's confidence otherwise.
	Score  float32
	Source Source
	// Spreads says that the value is masked wherever else it stands. The Locator sets it; lanes need not.
	Spreads bool
}

// A Source says what kind of evidence a span rests on. It settles the type of
// overlapping spans, where a later Source beats an earlier one, and whether the
// value spreads.
type Source uint8

const (
	// Repeat is another place where an already found value stands.
	Repeat Source = iota
	// Guess is a model's finding. Its value spreads.
	Guess
	// Shape is a built-in rule that knows the value by itself, wherever it stands.
	Shape
	// Cued is a built-in rule that knows the value by the text around it. Its value spreads.
	Cued
	// Pattern is a user's rule or field policy. Its value spreads.
	Pattern
	// Term is a user's term. No allow list switches it off.
	Term
)

// Text is what a lane searches.
type Text struct {
	// Bytes is plain text, or the decoded values of JSON or CSV with a NUL
	// byte after each. It may be invalid UTF-8. A NUL always ends a value and
	// its context: no lane looks across one.
	Bytes []byte
	// Fields lists those values in order. It is empty for plain text.
	Fields []Field
	// Cells lists, in order, the parts of a plain text that have a cue from elsewhere, as in an SQL dump.
	Cells []Field
}

// A Field is one decoded JSON value or CSV cell within a Text.
type Field = format.Field

// A Lane is one way of finding personal data.
type Lane interface {
	// Find appends its findings to found, which holds those of the lanes that
	// ran before it, and returns the result. Spans may overlap and come in any
	// order. A lane may remove a Guess that it knows better than, and nothing
	// else. Find is called from many goroutines at once, must not change or
	// keep the text, and gives the same answer for the same text.
	Find(ctx context.Context, text Text, found []Span) ([]Span, error)
}
