package format

import (
	"bytes"
	"unicode/utf8"
)

// Lanes keep no state, so a value is found only if one window holds it and its
// cue. A window is a piece with context on both sides. All sizes are in bytes.
const (
	minContext  = 2 << 10
	lineContext = 16 << 10 // around a cut inside a line
	maxContext  = 64 << 10
)

// pieceSize is the size that pieces aim at. Tests lower it.
var pieceSize = 256 << 10

// lineEnd returns the offset after the line that holds text[i], or len(text).
func lineEnd(text []byte, i int) int {
	if n := bytes.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(text)
}

// lineStart returns the offset after the last line end before i, or 0.
func lineStart(text []byte, i int) int {
	const block = 256 // LastIndexByte is slow, so long lines are skipped with IndexByte
	for i > block && bytes.IndexByte(text[i-block:i], '\n') < 0 {
		i -= block
	}
	return bytes.LastIndexByte(text[:i], '\n') + 1
}

// gapBefore returns a place to cut at or shortly before i, and after floor:
// after a line end, else a space, else punctuation, else a whole character.
func gapBefore(text []byte, floor, i int) int {
	floor = max(floor, i-minContext/2)
	for _, gaps := range [...]string{"\n", " \t\x00", `,;"<>(){}[]|&`} {
		if n := bytes.LastIndexAny(text[floor:i], gaps); n >= 0 {
			return floor + n + 1
		}
	}
	return max(floor, charStart(text, i))
}

// charStart returns the start of the character that text[i] is part of, or i if it is part of none.
func charStart(text []byte, i int) int {
	for n := i; n >= 0 && n > i-utf8.UTFMax; n-- {
		if n == len(text) || utf8.RuneStart(text[n]) {
			return n
		}
	}
	return i
}

// continues reports whether a line may be the inside of a construct of several
// lines: an indented block, a table, or base64 such as a PEM body.
func continues(line []byte) bool {
	line = bytes.TrimRight(line, "\r\n")
	if len(line) == 0 {
		return false
	}
	switch line[0] {
	case ' ', '\t', '|':
		return true
	case '+', '-': // a list, a diff or a table's rule, but some logs start every line so
		return len(line) < 80 || line[1] != ' '
	}
	if len(line) < 60 {
		return false
	}
	for _, c := range line {
		if (c|0x20)-'a' >= 26 && c-'0' >= 10 && c != '+' && c != '/' && c != '=' {
			return false
		}
	}
	return true
}

// contextBehind returns where the context of a piece that starts at cut begins.
func contextBehind(text []byte, cut int) int {
	floor := max(0, cut-maxContext)
	text, cut = text[floor:], cut-floor
	i := cut
	if i > 0 && text[i-1] != '\n' {
		i = max(lineStart(text, i), i-lineContext)
	}
	for i > 0 && text[i-1] == '\n' {
		start := lineStart(text, i-1)
		if !continues(text[start:i]) {
			break
		}
		i = start
	}
	if i <= minContext {
		return floor
	}
	return floor + gapBefore(text, 0, i-minContext)
}

// contextAhead returns where the context of a piece that ends at cut ends. It
// is len(text) if the context may reach further than text does.
func contextAhead(text []byte, cut int) int {
	text = text[:min(len(text), cut+maxContext)]
	i := cut
	if i > 0 && text[i-1] != '\n' {
		i = min(lineEnd(text, i), i+lineContext)
	}
	for i > 0 && i < len(text) && text[i-1] == '\n' {
		end := lineEnd(text, i)
		if !continues(text[i:end]) {
			break
		}
		i = end
	}
	if i+minContext >= len(text) {
		return len(text)
	}
	return gapBefore(text, i, i+minContext)
}
