package rules

import (
	"encoding/binary"
	"sync"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/locate/rules/ident"
)

// A sieve knows the words that are worth a look by their first eight bytes, and
// tokens by their first three.
type sieve struct {
	slots [1 << 16]byte
	words map[uint64]trigger
}

// What a slot of the sieve may say of the bytes that hash to it.
const (
	isWord = 1 << iota
	isPrefix
	isInfix
)

// A trigger is what to try where a word stands.
type trigger struct {
	spoken  bool
	phrases []phrase
	read    func(s *search, word extent)
}

// wordKey returns the first size bytes of head with letters in lower case.
func wordKey(head uint64, size int) uint64 {
	return (head | 0x2020202020202020) << (uint(64-8*size) & 63)
}

func slot(key uint64) uint16 { return uint16(key * 0x9e3779b97f4a7c15 >> 48) }

// markSlot is the slot of the first three bytes of head.
func markSlot(head uint64) uint16 { return uint16(uint32(head) << 8 * 0x9e3779b1 >> 16) }

// passes returns 1 if the word of size bytes that head starts with may matter, and else 0.
func (v *sieve) passes(head uint64, size int) int {
	return int(v.slots[slot(wordKey(head, size))]|v.slots[markSlot(head)]>>1) & 1
}

// head returns the first eight bytes of text, padded with zeros.
func head(text []byte) uint64 {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64(text)
	}
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

var sieves func() *sieve

func init() { sieves = sync.OnceValue(newSieve) } // not in the declaration: the readers refer back to it

func newSieve() *sieve {
	v := &sieve{words: make(map[uint64]trigger, 700)}
	edit := func(word string, change func(*trigger)) {
		key := wordKey(head([]byte(word)), min(len(word), 8))
		t := v.words[key]
		change(&t)
		v.words[key] = t
		v.slots[slot(key)] |= isWord
	}
	for word := range cue.SpokenWords {
		edit(word, func(t *trigger) { t.spoken = true })
	}
	for i := range phraseTable {
		p := phraseTable[i].compile()
		edit(p.word, func(t *trigger) { t.phrases = append(t.phrases, p) })
	}
	for i := range commands {
		for _, name := range commands[i].names {
			edit(name, func(t *trigger) { t.read = (*search).command })
		}
	}
	edit("at", func(t *trigger) { t.read = (*search).spelledEmail })
	edit("begin", func(t *trigger) { t.read = (*search).privateKey })
	edit("end", func(t *trigger) { t.read = (*search).privateKeyTail })
	edit("private", func(t *trigger) { t.read = (*search).puttyKey })
	edit("insert", func(t *trigger) { t.read = (*search).insert })
	edit("copy", func(t *trigger) { t.read = (*search).copyFrom })
	edit("kind", func(t *trigger) { t.read = (*search).manifest })

	for _, prefix := range ident.TokenPrefixes() {
		if digit.Has(prefix[0]) {
			continue // longWord finds these
		}
		if len(prefix) >= 3 {
			v.slots[markSlot(head([]byte(prefix)))] |= isPrefix
			continue
		}
		for _, c := range []byte(alnums) {
			v.slots[markSlot(head([]byte{prefix[0], prefix[1], c}))] |= isPrefix
		}
	}
	for _, infix := range ident.TokenInfixes() {
		v.slots[markSlot(head([]byte(infix)))] |= isInfix
	}
	return v
}

// word looks at the word at i, which passed the sieve.
func (s *search) word(i int, v *sieve) {
	first := head(s.text[i:])
	if v.slots[markSlot(first)]&isPrefix != 0 {
		s.token(i)
	}
	size := s.skipTo(i, i+8, wordByte) - i
	key := wordKey(first, size)
	if v.slots[slot(key)]&isWord == 0 {
		return
	}
	t := v.words[key]
	w := extent{i, s.skipWord(i, i+40, letter)}
	if t.read != nil {
		t.read(s, w)
	}
	for j := range t.phrases {
		if s.phrase(&t.phrases[j], w) {
			return
		}
	}
	if t.spoken {
		s.spoken(w)
	}
}
