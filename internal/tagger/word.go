package tagger

import (
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// A Shape says how a word is written.
type Shape uint8

// The shapes of words made of letters come first.
const (
	edge       Shape = iota // no word: the text or its context ends
	Lower                   // ada
	Title                   // Ada
	Upper                   // ADA
	initial                 // A
	letter                  // a
	twoHumps                // McAdam
	mixed                   // getName
	caseless                // scripts without capitals
	ordinal                 // 5th, 12b
	numbered                // 12B, 1AA
	code                    // SW1A
	identifier              // other mixtures of letters and digits
	number                  // one digit; the next five are for two to six or more
	shapes     = number + 6
)

// maxWord is the length in bytes from which a word is no name.
const maxWord = 48

// A Word is a run of letters and digits, reduced to what the features need.
type Word struct {
	// The first and last eight bytes in lower case. A short word fills the low
	// end of head and the high end of tail.
	head, tail uint64
	size       uint8
	Shape      Shape
}

// Key is the word's key in the Lexicon.
func (w *Word) Key() uint64 {
	hi, lo := bits.Mul64(w.head^0x9e3779b97f4a7c15, w.tail^0xd6e8feb86659fd93+uint64(w.size))
	return (hi^lo)*0xff51afd7ed558ccd>>7*0xc4ceb9fe1a85ec53 ^ hi
}

// ReadWord reads a word. It may look at, but is not swayed by, word's spare capacity.
func ReadWord(word []byte) Word {
	n := len(word)
	if n > 16 || n < 2 || cap(word) < 8 {
		return readOther(word)
	}
	// Most words are ASCII letters in lower case, but for the first.
	const ones = 0x0101_0101_0101_0101
	spare := uint(8-min(n, 8)) * 8 & 63
	head := le.Uint64(word[:8]) << spare >> spare
	tail := le.Uint64(word[max(n-8, 0):][:8]) << spare
	if (head|0x20)&(ones*0xe0) != ones*0x60>>spare || (tail|0x20<<spare)&(ones*0xe0) != ones*0x60<<spare ||
		n > 8 && tail&0x20 == 0 || word[0] == '\\' {
		return readOther(word)
	}
	return Word{head | 0x20, tail | 0x20<<spare, uint8(n), Title - Shape(head>>5&1)}
}

// readOther reads a word of small Cyrillic letters without decoding it, and leaves the rest to readAny.
func readOther(word []byte) Word {
	n := len(word)
	if n < 4 || n >= maxWord || n&1 != 0 {
		return readAny(word)
	}
	for i := 0; i+1 < n; i += 2 {
		// From а to џ. Both tests are made, since a branch on the lead byte is a guess.
		if c := uint16(word[i])<<8 | uint16(word[i+1]); min(c-0xd0b0, (c-0xd180)>>1) > 0xf {
			return readAny(word)
		}
	}
	var head, tail [8]byte
	copy(head[:], word)
	copy(tail[max(8-n, 0):], word[max(n-8, 0):])
	return Word{le.Uint64(head[:]), le.Uint64(tail[:]), uint8(n), Lower}
}

func readAny(word []byte) Word {
	if len(word) >= maxWord {
		return Word{size: maxWord, Shape: identifier}
	}
	var w Word
	var upper, digit, lower uint64 // a bit for each character
	n := 0
	for ; len(word) > 0; n++ {
		r, size := rune(word[0]), 1
		if r >= utf8.RuneSelf || r == '\\' {
			r, size = decode(word)
		}
		word = word[size:]
		switch {
		case r >= '0' && r <= '9':
			digit |= 1 << n
		case unicode.IsLower(r), unicode.IsMark(r):
			lower |= 1 << n
		case unicode.IsUpper(r):
			upper |= 1 << n
			r = unicode.ToLower(r)
		}
		var buf [utf8.UTFMax]byte
		for _, c := range utf8.AppendRune(buf[:0], r) {
			w.head |= uint64(c) << (8 * uint(w.size))
			w.tail = w.tail>>8 | uint64(c)<<56
			w.size++
		}
	}
	w.Shape = shapeOf(n, upper, lower, digit)
	return w
}

func shapeOf(n int, upper, lower, digit uint64) Shape {
	switch {
	case digit == 1<<n-1:
		return number + Shape(min(n, 6)-1)
	case digit != 0 && n > 6:
		return identifier
	case digit != 0 && digit&(digit+1) == 0 && upper == 0:
		return ordinal
	case digit != 0 && digit&(digit+1) == 0:
		return numbered
	case digit != 0 && lower == 0:
		return code
	case digit != 0:
		return identifier
	case upper|lower == 0:
		return caseless
	case n == 1:
		return letter - Shape(upper)
	case upper == 0:
		return Lower
	case lower == 0:
		return Upper
	case upper == 1:
		return Title
	case n > 4 && (upper == 0b101 || upper == 0b1001):
		return twoHumps
	}
	return mixed
}
