package format

import (
	"slices"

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
	dst, _, _ = transform.Append(f.wide.NewEncoder(), slices.Grow(dst, 2*len(text)), text) // every text has a UTF-16 form
	return dst
}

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
