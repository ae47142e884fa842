package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	// speechGap may stand between the words of a sentence that lead from a cue to its value.
	speechGap  = scan.NewSet(" \t*,(")
	speechByte = scan.NewSet(letters + "'-")
)

// spoken looks at a word that may end a cue in running text, such as "password" in "my password is hunter2".
func (s *search) spoken(w extent) {
	w.end += toInt(s.at(w.end) == '2') // CVV2
	if s.has(w.end, "'s ") && s.follows(w.end, "password") {
		s.spokenValue(cue.Password, value{key: s.of(w), lead: w.start, spoken: true}, w.end+len("'s "), false)
	}
	after := s.at(w.end)
	if !oneOf(after, " \t*,.;#)\"\r\n\x00") && after < 0x80 && !digit.Has(after) || after == '.' && alnum.Has(s.at(w.end+1)) && !digit.Has(s.at(w.end+1)) ||
		after == '"' && !oneOf(s.at(w.end+1), ",;\r\n") {
		return
	}
	m := cue.Ending(s.text[:w.end])
	if m.Kind == cue.None {
		return
	}
	v := value{key: s.text[m.Start:w.end], lead: s.back(m.Start, keyByte), spoken: true}
	if s.header(extent{v.lead, w.end}) || !m.Spoken || after == '"' {
		return
	}
	switch at := s.skip(w.end, emphasis); {
	case s.at(v.lead) == '-' && s.at(v.lead+1) != ' ': // a flag
	case lineBreak.Has(s.at(at)) && s.isHeading(v.lead):
		s.below(m.Kind, v, at)
	case m.Kind == cue.Username:
		s.spokenUser(v, w.end)
	case m.Kind.Secret() && (s.valueBefore(m.Kind, v) || digit.Has(after) && m.Kind != cue.PIN):
	default:
		s.sentence(m.Kind, v, w.end)
	}
}

// isHeading reports whether the line that the key at i is in starts as a heading or a label of a few words does.
func (s *search) isHeading(i int) bool {
	start := s.lineStart(i, 40)
	return lineBreak.Has(s.at(start-1)) && (oneOf(s.at(start), "#*") || start == i || upper.Has(s.at(start)) && upper.Has(s.at(i)))
}

// sentence walks from the end of a cue to its value. The value stands right
// after the cue and words such as "number", or after a verb such as "is" a few
// words on: "the password for the portal is ...".
func (s *search) sentence(kind cue.Kind, v value, i int) {
	if s.at(i) == '.' && i-s.back(i, letter) <= 4 || s.at(i) == ')' { // "Tel.", "(PIN)"
		i++
	}
	near, linked := true, false
	for range 10 {
		at := s.skip(i, speechGap)
		for oneOf(s.at(at), ":=") || s.has(at, "- ") || s.has(at, "-> ") {
			if s.at(at) != '-' && at == i && near && !linked && len(v.key) >= i-v.lead {
				return // the key's own separator
			}
			near, linked = true, true
			at = s.skip(at+1+toInt(s.at(at+1) == '>'), speechGap)
		}
		if kind == cue.Phone && s.at(at-1) == '(' {
			at--
		}
		if lineBreak.Has(s.at(at)) {
			if linked && s.at(s.back(at, emphasis)-1) == ':' {
				s.below(kind, v, at)
			}
			return
		}
		word := s.text[at:s.skipWord(at, at+40, speechByte)]
		end := at + len(word)
		whole := len(word) > 0 && (!visible.Has(s.at(end)) || oneOf(s.at(end), ":,.*)") && !alnum.Has(s.at(end+1)))
		switch {
		case whole && is(word, copula):
			linked = near || !is(word, weakCopula) || kind == cue.Phone || kind == cue.BirthDate
			near = linked
		case whole && is(word, filler), s.has(at, "n°"):
			end = at + max(len(word), len("n°")*toInt(s.at(at+1) == 0xc2))
			end += toInt(s.at(end) == '.' && len(word) <= 3)
		case (near || kind == cue.BirthDate && s.at(at-1) == ' ' && is(s.of(s.wordBefore(at)), filler)) && s.spokenValue(kind, v, at, linked),
			near && !kind.Secret() && s.has(at, "of ") && s.spokenValue(kind, v, at+len("of "), false):
			return
		case !whole && (near || linked), linked && !is(word, functionWord) && s.at(end) != ':', cue.OfKey(word).Secret() && kind.Secret():
			return
		case !whole: // a name such as "db-01" on the way to the verb
			if end = s.skip(at, visible); oneOf(s.at(end-1), ".;!?") || end == at {
				return
			}
			end -= toInt(s.at(end-1) == ':')
		case near && !linked && !is(word, functionWord|common) && kind != cue.BirthDate && kind != cue.GovID, is(word, conjunction):
			return
		default:
			near, linked = false, false
		}
		if i = end; s.at(i) == '.' {
			return
		}
	}
}

// spokenValue reads the value at i in a sentence. linked says that a verb or a colon leads to it.
func (s *search) spokenValue(kind cue.Kind, v value, i int, linked bool) bool {
	if kind.Secret() && i < s.read.secret {
		return true
	}
	if kind.Numbered() && !quoteMark.Has(s.at(i)) && count(s.ahead(i, 12), digit) == 0 {
		return false
	}
	if quoteMark.Has(s.at(i)) && (s.at(i+1) == s.at(i) || s.isInString(v.lead, i)) {
		return false
	}
	v = s.valueAt(v, i)
	v.doubtful = true
	// After a comma stands the value only in "the password, x7!, is", and else the next item of a list.
	if kind.Secret() && !linked && s.follows(i, ", ") && (v.closed || count(s.text[i:s.secretEnd(v, v.end)], digit) == 0) {
		return false
	}
	if kind == cue.Password {
		e := v.extent
		if !v.closed {
			e.end = s.secretEnd(v, v.end)
		}
		text := s.of(e)
		switch {
		case len(text) < 4, s.isOtherThing(e):
			return false
		case v.closed:
			v.sure = !is(v.key, weakKey) && (linked || all(text, visible)) && !is(text, common) && cue.OfKey(text) == cue.None
		case linked && !is(v.key, weakKey):
			v.sure = s.isPlainPassword(e, v)
		case all(text, digit):
			v.sure = len(text) >= 6
		}
	}
	if kind == cue.Token && !linked && len(v.key) <= len("secret") { // "the token abc" may name one
		if text := s.text[v.start:s.secretEnd(v, v.end)]; len(text) < 12 || !isRandom(text) {
			return false
		}
	}
	return s.readValue(kind, v)
}

// isPlainPassword reports whether the word in "the password is word" is one, though it has only letters or only digits.
func (s *search) isPlainPassword(e extent, v value) bool {
	text := s.of(e)
	if all(text, digit) {
		return true
	}
	next := s.wordAfter(e.end)
	ends := s.endsLine(e.end) || oneOf(s.at(e.end), ".,;!)*") || is(s.of(next), conjunction) || s.follows(v.lead, "my ")
	return ends && (!isOrdinary(text) || is(text, account) && !is(text, common)) && !s.isExpression(e, v) &&
		(is(s.of(s.wordBefore(e.start)), copula) && !is(s.of(s.wordBefore(e.start)), weakCopula) || s.at(s.back(e.start, emphasis)-1) == ':' || s.follows(e.start, " as ")) &&
		(v.key[0]|0x20 == 'p' || len(text) > 5 && is(s.of(s.wordBefore(v.lead)), possessive))
}

// isOtherThing reports whether a word with digits or signs near "password" is a file, an address or a standard's name.
func (s *search) isOtherThing(e extent) bool {
	text := s.of(e)
	first := s.skipTo(e.start, e.end, letter)
	at := bytes.IndexByte(text, '@')
	return isPath(text) || s.isLink(e) || at > 0 && isDomain(text[at:]) || is(text, technical) || is(s.text[e.start:first], technical) ||
		digit.Has(text[0]) && is(s.text[s.skipTo(e.start, e.end, digitOrDash):e.end], common|ordinal) ||
		oneOf(s.at(first), "=(") && all(s.text[e.start:first], lower) || text[0] == '-' || text[0] == '/'
}

var digitOrDash = scan.NewSet(scan.Digits + "-")

// valueBefore reads the secret in "hunter2 is my password" and "123456 is your verification code".
func (s *search) valueBefore(kind cue.Kind, v value) bool {
	owner := s.wordBefore(v.lead)
	if !is(s.of(owner), possessive) {
		if owner = s.wordBefore(owner.start); !is(s.of(owner), possessive) {
			return false
		}
	}
	if !s.follows(owner.start, " is ") && !s.follows(owner.start, " as ") {
		return false
	}
	end := owner.start - len(" is ")
	v.extent = s.trim(extent{s.back(end, visible), end}, wrapping)
	v.closed, v.doubtful = true, true
	return v.end-v.start >= 4 && !s.isOtherThing(v.extent) && count(s.of(v.extent), digit) > 0 &&
		(kind != cue.Token || isRandom(s.of(v.extent))) && s.readValue(kind, v)
}

var wrapping = scan.NewSet("\"'`*(")

// spokenUser reads the name after "user" or "username" in a sentence or a log line.
func (s *search) spokenUser(v value, i int) {
	at := s.skip(i, emphasis)
	if at == i {
		return
	}
	named := len(v.key) > len("usuario") || s.has(at, "name ") // "username" is surer than "user"
	linked := false
	for range 3 {
		w := s.wordAfter(at)
		if s.at(w.end) != ' ' && s.at(w.end) != ':' || !is(s.of(w), copula) && !s.has(w.start, "name") {
			break
		}
		linked = linked || !s.has(w.start, "name")
		at = s.skip(w.end+toInt(s.at(w.end) == ':'), emphasis)
	}
	if linked && !named {
		return
	}
	v = s.valueAt(v, at)
	if v.closed {
		s.username(v, ruleUsername)
		return
	}
	name := s.trim(extent{at, s.skipWord(at, v.end, usernameByte)}, usernameEdge)
	text, next := s.of(name), s.wordAfter(name.end)
	ends := s.endsLine(name.end) || oneOf(s.at(name.end), ".,;:") || oneOf(s.at(next.start), "([") || s.startsKey(next.start)
	inLog := s.isLogLine(v.lead)
	switch {
	case len(text) < 2 || name.start != at || count(text, wordByte) == 0 || oneOf(s.at(name.end), "(/=") && !s.has(name.end, "(uid"):
		return
	case is(text, account) && !is(text, common):
		v.sure = true
	case isOrdinary(text) || cue.OfKey(text) != cue.None || count(text, lower) == 0 && len(text) < 5:
		return
	case named && s.has(name.end, " and pass"):
		v.sure = true
	case named && linked:
		v.sure = ends || is(s.of(next), conjunction) || s.follows(v.lead, "my ")
	case is(s.of(next), loginVerb):
		before := s.of(s.wordBefore(v.lead))
		v.sure = inLog && (!is(s.of(next), functionWord) || len(before) == 0 || is(before, loginLead|logWord) || s.at(v.lead-2) == ':') ||
			!is(s.of(next), functionWord) && !is(before, functionWord)
	case ends && inLog:
		v.sure = is(s.of(s.wordBefore(v.lead)), loginLead)
	}
	// A name in a program, such as "user_input" or "os.Getuid", is no login.
	if v.doubtful = true; v.sure || named || inLog || count(text, digit) > 0 && lower.Has(text[0]) || count(text, upper) == 0 && !bytes.ContainsAny(text, "_") && !isPath(text) {
		s.username(v, ruleUsername)
	}
}

// isLogLine reports whether i's line starts as a log's does: with a time, a level or a program's name and a colon.
func (s *search) isLogLine(i int) bool {
	start := s.lineStart(i, reach)
	before := s.text[start:i]
	first := s.wordAfter(start + toInt(s.at(start) == '['))
	return count(before, digit) >= 6 || bytes.Contains(before, []byte("]: ")) || is(s.of(first), logWord) ||
		s.at(first.end) == ':' && lower.Has(s.at(start))
}
