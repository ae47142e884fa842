package locate

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/bytemap"
	"github.com/piighost/piighost/internal/scan"
)

// values is what spreads within one reach. Secrets are apart, since only their
// repeats matter where a lane has found something else already.
type values struct{ secrets, others table }

var valuesPool = sync.Pool{New: func() any { return new(values) }}

func (v *values) empty() bool { return v == nil || v.secrets.empty() && v.others.empty() }

// file adds a distinctive value, and with a person's name its distinctive parts.
func (r *Run) file(into *values, t Type, value []byte, since uint32) {
	if t == Secret {
		into.secrets.add(t, value, since)
	} else if into.others.add(t, value, since) && t == Person && bytes.IndexByte(value, ' ') >= 0 {
		for part := range scan.EachWord(value) {
			if r.distinctive(t, part) {
				into.others.add(t, part, since)
			}
		}
	}
}

// reachOf returns how far the value of the sorted spans[i] spreads in this run.
func (r *Run) reachOf(c *Chunk, spans []Span, i int) Reach {
	s := &spans[i]
	if r.Spread == ReachOff || s.Source == Shape || hasTwin(spans, i) || !r.distinctive(s.Type, c.Value(*s)) {
		return ReachOff
	}
	if s.Source == Term { // within the run, its lane finds it everywhere
		s.Spreads = r.Spread == ReachRun
		return ReachOff
	}
	if r.Spread != ReachRecord && s.Source != Guess {
		return r.Spread
	}
	switch f := c.Field(s.Start); {
	case f != nil && f.Record > 0:
		return ReachRecord
	case f != nil && f.Key != nil && r.Spread == ReachRecord:
		return ReachFile // a JSON document is one record
	}
	return r.Spread
}

// hasTwin reports whether the same value was also found by its shape, so that it
// need not spread, or on better evidence, so that it spreads as that span.
func hasTwin(sorted []Span, i int) bool {
	s := &sorted[i]
	for j := max(0, i-2); j < min(i+3, len(sorted)); j++ {
		if t := &sorted[j]; t.Start == s.Start && t.End == s.End && (t.Source == Shape || t.Source > s.Source && t.Source != Term) && t.Type == s.Type {
			return true
		}
	}
	return false
}

// spreadWithinRecords spreads the values that stay within their record, notes
// in c.learned those that go further, and returns all spans merged.
func (r *Run) spreadWithinRecords(c *Chunk, spans []Span) []Span {
	var (
		local      *values
		words      *wordMarks
		start, end int
	)
	finishRecord := func() {
		for _, t := range [...]*table{&local.secrets, &local.others} {
			if !t.empty() {
				c.repeats = t.repeats(c.repeats, c.Piece.Text, words, start, end, 0)
				t.reset()
			}
		}
	}
	for i := range spans {
		s, reach := &spans[i], r.reachOf(c, spans, i)
		if r.Remask && reach != ReachRun && s.Type != Secret && s.Source != Shape {
			c.plain = append(c.plain, *s)
		}
		switch reach {
		case ReachRun, ReachFile:
			s.Spreads = reach == ReachRun
			c.learned = append(c.learned, *s)
		case ReachRecord:
			if local == nil {
				local, words = valuesPool.Get().(*values), markWords(c.Piece.Text)
			}
			if s.Start >= end {
				finishRecord()
				start, end = c.Record(s.Start)
			}
			r.file(local, s.Type, c.Value(*s), 0)
		}
	}
	if local != nil {
		finishRecord()
		words.release()
		valuesPool.Put(local)
	}
	return r.addRepeats(c, merge(spans))
}

// learn is the first serial step: it files the chunk's values, and those of the vault that the chunk may hold.
func (r *Run) learn(c *Chunk) error {
	recalling := r.Spread == ReachRun && r.recall.pending()
	if len(c.learned)+len(c.plain) == 0 && !recalling {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	into := c.known[min(r.Spread, ReachFile)]
	for spans := range slices.Chunk(c.learned, bytemap.Batch) {
		into.others.warm(c.Piece.Text, spans)
		into.secrets.warm(c.Piece.Text, spans)
		for _, s := range spans {
			r.file(into, s.Type, c.Value(s), c.seq)
		}
	}
	for _, s := range c.plain {
		r.plain.others.add(s.Type, c.Value(s), c.seq)
	}
	if !recalling {
		return nil
	}
	return r.recall.forText(c.Piece.Text, func(typ string, value []byte) {
		if r.Masks(Type(typ)) {
			r.file(&r.all, Type(typ), value, c.seq)
		}
	})
}

// spread is the second parallel step: it finds the repeats of the values filed up to the chunk's horizon.
func (r *Run) spread(_ context.Context, c *Chunk) error {
	start, text := r.Observe.Start(), c.Piece.Text
	r.lock.RLock()
	for _, v := range append(c.known[:], &r.plain) {
		if v.empty() || v == &r.plain && !c.Input.Restored {
			continue
		}
		words := markWords(text)
		if !v.secrets.empty() {
			c.repeats = v.secrets.repeats(c.repeats, text, words, 0, len(text), c.horizon)
		}
		if !v.others.empty() {
			words.passOver(text, c.Spans)
			c.repeats = v.others.repeats(c.repeats, text, words, 0, len(text), c.horizon)
		}
		words.release()
	}
	r.lock.RUnlock()
	found := len(c.repeats)
	c.Spans = r.addRepeats(c, c.Spans)
	r.Observe.Done("spread", start, len(c.Piece.Raw), found)
	return nil
}

// addRepeats moves c.repeats into the merged spans.
func (r *Run) addRepeats(c *Chunk, spans []Span) []Span {
	// Most repeats are the very places where their values were found.
	sortSpans(c.repeats)
	rest := spans
	repeats := slices.DeleteFunc(c.repeats, func(s Span) bool {
		for len(rest) > 0 && rest[0].End <= s.Start {
			rest = rest[1:]
		}
		return len(rest) > 0 && rest[0].Start <= s.Start && s.End <= rest[0].End && (s.Type != Secret || rest[0].Type == Secret)
	})
	if c.repeats = c.repeats[:0]; len(repeats) == 0 {
		return spans
	}
	repeats = avoidTokens(c.Piece.Text, fitFields(repeats, c.Piece.Fields), c.Tokens)
	repeats, c.allowed = r.Allow.apply(c.Piece.Text, repeats, c.allowed)
	return merge(append(spans, repeats...))
}
