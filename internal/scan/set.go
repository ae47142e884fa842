// Package scan turns text into bitmaps, one bit a byte, so that the lanes jump
// from candidate to candidate and never walk the text byte by byte.
package scan

import (
	"math/bits"
	"slices"
)

// A Set is a set of bytes: any of the ASCII ones, and all or none of the rest.
type Set struct {
	// Bit h of nibbles[l] is set when the byte h<<4|l is in the set. This is
	// the form that a vector shuffle looks up.
	nibbles [16]byte
	high    uint64 // all ones if bytes from 0x80 up are in the set
	table   [256]byte
}

// Common members of sets.
const (
	Digits = "0123456789"
	Upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Lower  = "abcdefghijklmnopqrstuvwxyz"
	// High stands for all bytes from 0x80 up.
	High = "\x80"
)

// NewSet returns the set of the bytes in members.
func NewSet(members string) *Set {
	s := new(Set)
	for _, c := range []byte(members) {
		s.Add(c)
	}
	return s
}

// Add puts c in the set. One byte from 0x80 up brings all the others with it.
func (s *Set) Add(c byte) {
	switch {
	case c < 0x80:
		s.nibbles[c&15] |= 1 << (c >> 4)
		s.table[c] = 1
	case s.high == 0:
		s.high = ^uint64(0)
		for c := 0x80; c < 0x100; c++ {
			s.table[c] = 1
		}
	}
}

// Has reports whether c is in the set.
func (s *Set) Has(c byte) bool { return s.table[c] != 0 }

// Mask marks the bytes of text that are in the set, reusing dst's memory. The
// result has len(text)/64+1 words, so the bit at len(text) exists and is clear.
func (s *Set) Mask(dst Bits, text []byte) Bits {
	n := len(text)/64 + 1
	dst = slices.Grow(dst[:0], n)[:n]
	done := s.maskVector(dst, text)
	s.maskPlain(dst[done:], text[done*64:])
	return dst
}

func (s *Set) maskPlain(dst Bits, text []byte) {
	for i := range dst {
		var m uint64
		for j, c := range text[i*64 : min(i*64+64, len(text))] {
			m |= uint64(s.table[c]) << (j & 63)
		}
		dst[i] = m
	}
}

// Bits holds one bit for each byte of a text: byte i is bit i%64 of word i/64.
type Bits []uint64

// Blank returns a clear bitmap of the size that Mask gives for text, reusing dst's memory.
func Blank(dst Bits, text []byte) Bits {
	n := len(text)/64 + 1
	dst = slices.Grow(dst[:0], n)[:n]
	clear(dst)
	return dst
}

// Has reports whether bit i is set.
func (b Bits) Has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// Set sets bit i.
func (b Bits) Set(i int) { b[i>>6] |= 1 << (i & 63) }

// Clear clears bit i.
func (b Bits) Clear(i int) { b[i>>6] &^= 1 << (i & 63) }

// SetRange sets the bits from start up to end.
func (b Bits) SetRange(start, end int) {
	for ; start < end; start = start | 63 + 1 {
		b[start>>6] |= ^uint64(0) >> (64 - min(end-start, 64)) << (start & 63)
	}
}

// ClearRange clears the bits from start up to end.
func (b Bits) ClearRange(start, end int) {
	for ; start>>6 < end>>6; start = start&^63 + 64 {
		b[start>>6] &= 1<<(start&63) - 1
	}
	b[end>>6] &^= 1<<(end&63) - 1<<(start&63)
}

// Next returns the first set bit from i on, or -1.
func (b Bits) Next(i int) int {
	for w := i >> 6; w < len(b); w++ {
		if m := b[w] >> (i & 63); m != 0 {
			return i + bits.TrailingZeros64(m)
		}
		i = (w + 1) << 6
	}
	return -1
}
