package rules

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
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
	// listed says that it is a later item of a list.
	listed bool
}

// announce finds the value that follows a key of the given kind from i on, and reads it.
func (s *search) announce(kind cue.Kind, v value, i int) {
	if kind == cue.Trait || kind == cue.Email {
		s.personal = append(s.personal, i)
	}
	at := s.skipMarkup(i)
	if kind.Secret() && at < s.read.secret {
		return
	}
	if lineBreak.Has(s.at(at)) {
		s.below(kind, v, at)
		return
	}
	switch c := s.at(at); {
	case (c == '|' || c == '>') && s.at(at-1) == ' ' && s.endsLine(at+1+toInt(oneOf(s.at(at+1), "-+"))):
		s.blockScalar(kind, v, at)
		return
	case c == '[' && quoteMark.Has(s.at(s.skip(at+1, space))):
		s.list(kind, v, at)
		return
	case v.code || v.spaced || s.at(i-1) == ':':
		at = s.skipType(at)
	}
	s.readValue(kind, s.valueAt(v, at))
}

// skipMarkup passes blanks, Markdown's emphasis and the tags of bold text.
func (s *search) skipMarkup(i int) int {
	for range 4 {
		i = s.skip(i, blank)
		if s.has(i, "**") && s.at(i+2) != '*' {
			i += 2
		} else if end := s.skipTo(i+1+toInt(s.at(i+1) == '/'), i+12, lower); s.at(i) == '<' && s.at(end) == '>' && is(s.text[s.back(end, lower):end], inlineTag) {
			i = end + 1
		} else {
			break
		}
	}
	return i
}

// skipType passes the type in `password: str = "x"` and the prefix in `b"x"`.
func (s *search) skipType(i int) int {
	end := s.skipTo(i+toInt(s.at(i) == '&'), i+24, letter)
	if s.has(end, " = ") && quoteMark.Has(s.at(end+3)) {
		return end + 3
	}
	if end == i+1 && oneOf(s.at(i), "bruNL") && quoteMark.Has(s.at(end)) || s.has(i, `@"`) {
		return i + 1
	}
	return i
}

// valueAt completes v for the text at i: what a quote encloses, or the rest of the line.
func (s *search) valueAt(v value, i int) value {
	if e := s.quoted(i); e.end > 0 {
		v.extent, v.closed, v.code, v.spaced = e, true, false, false
		// In `"password=" + pw` the quote ends a string and starts none.
		if text := s.of(e); len(text) > 1 && (oneOf(text[0], " ,)+;") && bytes.ContainsAny(text, "+,.()%") && !quoteMark.Has(s.at(v.lead-1)) || s.isInString(v.lead, i) && !alnum.Has(text[0])) {
			v.end = v.start
		}
		return v
	}
	if quoteMark.Has(s.at(i)) && !s.isInString(v.lead, i) { // cut short
		i++
	}
	v.extent = extent{i, s.lineEnd(i, reach)}
	v.code = v.code || s.isStatement(v)
	return v
}

// isInString reports whether the quote at i closes a string that the key at lead is in.
func (s *search) isInString(lead, i int) bool {
	return lead <= i && bytes.Count(s.text[s.lineStart(lead, reach):i], s.text[i:i+1])%2 == 1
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

// curlyQuotes lists the pairs of quotes beyond ASCII.
var curlyQuotes = [...][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}}

// quoted returns what the quote at i encloses, or nothing if there is none or it is not closed.
func (s *search) quoted(i int) extent {
	quote := s.at(i)
	if quote >= utf8.RuneSelf {
		for _, pair := range curlyQuotes {
			if start := i + len(pair[0]); s.has(i, pair[0]) {
				return s.trim(upTo(start, s.find(start, s.lineEnd(start, reach)-start, pair[1])), spaceByte)
			}
		}
	}
	if !quoteMark.Has(quote) {
		return extent{}
	}
	if s.at(i+1) == quote && s.at(i+2) == quote {
		if quote == '`' {
			return extent{} // Markdown's fence
		}
		return upTo(i+3, s.find(i+3, 32*reach, string(s.text[i:i+3])))
	}
	escaped := 0 // the first quote after a backslash, which closes the string if no other does
	for j := i + 1; ; j++ {
		switch c := s.at(j); {
		case c == '\\' && !lineBreak.Has(s.at(j+1)):
			if j++; s.at(j) == quote && escaped == 0 {
				escaped = j
			}
		case c == quote && s.at(j+1) == quote && j > i+1 && alnum.Has(s.at(j+2)):
			j++ // doubled, as in SQL
		case c == quote:
			return extent{i + 1, j}
		case lineBreak.Has(c):
			return upTo(i+1, escaped)
		}
	}
}

// upTo returns the extent from start to an end that was searched for, or nothing if none was found.
func upTo(start, end int) extent {
	if end < start {
		return extent{}
	}
	return extent{start, end}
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

// indentation returns how far the key at lead stands from the start of its line.
func (s *search) indentation(lead int) int { return lead - s.lineStart(lead, reach) }

// blockScalar reads the indented lines after YAML's | or > at i.
func (s *search) blockScalar(kind cue.Kind, v value, i int) {
	block := s.block(s.lineEnd(i, reach), s.indentation(v.lead))
	if block.end > block.start {
		v.extent, v.closed, v.code = block, true, false
		s.readValue(kind, v)
	}
}

// block returns the lines after the one that ends at i that are indented by more than depth.
func (s *search) block(i, depth int) extent {
	var e extent
	for {
		line := s.nextLine(i)
		if line < 0 {
			return e
		}
		start := s.skip(line, blank)
		if i = s.lineEnd(start, len(s.text)); i == start {
			continue
		}
		if start-line <= depth {
			return e
		}
		if e.end == 0 {
			e.start = start
		}
		e.end = i
	}
}

// below reads a value that stands under its key, whose line ends at i: in a form, or in a YAML list.
func (s *search) below(kind cue.Kind, v value, i int) {
	if first := s.wordAfter(s.lineStart(v.lead, reach)); first.start < v.lead && lower.Has(s.at(first.start)) && is(s.of(first), keyword) {
		return // a block of a program
	}
	for item := 0; item < reach; item++ {
		line := s.nextLine(i)
		if line >= 0 && item == 0 && s.endsLine(line) {
			line = s.nextLine(s.skip(line, blank))
		}
		if line < 0 {
			return
		}
		at := s.skip(line, blank)
		listed := s.has(at, "- ")
		if !listed && item > 0 {
			return
		}
		at = s.skipMarkup(at + 2*toInt(listed))
		next := s.valueAt(v, at)
		i = s.lineEnd(at, reach)
		if rest := s.text[at:i]; s.has(at, `"""`) || bytes.Contains(rest, []byte(": ")) || bytes.Contains(rest, []byte(":*")) || bytes.HasSuffix(rest, []byte(":")) || s.startsKey(at) && kind != cue.Cookie {
			return
		}
		// Only a whole line is taken for a value, and only if it looks like one.
		next.spoken, next.doubtful, next.code = true, true, false
		if !next.closed && (kind.Secret() || kind == cue.Username) && kind != cue.Cookie && bytes.ContainsAny(bytes.TrimSpace(s.text[at:i]), " (=") ||
			kind == cue.Role || kind == cue.Name || !s.readValue(kind, next) || !listed {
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
		return s.username(v, ruleUsername) || v.closed && s.fullName(v)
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
		return s.cuedHost(v)
	}
	return false
}

// settleBareNames adds the values of bare "name" keys that stand near a key about a person.
func (s *search) settleBareNames() {
	if len(s.bareNames) == 0 {
		return
	}
	slices.Sort(s.personal)
	for _, e := range s.bareNames {
		i, _ := slices.BinarySearch(s.personal, e.start)
		for _, at := range s.personal[max(i-1, 0):min(i+1, len(s.personal))] {
			between := s.text[min(at, e.start):max(at, e.start)]
			if len(between) < reach && !bytes.ContainsAny(between, "{}\x00") && bytes.Count(between, []byte("\n")) < 7 {
				s.add(ruleName, e.start, e.end)
				break
			}
		}
	}
}

// fields reads the JSON values and CSV cells whose key or header is a cue.
func (s *search) fields(fields []locate.Field) {
	for i := range fields {
		f := &fields[i]
		if f.Cue == cue.None || f.Cue == cue.Name {
			continue
		}
		v := value{extent: extent{f.Start, f.End}, lead: f.Start, closed: true}
		if f.Key != nil {
			s.key = append(s.key[:0], f.Key.Path...)
			v.key = s.key[bytes.LastIndexByte(s.key, '.')+1:]
		}
		s.readValue(f.Cue, v)
	}
}
