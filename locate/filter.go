package locate

import (
	"encoding/binary"
	"math/bits"
)

// A filter is a Bloom filter of hashes that sets two bits in one word, so a look-up is one load.
type filter struct {
	words []uint64
	shift uint // turns a hash into an index of words
	count int
}

// reset empties the filter and gives it at least n words.
func (f *filter) reset(n int) {
	size := bits.Len(uint(n - 1))
	if len(f.words) == 1<<size {
		clear(f.words)
	} else {
		f.words = make([]uint64, 1<<size)
	}
	f.shift, f.count = uint(64-size), 0
}

func (f *filter) has(hash uint64) bool {
	word := f.words[hash>>(f.shift&63)]
	return word>>(hash>>26&63)&(word>>(hash>>32&63))&1 != 0
}

func (f *filter) add(hash uint64) {
	if !f.has(hash) {
		f.words[hash>>f.shift] |= 1<<(hash>>26&63) | 1<<(hash>>32&63)
		f.count++
	}
}

// full reports whether more than about one look-up in a hundred would be a false hit.
func (f *filter) full() bool { return f.count > 3*len(f.words) }

// trios is a set of three-byte beginnings that may hold too many. It is the
// cheapest test, since it needs no word's length and takes no branch.
type trios [1 << 12]byte

// A block is 64 bytes of text, and what a load at its last byte reads.
type block [64 + 3]byte

func trio(four uint32) uint32 { return four << 8 * 0x9e3779b1 >> 20 }

func (t *trios) add(text []byte) {
	t[trio(uint32(text[0])|uint32(text[1])<<8|uint32(text[2])<<16)] = 0xff
}

// sift returns those of the starts in b at which one of the beginnings stands.
func (t *trios) sift(b *block, starts uint64) (found uint64) {
	for ; starts != 0; starts &= starts - 1 {
		four := binary.LittleEndian.Uint32(b[bits.TrailingZeros64(starts)&63:])
		found |= starts & -starts & uint64(int8(t[trio(four)]))
	}
	return found
}
