package rules

import (
	"math/bits"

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
	// Windows are tested a group at a time.
	group = 8
	// The planes hold a stretch of text that fits the first cache.
	stretch    = 256 * stride
	planeWords = stretch/64 + 2
)

// marks says which reader to call at which bytes of each window in a group.
type marks struct {
	key, sign, word, prefix, long, quad, colons, joined, code, row [group]uint64
	// rare joins those from prefix on, and any all of them.
	rare, any [group]uint64
}

// find fills m for window w, at bit i of the planes, and returns all its marks.
// After changing it, run go generate.
func (m *marks) find(p *planes, i, w int) uint64 {
	letter, upper, digit := p.window(letterPlane, i), p.window(upperPlane, i), p.window(digitPlane, i)
	space, dash, dot, colon := p.window(spacePlane, i), p.window(dashPlane, i), p.window(dotPlane, i), p.window(colonPlane, i)
	sigil := p.window(sigilPlane, i)
	alnum, joint := letter|digit, dash|dot

	// A key may end in a digit, as in "cvv2", but a time or a pid is no key.
	counted := (digit<<1 | digit<<2&^(letter<<1)) &^ ((letter | sigil) << 2)
	separator := p.window(separatorPlane, i)
	m.key[w] = (colon&^(colon<<1) | separator&^(separator<<1)) &^ counted
	flag := dash & ((dash | space) << 1) & (letter >> 1) & (letter >> 2)
	url := colon & (dot >> 1) & (dot >> 2)
	webTime := colon & (digit << 4) & (dot << 5) & (letter << 6)         // 10/Oct/2026:
	bracket := p.window(bracketPlane, i) &^ (letter>>1 | (space|dot)>>2) // before an area code or a string
	hash := sigil &^ ((alnum | sigil) << 1) & (alnum >> 1)
	four, plain := run4(digit), alnum|space
	defanged := dot & (alnum << 2) & (alnum >> 2) &^ ((plain | dot) << 1) &^ (plain >> 1)                               // 1[.]2
	port := colon & (colon<<5&(four<<1) | colon<<2&^((plain|colon)<<1)) &^ ((digit | space) >> 1)                       // :5432:x or :*:x
	apart := four & (space >> 1) & ((space | dash) >> 2) & (digit>>3 | space>>3) & (space<<4 | space<<6) & (digit << 9) // a card's group between wide gaps
	m.sign[w] = p.window(signPlane, i) | bracket | hash | flag | url | webTime | defanged | port | apart
	m.word[w] = p.window(wordPlane, i)
	m.prefix[w] = p.window(prefixPlane, i)

	// Twelve letters and digits that mix as no name in a program does: a token, a wallet or base64.
	eight := run8(alnum)
	m.long[w] = (digit&(letter<<1) | upper&(upper<<1)) & eight & (eight << 4)

	// The second, third and fourth of short numbers with joints between them.
	second := digit & (joint << 1) & (digit << 2)
	third := second & (second<<2 | second<<3 | second<<4)
	m.quad[w] = second & (third<<2 | third<<3 | third<<4)

	// A time has two colons. An address has two together, or three that follow no year.
	near := colon<<2 | colon<<3
	near = colon & (near | near<<2)
	far := near<<2 | near<<3
	m.colons[w] = colon & (colon<<1 | (far|far<<2)&^(webTime<<6))

	// The last dash of six pairs, or the last dot of three fours with a digit among them.
	pairs := dash & (dash << 3)
	digits := digit<<1 | digit<<2
	m.joined[w] = pairs&(pairs<<6)&(dash<<12) | dot&(dot<<5)&(digits|digits<<2|digits<<5)&(run4(alnum)<<1)&^(alnum<<10)

	// Nine capitals and digits, with both among them; or two letters and two
	// digits, as an IBAN starts; or "AB 12".
	both := upper&(digits|digit<<3) | digit&(upper<<1|upper<<6|upper<<8)
	lead := letter&(letter<<1)&^(alnum<<2) | space&(upper<<1)&(upper<<2)&^(alnum<<3)
	m.code[w] = both&run9(upper|digit) |
		digit&(digit<<1)&(lead<<2)&(alnum>>2)&((space|dash)>>1|alnum>>1&(alnum>>3))

	// Eleven bytes of digits and single gaps, which do not run into a time or an
	// address. Adding one to a run of bits clears it: so go the digits of "blk_-123".
	free := digit & (digit + digit&(sigil<<1|sigil<<2&(dash<<1)))
	hour := colon & (digit >> 1)
	check := upper & (free<<1 | free<<2) &^ (alnum >> 1) // a check letter
	gap := (joint | space) & ((free &^ run9(digit)) << 1)
	row, quad := run8(free|check|gap), m.quad[w]
	m.row[w] = (free | check) & row & (row << 3) &^ (hour>>1 | hour>>2 | quad>>1 | quad>>2 | quad>>3)

	m.rare[w] = m.prefix[w] | m.long[w] | m.quad[w] | m.colons[w] | m.joined[w] | m.code[w] | m.row[w]
	m.any[w] = m.key[w] | m.sign[w] | m.word[w] | m.rare[w]
	return m.any[w]
}

// run4, run8 and run9 mark the bytes that end so many marked ones in a row.
func run4(x uint64) uint64 { x = x & (x << 1); return x & (x << 2) }
func run8(x uint64) uint64 { x = run4(x); return x & (x << 4) }
func run9(x uint64) uint64 { return x & (run8(x) << 1) }

func (s *search) sweep() {
	s.breaks = lineBreak.Mask(s.breaks, s.text)
	v := sieves()
	for base := 0; base < len(s.text); base += stretch {
		s.planes.fill(s.text, base, v)
		size := min(stretch, len(s.text)-base)
		for i := 0; i < size; i += group * stride {
			windows := min(group, (size-i+stride-1)/stride)
			for marked := s.marks.findGroup(&s.planes, i, windows); marked != 0; marked &= marked - 1 {
				w := bits.TrailingZeros8(marked) % group
				s.visit(w, base+i+w*stride, v)
			}
		}
	}
	if s.on[ruleHostname] || s.on[ruleURL] || s.on[ruleDate] {
		s.sweepOptional()
	}
}

// findGroup fills m for so many windows from bit i on, and returns a bit for each that has marks.
func (m *marks) findGroup(p *planes, i, windows int) (marked uint8) {
	if wide {
		return findWide(m, p.at(0, i)) & uint8(1<<windows-1)
	}
	for w := range windows {
		marked |= uint8(toInt(m.find(p, i+w*stride, w) != 0)) << w
	}
	return marked
}

// visit calls the readers for the marks that window w answers for. It starts at base.
func (s *search) visit(w, base int, v *sieve) {
	m, read := &s.marks, &s.read
	all := m.any[w] &^ onwards(behind+stride)
	if base > 0 {
		all &= onwards(behind)
	}
	for ; all != 0; all &= all - 1 {
		i, bit := base+bits.TrailingZeros64(all), all&-all
		switch {
		case bit&m.sign[w] != 0:
			s.sign(i)
		case bit&m.key[w] != 0 && !s.isDull(i):
			s.keyed(i)
		case bit&m.word[w] != 0:
			s.word(i, v)
		}
		if bit&m.rare[w] == 0 {
			continue
		}
		if bit&m.prefix[w] != 0 && v.prefixes.has(markHash(head(s.text[i:]))) != 0 {
			s.token(i)
		}
		if bit&m.long[w] != 0 && i >= read.long {
			read.long = s.longWord(i)
		}
		if bit&m.quad[w] != 0 && i >= read.quad {
			read.quad = s.quad(i)
		}
		if bit&m.colons[w] != 0 && i >= read.colons {
			read.colons = s.colons(i)
		}
		if bit&m.joined[w] != 0 {
			s.joinedMAC(i)
		}
		if bit&m.code[w] != 0 && i >= read.code {
			read.code = s.code(i)
		}
		if bit&m.row[w] != 0 && i >= read.row {
			read.row = s.digitRow(i)
		}
		// What the readers of long runs have passed needs no visit.
		others := m.any[w]&^m.rare[w] | m.prefix[w] | m.quad[w] | m.colons[w] | m.joined[w] | m.code[w] | m.word[w]
		all &= bit | others | m.long[w]&onwards(read.long-base) | m.row[w]&onwards(read.row-base)
	}
}

// onwards marks the bytes of a window from i on.
func onwards(i int) uint64 { return ^uint64(0) << max(i, 0) }

// sign sends the sign at i to its reader.
func (s *search) sign(i int) {
	switch s.text[i] {
	case '@':
		s.defanged(i)
		s.atSign(i)
	case '<':
		s.angle(i)
	case '.':
		s.defanged(i)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		s.groupsApart(i)
	case '#':
		if s.has(i, "#033[") { // as rsyslog writes an escape
			s.disguised = append(s.disguised, i)
		}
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
		} else if digit.Has(s.at(i-1)) || s.at(i-1) == '*' {
			s.accessLogUser(i)
			s.pgpass(i)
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
