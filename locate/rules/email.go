package rules

import (
	"bytes"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	localByte  = scan.NewSet(alnums + "._+-'%")
	localEdge  = scan.NewSet("._+-'%")
	domainEdge = scan.NewSet(".-")
)

// atSign looks at the @ at i: an e-mail address, a login on a host, or a handle.
func (s *search) atSign(i int) {
	start := s.backWord(i, localByte)
	if latin := s.back(i, localByte); latin < i && s.isHangul(latin-3) {
		start = latin
	}
	if s.at(i-1) == ' ' && s.at(i+1) == ' ' {
		s.spacedEmail(i)
		return
	}
	domain := s.hostAt(i + 1)
	if domain.start != i+1 || domain.start == domain.end {
		s.unspacedEmail(start, i)
		return
	}
	if dots := lastIndex(s.text[start:i], ".."); dots >= 0 && start+dots+2 < i {
		start += dots + 2
	}
	if quote := bytes.IndexByte(s.text[start:i], '\''); quote == 1 && oneOf(s.text[start], "bruNE") {
		start += 2 // a string's prefix, not O'Brien
	}
	if s.at(start) != '_' || s.at(domain.end) == '_' {
		start = s.skipTo(start, i, localEdge)
	}
	if s.at(start-1) == '=' && is(suffix(s.text[start:i]), topLevel) { // a list's "bounce+ada=example.org@"
		if from := s.back(start-1, localByte); bytes.ContainsAny(s.text[from:start], "+-") && cue.OfKey(s.text[from:start]) == cue.None {
			start = from
		}
	}
	if s.at(i-1) == '"' {
		start = s.quotedLocal(i)
	}
	switch end := s.domainEnd(domain); {
	case start == i && end > 0:
		if !s.unspacedEmail(start, i) {
			s.handle(i)
		}
	case start == i:
		s.handle(i)
	case end > 0:
		if !s.isService(start, i) && !s.isMessageID(start) && !s.inUserinfo(start, i) {
			s.add(ruleEmail, start, end)
			s.displayName(start)
			s.passwordAfterEmail(end)
		}
	case s.has(i, "@tcp(") || s.has(i, "@unix("): // Go's MySQL driver
		if from := s.back(start, userinfoByte); s.find(from, i-from, ":") > 0 {
			s.userinfo(s.back(s.find(from, i-from, ":"), keyByte), i)
		}
	default:
		s.login(extent{start, i}, domain)
	}
}

// isService reports whether the name before the @ at i is git's account or one of SSH's algorithms.
func (s *search) isService(start, i int) bool {
	name := s.text[start:i]
	return string(name) == "git" || (s.has(i, "@openssh.com") || s.has(i, "@libssh.org")) && (count(name, dash) > 0 || string(name) == "zlib")
}

// isHangul reports whether a Korean syllable is at i. Korean joins its particles to a Latin word with no space.
func (s *search) isHangul(i int) bool { return s.at(i) >= 0xea && s.at(i) <= 0xed }

// displayName adds the name in "To: Ada Lovelace <ada@example.com>", given where the address starts.
func (s *search) displayName(address int) {
	if !s.follows(address, " <") {
		return
	}
	end := address - len(" <")
	line := s.lineStart(end, 64)
	if mark := bytes.LastIndexAny(s.text[line:max(end-1, line)], `:,"`); mark >= 0 {
		s.readValue(cue.Role, value{extent: extent{line + mark + 1, end - toInt(s.at(end-1) == '"')}, closed: true})
	}
}

// hostAt returns the name of a host, in any script, that starts at i.
func (s *search) hostAt(i int) extent {
	return s.trim(extent{i, s.skipWord(i, i+reach, hostByte)}, domainEdge)
}

// quotedLocal returns the start of a local part in quotes that ends at i, or i.
func (s *search) quotedLocal(i int) int {
	from := s.lineStart(i-1, 64)
	if open := bytes.LastIndexByte(s.text[from:i-1], '"'); open >= 0 && letter.Has(s.at(from+open+1)) {
		return from + open
	}
	return i
}

// domainEnd returns where the name of a mail domain ends within e, or 0 if it is none.
func (s *search) domainEnd(e extent) int {
	if dash := bytes.Index(s.of(e), []byte("--")); dash > 0 && !s.follows(e.start+dash, "xn") {
		e.end = e.start + dash
	}
	if dots := bytes.Index(s.of(e), []byte("..")); dots > 0 {
		e.end = e.start + dots
	}
	if s.isVariant(e) {
		return 0
	}
	for range 3 {
		dot := bytes.LastIndexByte(s.of(e), '.')
		if dot <= 0 {
			break
		}
		last := e.start + dot + 1
		end := s.skipWord(last, e.end, letter)
		if s.has(last, "xn--") {
			end = e.end
		} else if latin := s.skipTo(last, end, letter); latin > last && s.isHangul(latin) {
			end = latin
		}
		switch top, small := s.text[last:end], s.skipTo(last, end, lower); {
		case is(top, topLevel):
			return end
		case s.startsWord(small) && is(s.text[last:small], topLevel): // the next word follows with no space
			return small
		case s.startsWord(last) && lower.Has(s.at(last-2)) && is(suffix(s.text[e.start:last-1]), topLevel): // or the next sentence
		case len(top) < 2, is(top, fileSuffix): // "ada@example.com.pdf" has its domain further left
		case s.at(end) == '(': // a method
			return 0
		case wordByte.Has(s.at(last - 2)), end == e.end && count(s.text[e.start:last], letter) > 1: // not "lib@1.2.beta"
			return end
		}
		e.end = last - 1
	}
	return 0
}

// isVariant reports whether what follows an @ is a package's version or an image's scale: "2.0.0-rc.one", "2x.avif".
func (s *search) isVariant(e extent) bool {
	end := s.skipTo(e.start, e.start+2, digit)
	if end == e.start {
		return false
	}
	return s.has(end, ".x.") || (s.has(end, "x.") || s.at(end) == '.' && digit.Has(s.at(end+1))) && !is(suffix(s.of(e)), topLevel)
}

// isMessageID reports whether what starts at i is a mail's id, which only looks like an address.
func (s *search) isMessageID(i int) bool {
	return s.at(i-1) == '<' && (s.follows(i, "msgid=<") || s.follows(i, "message-id=<") || s.follows(i, "message-id: <"))
}

// unspacedEmail finds an address with a part in a script that has no spaces.
// Nothing says where such a part starts, so it takes the run of such letters,
// up to the length of a long name.
func (s *search) unspacedEmail(start, i int) bool {
	const longest = 12 * 3
	for start == i || start > i-longest && s.at(start) >= utf8.RuneSelf {
		_, size := utf8.DecodeLastRune(s.text[:start])
		if class, _ := scan.ClassAt(s.text[start-size : start+1]); size < 3 || class != scan.Alone {
			break
		}
		start -= size
	}
	end, dot := i+1, 0
	for end < min(len(s.text), i+2*longest) && start < i {
		class, size := scan.ClassAt(s.text[end:])
		if s.text[end] == '.' && end > i+1 && wordByte.Has(s.at(end+1)) {
			dot = end
		} else if class == scan.Gap || class == scan.Alone && dot > 0 && letter.Has(s.at(dot+1)) {
			break
		}
		end += size
	}
	return dot > 0 && end-dot > 2 && s.add(ruleEmail, start, end)
}

// login adds the user of "user@host" where the text shows that it is a login:
// a shell's prompt, a remote path, or a host given by its address.
func (s *search) login(user, host extent) {
	after := s.at(host.end)
	_, end, numeric := s.octets(host.start, '.')
	prompt := after == ':' && oneOf(s.at(host.end+1), "~/") ||
		after == ' ' && s.at(user.start-1) == '[' && (s.find(host.end, 64, "]$") > 0 || s.find(host.end, 64, "]#") > 0) ||
		after == ' ' && (s.at(host.end+1) == '~' || s.has(host.end, " mingw")) || after == '\'' && s.has(host.end, "'s password")
	switch {
	case numeric && end == host.end && number(s.text[host.start:s.skip(host.start, digit)]) >= 10:
	case !letter.Has(s.at(host.start)):
		return
	case prompt, s.has(host.start, "localhost") && host.end-host.start == len("localhost"):
	case after == ':' && digit.Has(s.at(host.end+1)) && !all(s.of(host), hex) && !s.has(host.start, "sha") && !s.has(host.start, "npm:"):
	default:
		return
	}
	if count(s.of(user), upper) < 2 && s.at(user.start-1) != ')' && !s.inUserinfo(user.start, user.end) {
		s.add(ruleLogin, user.start, user.end)
	}
}

// cuedEmail reads what stands under an "email" key even if it is no valid address.
func (s *search) cuedEmail(v value) bool {
	at := s.skipWord(v.start, v.end, localByte)
	domain := at + 1 + toInt(s.at(at+1) == ' ')
	end := s.trim(extent{domain, s.skipWord(domain, v.end, hostByte)}, domainEdge).end
	if at == v.start || s.at(at) != '@' || end <= domain {
		return false
	}
	if known := s.domainEnd(extent{domain, end}); known > 0 && s.startsWord(known) {
		end = known
	}
	return (domain == at+1 || isDomain(s.text[domain:end])) && s.add(ruleCuedEmail, v.start, end)
}

// spelledEmail adds an address written as "ada [at] example [dot] com", given its "at".
func (s *search) spelledEmail(w extent) {
	if !oneOf(s.at(w.start-1), "[({") || !oneOf(s.at(w.end), "])}") {
		s.spokenEmail(w)
		return
	}
	localEnd := s.back(w.start-1, spaceByte)
	start := s.back(localEnd, localByte)
	end, dotted := s.skip(w.end+1, spaceByte), false
	for range 4 {
		label := s.trim(extent{end, s.skip(end, hostByte)}, domainEdge)
		end, dotted = label.end, dotted || isDomain(s.of(label))
		dot := s.skip(end, spaceByte)
		if !oneOf(s.at(dot), "[({") || !s.has(dot+1, "dot") || !oneOf(s.at(dot+4), "])}") {
			break
		}
		end, dotted = s.skip(dot+len("[dot]"), spaceByte), true
	}
	if start < localEnd && dotted {
		s.add(ruleEmail, start, end)
	}
}

// spokenEmail adds an address written as "ada at example dot com", given its "at".
func (s *search) spokenEmail(w extent) {
	end := s.skipTo(w.end+1, w.end+32, labelByte)
	if !s.has(end, " dot ") || s.at(w.start-1) != ' ' {
		return
	}
	for limit := end + 64; s.has(end, " dot ") && end < limit; {
		end = s.skip(end+len(" dot "), labelByte)
	}
	start := s.back(w.start-1, localByte)
	if is(s.text[start:w.start-1], functionWord) || is(s.of(s.wordAfter(w.end)), functionWord) || !is(s.of(s.wordBefore(end)), topLevel) {
		return
	}
	if s.follows(start, " dot ") {
		start = s.back(start-len(" dot "), localByte)
	}
	s.add(ruleEmail, start, end)
}

// spacedEmail adds "ada @ example.com", given its @. A plain word before it must be led to, since "engineer @ example.com" is a job.
func (s *search) spacedEmail(i int) {
	start, domain := s.back(i-1, localByte), s.hostAt(i+2)
	name := s.text[start : i-1]
	if !is(suffix(s.of(domain)), topLevel) || count(name, lower) == 0 || isOrdinary(name) || s.at(domain.end) == '/' {
		return
	}
	if bytes.ContainsAny(name, "._") || is(s.of(s.wordBefore(start)), mailLead) {
		s.add(ruleEmail, start, domain.end)
	}
}
