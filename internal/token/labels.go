package token

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

// AddLabels adds to what Find found in text the placeholders that only s writes,
// as a template or as stars, so that redacting them again changes nothing.
func (s Style) AddLabels(found []Match, text []byte, known func(typ string) bool) []Match {
	mark := []byte(s.open)
	if s.form == starred {
		mark = []byte("**")
	}
	if s.Reversible() || len(mark) == 0 {
		return found
	}
	f := newFinder(text, known, nil)
	defer f.release()
	others := found
	for i := 0; ; i++ {
		next := bytes.Index(text[i:], mark)
		if next < 0 {
			break
		}
		i += next
		m, ok := s.labelAt(f, i)
		for len(others) > 0 && others[0].End <= m.Start {
			others = others[1:]
		}
		if ok && m.Start >= f.floor && (len(others) == 0 || others[0].Start >= m.End) {
			found, f.floor = append(found, m), m.End
		}
		i = max(i, m.End-1)
	}
	slices.SortFunc(found, func(a, b Match) int { return a.Start - b.Start })
	return found
}

// labelAt reads the placeholder whose opening, or first star, is at i.
func (s Style) labelAt(f *finder, i int) (m Match, ok bool) {
	text := f.text
	m = Match{Start: i, End: i + len(s.open), Kind: Label}
	switch s.form {
	case fixed:
		return m, true
	case labelled:
		end, _ := f.word(m.End)
		if !bytes.HasPrefix(text[end:], []byte(s.close)) || !f.label(&m, text[m.End:end]) {
			return Match{Start: i}, false
		}
		m.End = end + len(s.close)
		return m, true
	}
	_, first := utf8.DecodeLastRune(text[:i])
	m.Start, m.End = i-first, len(text)-len(bytes.TrimLeft(text[i:], "*"))
	_, before := utf8.DecodeLastRune(text[:m.Start])
	return m, isGap(text[m.Start-before:m.Start]) && isGap(text[m.End:])
}

// isGap reports whether text is empty or starts with what stands between words.
func isGap(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	class, _ := scan.ClassAt(text)
	return class == scan.Gap
}
