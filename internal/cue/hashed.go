package cue

// A Hashed maps well-mixed, non-zero hashes to values. It has room for a fixed
// number of words, and for them it is several times as fast as a Go map, both
// to fill and to ask.
type Hashed[V any] struct {
	hashes [hashedSlots]uint64
	values [hashedSlots]V
}

// hashedSlots is over twice the size of the longest table of words.
const hashedSlots = 1 << 12

func (h *Hashed[V]) slot(hash uint64) uint64 {
	i := hash >> 52
	for h.hashes[i%hashedSlots] != hash && h.hashes[i%hashedSlots] != 0 {
		i++
	}
	return i % hashedSlots
}

// Get returns the value filed under hash, or the zero value.
func (h *Hashed[V]) Get(hash uint64) V { return h.values[h.slot(hash)] }

// At returns the place of the value filed under hash, adding it if it is new.
func (h *Hashed[V]) At(hash uint64) *V {
	i := h.slot(hash)
	h.hashes[i] = hash
	return &h.values[i]
}
