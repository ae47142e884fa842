package restore

import (
	"bytes"
	"fmt"
	"io"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/token"
)

// An InputError says that an input could not be read, or is not text. The vault and the output are in order.
type InputError struct{ Err error }

func (e InputError) Error() string { return e.Err.Error() }
func (e InputError) Unwrap() error { return e.Err }

// Copy restores src into dst, and writes each value as its place demands: a
// JSON string at any depth, a JSON number, a CSV cell, UTF-16. The name's suffix,
// opts.Format and the content choose the format just as they do for redacting.
// A reply streams as it is typed, but a table goes out row by row.
func (r *Restorer) Copy(dst io.Writer, src io.Reader, name string, opts format.Options) error {
	s := &searcher{resolver: resolver{Restorer: r}}
	s.reader = format.NewReader(src, name, format.Options{Format: opts.Format, Steady: opts.Steady, Settled: s.settled})
	c := copier{resolver: resolver{Restorer: r}, dst: dst, markdown: opts.Format == format.Auto}
	next := s.next()
	if next.err != nil || next.last {
		return c.restore(next)
	}
	// One core reads and searches, while the other looks up and writes.
	queue, stop := make(chan searched, queued), make(chan struct{})
	defer close(stop)
	go func(last searched) {
		for last.err == nil && !last.last {
			last = s.next()
			select {
			case queue <- last:
			case <-stop:
				return
			}
		}
	}(next)
	for ; ; next = <-queue {
		if err := c.restore(next); err != nil || next.last {
			return err
		}
	}
}

// queued is how many pieces the search may be ahead.
const queued = 2

// A searched is a decoded piece with the placeholders that start in it.
type searched struct {
	*format.Piece
	// from is where the piece's text starts, after the rest of the last piece's last placeholder.
	from    int
	matches []token.Match
	last    bool // outlives the piece
	err     error
}

// A searcher reads the pieces of one input and finds their placeholders.
type searcher struct {
	resolver
	reader *format.Reader
	// overrun is how much of the next piece belongs to the last placeholder.
	overrun int
	// lists take turns: one for each piece that is queued, being restored or being searched.
	lists [queued + 2][]token.Match
	turn  int
}

func (s *searcher) settled(text []byte, from int) int {
	_, settled := s.find(nil, text, from, true)
	return settled
}

func (s *searcher) next() searched {
	p, err := s.reader.Next()
	if err == nil {
		err = p.Decode()
	}
	if err != nil {
		return searched{err: InputError{err}}
	}
	from := min(p.From+s.overrun, p.To)
	s.overrun -= from - p.From
	s.turn = (s.turn + 1) % len(s.lists)
	matches, _ := s.find(s.lists[s.turn], p.Text[:min(len(p.Text), p.To+token.MaxLen)], from, false)
	for len(matches) > 0 && matches[len(matches)-1].Start >= p.To {
		matches = matches[:len(matches)-1]
	}
	if s.lists[s.turn] = matches; len(matches) > 0 {
		s.overrun = max(0, matches[len(matches)-1].End-p.To)
	}
	return searched{p, from, matches, p.Last, s.err}
}

// A copier restores the pieces of one input, in order.
type copier struct {
	resolver
	dst   io.Writer
	edits []format.Edit
	out   []byte
	// replaced says that the last placeholder is to go, also where it runs into the next piece.
	replaced bool
	// markdown says that plain text may have fenced blocks of JSON.
	markdown bool
	fence    fence
}

func (c *copier) restore(p searched) error {
	if p.err != nil {
		return p.err
	}
	defer p.Release()
	c.textArrived()
	out := p.Raw
	if c.edit(p); len(c.edits) > 0 {
		c.out = p.Splice(c.out[:0], c.edits)
		out = c.out
	}
	if c.err == nil && len(out) > 0 {
		_, c.err = c.dst.Write(out)
	}
	if c.err == nil && p.last {
		return c.outcome()
	}
	return c.err
}

// edit lists the edits that put a piece's values back.
func (c *copier) edit(p searched) {
	c.edits = c.edits[:0]
	if p.from > p.From && c.replaced {
		c.edits = append(c.edits, format.Edit{Start: p.From, End: p.from})
	}
	// Most pieces have no fence, and then their placeholders need not ask for one.
	c.fence.at = p.From
	fenced := c.markdown && (c.fence.open || bytes.Contains(p.Text, []byte(fenceMark)))
	for i := range p.matches {
		m := &p.matches[i]
		stored, replace := c.resolve(p.Text, m)
		if c.replaced = replace; !replace {
			continue
		}
		if !p.CanHold(stored.Value) {
			c.err = InputError{hint.With(fmt.Errorf("the value of %s is not UTF-8, and so has no form in UTF-16", p.Text[m.Start:m.End]),
				"save the input in the encoding of the file that the value came from")}
		}
		if fenced {
			stored.Value = c.fence.fit(p.Piece, m.Start, stored.Value)
		}
		c.edits = append(c.edits, format.Edit{Start: m.Start, End: min(m.End, p.To), With: stored.Value, Number: stored.Number})
	}
	if fenced {
		c.fence.follow(p.Piece, p.To)
	}
}
