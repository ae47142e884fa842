package rules

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"sort"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

// maxDepth is how many layers of escapes or base64 the rules see through.
const maxDepth = 3

// A view is the lines of a text that hold escapes, decoded one layer. Decoding
// is ambiguous (C:\Users\nancy holds no line break), so a view is searched as
// well as its text, not instead of it.
type view struct {
	text        []byte
	escapes     []escape
	leads, high scan.Bits
}

// An escape is a stretch of the raw text and what stands for it in the view.
// The lines that the view leaves out are one too.
type escape struct{ raw, seen extent }

var escapeLead = scan.NewSet("%&\\\x1b")

// decoded searches the view and maps its findings back.
func (s *search) decoded() {
	if s.depth >= maxDepth {
		return
	}
	v := &s.view
	needed := s.buildView()
	if s.domainLogins(v.leads); !needed {
		return
	}
	inner := s.search(v.text, s.depth+1, nil)
	defer inner.release()
	seen := inner.found
	for i := range seen {
		seen[i].Start, seen[i].End = v.raw(seen[i].Start).start, v.raw(seen[i].End-1).end
		// A string ends where the raw text says, even if decoding has made its last quote look escaped.
		if open := seen[i].Start - 1; s.at(open) == '"' && s.at(open-1) != '\\' && s.at(open-1) != '"' {
			if end := s.quoted(open).end; end > seen[i].Start {
				seen[i].End = min(seen[i].End, end)
			}
		}
	}
	slices.SortFunc(seen, func(a, b locate.Span) int { return cmp.Compare(a.End, b.End) })
	// A raw finding that cuts an escape, as "nada@example.com" in
	// "\nada@example.com", gives way to what the view found there.
	s.found = slices.DeleteFunc(s.found, func(raw locate.Span) bool {
		if !v.cuts(raw.Start) && !v.cuts(raw.End) {
			return false
		}
		i := sort.Search(len(seen), func(i int) bool { return seen[i].End > raw.Start })
		return i < len(seen) && seen[i].Start < raw.End
	})
	s.found = append(s.found, seen...)
}

// raw returns the raw bytes that byte i of the view comes from.
func (v *view) raw(i int) extent {
	e := v.escapes[sort.Search(len(v.escapes), func(j int) bool { return v.escapes[j].seen.start > i })-1]
	if i < e.seen.end {
		return e.raw
	}
	at := e.raw.end + i - e.seen.end
	return extent{at, at + 1}
}

// cuts reports whether the raw place i is inside an escape.
func (v *view) cuts(i int) bool {
	j := sort.Search(len(v.escapes), func(j int) bool { return v.escapes[j].raw.end > i })
	return j < len(v.escapes) && v.escapes[j].raw.start < i
}

// buildView fills the view, and reports whether any line needs one.
func (s *search) buildView() bool {
	v := &s.view
	v.text, v.escapes = v.text[:0], v.escapes[:0]
	v.leads = escapeLead.Mask(v.leads, s.text)
	s.markOddCharacters(v.leads)
	for _, i := range s.pluses {
		v.leads.Set(i)
	}
	if s.printable > 0 {
		markAll(v.leads, s.text, s.printable, "=")
	}

	copied, lineEnd := 0, 0 // the raw text is in the view up to copied, and will be up to lineEnd
	replace := func(raw extent, with []byte) {
		v.text = append(v.text, s.text[copied:raw.start]...)
		v.escapes = append(v.escapes, escape{raw, extent{len(v.text), len(v.text) + len(with)}})
		v.text, copied = append(v.text, with...), raw.end
	}
	var buf [utf8.UTFMax]byte
	for i := v.leads.Next(0); i >= 0; i = v.leads.Next(i + 1) {
		with, size := s.unescape(buf[:0], i)
		if size == 0 {
			continue
		}
		if i >= lineEnd {
			start := s.lineStart(i, i-lineEnd)
			if start > lineEnd || len(v.escapes) == 0 {
				replace(extent{max(lineEnd, copied), start}, []byte{0})
			}
		}
		if i+size >= lineEnd { // a new line, or one that the escape joins on
			lineEnd = s.lineEnd(i+size, len(s.text))
			lineEnd = min(max(s.nextLine(lineEnd), lineEnd+1), len(s.text))
		}
		replace(extent{i, i + size}, with)
		i += size - 1
	}
	v.text = append(v.text, s.text[copied:max(lineEnd, copied)]...)
	return len(v.escapes) > 0
}

// markOddCharacters marks the first bytes of the characters that may stand for ASCII ones.
func (s *search) markOddCharacters(marks scan.Bits) {
	s.view.high = highByte.Mask(s.view.high, s.text)
	first := s.view.high.Next(0)
	if first < 0 {
		return
	}
	for _, lead := range [...]string{"\xc2", "\xe2", "\xef", "\xe3\x80\x80"} {
		markAll(marks, s.text, first, lead)
	}
}

// markAll marks each place from i on where lead stands.
func markAll(marks scan.Bits, text []byte, i int, lead string) {
	for ; ; i++ {
		j := bytes.Index(text[i:], []byte(lead))
		if j < 0 {
			return
		}
		i += j
		marks.Set(i)
	}
}

// quotedPrintable notes the mail header after which an equals sign may start an escape.
func (s *search) quotedPrintable(v value) bool {
	s.printable = cmp.Or(s.printable, v.start)
	return true
}

// unescape appends what the escape at i stands for, and returns its size, or 0 if there is none.
func (s *search) unescape(dst []byte, i int) ([]byte, int) {
	r, size := rune(0), 0
	switch s.text[i] {
	case '%':
		if c := s.hexAt(i+1, 2); c > 0 && !s.isWindowsVariable(i) {
			return append(dst, byte(c)), 3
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
	case 0x1b:
		if end := s.skipTo(i+2, i+48, colourByte); s.at(i+1) == '[' && letter.Has(s.at(end)) {
			return dst, end + 1 - i
		}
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
	return s.at(value-1) == '=' && oneOf(s.at(s.back(value-1, keyByte)-1), "?&")
}

var queryByte = scan.NewSet(alnums + "+%-.")

var colourByte = scan.NewSet(scan.Digits + ";:?")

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
	switch {
	case s.has(i, `\033[`):
		return 0x1b, 4
	case c != 'u':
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
