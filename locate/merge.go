package locate

import (
	"fmt"
	"sort"
	"unicode/utf8"
)

// check returns an error, which gives offsets only, unless s is a run of whole characters of text.
func (s *Span) check(text []byte) error {
	switch {
	case s.Start < 0 || s.End > len(text) || s.Start >= s.End:
		return fmt.Errorf("span %d-%d is empty or outside its text of %d bytes", s.Start, s.End, len(text))
	case insideCharacter(text, s.Start) || insideCharacter(text, s.End):
		return fmt.Errorf("span %d-%d cuts a character in two", s.Start, s.End)
	}
	return nil
}

func insideCharacter(text []byte, i int) bool {
	if i == len(text) || utf8.RuneStart(text[i]) {
		return false
	}
	for back := 1; back < utf8.UTFMax && back <= i; back++ {
		if _, size := utf8.DecodeRune(text[i-back:]); size > back {
			return true
		}
	}
	return false
}

// merge sorts spans and replaces those that overlap by their union, since
// picking one would leak the others' characters. Spans that only touch stay apart.
func merge(spans []Span) []Span {
	sortSpans(spans)
	merged := spans[:0]
	for i := 0; i < len(spans); {
		best, start, end := &spans[i], spans[i].Start, spans[i].End
		for i++; i < len(spans) && spans[i].Start < end; i++ {
			end = max(end, spans[i].End)
			if spans[i].beats(best) {
				best = &spans[i]
			}
		}
		best.Start, best.End = start, end
		merged = append(merged, *best)
	}
	return merged
}

// beats reports whether s rather than t names their union.
func (s *Span) beats(t *Span) bool {
	if (s.Type == Secret) != (t.Type == Secret) {
		return s.Type == Secret
	}
	switch {
	case s.Source.standing() != t.Source.standing():
		return s.Source.standing() > t.Source.standing()
	case s.Type != t.Type && s.Type.rank() != t.Type.rank():
		return s.Type.rank() < t.Type.rank()
	case s.End-s.Start != t.End-t.Start:
		return s.End-s.Start > t.End-t.Start
	}
	return s.Source < t.Source // a value that its shape gives away need not spread
}

// standing puts the built-in rules on a par, so that rank decides between them.
func (s Source) standing() Source {
	if s == Cued {
		return Shape
	}
	return s
}

// firstEndingAfter returns the index of the first of the merged spans that ends after offset.
func firstEndingAfter(spans []Span, offset int) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
}
