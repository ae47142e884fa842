package tagger

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/scan"
)

// The gate picks the seeds: the words at which the network is run. It is what
// makes logs cheap. Bitmaps rule out numbers and identifiers, a memo rules out
// the words that were seen to be ordinary, and the lexicon decides on the rest.
type gate struct {
	digits, upper, glue, seeds scan.Bits
	// quiet holds hashes of spellings that are seeds nowhere.
	quiet [2048]uint64
}

var gateSets = sync.OnceValue(func() [3]*scan.Set {
	return [3]*scan.Set{scan.NewSet(scan.Digits), scan.NewSet(scan.Upper), scan.NewSet("._/-@#$")}
})

// Seeds marks the starts of the words that are worth scoring for people and
// addresses; if wide, of all words with a capital too. One Text must always be
// used with the same lexicon and the same width.
func (t *Text) Seeds(wide bool) scan.Bits {
	sets := gateSets()
	t.digits = sets[0].Mask(t.digits, t.bytes)
	t.upper = sets[1].Mask(t.upper, t.bytes)
	t.glue = sets[2].Mask(t.glue, t.bytes)
	t.seeds = slices.Grow(t.seeds[:0], len(t.glue))[:len(t.glue)]
	clear(t.seeds)

	var borrow, carry, glued, small uint64
	for w, starts := range t.words.Starts {
		ends, upper := t.words.Ends[w], t.upper[w]
		var inside uint64
		inside, borrow = bits.Sub64(ends, starts, borrow)
		// A word is spoilt by a digit, by a capital after three small letters,
		// or by being a small-lettered part of a path or a dotted name. Adding
		// the spoilers to the word carries a bit to its end.
		lower := inside &^ upper
		humps := upper & (lower<<1 | small>>63) & (lower<<2 | small>>62) & (lower<<3 | small>>61)
		spoilers := inside & (t.digits[w] | humps | starts&lower&(t.glue[w]<<1|glued))
		glued, small = t.glue[w]>>63, lower
		var spoilt uint64
		spoilt, carry = bits.Add64(inside, spoilers, carry)

		for m := ends &^ spoilt; m != 0; m &= m - 1 {
			end := w<<6 + bits.TrailingZeros64(m)
			start := w<<6 + bits.Len64(starts&(m-1)&^m) - 1
			if start < w<<6 {
				start = previous(t.words.Starts, end)
			}
			if hash := spelling(t.bytes[start:end]); hash == 0 || t.quiet[hash>>53] != hash {
				if t.consider(start, end, wide) {
					t.quiet[hash>>53] = hash
				}
			}
		}
	}
	return t.seeds
}

// spelling hashes a word of up to 16 bytes. For the rest it is 0.
func spelling(word []byte) uint64 {
	n := len(word)
	if n > 16 || cap(word) < 16 {
		return 0
	}
	first := le.Uint64(word[:8]) << (uint(8-min(n, 8)) * 8 & 63)
	last := le.Uint64(word[8:16]) << (uint(16-n) * 8)
	return first*0x9e3779b97f4a7c15 ^ bits.RotateLeft64(first, 29)*0xff51afd7ed558ccd ^ (last^last>>31)*0xd6e8feb86659fd93
}

// consider marks the seeds that a word gives, and reports whether it is one
// that never gives any.
func (t *Text) consider(start, end int, wide bool) (quiet bool) {
	word := ReadWord(t.bytes[start:end])
	entry := t.lexicon.Lookup(word.Key())
	var seed bool
	switch word.Shape {
	case Lower:
		seed = entry.Get(SeedLower) != 0
	case Title:
		seed = entry.Get(SeedTitle) != 0 || entry == 0 || wide
	case twoHumps:
		seed = entry.Get(SeedUpper) != 0 || word.head&0xffff == 'm'|'c'<<8 || wide
	case Upper:
		seed = entry.Get(SeedUpper) != 0 || wide
	}
	leads := entry.Get(Leads) != 0
	if !seed && !leads {
		return true
	}
	rest := t.bytes[end:]
	if seed && !(word.size == 3 && beforeDate(rest)) && !(t.inIdentifier(start, end) && (word.Shape == Lower || entry.Get(Given) < 2)) {
		t.seeds.Set(start)
	}
	if leads && len(rest) > 2 && (rest[0] == ' ' || rest[0] == '.' && rest[1] == ' ') {
		// One short word may come between, as in "name is".
		if next := t.Next(end); t.follows(next, end) {
			end = t.words.Ends.Next(next + 1)
			if last := t.Next(end); end-next <= 3 && t.follows(last, end) {
				t.seeds.Set(last)
			}
			t.seeds.Set(next)
		}
	}
	return false
}

// follows reports whether a word that is no number starts at next, close to end.
func (t *Text) follows(next, end int) bool {
	return next >= 0 && next-end <= 2 && !t.digits.Has(next)
}

// inIdentifier reports whether a word is a part of a path, a dotted name, a call or a key.
func (t *Text) inIdentifier(start, end int) bool {
	joins := func(i int) bool {
		return t.glue.Has(i) && t.bytes[i] != '-' && t.words.Ends.Has(i) && t.words.Starts.Has(i+1)
	}
	if end < len(t.bytes) && (t.bytes[end] == '=' || t.bytes[end] == '[' || joins(end)) {
		return true
	}
	// A capital before a dot is an initial or a title, as in J.Smith and Dr.Smith.
	return start > 2 && joins(start-1) && !t.upper.Has(start-2) && !t.upper.Has(start-3)
}

// beforeDate reports whether a word of three letters is the "Jun" or the "Sun" of a time stamp.
func beforeDate(rest []byte) bool {
	if len(rest) < 8 {
		return false
	}
	if rest[0] == ' ' && rest[1] > '9' && rest[4] == ' ' {
		rest = rest[4:]
	}
	digit := func(c byte) bool { return c-'0' < 10 }
	return (rest[0] == ' ' || rest[0] == ',') && digit(rest[2]) && !digit(rest[3]) || rest[0] == ',' && digit(rest[2]) ||
		rest[0] == ' ' && digit(rest[1]) && rest[2] == ' '
}
