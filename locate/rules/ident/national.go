package ident

import (
	"strings"
	"sync"
)

// A scheme is a row of the table of national ids.
type scheme struct {
	rule string
	cues string // separated by commas
	// bare lists the forms without separators, and written those that are
	// distinctive enough to be masked with no cue. '|' separates forms.
	bare, written string
	valid         func(id) bool
	good, bad     string
}

// An id is a value's letters, as capitals, and digits. It is passed by value so
// that it stays on the stack.
type id struct {
	b [maxLead]byte
	n int
}

func compact(written []byte) (v id, ok bool) {
	for _, b := range written {
		switch {
		case !alnum.has(b):
		case v.n == len(v.b):
			return v, false
		default:
			v.b[v.n] = toUpper(b)
			v.n++
		}
	}
	return v, true
}

var idForms = sync.OnceValue(func() (index *struct{ bare, written formIndex }) {
	index = new(struct{ bare, written formIndex })
	for i := range schemes {
		index.bare.add(schemes[i].bare, i)
		index.written.add(schemes[i].written, i)
	}
	return index
})

// NationalIDAt returns the end of the id that starts at text[i], if its written
// form and its checksum tell it from other numbers without a cue.
func NationalIDAt(text []byte, i int) (end int, rule string, ok bool) {
	grouped, whole := idForms().written.candidates(text[i:])
	for _, forms := range [...][]indexedForm{grouped, whole} {
		for _, f := range forms {
			if end = i + len(f.form); !f.starts(text[i:]) || !startsNumber(text, i) || !endsNumber(text, end) || inSeries(text, i, end) {
				continue
			}
			if v, _ := compact(text[i:end]); schemes[f.row].valid(v) {
				return end, schemes[f.row].rule, true
			}
		}
	}
	return 0, "", false
}

// inSeries reports whether a value in spaced groups is part of a longer row of numbers.
func inSeries(text []byte, start, end int) bool {
	return digit.has(text[start]) && text[digit.start(text, end, end-start-1)-1] == ' ' &&
		(hasPrefix(text[end:], " ") && digit.at(text, end+1) || digit.at(text, start-2) && text[start-1] == ' ')
}

// NationalID names the scheme of a value that follows one of the scheme's own
// cues and has its checksum. Any separators and either case will do.
func NationalID(cue, value []byte) (rule string, ok bool) {
	v, ok := compact(value)
	if !ok {
		return "", false
	}
	for _, f := range idForms().bare[v.n][0] {
		if s := &schemes[f.row]; s.isCue(cue) && f.starts(v.b[:]) && s.valid(v) {
			return s.rule, true
		}
	}
	return "", false
}

func (s *scheme) isCue(word []byte) bool {
	for cue := range strings.SplitSeq(s.cues, ",") {
		if len(cue) == len(word) && strings.EqualFold(cue, string(word)) {
			return true
		}
	}
	return false
}

// digit returns the value of the character at i.
func (v id) digit(i int) int { return value(v.b[i]) }

// last returns the value of the last character.
func (v id) last() int { return v.digit(v.n - 1) }

func (v id) number(from, to int) int { return number(v.b[from:to]) }

// sum returns the weighted sum of the characters from the one at i on.
func (v id) sum(i int, weights ...int) int {
	sum := 0
	for j, w := range weights {
		sum += w * v.digit(i+j)
	}
	return sum
}

// falling returns the sum of the first n characters, weighted from top down.
func (v id) falling(n, top int) int {
	sum := 0
	for i := range n {
		sum += (top - i) * v.digit(i)
	}
	return sum
}

// date reports whether a month and a day, of two digits each, stand at these places.
func (v id) date(month, day int) bool { return isDate(v.number(month, month+2), v.number(day, day+2)) }

func isDate(month, day int) bool { return 1 <= month && month <= 12 && 1 <= day && day <= 31 }

// complement returns what sum lacks to be a multiple of m.
func complement(sum, m int) int { return (m - sum%m) % m }
