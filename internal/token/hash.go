package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"strings"
	"sync"
)

// A hash is written as 16 characters of Crockford's base 32, which has no i, l, o or u.
const (
	alphabet = "0123456789abcdefghjkmnpqrstvwxyz"
	hashLen  = 16
)

// A Hasher derives the hash tokens of one thread. It is safe for concurrent use.
type Hasher struct{ states sync.Pool }

type hashState struct {
	mac hash.Hash
	buf [sha256.Size]byte
}

// NewHasher returns the Hasher for a thread under the given key.
func NewHasher(key []byte, thread string) *Hasher {
	derive := hmac.New(sha256.New, key)
	derive.Write([]byte("piighost token\x00" + thread))
	threadKey := derive.Sum(nil)
	return &Hasher{sync.Pool{New: func() any { return &hashState{mac: hmac.New(sha256.New, threadKey)} }}}
}

// Sum returns the hash of value. A JSON number is another value than the equal string.
func (h *Hasher) Sum(value []byte, number bool) [10]byte {
	s := h.states.Get().(*hashState)
	defer h.states.Put(s)
	s.buf[0] = 's'
	if number {
		s.buf[0] = 'n'
	}
	s.mac.Reset()
	s.mac.Write(s.buf[:1])
	s.mac.Write(value)
	sum := [10]byte(s.mac.Sum(s.buf[:0]))
	// Sixteen digits may be a card number, so Find does not take them for a hash.
	if allDigits(appendHash(s.buf[:0], sum)) {
		sum[0] |= 0x80
	}
	return sum
}

func allDigits(text []byte) bool {
	for _, c := range text {
		if !isDigit(c) {
			return false
		}
	}
	return true
}

func appendHash(dst []byte, sum [10]byte) []byte {
	for _, half := range [2][]byte{sum[:5], sum[5:]} {
		bits := uint64(half[0])<<32 | uint64(binary.BigEndian.Uint32(half[1:]))
		for shift := 35; shift >= 0; shift -= 5 {
			dst = append(dst, alphabet[bits>>shift&31])
		}
	}
	return dst
}

// parseHash reads letters and digits of either case as a hash.
func parseHash(text []byte) (sum [10]byte, ok bool) {
	if len(text) != hashLen || allDigits(text) {
		return sum, false
	}
	for half := range 2 {
		var bits uint64
		for _, c := range text[half*8:][:8] {
			digit := strings.IndexByte(alphabet, c|0x20)
			if digit < 0 {
				return sum, false
			}
			bits = bits<<5 | uint64(digit)
		}
		sum[half*5] = byte(bits >> 32)
		binary.BigEndian.PutUint32(sum[half*5+1:], uint32(bits))
	}
	return sum, true
}
