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

// siftVector does what siftPlain does, and reports whether the processor could.
func (t *Trios) siftVector(marks Bits, text []byte) bool {
	if !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VBMI {
		return false
	}
	siftAVX512(&marks[0], &text[0], len(marks), t, &scramble)
	return true
}

//go:noescape
func siftAVX512(marks *uint64, text *byte, words int, t *Trios, scramble *[64]byte)
