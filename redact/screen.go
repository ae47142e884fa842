package redact

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sort"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/piighost/piighost/locate"
)

// A RefusedError says that Options.Block or Options.Guard stopped the run.
type RefusedError struct {
	// Findings are the causes in the piece of input where the run stopped.
	Findings []locate.Finding
	// Guard says that the first of them was left after masking.
	Guard bool
}

func (e *RefusedError) Error() string {
	const most = 5
	var places []string
	for _, f := range e.Findings[:min(most, len(e.Findings))] {
		places = append(places, f.String())
	}
	if len(e.Findings) > most {
		places = append(places, "more")
	}
	if e.Guard {
		return fmt.Sprintf("the guard found %s after masking", strings.Join(places, ", "))
	}
	return fmt.Sprintf("blocked: found %s", strings.Join(places, ", "))
}

// screen returns the chunks up to the first record that is refused, and the refusal.
func (r *Redactor) screen(ctx context.Context, chunks []*locate.Chunk) (passed []*locate.Chunk, refusal, err error) {
	if !r.opts.Refuses() {
		return chunks, nil, nil
	}
	left, err := r.guard(ctx, chunks)
	if err != nil {
		return nil, nil, err
	}
	for i, c := range chunks {
		causes := left[i]
		for _, s := range c.Spans {
			if r.opts.Block[s.Type] {
				causes = append(causes, s)
			}
		}
		slices.SortFunc(causes, func(a, b locate.Span) int { return a.Start - b.Start })
		findings := r.tracker.Place(nil, c, causes)
		if len(causes) > 0 {
			c.Piece.Truncate(causes[0].Start)
			return chunks[:i+1], &RefusedError{findings, !r.opts.Block[causes[0].Type]}, nil
		}
	}
	return chunks, nil, nil
}

// guard returns, for each chunk, what the guard finds once its spans are masked.
func (r *Redactor) guard(ctx context.Context, chunks []*locate.Chunk) ([][]locate.Span, error) {
	left := make([][]locate.Span, len(chunks))
	if r.opts.Guard == nil {
		return left, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range chunks {
		if c.Err != nil || c.Input.FileNames {
			continue
		}
		group.Go(func() error {
			start := r.run.Observe.Start()
			text, original := maskedText(c)
			found, err := r.opts.Guard.Search(ctx, text)
			drops := r.droppedRecords(c)
			for _, s := range found {
				s.Start, s.End = original(s.Start), original(s.End)
				d := sort.Search(len(drops), func(d int) bool { return drops[d].recordEnd > s.Start })
				dropped := d < len(drops) && drops[d].recordStart <= s.Start
				if c.Piece.From+c.Carried <= s.Start && s.Start < c.Piece.To && !dropped {
					left[i] = append(left[i], s)
				}
			}
			r.run.Observe.Done("guard", start, len(text.Bytes), len(left[i]))
			return err
		})
	}
	return left, group.Wait()
}

// maskedText returns the chunk's text with a placeholder for each span, and the way back from its offsets.
func maskedText(c *locate.Chunk) (masked locate.Text, original func(int) int) {
	text, at := c.Piece.Text, 0
	ends := make([]int, len(c.Spans)) // of the placeholders
	for i, s := range c.Spans {
		masked.Bytes = append(masked.Bytes, text[at:s.Start]...)
		masked.Bytes = append(masked.Bytes, "<REDACTED>"...)
		at, ends[i] = s.End, len(masked.Bytes)
	}
	masked.Bytes = append(masked.Bytes, text[at:]...)
	moved := func(offset int) int {
		if n := sort.Search(len(ends), func(i int) bool { return c.Spans[i].End > offset }); n > 0 {
			return offset - c.Spans[n-1].End + ends[n-1]
		}
		return offset
	}
	for _, f := range c.Piece.Fields {
		f.Start, f.End = moved(f.Start), moved(f.End)
		masked.Fields = append(masked.Fields, f)
	}
	return masked, func(offset int) int {
		if n := sort.SearchInts(ends, offset+1); n > 0 {
			return offset - ends[n-1] + c.Spans[n-1].End
		}
		return offset
	}
}
