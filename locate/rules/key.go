package rules

import (
	"bytes"
	"encoding/binary"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// keyCloser may stand between a key and its separator.
var keyCloser = scan.NewSet(" \t\"'`*\\.")

// keyed looks at the separator at i: it reads the key before it and, if that is a cue, the value after it.
func (s *search) keyed(i int) {
	sep := s.text[i]
	if s.has(i, ":x:") {
		s.passwdEntry(i)
	}
	end := i
	switch before := s.at(i - 1); {
	case s.at(i+1) == ':' && sep == ':', sep == '=' && oneOf(before, ":<>+"):
		return
	case sep == '=' && oneOf(before, "!?"):
		end--
	}
	end = s.keyEnd(end)
	m := cue.Ending(s.text[:end])
	if m.Kind == cue.None {
		s.learnDull(end, i)
		return
	}
	if m.Kind == cue.Host && !s.on[ruleHostname] || m.Kind == cue.Role && isClassName(s.text[s.back(m.Start, keyByte):end]) {
		return
	}
	key := extent{m.Start, end}
	if s.has(i, "|| ") && m.Kind.Secret() { // a default, as in env.API_KEY || "x"
		s.announce(m.Kind, value{key: s.of(key), lead: m.Start, code: true, doubtful: true}, i+len("||"))
		return
	}
	if sep == '|' || sep == '\t' {
		s.cell(m.Kind, key, i)
		return
	}
	at := i + 1
	v := value{key: s.of(key), lead: s.back(m.Start, keyByte)}
	switch next := s.at(at); {
	case next == '=' && (sep == ':' || s.at(at+1) == ' ' || s.at(at+1) == '=' || quoteMark.Has(s.at(at+1))), s.at(i-1) == '!':
		at = s.skipTo(at, at+2, padding)
		v.code = true
	case next == '>' && sep == '=':
		at++
		v.code = s.at(end) != ']' // but PHP's print_r gives bare values
	case sep == ':' && s.follows(v.lead, "${") && oneOf(next, "-=?+"):
		if at++; next != '-' && next != '=' {
			return
		}
	case sep == ':' && s.isPartOfName(key, i):
		return
	}
	v.spaced = sep == '=' && s.at(at) == ' ' && blank.Has(s.at(i-1))
	if sep == '=' && !v.spaced && !v.code && blank.Has(s.at(at)) && !quoteMark.Has(s.at(s.skip(at, blank))) && s.startsKey(s.skip(at, blank)) {
		return // empty, as in "ruser= rhost=..."
	}
	// In JSON and its kin a bare word after a quoted key is no string.
	v.code = v.code || quoteMark.Has(s.at(end)) && s.at(end) != '`' && quoteMark.Has(s.at(v.lead-1)) && sep == ':'
	if e := s.quoted(v.lead - 1); sep == '=' && e.end > at && count(s.text[v.lead:i], lower) == 0 && !bytes.ContainsAny(s.text[at:e.end], "=;&\\\"'") {
		v.extent, v.closed = extent{at, e.end}, true // "NAME=value", as a whole
		s.readValue(m.Kind, v)
		return
	}
	s.announce(s.inContext(m.Kind, v), v, at)
}

// tail returns the eight bytes before i, with digits (and the six signs after
// them in ASCII) as zeros, and the slot that holds them if they end no key.
func (s *search) tail(i int) (tail uint64, slot *uint64) {
	tail = binary.LittleEndian.Uint64(s.text[i-8 : i])
	tail &^= tail >> 4 & (tail >> 5) &^ (tail >> 6) &^ (tail >> 7) & 0x0101010101010101 * 15
	return tail, &s.dullTails[tail*0x9e3779b97f4a7c15>>53]
}

// isDull reports whether it is known that no cue stands before the separator at i.
func (s *search) isDull(i int) bool {
	if i < 8 {
		return false
	}
	tail, slot := s.tail(i)
	return *slot == tail && s.at(i+1) != 'x' || s.text[i-1] == '\n'
}

// learnDull remembers the eight bytes before the separator at i, if they alone show that the key ending at end is no cue.
func (s *search) learnDull(end, i int) {
	if i < 8 || i-end > 3 || !letter.Has(s.at(end-1)) || oneOf(s.at(i-1), ")]!?") {
		return
	}
	// What the eight bytes do not show is taken for letters beyond ASCII, which may be anything.
	known := [8]byte{0x80, 0x80, 0x80}
	copy(known[i-end:], s.text[i-8:end])
	if tail, slot := s.tail(i); cue.Never(known) {
		*slot = tail
	}
}

// keyEnd steps back from a separator over quotes, emphasis, an index and a remark in brackets.
func (s *search) keyEnd(i int) int {
	if letter.Has(s.at(i - 1)) {
		return i
	}
	end := s.back(i, keyCloser)
	switch s.at(end - 1) {
	case ']':
		if open := s.back(end-1, keyByte); quoteMark.Has(s.at(end-2)) || s.at(open-1) == '[' && (alnum.Has(s.at(open-2)) || lower.Has(s.at(open)) && s.has(i, "=>")) {
			return s.back(end-1, quoteMark)
		}
	case ')':
		from := s.lineStart(end, 40)
		if open := bytes.LastIndexByte(s.text[from:end], '('); open > 0 && (s.at(from+open-1) == ' ' || s.follows(end, "(s)")) {
			return s.back(from+open, keyCloser)
		}
	}
	return end
}

// isPartOfName reports whether the colon at i joins the parts of a name, as in
// "arn:aws:secretsmanager:...:secret:prod" and "(sshd:auth):", and follows no key.
func (s *search) isPartOfName(key extent, i int) bool {
	lead := s.back(key.start, keyByte)
	return key.end == i && alnum.Has(s.at(i+1)) && (s.at(lead-1) == ':' && s.at(lead-2) != ' ' && !digit.Has(s.at(lead-2)) || s.at(lead-1) == '/' || s.follows(lead, "unix("))
}

// isClassName reports whether a key is a logger's name, such as "hadoop.ipc.Client".
func isClassName(key []byte) bool {
	dot := bytes.LastIndexByte(key, '.')
	return dot > 0 && dot+1 < len(key) && lower.Has(key[0]) && upper.Has(key[dot+1])
}

// startsKey reports whether a key and its separator stand at i.
func (s *search) startsKey(i int) bool {
	end := s.skipWord(i, i+48, keyByte)
	return end > i && wordByte.Has(s.at(i)) &&
		(s.at(end) == '=' && (s.at(end+1) != '=' && end-i < 24 || s.at(end+1) == ' ') || s.at(end) == ':' && (!visible.Has(s.at(end+1)) || s.at(end+1) == '*'))
}

// inContext settles a kind that depends on the key of the enclosing block, as "name" does under "customer".
func (s *search) inContext(kind cue.Kind, v value) cue.Kind {
	if kind != cue.Name && kind != cue.Place {
		return kind
	}
	if parent := s.parentKey(v.lead); parent > 0 {
		return cue.Under(cue.Ending(s.text[:s.keyEnd(parent)]).Kind, v.key)
	}
	return kind
}

// parentKey returns the place of the separator after the key of the YAML block or the object that the key at i is in, or 0.
func (s *search) parentKey(i int) int {
	limit := max(i-2*reach, 0)
	indent := s.back(i, indentByte)
	if !lineBreak.Has(s.at(indent - 1)) {
		open := bytes.LastIndexAny(s.text[limit:i], "{}\n\x00")
		if open < 0 || s.text[limit+open] != '{' {
			return 0
		}
		return s.back(limit+open, openers) - 1
	}
	for line := indent; line > limit && s.at(line-1) == '\n'; {
		end := s.back(line-1, openers)
		line = s.lineStart(end, reach)
		if s.skip(line, indentByte)-line < i-indent && end > line {
			return (end - 1) * toInt(s.at(end-1) == ':')
		}
	}
	return 0
}

var (
	indentByte = scan.NewSet(" \t-\"'")
	openers    = scan.NewSet(" \r[{")
)

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// flag looks at the command-line flag whose name starts at i, as in "--password hunter2".
func (s *search) flag(i int) {
	if before := s.at(s.back(i, dash) - 1); visible.Has(before) && !quoteMark.Has(before) {
		return
	}
	name := extent{i, s.skip(i, keyByte)}
	at := s.skip(name.end, blank)
	if quote := s.at(name.end); quoteMark.Has(quote) && s.at(name.end+1) == ',' { // in a list of arguments
		if at = s.skip(name.end+2, space); s.at(at) != quote || s.at(at+1) == '-' {
			return
		}
	} else if at == name.end || at-name.end > 1 || oneOf(s.at(at), "-=|&<>[") {
		return
	}
	kind := cue.OfKey(s.of(name))
	next := s.text[at:s.skip(at, keyByte)]
	// In a usage line, the word after a flag names its argument.
	if kind == cue.None || kind == cue.Name || kind == cue.Role || s.has(name.start, "no-") || s.has(at, "pass:") ||
		count(next, lower)+count(next, digit) == 0 && len(next) > 0 || is(next, common) && !is(next, account) {
		return
	}
	s.announce(kind, value{key: s.of(name), lead: name.start, argument: true}, at)
}

// call looks at the call whose first argument is the string after the bracket
// at i: setPassword("x"), or put("password", "x").
func (s *search) call(i int) {
	name := extent{s.back(i, letter), i}
	if s.has(name.start, "set") || s.has(name.start, "with") || s.at(name.start-1) == '.' && s.has(name.start, "password(") {
		if kind := cue.OfKey(s.of(name)); kind != cue.None && kind != cue.Name && kind != cue.Role {
			s.announce(kind, value{key: s.of(name), lead: name.start, code: true}, i+1)
			return
		}
	}
	first := extent{i + 2, s.skipTo(i+2, i+64, keyByte)}
	second := s.skip(first.end+2, blank)
	if s.at(first.end) != s.at(i+1) || s.at(first.end+1) != ',' || s.at(second) != s.at(i+1) {
		return
	}
	v := value{key: s.of(first), lead: first.start, code: true}
	kind := cue.OfKey(v.key)
	switch after := s.at(s.quoted(second).end + 1); {
	case s.follows(i, "auth=") || s.follows(i, "auth") || s.follows(i, "credential") || s.follows(i, "credentials") || s.follows(i, "login"):
		v.key = nil
		s.announce(cue.Username, v, i+1)
		s.announce(cue.Password, v, second)
	case kind.Secret() && kind != cue.Opaque && after == ')' && name.start < i && cue.OfKey(s.of(s.quoted(second))) == cue.None && !s.has(second+1, "-"):
		v.doubtful = true
		s.announce(kind, v, second)
	}
}

// pairedValue reads the "value" that follows a key given as a value, as in
// "name: DB_PASSWORD" and <add key="password" value="x"/>. It reports whether there is one.
func (s *search) pairedValue(v value) bool {
	name := extent{v.start, s.skipTo(v.start, v.end, keyByte)}
	if v.closed {
		name.end = v.end
	}
	at := s.skip(name.end, pairGap)
	if s.has(at, "type=") || s.has(at, "id=") {
		at = s.skip(s.skip(at, visible), blank)
	}
	word := extent{at, s.skip(at, letter)}
	sep := s.skip(word.end, keyCloser)
	if !s.follows(word.end, "value") || !oneOf(s.at(sep), ":=") {
		return false
	}
	if kind := cue.OfKey(s.of(name)); kind != cue.Name && kind != cue.None {
		s.announce(kind, value{key: s.of(name), lead: word.start}, sep+1)
	}
	return true
}

var pairGap = scan.NewSet(" \t\r\n,\"'")
