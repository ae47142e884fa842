package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
)

// What people type to sign in, and what they are sent for it.

// redisLogin reads "AUTH password" and "AUTH user password". A mail server's mechanisms are in capitals.
func (s *search) redisLogin(v value) bool {
	prompted := s.follows(v.lead, "> ")
	if !prompted && (string(v.key) != "AUTH" || !s.startsLine(v.lead)) {
		return false
	}
	last := s.argument(v.start)
	if !s.endsLine(last.end) {
		last = s.argument(last.end)
	}
	v.start = last.start
	if text := s.of(last); count(text, lower) == 0 || !s.endsLine(last.end) {
		return false
	} else if prompted && s.follows(v.lead, ":6379> ") {
		return s.lastWordPassword(v)
	}
	return s.strongArgument(v)
}

// imapLogin reads "a001 LOGIN user password", whose tag ends in a digit.
func (s *search) imapLogin(v value) bool {
	tag := s.back(v.lead, alnum)
	if !digit.Has(s.at(v.lead-1)) || !letter.Has(s.at(tag)) || !s.startsLine(tag) && !s.follows(tag, "c: ") {
		return false
	}
	user := s.argument(v.start)
	password := v
	password.start = s.argument(user.end).start
	if isOrdinary(s.of(user)) && !is(s.of(user), account) || !s.endsLine(s.argument(user.end).end) || !s.strongArgument(password) {
		return false
	}
	s.loginName(v)
	return true
}

// strongArgument reads an argument that is no flag, setting or plain word.
func (s *search) strongArgument(v value) bool {
	v.argument, v.doubtful = true, true
	return s.at(v.start) != '-' && !s.startsKey(v.start) && s.readValue(cue.Password, s.valueAt(v, v.start))
}

// joinedLogin reads an argument "user:password".
func (s *search) joinedLogin(v value) bool {
	v.argument, v.sure = true, true
	s.userAndPassword(s.valueAt(v, v.start))
	return true
}

// isJoinedLogin reports whether text is "user:password", as a key such as BASIC_AUTH holds it.
func isJoinedLogin(text []byte) bool {
	user, password, _ := bytes.Cut(text, []byte(":"))
	return len(user) > 1 && all(user, usernameByte) && len(password) > 5 && isStrong(password) && !isStandIn(password) &&
		!bytes.ContainsAny(password, ":/ ")
}

// passwordAfterEmail reads the password in "ada@example.com / Hunter2!x", given the address's end.
func (s *search) passwordAfterEmail(i int) {
	if !s.has(i, " / ") {
		return
	}
	start := i + len(" / ")
	e := extent{start, s.skip(start, visible)}
	text := s.of(e)
	if len(text) >= 8 && count(text, lower) > 1 && count(text, upper) > 0 && count(text, digit) > 0 &&
		s.endsLine(e.end) && !s.isOtherThing(e) && !s.startsKey(start) {
		s.add(rulePassword, e.start, e.end)
	}
}

// statedLogin reads the name in "my login is jdoe42", and not in "my login is slow".
func (s *search) statedLogin(v value) bool {
	name := s.loginAt(v.start, v.end)
	return (count(s.of(name), digit) > 0 || bytes.ContainsAny(s.of(name), "._")) && s.likelyLogin(v)
}

// oneTimeCode reads the digits after "use code" or "your Acme code:" in a line that speaks of verifying.
func (s *search) oneTimeCode(v value) bool {
	if digits := s.skip(v.start, digit) - v.start; digits < 4 || digits > 8 {
		return false
	}
	before := s.wordBefore(v.lead)
	offered := s.has(v.lead, "enter") || is(s.of(before), codeLead) || s.has(s.wordBefore(before.start).start, "your ") && !isOrdinary(s.of(before))
	if !offered {
		return false
	}
	line := bytes.ToLower(s.text[s.lineStart(v.lead, reach):v.end])
	for _, sign := range [...]string{"verif", "log in", "login", "sign in", "sign-in", "authenticat", "share", "reset your"} {
		if bytes.Contains(line, []byte(sign)) {
			return s.statedCode(v)
		}
	}
	return false
}

// linkToken reads the token in the path of a link that resets a password.
func (s *search) linkToken(v value) bool {
	end := s.skip(v.start, labelByte)
	text := s.text[v.start:end]
	return len(text) >= 16 && (isRandom(text) || isUUID(text)) && s.add(ruleCuedToken, v.start, s.trim(extent{v.start, s.skip(end, keyByte)}, domainEdge).end)
}

// statedID reads the number in "my social is 536418274".
func (s *search) statedID(v value) bool {
	v.spoken = true
	return s.readValue(cue.GovID, v)
}
