package locate

import "context"

// A scout is the step between reading and searching. It shows each chunk to
// the Locator's Scouts, and holds it until they are lookBack ahead.
type scout struct {
	lanes  Locator
	held   []*Chunk
	search func(*Chunk) bool
}

// pass takes the next chunk, and reports whether the run goes on.
func (s *scout) pass(ctx context.Context, c *Chunk, fail func(error)) bool {
	if len(s.lanes.Lanes) == 0 {
		return s.search(c)
	}
	upTo := c.end - lookBack
	if c.Err == nil {
		c.Err = c.Piece.Decode()
	}
	if c.Err == nil {
		if _, err := s.lanes.runLanes(ctx, Text{c.Piece.Text, c.Piece.Fields, c.Piece.Cells}, c.Spans); err != nil {
			fail(err)
			return false
		}
		if c.Piece.Paused {
			upTo = c.end
		}
	}
	s.held = append(s.held, c)
	return s.release(upTo)
}

func (s *scout) release(upTo int64) bool {
	for ; len(s.held) > 0 && s.held[0].end <= upTo; s.held = s.held[1:] {
		if !s.search(s.held[0]) {
			return false
		}
	}
	return true
}
