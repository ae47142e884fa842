package format

import (
	"slices"
	"sort"
)

// recordAt returns the record that holds buf[from:to], and its index in
// p.records. For plain lines, which are not listed there, that is -1.
func (p *Piece) recordAt(from, to int) (r record, index int) {
	n := sort.Search(len(p.records), func(n int) bool { return int(p.records[n].end) > from })
	if n < len(p.records) && int(p.records[n].start) <= from {
		return p.records[n], n
	}
	if p.headless != nil {
		return record{start: int32(from), end: int32(to), partial: true}, -1
	}
	start := p.start + lineStart(p.buf[p.start:], from-p.start)
	end := lineEnd(p.buf[:p.end], min(max(from, to-1), p.end))
	partial := start > 0 && p.buf[start-1] != '\n' || p.buf[end-1] != '\n' && !p.Last
	return record{start: int32(start), end: int32(end), partial: partial}, -1
}

// Record returns the bounds in Text of the record that holds Text[from:to]: its
// lines, its row, or an item of a document's outermost array. It reports whether
// an Edit can drop that, which a header and a record longer than a piece cannot.
func (p *Piece) Record(from, to int) (start, end int, ok bool) {
	var m mapper
	r, index := p.recordAt(m.source(p, from, false), m.source(p, to, true))
	if index < 0 {
		shift := from - p.source(from, false)
		return int(r.start) + shift, int(r.end) + shift, !r.partial
	}
	first, last := m.index, m.index
	for first > 0 && p.Fields[first-1].from >= r.start {
		first--
	}
	for last+1 < len(p.Fields) && p.Fields[last+1].from < r.end {
		last++
	}
	return p.Fields[first].Start, p.Fields[last].End, !r.partial
}

// Truncate ends the piece just before the record or line that holds Text[i].
func (p *Piece) Truncate(i int) {
	at := p.source(i, false)
	r, _ := p.recordAt(at, at)
	to, _, _ := p.Record(i, i)
	p.To, p.end = max(p.From, to), int(r.start)
	p.Raw = p.form.original(p.buf[p.start:p.end])
	p.echoes = slices.DeleteFunc(p.echoes, func(e echo) bool { return e.from >= r.start })
	p.records = slices.DeleteFunc(p.records, func(other record) bool { return other.end > r.start })
}

// drop adds the patches that leave out the records of some patches.
func (p *splicer) drop(causes []patch) {
	if len(causes) == 0 && (p.headless == nil || !p.headless.Load()) {
		return
	}
	dropped := make([]bool, len(p.records))
	for _, c := range causes {
		if r, n := p.recordAt(c.start, c.end); !r.partial {
			p.patches = append(p.patches, patch{start: skipBOM(p.buf, int(r.start)), end: int(r.end)})
			if n >= 0 {
				dropped[n] = true
			}
		}
	}
	// The first item of an array that stays must lose its comma.
	for n, r := range p.records {
		if !r.item {
			continue
		}
		first := skipSpace(p.buf[:r.end-1], int(r.start))
		comma := p.buf[first] == ','
		headless := !comma && !r.partial || p.headless.Load()
		if headless && comma && !dropped[n] {
			p.patches = append(p.patches, patch{start: first, end: first + 1})
		}
		p.headless.Store(headless && dropped[n])
	}
}
