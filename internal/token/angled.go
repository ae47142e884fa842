package token

import (
	"bytes"
	"crypto/sha256"

	"github.com/piighost/piighost/internal/scan"
)

// This file reads placeholders in angle brackets, as models and encoders leave them.

// looseDigits bounds a number that no underscore joins to its type:
// <account 1234567> is more likely a value, which must not pass as a token.
const looseDigits = 5

// A body is what stands between angle brackets, made plain: in capitals, with
// one underscore for each run of spaces, hyphens, colons and underscores.
type body struct {
	buf [maxWord]byte
	n   int
	// cut is the place of the last underscore, or 0; joint is what stood there.
	cut   int
	joint byte
	// altered says that the case or a separator was not as in a type's name.
	altered bool
}

// angled reads a placeholder whose first bracket is spelled from i on.
func (f *finder) angled(m *Match, i int) bool {
	r := reader{text: f.text[:min(i+MaxLen-maxSlashes, len(f.text))], i: i}
	// A backslash before the bracket may be the text's own, as in C:\Users\<USERNAME_1>.
	// It belongs to the placeholder only if the rest is escaped alike.
	if r.next() != '<' || r.slashes > 0 {
		f.short = f.short || r.short
		return false
	}
	var b body
	double := r.accept('<')
	ok := b.read(&r)
	if ok && double {
		ok = (b.joint == ':' || !b.altered) && r.accept('>')
	}
	if r.short && len(r.text) == len(f.text) {
		f.cutOff(b.buf[:b.n])
	}
	if !ok {
		return false
	}
	if f.numbered(m, &b, double) {
		if double && b.joint != ':' {
			return false // <<EMAIL_1>> is <EMAIL_1> in the text's own brackets
		}
	} else if b.altered || !f.label(m, b.buf[:b.n]) {
		return false
	}
	m.End, m.Strict = r.i, true
	if !f.short || f.begins == nil {
		m.Start = f.backslashes(i, r.slashes)
	}
	return true
}

// read reads up to and including the closing bracket.
func (b *body) read(r *reader) bool {
	var gap byte // the most telling separator since the last letter or digit
	for {
		switch c := r.next(); {
		case c == '>':
			return b.n > 0 && gap <= ' '
		case c == ' ' || c == '\t':
			gap = max(gap, ' ')
		case b.n > 0 && (c == '_' || c == '-' || c == ':'):
			gap = max(gap, c)
		case !isAlnum(c) || b.n+2 > len(b.buf) || b.n == 0 && isDigit(c):
			return false
		default:
			if gap != 0 && b.n > 0 {
				b.cut, b.joint, b.altered = b.n, gap, b.altered || gap != '_'
				b.buf[b.n] = '_'
				b.n++
			}
			if isLower(c) {
				c, b.altered = c&^0x20, true
			}
			b.buf[b.n], gap = c, 0
			b.n++
		}
	}
}

// numbered reads b as a type with a number or a hash.
func (f *finder) numbered(m *Match, b *body, double bool) bool {
	if b.cut == 0 {
		return false
	}
	name, serial := b.buf[:b.cut], b.buf[b.cut+1:b.n]
	limit := looseDigits
	if b.joint == '_' || double {
		limit = maxDigits
	}
	if string(name) == secret {
		limit = 2 // no secret has a number, so this is invented, or else the secret itself
	}
	var id ID
	var ok bool
	switch {
	case allDigits(serial):
		if len(serial) > limit {
			return false
		}
		id.N, ok = parseNumber(serial)
	case limit < looseDigits:
		return false
	default:
		id.Hash, ok = parseHash(serial)
		miscopied := b.joint == '_' && len(serial) >= hashLen-1 && len(serial) <= maxSerial && bytes.ContainsAny(serial, scan.Digits)
		if !ok && !miscopied {
			return false
		}
	}
	if !ok {
		sum := sha256.Sum256(serial)
		id.Hash = [10]byte(sum[:])
	}
	if id.Type, ok = f.typeOf(name); ok {
		m.ID = id
	}
	return ok
}
