package rules

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/piighost/piighost/internal/scan"
)

// The planes. Those before wordPlane mark the bytes of a set.
const (
	letterPlane = iota
	upperPlane
	digitPlane
	spacePlane
	dashPlane
	dotPlane
	colonPlane
	sigilPlane
	separatorPlane
	signPlane
	bracketPlane
	// wordPlane marks the words that the sieve knows, and prefixPlane those that start as a token does.
	wordPlane
	prefixPlane
	planeCount
)

var planeSets = [wordPlane]*scan.Set{
	letterPlane:    letter,
	upperPlane:     upper,
	digitPlane:     digit,
	spacePlane:     spaceByte,
	dashPlane:      dash,
	dotPlane:       scan.NewSet("./"),
	colonPlane:     scan.NewSet(":"),
	sigilPlane:     scan.NewSet("_$"),
	separatorPlane: scan.NewSet("=|\t"),  // may follow a key, as a colon may
	signPlane:      scan.NewSet("@<#~+"), // start something by themselves
	bracketPlane:   scan.NewSet("("),
}

type planes [planeCount][planeWords]uint64

// fill marks the stretch of text from base on.
func (p *planes) fill(text []byte, base int, v *sieve) {
	part := text[base:min(base+stretch+64, len(text))]
	words := len(part)/64 + 1
	done := 0
	var carry uint64
	if n := min(len(part), len(text)-base-64) / 64; wide && n > 0 {
		fillWide(p, &part[0], n, &v.wide)
		done, carry = n, (p[letterPlane][n-1]|p[digitPlane][n-1])>>63
	}
	for i, set := range planeSets {
		set.Mask(p[i][done:done], part[done*64:])
	}
	var last [64 + 8]byte // the sieve reads eight bytes a word, so the text's end is copied
	for w := done; w < words; w++ {
		block := &last
		if rest := text[base+w<<6:]; len(rest) >= len(last) {
			block = (*[len(last)]byte)(rest)
		} else {
			clear(last[copy(last[:], rest):])
		}
		alnum := p[letterPlane][w] | p[digitPlane][w]
		known, prefixes := v.sift(block, p[letterPlane][w]&^(alnum<<1|carry))
		// No token has a space in its first nine bytes.
		spaces := p[spacePlane][w] | p[spacePlane][w]>>1
		spaces |= spaces >> 2
		p[wordPlane][w], p[prefixPlane][w] = known, prefixes&^((spaces|spaces>>4)>>1)
		carry = alnum >> 63
	}
	for i := range planeCount * toInt(words < planeWords) {
		p[i][words] = 0
	}
}

// window returns a plane's 64 bits from bit i on, which is a multiple of 8 within the stretch.
func (p *planes) window(plane, i int) uint64 {
	if cpu.IsBigEndian {
		return p[plane][i>>6]>>(i&63) | p[plane][i>>6+1]<<(64-i&63)
	}
	// One unaligned load does the same.
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(p.at(plane, i)))[:])
}

func (p *planes) at(plane, i int) *byte { return (*byte)(unsafe.Add(unsafe.Pointer(&p[plane]), i>>3)) }
