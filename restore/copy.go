package restore

import (
	"io"

	"github.com/piighost/piighost/internal/format"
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
	ahead := resolver{Restorer: r} // the reader's own, since it runs beside the rest
	reader := format.NewReader(src, name, format.Options{
		Format: opts.Format, Steady: opts.Steady,
		Settled: func(text []byte, from int) int {
			_, settled := ahead.find(text, from, true)
			return settled
		},
	})
	c := copier{resolver: resolver{Restorer: r}, dst: dst}
	next := read(reader)
	if next.err == nil && next.Last {
		return c.restore(next)
	}
	queue, stop := make(chan decoded, 2), make(chan struct{})
	defer close(stop)
	go func(last decoded) {
		for last.err == nil && !last.last {
			last = read(reader)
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

type decoded struct {
	*format.Piece
	last bool // outlives the piece
	err  error
}

func read(reader *format.Reader) decoded {
	p, err := reader.Next()
	if err == nil {
		err = p.Decode()
	}
	if err != nil {
		return decoded{err: InputError{err}}
	}
	return decoded{Piece: p, last: p.Last}
}

// A copier restores the pieces of one input, in order.
type copier struct {
	resolver
	dst         io.Writer
	edits       []format.Edit
	values, out []byte
	// overrun is how much of the next piece belongs to the last placeholder, and replaced whether that is to go.
	overrun  int
	replaced bool
}

func (c *copier) restore(p decoded) error {
	if p.err != nil {
		return p.err
	}
	defer p.Release()
	out := p.Raw
	if c.edit(p.Piece); len(c.edits) > 0 {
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
func (c *copier) edit(p *format.Piece) {
	c.edits, c.values = c.edits[:0], c.values[:0]
	from := min(p.From+c.overrun, p.To)
	if c.overrun -= from - p.From; from > p.From && c.replaced {
		c.edits = append(c.edits, format.Edit{Start: p.From, End: from})
	}
	matches, _ := c.find(p.Text[:min(len(p.Text), p.To+token.MaxLen)], from, false)
	for i := 0; i < len(matches) && matches[i].Start < p.To; i++ {
		m := &matches[i]
		stored, replace := c.resolve(p.Text, m)
		if c.overrun, c.replaced = max(0, m.End-p.To), replace; !replace {
			continue
		}
		if c.Escape != nil {
			start := len(c.values)
			c.values = c.Escape(c.values, stored.Value)
			stored.Value = c.values[start:]
		}
		c.edits = append(c.edits, format.Edit{Start: m.Start, End: min(m.End, p.To), With: stored.Value, Number: stored.Number})
	}
}
