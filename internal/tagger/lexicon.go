package tagger

import (
	"encoding/binary"
	"math/bits"
)

// An Entry packs what is known of a word, whatever its letter case, into 48
// bits. An unknown word's is zero.
type Entry uint64

// A Trait is a bit field of an Entry: its offset times 16, plus its width.
type Trait uint16

// The traits. Those up to Family are distilled from word vectors and name
// lists; the rest are counted in the training text.
const (
	Cluster   Trait = 0<<4 | 10  // words that are used alike; 0 without a vector
	AsPerson  Trait = 10<<4 | 4  // how often, with a capital, it is in a person's name
	AsPlace   Trait = 14<<4 | 3  // in a place's
	AsOrg     Trait = 17<<4 | 2  // in an organisation's
	Lowercase Trait = 19<<4 | 3  // how often it has no capital; 4 is half the time
	Frequency Trait = 22<<4 | 3  // on a log scale
	Given     Trait = 25<<4 | 2  // how common a given name it is
	Family    Trait = 27<<4 | 2  // how common a family name
	Identity  Trait = 29<<4 | 12 // a number of its own, for the most frequent words
	SeedLower Trait = 41<<4 | 1  // worth scoring in lower case
	SeedTitle Trait = 42<<4 | 1  // worth scoring with a capital
	SeedUpper Trait = 43<<4 | 1  // worth scoring in capitals
	Street    Trait = 45<<4 | 1  // mostly in addresses, as "Avenue"
	Leads     Trait = 44<<4 | 1  // a name often follows, as after "Mr"
)

// Get returns one trait of the entry.
func (e Entry) Get(t Trait) uint32 { return uint32(e>>(t>>4)) & (1<<(t&15) - 1) }

// With returns the entry with one trait set to v.
func (e Entry) With(t Trait, v uint32) Entry { return e ^ Entry(e.Get(t)^v)<<(t>>4) }

// A Lexicon is a hash table that is used as it lies in the file. A bucket is a
// cache line: eight 16-bit fingerprints, then eight entries. It holds no words,
// so one unknown word in 8,000 is taken for another.
type Lexicon []byte

const (
	bucketSize = 64
	buckets    = 75_000
	// LexiconSize is the length of a Lexicon.
	LexiconSize = buckets * bucketSize
)

var le = binary.LittleEndian

func (l Lexicon) bucket(key uint64) (bucket *[bucketSize]byte, fingerprint uint16) {
	at, _ := bits.Mul64(key, buckets)
	return (*[bucketSize]byte)(l[at*bucketSize:]), max(uint16(key), 1)
}

// slot returns the first slot of b with this fingerprint, or 8.
func slot(b *[bucketSize]byte, fingerprint uint16) int {
	const ones = 0x0001_0001_0001_0001
	x, y := le.Uint64(b[:])^uint64(fingerprint)*ones, le.Uint64(b[8:])^uint64(fingerprint)*ones
	first := bits.TrailingZeros64((x-ones)&^x&(ones<<15)) >> 4
	return first + first>>2*(bits.TrailingZeros64((y-ones)&^y&(ones<<15))>>4)
}

// Lookup returns the entry under a Word's Key.
func (l Lexicon) Lookup(key uint64) Entry {
	b, fingerprint := l.bucket(key)
	// Without a branch here, the cache misses of neighbouring words overlap.
	i := slot(b, fingerprint)
	return Entry(le.Uint64(b[14+6*(i&7):]) >> 16 & uint64(i>>3-1))
}

// Add files an entry unless its bucket is full, so the most useful words go in first.
func (l Lexicon) Add(key uint64, e Entry) {
	b, fingerprint := l.bucket(key)
	if i := slot(b, 0); i < 8 && slot(b, fingerprint) == 8 {
		le.PutUint16(b[2*i:], fingerprint)
		copy(b[16+6*i:], le.AppendUint64(nil, uint64(e))[:6])
	}
}
