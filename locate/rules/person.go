package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	usernameByte = scan.NewSet(alnums + "._-")
	usernameEdge = scan.NewSet(".-")
	nameByte     = scan.NewSet(letters + "-'.")
	addressEdge  = scan.NewSet(" \t.,;*")
)

// username reads a login name.
func (s *search) username(v value, rule ruleID) bool {
	start := v.start
	if c := s.at(start); c == '@' || !v.spoken && !startsWithUpperStandIn(s.of(v.extent)) && (c == '[' || c == '<' && s.at(start-1) == '=' && lower.Has(s.at(start+1))) {
		start++
	}
	end := s.skipWord(start, min(v.end, start+64), usernameByte)
	if slashes := s.skipTo(end, end+2, backslashByte); slashes > end && end > start && rule != ruleHomeFolder && s.isDomainOfUser(extent{start, end}, slashes) {
		start, end = slashes, s.skipWord(slashes, min(v.end, slashes+64), usernameByte)
	}
	e := extent{start, s.trim(extent{start, end}, usernameEdge).end}
	if e.end <= e.start || !s.isUsername(e, v) {
		return false
	}
	return s.add(rule, e.start, e.end)
}

var backslashByte = scan.NewSet(`\`)

// isDomainOfUser reports whether e and its backslash start `CORP\alice`, and not a name and an escaped line break.
func (s *search) isDomainOfUser(e extent, next int) bool {
	return (alnum.Has(s.at(next)) || oneOf(s.at(next), "<[{")) && (count(s.of(e), lower) == 0 || !oneOf(s.at(next), "nrtu"))
}

func startsWithUpperStandIn(text []byte) bool {
	return startsWithStandIn(text) && (!lower.Has(text[1]) || cue.OfKey(text[:bytes.IndexAny(text, ">]})")+1]) != cue.None)
}

func (s *search) isUsername(e extent, v value) bool {
	text, after := s.of(e), s.at(e.end)
	plain := all(text, wordByte)
	switch {
	case !alnum.Has(text[0]) && text[0] != '_' && text[0] < 0x80, after == '*' && !s.has(e.end, "**") || s.has(e.end, "***"), isStandIn(text):
		return false
	case after == '@' && s.domainEnd(s.trim(extent{e.end + 1, s.skip(e.end+1, hostByte)}, domainEdge)) > 0:
		return false // an e-mail address
	case v.sure:
		return true
	case len(text) < 2, count(text, wordByte) == 0, isUUID(text), s.has(e.start, "0x"), len(text) >= 24 && all(text, hex), is(text, keyword):
		return false
	case v.closed:
		return (e.end == v.end || oneOf(after, "@$]:") && !s.has(e.start, "system:") && !s.has(e.end, "://")) && (is(text, account) || cue.OfKey(text) != cue.Username)
	case after == '>' && s.at(e.start-1) == '<':
		return true
	case v.code, oneOf(after, "([{<") && !s.has(e.end, "(uid") && !s.has(e.end, "</"), after == '=', s.has(e.end, "://"), s.has(e.end, "::"), isPath(text) && !v.argument:
		return false
	case is(text, account) && !v.doubtful:
		return !v.spaced && !oneOf(after, ",)") || cue.OfKey(text) == cue.None
	case cue.OfKey(text) != cue.None && count(text, digit) == 0, s.startsKey(e.start) && s.at(e.start-1) == ' ':
		return false
	case v.spaced:
		return !blank.Has(s.at(v.lead-1)) && s.endsLine(e.end) && !is(text, common) || s.at(v.lead-1) == '\t' && plain && s.endsLine(e.end) && !is(text, common)
	case v.doubtful:
		return !plain && !isNumbered(text) && (count(text, digit) > 0 || bytes.IndexByte(text, '-') < 0) && count(text, lower) > 0
	case s.has(e.start, "self.") || s.has(e.start, "this."):
		return false
	case is(text, common|functionWord):
		return s.at(e.start-1) == '=' && !oneOf(after, ",)") && !s.follows(v.lead, ", ")
	case s.at(e.start-1) == '=' || v.argument || !plain:
		return true
	}
	// After "User:", a plain word may start what the user says.
	next := s.skip(e.end, blank)
	return s.endsLine(e.end) || s.startsKey(next) || oneOf(s.at(next), "|;()[]<\"'") || next-e.end > 1 || s.has(e.end, "**") ||
		lower.Has(text[0]) && (oneOf(after, ",.") || is(s.of(s.wordAfter(e.end)), loginVerb)) || after == ',' && s.startsKey(e.end+2)
}

// actor reads the login name under a key such as "owner" or "created_by".
func (s *search) actor(v value) bool {
	return v.start < v.end && lower.Has(s.text[v.start]) && (is(v.key, actorKey) || bytes.HasSuffix(bytes.ToLower(v.key), []byte("by"))) &&
		!is(s.text[v.start:s.skipTo(v.start, v.end, usernameByte)], common) && s.username(v, ruleUsername)
}

// name returns the words of a name that v starts with, without a title, and
// their number. It finds none if they are a firm's or the start of a sentence.
func (s *search) name(v value, anyCase bool) (e extent, words int) {
	if v.code || v.spaced && blank.Has(s.at(v.lead-1)) && s.at(v.lead-1) != '\t' {
		return e, 0
	}
	limit := min(v.end, v.start+96)
	e = extent{v.start, v.start}
	for at := v.start; at < limit && words < 8; at++ {
		end := s.nameWordEnd(at, limit)
		word := bytes.TrimRight(s.text[at:end], ".")
		if len(word) == 0 || !wordByte.Has(word[0]) || words > 0 && (s.startsKey(at) || s.startsLabel(at)) {
			break
		}
		more := end < limit && s.at(end) == ' '
		switch {
		case is(word, firmWord):
			return e, 0
		case words == 0 && more && is(word, title):
			e = extent{end + 1, end + 1}
		case more && !capitalised(word) && is(word, particle):
		case capitalised(word), anyCase && (words == 0 || !capitalised(s.of(e))) && !is(word, functionWord):
			e.end, words = at+len(word), words+1
			if e.end < end && len(word) > 2 && !is(word, title) {
				return e, words // a full stop
			}
		default:
			return e, words * toInt(!v.closed && words > 0 && (anyCase || words > 1))
		}
		// "Lovelace, Ada" is one name.
		at = end + toInt(s.at(end) == ',' && words == 1 && s.endsName(s.nameWordEnd(min(end+2, limit), limit), v))
		if s.at(at) != ' ' && s.at(at) != '+' {
			break
		}
	}
	after := s.at(e.end)
	if identByte.Has(after) && e.end < v.end || oneOf(after, "(@=[") || after == '*' && !s.has(e.end, "**") || s.has(e.end, "***") {
		return e, 0
	}
	return e, words
}

func (s *search) nameWordEnd(i, limit int) int {
	end := s.skipWord(i, limit, nameByte)
	for end < limit && s.text[end] >= 0x80 {
		class, size := scan.ClassAt(s.text[end:limit])
		if class == scan.Gap && !s.has(end, "’") {
			break
		}
		end = s.skipWord(end+size, limit, nameByte)
	}
	return end - toInt(end > i && s.text[end-1] == '\'')
}

// startsLabel reports whether a cue of several words and its colon start at i, as in "Ada Date of Birth:".
func (s *search) startsLabel(i int) bool {
	colon := s.find(i, 32, ":")
	return colon > 0 && cue.Ending(s.text[:colon]).Start == i
}

// endsName reports whether nothing more of a sentence follows a name that ends at i.
func (s *search) endsName(i int, v value) bool {
	next := s.skip(i, blank)
	return next >= v.end || next-i > 1 || !wordByte.Has(s.at(next)) && !oneOf(s.at(next), "!?'") && (s.at(next) != ',' || !lower.Has(s.at(next+2)) || s.startsKey(next+2)) || s.startsKey(next) || s.startsLabel(next)
}

// person reads the value of a key such as "first_name".
func (s *search) person(v value) bool {
	e, words := s.name(v, !v.spoken)
	text := s.of(e)
	if words == 0 || is(text, keyword) || len(text) < 2 || !capitalised(text) && (cue.OfKey(text) != cue.None || !v.closed && is(text, common)) ||
		isNameLabel(text) || v.doubtful && !s.endsName(e.end, v) ||
		lower.Has(text[0]) && bytes.IndexByte(text, '.') > 0 {
		return false
	}
	return s.add(ruleName, e.start, e.end)
}

// fullName reads the value of a key such as "customer", which need not be a name at all.
func (s *search) fullName(v value) bool {
	e, words := s.name(v, false)
	if words < 2 || !s.endsName(e.end, v) || v.closed && e.end < v.end-1 && !oneOf(s.at(e.end+1), "<(") && s.at(e.end) != ',' {
		return false
	}
	for word := range bytes.FieldsSeq(s.of(e)) {
		if len(word) > 1 && capitalised(word) && is(word, common|functionWord) && !is(word, particle) {
			return false
		}
	}
	return s.add(ruleName, e.start, e.end)
}

// properName reads the name of a town or a firm.
func (s *search) properName(v value, rule ruleID) bool {
	if !s.on[rule] || v.code {
		return false
	}
	e := s.phraseAt(v)
	text := s.of(e)
	return len(text) > 1 && len(text) < 64 && capitalised(text) && !is(text, common|keyword) &&
		(rule == ruleOrg || count(text, digit) == 0) && s.add(rule, e.start, e.end)
}

// address reads a postal address or, after a cue of the kind Street, any part of one.
func (s *search) address(kind cue.Kind, v value) bool {
	if v.code || v.end-v.start > 2*reach || startsWithStandIn(s.of(v.extent)) {
		return false
	}
	e := s.phraseAt(v)
	text := s.of(e)
	first := text[:s.skipTo(e.start, e.end, visible)-e.start]
	digits := count(text, digit)
	_, _, quad := s.octets(s.skipTo(e.start, e.end, jointByte), '.')
	switch {
	case len(text) == 0, isStandIn(text), is(text, keyword), quad, bytes.ContainsAny(first, "@=_([{\\<"), s.has(e.start, "0x"), isPath(text), text[len(text)-1] == '?',
		bytes.IndexByte(first, ':') >= 0, isDomain(first) && lower.Has(first[0]):
		return false
	case kind == cue.Address || v.doubtful:
		if digits = s.houseDigits(e); digits == 0 && bytes.IndexByte(text, ',') < 0 || len(first) == len(text) || count(text, wordByte) < 5 ||
			!digit.Has(text[0]) && !capitalised(text) && !v.closed || count(text, upper) == 0 && (isSentence(text) || is(s.of(s.wordAfter(e.start+len(first))), common)) ||
			all(first, hex) && len(first) > 6 || digits == 0 && (isSentence(text) || !capitalised(text)) {
			return false
		}
	case digits == 0 && !capitalised(text) && (!v.closed && (v.spaced || isSentence(text)) || cue.OfKey(text) != cue.None), digits == 0 && cue.OfKey(text) == kind:
		return false
	}
	return s.add(ruleAddress, e.start, e.end)
}

// houseDigits counts the digits in e that end no word, as those of "IPv4" do.
func (s *search) houseDigits(e extent) int {
	n := 0
	for i := e.start; i < e.end; i++ {
		n += toInt(digit.Has(s.text[i]) && !(lower.Has(s.at(i-1)) && i-s.back(i, letter) < 5) && !digit.Has(s.at(i-1)))
	}
	return n
}

// phraseAt returns the words that v starts with, up to the next key or the end of a sentence.
func (s *search) phraseAt(v value) extent {
	end := v.end
	for i := v.start; i < end && !v.closed; i++ {
		switch c := s.text[i]; {
		case oneOf(c, "|\t;\"<&}") && (c != '&' || s.at(i+1) != ' '), c == '*' && s.at(i+1) == '*', c == '\\' && s.at(i+1) == 'n':
			end = i
		case c != ' ' && c != ',':
		case s.has(i, "   "), s.startsKey(i + 1), s.startsLabel(i + 1), s.at(i+1) == '(' && lower.Has(s.at(i+2)):
			end = i
		case s.at(i-1) == '.' && i-1-s.back(i-1, wordByte) > 5 && !s.hasDigit(i, end), s.at(i-1) == '.' && is(s.of(s.wordAfter(i)), functionWord) && upper.Has(s.at(i+1)) && !is(s.of(s.wordAfter(i)), particle):
			end = i
		}
	}
	return s.trim(extent{v.start, end}, addressEdge)
}

func (s *search) hasDigit(start, end int) bool { return count(s.text[start:end], digit) > 0 }

// introduced reads the name in "my name is Ada".
func (s *search) introduced(v value) bool {
	e, words := s.name(v, false)
	if words == 0 {
		e = s.wordAfter(v.start)
	}
	return e.end > e.start && capitalised(s.of(e)) && !is(s.of(e), title) && s.at(e.end) != '*' && s.add(ruleName, e.start, e.end)
}

// isNameLabel reports whether text is a form's label for a name, such as "First Name".
func isNameLabel(text []byte) bool {
	return toLower(text[len(text)-1]) == 'e' && cue.OfKey(text) == cue.Person
}
