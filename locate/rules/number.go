package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate/rules/ident"
)

var codeByte = scan.NewSet(scan.Upper + scan.Digits)

// startsNumber reports whether a value may start at i, which is not inside a
// word, an id or a decimal fraction.
func (s *search) startsNumber(i int) bool {
	switch before := s.at(i - 1); before {
	case '.':
		return !digit.Has(s.at(i-2)) && !oneOf(s.at(i-2), " =:(-")
	case '-':
		return !digit.Has(s.at(i-2)) && s.at(i-2) != '_' && !s.inUUID(i)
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
		if long && at >= s.read.iban && (at-start < 2 || oneOf(s.at(at-1), " /")) {
			end = max(end, s.numberAt(at, end))
		}
		if !isGap(s.at(end)) || !digit.Has(s.at(end+1)) {
			return max(end, i+1)
		}
		at = end + 1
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
	if !ok && size <= 5 && !s.areSizes(start) {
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

// numberInName reads the card or the id in a name such as "ssn_536-41-8274.pdf", given its underscore.
func (s *search) numberInName(i int) {
	start := i + 1
	if !digit.Has(s.at(start)) {
		return
	}
	switch cue.Ending(s.text[:i]).Kind {
	case cue.Card:
		if end, name, ok := s.card(start, s.skip(start, digit)); ok {
			s.addAs(ruleCard, name, start, end)
		}
	case cue.GovID:
		if end, name, ok := ident.NationalIDAt(s.text, start); ok {
			s.addAs(ruleNationalID, name, start, end)
		}
	}
}

// areSizes reports whether the groups at i are round in binary, as in "256 512 1024".
func (s *search) areSizes(i int) bool {
	for range 3 {
		end := s.skipTo(i, i+5, digit)
		if s.at(i) == '0' || end == i || number(s.text[i:end])%32 != 0 {
			return false
		}
		i = end + 1
	}
	return true
}

// isHintedPhone reports whether groups that columns of figures have too stand at i, as in "find me at 415 555 0173".
func (s *search) isHintedPhone(i int) bool {
	return s.follows(i, " at ") && s.text[i] != '1' && s.at(i+3) == ' ' && s.at(i+7) == ' ' &&
		s.skip(i, digit) == i+3 && s.skip(i+4, digit) == i+7 && s.skip(i+8, digit) == i+12
}

// afterMachineKey reports whether the word before i, such as "trace_id" or "order", says that the number is nobody's.
func (s *search) afterMachineKey(i int) bool {
	w := s.wordBefore(i)
	if namesMachineID(s.text[s.back(w.end, keyByte):w.end]) {
		return true
	}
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

// namesMachineID reports whether a key, such as "eventId" or "order_number", plainly names a number that a machine made.
func namesMachineID(key []byte) bool {
	rest, last := cutLastWord(key)
	if len(rest) == 0 {
		return false
	}
	_, owner := cutLastWord(rest)
	numbered := bytes.EqualFold(last, []byte("id")) && is(owner, machineKey|idOwner) ||
		bytes.EqualFold(last, []byte("number")) && is(owner, machineKey)
	return numbered && cue.OfKey(key) == cue.None
}

// cutLastWord parts a key in snake or camel case before its last word.
func cutLastWord(key []byte) (rest, word []byte) {
	i := len(key)
	for i > 0 && letter.Has(key[i-1]) && (i == len(key) || !upper.Has(key[i]) || upper.Has(key[i-1])) {
		i--
	}
	return bytes.TrimRight(key[:i], "_-. "), key[i:]
}

// code looks at the word of letters and digits around i for an IBAN or a national id. It returns how far it read.
func (s *search) code(i int) int {
	start, next := s.back(i, alnum), s.skipTo(i, len(s.text), alnum)
	if i-start == 1 && s.at(start-1) == ' ' && start >= 3 { // "AB 12"
		start -= 3
	}
	if i-start >= reach {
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
		} else if s.follows(next, "bic") {
			text = text[:next-len("bic")]
		}
		if end, ok := ident.IBAN(text, start); ok {
			s.add(ruleIBAN, start, end)
			s.read.iban = end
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
		s.disguised = append(s.disguised, i)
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
	text := s.text
	if label := s.skipTo(i+1, i+24, phoneByte); s.startsWord(label) && digit.Has(s.at(label-1)) {
		text = text[:label]
	}
	if end, ok := ident.Phone(text, i); ok && !s.afterMachineKey(i) {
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
