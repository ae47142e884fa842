package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// keyCloser may stand between a key and its separator.
var keyCloser = scan.NewSet(" \t\"'`*\\.")

// keyed looks at the separator at i: it reads the key before it and, if that is a cue, the value after it.
func (s *search) keyed(i int) {
	sep, before := s.text[i], s.at(i-1)
	if s.has(i, ":x:") {
		s.passwdEntry(i)
	}
	if sep == ':' && s.at(i+1) == ':' || sep == '=' && oneOf(before, ":<>+") {
		return
	}
	end := s.keyEnd(i - toInt(sep == '=' && oneOf(before, "!?")))
	m := cue.Ending(s.text[:end])
	if m.Kind == cue.None {
		s.learnDull(end, i)
		return
	}
	v := value{key: s.text[m.Start:end], lead: s.back(m.Start, keyByte)}
	switch {
	case m.Kind == cue.Host && !s.on[ruleHostname], m.Kind == cue.Role && isClassName(s.text[v.lead:end]):
	case s.has(i, "|| ") && m.Kind.Secret(): // a default, as in env.API_KEY || "x"
		v.code, v.doubtful = true, true
		s.announce(m.Kind, v, i+len("||"))
	case sep == '|', sep == '\t':
		s.cell(m.Kind, extent{m.Start, end}, i)
	case sep == '=':
		s.assigned(m.Kind, v, end, i)
	default:
		s.labelled(m.Kind, v, end, i)
	}
}

// assigned reads the value after the equals sign at i, whose key ends at end.
func (s *search) assigned(kind cue.Kind, v value, end, i int) {
	at := i + 1
	switch next := s.at(at); {
	case s.printable > 0 && s.has(at, "3d"): // an escaped equals sign, which the view reads
		return
	case next == '>':
		at, v.code = at+1, s.at(end) != ']' // PHP's print_r gives bare values
	case s.at(i-1) == '!', next == '=' && oneOf(s.at(at+1), " =\"'`"): // a comparison
		at, v.code = s.skipTo(at, at+2, padding), true
	case next == ' ' && blank.Has(s.at(i-1)):
		v.spaced = true
	case blank.Has(next) && s.startsKey(s.skip(at, blank)): // empty, as in "ruser= rhost=gate"
		return
	}
	// In "NAME=value", as a whole in quotes, the value may have spaces.
	if e := s.quoted(v.lead - 1); e.end > at && all(s.text[v.lead:i], constantByte) && !bytes.ContainsAny(s.text[at:e.end], `=;&\"'`) {
		v.extent, v.closed = extent{at, e.end}, true
		s.readValue(kind, v)
		return
	}
	s.announce(s.inContext(kind, v), v, at)
}

var constantByte = scan.NewSet(scan.Upper + scan.Digits + "_")

// labelled reads the value after the colon at i, whose key ends at end.
func (s *search) labelled(kind cue.Kind, v value, end, i int) {
	at := i + 1
	switch next := s.at(at); {
	case s.follows(v.lead, "${"): // a shell's default, as in ${PASSWORD:-x}
		if next == '?' || next == '+' {
			return
		}
		at += toInt(next == '-' || next == '=')
	case next == '=':
		at, v.code = at+1, true
	case end == i && alnum.Has(next) && s.isPartOfName(v.lead):
		return
	default: // in JSON and its kin, a bare word after a quoted key is no string
		v.code = oneOf(s.at(end), `"'`) && quoteMark.Has(s.at(v.lead-1))
	}
	s.announce(s.inContext(kind, v), v, at)
}

// keyEnd steps back from a separator over quotes, emphasis, an index and a remark in brackets.
func (s *search) keyEnd(i int) int {
	if letter.Has(s.at(i - 1)) {
		return i
	}
	end := s.back(i, keyCloser)
	switch s.at(end - 1) {
	case ']':
		// config["password"], user[password] and "[password] =>", but no placeholder
		open := s.back(end-1, keyByte) - 1
		if s.at(open) == '[' && s.has(end, " =") && all(s.text[open+1:end-1], digit) { // char password[16]
			return open
		}
		indexed := s.at(open) == '[' && (alnum.Has(s.at(open-1)) || lower.Has(s.at(open+1)) && s.has(i, "=>"))
		if indexed || quoteMark.Has(s.at(end-2)) {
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

// isPartOfName reports whether the word at i is one of several that colons or
// slashes join, as in "arn:aws:...:secret:prod" and "pam_unix(passwd:chauthtok)".
func (s *search) isPartOfName(i int) bool {
	return s.at(i-1) == ':' && letter.Has(s.at(i-2)) || s.at(i-1) == '/' && visible.Has(s.at(i-2)) || s.follows(i, "unix(")
}

// isClassName reports whether a key is a logger's name, such as "hadoop.ipc.Client".
func isClassName(key []byte) bool {
	dot := bytes.LastIndexByte(key, '.')
	return dot > 0 && dot+1 < len(key) && lower.Has(key[0]) && upper.Has(key[dot+1])
}

// startsKey reports whether a key and its separator stand at i.
func (s *search) startsKey(i int) bool {
	if !wordByte.Has(s.at(i)) {
		return false
	}
	end := s.skipWord(i, i+48, keyByte)
	switch next := s.at(end + 1); s.at(end) {
	case '=': // but not the padding of base64
		return next != '=' && end-i < 24 || next == ' ' && end > i
	case ':':
		return end > i && (!visible.Has(next) || next == '*')
	}
	return false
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
	if s.at(i) == 'p' && s.archivePassword(i) {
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
	if s.follows(i, "systemctl --") { // whose --user takes no name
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
	if s.has(name.start-1, ".equals(") {
		if m := cue.Ending(s.text[:name.start-1]); m.Kind == cue.Password {
			s.announce(m.Kind, value{key: s.text[m.Start : name.start-1], lead: m.Start, code: true}, i+1)
		}
	}
	first := extent{i + 2, s.skipTo(i+2, i+64, firstArgumentByte)}
	second := s.skip(first.end+2, blank)
	if s.at(first.end) != s.at(i+1) || s.at(first.end+1) != ',' || s.at(second) != s.at(i+1) {
		return
	}
	v := value{key: s.of(first), lead: first.start, code: true}
	kind := cue.OfKey(v.key)
	argument := s.quoted(second)
	isData := cue.OfKey(s.of(argument)) == cue.None && s.at(argument.start) != '-' // and no second name or flag
	switch {
	case s.follows(i, "auth="), s.follows(i, "auth"), s.follows(i, "credential"), s.follows(i, "credentials"), s.follows(i, "login"):
		v.key = nil
		s.announce(cue.Username, v, i+1)
		s.announce(cue.Password, v, second)
	case kind.Secret() && kind != cue.Opaque && s.at(argument.end+1) == ')' && isData && (name.start < i || isRandom(s.of(argument))):
		v.doubtful = true
		s.announce(kind, v, second)
	}
}

// firstArgumentByte covers keys, e-mail addresses and selectors such as "#password".
var firstArgumentByte = scan.NewSet(alnums + "_-.@+#")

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

// ownedSecret reads the value of a key that goes on after its cue, which ends at
// i, as API_KEY_ACME does. Many such keys are settings, so the value must look made up.
func (s *search) ownedSecret(i int) {
	end := s.skipTo(i, i+32, identByte)
	sep := s.skip(end, keyCloser)
	if !oneOf(s.at(sep), ":=") {
		return
	}
	m := cue.Ending(s.text[:i])
	if m.Kind != cue.Password && m.Kind != cue.Token || is(s.of(s.wordBefore(end)), common) {
		return
	}
	v := s.valueAt(value{key: s.text[m.Start:i], lead: s.back(m.Start, keyByte), doubtful: true}, s.skip(sep+1, blank))
	text := s.text[v.start:s.skipTo(v.start, v.end, visible)]
	if count(text, digit) > 0 && count(text, lower) > 0 && (count(text, upper) > 0 || len(text) >= 20 && isRandom(text)) && !s.read.secret.holds(v.start) {
		s.readValue(m.Kind, v)
	}
}
