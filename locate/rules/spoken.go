package rules

import (
	"bytes"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	// speechGap may stand between the words of a sentence that lead from a cue to its value.
	speechGap   = scan.NewSet(" \t*,(")
	speechByte  = scan.NewSet(letters + "'-")
	digitOrDash = scan.NewSet(scan.Digits + "-")
	wrapping    = scan.NewSet("\"'`*(")
)

// spoken looks at a word that may end a cue in running text, such as "password" in "my password is hunter2".
func (s *search) spoken(w extent) {
	w.end += toInt(s.at(w.end) == '2' && !digit.Has(s.at(w.end+1))) // CVV2
	if s.has(w.start, "password's ") {
		s.spokenValue(cue.Password, value{key: s.of(w), lead: w.start, spoken: true}, w.end+len("'s "), false)
	}
	if s.at(w.end) == '_' {
		s.numberInName(w.end)
		if oneOf(toLower(s.text[w.start]), "pskt") { // password, secret, key or token
			s.ownedSecret(w.end)
		}
	}
	if !s.endsWord(w.end) {
		return
	}
	m := cue.Ending(s.text[:w.end])
	if m.Kind == cue.None {
		return
	}
	v := value{key: s.text[m.Start:w.end], lead: s.back(m.Start, keyByte), spoken: true}
	if s.header(extent{v.lead, w.end}) || !m.Spoken || s.at(w.end) == '"' || s.has(w.end, ")=(") {
		return
	}
	switch at := s.skip(w.end, emphasis); {
	case m.Kind == cue.Phone && s.labelledPhone(v, w.end):
	case s.at(v.lead) == '-': // a flag, which has its own reader
	case lineBreak.Has(s.at(at)) && s.isHeading(v.lead):
		s.below(m.Kind, v, at)
	case s.answer(m.Kind, v, w.end):
	case m.Kind == cue.Username:
		s.spokenUser(v, w.end)
	case m.Kind.Secret() && s.valueBefore(m.Kind, v):
	case m.Kind == cue.BirthDate && s.birthDateBefore(v):
	case m.Kind.Numbered() || !digit.Has(s.at(w.end)): // "SSN123456789", but not "password123"
		s.sentence(m.Kind, v, w.end)
	}
}

// endsWord reports whether a word of a sentence or a column's header may end at i, and not a part of a name or a key.
func (s *search) endsWord(i int) bool {
	switch c := s.at(i); c {
	case '.':
		return !letter.Has(s.at(i + 1))
	case '?':
		return !visible.Has(s.at(i + 1))
	case '"':
		return oneOf(s.at(i+1), ",;\r\n")
	default:
		return oneOf(c, " \t*,;#)\r\n\x00") || digit.Has(c) || c >= utf8.RuneSelf
	}
}

// isHeading reports whether the line that the key at i is in starts as a heading or a label of a few words does.
func (s *search) isHeading(i int) bool {
	start := s.lineStart(i, 40)
	first := s.at(start)
	return lineBreak.Has(s.at(start-1)) && (start == i || oneOf(first, "#*") || upper.Has(first) && upper.Has(s.at(i)))
}

// A stage says how far a sentence has come from its cue.
type stage uint8

const (
	// direct: only words such as "number" have passed, so the value may be next.
	direct stage = iota
	// aside: other words have, as in "the password for the portal", so a verb must come first.
	aside
	// linked: a verb such as "is", or a colon, has just passed.
	linked
)

// sentence walks from the end of a cue, at i, over at most ten words to its value.
func (s *search) sentence(kind cue.Kind, v value, i int) {
	if oneOf(s.at(s.skip(i, keyCloser)), ":=") {
		return // a key, which has its own reader
	}
	if s.at(i) == ')' || s.at(i) == '.' && i-s.back(i, letter) <= 4 { // "(PIN)", "Tel."
		i++
	}
	now, weak := direct, false // weak: the link is a word such as "on", which may also start an aside
	for range 10 {
		at, marked := s.skipLinkMarks(i)
		if marked {
			now, weak = linked, false
		}
		if lineBreak.Has(s.at(at)) {
			if marked {
				s.below(kind, v, at)
			}
			return
		}
		at -= toInt(kind == cue.Phone && s.at(at-1) == '(')
		word := s.plainWord(at)
		switch i = at + len(word); {
		case is(word, copula):
			if now != aside || !is(word, weakCopula) || kind == cue.Phone || kind == cue.BirthDate {
				now, weak = linked, is(word, weakCopula)
			}
		case is(word, filler):
			i += toInt(s.at(i) == '.' && len(word) <= 3)
			if kind == cue.BirthDate { // "nato a Roma il"
				now = linked
			}
		case s.has(at, "n°"):
			i = at + len("n°")
		case now != aside && s.spokenValue(kind, v, at, now == linked):
			return
		case now != aside && kind.Numbered() && s.has(at, "of ") && s.spokenValue(kind, v, i+1, false):
			return
		case len(word) == 0 && now == aside: // a name such as "db-01" on the way to the verb
			if i = s.skip(at, visible); i == at || oneOf(s.at(i-1), ".;!?") {
				return
			}
			i -= toInt(s.at(i-1) == ':')
		case weak && now == linked && s.follows(at, "on the "): // "the code on the back is"
			now = aside
		case !leadsOn(kind, word, now) && s.at(i) != ':':
			return
		default:
			now = aside
		}
		if s.at(i) == '.' {
			return
		}
	}
}

// skipLinkMarks passes the gap after a word, and reports whether it holds a colon, a dash or an arrow.
func (s *search) skipLinkMarks(i int) (next int, marked bool) {
	i = s.skip(i, speechGap)
	for _, mark := range [...]string{":", "=", "- ", "-> ", "→"} {
		if s.has(i, mark) {
			return s.skip(i+len(mark), speechGap), true
		}
	}
	return i, false
}

// plainWord returns the word at i if it is only letters.
func (s *search) plainWord(i int) []byte {
	end := s.skipWord(i, i+40, speechByte)
	if visible.Has(s.at(end)) && (!oneOf(s.at(end), ":,.*)") || alnum.Has(s.at(end+1))) {
		return nil
	}
	return s.text[i:end]
}

// leadsOn reports whether a sentence may still come to the cue's value after a word that is not it.
func leadsOn(kind cue.Kind, word []byte, now stage) bool {
	switch {
	case len(word) == 0, is(word, conjunction), kind.Secret() && cue.OfKey(word).Secret():
		return false
	case now == linked:
		return is(word, functionWord)
	case now == direct:
		return is(word, functionWord|common) || kind == cue.BirthDate || kind == cue.GovID
	}
	return true
}

// spokenValue reads the value at i in a sentence. isLinked says that a verb or a colon leads to it.
func (s *search) spokenValue(kind cue.Kind, v value, i int, isLinked bool) bool {
	if quoteMark.Has(s.at(i)) {
		if s.at(i+1) == s.at(i) || s.isInString(v.lead, i) { // it closes the string that the sentence is in
			return false
		}
	} else if kind.Numbered() && count(s.ahead(i, 12), digit) == 0 {
		return false
	}
	v = s.valueAt(v, i)
	if v.doubtful = true; !kind.Secret() || kind == cue.PIN {
		return s.readValue(kind, v)
	}
	if s.read.secret.holds(i) {
		return true
	}
	e := v.extent
	if !v.closed {
		e.end = s.secretEnd(v, v.end)
	}
	text := s.of(e)
	switch {
	case len(text) < 4:
		return false
	case !isLinked && s.follows(i, ", ") && !s.isApposition(e, v):
		return false
	case !isLinked && s.at(i) == '[': // a log's next field, as in "auth_token [req-1cc7d50c]"
		return false
	case kind == cue.Token && !isLinked && len(v.key) <= len("secret"): // "the token abc" may only name one
		return len(text) >= 12 && isRandom(text) && s.readValue(kind, v)
	case kind != cue.Password:
	case s.isOtherThing(e):
		return false
	case is(v.key, weakKey):
	case v.closed:
		v.sure = (isLinked || all(text, visible)) && !is(text, common) && cue.OfKey(text) == cue.None
	case all(text, digit):
		v.sure = isLinked || len(text) >= 6
	case isLinked:
		if end := s.spokenPassphraseEnd(e, v); end > 0 {
			return s.add(rulePassword, e.start, end)
		}
		v.sure = s.isPlainPassword(e, v)
	}
	return s.readValue(kind, v)
}

// isApposition tells "the password, x7k!, is" from the next item of a list.
func (s *search) isApposition(e extent, v value) bool {
	return !v.closed && count(s.of(e), digit) > 0 && s.at(v.lead-1) == ' ' && s.at(v.lead-2) != ',' && oneOf(s.at(e.end), ",.")
}

// isOtherThing reports whether a word with digits or signs near "password" is a file, an address or a standard's name.
func (s *search) isOtherThing(e extent) bool {
	text := s.of(e)
	word := s.text[e.start:s.skipTo(e.start, e.end, letter)]
	rest := text[len(word):]
	at := bytes.IndexByte(text, '@')
	switch {
	case isPath(text), s.isLink(e), at > 0 && isDomain(text[at:]), s.has(e.start, "--"):
		return true
	case is(text, technical), is(word, technical) && all(rest, digitOrDash): // SHA-256
		return true
	case digit.Has(text[0]): // 12-character, 2nd
		return is(s.text[s.skipTo(e.start, e.end, digitOrDash):e.end], common|ordinal)
	}
	return len(word) > 2 && len(rest) > 0 && rest[0] == '=' && (all(word, lower) || len(rest) > 1 && rest[1] == '"') // the next key
}

// valueBefore reads the secret in "hunter2 is my password" and "123456 is your verification code".
func (s *search) valueBefore(kind cue.Kind, v value) bool {
	owner := s.wordBefore(v.lead)
	if !is(s.of(owner), possessive) {
		owner = s.wordBefore(owner.start) // past a word such as "new"
	}
	if !s.follows(owner.start, " is ") && !s.follows(owner.start, " as ") || !is(s.of(owner), possessive) {
		return false
	}
	end := owner.start - len(" is ")
	v.extent, v.closed, v.doubtful = s.trim(extent{s.back(end, visible), end}, wrapping), true, true
	if kind == cue.PIN && s.has(v.start, "g-") { // as Google sends it
		v.start += len("g-")
	}
	text := s.of(v.extent)
	if len(text) < 4 || count(text, digit) == 0 || s.isOtherThing(v.extent) || kind == cue.Token && !isRandom(text) {
		return false
	}
	return s.readValue(kind, v)
}

// labelledPhone reads a signature's line such as "781 1704 (mobile)", whose cue ends at i.
func (s *search) labelledPhone(v value, i int) bool {
	if !s.endsLine(i + toInt(s.at(i) == ')')) {
		return false
	}
	label := i - len(v.key)
	start := s.back(label, phoneByte)
	v.extent = extent{s.skip(start, spaceByte), label}
	return lineBreak.Has(s.at(start-1)) && s.readValue(cue.Phone, v)
}

var phoneByte = scan.NewSet(scan.Digits + "+()-. ")
