package rules

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

// A value is the text after a cue. Unless it is closed, the reader of its kind
// decides how much of it is the value.
type value struct {
	extent
	// key is the cue as written, and lead the start of the whole key that ends with it.
	key  []byte
	lead int
	// closed says that quotes, tags or a cell's bounds give the value's end.
	closed bool
	// spoken says that it stands in running text, where the next word may be anything.
	spoken bool
	// code says that it stands in a program, where a bare word is a variable.
	code bool
	// spaced says that it follows " = ", as in a program or an INI file.
	spaced bool
	// argument says that it is a word of a command line.
	argument bool
	// sure says that the context leaves no doubt, so that even an ordinary word counts.
	sure bool
	// doubtful says that the key may be no key, so that no plain word counts.
	doubtful bool
}

// announce finds the value that follows a key of the given kind from i on, and reads it.
func (s *search) announce(kind cue.Kind, v value, i int) {
	if kind == cue.Trait || kind == cue.Email {
		s.personal = append(s.personal, i)
	}
	at := s.skipMarkup(i)
	if kind.Secret() && s.read.secret.holds(at) {
		return
	}
	if lineBreak.Has(s.at(at)) {
		s.below(kind, v, at)
		return
	}
	switch c := s.at(at); {
	case (c == '|' || c == '>') && s.at(at-1) == ' ' && s.opensBlock(at):
		s.blockScalar(kind, v, at)
		return
	case s.has(at, "<<") && kind.Secret() && s.heredoc(kind, v, at):
		return
	case c == '[' && quoteMark.Has(s.at(s.skip(at+1, space))):
		s.list(kind, v, at)
		return
	case v.code || v.spaced || s.at(i-1) == ':':
		at = s.skipType(at)
		if kind.Secret() {
			at = s.skipWrapper(at)
		}
	}
	s.readValue(kind, s.valueAt(v, at))
}

// skipMarkup passes blanks, Markdown's emphasis and the tags of bold text.
func (s *search) skipMarkup(i int) int {
	for range 4 {
		if i = s.skip(i, blank); s.at(i) != '*' && s.at(i) != '<' {
			break
		}
		tag := s.wordAfter(i + 1 + toInt(s.at(i+1) == '/'))
		switch {
		case s.has(i, "**") && s.at(i+2) != '*':
			i += len("**")
		case s.at(i) == '<' && s.at(tag.end) == '>' && is(s.of(tag), inlineTag):
			i = tag.end + 1
		default:
			return i
		}
	}
	return i
}

// skipType passes the type in `password: str = "x"` and the prefix in `b"x"`.
func (s *search) skipType(i int) int {
	end := s.skipTo(i+toInt(s.at(i) == '&'), i+24, letter)
	if at := end + toInt(s.at(end) == '?'); s.has(at, " = ") && quoteMark.Has(s.at(at+3)) {
		return at + 3
	}
	if end == i+1 && oneOf(s.at(i), "bruNL") && quoteMark.Has(s.at(end)) || s.has(i, `@"`) {
		return i + 1
	}
	return i
}

// skipWrapper passes what only gives a literal its type: `[]byte("x")`, `SecretStr("x")`, YAML's "!!str".
func (s *search) skipWrapper(i int) int {
	if s.has(i, "!!str ") {
		return i + len("!!str ")
	}
	open := s.skipTo(i, i+32, wrapperByte)
	if s.at(open) != '(' || !quoteMark.Has(s.at(open+1)) || open > i && !is(s.text[s.back(open, letter):open], wrapper) {
		return i
	}
	return open + 1
}

var wrapperByte = scan.NewSet(letters + "[].:= ")

// valueAt completes v for the text at i: what a quote encloses, or the rest of the line.
func (s *search) valueAt(v value, i int) value {
	if e := s.quoted(i); e.end > 0 {
		v.extent, v.closed, v.code, v.spaced = e, true, false, false
		// In `"password=" + pw` the quote ends a string and starts none.
		keyIsClosed := count(s.of(extent{v.lead, i}), quoteMark) > 0
		if !keyIsClosed && oneOf(s.at(e.start), " ,)+;.") && s.isInString(v.lead, i) {
			v.end = v.start
		}
		return v
	}
	if quoteMark.Has(s.at(i)) && !s.isInString(v.lead, i) { // folded, or cut short
		if e := s.folded(i, v.lead); e.end > 0 && !v.spoken {
			v.extent, v.closed, v.code, v.spaced = e, true, false, false
			return v
		}
		i++
	}
	v.extent = extent{i, s.lineEnd(i, reach)}
	v.code = v.code || s.isStatement(v)
	return v
}

// isStatement reports whether a bare value stands in what looks like a line of a program.
func (s *search) isStatement(v value) bool {
	indented := blank.Has(s.at(v.lead-1)) && s.startsLine(v.lead)
	last := s.at(s.back(v.end, blank) - 1)
	if v.argument || v.spoken {
		return false
	}
	return s.has(v.lead, "self.") || s.has(v.lead, "this.") || oneOf(s.at(v.lead-1), "$>") && v.spaced ||
		indented && oneOf(last, ",;{(") || v.spaced && (oneOf(last, ";{") || is(s.of(s.wordBefore(v.lead)), keyword))
}

// list reads the quoted items of the list that opens at i.
func (s *search) list(kind cue.Kind, v value, i int) {
	for range reach {
		item := s.quoted(s.skip(i+1, space))
		if item.end == 0 {
			return
		}
		v.extent, v.closed, v.code = item, true, false
		s.readValue(kind, v)
		if i = s.skip(item.end+1, space); s.at(i) != ',' {
			return
		}
	}
}

// readValue hands a value to the reader of its kind, and reports whether it was plausible.
func (s *search) readValue(kind cue.Kind, v value) bool {
	if v.closed && !kind.Secret() {
		v.extent = s.trim(v.extent, space)
	}
	if v.start >= v.end {
		return false
	}
	if (kind == cue.Name || kind == cue.Opaque) && s.pairedValue(v) {
		return false
	}
	ok := s.readKind(kind, v)
	if kind.Personal() && (ok || startsWithStandIn(s.of(v.extent))) {
		s.personal = append(s.personal, v.start)
	}
	return ok
}

func (s *search) readKind(kind cue.Kind, v value) bool {
	switch kind {
	case cue.Password, cue.Token, cue.Opaque:
		return s.secret(kind, v)
	case cue.Authorization:
		return s.authorization(v)
	case cue.Cookie:
		return s.cookies(v)
	case cue.Username:
		return s.loginPair(v) || s.username(v, ruleUsername) || v.closed && s.spacedUsername(v)
	case cue.PIN, cue.GovID, cue.Card, cue.Account, cue.Phone, cue.Postcode:
		return s.cuedCode(kind, v)
	case cue.Email:
		return s.cuedEmail(v)
	case cue.BIC:
		return s.bic(v)
	case cue.MAC:
		return s.cuedMAC(v)
	case cue.BirthDate:
		return s.birthDate(v)
	case cue.Person:
		return s.person(v)
	case cue.Role:
		return s.fullName(v) || s.actor(v)
	case cue.Name:
		if e, words := s.name(v, false); words > 0 {
			s.bareNames = append(s.bareNames, e)
		}
	case cue.Address, cue.Street:
		return s.address(kind, v)
	case cue.Place:
		return s.properName(v, rulePlace)
	case cue.Org:
		return s.properName(v, ruleOrg)
	case cue.Host:
		return s.on[ruleHostname] && s.cuedHost(v)
	}
	return false
}

// confirms reports whether a finding by shape is what a cue announces, so that the cue has nothing to add.
func confirms(found *locate.Span, kind cue.Kind) bool {
	return found.Source == locate.Shape && (kind == cue.Email && found.Type == locate.Email ||
		kind == cue.Phone && found.Type == locate.Phone || kind == cue.Card && found.Type == locate.Payment)
}

// fields reads the JSON values and CSV cells whose key or header is a cue.
func (s *search) fields(fields []locate.Field) {
	swept := s.found
	for i := range fields {
		f := &fields[i]
		if f.Cue == cue.None || f.Cue == cue.Name {
			continue
		}
		for len(swept) > 0 && swept[0].End <= f.Start {
			swept = swept[1:]
		}
		if len(swept) > 0 && swept[0].Start == f.Start && swept[0].End == f.End && confirms(&swept[0], f.Cue) {
			continue
		}
		v := value{extent: extent{f.Start, f.End}, lead: f.Start, closed: true}
		if f.Cue.Numbered() && f.End-f.Start > 4 && s.follows(f.End, ".0") { // as pandas writes a column with gaps
			v.end -= len(".0")
		}
		if f.Key != nil {
			s.key = append(s.key[:0], f.Key.Path...)
			v.key = s.key[bytes.LastIndexByte(s.key, '.')+1:]
		}
		s.readValue(f.Cue, v)
	}
	s.found = slices.DeleteFunc(s.found, func(found locate.Span) bool { return s.isIDField(found, fields) })
}

// isIDField reports whether what passed for a card is the bare number under a key such as "order_id".
func (s *search) isIDField(found locate.Span, fields []locate.Field) bool {
	if found.Type != locate.Payment || found.Source != locate.Shape {
		return false
	}
	i, ok := slices.BinarySearchFunc(fields, found.Start, func(f locate.Field, start int) int { return f.Start - start })
	if !ok || fields[i].End != found.End || fields[i].Key == nil || fields[i].Cue != cue.None {
		return false
	}
	s.key = append(s.key[:0], fields[i].Key.Path...)
	return all(s.text[found.Start:found.End], digit) && namesMachineID(s.key)
}
