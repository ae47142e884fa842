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
	// Sync returns the types that the thread has placeholders of.
	Sync() (types []string, err error)
}

// A Run searches inputs one after another, and spreads values from each to the next.
// Its methods must not be called concurrently.
type Run struct {
	*Locator
	// Styles are those that the findings will be masked in. Their placeholders are no findings.
	Styles []token.Style
	// Remask makes every value but a secret spread to the Restored inputs, however plain it is.
	Remask bool
	recall recall

	// lock lets the tables grow while chunks are searched for repeats.
	lock  sync.RWMutex
	all   values
	plain values             // under Remask, what is not in all
	files map[string]*values // under ReachFile, what Learn found in each input
	seq   uint32
}

// NewRun starts a run. The memory may be nil.
func (l *Locator) NewRun(memory Memory) *Run {
	return &Run{Locator: l, recall: newRecall(memory)}
}

// Learn reads the inputs only for the values that spread, so that a later Scan
// of the same inputs masks them from the first byte on.
func (r *Run) Learn(ctx context.Context, inputs iter.Seq[*Input]) error {
	files := map[string]*values{}
	err := r.Scan(ctx, inputs, func(chunks []*Chunk) error {
		for _, c := range chunks {
			if c.Last() && !c.known[ReachFile].empty() {
				files[c.Input.Name] = c.known[ReachFile]
			}
		}
		return nil
	})
	r.files = files
	return err
}

// Knows reports whether a placeholder of this type could be the run's own.
func (r *Run) Knows(typ string) bool {
	if _, listed := r.Types[Type(typ)]; listed || Type(typ).rank() >= 0 {
		return true
	}
	return r.recall.hasType(typ)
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
	spans, err := r.runLanes(ctx, Text{p.Text, p.Fields, p.Cells}, c.Spans)
	if err != nil {
		return err
	}
	findTokens := token.Find
	if c.Input.FileNames {
		findTokens = token.FindInName
		spans = slices.DeleteFunc(spans, func(s Span) bool {
			return s.Source == Guess || string(c.Value(s)) == string(s.Type) // as in password=SECRET.txt
		})
	}
	r.Observe.Done("lanes", start, len(p.Raw), len(spans))

	start = r.Observe.Start()
	c.Tokens = findTokens(c.Tokens, p.Text, r.Knows)
	for _, style := range r.Styles {
		c.Tokens = style.AddLabels(c.Tokens, p.Text, r.Knows)
	}
	spans, c.allowed = r.Allow.apply(p.Text, avoidTokens(p.Text, spans, c.Tokens), c.allowed)
	c.Spans = r.spreadWithinRecords(c, spans)
	coverGlued(p.Text, c.Spans, r.Knows)
	r.Observe.Done("merge", start, len(p.Raw), len(c.Spans))
	return nil
}
