package format

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// A Position is a place in the input.
type Position struct {
	// Byte and Char count bytes and code points from 0. A byte that is not UTF-8 is one code point.
	Byte, Char int64
	// Line and Column count from 1, the latter in code points.
	Line, Column int64
}

// A Cursor turns offsets in pieces' texts into positions in the input. It must
// Pass every piece, in order. The zero Cursor stands at the input's start.
type Cursor struct {
	base   Position // of the current piece's start, with Line and Column from 0
	now    Position
	done   int // bytes of the current piece between base and now
	mapper mapper
}

// Start returns the position of p.Text[i], for i within From..To. Rising offsets are the cheapest.
func (c *Cursor) Start(p *Piece, i int) Position { return c.at(p, c.mapper.source(p, i, false)) }

// End returns the position after p.Text[i-1].
func (c *Cursor) End(p *Piece, i int) Position { return c.at(p, c.mapper.source(p, i, true)) }

// Pass moves the cursor past p.
func (c *Cursor) Pass(p *Piece) {
	c.at(p, p.end)
	c.base, c.done, c.mapper = c.now, 0, mapper{}
}

func (c *Cursor) at(p *Piece, offset int) Position {
	if offset < p.start+c.done {
		c.now, c.done = c.base, 0
	}
	text := p.buf[p.start+c.done : offset]
	c.done += len(text)
	line := text[lineStart(text, len(text)):]
	if len(line) < len(text) {
		c.now.Line += int64(bytes.Count(text, []byte{'\n'}))
		c.now.Column = 0
	} else if c.now.Byte == 0 {
		line = bytes.TrimPrefix(line, []byte(bom))
	}
	c.now.Column += countChars(line)
	c.now.Char += countChars(text)
	c.now.Byte += int64(len(p.form.original(text)))
	return Position{c.now.Byte, c.now.Char, c.now.Line + 1, c.now.Column + 1}
}

// countChars is utf8.RuneCount, but takes ASCII eight bytes at a time.
func countChars(text []byte) (n int64) {
	for len(text) > 0 {
		size := 8
		if len(text) >= 8 && binary.LittleEndian.Uint64(text)&(0x80*ones) == 0 {
			n += 8
		} else {
			_, size = utf8.DecodeRune(text)
			n++
		}
		text = text[size:]
	}
	return n
}
