package format

import (
	"bytes"
	"cmp"

	"github.com/piighost/piighost/internal/cue"
)

// A section is the rows under one header. Files that were joined, and sheets with several tables, have many.
type section struct {
	start int // of the header, in the piece's buf
	table *table
}

// maxHeader is the length of the longest header that is looked for below the first.
const maxHeader = 2 << 10

// findSections notes the headers among p's rows from i on, and leaves the last one's table in r.table.
func (r *Reader) findSections(p *Piece, i int) {
	src := p.buf[:p.ahead]
	row := i // a place where a row is known to start
	next := src[i:lineEnd(src, i)]
	wordy := mayBeHeader(next)
	for end := 0; i < p.end; i = end {
		line, candidate := next, wordy && i >= row && i != p.preamble
		end = i + len(line)
		next = src[end:lineEnd(src, end)]
		if wordy = mayBeHeader(next); !candidate || wordy && r.table.blendsIn(src, i, line) {
			continue
		}
		t := r.headerAt(src, i, end)
		if t == nil {
			continue
		}
		if i > row {
			row = p.table.skim(src, row, i-1, !p.final)
		}
		if row == i { // or else the line is inside a cell
			r.table, p.sections = t, append(p.sections, section{i, t})
		}
	}
}

// blendsIn reports whether the line at src[i] has nothing but its words to tell it from the rows around it.
func (t *table) blendsIn(src []byte, i int, line []byte) bool {
	first := t.columns[0].Path
	return (len(line) < len(first) || string(line[:len(first)]) != first) && line[0] != bom[0] && !afterEmptyRow(src, i, t.comma) &&
		(bytes.Count(line, []byte{t.comma}) == t.width-1 || line[0] == '"')
}

// mayBeHeader is a quick test that nearly all rows of data fail. A digit may end a name, as in "address2".
func mayBeHeader(line []byte) bool {
	before := byte(0)
	for _, c := range line[:min(len(line), maxHeader)] {
		if c == '@' || c == ':' || c-'0' < 10 && before < 'A' && before != ' ' {
			return false
		}
		before = c
	}
	return len(line) > len("a,b\n") && len(line) <= maxHeader
}

// headerAt returns the table that the line src[i:end] is the header of, or nil
// if it may as well be a row. The more it differs from a row, the less it must say.
func (r *Reader) headerAt(src []byte, i, end int) *table {
	old, start, next := r.table, skipBOM(src, i), src[end:lineEnd(src, end)]
	cells, _, _ := old.split(r.cells[:0], src[:end], start, false, noCell)
	if r.cells = cells; len(cells) < 2 || old.isHeader(src, cells) {
		return nil
	}
	apart := start > i || afterEmptyRow(src, i, old.comma)
	alike := start == i && len(cells) == old.width && string(src[cells[0].start:cells[0].end]) != old.columns[0].Path
	cues, secret := 0, false
	for _, c := range cells {
		name := src[c.start:c.end]
		if !isLabel(name) || hasPlaceholder(name) {
			return nil
		}
		if kind := columnCue(name); kind != cue.None && (!alike && (apart || len(cells) != old.width) || isCueWord(name)) {
			cues, secret = cues+1, secret || kind.Secret()
		}
	}
	// A table of words, or a sheet of settings, has rows that read like headers.
	if cues == 0 || alike && (cues == 1 || !secret && mayBeHeader(next) || old.values >= 0 && (!apart || !old.named)) {
		return nil
	}
	if below, _, _ := old.split(nil, next, 0, false, noCell); len(below) != len(cells) && (!apart || len(next) > 0) {
		return nil
	}
	t := &table{dialect: dialect{old.comma, len(cells)}, named: true, section: true, spaced: old.spaced}
	names := make([][]byte, len(cells))
	for n, c := range cells {
		names[n] = src[c.start:c.end]
	}
	if t.name(names, r.policy); alike {
		t.inherit(old)
	}
	return t
}

// inherit keeps the cues and policies of the table above where t has none, in case its header is a row after all.
func (t *table) inherit(old *table) {
	for n := range t.columns {
		col, was := &t.columns[n], &old.columns[n]
		if col.kind == cue.None {
			col.kind, col.doubt = was.kind, was.kind
		}
		col.skip, col.Keep, col.Mask = col.skip && was.skip, col.Keep && was.Keep, cmp.Or(col.Mask, was.Mask)
	}
}

// afterEmptyRow reports whether the line before src[i] has nothing in its cells.
func afterEmptyRow(src []byte, i int, comma byte) bool {
	for i -= 2; i >= 0 && (src[i] == comma || src[i] == '\r' || src[i] == ' '); {
		i--
	}
	return i >= 0 && src[i] == '\n'
}
