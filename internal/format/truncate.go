package format

// Truncate ends the piece just before the record or line that holds Text[i].
func (p *Piece) Truncate(i int) {
	end := max(p.start, lineStart(p.buf, p.source(i)))
	p.To -= p.end - end
	p.end = end
}

// Whole returns all of a plain text as one decoded piece, which must not be released.
func Whole(text []byte) *Piece {
	return &Piece{Raw: text, Text: text, To: len(text), Last: true, buf: text, end: len(text), ahead: len(text)}
}
