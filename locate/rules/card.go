package rules

import (
	"bytes"

	"github.com/piighost/piighost/locate/rules/ident"
)

// card returns the end of the card number whose first group is from start up to first.
func (s *search) card(start, first int) (end int, name string, ok bool) {
	size := first - start
	if size >= 13 && size <= 19 {
		name, ok = ident.Card(s.text[start:first])
		goesOn := identByte.Has(s.at(first)) && !s.startsWord(first) || oneOf(s.at(first), ".-") && digit.Has(s.at(first+1)) && !s.isExpiry(first+1)
		negative := s.at(start-1) == '-' && !s.follows(start, "card-")
		return first, name, ok && !goesOn && !negative && (size <= 16 || !s.isLongID(start))
	}
	second := s.skipTo(first, first+3, gapByte)
	gap := string(s.text[first:second])
	if size != 4 && size != 6 || !isCardGap(gap) || s.skipTo(second, second+4, digit) < second+4 || s.inDump(start) {
		return 0, "", false
	}
	// Groups may go on after the number, so each length that ends a group is tried. The usual ones win.
	var digits [19]byte
	n := copy(digits[:], s.text[start:first])
	for at := first; s.has(at, gap); {
		at += len(gap)
		next := s.skipTo(at, at+15, digit)
		size := next - at
		if size == 0 || n+size > len(digits) || size < 4 && n < 12 {
			break
		}
		n += copy(digits[n:], s.text[at:next])
		goesOn := gap[0] != ' ' && s.has(next, gap) && alnum.Has(s.at(next+1)) && !s.isExpiry(next+1)
		better := !ok || n == 16 || s.at(next) != '/' && !s.has(next, gap)
		if issuer, valid := ident.Card(digits[:n]); valid && better && !goesOn {
			end, name, ok = next, issuer, true
		}
		if at = next; size < 4 {
			break
		}
	}
	return end, name, ok
}

func isCardGap(gap string) bool {
	return gap == " " || gap == "-" || gap == "." || gap == "  " || gap == " - "
}

// isExpiry reports whether a month and a slash stand at i, as in "08/29".
func (s *search) isExpiry(i int) bool { return s.skip(i, digit) == i+2 && s.at(i+2) == '/' }

// groupsApart looks for a card or an IBAN with wide gaps, given the last digit of a group after the first.
func (s *search) groupsApart(i int) {
	first := s.back(s.back(i, digit), gapByte)
	start := s.back(first, digit)
	inTable := func(i int) bool { return digit.Has(s.at(i)) }
	if end, name, ok := s.card(start, first); ok && s.startsNumber(start) && !s.afterMachineKey(start) &&
		(!inTable(s.back(start, spaceByte)-1) || !inTable(s.skip(end, spaceByte))) {
		s.addAs(ruleCard, name, start, end)
	}
	for range 2 { // the bank's code may be letters
		start = s.back(s.back(start, spaceByte), alnum)
		if end, ok := ident.IBAN(s.text, start); ok {
			s.add(ruleIBAN, start, end)
		}
	}
}

// isLongID reports whether the long number at i is more likely a 64-bit id, of
// which one in a hundred passes for a card. Only UnionPay issues many so long.
func (s *search) isLongID(i int) bool {
	if s.follows(s.wordBefore(i).end, "_id") || s.follows(s.wordBefore(i).end, " id") {
		return true
	}
	line := bytes.ToLower(s.text[s.lineStart(i, reach):i])
	ofMoney := bytes.Contains(line, []byte("pay")) || bytes.Contains(line, []byte("card")) || bytes.Contains(line, []byte("charg"))
	return !ofMoney && !s.has(i, "62") && (s.isLogLine(i) || oneOf(s.at(i-1), "=/#"))
}

// inDump reports whether groups of four stand on both sides of the four groups at i, as in a table of codes.
func (s *search) inDump(i int) bool {
	group := func(i int) bool { return s.at(i-1) == ' ' && s.skip(i, hex) == i+4 }
	return i >= 10 && group(i-5) && group(i-10) && group(i+20) && (len(s.found) == 0 || s.found[len(s.found)-1].End != i-1)
}
