package format

import (
	"bytes"
	"cmp"

	"github.com/piighost/piighost/internal/cue"
)

// A longRow is the state of a row that does not fit one piece.
type longRow struct {
	open    bool
	column  int
	inside  cellForm // of the cell that the cut fell in
	context []byte
}

// cutRows ends p after a row, or decodes what fits of a long one.
func (r *Reader) cutRows(p *Piece) {
	p.table, p.preamble = r.table, int(int64(r.table.header)-r.dropped)
	if r.table.section {
		p.preamble = -1
	}
	p.behind, p.ahead = 0, r.visible(p, p.start+pieceSize)
	src := p.buf[:p.ahead]
	if p.end = p.start; !r.row.open {
		rows := min(max(p.start, p.preamble), p.ahead)
		p.end = r.table.skim(src, rows, max(rows, p.start+pieceSize/2), !p.final)
		r.findSections(p, rows)
	}
	if p.end == p.start && p.start < p.ahead {
		r.row.decode(p)
	}
}

func (l *longRow) decode(p *Piece) {
	j := newParser(p)
	defer j.release()
	cells, next, finished := p.table.split(j.cells[:0], p.buf[:p.ahead], p.start, !p.final, l.inside)
	j.cells, j.record = cells, 1
	p.decoded, p.end = true, next
	window := cell{}
	if last := len(cells) - 1; !finished {
		window, cells = cells[last], cells[:last]
	}
	for i, c := range cells {
		j.addPart(c, l, i == 0 && l.inside != noCell, false)
		l.column++
	}
	resumed := len(cells) == 0 && l.inside != noCell
	switch p.To = len(p.text); {
	case finished:
		*l = longRow{}
	case len(cells) > 0 && !p.Paused && window.start-p.start > pieceSize/4:
		if p.end = window.start; window.form != bare {
			p.end -= len(`"`)
		}
		*l = longRow{open: true, column: l.column}
	default:
		var context []byte
		if p.end = window.end; j.addPart(window, l, resumed, true) {
			context = p.cutField()
		}
		*l = longRow{true, l.column, max(window.form, bare), context}
	}
	p.records = append(p.records, record{start: int32(p.start), end: int32(p.end), partial: true})
}

// addPart adds a cell of a long row, which may have begun earlier and may go on, and reports whether it made a field.
func (j *parser) addPart(c cell, l *longRow, resumed, unfinished bool) bool {
	p, col := j.p, j.p.table.column(l.column)
	if !resumed && !unfinished {
		j.addCell(c, col, col.kind)
		return true
	}
	if col.skip {
		return false
	}
	start := len(p.text)
	if resumed {
		p.resume(l.context)
	}
	if c.form == bare {
		c.form = noCell // it cannot be put in quotes any more
	}
	f := j.addContent(c)
	f.Start, f.Cue, f.Key = start, col.kind, &col.Key
	return true
}

// decodeRows decodes a piece of whole rows.
func (p *Piece) decodeRows() {
	j := newParser(p)
	defer j.release()
	// The dialect stays that of the piece's start, which its end was found with.
	dialect, sections, src := p.table.dialect, p.sections, p.buf[:p.ahead]
	i := min(max(p.start, p.preamble), p.end)
	if i > skipBOM(p.buf, p.start) {
		p.addPlain(p.start, i)
	}
	var label []byte // the cell before, if it announces the next
	for next, apart := 0, false; i < p.end; i = next {
		j.cells, next, _ = dialect.split(j.cells[:0], src, skipBOM(src, i), !p.final, noCell)
		j.record = int32(len(p.records) + 1)
		header := i == p.preamble && p.table.named
		if len(sections) > 0 && sections[0].start == i {
			header, p.table, sections = true, sections[0].table, sections[1:]
		}
		switch {
		case header:
			j.addHeader(j.cells)
			p.records = append(p.records, record{start: int32(i), end: int32(next), partial: true})
			continue
		case p.table.isText(src, j.cells, apart):
			p.addPlain(i, next)
			if apart, label = true, bytes.TrimSpace(src[i:next]); !announces(label) {
				label = nil
			}
			continue
		}
		apart, label = next-i <= len("\r\n"), j.addRow(j.cells, label)
		p.records = append(p.records, record{start: int32(i), end: int32(next)})
	}
	p.decoded, p.To = true, len(p.text)
}

func (j *parser) addHeader(cells []cell) {
	t := j.p.table
	for i, c := range cells {
		if col := t.column(i); !col.skip && c.start < c.end {
			f := j.addContent(c)
			if col.doubt != cue.None {
				f.Cue, f.Key = col.doubt, &col.Key
			}
		}
	}
}

// addRow adds a row's cells. It takes the cell before them if that announces a value, and returns the like.
func (j *parser) addRow(cells []cell, label []byte) []byte {
	t, src := j.p.table, j.p.buf
	for len(cells) > t.width && cells[len(cells)-1].start == cells[len(cells)-1].end {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 1 && t.width > 1 && cells[0].form == bare {
		cells[0].form = noCell // it may be a line of text, which is not to be quoted
	}
	extra, header := len(cells)-t.width, t.isHeader(src, cells)
	for i, c := range cells {
		if c.start == c.end {
			continue
		}
		col, value := t.column(i), src[c.start:c.end]
		kind := col.kind
		if extra > 0 {
			col, kind = t.shifted(i, extra)
		}
		switch {
		case header:
			kind = cue.None
		case kind.Secret():
		case label != nil:
			kind = cmp.Or(cueOf(label, value), kind)
		case i == t.values && t.labels < len(cells) && kind == cue.None:
			kind = cueOf(src[cells[t.labels].start:cells[t.labels].end], nil)
		case t.across && i > 0:
			if kind = cueOf(src[cells[0].start:cells[0].end], nil); kind == cue.Name {
				kind = cue.Person
			}
		}
		if c.escaped || col.skip || len(value) <= 2 || wrapped[value[0]] {
			j.addCell(c, col, kind)
		} else {
			f := j.p.addBytes(src, c.start, c.end)
			f.Cue, f.Key, f.place.cell, f.Record = kind, &col.Key, c.form, j.record
		}
		if label = nil; announces(value) {
			label = value
		}
	}
	return label
}

// wrapped has the bytes that a cell starts with if it is JSON, or if unwrap may shorten it.
var wrapped = [256]bool{'{': true, '[': true, '=': true, '\'': true}

func (j *parser) addCell(c cell, col *column, kind cue.Kind) {
	if kind != cue.None && !kind.Secret() {
		c = c.unwrap(j.p.buf)
	}
	value := j.p.buf[c.start:c.end]
	if len(value) == 0 || trivial(value, kind, &col.Key) {
		return
	}
	if mayNest(value, kind, &col.Key) && c.form != noCell &&
		j.nest(j.p.buf[:c.end], c.start, j.child(j.root, []byte(col.Path)), place{cell: c.form}) || col.skip {
		return
	}
	f := j.addContent(c)
	f.Cue, f.Key = kind, &col.Key
}

func (j *parser) addContent(c cell) *Field {
	f := j.p.addValue(j.p.buf, c.start, c.end, c.escaped, place{cell: quoted})
	f.place.cell, f.Record = c.form, j.record
	return f
}
