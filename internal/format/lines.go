package format

import "bytes"

// decodeLines decodes the lines that are JSON from end to end, and keeps the
// others as plain text. It leaves a piece with no JSON in it as it is.
func (p *Piece) decodeLines() error {
	var j *parser
	plain := p.start // where the current run of plain lines starts
	for i, end := p.start, 0; i < p.end; i = end {
		end = lineEnd(p.buf[:p.end], i)
		first, ok := p.jsonLine(i, end)
		if !ok {
			continue
		}
		if j == nil {
			j = newParser(p)
			defer j.release()
		}
		p.addPlain(plain, i)
		plain, j.record = i, int32(len(p.records)+1)
		switch j.whole(p.buf[:end], first, j.root, place{}) {
		case complete:
			p.records, plain = append(p.records, record{start: int32(i), end: int32(end)}), end
		case tooDeep:
			return ErrNesting
		}
	}
	// What a span takes from the next piece is counted in that piece's text, so the context stops before JSON.
	for i, end := p.end, 0; i < p.ahead; i = end {
		end = lineEnd(p.buf[:p.ahead], i)
		if _, ok := p.jsonLine(i, end); ok {
			p.ahead = i
		}
	}
	if p.decoded = len(p.records) > 0; !p.decoded {
		p.Fields = p.Fields[:0]
		return nil
	}
	p.addPlain(plain, p.end)
	if p.To = len(p.text); plain < p.end {
		f := &p.Fields[len(p.Fields)-1]
		p.To, f.End, f.to = f.End, f.End+p.ahead-p.end, int32(p.ahead)
		p.text = append(append(p.text[:p.To], p.buf[p.end:p.ahead]...), 0)
	}
	return nil
}

// jsonLine reports whether buf[i:end] is a whole line that starts and ends as JSON does, and where its value starts.
func (p *Piece) jsonLine(i, end int) (first int, ok bool) {
	declared := p.format == JSON || p.format == JSONLines
	if c := p.buf[i]; !opens(c) && c > ' ' && c != bom[0] && !declared {
		return 0, false
	}
	first = skipSpace(p.buf[:end], skipBOM(p.buf, i))
	if first >= end || !declared && !opens(p.buf[first]) || i > 0 && p.buf[i-1] != '\n' {
		return 0, false
	}
	if p.buf[end-1] != '\n' && (!p.Last || end != p.end) {
		return 0, false
	}
	if declared {
		return first, true
	}
	// An indented line belongs to the plain line above it, as in YAML, which may hold its cue.
	return first, endsJSON(p.buf[first:end]) && (p.buf[i] > ' ' || i == 0 || endsJSON(p.buf[max(0, i-8):i]))
}

func endsJSON(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || closes(line[len(line)-1])
}

const bom = "\ufeff"

// skipBOM returns the offset after the byte-order mark at i, or i. Files that were joined have them in the middle.
func skipBOM(text []byte, i int) int {
	if len(text)-i >= len(bom) && string(text[i:i+len(bom)]) == bom {
		return i + len(bom)
	}
	return i
}
