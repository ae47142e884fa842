package rules

import (
	"context"

	"github.com/piighost/piighost/locate"
)

// SeeThrough returns a lane that runs the given ones on the text and, as the
// rules run, on its lines with their escapes decoded. The lanes must only add findings.
func SeeThrough(lanes ...locate.Lane) locate.Lane { return through(lanes) }

type through []locate.Lane

func (t through) Find(ctx context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	return t.find(ctx, text, found, 0)
}

func (t through) find(ctx context.Context, text locate.Text, found []locate.Span, depth int) (_ []locate.Span, err error) {
	for _, lane := range t {
		if found, err = lane.Find(ctx, text, found); err != nil {
			return nil, err
		}
	}
	s := searches.Get().(*search)
	defer s.release()
	s.text, s.breaks = text.Bytes, lineBreak.Mask(s.breaks, text.Bytes)
	if depth >= maxDepth || !s.buildView() {
		return found, nil
	}
	raw := len(found)
	found, err = t.find(ctx, locate.Text{Bytes: s.view.text}, found, depth+1)
	for i := raw; i < len(found); i++ {
		found[i].Start, found[i].End = s.view.raw(found[i].Start).start, s.view.raw(found[i].End-1).end
	}
	return found, err
}
