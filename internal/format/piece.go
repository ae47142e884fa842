// Package format cuts an input into pieces, decodes the JSON values and CSV
// cells in them, and splices replacements back into the original bytes.
//
// A [Reader] does the serial part, which is to find where a piece may end.
// [Piece.Decode] does the rest on any core. Only a JSON document, and a record
// too long for one piece, are decoded by the Reader itself. Redacting and
// restoring both read through this package, and so agree on every value's place.
package format

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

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
	// Fields lists the values in Text, each followed by a NUL. It is empty for plain text.
	Fields []Field
	// Cells lists the values of an SQL dump that their column gives a cue. They are parts of a plain text.
	Cells []Field
	// Last marks the input's last piece.
	Last bool
	// Paused says that the input has stalled, so that all up to here is due now. Raw may be empty.
	Paused bool

	// buf is the input as UTF-8. The piece answers for buf[start:end], and may
	// read buf[behind:ahead].
	buf                       []byte
	behind, start, end, ahead int
	form                      form
	final                     bool // the input ends at ahead

	format      Format
	policy      *policy
	nullNumbers bool
	everyKey    bool
	table       *table // nil unless the piece is CSV
	sections    []section
	preamble    int // where in buf the table's header starts; negative if in an earlier piece

	decoded bool // Text is text, and not a part of buf
	text    []byte
	echoes  []echo
	records []record
	// headless is set while every item so far of a document's array has been dropped.
	headless *atomic.Bool
}

var pieces = sync.Pool{New: func() any { return new(Piece) }}

// Release gives the piece's memory back. Nothing in it may be used afterwards.
func (p *Piece) Release() {
	*p = Piece{
		buf: p.buf[:0], Fields: p.Fields[:0], Cells: p.Cells[:0], text: p.text[:0], echoes: p.echoes[:0],
		records: p.records[:0], sections: p.sections[:0],
	}
	pieces.Put(p)
}

// Size returns about how many bytes of memory the decoded piece takes. For short values that is many times len(Raw).
func (p *Piece) Size() int {
	return len(p.buf) + len(p.text) + (len(p.Fields)+len(p.Cells))*int(unsafe.Sizeof(Field{}))
}

// Decode fills Text, From, To and Fields. Pieces may be decoded in any order,
// on any goroutine. The only error is ErrNesting.
func (p *Piece) Decode() error {
	switch {
	case p.decoded:
	case p.table != nil:
		p.decodeRows()
	case p.format != Text:
		if err := p.decodeLines(); err != nil {
			return err
		}
	}
	if p.decoded {
		p.Text = p.text
	} else {
		p.Text, p.From, p.To = p.buf[p.behind:p.ahead], p.start-p.behind, p.end-p.behind
	}
	return nil
}

// Whole returns all of a plain text as one decoded piece, which must not be released.
func Whole(text []byte) *Piece {
	return &Piece{Raw: text, Text: text, To: len(text), Last: true, buf: text, end: len(text), ahead: len(text)}
}
