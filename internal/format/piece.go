// Package format cuts an input into pieces, decodes the JSON values and CSV
// cells in them, and splices replacements back into the original bytes.
package format

import (
	"sync"

	"golang.org/x/text/encoding"

	"github.com/piighost/piighost/internal/cue"
)

// A Field is one decoded JSON value or key, or one CSV cell, within a piece's text.
type Field struct {
	Start, End int
	// Cue is what the field's key path or column header announces.
	Cue cue.Kind
	// Number says that the field is a JSON number.
	Number bool
	// Record counts the piece's JSON Lines and CSV records from 1. It is 0 in other formats.
	Record int32
	// Key is the field's place in the document. Fields in the same place share one Key.
	Key *Key
}

// A Key is a JSON key path, such as "messages[].content", or a CSV column.
type Key struct {
	Path string
	// Mask is the type that the user's field policy gives the whole value, or "".
	Mask string
}

// A Piece is a part of the input that can be searched and rewritten on its own.
type Piece struct {
	// Raw is the input that the piece answers for. The Raws concatenate to the input.
	Raw []byte
	// Offset is where Raw starts in the input.
	Offset int64
	// Text is what lanes read, context included. Decode fills it.
	Text []byte
	// From and To bound the part of Text that stands for Raw.
	From, To int
	// Fields lists the values in Text. It is empty for plain text.
	Fields []Field
	// Last marks the input's last piece.
	Last bool
	// Paused says that the input has stalled, so that all up to here is due now. Raw may be empty.
	Paused bool

	// buf is the input as UTF-8. The piece answers for buf[start:end], and
	// plain text reads buf[behind:ahead].
	buf                       []byte
	behind, start, end, ahead int
	wide                      encoding.Encoding // UTF-16, or nil
}

var pieces = sync.Pool{New: func() any { return new(Piece) }}

// Release gives the piece's memory back. Nothing in it may be used afterwards.
func (p *Piece) Release() {
	*p = Piece{buf: p.buf[:0], Fields: p.Fields[:0]}
	pieces.Put(p)
}

// Decode fills Text, From, To and Fields. Pieces may be decoded in any order, on any goroutine.
func (p *Piece) Decode() error {
	p.Text, p.From, p.To = p.buf[p.behind:p.ahead], p.start-p.behind, p.end-p.behind
	return nil
}

// source returns the offset in buf that Text[i] comes from.
func (p *Piece) source(i int) int { return p.behind + i }
