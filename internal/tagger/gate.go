package tagger

import (
	"math/bits"
	"slices"

	"github.com/piighost/piighost/internal/scan"
)

// The gate picks the seeds: the words at which the network is run. It is what
// makes logs cheap. Bitmaps rule out numbers and identifiers, a memo rules out
// the words that were seen to be ordinary, and the lexicon decides on the rest.
type gate struct {
	seeds scan.Bits
	// quiet holds the spellings that are seeds nowhere.
	quiet [4096]spelling
}

// A spelling is a word of up to 16 bytes, padded with zeros.
type spelling struct{ first, second uint64 }

// Seeds marks the starts of the words that are worth scoring for people and
// addresses; if wide, of all words with a capital too. One Text must always be
// used with the same lexicon and the same width.
func (t *Text) Seeds(wide bool) scan.Bits {
	n := len(t.glue)
	t.seeds = slices.Grow(t.seeds[:0], n)[:n]
	clear(t.seeds)

	allEnds, digits, allUpper, glue := t.words.Ends[:n], t.digits[:n], t.upper[:n], t.glue[:n]
	var borrow, carry, glued, small uint64
	for w, starts := range t.words.Starts[:n] {
		ends, upper := allEnds[w], allUpper[w]
		var inside, spoilt uint64
		inside, borrow = bits.Sub64(ends, starts, borrow)
		// A word is spoilt by a digit, by a capital after three small letters, or
		// by being a small-lettered part of a path or a dotted name. Adding the
		// spoilers to the word carries a bit to its end.
		lower := inside &^ upper
		humps := upper & (lower<<1 | small>>63) & (lower<<2 | small>>62) & (lower<<3 | small>>61)
		spoilers := inside & (digits[w] | humps | starts&lower&(glue[w]<<1|glued))
		spoilt, carry = bits.Add64(inside, spoilers, carry)
		// Nor is a word of one or two letters a seed, unless it has a capital and a small one.
		short := starts<<1 | (starts&lower)<<2
		glued, small = glue[w]>>63, lower
		if m := ends &^ spoilt &^ short; m != 0 {
			t.sift(w, m, wide)
		}
	}
	return t.seeds
}

// sift considers the words that end at the given bits of word w of the bitmaps.
func (t *Text) sift(w int, ends uint64, wide bool) {
	text, starts := t.bytes, t.words.Starts[w]
	var earlier uint64
	if w > 0 {
		earlier = t.words.Starts[w-1]
	}
	for ; ends != 0; ends &= ends - 1 {
		at := uint(bits.TrailingZeros64(ends)) & 63
		size := uint(bits.LeadingZeros64(starts<<1<<(63-at)|earlier>>at)) + 1
		end := w<<6 + int(at)
		start := end - int(size)
		if size > 16 || start+16 > len(text) {
			if size < maxWord {
				t.consider(start, end, wide)
			}
			continue
		}
		word, keep := (*[16]byte)(text[start:]), &prefixes[size]
		s := spelling{le.Uint64(word[:]) & keep.first, le.Uint64(word[8:]) & keep.second}
		if memo := &t.quiet[(s.first+s.second)*0x9e3779b97f4a7c15>>52]; *memo != s && t.consider(start, end, wide) {
			*memo = s
		}
	}
}

// prefixes holds the masks that keep the first bytes of a spelling.
var prefixes = func() (p [17]spelling) {
	for n := range p {
		p[n] = spelling{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return p
}()

// consider marks the seeds that a word gives, and reports whether it is one
// that never gives any.
func (t *Text) consider(start, end int, wide bool) (quiet bool) {
	word := ReadWord(t.bytes[start:end])
	if word.Shape > Upper && word.Shape != twoHumps || word.Shape == Lower && end-start < 3 {
		return true
	}
	entry := t.lexicon.Lookup(word.Key())
	var seed bool
	switch word.Shape {
	case Lower:
		seed = entry.Get(SeedLower) != 0 || entry.Get(Street) != 0
	case Title:
		seed = entry.Get(SeedTitle) != 0 || entry == 0 || wide
	case twoHumps:
		seed = entry.Get(SeedUpper) != 0 || word.head&0xffff == 'm'|'c'<<8 || wide
	case Upper:
		seed = entry.Get(SeedUpper) != 0 || entry.Get(Street) != 0 || wide
	default:
	}
	if seed && !t.excused(start, end, &word, entry) {
		t.seeds.Set(start)
	}
	if entry.Get(Leads) != 0 {
		t.follow(end)
		return false
	}
	return !seed
}

// follow makes a seed of the word after a title or a greeting. One short word
// may come between, as in "name is".
func (t *Text) follow(end int) {
	for range 2 {
		start := t.Next(end)
		if start < 0 || start-end > 2 || t.bytes[start-1] != ' ' && t.bytes[start-1] != '.' || t.digits.Has(start) {
			return
		}
		end = t.words.Ends.Next(start + 1)
		word := ReadWord(t.bytes[start:end])
		e := t.lexicon.Lookup(word.Key())
		plain := e.Get(Lowercase) >= 5 && e.Get(Given) < 2 && (word.Shape == Lower || e.Get(Family) == 0)
		if word.Shape == initial || word.Shape <= Upper && !plain && e.Get(Leads) == 0 {
			t.seeds.Set(start)
		}
		if end-start > 3 {
			return
		}
	}
}
