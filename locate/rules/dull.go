package rules

import (
	"encoding/binary"

	"github.com/piighost/piighost/internal/cue"
)

// Most separators in a log follow the same few keys, none of them a cue. The
// search remembers how those end and does not ask again.

// tail returns the eight bytes before i, with digits (and the six signs after
// them in ASCII) as zeros, and the slot that holds them if they end no key.
func (s *search) tail(i int) (tail uint64, slot *uint64) {
	tail = binary.LittleEndian.Uint64(s.text[i-8 : i])
	tail &^= tail >> 4 & (tail >> 5) &^ (tail >> 6) &^ (tail >> 7) & 0x0101010101010101 * 15
	return tail, &s.dullTails[tail*0x9e3779b97f4a7c15>>53]
}

// isDull reports whether it is known that no cue stands before the separator at i.
func (s *search) isDull(i int) bool {
	if i < 8 {
		return false
	}
	tail, slot := s.tail(i)
	return *slot == tail && s.at(i+1) != 'x' || s.text[i-1] == '\n'
}

// learnDull remembers the eight bytes before the separator at i, if they alone show that the key ending at end is no cue.
func (s *search) learnDull(end, i int) {
	if i < 8 || i-end > 3 || !letter.Has(s.at(end-1)) || oneOf(s.at(i-1), ")]!?") {
		return
	}
	// What the eight bytes do not show is taken for letters beyond ASCII, which may be anything.
	known := [8]byte{0x80, 0x80, 0x80}
	copy(known[i-end:], s.text[i-8:end])
	if tail, slot := s.tail(i); cue.Never(known) {
		*slot = tail
	}
}
