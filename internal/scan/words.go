package scan

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

var (
	wordBytes = NewSet(Digits + Upper + Lower + High)
	highBytes = NewSet(High)
)

// A Class says what a character is to a word.
type Class uint8

const (
	// Gap is anything between words: spaces, punctuation (the underscore too) and symbols.
	Gap Class = iota
	// Letter is a letter, mark or digit, or a byte that is not UTF-8.
	Letter
	// Alone is a character of a script written without spaces. Each is a word of its own.
	Alone
)

// ClassAt returns the class and the size of the character that text starts with.
func ClassAt(text []byte) (Class, int) {
	if c := text[0]; c < utf8.RuneSelf {
		return Class(wordBytes.table[c]), 1
	}
	r, size := utf8.DecodeRune(text)
	switch {
	case size == 1, r >= 0x400 && r < 0x482, r >= 0xc0 && r < 0x2c2 && r != '×' && r != '÷':
		return Letter, size
	case r >= 0x4e00 && r < 0xa000:
		return Alone, size
	case !unicode.In(r, unicode.L, unicode.M, unicode.Nd):
		return Gap, size
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		return Alone, size
	}
	return Letter, size
}

// EachWord yields the words of a short text.
func EachWord(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := 0; i < len(text); {
			start := i
			class, size := ClassAt(text[i:])
			for i += size; class == Letter && i < len(text); i += size {
				var next Class
				if next, size = ClassAt(text[i:]); next != Letter {
					break
				}
			}
			if class != Gap && !yield(text[start:i]) {
				return
			}
		}
	}
}

// Words marks the words of a long text: the same ones that EachWord yields.
type Words struct {
	// Starts marks each word's first byte, and Ends the byte after its last.
	Starts, Ends Bits
	inside, high Bits
}

// Mark finds the words of text, reusing w's memory.
func (w *Words) Mark(text []byte) {
	w.inside = wordBytes.Mask(w.inside, text)
	w.high = highBytes.Mask(w.high, text)
	w.Starts, w.Ends = Blank(w.Starts, text), Blank(w.Ends, text)
	for i := w.high.Next(0); i >= 0; i = w.high.Next(i) {
		class, size := ClassAt(text[i:])
		if class == Alone {
			w.Starts.Set(i)
			w.Ends.Set(i + size)
		}
		if class != Letter {
			w.inside.ClearRange(i, i+size)
		}
		i += size
	}
	var carry uint64
	for i, m := range w.inside {
		before := m<<1 | carry
		w.Starts[i] |= m &^ before
		w.Ends[i] |= before &^ m
		carry = m >> 63
	}
}
