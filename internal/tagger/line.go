package tagger

import (
	"math/bits"

	"github.com/piighost/piighost/internal/scan"
)

// A Setting says what the line around a word looks like, which tells a log or a
// table from prose, and chat without capitals from both. The counts are from 0 to 3.
type Setting struct {
	digits, capitals, glue, length uint8
	// logLike says that the line has a time stamp, or is as full of numbers as if it had.
	logLike bool
}

// Setting looks at the word's line, up to 128 bytes before the word and 64 after it.
func (t *Text) Setting(start, end int) Setting {
	from, to := max(start-128, 0), min(end+64, len(t.bytes))
	for w := start >> 6; w >= from>>6; w-- {
		if m := t.breaks[w] & span(w, from, start); m != 0 {
			from = w<<6 + bits.Len64(m)
		}
	}
	for w := end >> 6; w <= to>>6; w++ {
		if m := t.breaks[w] & span(w, end, to); m != 0 {
			to = w<<6 + bits.TrailingZeros64(m)
		}
	}
	var digits, capitals, glue int
	for w := from >> 6; w <= to>>6; w++ {
		m := span(w, from, to)
		digits += bits.OnesCount64(t.digits[w] & m)
		capitals += bits.OnesCount64(t.upper[w] & m)
		glue += bits.OnesCount64(t.glue[w] & m)
	}
	n := to - from
	return Setting{
		digits:   level(digits, 1, 6, 13),
		capitals: level((capitals*100+n-1)/n, 1, 9, 40),
		glue:     level(glue, 1, 4, 8),
		length:   level(n, 14, 40, 100),
		logLike:  digits >= 13 || digits >= 6 && (glue >= 8 || hasClock(t.bytes[from:to])),
	}
}

// hasClock reports whether a line has a time with seconds.
func hasClock(line []byte) bool {
	for i := 1; i+3 < len(line); i++ {
		if line[i] == ':' && line[i+3] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) {
			return true
		}
	}
	return false
}

// span returns the bits of word w of a bitmap that stand for the bytes from..to.
func span(w, from, to int) uint64 {
	return ^uint64(0) << uint(max(from-w<<6, 0)) & (^uint64(0) >> uint(max(w<<6+64-to, 0)))
}

// level returns how many of the three steps n has reached.
func level(n, a, b, c int) uint8 {
	return uint8(3 + (n-a)>>31 + (n-b)>>31 + (n-c)>>31)
}

// previous returns the last set bit before i, or -1.
func previous(b scan.Bits, i int) int {
	w := i >> 6
	for m := b[w] & (1<<(i&63) - 1); ; m = b[w] {
		if m != 0 {
			return w<<6 + bits.Len64(m) - 1
		}
		if w--; w < 0 {
			return -1
		}
	}
}
