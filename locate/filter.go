package locate

import "math/bits"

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
