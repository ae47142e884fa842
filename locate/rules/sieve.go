package rules

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/locate/rules/ident"
)

// A sieve knows the words that are worth a look by their first eight bytes, and
// tokens by three of theirs.
type sieve struct {
	words, prefixes, infixes filter
	wide                     wideTables
	// index gives the place in triggers of each word's hash.
	index    cue.Hashed[uint16]
	triggers []trigger
}

// A trigger is what to try where a word stands.
type trigger struct {
	spoken  bool
	phrases []phrase
	read    func(s *search, word extent)
}

// caseBits puts eight letters in lower case.
const caseBits = 0x2020202020202020

func wordHash(head uint64) uint64 { return firstLetters(head) * 0x9e3779b97f4a7c15 }

// firstLetters returns the letters that head starts with, in lower case. Bytes beyond ASCII count as letters.
func firstLetters(head uint64) uint64 {
	const ones = 0x0101010101010101
	folded := head | caseBits
	low := folded & (0x7f * ones)
	// The top bit of each byte that is no letter: below 'a' or above 'z'.
	others := (^(low + (0x80-'a')*ones) | (low + (0x7f-'z')*ones)) &^ head & (0x80 * ones)
	return folded & (others&-others>>7 - 1)
}

// A filter is a set of hashes, small enough for the first cache, that may hold a few too many.
type filter [1 << 11]uint64

func (f *filter) add(hash uint64) { f[hash>>53] |= 1 << (hash >> 47 & 63) }

// has returns 1 or 0, so that the sweep can gather answers without a branch.
func (f *filter) has(hash uint64) uint64 { return f[hash>>53] >> (hash >> 47 & 63) & 1 }

// markHash hashes the first three bytes of head.
func markHash(head uint64) uint64 { return head & 0xffffff * 0x9e3779b97f4a7c15 }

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
	v := &sieve{triggers: make([]trigger, 1, 640)}
	edit := func(word string, change func(*trigger)) {
		hash := wordHash(head([]byte(word)))
		i := v.index.At(hash)
		if *i == 0 {
			*i = uint16(len(v.triggers))
			v.triggers = append(v.triggers, trigger{})
		}
		change(&v.triggers[*i])
		v.words.add(hash)
		v.wide.words.add(firstLetters(head([]byte(word))))
	}
	for word := range cue.SpokenWords {
		edit(word, func(t *trigger) { t.spoken = true })
	}
	for i := range phraseTable {
		p := phraseTable[i].compile()
		edit(p.word, func(t *trigger) { t.phrases = append(t.phrases, p) })
	}
	for i := range commands {
		for name := range strings.FieldsSeq(commands[i].names) {
			edit(name, func(t *trigger) { t.read = (*search).command })
		}
	}
	edit("at", func(t *trigger) { t.read = (*search).spelledEmail })
	edit("begin", func(t *trigger) { t.read = (*search).privateKey })
	edit("end", func(t *trigger) { t.read = (*search).privateKeyTail })
	edit("private", func(t *trigger) { t.read = (*search).puttyKey })
	edit("insert", func(t *trigger) { t.read = (*search).insert })
	edit("copy", func(t *trigger) { t.read = (*search).copyFrom })
	edit("apiversion", func(t *trigger) { t.read = (*search).cutManifest })
	edit("kind", func(t *trigger) { t.read = (*search).manifest })

	for _, prefix := range ident.TokenPrefixes() {
		if digit.Has(prefix[0]) {
			continue // longWord finds these
		}
		if len(prefix) >= 3 {
			v.addPrefix(prefix[0], prefix[1], prefix[2])
			continue
		}
		for _, c := range []byte(alnums) {
			v.addPrefix(prefix[0], prefix[1], c)
		}
	}
	for _, infix := range ident.TokenInfixes() {
		v.infixes.add(markHash(head([]byte(infix))))
	}
	v.wide.addClasses()
	return v
}

func (v *sieve) addPrefix(a, b, c byte) {
	mark := head([]byte{a, b, c})
	v.prefixes.add(markHash(mark))
	v.wide.prefixes.add(mark)
}

// word looks at the word at i, which passed the sieve.
func (s *search) word(i int, v *sieve) {
	n := v.index.Get(wordHash(head(s.text[i:])))
	if n == 0 {
		return
	}
	t := &v.triggers[n]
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

// sift returns those of the starts in block at which a known word stands, and those at which a token's prefix does.
func (v *sieve) sift(block *[64 + 8]byte, starts uint64) (words, prefixes uint64) {
	for ; starts != 0; starts &= starts - 1 {
		head := binary.LittleEndian.Uint64(block[bits.TrailingZeros64(starts)&63:])
		start := starts & -starts
		words |= start & -v.words.has(wordHash(head))
		prefixes |= start & -v.prefixes.has(markHash(head))
	}
	return words, prefixes
}
