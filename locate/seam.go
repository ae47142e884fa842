package locate

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/token"
)

// longSecret is the length from which a secret that runs to the end of its
// window is taken to go on, since the next window may no longer see its start.
const longSecret = 1 << 10

// A seam joins each chunk of an input to the one before. Their windows
// overlap, and each finding is to be reported once.
type seam struct {
	carried int  // bytes past the last piece that its last span took
	open    bool // that span is a long secret that had not ended
	lines   bool // and it has more than one line
}

// join keeps the spans and tokens that start in the chunk's own part of the text.
func (s *seam) join(c *Chunk) {
	p := c.Piece
	from := p.From + s.carried
	if s.open {
		from += secretRest(p.Text[min(from, len(p.Text)):], s.lines)
	}
	end := from
	c.Spans = slices.DeleteFunc(c.Spans, func(sp Span) bool { return sp.End <= from || max(sp.Start, from) >= p.To })
	if n := len(c.Spans); n > 0 {
		c.Spans[0].Start = max(c.Spans[0].Start, from)
		last := c.Spans[n-1]
		end = last.End
		s.open = last.Type == Secret && last.End-last.Start >= longSecret
		s.lines = s.open && bytes.IndexByte(c.Value(last), '\n') >= 0
	}
	s.open = s.open && end >= p.To && len(p.Text)-end <= len("\r\n")
	c.Carried, s.carried = min(from, p.To)-p.From, max(0, end-p.To)

	rest := c.Spans
	c.Tokens = slices.DeleteFunc(c.Tokens, func(t token.Match) bool {
		for len(rest) > 0 && rest[0].End <= t.Start {
			rest = rest[1:]
		}
		return t.Start < from || t.Start >= p.To || len(rest) > 0 && rest[0].Start < t.End
	})
	if p.Last {
		*s = seam{}
	}
}

// secretRest returns how much of text continues a secret: the rest of the
// word and, if the secret has several lines, each line that is a single word.
func secretRest(text []byte, lines bool) int {
	const stops = " \t\r\n\"'\x00"
	word := func(at int) int {
		if n := bytes.IndexAny(text[at:], stops); n >= 0 {
			return at + n
		}
		return len(text)
	}
	end := word(0)
	for lines && end < len(text) && (text[end] == '\n' || text[end] == '\r') {
		start := len(text) - len(bytes.TrimLeft(text[end:], " \t\r\n"))
		next := word(start)
		if next == start || next < len(text) && text[next] != '\n' && text[next] != '\r' {
			break
		}
		end = next
	}
	return end
}
