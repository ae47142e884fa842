package vault

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/piighost/piighost/locate"
)

// A term is 32 bits of a keyed hash of something that records are looked up
// by. Terms collide, so the records found under one are always compared in full.
type term uint32

// numbersPerTerm neighbours share a term. They mostly share a block too, so they share a posting.
const numbersPerTerm = 64

// A termer makes terms. It is not safe for concurrent use.
type termer struct {
	key   []byte
	buf   []byte
	words [][]byte
	terms []term
	// numbers has the latest term of a number for each type, since the next number mostly shares it.
	numbers [8]struct {
		typ   string
		group uint64
		term  term
	}
}

func (v *Vault) termer() termer { return termer{key: v.termKey} }

func (t *termer) start(class byte) []byte { return append(append(t.buf[:0], t.key...), class) }

func (t *termer) sum(message []byte) term {
	t.buf = message
	sum := sha256.Sum256(message)
	return term(binary.BigEndian.Uint32(sum[:]))
}

// value returns the term of a value or a link.
func (t *termer) value(value []byte) term { return t.sum(append(t.start('v'), value...)) }

// word returns the term of an anchor, whatever the case of its ASCII letters.
func (t *termer) word(word []byte) term {
	message := t.start('w')
	for _, c := range word {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		message = append(message, c)
	}
	return t.sum(message)
}

// token returns the term of m's placeholder.
func (t *termer) token(m *mark, typ string) term {
	if m.flags&hashed != 0 {
		return t.sum(append(t.start('h'), m.serial[:]...))
	}
	group, last := m.serial.n()/numbersPerTerm, &t.numbers[m.typ%uint32(len(t.numbers))]
	if last.group != group || last.typ != typ {
		last.group, last.typ = group, typ
		last.term = t.sum(append(binary.BigEndian.AppendUint64(t.start('n'), group), typ...))
	}
	return last.term
}

// anchors returns the terms that recall r, which are valid until the next call.
func (t *termer) anchors(r *record, typ string) []term {
	t.terms = t.terms[:0]
	if r.flags&spread != 0 {
		t.words = locate.Anchors(t.words[:0], locate.Type(typ), r.value)
		for _, word := range t.words {
			t.terms = append(t.terms, t.word(word))
		}
	}
	return t.terms
}

// of returns all the terms that r is filed under, which are valid until the next call.
func (t *termer) of(r *record, typ string) []term {
	t.anchors(r, typ)
	if r.flags&reserved == 0 {
		t.terms = append(t.terms, t.value(r.value))
	}
	if r.flags&linked != 0 {
		t.terms = append(t.terms, t.value(r.link))
	}
	if r.flags&offered == 0 {
		t.terms = append(t.terms, t.token(&r.mark, typ))
	}
	return t.terms
}

func (t *termer) values(values [][]byte) []term {
	terms := make([]term, len(values))
	for i, value := range values {
		terms[i] = t.value(value)
	}
	return terms
}
