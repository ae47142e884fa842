package scan

import "math/bits"

// Trios is a set of three-byte beginnings that may hold too many. Each has one
// of eight bits, set in three tables under a hash of two of its bytes. That is
// a Bloom filter which vector shuffles can ask for 64 places at once. It tells
// up to a few hundred beginnings from ordinary words. The zero Trios is empty.
type Trios [3][128]byte

// scramble is a fixed permutation, by the low six bits of a byte.
var scramble = func() (p [64]byte) {
	for i := range p {
		p[i] = byte((i*i*46 + i*37 + 11) & 127)
	}
	return p
}()

func pair(a, b byte) byte { return (scramble[a&63] ^ b) & 127 }

// Add puts the first three bytes of text in the set.
func (t *Trios) Add(text []byte) {
	a, b, c := text[0], text[1], text[2]
	bit := byte(1) << ((pair(a, b) + pair(b, c)>>3) & 7)
	t[0][pair(a, b)] |= bit
	t[1][pair(b, c)] |= bit
	t[2][pair(c, a)] |= bit
}

// Sift clears those of the marks in text at which no beginning stands. It may leave the last 66.
func (t *Trios) Sift(marks Bits, text []byte) {
	if words := min(len(marks), (len(text)-2)/64); words > 0 && !t.siftVector(marks[:words], text) {
		t.siftPlain(marks[:words], text)
	}
}

func (t *Trios) siftPlain(marks Bits, text []byte) {
	for w, m := range marks {
		block, kept := (*[66]byte)(text[w*64:]), uint64(0)
		for ; m != 0; m &= m - 1 {
			i := bits.TrailingZeros64(m) & 63
			a, b, c := block[i], block[i+1], block[i+2]
			kept |= m & -m & uint64(-int64(t[0][pair(a, b)]&t[1][pair(b, c)]&t[2][pair(c, a)])>>63)
		}
		marks[w] = kept
	}
}
