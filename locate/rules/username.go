package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	usernameByte  = scan.NewSet(alnums + "._-")
	usernameEdge  = scan.NewSet(".-")
	backslashByte = scan.NewSet(`\`)
)

// loginAt returns the characters from i on that a login name may have, without a sentence's full stop.
func (s *search) loginAt(i, limit int) extent {
	end := s.skipWord(i, min(limit, i+64), usernameByte)
	for end > i && usernameEdge.Has(s.text[end-1]) {
		end--
	}
	return extent{i, end}
}

// username reads a login name.
func (s *search) username(v value, rule ruleID) bool {
	e := s.loginAt(v.start+toInt(s.opensLogin(v)), v.end)
	// In `CORP\alice` the login follows the domain, but in `alice\n` an escape follows the login.
	if next := s.skipTo(e.end, e.end+2, backslashByte); next > e.end && rule != ruleHomeFolder {
		if c := s.at(next); visible.Has(c) && !quoteMark.Has(c) && (count(s.of(e), lower) == 0 || !oneOf(c, "nrtu")) {
			e = s.loginAt(next, v.end)
		}
	}
	return e.start < e.end && s.isUsername(e, v) && s.add(rule, e.start, e.end)
}

// opensLogin reports whether v starts with a mark that logs put before a login: "@alice", "[alice]", "=<alice>".
func (s *search) opensLogin(v value) bool {
	switch c := s.at(v.start); {
	case c == '@':
		return true
	case v.spoken, c != '[' && (c != '<' || s.at(v.start-1) != '='):
		return false
	}
	return lower.Has(s.at(v.start+1)) && cue.OfKey(s.of(s.loginAt(v.start+1, v.end))) == cue.None
}

func (s *search) isUsername(e extent, v value) bool {
	text, after := s.of(e), s.at(e.end)
	switch {
	case usernameEdge.Has(text[0]), s.isMasked(e.end), isStandIn(text):
		return false
	case after == '@' && s.domainEnd(s.hostAt(e.end+1)) > 0: // an e-mail address
		return false
	case v.sure:
		return true
	case len(text) < 2, count(text, wordByte) == 0, is(text, keyword), s.has(e.end, "://"):
		return false
	case isUUID(text), s.has(e.start, "0x"), len(text) >= 24 && all(text, hex): // an id, which names nobody
		return false
	case v.closed:
		whole := e.end == v.end || oneOf(after, "@$]:") && !s.has(e.start, "system:")
		return whole && (is(text, account) || cue.OfKey(text) != cue.Username)
	case s.at(e.start-1) == '<':
		return after == '>'
	case v.code, s.isUsedInCode(e), isPath(text) && !v.argument:
		return false
	}
	return s.isBareUsername(e, v)
}

// isMasked reports whether stars follow a value's first letters at i.
func (s *search) isMasked(i int) bool {
	return s.at(i) == '*' && (s.at(i+1) != '*' || s.at(i+2) == '*')
}

// isUsedInCode reports whether the name e is called, indexed, assigned or a member of the object at hand.
func (s *search) isUsedInCode(e extent) bool {
	if s.has(e.end, "(uid") || s.has(e.end, "</") {
		return false
	}
	return oneOf(s.at(e.end), "([{<=") || s.has(e.end, "::") || s.has(e.start, "self.") || s.has(e.start, "this.")
}

// isBareUsername reports whether a word with no quotes is a login, and not a variable or the start of a sentence.
func (s *search) isBareUsername(e extent, v value) bool {
	text := s.of(e)
	plain, digits := all(text, wordByte), count(text, digit)
	passed := oneOf(s.at(e.end), ",)") // as in f(user=user)
	switch {
	case is(text, account) && !v.doubtful:
		return !v.spaced && !passed || cue.OfKey(text) == cue.None
	case digits == 0 && cue.OfKey(text) != cue.None, s.at(e.start-1) == ' ' && s.startsKey(e.start):
		return false
	case v.spaced: // in an INI file, of which only git's are indented
		before := s.at(v.lead - 1)
		alone := before != ' ' && (before != '\t' || plain) && s.endsLine(e.end)
		return (alone || s.follows(v.lead, " : ")) && !is(text, common) // or in Cisco's logs
	case v.doubtful:
		hyphenated := digits == 0 && bytes.IndexByte(text, '-') >= 0
		return !plain && !hyphenated && (digits <= 4 || !isNumbered(text)) && count(text, lower) > 0
	case is(text, common|functionWord):
		return s.at(e.start-1) == '=' && !passed && !s.follows(v.lead, ", ")
	case s.at(e.start-1) == '=', v.argument, !plain:
		return true
	case s.at(e.start-1) == ':' && upper.Has(s.at(v.lead)) && lower.Has(text[0]) && oneOf(s.at(e.end), " }"): // as Go prints a struct
		return true
	}
	// After "User:", a plain word may start what the user says.
	next := s.skip(e.end, blank)
	if s.endsLine(e.end) || next-e.end > 1 || oneOf(s.at(next), "|;()[]<\"'*") || s.startsKey(next) ||
		s.has(next, "/ ") && s.startsKey(next+2) {
		return true
	}
	if !lower.Has(text[0]) {
		return s.at(e.end) == ',' && s.startsKey(e.end+2)
	}
	return oneOf(s.at(e.end), ",.") || is(s.of(s.wordAfter(e.end)), loginVerb)
}

// loginPair reads "alice / Hunter2!", a login and its password.
func (s *search) loginPair(v value) bool {
	end := s.skipTo(v.start, v.end, usernameByte)
	if v.closed || v.code || v.spaced || end == v.start || !s.has(end, " / ") {
		return false
	}
	password := s.valueAt(value{key: v.key, lead: v.lead, spoken: true, doubtful: true}, end+len(" / "))
	text := s.of(extent{password.start, s.skip(password.start, visible)})
	return count(text, letter) > 1 && !s.startsKey(password.start) && s.endsLine(password.start+len(text)) &&
		s.readValue(cue.Password, password) && s.loginName(v)
}

// spacedUsername reads a name with a space in it, which some systems allow for a login.
func (s *search) spacedUsername(v value) bool {
	text := s.of(v.extent)
	first, last, _ := bytes.Cut(text, []byte(" "))
	if s.fullName(v) {
		return true
	}
	return len(last) > 0 && !v.doubtful && all(last, nameByte) && isOddName(text) && !isOrdinary(first) && !isOrdinary(last) &&
		cue.OfKey(text) == cue.None && s.add(ruleUsername, v.start, v.end)
}

// actor reads the login name under a key such as "owner" or "created_by".
func (s *search) actor(v value) bool {
	byKey := len(v.key) > 2 && bytes.EqualFold(v.key[len(v.key)-2:], []byte("by"))
	if !lower.Has(s.at(v.start)) || !byKey && !is(v.key, actorKey) || is(s.of(s.wordAfter(v.start)), common|firmWord|reversedDomain) {
		return false
	}
	return s.username(v, ruleUsername)
}

// spokenUser reads the name after "user" or "username" in a sentence or a log line. The cue ends at i.
func (s *search) spokenUser(v value, i int) {
	at := s.skip(i, emphasis)
	if at == i {
		return
	}
	// "username" and "my user" are surer than "user".
	named, linked := len(v.key) > len("usuario") || s.follows(v.lead, "mi ") || s.follows(v.lead, "meu "), false
	for range 3 {
		w := s.wordAfter(at)
		name := s.has(w.start, "name")
		if !oneOf(s.at(w.end), " :") || !name && !is(s.of(w), copula) {
			break
		}
		named, linked = named || name, linked || !name
		at = s.skip(w.end+1, emphasis)
	}
	if linked && !named {
		return
	}
	v = s.valueAt(v, at)
	if end := s.skip(at+1, usernameByte); s.at(at) == '[' && s.at(end) == ']' && lower.Has(s.at(at+1)) && s.follows(v.lead, " for ") {
		v.extent, v.closed = extent{at + 1, end}, true
	}
	if v.closed {
		s.username(v, ruleUsername)
		return
	}
	name := s.loginAt(at, v.end)
	text := s.of(name)
	if len(text) < 2 || !wordByte.Has(text[0]) || s.isUsedInCode(name) || s.at(name.end) == '/' {
		return
	}
	if !isAccount(text) && (isOrdinary(text) || cue.OfKey(text) != cue.None || len(text) < 5 && count(text, lower) == 0) {
		return
	}
	inLog := s.isLogLine(v.lead)
	v.doubtful, v.sure = true, isAccount(text) || s.speaksOfLogin(v, name, named, linked, inLog)
	// Elsewhere a name in a program, such as "user_input" or "os.Getuid", is the likelier.
	likely := count(text, digit) > 0 && lower.Has(text[0]) || count(text, upper) == 0 && bytes.IndexByte(text, '_') < 0
	if v.sure || named || inLog || likely {
		s.username(v, ruleUsername)
	}
}

// speaksOfLogin reports whether the words around "user name" make even a plain word a login.
func (s *search) speaksOfLogin(v value, name extent, named, linked, inLog bool) bool {
	before, next := s.of(s.wordBefore(v.lead)), s.wordAfter(name.end)
	ends := s.endsLine(name.end) || oneOf(s.at(name.end), ".,;:)") || oneOf(s.at(next.start), "([") || s.startsKey(next.start)
	switch after := s.of(next); {
	case named && linked: // "my username is alice"
		return ends || is(after, conjunction) || s.follows(v.lead, "my ")
	case named && s.has(name.end, " and pass"):
		return true
	case is(after, loginVerb) && is(after, functionWord): // "user alice from"
		return inLog && (len(before) == 0 || is(before, loginLead|logWord) || s.at(v.lead-2) == ':')
	case is(after, loginVerb): // "user alice logged in"
		return inLog || !is(before, functionWord)
	}
	field := s.startsKey(next.start) && s.at(next.end) == '=' || s.at(v.lead-1) == '(' || s.at(name.end) == ':' && s.at(v.lead-2) == ']'
	return inLog && ends && (is(before, loginLead) || field) // "for user alice", "(user alice)"
}

// isLogLine reports whether i's line starts as a log's does: with a time, a level or a program's name and a colon.
func (s *search) isLogLine(i int) bool {
	start := s.lineStart(i, reach)
	before := s.text[start:i]
	first := s.wordAfter(start + toInt(s.at(start) == '['))
	return count(before, digit) >= 6 || bytes.Contains(before, []byte("]: ")) || is(s.of(first), logWord) ||
		s.at(first.end) == ':' && lower.Has(s.at(start))
}
