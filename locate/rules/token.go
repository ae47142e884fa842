package rules

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/rules/ident"
)

var (
	base64Byte = scan.NewSet(alnums + "+/-_")
	padding    = scan.NewSet("=")
	tokenByte  = scan.NewSet(alnums + "+/-_~.:!")
	textByte   = scan.NewSet(alnums + punctuation + " \t\r\n" + scan.High)
)

// token adds the provider's token whose prefix stands at i, if there is one.
func (s *search) token(i int) {
	if i < s.read.token {
		return
	}
	if start, end, name, ok := ident.Token(s.text, i); ok {
		s.addAs(ruleToken, name, start, end)
		s.read.token = end
	}
}

// longWord looks at the long run of letters and digits around i: a wallet, a
// token without a prefix, or base64. It returns how far it read.
func (s *search) longWord(i int) int {
	word := extent{s.back(i, alnum), s.skip(i, alnum)}
	run := extent{s.back(word.start, base64Byte), s.skipTo(word.end, len(s.text), base64Byte)}
	width, wholeLine := run.end-run.start, s.at(run.start-1) == '\n' && s.nextLine(run.end) > 0
	if wholeLine && (width == 64 || width == 76) && s.isWrapped(run) {
		s.base64(run)
		s.read.code, s.read.row = run.end, run.end
		return max(run.end, s.read.base64)
	}
	if n := word.end - word.start; n >= 25 && n <= 110 {
		if name, ok := ident.Wallet(s.of(word)); ok {
			s.addAs(ruleWallet, name, word.start, word.end)
		}
	}
	if width < 16 {
		return word.end
	}
	if whole := (extent{s.back(run.start, tokenByte), run.end}); whole.start >= s.read.marked && width < 2*reach {
		s.markedToken(extent{whole.start, s.skip(whole.end, tokenByte)})
	}
	if s.base64(run) {
		return s.read.base64
	}
	// In a path or a name, one part may be what matters.
	if width < 60 || width < reach && s.at(word.start-1) == '/' && !s.endsLine(run.end) {
		s.base64(word)
		return word.end
	}
	return run.end
}

// isWrapped reports whether a line of base64 has another as long before or after it, as in PEM and MIME.
func (s *search) isWrapped(line extent) bool {
	width, next := line.end-line.start, s.nextLine(line.end)
	above := s.back(line.start, space)
	return s.lineEnd(next, reach) == next+width || s.lineStart(above, reach) == above-width
}

// markedToken looks in e for the tokens that start with a digit or have their mark inside.
func (s *search) markedToken(e extent) {
	if s.read.marked = e.end; e.end-e.start < 34 {
		return
	}
	if digit.Has(s.text[e.start]) {
		if start, end, name, ok := ident.Token(s.text, e.start); ok {
			s.addAs(ruleToken, name, start, end)
		}
	}
	v := sieves()
	for i, last := e.start+1, head(s.text[e.start:e.start+3]); i+2 < e.end; i++ {
		if last = last>>8 | uint64(s.text[i+2])<<16; v.infixes.has(markHash(last)) != 0 {
			s.infix(i)
		}
	}
}

// infix adds the token whose mark stands at i, if there is one.
func (s *search) infix(i int) {
	if start, end, name, ok := ident.TokenAround(s.text, i); ok {
		s.addAs(ruleToken, name, start, end)
	}
}

// base64 adds a run of base64, with the lines that continue it, if the text
// inside holds a secret. It reports whether the run is text.
func (s *search) base64(run extent) bool {
	if run.start < s.read.base64 {
		return run.end <= s.read.base64
	}
	var sample [12]byte
	if s.depth >= maxDepth || !s.on[ruleBase64] || run.end-run.start < 16 ||
		!isText(decodeBase64(sample[:0], s.text[run.start:run.start+16])) {
		return false
	}
	// Mail and PEM wrap base64 in lines of one length.
	for width, line := run.end-run.start, run.start; width >= 60 && width%4 == 0 && run.end-line == width; {
		next := s.nextLine(run.end)
		if next < 0 {
			break
		}
		next = s.skip(next, blank)
		end := s.skip(next, base64Byte)
		if end == next || end-next > width || !s.endsLine(s.skip(end, padding)) {
			break
		}
		line, run.end = next, end
	}
	s.read.base64 = run.end
	s.plain = decodeBase64(s.plain[:0], s.of(run))
	inner := s.search(s.plain, s.depth+1, nil)
	defer inner.release()
	for _, span := range inner.found {
		if span.Type == locate.Secret {
			return s.add(ruleBase64, run.start, s.skipTo(run.end, run.end+2, padding))
		}
	}
	return true
}

// decodeBase64 appends the bytes that text stands for, in either alphabet, passing over line breaks and padding.
func decodeBase64(dst, text []byte) []byte {
	var chunk [64]byte
	n := 0
	for i, c := range text {
		switch c {
		case '-':
			c = '+'
		case '_':
			c = '/'
		}
		if base64Byte.Has(c) {
			chunk[n] = c
			n++
		}
		if n == len(chunk) || i == len(text)-1 {
			dst, _ = base64.RawStdEncoding.AppendDecode(dst, chunk[:n]) // a stray last character is no loss
			n = 0
		}
	}
	return dst
}

// isText reports whether a sample reads as text.
func isText(sample []byte) bool {
	if !all(sample, textByte) {
		return false
	}
	for cut := range utf8.UTFMax - 1 { // the sample may end within a character
		if utf8.Valid(sample[:len(sample)-cut]) {
			return true
		}
	}
	return false
}
