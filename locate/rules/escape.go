package rules

import (
	"bytes"
	"cmp"
	"html"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

// The escapes that a view decodes.

// quotedPrintable notes the mail header after which an equals sign may start an escape.
func (s *search) quotedPrintable(v value) bool {
	s.printable = cmp.Or(s.printable, v.start)
	return true
}

// unescape appends what the escape at i stands for, and returns its size, or 0 if there is none.
func (s *search) unescape(dst []byte, i int) ([]byte, int) {
	if end := s.colourEnd(i); end > 0 {
		return dst, end - i
	}
	r, size := rune(0), 0
	switch s.text[i] {
	case '[', '(':
		r, size = rune(s.text[i+1]), len("[.]")
	case '%':
		if c := s.hexAt(i+1, 2); c > 0 && !s.isWindowsVariable(i) {
			return append(dst, byte(c)), 3
		}
		if s.at(i+1) == 'u' {
			r, size = s.hexAt(i+2, 4), 6
		}
	case '+':
		r, size = ' ', 1
	case '\\':
		if c := s.hexAt(i+2, 2); s.at(i+1) == 'x' && c > 0 {
			return append(dst, byte(c)), 4
		}
		r, size = s.backslash(i)
	case '=':
		if next := s.nextLine(i + 1); next > 0 {
			return dst, next - i
		}
		if c := s.hexAt(i+1, 2); c > 0 && count(s.text[i:i+3], lower) == 0 {
			return append(dst, byte(c)), 3
		}
	case '&':
		r, size = s.entity(i)
	default:
		if r, size = s.plainForm(i); r == 0 {
			return dst, size
		}
	}
	if r <= 0 {
		return dst, 0
	}
	return utf8.AppendRune(dst, r), size
}

// isWindowsVariable reports whether the percent sign at i opens a name such as %DB_PASSWORD%.
func (s *search) isWindowsVariable(i int) bool {
	end := s.skipTo(i+1, i+40, constantByte)
	return upper.Has(s.at(i+1)) && end > i+3 && s.at(end) == '%' && !hex.Has(s.at(end+1))
}

// inQuery reports whether i is in a value of a URL's query or of a form, where a plus sign is a space.
func (s *search) inQuery(i int) bool {
	value := s.back(i, queryByte)
	return s.at(value-1) == '=' && (oneOf(s.at(s.back(value-1, keyByte)-1), "?&") || s.at(s.skip(i, queryByte)) == '&')
}

var queryByte = scan.NewSet(alnums + "+%-.")

var colourByte = scan.NewSet(scan.Digits + ";:?")

// colourEnd returns the end of the terminal's control sequence at i, however its escape is spelled, or 0.
func (s *search) colourEnd(i int) int {
	if c := s.text[i]; c >= utf8.RuneSelf || c == '\\' && !oneOf(s.at(i+1), "0xue") || c == '%' {
		return 0
	}
	for _, lead := range [...]string{"\x1b[", "\x1b(", `\u001b[`, `\x1b[`, `\033[`, `\e[`, "^[[", "#033["} {
		if s.has(i, lead) {
			end := s.skipTo(i+len(lead), i+48, colourByte)
			return (end + 1) * toInt(letter.Has(s.at(end)))
		}
	}
	return 0
}

// defanged notes the brackets around the mark at i, as reports of attacks write "10[.]1[.]2[.]3".
func (s *search) defanged(i int) {
	if s.at(i-1) == '[' && s.at(i+1) == ']' || s.at(i-1) == '(' && s.at(i+1) == ')' {
		s.disguised = append(s.disguised, i-1)
	}
}

// hexAt returns the value of n hex digits at i, or -1.
func (s *search) hexAt(i, n int) rune {
	if s.skipTo(i, i+n, hex) != i+n {
		return -1
	}
	value, _ := strconv.ParseUint(string(s.text[i:i+n]), 16, 32) // they are hex digits
	return rune(value)
}

func (s *search) backslash(i int) (r rune, size int) {
	c := s.at(i + 1)
	if k := bytes.IndexByte([]byte(`nrt"'/\_@`), c); k >= 0 {
		return rune("\n\r\t\"'/\\_@"[k]), 2
	}
	if c != 'u' {
		return 0, 0
	}
	r = s.hexAt(i+2, 4)
	if utf16.IsSurrogate(r) && s.has(i+6, `\u`) {
		return utf16.DecodeRune(r, s.hexAt(i+8, 4)), 12
	}
	return r, 6
}

func (s *search) entity(i int) (r rune, size int) {
	end := s.skipTo(i+2, i+12, alnum)
	if s.at(end) != ';' {
		return 0, 0
	}
	text := html.UnescapeString(string(s.text[i : end+1]))
	if r, n := utf8.DecodeRuneInString(text); n == len(text) {
		return r, end + 1 - i
	}
	return 0, 0
}

// plainForm returns the ASCII character that the one at i stands for and its
// size. An invisible character gives 0 and its size, any other 0 and 0.
func (s *search) plainForm(i int) (plain rune, size int) {
	r, size := utf8.DecodeRune(s.text[i:])
	switch {
	case r == 0xa0, r >= 0x2000 && r <= 0x200a, r == 0x202f, r == 0x205f, r == 0x3000:
		return ' ', size
	case r == 0xad, r >= 0x200b && r <= 0x200f, r >= 0x202a && r <= 0x202e, r >= 0x2060 && r <= 0x2069, r == 0xfeff && i > 0:
		return 0, size
	case r >= 0x660 && r <= 0x669, r >= 0x6f0 && r <= 0x6f9, r >= 0xe50 && r <= 0xed9 && r&0x7f >= 0x50 && r&0x7f <= 0x59:
		return '0' + r&15, size // Arabic, Persian, Thai and Lao digits
	case r >= 0x966 && r <= 0xdef && r&0x7f >= 0x66 && r&0x7f <= 0x6f:
		return '0' + r&15 - 6, size // those of India's scripts
	case r == 'ー': // Japanese keyboards give it for a dash
		if digit.Has(s.at(i-1)) || s.has(i-3, "\xef\xbc") {
			return '-', size
		}
	case r == 0x2010, r == 0x2011:
		return '-', size
	case r >= 0x2012 && r <= 0x2015, r == 0x2212: // prose has these too, but not before a digit, narrow or wide
		if digit.Has(s.at(i+size)) || digit.Has(s.at(i-1)) || s.at(i+size) == 0xef {
			return '-', size
		}
	case r > 0xff00 && r <= 0xff5e && !oneOf(byte(r-0xfee0), ",!?;"): // those four are all over Chinese and part nothing
		return r - 0xfee0, size
	}
	return 0, 0
}
