package format

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The short escapes of JSON: a letter after a backslash, and what it stands for.
const (
	escapeLetters = `"\nrtbf/`
	escapeValues  = "\"\\\n\r\t\b\f/"
)

const ones = 0x0101010101010101

// special returns the offset of the first quote, backslash or control byte from i on, or len(src).
func special(src []byte, i int) int {
	for ; i+8 <= len(src); i += 8 {
		w := binary.LittleEndian.Uint64(src[i:])
		if m := (((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones) | (w - ' '*ones)) &^ w & (0x80 * ones); m != 0 {
			return i + bits.TrailingZeros64(m)/8
		}
	}
	for i < len(src) && src[i] >= ' ' && src[i] != '"' && src[i] != '\\' {
		i++
	}
	return i
}

// scanString finds the closing quote of the JSON string whose content starts
// at i. If src ends first, it returns the end of the last whole character.
func scanString(src []byte, i int) (end int, escaped bool, _ status) {
	for {
		switch i = special(src, i); {
		case i == len(src):
			return i, escaped, short
		case src[i] == '"':
			return i, escaped, complete
		case src[i] != '\\':
			return i, escaped, malformed
		case i+1 == len(src):
			return i, escaped, short
		case src[i+1] != 'u':
			if strings.IndexByte(escapeLetters, src[i+1]) < 0 {
				return i, escaped, malformed
			}
			i += len(`\n`)
		case i+len(`\uffff`) > len(src):
			return i, escaped, short
		default:
			r := unhex(src[i+2])<<12 | unhex(src[i+3])<<8 | unhex(src[i+4])<<4 | unhex(src[i+5])
			if r < 0 {
				return i, escaped, malformed
			}
			if rest := src[i+6:]; r>>10 == 0xd800>>10 && len(rest) < 6 && (len(rest) == 0 || rest[0] == '\\' && !bytes.Contains(rest[min(2, len(rest)):], []byte{'"'})) {
				return i, escaped, short // the other half may follow
			}
			i += len(`\uffff`)
		}
		escaped = true
	}
}

func unhex(c byte) rune {
	switch {
	case c-'0' < 10:
		return rune(c - '0')
	case (c|0x20)-'a' < 6:
		return rune((c|0x20)-'a') + 10
	}
	return -1
}

// unescape appends the value of raw, which is well-formed content of one JSON string or one quoted cell.
func unescape(dst, raw []byte, in place) []byte {
	lead := byte('\\')
	if in.depth == 0 {
		lead = '"'
	}
	for {
		i := bytes.IndexByte(raw, lead)
		if i < 0 {
			return append(dst, raw...)
		}
		r, size, next := in.char(raw, i)
		if dst = append(dst, raw[:i]...); size == 3 { // half a surrogate pair too, which utf8 would replace
			dst = append(dst, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
		raw = raw[next:]
	}
}

// char reads one byte, or one escaped character, at raw[i]. It returns that,
// the number of bytes it decodes to, and where the next one starts.
func (in place) char(raw []byte, i int) (r rune, size, next int) {
	switch {
	case i >= len(raw):
		return 0, 1, i
	case in.depth == 0 && in.cell == quoted && raw[i] == '"':
		return '"', 1, i + 2
	case in.depth == 0:
		return rune(raw[i]), 1, i + 1
	}
	in.depth--
	if r, size, i = in.char(raw, i); r != '\\' {
		return r, size, i
	}
	if r, _, i = in.char(raw, i); r != 'u' {
		return rune(escapeValues[max(0, strings.IndexByte(escapeLetters, byte(r)))]), 1, i
	}
	if r, i = in.hex(raw, i); !utf16.IsSurrogate(r) {
		return r, utf8.RuneLen(r), i
	}
	slash, _, next := in.char(raw, i)
	u, _, next := in.char(raw, next)
	low, next := in.hex(raw, next)
	if pair := utf16.DecodeRune(r, low); slash == '\\' && u == 'u' && pair != utf8.RuneError {
		return pair, 4, next
	}
	return r, 3, i
}

func (in place) hex(raw []byte, i int) (r rune, next int) {
	for range 4 {
		var digit rune
		digit, _, i = in.char(raw, i)
		r = r<<4 | unhex(byte(digit))
	}
	return r, i
}

// A walker keeps offset i in raw in step with offset n in what raw decodes to.
type walker struct {
	raw  []byte
	in   place
	i, n int
}

// seek moves on to the decoded offset n and returns its offset in raw. Inside an escape it rounds down, or up.
func (w *walker) seek(n int, up bool) int {
	for w.n < n {
		plain := special(w.raw[:min(len(w.raw), w.i+n-w.n)], w.i) - w.i
		if w.i, w.n = w.i+plain, w.n+plain; w.n == n {
			break
		}
		_, size, next := w.in.char(w.raw, w.i)
		if w.n+size > n {
			if up {
				return next
			}
			break
		}
		w.i, w.n = next, w.n+size
	}
	return w.i
}

// escape appends value as it is written in a place.
func (in place) escape(dst, value []byte) []byte {
	for range in.depth {
		value = EscapeJSON(value)
	}
	for in.cell == quoted {
		i := bytes.IndexByte(value, '"')
		if i < 0 {
			break
		}
		dst, value = append(append(dst, value[:i+1]...), '"'), value[i+1:]
	}
	return append(dst, value...)
}

// isPlain reports whether value is written as it is in every JSON string and quoted cell.
func isPlain(value []byte) bool {
	return special(value, 0) == len(value) && bytes.IndexByte(value, 0xed) < 0
}

// EscapeJSON returns value as the content of a JSON string. Unlike encoding/json it loses no byte that is not UTF-8.
func EscapeJSON(value []byte) []byte {
	const digits = "0123456789abcdef"
	out := make([]byte, 0, len(value)+8)
	for i := 0; i < len(value); i++ {
		r := rune(value[i])
		if r == 0xed && i+2 < len(value) && value[i+1]&0xe0 == 0xa0 && value[i+2]&0xc0 == 0x80 { // half a surrogate pair
			r = 0xd000 | rune(value[i+1]&0x3f)<<6 | rune(value[i+2]&0x3f)
			i += 2
		} else if r >= ' ' && r != '"' && r != '\\' {
			out = append(out, value[i])
			continue
		}
		if n := strings.IndexRune(escapeValues, r); n >= 0 {
			out = append(out, '\\', escapeLetters[n])
		} else {
			out = append(out, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
		}
	}
	return out
}
