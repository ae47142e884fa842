package rules

import (
	"bytes"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate/rules/ident"
)

var codeByte = scan.NewSet(scan.Upper + scan.Digits)

// startsNumber reports whether a value may start at i, which is not inside a
// word, an id or a decimal fraction.
func (s *search) startsNumber(i int) bool {
	switch before := s.at(i - 1); before {
	case '.', '-':
		return !digit.Has(s.at(i-2)) && (before == '.' || s.at(i-2) != '_' && !s.inUUID(i))
	case '_', '$', '%':
		return false
	default:
		return !alnum.Has(before)
	}
}

// inUUID reports whether hex digits and a dash stand before i.
func (s *search) inUUID(i int) bool {
	start := s.back(i-1, hex)
	return i-1-start >= 4 && !letter.Has(s.at(start-1))
}

// digitRow looks for cards, phones and ids in the row of digit groups that has
// its eleventh byte or a later one at i. It returns how far it read.
func (s *search) digitRow(i int) int {
	start := i - 10
	for limit := max(i-40, 0); start > limit && (digit.Has(s.text[start-1]) || isGap(s.text[start-1]) && digit.Has(s.at(start-2))); {
		start--
	}
	s.afterOtherScript(s.skipTo(start, i, gapByte))
	for at := s.skipTo(start, i, gapByte); ; {
		end := s.skipTo(at, len(s.text), digit)
		if end-at == 12 && s.at(end) == '.' {
			s.paddedAddress(at, end)
		}
		// A value starts after a space or a slash, and has eleven bytes or more.
		long := codeByte.Has(s.at(at+10)) || isGap(s.at(at+10)) && digit.Has(s.at(at+11))
		if long && (at-start < 2 || oneOf(s.at(at-1), " /")) {
			end = max(end, s.numberAt(at, end))
		}
		if !isGap(s.at(end)) || !digit.Has(s.at(end+1)) {
			return max(end, i+1)
		}
		at = end + 1
	}
}

// afterOtherScript reads the number at i if a cue in a script that the sieve does not know stands before it.
func (s *search) afterOtherScript(i int) {
	end := i - toInt(s.at(i-1) == ' ')
	if s.at(end-1) < utf8.RuneSelf {
		return
	}
	for _, particle := range [...]string{"是", "为", "は", "는"} {
		end -= len(particle) * toInt(s.follows(end, particle))
	}
	if m := cue.Ending(s.text[:end]); m.Kind.Numbered() {
		s.readValue(m.Kind, s.valueAt(value{key: s.text[m.Start:end], lead: m.Start, spoken: true}, i))
	}
}

var gapByte = scan.NewSet(" .-/")

func isGap(c byte) bool { return gapByte.Has(c) }

// numberAt adds the card, id or phone whose first group of digits is from start up to first. It returns how far it read, or 0.
func (s *search) numberAt(start, first int) int {
	size := first - start
	counter := size > 8 && size < 13 || size > 4 && s.at(first) == '.'
	if size == 6 && s.at(first) == ' ' && s.skip(first+1, digit) == first+7 {
		return first + 7 // a date and a time, as in "081110 083328"
	}
	if stamp := first + len("/101530"); size == 4 && s.at(first) == '/' && oneOf(s.at(start-1), "[:") &&
		oneOf(s.at(stamp), ".:") && alnum.Has(s.at(stamp+1)) {
		return stamp // the same in Chromium's "[0701/101530:ERROR"
	}
	minutes := size < 3 && s.at(start-1) == ':' && digit.Has(s.at(start-2))
	if counter || minutes || !s.startsNumber(start) {
		return 0
	}
	text := s.text
	for _, end := range [...]int{start + len("536-41-8274"), start + len("415-555-0173")} {
		if s.startsWord(end) {
			text = text[:end]
		}
	}
	rule := ruleCard
	end, name, ok := s.card(start, first)
	if !ok {
		rule = ruleNationalID
		end, name, ok = ident.NationalIDAt(text, start)
	}
	if !ok && size <= 5 {
		rule, name = rulePhone, table[rulePhone].name
		if end, ok = ident.Phone(text, start); !ok {
			end, ok = start+len("415 555 0173"), s.isHintedPhone(start)
		}
	}
	if !ok || s.afterMachineKey(start) {
		return 0
	}
	s.addAs(rule, name, start, end)
	return end
}

// startsWord reports whether a capitalised word starts at i. Text out of a PDF has such labels right after a number.
func (s *search) startsWord(i int) bool {
	return upper.Has(s.at(i)) && s.skipTo(i+1, i+4, lower) == i+4
}

// isHintedPhone reports whether groups that columns of figures have too stand at i, as in "find me at 415 555 0173".
func (s *search) isHintedPhone(i int) bool {
	return s.follows(i, " at ") && s.text[i] != '1' && s.at(i+3) == ' ' && s.at(i+7) == ' ' &&
		s.skip(i, digit) == i+3 && s.skip(i+4, digit) == i+7 && s.skip(i+8, digit) == i+12
}

// afterMachineKey reports whether the word before i, such as "trace_id" or "order", says that the number is nobody's.
func (s *search) afterMachineKey(i int) bool {
	w := s.wordBefore(i)
	for range 2 {
		word := s.of(w)
		if is(word, machineKey) {
			return cue.OfKey(s.text[s.lineStart(w.end, 40):w.end]) == cue.None
		}
		if !s.has(w.start, "id") && !s.has(w.start, "n") || len(word) > 6 {
			break
		}
		w = s.wordBefore(w.start)
	}
	return false
}

// card returns the end of the card number whose first group is from start up to first.
func (s *search) card(start, first int) (end int, name string, ok bool) {
	size := first - start
	if size >= 13 && size <= 19 {
		name, ok = ident.Card(s.text[start:first])
		goesOn := identByte.Has(s.at(first)) && !s.startsWord(first) || oneOf(s.at(first), ".-") && digit.Has(s.at(first+1))
		negative := s.at(start-1) == '-' && !s.follows(start, "card-")
		return first, name, ok && !goesOn && !negative && (size <= 16 || !s.isLongID(start))
	}
	gap := s.at(first)
	if size != 4 && size != 6 || !oneOf(gap, " .-") || s.skipTo(first+1, first+5, digit) < first+5 || s.inDump(start) {
		return 0, "", false
	}
	// Groups may go on after the number, so each length that ends a group is tried. The usual ones win.
	var digits [19]byte
	n := copy(digits[:], s.text[start:first])
	for at := first; s.at(at) == gap; {
		next := s.skipTo(at+1, at+16, digit)
		size := next - at - 1
		if size == 0 || n+size > len(digits) || size < 4 && n < 12 {
			break
		}
		n += copy(digits[n:], s.text[at+1:next])
		goesOn := gap != ' ' && s.at(next) == gap && alnum.Has(s.at(next+1))
		better := !ok || n == 16 || s.at(next) != '/' && s.at(next) != gap
		if issuer, valid := ident.Card(digits[:n]); valid && better && !goesOn {
			end, name, ok = next, issuer, true
		}
		if at = next; size < 4 {
			break
		}
	}
	return end, name, ok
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

// code looks at the word of letters and digits around i for an IBAN or a national id. It returns how far it read.
func (s *search) code(i int) int {
	start, next := s.back(i, alnum), s.skipTo(i, len(s.text), alnum)
	if i-start == 1 && s.at(start-1) == ' ' && start >= 3 { // "AB 12"
		start -= 3
	}
	if i-start >= reach || s.at(start-1) == '_' {
		return next
	}
	s.afterOtherScript(start)
	if s.has(start, "iban") {
		start += len("iban")
	}
	if letter.Has(s.at(start)) {
		text := s.text
		if label := s.back(next, lower) - 1; label > start+14 && s.startsWord(label) {
			text = text[:label]
		}
		if end, ok := ident.IBAN(text, start); ok {
			s.add(ruleIBAN, start, end)
			return end
		}
	}
	if !codeByte.Has(s.at(start)) || !s.startsNumber(start) {
		return next
	}
	if end, name, ok := ident.NationalIDAt(s.text, start); ok && !s.afterMachineKey(start) {
		s.addAs(ruleNationalID, name, start, end)
		return max(end, next)
	}
	return next
}

// plus looks at the plus sign at i: a phone number, the middle of a Nordic id, or a gap in a number within a URL.
func (s *search) plus(i int) {
	if alnum.Has(s.at(i-1)) && (digit.Has(s.at(i-1)) || digit.Has(s.at(i+1))) && s.inQuery(i) {
		s.pluses = append(s.pluses, i)
	}
	if !digit.Has(s.at(i+1+toInt(s.at(i+1) == ' '))) || letter.Has(s.at(i+2)) {
		return
	}
	if start := s.back(i, digit); i-start == 6 && s.startsNumber(start) {
		s.numberAt(start, i)
	} else if start == i && (!alnum.Has(s.at(i-1)) || cue.Ending(s.text[:i]).Kind == cue.Phone) {
		s.phone(i)
	}
}

func (s *search) phone(i int) {
	if end, ok := ident.Phone(s.text, i); ok && !s.afterMachineKey(i) {
		s.add(rulePhone, i, end)
		s.read.row = max(s.read.row, end)
	}
}

// paren looks at the opening bracket at i: an area code, or a call whose argument is a string.
func (s *search) paren(i int) {
	switch next := s.at(i + 1); {
	case quoteMark.Has(next):
		s.call(i)
	case next != '+' && (!digit.Has(s.at(i+2)) || s.at(s.skipTo(i+1, i+7, digit)) != ')'):
	case alnum.Has(s.at(i-1)) && !oneOf(s.at(i-1), "18"):
	default:
		// A trunk digit may come first, as in "1 (415) 555-0173".
		if trunk := s.back(i, spaceByte) - 1; oneOf(s.at(trunk), "18") && i-trunk <= 2 && !alnum.Has(s.at(trunk-1)) {
			s.phone(trunk)
		}
		s.phone(i)
	}
}
