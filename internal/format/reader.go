package format

import (
	"bytes"
	"io"
	"slices"
)

// A Reader cuts an input into pieces. Unless the input stalls, the cuts depend
// on its content alone, and never on how the reads fall.
type Reader struct {
	opts    Options
	policy  *policy
	src     source
	next    *Piece // holds what has been read and not yet handed out, from its start on
	offset  int64
	dropped int64 // bytes of UTF-8 before next.buf
	begun   bool
	err     error

	doc *document // while the input is a JSON document
	// sniffing says that the input is kept from its start, since its head is still to say whether it is a table.
	sniffing bool
	table    *table
	row      longRow
	cells    []cell
	dump     *dump // if the input is SQL
}

// NewReader returns a Reader of r. The name's suffix may choose the format.
func NewReader(r io.Reader, name string, opts Options) *Reader {
	sniffing := opts.Format == Auto || opts.Format == CSV || opts.Format == TSV
	if opts.Format == Auto {
		opts.Format = bySuffix(name)
	}
	reader := &Reader{
		opts: opts, policy: newPolicy(opts), next: pieces.Get().(*Piece), sniffing: sniffing,
		src: source{r: r, live: !opts.Steady && isLive(r), eager: opts.Settled != nil},
	}
	if opts.Format == Auto && suffix(name) == ".sql" {
		reader.dump, reader.sniffing = new(dump), false
	}
	return reader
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
	p.Offset, p.form, p.nullNumbers, p.everyKey = r.offset, r.src.form, r.opts.NullNumbers, r.opts.EveryKey
	p.Raw = p.form.original(p.buf[p.start:p.end])
	r.offset += int64(len(p.Raw))
	if p.Last = r.ended() && p.end == len(p.buf); p.Last {
		if r.err = io.EOF; r.doc != nil {
			r.doc.release()
		}
		return p, nil
	}
	// What a pause left behind gets another turn, until a turn moves nothing.
	r.src.due, r.src.waited = r.src.live && (!p.Paused || p.start < p.end && p.end < len(p.buf)), 0
	keep := 0
	if !r.sniffing {
		keep = contextBehind(p.buf, p.end)
	}
	r.next, r.dropped = pieces.Get().(*Piece), r.dropped+int64(keep)
	if !p.Paused && cap(r.next.buf) < p.end-p.start { // a long input: growing step by step would only leave garbage
		r.next.buf = slices.Grow(r.next.buf, p.end-p.start+2*maxContext)
	}
	r.next.buf, r.next.start = append(r.next.buf, p.buf[keep:]...), p.end-keep
	return p, nil
}

// have reads until p.buf holds n bytes, and reports whether it does.
func (r *Reader) have(p *Piece, n int) bool {
	p.buf = r.src.fill(p.buf, n)
	return len(p.buf) >= n
}

func (r *Reader) ended() bool { return r.src.err != nil }

// visible reads up to limit, and returns how much of p.buf may be used: less
// at the input's end, and only what is due if it has stalled.
func (r *Reader) visible(p *Piece, limit int) int {
	if r.have(p, limit+1) {
		return charStart(p.buf, limit)
	}
	if p.final = r.ended(); p.final {
		return len(p.buf)
	}
	p.Paused = true
	end := p.start + lineStart(p.buf[p.start:], len(p.buf)-p.start)
	if end == p.start && r.opts.Settled != nil && r.table == nil {
		return r.opts.Settled(p.buf, p.start)
	}
	return end
}

// cut decides how p is read, and where it ends.
func (r *Reader) cut(p *Piece) error {
	if !r.begun {
		if err := r.begin(p); err != nil {
			return err
		}
	}
	p.format, p.policy = r.opts.Format, r.policy
	if r.doc != nil || r.offset == 0 && r.opensJSON(p) {
		if err := r.cutDocument(p); err != nil || p.decoded {
			r.sniffing = false
			return err
		}
	}
	if r.sniffing {
		r.sniff(p)
	}
	if r.table != nil {
		r.cutRows(p)
		return nil
	}
	if r.cutLines(p); r.dump != nil {
		p.format = Text
		r.dump.read(p)
	}
	// A line that goes out in parts may be JSON, which only the reader of documents can tell.
	if p.end > p.start && p.buf[p.end-1] != '\n' && !p.final && (p.start == 0 || p.buf[p.start-1] == '\n') && r.opensJSON(p) {
		if err := r.cutDocument(p); err != nil || p.decoded {
			r.sniffing = false
			return err
		}
		r.cutLines(p)
	}
	return nil
}

// begin looks at the input's first bytes.
func (r *Reader) begin(p *Piece) error {
	r.begun = true
	r.have(p, len("\xff\xfe\x00\x00"))
	p.buf = r.src.sniff(p.buf)
	if r.opts.Format == Text {
		return nil
	}
	r.have(p, headSize)
	if head := p.buf[skipSpace(p.buf, skipBOM(p.buf, 0)):]; len(head) > 1 && opens(head[0]) {
		if next := skipSpace(head, 1); next == len(head) || head[next] == '"' || opens(head[next]) {
			if r.sniffing = false; r.opts.Format == CSV || r.opts.Format == TSV {
				r.opts.Format = Auto // whatever its name says
			}
		}
	}
	return checkText(p.buf)
}

// opensJSON reports whether p may start with an object or an array.
func (r *Reader) opensJSON(p *Piece) bool {
	i := skipSpace(p.buf, skipBOM(p.buf, p.start))
	return i < len(p.buf) && opens(p.buf[i]) && p.format != Text && p.format != CSV && p.format != TSV
}

// sniff decides whether the input is a table. If it stalls before its head is in, the answer holds for this piece only.
func (r *Reader) sniff(p *Piece) {
	more := r.have(p, sampleSize+1) || !r.ended()
	head := p.buf[:min(len(p.buf), sampleSize)]
	if r.opts.Format == Auto && isDump(head) {
		r.dump, r.table, r.sniffing = new(dump), nil, false
		return
	}
	lines := bytes.Count(head, []byte{'\n'})
	if r.offset == 0 && !r.src.swapped && bytes.Count(head, []byte{'\r'}) > lines && !bytes.Contains(head, []byte("\r\n")) {
		swapLineEnds(p.buf)
		r.src.swapped = true
		if r.sniff(p); r.table != nil {
			return
		}
		swapLineEnds(p.buf)
		r.src.swapped = false
	}
	r.sniffing = more && len(head) < sampleSize && lines < 2*sampleRows
	if end := lineStart(head, len(head)); more && (end > 0 || r.sniffing) {
		head = head[:end]
	}
	if r.table != nil && r.table.section { // a later header has taken over
		r.sniffing = false
	} else if !r.row.open {
		r.table = sniff(head, r.opts.Format, r.policy, more, r.sniffing)
	}
}

// cutLines ends p at the first line end past pieceSize. A line that goes on
// for as much again starts a piece of its own, and is cut at a gap.
func (r *Reader) cutLines(p *Piece) {
	aim, limit := p.start+pieceSize, p.start+2*pieceSize
	p.end = 0
	if r.dropped == 0 { // the input may have been kept from its start
		p.behind = contextBehind(p.buf, p.start)
	}
	for _, n := range [...]int{min(aim+2*minContext, limit), limit} {
		if end := r.visible(p, n); p.final || p.Paused {
			p.end, p.ahead = end, end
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
	if p.ahead = contextAhead(p.buf, p.end); p.ahead < len(p.buf) {
		return
	}
	if !r.have(p, p.end+maxContext) && !r.ended() {
		p.end = max(p.end, r.visible(p, len(p.buf)))
		p.ahead = p.end
		return
	}
	p.ahead = contextAhead(p.buf, p.end)
}
