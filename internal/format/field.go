package format

import (
	"bytes"
	"slices"
	"sort"

	"github.com/piighost/piighost/internal/cue"
)

// A Field is one decoded JSON value or key, one CSV cell, or a run of plain
// lines among those, within a piece's text.
type Field struct {
	Start, End int
	// Cue is what the field's key path, column header or neighbour announces.
	Cue cue.Kind
	// Number says that the field is a JSON number.
	Number bool
	place  place
	// Record counts the piece's JSON Lines and CSV records from 1. It is 0 in other formats.
	Record int32
	// Key is a value's place in the document. It is nil for a JSON key, a header cell and plain lines.
	Key *Key

	// from and to bound the field in the piece's buf, without its quotes and the context before the piece.
	from, to int32
}

// A Key is a JSON key path, such as "messages[].content", or a CSV column.
type Key struct {
	// Path has a * for the keys of an object that has very many.
	Path string
	// Mask is the type that the user's field policy gives the whole value, or "".
	Mask string
	// Keep says that the policy leaves the value readable, but for secrets and terms.
	Keep bool
	// column counts, from 1, the items of an array within an array. It is 0 elsewhere.
	column int32
}

// A place says how a field is written: within how many JSON strings, and those within what kind of cell.
type place struct {
	depth uint8
	cell  cellForm
}

// An echo is a JSON key that is not in the text again, since field has the same name. It shares that field's edits.
type echo struct{ field, from int32 }

// A record is what Drop leaves out: a line, a row, or an array's item with the comma before it.
type record struct {
	start, end int32
	item       bool
	partial    bool // it goes on in another piece, and so cannot be dropped
}

// add makes a field of the text from start on, which was decoded from buf[from:to].
func (p *Piece) add(start, from, to int) *Field {
	if n := len(p.Fields); n == cap(p.Fields) && n >= 256 {
		// Growing once, by the rate so far, leaves much less garbage than append does.
		done, all := max(from-p.start, n), max(p.end-p.start, pieceSize/2)
		p.Fields = append(make([]Field, 0, max(n, min(n*all/done, 16*n))*9/8), p.Fields...)
	}
	p.Fields = append(p.Fields, Field{Start: start, End: len(p.text), from: int32(from), to: int32(to)})
	p.text = append(p.text, 0)
	return &p.Fields[len(p.Fields)-1]
}

// addBytes makes a field of src[from:to], which has no escapes. Most values are
// short, and moving a fixed block is much quicker than a call of memmove.
func (p *Piece) addBytes(src []byte, from, to int) *Field {
	const block = 48
	start, end, n := len(p.text), len(p.text)+to-from, len(p.Fields)
	if to-from >= block || cap(src)-from < block || cap(p.text)-start < block || n == cap(p.Fields) {
		if cap(p.text) <= end && end > 4<<10 {
			p.text = slices.Grow(p.text, len(src)-from) // about all that it will need
		}
		p.text = append(p.text, src[from:to]...)
		return p.add(start, from, to)
	}
	value := [block]byte(src[from : from+block])
	*(*[block]byte)(p.text[start : start+block]) = value
	p.text, p.Fields = p.text[:end+1], p.Fields[:n+1]
	p.text[end] = 0
	f := &p.Fields[n]
	f.Start, f.End, f.from, f.to = start, end, int32(from), int32(to)
	f.Cue, f.Number, f.place, f.Record, f.Key = cue.None, false, place{}, 0, nil
	return f
}

// addValue makes a field of src[from:to], the content of one JSON string or one cell, as layer says.
func (p *Piece) addValue(src []byte, from, to int, escaped bool, layer place) *Field {
	if !escaped {
		return p.addBytes(src, from, to)
	}
	start := len(p.text)
	p.text = unescape(p.text, src[from:to], layer)
	return p.add(start, from, to)
}

// addPlain adds buf[from:to], which is whole lines, as plain text. It joins
// the plain lines just before, so that a secret of several lines stays in one
// field, and at the piece's start it brings the context along.
func (p *Piece) addPlain(from, to int) {
	if from == to {
		return
	}
	start, own := len(p.text), from
	if n := len(p.Fields) - 1; n >= 0 && int(p.Fields[n].to) == from && p.buf[from-1] == '\n' {
		start, own = p.Fields[n].Start, int(p.Fields[n].from)
		p.text, p.Fields = p.text[:len(p.text)-1], p.Fields[:n]
	} else if from == p.start {
		p.text = append(p.text, p.buf[p.behind:from]...)
		p.From = len(p.text)
	}
	p.text = append(p.text, p.buf[from:to]...)
	p.add(start, own, to)
}

// resume starts the text with the context of a value that began in an earlier piece.
func (p *Piece) resume(context []byte) {
	p.text = append(p.text, context...)
	p.From = len(p.text)
}

// cutField ends the piece inside its last field, which goes on past all that
// was read, and returns the context for the rest of it.
func (p *Piece) cutField() (context []byte) {
	f := &p.Fields[len(p.Fields)-1]
	own := max(f.Start, p.From)
	if p.To = f.End; !p.Paused {
		p.To = gapBefore(p.text, own, f.End-(f.End-own)/4)
	}
	if !p.Paused && p.source(p.To, false) == p.start { // the gap was inside the first escape
		p.To = f.End
	}
	p.end = p.source(p.To, false)
	before := p.text[f.Start:p.To]
	return bytes.Clone(before[contextBehind(before, len(before)):])
}

// fieldAt returns the index of the field that holds, or ends at, the text's byte i.
func (p *Piece) fieldAt(i int) int {
	return sort.Search(len(p.Fields), func(n int) bool { return p.Fields[n].End >= i })
}

// Plain reports whether the text's byte i is in no JSON value and no cell.
func (p *Piece) Plain(i int) bool {
	n := p.fieldAt(i)
	return n == len(p.Fields) || p.Fields[n].Key == nil && p.Fields[n].place == place{}
}

// source returns the offset in buf that the text's byte i comes from. Inside
// an escape it rounds down, or up.
func (p *Piece) source(i int, up bool) int {
	return new(mapper).source(p, i, up)
}

// A mapper turns offsets in a piece's text into offsets in its buf, at no more
// than one pass over a field as long as they rise.
type mapper struct {
	field *Field
	index int
	walk  walker
}

func (m *mapper) source(p *Piece, i int, up bool) int {
	if !p.decoded {
		return p.behind + i
	}
	if m.field == nil || i > m.field.End || i < m.walk.n {
		if near := m.index + 8; m.field != nil && i > m.field.End && near < len(p.Fields) && i <= p.Fields[near].End {
			for m.index++; p.Fields[m.index].End < i; m.index++ {
			}
		} else if m.index = p.fieldAt(i); m.index == len(p.Fields) {
			return p.end
		}
		m.field = &p.Fields[m.index]
		m.walk = walker{p.buf[:m.field.to], m.field.place, int(m.field.from), max(m.field.Start, p.From)}
	}
	if len(m.walk.raw)-m.walk.i == m.field.End-m.walk.n { // no escapes are left
		return m.walk.i + i - m.walk.n
	}
	return m.walk.seek(i, up)
}
