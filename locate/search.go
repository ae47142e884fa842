package locate

import (
	"context"
	"fmt"
	"slices"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/internal/token"
)

// Search returns what the lanes find in one text that is already split into
// fields, merged and with allowed values and placeholders left out. Nothing spreads.
func (l *Locator) Search(ctx context.Context, text Text) ([]Span, error) {
	spans, err := l.runLanes(ctx, text, nil)
	if err != nil {
		return nil, err
	}
	spans = avoidTokens(text.Bytes, spans, token.Find(nil, text.Bytes, func(string) bool { return true }))
	spans, _ = l.Allow.apply(text.Bytes, spans, nil)
	return merge(spans), nil
}

// runLanes returns the findings of the lanes and of the field policies, sorted
// by start, of the types that are on, and each within one field.
func (l *Locator) runLanes(ctx context.Context, text Text, spans []Span) ([]Span, error) {
	for i := range text.Fields {
		if f := &text.Fields[i]; f.Key != nil && f.Key.Mask != "" && f.Start < f.End {
			spans = append(spans, Span{Start: f.Start, End: f.End, Type: Type(f.Key.Mask), Rule: "field", Score: 1, Source: Pattern})
		}
	}
	for _, lane := range l.Lanes {
		var err error
		if spans, err = lane.Find(ctx, text, spans); err != nil {
			return nil, err
		}
		for i := range spans {
			if err := spans[i].check(text.Bytes); err != nil {
				return nil, fmt.Errorf("a lane went wrong: %w", err)
			}
		}
	}
	on, kept := make([]Type, 0, 8), 0
	for i := range spans {
		if t := spans[i].Type; !slices.Contains(on, t) {
			if !l.Masks(t) {
				continue
			}
			on = append(on, t)
		}
		if kept < i {
			spans[kept] = spans[i]
		}
		kept++
	}
	spans = spans[:kept]
	return fitFields(spans, text.Fields), nil
}

// fitFields sorts spans and cuts them at the ends of fields. A span in a JSON
// number takes the whole number, and one in a kept field goes unless it is a secret or a term.
func fitFields(spans []Span, fields []Field) []Span {
	sortSpans(spans)
	if len(fields) == 0 {
		return spans
	}
	var rest []Span
	fitted, first := spans[:0], 0
	for _, s := range spans {
		for first < len(fields) && fields[first].End <= s.Start {
			first++
		}
		if first < len(fields) && fields[first].Start <= s.Start && s.End <= fields[first].End && !fields[first].Number {
			if !spares(&fields[first], &s) {
				fitted = append(fitted, s)
			}
			continue
		}
		for f := first; f < len(fields) && fields[f].Start < s.End; f++ {
			part, field := s, &fields[f]
			if part.Start, part.End = max(s.Start, field.Start), min(s.End, field.End); field.Number {
				part.Start, part.End = field.Start, field.End
			}
			if part.Start >= part.End || spares(field, &s) {
				continue
			}
			if f == first {
				fitted = append(fitted, part)
			} else {
				rest = append(rest, part)
			}
		}
	}
	if len(rest) > 0 {
		fitted = append(fitted, rest...)
		sortSpans(fitted)
	}
	return fitted
}

func spares(f *Field, s *Span) bool {
	return f.Key != nil && f.Key.Keep && s.Type != Secret && s.Source != Term
}

// avoidTokens takes the placeholders that already stand in the text out of
// the sorted spans, so that redacting twice changes nothing. A span with no
// word of its own goes. A secret or a shape with one, such as an address that
// happens to start with EMAIL_1, stays whole; any other is cut around them.
func avoidTokens(text []byte, spans []Span, tokens []token.Match) []Span {
	if len(tokens) == 0 {
		return spans
	}
	var kept []Span
	for _, s := range spans {
		for len(tokens) > 0 && tokens[0].End <= s.Start {
			tokens = tokens[1:]
		}
		if len(tokens) == 0 || tokens[0].Start >= s.End {
			kept = append(kept, s)
			continue
		}
		before, at := len(kept), s.Start
		for _, t := range tokens {
			if t.Start >= s.End {
				break
			}
			kept, at = appendWords(kept, text, s, at, t.Start), t.End
		}
		kept = appendWords(kept, text, s, at, s.End)
		if len(kept) > before && (s.Type == Secret || s.Source == Shape) {
			kept = append(kept[:before], s)
		}
	}
	sortSpans(kept)
	return kept
}

// appendWords appends s narrowed to the words of text[from:to], if there are any.
func appendWords(spans []Span, text []byte, s Span, from, to int) []Span {
	s.Start = -1
	for word := range scan.EachWord(text[from:max(from, to)]) {
		at := cap(text) - cap(word)
		if s.End = at + len(word); s.Start < 0 {
			s.Start = at
		}
	}
	if s.Start < 0 {
		return spans
	}
	return append(spans, s)
}

// coverGlued widens each merged span over the rest of its word, if that would
// read as a bare placeholder once the span is masked, as in TCK-123456EMAIL_1.
func coverGlued(text []byte, spans []Span, known func(string) bool) {
	inWord := func(i int) bool {
		return text[i]|0x20-'a' < 26 || text[i]-'0' < 10 || text[i] == '_' || text[i] >= 0x80
	}
	from := 0
	for i := range spans {
		s, to := &spans[i], len(text)
		if i+1 < len(spans) {
			to = spans[i+1].Start
		}
		if from = max(from, s.Start-token.MaxLen); from < s.Start && inWord(s.Start-1) && inWord(s.Start) {
			if found := token.Find(nil, text[from:s.Start], known); found != nil && from+found[len(found)-1].End == s.Start {
				s.Start = from + found[len(found)-1].Start
			}
		}
		if to = min(to, s.End+token.MaxLen); s.End < to && inWord(s.End) && inWord(s.End-1) {
			if found := token.Find(nil, text[s.End:to], known); found != nil && found[0].Start == 0 {
				s.End += found[0].End
			}
		}
		from = s.End
	}
}
