package format

// An Edit replaces Text[Start:End], which lies within From..To and within one Field.
type Edit struct {
	Start, End int
	// With is the new text, not escaped.
	With []byte
	// Drop leaves out the whole record, which in plain text is the line.
	Drop bool
}

// Splice appends the piece's output to dst: Raw with the edits, which are in
// order and do not overlap, in the input's own form and encoding.
func (p *Piece) Splice(dst []byte, edits []Edit) []byte {
	if len(edits) == 0 {
		return append(dst, p.Raw...)
	}
	if p.wide != nil {
		return widen(dst, p.splice(nil, edits), p.wide)
	}
	return p.splice(dst, edits)
}

func (p *Piece) splice(dst []byte, edits []Edit) []byte {
	at := p.start
	for _, e := range edits {
		dst = append(append(dst, p.buf[at:p.source(e.Start)]...), e.With...)
		at = p.source(e.End)
	}
	return append(dst, p.buf[at:p.end]...)
}
