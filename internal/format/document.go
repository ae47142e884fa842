package format

import (
	"bytes"
	"sync/atomic"
)

// A document reads JSON that has several lines, or one longer than a piece.
// Where a value stands depends on all before it, so the Reader decodes it.
type document struct {
	*parser
	headless *atomic.Bool
	// ended says that a value has ended on the current line.
	ended bool
	// inString says that a cut fell inside a string, and context is the part before the cut.
	inString bool
	context  []byte
	// Of the current piece: where the open value and its open record start, or -1 if in an earlier one.
	valueStart, recordStart int
	before                  mark // the piece before the open value
	midRecord               bool
}

// cutDocument decodes p as JSON for as long as it is that. If not even its start is, p.decoded stays unset.
func (r *Reader) cutDocument(p *Piece) error {
	if r.doc == nil {
		r.doc = &document{parser: newParser(p), headless: new(atomic.Bool)}
	}
	d := r.doc
	d.begin(p)
	p.ahead = r.visible(p, p.start+pieceSize)
	p.decoded, p.headless, d.more = true, d.headless, !p.final
	s := d.read(p.buf[:p.ahead], r.offset == 0)
	if s == tooDeep {
		return ErrNesting
	}
	if d.carryOver(); !d.inString || s == malformed {
		p.To = len(p.text)
	}
	if s == malformed {
		d.release()
		if r.doc = nil; p.end == p.start {
			*p = Piece{buf: p.buf, start: p.start, Fields: p.Fields[:0], text: p.text[:0], format: p.format, policy: p.policy}
		}
	}
	return nil
}

// read decodes values until the piece is full, and sets its end. It returns
// malformed if what follows that end is for another reader.
func (d *document) read(src []byte, first bool) status {
	p, i, s := d.p, d.p.start, complete
	aim := p.start + pieceSize/2
	d.valueStart, d.recordStart = -1, p.start
	if d.inString {
		if i, s = d.window(src, i); d.inString || s != complete {
			return s
		}
		d.endRecord(i)
	}
	for s == complete && (i < aim || d.unsettled() || len(d.stack) > 1 && i < aim+pieceSize/4) {
		if len(d.stack) == 0 && d.expect == wantComma || d.at == nil {
			if i, s = d.between(src, i, first); s != complete {
				p.end = i
				return s
			}
		}
		d.stop = aim
		if i, s = d.parse(src, i); s == complete {
			d.endRecord(i)
		}
	}
	if s == complete && d.ended {
		if i, s = d.endValue(src, i, first); s == malformed {
			return s
		}
	}
	return d.stopAt(src, i, s)
}

// between reads from the end of one top-level value to the start of the next.
func (d *document) between(src []byte, i int, first bool) (int, status) {
	if d.ended {
		var s status
		if i, s = d.endValue(src, i, first); s != complete {
			return i, s
		}
	}
	start := skipSpace(src, skipBOM(src, i))
	switch {
	case start == len(src):
		return start, short
	case !opens(src[start]):
		return i + lineStart(src[i:], start-i), malformed
	}
	line := i + lineStart(src[i:], start-i)
	if line == 0 || src[line-1] == '\n' {
		d.valueStart, d.before = line, d.mark()
	}
	d.recordStart, d.midRecord = line, false
	d.level = level{at: d.root, more: d.more}
	if src[start] == '[' {
		d.recordStart, d.pause = start+1, 1
	}
	return start, complete
}

// endValue checks the rest of the line after a top-level value, and returns
// its end. A short value on a line of its own is left to the parallel reader
// of lines, unless it is the whole input and its items are the records.
func (d *document) endValue(src []byte, i int, first bool) (int, status) {
	p := d.p
	next := skipSpace(src, i)
	end := i + lineStart(src[i:], next-i)
	alone := end > i || next == len(src)
	if !alone && !opens(src[next]) {
		return d.giveUp(i), malformed
	}
	only := first && d.pause == 1 && next == len(src)
	if alone && d.valueStart >= 0 && lineEnd(src, d.valueStart) >= i && p.format != JSON && !only && (end > i || p.final) {
		return d.giveUp(i), malformed
	}
	if n := len(p.records) - 1; d.pause == 0 && n >= 0 && int(p.records[n].end) == i {
		p.records[n].end = int32(end)
	}
	d.ended = end == i && next == len(src)
	return end, complete
}

// giveUp ends the piece before the open value, or at i if part of the value is out already.
func (d *document) giveUp(i int) int {
	if d.valueStart >= 0 {
		d.undo(d.before)
		i = d.valueStart
	}
	d.p.end = i
	return i
}

// endRecord notes that a value has ended at i.
func (d *document) endRecord(i int) {
	if len(d.stack) == d.pause {
		d.p.records = append(d.p.records, record{int32(d.recordStart), int32(i), d.pause == 1, d.midRecord})
		d.recordStart, d.midRecord = i, false
	}
	d.ended = len(d.stack) == 0
}

// stopAt ends the piece at the token at i, or inside it if it is a long string.
func (d *document) stopAt(src []byte, i int, s status) status {
	p := d.p
	if p.end = i; s == short && d.expect <= wantItem && i < len(src) && src[i] == '"' && d.worthWindow(src, i) {
		_, s = d.window(src, i+1)
	}
	switch {
	case s == tooDeep:
		return s
	case s == malformed, s == short && p.final, p.end == p.start && !p.Paused:
		d.giveUp(p.end)
		s = malformed
	}
	if len(d.stack) > 0 && skipSpace(src, d.recordStart) < p.end {
		p.records = append(p.records, record{int32(d.recordStart), int32(p.end), d.pause == 1, true})
		d.midRecord = true
	}
	return s
}

// worthWindow reports whether the unfinished string at i should start in this
// piece. When it is being typed, it waits while it may yet be JSON or a single
// placeholder, since those decide how a value is written in it.
func (d *document) worthWindow(src []byte, i int) bool {
	if content := src[i+1:]; d.p.Paused {
		const longestToken = 96
		return len(content) > 0 && !opens(content[0]) && (len(content) > longestToken || bytes.IndexByte(content, ' ') > 0)
	}
	return d.more && i-d.p.start < pieceSize/4
}

// window reads as much as there is of a string value from i on. If that is not all, it ends the piece.
func (d *document) window(src []byte, i int) (next int, _ status) {
	p, start := d.p, len(d.p.text)
	end, escaped, s := scanString(src, i)
	if p.end = i; s == malformed || s == short && p.final {
		return i, malformed
	}
	if d.at.skip {
		p.end, p.To = end, len(p.text)
	} else {
		if d.inString {
			p.resume(d.context)
		}
		f := d.addString(src, i, end, escaped)
		if f.Start, f.Cue, f.Key = start, d.at.kind, &d.at.Key; s == short {
			d.context = p.cutField()
		}
	}
	if d.inString = s == short; !d.inString {
		d.expect, d.context = wantComma, nil
	}
	return end + 1, s
}
