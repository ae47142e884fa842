package rules

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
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

var escapeLead = scan.NewSet("%&\\^\x1b")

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
		return i < len(seen) && seen[i].Start < raw.End && (raw.Type != locate.Secret || seen[i].Type == locate.Secret)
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
	for _, i := range s.disguised {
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
	for _, lead := range [...]string{"\xc2", "\xe2", "\xef", "\u3000", "ー", "\xd9", "\xdb", "\xe0"} {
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
