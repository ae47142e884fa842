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
	// first says that no value of the input has ended yet.
	first bool
	// inString says that a cut fell inside a string, and context is the part before the cut.
	inString bool
	context  []byte
	// valueStart is where the line of the open top-level value starts, or -1 if
	// in an earlier piece, and before is the piece up to there.
	valueStart int
	before     mark
	array      bool // that value is an array
	// itemStart is where the open item of an outermost array starts, or goes on if midItem is set.
	itemStart  int
	midItem    bool
	beforeItem mark // the piece up to itemStart
}

// cutDocument decodes p as JSON for as long as it is that. If not even its start is, p.decoded stays unset.
func (r *Reader) cutDocument(p *Piece) error {
	if r.doc == nil {
		r.doc = &document{parser: newParser(p), headless: new(atomic.Bool), first: r.offset == 0}
	}
	d := r.doc
	d.begin(p)
	p.ahead = r.visible(p, p.start+pieceSize)
	p.decoded, p.headless, d.more = true, d.headless, !p.final
	s := d.read(p.buf[:p.ahead])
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
func (d *document) read(src []byte) status {
	p, i, s := d.p, d.p.start, complete
	aim := p.start + pieceSize/2
	d.valueStart, d.itemStart = -1, p.start
	if d.inString {
		if i, s = d.window(src, i); d.inString || s != complete {
			return s
		}
		d.track(i)
	}
	for s == complete && (i < aim || d.unsettled() || len(d.stack) > d.pause && i < aim+pieceSize/4) {
		if len(d.stack) == 0 && d.expect == wantComma || d.at == nil {
			if i, s = d.between(src, i); s != complete {
				p.end = i
				return s
			}
		}
		d.stop = aim
		if i, s = d.parse(src, i); s == complete {
			d.track(i)
		}
	}
	if s == complete && d.ended {
		if i, s = d.endValue(src, i); s == malformed {
			return s
		}
	}
	if s == short && p.Paused {
		i = d.rewind(i)
	}
	return d.stopAt(src[:p.ahead], i, s)
}

// rewind returns where a paused piece ends, given that it could at i. When a
// slow writer sends records in bulk, an unfinished one waits for the next turn,
// since its name may need the keys that follow.
func (d *document) rewind(i int) int {
	const bulk = 2 << 10
	switch from := d.p.start + bulk; {
	case len(d.stack) > 0 && d.valueStart > from:
		d.undo(d.before)
		d.level, d.p.ahead = level{}, d.valueStart
		return d.valueStart
	case d.pause > 0 && d.itemStart > from && d.p.buf[d.itemStart-1] != '[':
		d.undo(d.beforeItem)
		d.expect, d.p.ahead = wantComma, d.itemStart
		return d.itemStart
	}
	return i
}

// between reads from the end of one top-level value to the start of the next.
func (d *document) between(src []byte, i int) (int, status) {
	if d.ended {
		var s status
		if i, s = d.endValue(src, i); s != complete {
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
	d.level, d.array = level{at: d.root, more: d.more, atArray: true}, src[start] == '['
	return start, complete
}

// endValue checks the rest of the line after a top-level value, and returns
// its end. A short value on a line of its own is left to the parallel reader
// of lines, unless it is the whole input and its items are the records.
func (d *document) endValue(src []byte, i int) (int, status) {
	p := d.p
	next := skipSpace(src, i)
	end := i + lineStart(src[i:], next-i)
	alone := end > i || next == len(src)
	if !alone && !opens(src[next]) {
		return d.giveUp(i), malformed
	}
	sole := d.first && next == len(src)
	if alone && d.valueStart >= 0 && (end > i || p.final) {
		if p.format != JSON && (!sole || !d.array) && lineEnd(src, d.valueStart) >= i {
			return d.giveUp(i), malformed
		}
		// Of several objects, each is one record, whatever arrays it has.
		if !d.array && (!sole || len(p.records) == d.before.records) {
			p.records = append(p.records[:d.before.records], record{start: int32(d.valueStart), end: int32(end)})
		}
	}
	d.ended, d.first = end == i && next == len(src), false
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

// track follows the outermost arrays, whose items are records, after the parser has returned at i.
func (d *document) track(i int) {
	switch d.ended = len(d.stack) == 0; {
	case d.expect == wantItem:
		d.pause, d.atArray, d.itemStart, d.midItem = len(d.stack), false, i, false
	case len(d.stack) < d.pause:
		d.pause, d.atArray = 0, true
	case len(d.stack) == d.pause && d.pause > 0:
		d.p.records = append(d.p.records, record{int32(d.itemStart), int32(i), true, d.midItem})
		d.itemStart, d.midItem = i, false
	default:
		return
	}
	d.beforeItem = d.mark()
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
	if d.pause > 0 && skipSpace(src, d.itemStart) < p.end {
		p.records = append(p.records, record{int32(d.itemStart), int32(p.end), true, true})
		d.midItem = true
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
