package format

import (
	"bytes"
	"io"
)

// A Reader cuts an input into pieces. Unless the input stalls, the cuts depend
// on its content alone, and never on how the reads fall.
type Reader struct {
	opts   Options
	src    source
	next   *Piece // holds what has been read and not yet handed out, from its start on
	offset int64
	begun  bool
	err    error
}

// NewReader returns a Reader of r. The name's suffix may choose the format.
func NewReader(r io.Reader, name string, opts Options) *Reader {
	if opts.Format == Auto {
		opts.Format = bySuffix(name)
	}
	return &Reader{opts: opts, src: source{r: r, live: !opts.Steady && isLive(r)}, next: pieces.Get().(*Piece)}
}

// Next returns the next piece, or io.EOF after the one with Last set. An empty input has one empty piece.
func (r *Reader) Next() (*Piece, error) {
	if r.err != nil {
		return nil, r.err
	}
	p := r.next
	if r.err = r.cut(p); r.err == nil && r.src.err != io.EOF {
		r.err = r.src.err
	}
	if r.err != nil {
		return nil, r.err
	}
	p.Offset, p.Raw, p.wide = r.offset, p.buf[p.start:p.end], r.src.wide
	if p.wide != nil {
		p.Raw = widen(nil, p.Raw, p.wide)
	}
	r.offset += int64(len(p.Raw))
	if p.Last = r.ended() && p.end == len(p.buf); p.Last {
		r.err = io.EOF
		return p, nil
	}
	r.src.due, r.src.waited = r.src.live && !p.Paused, 0
	keep := contextBehind(p.buf, p.end)
	r.next = pieces.Get().(*Piece)
	r.next.buf, r.next.start = append(r.next.buf, p.buf[keep:]...), p.end-keep
	return p, nil
}

// have reads until p.buf holds n bytes, and reports whether it does.
func (r *Reader) have(p *Piece, n int) bool {
	p.buf = r.src.fill(p.buf, n)
	return len(p.buf) >= n
}

func (r *Reader) ended() bool { return r.src.err != nil }

// cut decides where p ends.
func (r *Reader) cut(p *Piece) error {
	if !r.begun {
		r.begun = true
		r.have(p, 4)
		p.buf = r.src.sniff(p.buf)
		r.have(p, headSize)
		if r.opts.Format != Text {
			if err := checkText(p.buf); err != nil {
				return err
			}
		}
	}
	r.cutLines(p)
	return nil
}

// cutLines ends p at the first line end past pieceSize. A line that goes on
// for as much again starts a piece of its own, and is cut at a gap.
func (r *Reader) cutLines(p *Piece) {
	aim, limit := p.start+pieceSize, p.start+2*pieceSize
	for _, n := range [...]int{min(aim+2*minContext, limit), limit} {
		if !r.have(p, n) {
			r.cutShort(p)
			return
		}
		if i := bytes.IndexByte(p.buf[aim:n], '\n'); i >= 0 {
			p.end = aim + i + 1
			break
		}
	}
	if p.end == 0 {
		if p.end = lineStart(p.buf, aim); p.end <= p.start {
			p.end = gapBefore(p.buf, p.start, aim)
		}
	}
	r.lookAhead(p)
}

// cutShort ends p with the input, or with the last complete line of one that has stalled.
func (r *Reader) cutShort(p *Piece) {
	p.end = len(p.buf)
	if !r.ended() {
		p.end, p.Paused = max(p.start, lineStart(p.buf, p.end)), true
	}
	p.ahead = p.end
}

// lookAhead reads the context that follows p.
func (r *Reader) lookAhead(p *Piece) {
	if p.ahead = contextAhead(p.buf, p.end); p.ahead < len(p.buf) {
		return
	}
	if !r.have(p, p.end+maxContext) && !r.ended() && bytes.IndexByte(p.buf[p.end-1:], '\n') >= 0 {
		r.cutShort(p)
		return
	}
	p.ahead = contextAhead(p.buf, p.end)
}
