package format

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
)

// An Edit replaces Text[Start:End], which lies within From..To and within one Field.
type Edit struct {
	Start, End int
	// With is the new text, not escaped.
	With []byte
	// Number says that With was a JSON number. In place of a whole JSON string it becomes one again.
	Number bool
	// Drop leaves out the whole record, if [Piece.Record] says that it can.
	// Once an input has a Drop, its pieces must be spliced in order.
	Drop bool
}

// A patch replaces buf[start:end].
type patch struct {
	start, end int
	with       []byte
}

// A splicer is the scratch space of one Splice, which the many pieces that wait their turn need not keep.
type splicer struct {
	*Piece
	patches []patch
	escaped []byte
}

var splicers = sync.Pool{New: func() any { return new(splicer) }}

// Splice appends the piece's output to dst: Raw with the edits, which are in
// order and do not overlap, in the input's own form and encoding.
func (p *Piece) Splice(dst []byte, edits []Edit) []byte {
	if len(edits) == 0 && (p.headless == nil || !p.headless.Load()) {
		return append(dst, p.Raw...)
	}
	s := splicers.Get().(*splicer)
	defer func() {
		clear(s.patches)
		s.Piece = nil
		splicers.Put(s)
	}()
	s.Piece = p
	s.patch(edits)
	out, at := dst, p.start
	converted := p.form != form{}
	if converted {
		out = nil
	}
	for _, c := range s.patches {
		if c.start >= at { // else it lies in a record that was dropped
			out = append(append(out, p.buf[at:c.start]...), c.with...)
		}
		at = max(at, c.end)
	}
	if out = append(out, p.buf[at:p.end]...); converted {
		return p.form.encode(dst, out)
	}
	return out
}

// patch turns edits into patches, in order.
func (p *splicer) patch(edits []Edit) {
	p.patches, p.escaped = slices.Grow(p.patches[:0], len(edits)), p.escaped[:0]
	var (
		m      mapper
		drops  []patch
		echoed map[int32][]Edit
		quote  = -1 // the end of the last bare cell that needs quotes
		cells  [][2]int
	)
	for i := range edits {
		e := &edits[i]
		c := patch{m.source(p.Piece, e.Start, false), min(m.source(p.Piece, e.End, true), p.end), e.With}
		if f := m.field; f != nil {
			if f.Key == nil && f.place.depth == 1 && len(p.echoes) > 0 {
				echoed = addEdit(echoed, int32(m.index), *e)
			}
			p.fit(&c, f, e)
			if f.place.cell == bare && c.start > quote && p.needsQuotes(c) {
				cells = append(cells, p.cellAround(c))
				quote = cells[len(cells)-1][1]
			}
		}
		if p.patches = append(p.patches, c); e.Drop {
			drops = append(drops, c)
		}
	}
	p.quoteCells(cells)
	n := len(p.patches)
	for i := 0; echoed != nil && i < len(p.echoes); i++ {
		echo := p.echoes[i]
		shift := int(echo.from) - p.Fields[echo.field].Start
		for _, e := range echoed[echo.field] {
			p.patches = append(p.patches, patch{e.Start + shift, e.End + shift, place{depth: 1}.escape(nil, e.With)})
			if e.Drop {
				drops = append(drops, p.patches[len(p.patches)-1])
			}
		}
	}
	if p.drop(drops); len(p.patches) > n {
		slices.SortStableFunc(p.patches, func(a, b patch) int { return cmp.Or(a.start-b.start, b.end-a.end, len(a.with)-len(b.with)) })
	}
}

func addEdit(to map[int32][]Edit, field int32, e Edit) map[int32][]Edit {
	if to == nil {
		to = map[int32][]Edit{}
	}
	to[field] = append(to[field], e)
	return to
}

// fit writes a patch as its field's place demands.
func (p *splicer) fit(c *patch, f *Field, e *Edit) {
	start := len(p.escaped)
	switch {
	case f.Number && p.nullNumbers:
		c.start, c.end, c.with = int(f.from), int(f.to), []byte("null")
	case f.Number:
		value := slices.Concat(p.Text[f.Start:e.Start], e.With, p.Text[e.End:f.End])
		p.escaped = f.place.escape(p.escaped, slices.Concat([]byte{'"'}, EscapeJSON(value), []byte{'"'}))
		c.start, c.end, c.with = int(f.from), int(f.to), p.escaped[start:]
	case e.Number && e.Start == f.Start && e.End == f.End && f.Key != nil && f.place.depth > 0 && isNumber(e.With):
		quote := place{f.place.depth - 1, f.place.cell}.escape(nil, []byte{'"'})
		if bytes.HasSuffix(p.buf[p.start:c.start], quote) && bytes.HasPrefix(p.buf[c.end:p.end], quote) {
			c.start, c.end = c.start-len(quote), c.end+len(quote)
		}
	case f.place != place{} && !isPlain(e.With):
		p.escaped = f.place.escape(p.escaped, e.With)
		c.with = p.escaped[start:]
	}
}

// needsQuotes reports whether a patch would break its bare cell. A quote does
// not where it is usual: in TSV, and in a cell that has others.
func (p *Piece) needsQuotes(c patch) bool {
	if p.table.separator(c.with, 0) < len(c.with) || bytes.IndexByte(c.with, '\r') >= 0 {
		return true
	}
	if bytes.IndexByte(c.with, '"') < 0 {
		return false
	}
	cell := p.cellAround(c)
	return c.with[0] == '"' && skipSpace(p.buf, cell[0]) >= c.start ||
		p.table.comma != '\t' && bytes.IndexByte(p.buf[cell[0]:cell[1]], '"') < 0
}

// cellAround returns the bounds of the bare cell that a patch lies in.
func (p *Piece) cellAround(c patch) [2]int {
	start, end := c.start, p.table.separator(p.buf[:p.end], c.end)
	for start > max(p.start, p.preamble) && p.buf[start-1] != p.table.comma && p.buf[start-1] != '\n' {
		start--
	}
	if end > c.end && p.buf[end-1] == '\r' {
		end--
	}
	return [2]int{start, end}
}

// quoteCells replaces the patches within each of the cells by one that puts the patched cell in quotes.
func (p *splicer) quoteCells(cells [][2]int) {
	if len(cells) == 0 {
		return
	}
	kept, rest := p.patches[:0], p.patches
	for _, cell := range cells {
		for ; rest[0].start < cell[0]; rest = rest[1:] {
			kept = append(kept, rest[0])
		}
		var value []byte
		at := cell[0]
		for ; len(rest) > 0 && rest[0].start < cell[1]; rest = rest[1:] {
			value, at = append(append(value, p.buf[at:max(at, rest[0].start)]...), rest[0].with...), rest[0].end
		}
		with := place{cell: quoted}.escape([]byte{'"'}, append(value, p.buf[at:cell[1]]...))
		kept = append(kept, patch{cell[0], cell[1], append(with, '"')})
	}
	p.patches = append(kept, rest...)
}
