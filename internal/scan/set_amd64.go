package scan

import "golang.org/x/sys/cpu"

// maskVector fills the words of dst that have 64 bytes of text, and returns how many it filled.
func (s *Set) maskVector(dst Bits, text []byte) int {
	n := len(text) / 64
	if n == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	if cpu.X86.HasAVX512BW {
		maskAVX512(&dst[0], &text[0], n, &s.nibbles, s.high)
	} else {
		maskAVX2(&dst[0], &text[0], n, &s.nibbles, s.high)
	}
	return n
}

//go:noescape
func maskAVX2(dst *uint64, text *byte, words int, nibbles *[16]byte, high uint64)

//go:noescape
func maskAVX512(dst *uint64, text *byte, words int, nibbles *[16]byte, high uint64)
