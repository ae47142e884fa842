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

// cuedCode reads the number that a cue of the given kind announces, and those
// like it that follow, as in "956 013 059 or 956 013 060". Checksums do not matter.
func (s *search) cuedCode(kind cue.Kind, v value) bool {
	if s.at(v.start) == '#' {
		v.start = s.skipTo(v.start+1, v.end, blank)
	}
	// A field may start with a remark, as in "home: 555-0173".
	remark := extent{v.start, s.skipTo(v.start, min(v.end, v.start+12), remarkByte)}
	if v.closed && s.at(remark.end-1) == ' ' && count(s.of(remark), lower) > 0 {
		v.start = remark.end
	}
	first := extent{v.start, s.codeEnd(kind, v)}
	if kind == cue.Card || kind == cue.Account {
		if end, ok := ident.IBAN(s.text[:v.end], v.start); ok {
			return s.add(ruleIBAN, v.start, end)
		}
	}
	first.end = s.wholeEnd(kind, first)
	if !s.isCode(kind, first, v) {
		return false
	}
	digits := count(s.of(first), digit)
	for e := first; ; {
		rule := codeRules[kind].rule
		if end, _, ok := s.card(e.start, s.skip(e.start, digit)); ok && end == e.end && kind == cue.Account {
			rule = ruleCuedCard
		}
		name := table[rule].name
		if kind == cue.GovID {
			if scheme, ok := ident.NationalID(v.key, s.of(e)); ok {
				name = scheme
			}
		}
		s.addAs(rule, name, e.start, e.end)
		if v.start = s.nextInList(e.end); v.start < 0 || v.start >= v.end || s.startsCue(v.start) {
			return true
		}
		e = extent{v.start, s.codeEnd(kind, v)}
		n := count(s.of(e), digit)
		afterRouting := kind == cue.Account && n >= 8 && s.follows(e.start, " / ")
		if (n < digits-2 || n > digits+2) && !afterRouting || !s.isCode(kind, e, v) {
			return true
		}
	}
}

// wholeEnd returns the end of e without an expiry date or a count that follows a number which is whole by its own form.
func (s *search) wholeEnd(kind cue.Kind, e extent) int {
	if e.end-e.start < 13 {
		return e.end
	}
	end, ok := 0, false
	switch kind {
	case cue.Card:
		end, _, ok = s.card(e.start, s.skip(e.start, digit))
		ok = ok && (e.end-end != len(" 123") && e.end-end < 10)
	case cue.GovID:
		end, _, ok = ident.NationalIDAt(s.text, e.start)
		ok = ok && s.at(end) == ' ' && e.end-end <= len(" 12") && lower.Has(s.at(e.end+1))
	case cue.Phone:
		if s.at(e.end) == ' ' && lower.Has(s.at(e.end+1)) && s.text[e.start] != '0' {
			end, ok = ident.Phone(s.text, e.start)
			ok = ok && s.at(end) == ' ' && e.end-end <= len(" 12")
		}
	}
	if ok && end < e.end {
		return end
	}
	return e.end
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

// startsCue reports whether the word at i is the next number's cue, as NIE is in "DNI 12345678Z, NIE X1234567L".
func (s *search) startsCue(i int) bool {
	w := s.wordAfter(i)
	return s.at(w.end) == ' ' && cue.OfKey(s.of(w)).Numbered()
}

// codeEnd returns the end of the groups of digits and letters that start v.
func (s *search) codeEnd(kind cue.Kind, v value) int {
	end, at := v.start, v.start
	limit := min(v.end, v.start+72)
	if kind == cue.Phone {
		at = s.skipTo(at, min(at+3, limit), phoneLead)
	}
	for digits := 0; at < limit; {
		group := extent{at, s.skipTo(at, limit, alnum)}
		if label := s.back(group.end, lower) - 1; group.end-label > 3 && label > at && upper.Has(s.at(label)) && digit.Has(s.at(label-1)) {
			return label // the next label follows with no space, as in "8274Department"
		}
		spaced := at > v.start && s.at(at-1) == ' '
		if !s.isGroup(kind, group) || spaced && !s.continuesCode(kind, extent{v.start, end}, group, digits) {
			break
		}
		digits += count(s.of(group), digit)
		if end = group.end; kind == cue.GovID && s.at(end) == '(' && s.at(end+2) == ')' {
			return end + 3 // Hong Kong's check digit
		}
		if at = s.skipCodeGap(kind, end); at == end {
			break
		}
	}
	return end
}

// isGroup reports whether a run of letters and digits can be a part of a number.
func (s *search) isGroup(kind cue.Kind, group extent) bool {
	text := s.of(group)
	if kind == cue.Phone { // digits, and perhaps an extension
		extension := s.skip(group.start, digit)
		return len(text) > 0 && (extension >= group.end || toLower(s.at(extension)) == 'x' && digit.Has(s.at(extension+1)))
	}
	word := count(text, digit) == 0 && s.at(group.end) == ' ' && (len(text) > 4 || count(text, lower) > 0)
	return len(text) > 0 && !word
}

// continuesCode reports whether a group after a space belongs to the code so far, which has the given number of digits.
func (s *search) continuesCode(kind cue.Kind, code, group extent, digits int) bool {
	text, after := s.of(group), s.at(group.end)
	n := count(text, digit)
	switch {
	case after == ':', after == '=', after == '/' && digits > 11: // the next key, a time, or a card's expiry
		return false
	case digits+n > codeRules[kind].most, digits > 8 && all(s.of(code), alnum): // it was complete
		return false
	case kind == cue.PIN:
		return digits == 3 && n == 3
	case len(text) > 2 && s.startsCue(group.start):
		return false
	case n == 0: // a check letter, or a bank's code
		return count(text, lower) == 0 && (len(text) <= 2 || len(text) <= 4 && digit.Has(s.at(group.end+1)))
	}
	return count(text, lower) == 0 || kind == cue.Phone
}

var (
	phoneLead  = scan.NewSet("+( ")
	remarkByte = scan.NewSet(letters + ".: ")
)

// skipCodeGap passes what may stand between two groups of a number.
func (s *search) skipCodeGap(kind cue.Kind, i int) int {
	if kind == cue.Phone {
		for _, gap := range [...]string{" - ", " / ", "- ", ") ", ")-", " (", ")", "("} {
			if s.has(i, gap) && digit.Has(s.at(i+len(gap))) {
				return i + len(gap)
			}
		}
	}
	if kind == cue.Card {
		for _, gap := range [...]string{" - ", "  "} {
			if next := i + len(gap); s.has(i, gap) && s.back(i, digit) == i-4 && s.skip(next, digit) == next+4 {
				return next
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

// isCode reports whether e has the digits and letters that a number of its kind has.
func (s *search) isCode(kind cue.Kind, e extent, v value) bool {
	text, r := s.of(e), codeRules[kind]
	digits, small, capitals := count(text, digit), count(text, lower), count(text, upper)
	least := r.least
	if v.spoken {
		least = r.spoken
	}
	if capitals > 0 && small == 0 && len(text) >= 7 { // such as "AB-1234"
		least = min(least, 3)
	}
	if digits < least || digits > r.most || s.isOtherNumber(kind, e, v) {
		return false
	}
	switch kind {
	case cue.PIN:
		return small == 0 && (capitals == 0 || !v.spoken) && count(text, jointByte) < 2 && (digits > 3 || !s.isHardwarePin(v))
	case cue.Card:
		return digits >= 12 || len(text) >= 25 || small+capitals == 0 && len(v.key) > len("card")
	case cue.Phone: // after a word such as "call", a bare row of digits may be a time or a counter
		counter := digits > 12 || is(v.key, common) && (digits == 10 && text[0] == '1' || s.follows(e.start, " id "))
		screen := small == 1 && digits+1 == len(text) && s.skip(e.start, digit)-e.start < 5 // 1080x1920
		return !screen && (!v.spoken || digits < len(text) || !counter)
	case cue.Postcode:
		return len(text) <= 10 && (digits >= 4 && small < 3 && s.at(e.start+1) != '.' || capitals >= 2 && small == 0 && len(text) >= 5)
	}
	return small <= digits && (digits > 4 || small+capitals > 0 || !is(v.key, common))
}

// isOtherNumber reports whether e is an amount, a date, a version, an address or a part of a name in a program.
func (s *search) isOtherNumber(kind cue.Kind, e extent, v value) bool {
	text, after := s.of(e), s.at(e.end)
	digits, gaps := count(text, digit), count(text, gapByte)
	switch {
	case oneOf(after, "_%@("), s.isMasked(e.end), isUUID(text), s.has(e.start, "0x") && kind != cue.Card:
		return true
	case digit.Has(s.at(e.end+1)) && (after == ':' || after == ',' && v.spoken): // a time, or thousands
		return true
	case s.at(e.start-1) == ':' && !v.closed && s.skip(e.start, lower) > e.start+2: // "libnss3:amd64"
		return true
	case gaps == 2 && digits <= 8 && s.dateEnd(e.start, false) >= e.end:
		return kind != cue.Account || digits > 6 // a sort code looks like a date
	}
	if _, end, ok := s.octets(e.start, '.'); ok && end == e.end {
		return kind != cue.GovID
	}
	// After a dot, anything but three digits makes a fraction or a version.
	dot := s.skip(e.start, digit)
	decimals := s.skip(dot+1, digit) - dot - 1
	return s.at(dot) == '.' && kind != cue.Phone && decimals != 3 && decimals > 0 && (gaps == 1 || dot == e.start+1)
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
