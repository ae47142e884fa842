package token

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

// This file reads placeholders that are spelled exactly as they were written.

const (
	// maxDigits bounds a number, so that a phone or card number is never taken for one.
	maxDigits = 9
	maxSerial = hashLen + 1
	maxWord   = MaxType + 1 + maxSerial
)

var wordBytes = scan.NewSet(scan.Upper + scan.Lower + scan.Digits + "_")

// enclosed reads a word between the bracket at i and shut.
func (f *finder) enclosed(m *Match, i int, shut byte) bool {
	end, cut := f.word(i + 1)
	if end == len(f.text) {
		f.cutOff(f.text[i+1:])
		return false
	}
	if f.text[end] != shut {
		return false
	}
	m.End = end + 1
	return cut > 0 && f.exact(m, f.text[i+1:cut], f.text[cut+1:end]) || shut == ']' && f.label(m, f.text[i+1:end])
}

// bare reads the whole word that has its first underscore at i.
func (f *finder) bare(m *Match, i int) bool {
	start, ok := f.wordStart(i)
	if !ok {
		return false
	}
	end, cut := f.word(start)
	m.Start, m.End = start, end
	if rest := f.text[end:]; !utf8.FullRune(rest) {
		f.cutOff(f.text[start:end])
	} else if inWord(rest) {
		return false
	}
	return cut > 0 && f.exact(m, f.text[start:cut], f.text[cut+1:end])
}

// word returns the end of the word that starts at i with a capital, and the place of its last underscore or 0.
func (f *finder) word(i int) (end, cut int) {
	text := f.text[:min(i+maxWord+1, len(f.text))]
	if i == len(text) || !isUpper(text[i]) {
		return i, 0
	}
	for ; i < len(text) && wordBytes.Has(text[i]); i++ {
		if text[i] == '_' {
			cut = i
		}
	}
	return i, cut
}

// wordStart returns where the capitals and digits before i start, if a word starts there.
func (f *finder) wordStart(i int) (int, bool) {
	start := i
	for start > max(f.floor, i-MaxType) && (isUpper(f.text[start-1]) || isDigit(f.text[start-1])) {
		start--
	}
	if start == i || !isUpper(f.text[start]) {
		return 0, false
	}
	if start >= 2 && f.text[start-2] == '\\' && strings.IndexByte("nrt", f.text[start-1]) >= 0 {
		return start, true // a line's end or a tab, as JSON writes it
	}
	_, size := utf8.DecodeLastRune(f.text[:start])
	return start, size == 0 || !inWord(f.text[start-size:start])
}

// inWord reports whether text starts with a character that joins a word.
func inWord(text []byte) bool {
	class, _ := scan.ClassAt(text)
	return class == scan.Letter || text[0] == '_'
}

// openWord returns the start of the text's last word if a bare placeholder may start so, or else the text's end.
func (f *finder) openWord() int {
	if start, ok := f.wordStart(len(f.text)); ok {
		if f.cutOff(f.text[start:]); f.short {
			return start
		}
	}
	return len(f.text)
}

// exact reads a type and a serial as a vault issues them.
func (f *finder) exact(m *Match, name, serial []byte) bool {
	var ok bool
	if m.ID.N, ok = parseNumber(serial); !ok {
		if m.ID.Hash, ok = parseHash(serial); !ok || bytes.ContainsAny(serial, scan.Upper) {
			m.ID = ID{}
			return false
		}
	}
	if m.ID.Type, ok = f.typeOf(name); !ok || m.ID.Type == secret || m.ID.Type == redacted {
		m.ID = ID{}
		return false
	}
	return true
}

// label reads a type that stands alone.
func (f *finder) label(m *Match, name []byte) bool {
	if len(name) == 0 || !isUpper(name[len(name)-1]) && !isDigit(name[len(name)-1]) {
		return false
	}
	typ, ok := f.typeOf(name)
	if ok {
		m.ID, m.Kind = ID{Type: typ}, Label
		if typ == secret {
			m.Kind = Secret
		}
	}
	return ok
}

// parseNumber reads a number from 1 up, without leading zeros.
func parseNumber(text []byte) (n uint64, ok bool) {
	if len(text) == 0 || len(text) > maxDigits || text[0] == '0' {
		return 0, false
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, true
}

// FindInName appends to dst what AppendBare may have written in a file name.
// A name has no word boundaries to rely on (report_PERSON_2_final.txt), so
// this takes the longest known type before each number or hash.
func FindInName(dst []Match, name []byte, known func(typ string) bool) []Match {
	f := newFinder(name, known, nil)
	defer f.release()
	for i := 0; i < len(name); i++ {
		if m, ok := f.inName(i); ok {
			dst = append(dst, m)
			i = m.End - 1
		}
	}
	return dst
}

func (f *finder) inName(start int) (Match, bool) {
	end, _ := f.word(start)
	for cut := end - 1; cut > start; cut-- {
		if f.text[cut] != '_' {
			continue
		}
		rest := f.text[cut+1 : end]
		run := len(rest) - len(bytes.TrimLeft(rest, scan.Digits))
		for _, n := range [...]int{hashLen, run} {
			m := Match{Start: start, End: cut + 1 + n}
			if n <= len(rest) && f.exact(&m, f.text[start:cut], rest[:n]) {
				return m, true
			}
		}
	}
	return Match{}, false
}
