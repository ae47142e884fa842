package rules

import (
	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate/rules/ident"
)

// codeRules says, for each kind of number that a cue announces, which rule
// reports it, and how many digits it has at least and at most. In running text
// it needs more of them.
var codeRules = [...]struct {
	rule                ruleID
	least, spoken, most int
}{
	cue.PIN:      {rulePIN, 3, 3, 10},
	cue.GovID:    {ruleCuedID, 4, 6, 24},
	cue.Card:     {ruleCuedCard, 8, 12, 34},
	cue.Account:  {ruleAccount, 4, 6, 34},
	cue.Phone:    {ruleCuedPhone, 6, 7, 17},
	cue.Postcode: {rulePostcode, 1, 1, 10},
}

// cuedCode reads the number that a cue of the given kind announces. Its checksum does not matter.
func (s *search) cuedCode(kind cue.Kind, v value) bool {
	if s.at(v.start) == '#' {
		v.start = s.skipTo(v.start+1, v.end, blank)
	}
	if kind == cue.Card || kind == cue.Account {
		if end, ok := ident.IBAN(s.text[:v.end], v.start); ok {
			return s.add(ruleIBAN, v.start, end)
		}
	}
	e := extent{v.start, s.codeEnd(kind, v)}
	text, r := s.of(e), codeRules[kind]
	digits, chars := count(text, digit), count(text, letter)
	least := r.least
	if v.spoken {
		least = r.spoken
	}
	if chars > 0 && kind != cue.Phone && kind != cue.PIN && len(text) >= 7 && count(text, lower) == 0 {
		least = min(least, 3)
	}
	if digits < least || digits > r.most || !s.isCode(kind, e, v, digits, chars) {
		return false
	}
	rule := r.rule
	if kind == cue.Account && digits >= 13 && chars == 0 {
		if end, _, ok := s.card(e.start, s.skip(e.start, digit)); ok && end == e.end {
			rule = ruleCuedCard
		}
	}
	s.add(rule, e.start, e.end)
	// A list may follow, as in "956 013 059 y 956 013 060".
	if next := s.nextInList(e.end); next > 0 && next < v.end && !v.listed {
		v.listed = true
		for v.start = next; next > 0 && next < v.end; next = s.nextInList(v.start) {
			v.start = next
			end := s.codeEnd(kind, v)
			if n := count(s.text[next:end], digit); n < digits-2 || n > digits+2 || !s.cuedCode(kind, v) {
				break
			}
			v.start = end
		}
	}
	return true
}

// nextInList returns where the next item starts if a comma, a slash or an "and" follows i, or -1.
func (s *search) nextInList(i int) int {
	at := s.skip(i, spaceByte)
	if w := s.wordAfter(i); at > i && is(s.of(w), conjunction) {
		return s.skip(w.end, spaceByte)
	}
	if oneOf(s.at(at), ",/;") && s.at(at+1) == ' ' {
		return at + 2
	}
	return -1
}

// codeEnd returns the end of the groups of digits and letters that start v.
func (s *search) codeEnd(kind cue.Kind, v value) int {
	end, at := v.start, v.start
	limit := min(v.end, v.start+72)
	if kind == cue.Phone {
		at = s.skipTo(at, min(at+3, limit), phoneLead)
	}
	for digits := 0; at < limit; {
		next := s.skipTo(at, limit, alnum)
		group := s.text[at:next]
		n := count(group, digit)
		spaced := at > v.start && s.at(at-1) == ' '
		if word := s.back(next, lower) - 1; n > 0 && next-word > 3 && word > at && upper.Has(s.at(word)) && digit.Has(s.at(word-1)) {
			return word // a label follows with no space
		}
		switch {
		case next == at, spaced && (s.at(next) == ':' || s.at(next) == '=' || s.at(next) == '/' && digits > 11):
			return end
		case kind == cue.Phone && n < len(group) && (toLower(group[0]) != 'x' && !oneOf(s.at(s.skip(at, digit)), "xX") || n == 0):
			return end
		case spaced && (kind == cue.PIN && (digits > 3 || n != 3) || n == 0 && (len(group) > 4 || count(group, lower) > 0 || len(group) > 2 && !digit.Has(s.at(next+1)))):
			return end
		case spaced && (n < len(group) && count(group, lower) > 0 || digits+n > codeRules[kind].most || digits > 8 && s.skipTo(v.start, at, alnum) == end):
			return end
		case n == 0 && at == v.start && s.at(next) == ' ' && (len(group) > 4 || count(group, lower) > 0):
			return end
		}
		digits += n
		if n > 0 || len(group) < 3 || !spaced {
			end = next
		}
		if s.at(next) == '(' && s.at(next+2) == ')' && kind == cue.GovID {
			return next + 3 // Hong Kong's check digit
		}
		if at = s.skipCodeGap(kind, next); at == next {
			break
		}
	}
	return end
}

var phoneLead = scan.NewSet("+( ")

// skipCodeGap passes what may stand between two groups of a number.
func (s *search) skipCodeGap(kind cue.Kind, i int) int {
	if kind == cue.Phone {
		for _, gap := range [...]string{" - ", " / ", "- ", ") ", ")-", " (", ")", "("} {
			if s.has(i, gap) && digit.Has(s.at(i+len(gap))) {
				return i + len(gap)
			}
		}
	}
	switch c := s.at(i); {
	case c == '.' && !digit.Has(s.at(i+1)):
	case isGap(c):
		return i + 1
	case s.has(i, "\u00a0"):
		return i + len("\u00a0")
	case s.has(i, "\u202f"), s.has(i, "\u2013"), s.has(i, "\u2011"):
		return i + len("\u202f")
	}
	return i
}

// isCode tells a cued number from an amount, a date, an address or a name in a program.
func (s *search) isCode(kind cue.Kind, e extent, v value, digits, chars int) bool {
	text, after := s.of(e), s.at(e.end)
	whole := s.skip(e.start, digit)
	_, _, quad := s.octets(e.start, '.')
	switch {
	case oneOf(after, "_%@(*") && !s.has(e.end, "**"), after == ',' && digit.Has(s.at(e.end+1)) && v.spoken, after == ':' && digit.Has(s.at(e.end+1)):
		return false
	case s.has(e.start, "0x") && kind != cue.Card, isUUID(text), quad && digits < 13 && count(text, gapByte) == 3 && kind != cue.GovID:
		return false
	case digit.Has(s.at(whole+1)) && s.at(whole) == '.' && whole == e.start+1 && kind != cue.Phone, s.at(e.start-1) == ':' && lower.Has(text[0]) && !v.closed && chars > 2:
		return false // a version, or a package's architecture
	case s.at(whole) == '.' && s.skip(whole+1, digit) == e.end && e.end-whole != 4 && kind != cue.Phone:
		return false // a fraction
	case s.dateEnd(e.start, false) >= e.end && digits <= 8 && count(text, gapByte) == 2 && (kind != cue.Account || digits > 6):
		return false
	}
	switch kind {
	case cue.PIN:
		return (chars == 0 || !v.spoken && len(text) <= 10 && count(text, lower) == 0) && count(text, jointByte) < 2 && (digits > 3 || !s.isHardwarePin(v))
	case cue.Card:
		return digits >= 12 || len(text) >= 25 || chars == 0 && !v.spoken && len(v.key) > len("card")
	case cue.Phone:
		// A bare row of ten or more digits in a sentence is more often a time or a counter.
		return !(v.spoken && digits == len(text) && (digits > 12 || is(v.key, common) && text[0] == '1' && digits == 10))
	case cue.Postcode:
		return len(text) >= 3 && len(text) <= 10 && (digits >= 4 || chars >= 2 && count(text, lower) == 0 && len(text) >= 5)
	}
	return count(text, lower) <= digits && (digits > 4 || chars > 0 || !is(v.key, common))
}

// isHardwarePin reports whether the key is "pin" as in "pin 103" of a chip. A PIN has four digits or more.
func (s *search) isHardwarePin(v value) bool {
	return len(v.key) >= 3 && is(v.key[len(v.key)-3:], longPIN)
}

// bic reads a bank's SWIFT code.
func (s *search) bic(v value) bool {
	end := s.skipTo(v.start, v.end, codeByte)
	n := end - v.start
	return n >= 8 && n <= 12 && all(s.text[v.start:v.start+6], upper) && !identByte.Has(s.at(end)) &&
		!is(s.text[v.start:end], common) && s.add(ruleAccount, v.start, end)
}
