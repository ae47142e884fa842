package format

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// A form is how an input differs from the UTF-8 with LF or CRLF that it is read as. The zero form does not.
type form struct {
	// wide is UTF-16, or nil.
	wide encoding.Encoding
	// swapped says that CR and LF have changed places, since the input is a
	// table whose rows end in CR alone, as Excel saves "CSV (Macintosh)".
	swapped bool
}

// encode appends text in the input's own form.
func (f form) encode(dst, text []byte) []byte {
	if f.swapped {
		text = slices.Clone(text)
		swapLineEnds(text)
	}
	if f.wide == nil {
		return append(dst, text...)
	}
	dst, _, _ = transform.Append(f.wide.NewEncoder(), slices.Grow(dst, 2*len(text)), text) // see CanHold
	return dst
}

// CanHold reports whether the input's encoding has a form for value. UTF-16 has none for bytes that are not UTF-8.
func (p *Piece) CanHold(value []byte) bool { return p.form.wide == nil || utf8.Valid(value) }

// original returns text as the input has it.
func (f form) original(text []byte) []byte {
	if f == (form{}) {
		return text
	}
	return f.encode(nil, text)
}

func swapLineEnds(text []byte) {
	for i, c := range text {
		if c == '\r' || c == '\n' {
			text[i] = '\r' + '\n' - c
		}
	}
}
