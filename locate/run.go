package locate

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/token"
)

// Memory is what a run asks of a vault's thread: the values that earlier runs found.
type Memory interface {
	// Len returns the number of values held.
	Len() int
	// Recall yields the values that spread and have one of words among their Anchors; all, if words is nil.
	Recall(words [][]byte, yield func(typ string, value []byte)) error
	// HasType reports whether the thread has placeholders of a type.
	HasType(typ string) bool
}

// A Run searches inputs one after another, and spreads values from each to the next.
// Its methods must not be called concurrently.
type Run struct {
	*Locator
	recall recall

	// lock lets the tables grow while chunks are searched for repeats.
	lock  sync.RWMutex
	all   table
	files map[string]*table // under ReachFile, what Learn found in each input
	seq   uint32
}

// NewRun starts a run. The memory may be nil.
func (l *Locator) NewRun(memory Memory) *Run {
	return &Run{Locator: l, recall: recall{memory: memory}}
}

// Learn reads the inputs only for the values that spread, so that a later Scan
// of the same inputs masks them from the first byte on.
func (r *Run) Learn(ctx context.Context, inputs iter.Seq[*Input]) error {
	files := map[string]*table{}
	err := r.Scan(ctx, inputs, func(chunks []*Chunk) error {
		for _, c := range chunks {
			if c.Last() && !c.tables[ReachFile].empty() {
				files[c.Input.Name] = c.tables[ReachFile]
			}
		}
		return nil
	})
	r.files = files
	return err
}

// Knows reports whether a placeholder of this type could be the run's own.
func (r *Run) Knows(typ string) bool {
	_, listed := r.Types[Type(typ)]
	return listed || Type(typ).rank() >= 0 || r.recall.memory != nil && r.recall.memory.HasType(typ)
}

// search is the first parallel step: all that can be found in a chunk alone.
func (r *Run) search(ctx context.Context, c *Chunk) error {
	start := r.Observe.Start()
	p := c.Piece
	if c.Err = p.Decode(); c.Err != nil {
		return nil
	}
	r.Observe.Done("split", start, len(p.Raw), len(p.Fields))

	start = r.Observe.Start()
	spans, err := r.runLanes(ctx, Text{p.Text, p.Fields}, c.Spans)
	if err != nil {
		return err
	}
	findTokens := token.Find
	if c.Input.FileNames {
		findTokens = token.FindInName
		spans = slices.DeleteFunc(spans, func(s Span) bool { return s.Source == Guess })
	}
	r.Observe.Done("lanes", start, len(p.Raw), len(spans))

	start = r.Observe.Start()
	c.Tokens = findTokens(c.Tokens, p.Text, r.Knows)
	spans, c.allowed = r.Allow.apply(p.Text, avoidTokens(p.Text, spans, c.Tokens), c.allowed)
	c.Spans = r.spreadWithinRecords(c, spans)
	r.Observe.Done("merge", start, len(p.Raw), len(c.Spans))
	return nil
}

// reachOf returns how far the value of a span spreads.
func (r *Run) reachOf(c *Chunk, s Span) Reach {
	if r.Spread == ReachOff || s.Source == Shape || s.Source == Term || !r.distinctive(s.Type, c.Value(s)) {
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

// spreadWithinRecords spreads the values that stay within their record, notes
// in c.learned those that go further, and returns all spans merged.
func (r *Run) spreadWithinRecords(c *Chunk, spans []Span) []Span {
	var (
		local      *table
		words      *wordMarks
		start, end int
		repeats    []Span
	)
	finishRecord := func() {
		if !local.empty() {
			repeats = local.repeats(repeats, c.Piece.Text, words, start, end, 0)
			local.reset()
		}
	}
	for i := range spans {
		s := &spans[i]
		if hasShapeTwin(spans, i) {
			continue
		}
		switch reach := r.reachOf(c, *s); reach {
		case ReachRun, ReachFile:
			s.Spreads = reach == ReachRun
			c.learned = append(c.learned, *s)
		case ReachRecord:
			if local == nil {
				local, words = new(table), markWords(c.Piece.Text)
				defer words.release()
			}
			if s.Start >= end {
				finishRecord()
				start, end = c.Record(s.Start)
			}
			r.file(local, s.Type, c.Value(*s), 0)
		}
	}
	finishRecord()
	return r.addRepeats(c, merge(spans), repeats)
}

// hasShapeTwin reports whether a rule knows the value of spans[i] by its shape too, so that it need not spread.
func hasShapeTwin(sorted []Span, i int) bool {
	s := sorted[i]
	for _, t := range sorted[max(0, i-2):min(i+3, len(sorted))] {
		if t.Source == Shape && t.Start == s.Start && t.End == s.End && t.Type == s.Type {
			return true
		}
	}
	return false
}

// learn is the first serial step: it files the chunk's values, and those of the vault that the chunk may hold.
func (r *Run) learn(c *Chunk) error {
	recalling := r.Spread == ReachRun && r.recall.pending()
	if len(c.learned) == 0 && !recalling {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, s := range c.learned {
		into := c.tables[ReachFile]
		if s.Spreads {
			into = c.tables[ReachRun]
		}
		r.file(into, s.Type, c.Value(s), c.seq)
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
	start := r.Observe.Start()
	var repeats []Span
	r.lock.RLock()
	for _, t := range c.tables {
		if !t.empty() {
			words := markWords(c.Piece.Text)
			repeats = t.repeats(repeats, c.Piece.Text, words, 0, len(c.Piece.Text), c.horizon)
			words.release()
		}
	}
	r.lock.RUnlock()
	c.Spans = r.addRepeats(c, c.Spans, repeats)
	r.Observe.Done("spread", start, len(c.Piece.Raw), len(repeats))
	return nil
}

// addRepeats merges repeats into the merged spans.
func (r *Run) addRepeats(c *Chunk, spans, repeats []Span) []Span {
	// Most repeats are the very places where their values were found.
	sortSpans(repeats)
	rest := spans
	repeats = slices.DeleteFunc(repeats, func(s Span) bool {
		for len(rest) > 0 && rest[0].End <= s.Start {
			rest = rest[1:]
		}
		return len(rest) > 0 && rest[0].Start <= s.Start && s.End <= rest[0].End && (s.Type != Secret || rest[0].Type == Secret)
	})
	if len(repeats) == 0 {
		return spans
	}
	repeats = avoidTokens(c.Piece.Text, fitFields(repeats, c.Piece.Fields), c.Tokens)
	repeats, c.allowed = r.Allow.apply(c.Piece.Text, repeats, c.allowed)
	return merge(append(spans, repeats...))
}
