package locate

import (
	"fmt"

	"github.com/piighost/piighost/internal/format"
)

// A Finding is a span placed in its input. It holds no value.
type Finding struct {
	Path string `json:"path"`
	// Line and Column count from 1, the latter in code points.
	Line   int64 `json:"line"`
	Column int64 `json:"column"`
	// EndLine and EndColumn are the place just after it.
	EndLine   int64 `json:"-"`
	EndColumn int64 `json:"-"`
	// Start and End are byte offsets, and CharStart and CharEnd the same in code points.
	Start     int64   `json:"start"`
	End       int64   `json:"end"`
	CharStart int64   `json:"char_start"`
	CharEnd   int64   `json:"char_end"`
	Type      Type    `json:"type"`
	Rule      string  `json:"rule"`
	Score     float32 `json:"score"`
}

// String gives the finding's type and place.
func (f Finding) String() string {
	return fmt.Sprintf("%s at %s:%d:%d", f.Type, f.Path, f.Line, f.Column)
}

// A Tracker places spans in their inputs. It must be given every chunk, in order.
type Tracker struct{ cursor format.Cursor }

// Place appends a Finding for each of spans, which lie in c, and moves past c.
func (t *Tracker) Place(dst []Finding, c *Chunk, spans []Span) []Finding {
	for _, s := range spans {
		start, end := t.cursor.Start(c.Piece, s.Start), t.cursor.End(c.Piece, s.End)
		dst = append(dst, Finding{
			Path: c.Input.Name, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Start: start.Byte, End: end.Byte, CharStart: start.Char, CharEnd: end.Char,
			Type: s.Type, Rule: s.Rule, Score: s.Score,
		})
	}
	if c.Last() {
		*t = Tracker{}
	} else {
		t.cursor.Pass(c.Piece)
	}
	return dst
}
