package rules

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/piighost/piighost/internal/scan"
)

// The sweep finds the places worth a look without walking the text. Each class
// of bytes becomes a plane, one bit a byte, and a window of 64 bits slides over
// the planes. A pattern such as "digit, dot, digit" is then a few shifts and
// ANDs that test the whole window at once, so timestamps, counters and ordinary
// words cost no branch. x<<n marks the bytes that stand n after one marked in x.
// The patterns only have to let every true value through: the readers decide,
// and they are called in the order of the text.

const (
	// A window answers for stride bytes. It sees behind bytes before them, and three after.
	behind, stride = 13, 48
	// The planes hold a stretch of text that fits the first cache.
	stretch    = 256 * stride
	planeWords = stretch/64 + 2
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
	underscorePlane
	separatorPlane
	signPlane
	openerPlane
	// wordPlane marks the words that the sieve knows, and prefixPlane those that start as a token does.
	wordPlane
	prefixPlane
	planeCount
)

var planeSets = [wordPlane]*scan.Set{
	letterPlane:     letter,
	upperPlane:      upper,
	digitPlane:      digit,
	spacePlane:      spaceByte,
	dashPlane:       dash,
	dotPlane:        scan.NewSet("./"),
	colonPlane:      scan.NewSet(":"),
	underscorePlane: scan.NewSet("_"),
	separatorPlane:  scan.NewSet("=|\t"),  // may follow a key, as a colon may
	signPlane:       scan.NewSet("@<#~$"), // start something by themselves
	openerPlane:     scan.NewSet("+("),    // do so too, but not before a letter
}

type planes [planeCount][planeWords]uint64

// fill marks the stretch of text from base on.
func (p *planes) fill(text []byte, base int, v *sieve) {
	part := text[base:min(base+stretch+64, len(text))]
	words := len(part)/64 + 1
	for i, set := range planeSets {
		set.Mask(p[i][:0], part)
	}
	var last [64 + 8]byte // the sieve reads eight bytes a word, so the text's end is copied
	var carry uint64
	for w := range words {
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
	// One unaligned load in place of the line above makes the sweep a third faster.
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(&p[plane]), i>>3))[:])
}

// marks says which reader to call at which bytes of a window.
type marks struct {
	key, sign, word, prefix, long, quad, colons, joined, code, row uint64
}

// find fills m for the window at bit i of the planes, and returns all its marks.
func (m *marks) find(p *planes, i int) uint64 {
	letter, upper, digit := p.window(letterPlane, i), p.window(upperPlane, i), p.window(digitPlane, i)
	space, dash, dot, colon := p.window(spacePlane, i), p.window(dashPlane, i), p.window(dotPlane, i), p.window(colonPlane, i)
	alnum, joint := letter|digit, dash|dot

	// A key may end in a digit, as in "cvv2", but a time or a pid is no key.
	counted := (digit<<1 | digit<<2&^(letter<<1)) &^ (letter << 2)
	separator := p.window(separatorPlane, i)
	m.key = (colon&^(colon<<1) | separator&^(separator<<1)) &^ counted
	flag := dash & ((dash | space) << 1) & (letter >> 1) & (letter >> 2)
	url := colon & (dot >> 1) & (dot >> 2)
	webTime := colon & (digit << 4) & (dot << 5) & (letter << 6) // 10/Oct/2026:
	m.sign = p.window(signPlane, i) | p.window(openerPlane, i)&^(letter>>1) | flag | url | webTime
	m.word = p.window(wordPlane, i)
	m.prefix = p.window(prefixPlane, i)

	// Twelve letters and digits that mix as no name in a program does: a token, a wallet or base64.
	m.long = (digit&(letter<<1) | upper&(upper<<1)) & run(alnum, 12)

	// The second, third and fourth of short numbers with joints between them.
	second := digit & (joint << 1) & (digit << 2)
	third := second & (second<<2 | second<<3 | second<<4)
	m.quad = second & (third<<2 | third<<3 | third<<4)

	// A time has two colons. An address has two together, or three that follow no year.
	near := colon<<2 | colon<<3
	near = colon & (near | near<<2)
	far := near<<2 | near<<3
	m.colons = colon & (colon<<1 | (far|far<<2)&^(webTime<<6))

	// The last dash of six pairs, or the last dot of three fours with a digit among them.
	pairs := dash & (dash << 3)
	digits := digit<<1 | digit<<2
	m.joined = pairs&(pairs<<6)&(dash<<12) | dot&(dot<<5)&(digits|digits<<2|digits<<5)&(run(alnum, 4)<<1)&^(alnum<<10)

	// Nine capitals and digits, with both among them; or two letters and two
	// digits, as an IBAN starts; or "AB 12".
	both := upper&(digits|digit<<3) | digit&(upper<<1|upper<<6|upper<<8)
	lead := letter&(letter<<1)&^(alnum<<2) | space&(upper<<1)&(upper<<2)&^(alnum<<3)
	m.code = both&run(upper|digit, 9) |
		digit&(digit<<1)&(lead<<2)&(alnum>>2)&((space|dash)>>1|alnum>>1&(alnum>>3))

	// Eleven bytes of digits and single gaps, which do not run into a time or an
	// address. Adding one to a run of bits clears it: so go the digits of "blk_-123".
	underscore := p.window(underscorePlane, i)
	free := digit & (digit + digit&(underscore<<1|underscore<<2&(dash<<1)))
	hour := colon & (digit >> 1)
	check := upper & (free<<1 | free<<2) &^ (alnum >> 1) // a check letter
	gap := (joint | space) & ((free &^ run(digit, 9)) << 1)
	m.row = (free | check) & run(free|check|gap, 11) &^ (hour>>1 | hour>>2 | m.quad>>1 | m.quad>>2 | m.quad>>3)

	return m.key | m.sign | m.word | m.prefix | m.long | m.quad | m.colons | m.joined | m.code | m.row
}

// run marks the bytes that end a run of n marked ones, for n of 4 and from 8 to 12.
func run(x uint64, n uint) uint64 {
	x &= x << 1
	x &= x << 2
	if n == 4 {
		return x
	}
	return x & (x << 4) & (x << (n - 4))
}

func (s *search) sweep() {
	s.breaks = lineBreak.Mask(s.breaks, s.text)
	v := sieves()
	var m marks
	own := uint64(1)<<(behind+stride) - 1 // the first window answers for the text's start too
	for base := 0; base < len(s.text); base += stretch {
		s.planes.fill(s.text, base, v)
		for i := 0; i < min(stretch, len(s.text)-base); i += stride {
			if all := m.find(&s.planes, i) & own; all != 0 {
				s.visit(&m, all, base+i, v)
			}
			own &^= 1<<behind - 1
		}
	}
	if s.on[ruleHostname] || s.on[ruleURL] || s.on[ruleDate] {
		s.sweepOptional()
	}
}

// visit calls the readers for all the marks of the window that starts at base.
func (s *search) visit(m *marks, all uint64, base int, v *sieve) {
	for ; all != 0; all &= all - 1 {
		i, bit := base+bits.TrailingZeros64(all), all&-all
		switch {
		case bit&m.sign != 0:
			s.sign(i)
		case bit&m.key != 0 && !s.isDull(i):
			s.keyed(i)
		case bit&m.word != 0:
			s.word(i, v)
		}
		if bit&(m.prefix|m.long|m.quad|m.colons|m.joined|m.code|m.row) == 0 {
			continue
		}
		if bit&m.prefix != 0 {
			s.token(i)
		}
		read := &s.read
		if bit&m.long != 0 && i >= read.long {
			read.long = s.longWord(i)
		}
		if bit&m.quad != 0 && i >= read.quad {
			read.quad = s.quad(i)
		}
		if bit&m.colons != 0 && i >= read.colons {
			read.colons = s.colons(i)
		}
		if bit&m.joined != 0 {
			s.joinedMAC(i)
		}
		if bit&m.code != 0 && i >= read.code {
			read.code = s.code(i)
		}
		if bit&m.row != 0 && i >= read.row {
			read.row = s.digitRow(i)
		}
		// What the readers of long runs have passed needs no visit.
		others := m.key | m.sign | m.word | m.prefix | m.quad | m.colons | m.joined | m.code
		all &= bit | others | m.long&onwards(read.long-base) | m.row&onwards(read.row-base)
	}
}

// onwards marks the bytes of a window from i on.
func onwards(i int) uint64 { return ^uint64(0) << max(i, 0) }

// sign sends the sign at i to its reader.
func (s *search) sign(i int) {
	switch s.text[i] {
	case '@':
		s.atSign(i)
	case '<':
		s.angle(i)
	case '#':
		if letter.Has(s.at(i-1)) || letter.Has(s.at(i-2)) {
			s.spoken(extent{i, i + 1})
		}
	case '~':
		s.infix(max(i-2, 0))
		s.tilde(i)
	case '$':
		s.passwordHash(i)
	case '+':
		s.plus(i)
	case '(':
		s.paren(i)
	case '-':
		s.flag(i + 1)
	case ':':
		if s.has(i, "://") {
			s.url(i)
		} else if digit.Has(s.at(i - 1)) {
			s.accessLogUser(i)
		} else {
			s.keyed(i)
		}
	}
}

// sweepOptional serves the types that are off by default. It visits every dot and every number.
func (s *search) sweepOptional() {
	s.optional = dotOrDigit.Mask(s.optional, s.text)
	named := 0
	for i := s.optional.Next(0); i >= 0; {
		next := i + 1
		if s.text[i] != '.' {
			next = max(s.anyDate(i), s.skipTo(i, len(s.text), digit))
		} else if i >= named && letter.Has(s.at(i+1)) {
			named = s.dottedName(i)
		}
		i = s.optional.Next(next)
	}
}

var dotOrDigit = scan.NewSet(scan.Digits + ".")
