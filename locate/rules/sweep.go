package rules

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/piighost/piighost/internal/scan"
)

// The sweep finds the places worth a look without walking the text. Each class
// of bytes becomes a bitmap, one bit a byte. A pattern such as "digit, dot,
// digit" is then a few shifts and ANDs that test 64 places at once, so
// timestamps, counters and ordinary words cost no branch. Words are sifted by a
// hash of their first bytes, also without a branch. The patterns only need to
// let every true value through: the readers they call decide.

type bitmaps struct {
	letter, upper, digit, high scan.Bits
	space, joint, colon        scan.Bits
	separator, sign            scan.Bits
	sifted                     []int32
}

var (
	highByte  = scan.NewSet(scan.High)
	spaceByte = scan.NewSet(" ")
	jointByte = scan.NewSet(".-/")
	colonByte = scan.NewSet(":")
	// separatorByte may follow a key, as a colon may.
	separatorByte = scan.NewSet("=|\t#")
	// signByte starts something by itself.
	signByte = scan.NewSet("@<+(")
)

// A trail remembers a bitmap's previous word, so that a shift can carry.
type trail struct{ now, last uint64 }

func (t *trail) next(word uint64) { t.last, t.now = t.now, word }

// ago marks the bytes that stand n after a marked one.
func (t *trail) ago(n uint) uint64 { return t.now<<n | t.last>>(64-n) }

// soon marks, in word w, the bytes that stand n before a marked one.
func soon(b scan.Bits, w int, n uint) uint64 { return b[w]>>n | b[w+1]<<(64-n) }

// place returns the place of the first mark in word w.
func place(w int, marks uint64) int { return w<<6 | bits.TrailingZeros64(marks) }

func (s *search) sweep() {
	// Each bitmap gets a spare word, so that soon can always look ahead.
	mask := func(dst *scan.Bits, set *scan.Set) { *dst = append(set.Mask(*dst, s.text), 0) }
	mask(&s.letter, letter)
	mask(&s.upper, upper)
	mask(&s.digit, digit)
	mask(&s.high, highByte)
	mask(&s.space, spaceByte)
	mask(&s.joint, jointByte)
	mask(&s.colon, colonByte)
	mask(&s.separator, separatorByte)
	mask(&s.sign, signByte)

	s.sweepKeys()
	s.sweepWords()
	s.sweepLongWords()
	s.sweepAddresses()
	s.sweepNumbers()
	if s.on[ruleHostname] || s.on[ruleURL] || s.on[ruleDate] {
		s.sweepOptional()
	}
}

// spend takes the digits of a value out of the sweeps to come.
func (s *search) spend(start, end int) {
	marks := uint64(1)<<(end-start) - 1
	s.digit[start>>6] &^= marks << (start & 63)
	s.digit[start>>6+1] &^= marks >> (64 - start&63)
}

// sweepKeys visits the separators that may follow a key, the signs, and the dashes that start a flag.
func (s *search) sweepKeys() {
	var letter, digit, colon, joint, space trail
	for w := range len(s.letter) - 1 {
		space.next(s.space[w])
		letter.next(s.letter[w])
		digit.next(s.digit[w])
		colon.next(s.colon[w])
		joint.next(s.joint[w])
		// A key may end in a digit, as in "cvv2", but a time or a pid is no key.
		counted := (digit.ago(1) | digit.ago(2)&^letter.ago(1)) &^ (letter.ago(2) | letter.ago(3)&^digit.ago(1)) &^ soon(s.joint, w, 1)
		single := colon.now &^ colon.ago(1) &^ soon(s.colon, w, 1)
		flag := joint.now & (joint.ago(1) | space.ago(1)) & soon(s.letter, w, 1) & soon(s.letter, w, 2) &^ colon.ago(2)
		webTime := colon.now & joint.ago(5) & joint.ago(9) & letter.ago(6) // 10/Oct/2026:
		for m := (single|s.separator[w])&^counted | s.sign[w] | flag | webTime; m != 0; m &= m - 1 {
			s.mark(place(w, m))
		}
	}
}

// mark sends the punctuation at i to its reader.
func (s *search) mark(i int) {
	switch next := s.at(i + 1); s.text[i] {
	case '@':
		s.atSign(i)
	case '<':
		s.angle(i)
	case '+':
		s.plus(i)
	case '(':
		s.paren(i)
	case '-':
		s.flag(i + 1)
	case '.', '/':
	default:
		if next == '/' && s.has(i, "://") {
			s.url(i)
		} else if s.at(i-5) == '/' && digit.Has(s.at(i-4)) {
			s.accessLogUser(i)
		} else {
			s.keyed(i)
		}
	}
}

// sweepWords visits the words that start a token or belong to a cue.
func (s *search) sweepWords() {
	// The sieve reads eight bytes a word, so the text's end goes through a copy.
	var tail [16]byte
	edge := max(len(s.text)-8, 0)
	copy(tail[:], s.text[edge:])
	sieve := sieves()
	var letter, digit trail
	for from := 0; from < len(s.letter)-1; from += 64 {
		sifted, n := slices.Grow(s.sifted[:0], 64*64+1)[:64*64+1], 0
		for w := from; w < min(from+64, len(s.letter)-1); w++ {
			letter.next(s.letter[w])
			digit.next(s.digit[w])
			inside, beyond := letter.now|s.high[w], s.letter[w+1]|s.high[w+1]
			for m := letter.now &^ letter.ago(1); m != 0; m &= m - 1 {
				bit := uint(bits.TrailingZeros64(m))
				i := w<<6 | int(bit)
				head := tail[max(i-edge, 0)&7:]
				if i < edge {
					head = s.text[i:]
				}
				size := bits.TrailingZeros64(^(inside>>(bit&63) | beyond<<1<<(^bit&63)) | 1<<8)
				sifted[n] = int32(i - from<<6)
				n += sieve.passes(binary.LittleEndian.Uint64(head), size)
			}
		}
		s.sifted = sifted
		for _, i := range sifted[:n] {
			s.word(from<<6+int(i), sieve)
		}
	}
}

// sweepLongWords visits runs of twelve or more letters and digits that mix
// them as no name in a program does: tokens, wallets and base64.
func (s *search) sweepLongWords() {
	var letter, upper, run1, run2, run4 trail
	done := 0
	for w := range len(s.letter) - 1 {
		letter.next(s.letter[w])
		upper.next(s.upper[w])
		run1.next(letter.now | s.digit[w])
		run2.next(run1.now & run1.ago(1))
		run4.next(run2.now & run2.ago(2))
		mixed := s.digit[w]&letter.ago(1) | upper.now&upper.ago(1)
		for m := mixed & run4.now & run4.ago(4) & run4.ago(8); m != 0; m &= m - 1 {
			if i := place(w, m); i >= done {
				done = s.longWord(i)
			}
		}
	}
}

// sweepAddresses visits what may be an IP or a MAC address.
func (s *search) sweepAddresses() {
	var digit, joint, colon, second, third, colons2, colons3 trail
	doneQuad, doneColons, doneMAC := 0, 0, 0
	for w := range len(s.letter) - 1 {
		digit.next(s.digit[w])
		joint.next(s.joint[w])
		colon.next(s.colon[w])

		// The second, third and fourth of short numbers with joints between them.
		second.next(digit.now & joint.ago(1) & digit.ago(2))
		third.next(second.now & (second.ago(2) | second.ago(3) | second.ago(4)))
		fourth := second.now & (third.ago(2) | third.ago(3) | third.ago(4))

		// A time has two colons, or three in a web server's log. An address has four, or two together.
		colons2.next(colon.now & (colon.ago(2) | colon.ago(3) | colon.ago(4) | colon.ago(5)))
		colons3.next(colon.now & (colons2.ago(2) | colons2.ago(3) | colons2.ago(4) | colons2.ago(5)))
		colons := colon.now & (colons3.ago(2) | colons3.ago(3) | colons3.ago(4) | colons3.ago(5) | colon.ago(1))

		// The last joint of six pairs, or of three fours with a digit among them.
		fours := joint.ago(5) & (digit.ago(1) | digit.ago(2) | digit.ago(3) | digit.ago(4) | digit.ago(6) | digit.ago(7)) &^ joint.ago(3)
		joined := joint.now & (joint.ago(3)&joint.ago(6)&joint.ago(9)&joint.ago(12) | fours)

		for m := fourth | colons | joined; m != 0; m &= m - 1 {
			switch i, first := place(w, m), m&-m; {
			case first&fourth != 0 && i >= doneQuad:
				doneQuad = s.quad(i)
			case first&colons != 0 && i >= doneColons:
				doneColons = s.colons(i)
			case first&joined != 0 && i >= doneMAC:
				doneMAC = s.joinedMAC(i)
			}
		}
	}
}

// sweepNumbers visits rows of digits long enough for a phone, a card or an id,
// and codes of capitals and digits.
func (s *search) sweepNumbers() {
	var digit, upper, alnum, space, row1, row2, row4, code1, code2, code4 trail
	doneRow, doneCode := 0, 0
	for w := range len(s.letter) - 1 {
		digit.next(s.digit[w])
		upper.next(s.upper[w])
		space.next(s.space[w])
		alnum.next(s.letter[w] | digit.now)

		// Eleven bytes of digits and single gaps, which do not run into a time.
		row1.next(digit.now | (s.joint[w]|space.now)&digit.ago(1))
		row2.next(row1.now & row1.ago(1))
		row4.next(row2.now & row2.ago(2))
		hour := soon(s.colon, w, 1)&soon(s.digit, w, 2) | soon(s.colon, w, 2)&soon(s.digit, w, 3)
		row := digit.now & row4.now & row4.ago(4) & row4.ago(7) &^ hour

		// Nine capitals and digits, with both among them; or a word of two
		// letters and two digits, as an IBAN starts; or "AB 12 34".
		code1.next(upper.now | digit.now)
		code2.next(code1.now & code1.ago(1))
		code4.next(code2.now & code2.ago(2))
		both := upper.now&(digit.ago(1)|digit.ago(2)|digit.ago(3)) | digit.now&(upper.ago(1)|upper.ago(6)|upper.ago(8))
		pair := digit.now & digit.ago(1)
		code := both&code4.now&code4.ago(4)&code1.ago(8) |
			pair&alnum.ago(2)&alnum.ago(3)&^digit.ago(2)&^digit.ago(3)&^alnum.ago(4) |
			pair&space.ago(2)&upper.ago(3)&upper.ago(4)&^alnum.ago(5)

		for m := row | code; m != 0; m &= m - 1 {
			switch i, first := place(w, m), m&-m; {
			case first&code != 0 && i >= doneCode:
				doneCode = s.code(i)
			case first&row != 0 && i >= doneRow:
				doneRow = s.digitRow(i)
			}
		}
	}
}

// sweepOptional serves the types that are off by default. It visits every dot
// before a letter and every number.
func (s *search) sweepOptional() {
	var digit trail
	doneName, doneDate := 0, 0
	for w := range len(s.letter) - 1 {
		digit.next(s.digit[w])
		dots := s.joint[w] & soon(s.letter, w, 1)
		for m := dots | digit.now&^digit.ago(1); m != 0; m &= m - 1 {
			switch i, first := place(w, m), m&-m; {
			case first&dots != 0 && i >= doneName && s.text[i] == '.':
				doneName = s.dottedName(i)
			case first&dots == 0 && i >= doneDate && s.on[ruleDate]:
				doneDate = s.anyDate(i)
			}
		}
	}
}
