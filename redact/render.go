package redact

import (
	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// render returns a chunk's output, and the marks of the chunks after it.
func (r *Redactor) render(c *locate.Chunk, marks []mark) (Output, []mark) {
	out := Output{Input: c.Input, Last: c.Last(), Err: c.Err}
	if c.Err != nil {
		r.overrun = 0
		return out, marks[1:]
	}
	start := r.run.Observe.Start()
	p := c.Piece
	r.edits, r.tokens = r.edits[:0], r.tokens[:0]
	taken := min(max(c.Carried, r.overrun), p.To-p.From)
	if r.overrun = max(0, r.overrun-taken); taken > 0 {
		r.edits = append(r.edits, format.Edit{Start: p.From, End: p.From + taken})
	}
	counts := make(tally, 0, 16)
	for ; marks[0].entry != endOfChunk; marks = marks[1:] {
		m, at := marks[0], len(r.tokens)
		if m.entry >= 0 && r.entries[m.entry].Outcome != token.Masked {
			if r.entries[m.entry].Outcome == token.Known {
				r.Stats.Passed++
			}
			continue
		}
		if m.entry == asDropped {
			r.Stats.Dropped++
		} else {
			counts = counts.add(m.typ)
			r.tokens = r.appendPlaceholder(r.tokens, c, m)
		}
		// An earlier With stays valid when r.tokens moves.
		r.edits = append(r.edits, format.Edit{Start: m.start, End: min(m.end, p.To), With: r.tokens[at:], Drop: m.entry == asDropped})
		r.overrun = max(0, m.end-p.To)
	}
	for _, c := range counts {
		r.Stats.Masked[c.typ] += c.n
	}
	r.rendered = p.Splice(r.rendered[:0], r.edits)
	out.Bytes, out.Changed = r.rendered, len(r.edits) > 0
	if !c.Input.FileNames {
		r.Stats.Bytes += int64(len(p.Raw))
		if p.Last {
			r.Stats.Inputs++
		}
	}
	r.run.Observe.Done("render", start, len(out.Bytes), len(r.edits))
	return out, marks[1:]
}

func (r *Redactor) appendPlaceholder(dst []byte, c *locate.Chunk, m mark) []byte {
	id := token.ID{Type: string(m.typ)}
	if m.entry >= 0 {
		id = r.entries[m.entry].ID
	}
	switch style := r.styleOf(m.typ); {
	case c.Input.FileNames && m.entry >= 0:
		return token.AppendBare(dst, id)
	case c.Input.FileNames:
		return append(dst, m.typ...)
	case m.entry == asSecret:
		return style.AppendSecret(dst)
	default:
		return style.Append(dst, id, c.Piece.Text[m.start:m.end])
	}
}

// A tally counts by type. With so few types, a list is faster than a map.
type tally []count

type count struct {
	typ locate.Type
	n   int
}

func (t tally) add(typ locate.Type) tally {
	for i := range t {
		if t[i].typ == typ {
			t[i].n++
			return t
		}
	}
	return append(t, count{typ, 1})
}
