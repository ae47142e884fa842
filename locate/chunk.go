package locate

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sort"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/token"
)

// An Input is one stream to search.
type Input struct {
	// Name is used in messages, and its suffix tells the format.
	Name    string
	Reader  io.Reader
	Options Options
	// FileNames says that the text is paths: what only a model finds is left
	// out, and placeholders have no brackets.
	FileNames bool
	// Assistant says that a model wrote this input, whatever the redactor's options say of the others.
	Assistant bool
	// Restored says that values may have been put back in the text, where no cue announces them. See Run.Remask.
	Restored bool
	// Spare, if not nil, says which of the values found are to stay readable when the input is redacted. No secret does.
	Spare func(value []byte) bool
	// Tag is the caller's own.
	Tag any
}

// Options says how an input is split into values. The zero Options detects the format.
type Options = format.Options

// A Chunk is a piece of an input with its findings.
type Chunk struct {
	Input *Input
	// Piece must not be used if Err is set.
	Piece *format.Piece
	// Spans are the findings that start in the piece, in order and without
	// overlaps, as offsets into Piece.Text. The last may end after Piece.To.
	Spans []Span
	// Tokens are the placeholders that start in the piece and lie in no span.
	Tokens []token.Match
	// Carried is the number of bytes from Piece.From on that belong to the previous chunk's last span.
	Carried int
	// Err says why the rest of the input could not be read. The run goes on with the next input.
	Err error

	seq     uint32
	end     int64      // the run's position after the piece
	weight  int64      // what it counts against the stream's limits
	horizon uint32     // the last chunk whose values spread to this one
	known   [2]*values // by Reach: the run's and the input's
	field   int
	repeats []Span
	learned []Span // the values that spread beyond their record
	plain   []Span // under Run.Remask, those that don't
	allowed []Span
	done    chan error
}

// Given returns a whole plain text as one chunk whose findings are the given
// spans, and no others. Spans that overlap are an error.
func (r *Run) Given(text []byte, spans []Span) (*Chunk, error) {
	c := &Chunk{Input: new(Input), Piece: format.Whole(text), Spans: slices.Clone(spans)}
	sortSpans(c.Spans)
	for i, s := range c.Spans {
		if err := s.check(text); err != nil {
			return nil, err
		}
		if !token.ValidType(string(s.Type)) {
			return nil, fmt.Errorf("span %d-%d has no valid type", s.Start, s.End)
		}
		if before := c.Spans[max(0, i-1)]; i > 0 && s.Start < before.End {
			return nil, fmt.Errorf("spans %d-%d and %d-%d overlap", before.Start, before.End, s.Start, s.End)
		}
	}
	c.Tokens = token.Find(nil, text, r.Knows)
	new(seam).join(c)
	return c, nil
}

// Last reports whether the chunk ends its input.
func (c *Chunk) Last() bool { return c.Err != nil || c.Piece.Last }

// Value returns the text of one of the chunk's spans.
func (c *Chunk) Value(s Span) []byte { return c.Piece.Text[s.Start:s.End] }

// Field returns the field that holds Piece.Text[i], or nil in plain text.
func (c *Chunk) Field(i int) *Field {
	if f := c.fieldAt(i); f < len(c.Piece.Fields) && c.Piece.Fields[f].Start <= i {
		return &c.Piece.Fields[f]
	}
	return nil
}

// Record returns the bounds in Piece.Text of the JSON Lines record, CSV row or line that holds byte i.
func (c *Chunk) Record(i int) (start, end int) {
	text, fields := c.Piece.Text, c.Piece.Fields
	end = len(text)
	if first := c.fieldAt(i); first < len(fields) {
		last, record := first, fields[first].Record
		for record > 0 && first > 0 && fields[first-1].Record == record {
			first--
		}
		for record > 0 && last+1 < len(fields) && fields[last+1].Record == record {
			last++
		}
		if start, end = min(i, fields[first].Start), fields[last].End; record > 0 {
			return start, end
		}
	}
	if n := bytes.IndexByte(text[i:end], '\n'); n >= 0 {
		end = i + n + 1
	}
	return start + bytes.LastIndexByte(text[start:i], '\n') + 1, end
}

// fieldAt returns the index of the first field that ends after byte i.
// Callers mostly move forward, so it starts from its last answer.
func (c *Chunk) fieldAt(i int) int {
	fields := c.Piece.Fields
	if c.field > 0 && fields[c.field-1].End > i {
		c.field = sort.Search(c.field, func(f int) bool { return fields[f].End > i })
	}
	for c.field < len(fields) && fields[c.field].End <= i {
		c.field++
	}
	return c.field
}
