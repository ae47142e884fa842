package tagger

import (
	"math/bits"

	"github.com/piighost/piighost/internal/scan"
)

// The gate picks the seeds: the words at which the network is run. It is what
// makes logs cheap. Bitmaps rule out numbers and identifiers, a memo rules out
// the words that were seen to be ordinary, and the lexicon decides on the rest.
type gate struct {
	seeds, code scan.Bits
	// quiet holds the spellings that are seeds nowhere.
	quiet [4096]spelling
}

// A spelling is the 16 bytes up to the end of a word, with zeros before its start.
type spelling struct{ first, second uint64 }

// codeBytes join a variable, a function or a package to what follows.
var codeBytes = scan.NewSet("._/@#$=([")

// Seeds marks the starts of the words that are worth scoring for people and
// addresses; if wide, of all words with a capital too. One Text must always be
// used with the same lexicon and the same width.
func (t *Text) Seeds(wide bool) scan.Bits {
	n := len(t.glue)
	t.seeds = scan.Blank(t.seeds, t.bytes)

	allStarts, allEnds, digits, allUpper, glue := t.words.Starts[:n], t.words.Ends[:n], t.digits[:n], t.upper[:n], t.glue[:n]
	t.code = codeBytes.Mask(t.code, t.bytes)
	code := t.code[:n]
	var borrow, carry, smallCarry, glued, small, earlier uint64
	for w, starts := range allStarts {
		ends, upper := allEnds[w], allUpper[w]
		var inside, spoilt, smallEnds uint64
		inside, borrow = bits.Sub64(ends, starts, borrow)
		// A word is spoilt by a digit, by a capital after three small letters, or
		// by being a small-lettered part of a path or a dotted name. Adding the
		// spoilers to the word carries a bit to its end.
		lower := inside &^ upper
		humps := upper & (lower<<1 | small>>63) & (lower<<2 | small>>62) & (lower<<3 | small>>61)
		spoilers := inside & (digits[w] | humps | starts&lower&(glue[w]<<1|glued))
		spoilt, carry = bits.Add64(inside, spoilers, carry)
		// So is one that starts small and runs on into code, as in key=value and java.lang.
		smallEnds, smallCarry = bits.Add64(inside, starts&lower, smallCarry)
		beforeStart := starts >> 1
		if w+1 < n {
			beforeStart |= allStarts[w+1] << 63
		}
		spoilt |= smallEnds & code[w] & beforeStart
		// Nor is a word of one or two letters a seed, unless it has a capital and a small one.
		short := (starts<<1 | earlier>>63) | (starts&lower)<<2 | (earlier&small)>>62
		m := ends &^ spoilt &^ short
		if at := w<<6 - 16; at >= 0 && at+len(block{}) <= len(t.bytes) {
			m = t.sift((*block)(t.bytes[at:]), m, starts, earlier)
		}
		for ; m != 0; m &= m - 1 {
			t.learn(w<<6+bits.TrailingZeros64(m), wide)
		}
		glued, small, earlier = glue[w]>>63, lower, starts
	}
	return t.seeds
}

// A block is the 64 bytes that a word of a bitmap stands for, after the 16 before them.
type block [16 + 64]byte

// sift returns the ends of a block's words without those of the quiet ones. It
// is given the starts in this block and in the one before. This is the lane's
// hottest loop, so it calls nothing and branches on nothing.
func (g *gate) sift(b *block, ends, starts, earlier uint64) (left uint64) {
	for ends != 0 {
		at := uint(bits.TrailingZeros64(ends)) & 63
		keep := &suffixes[bits.Len64((starts<<1<<(63-at)|earlier>>at)>>48<<1|1)&31]
		s := spelling{le.Uint64(b[at:]) & keep.first, le.Uint64(b[at+8:]) & keep.second}
		memo, bit := g.memo(s), ends&-ends
		if ends ^= bit; (memo.first^s.first)|(memo.second^s.second) == 0 {
			bit = 0
		}
		left |= bit
	}
	return left
}

func (g *gate) memo(s spelling) *spelling {
	return &g.quiet[(s.first+s.second)*0x9e3779b97f4a7c15>>52]
}

// suffixes[18-n] is the mask that keeps the last n bytes of a spelling.
var suffixes = func() (masks [32]spelling) {
	for i := range 18 {
		drop := 8 * max(i-2, 0)
		masks[i] = spelling{^uint64(0) << drop, ^uint64(0) << max(drop-64, 0)}
	}
	return masks
}()

// learn considers the word that ends at end, and remembers it if it is quiet.
func (t *Text) learn(end int, wide bool) {
	start := previous(t.words.Starts, end)
	if n := end - start; n < maxWord && t.consider(start, end, wide) && n < 16 {
		var padded [16]byte
		copy(padded[16-n:], t.bytes[start:end])
		s := spelling{le.Uint64(padded[:]), le.Uint64(padded[8:])}
		*t.memo(s) = s
	}
}

// consider marks the seeds that a word gives, and reports whether it is one
// that never gives any.
func (t *Text) consider(start, end int, wide bool) (quiet bool) {
	word := ReadWord(t.bytes[start:end])
	if word.Shape > Upper && word.Shape != twoHumps || word.Shape == Lower && end-start < 3 {
		return true
	}
	entry := t.lookup(&word)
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
	if entry.Get(Leads) != 0 || entry.Get(Identity) != 0 && word.role() == greeting {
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
