package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	afterSecret = scan.NewSet(".,;:")
	afterString = scan.NewSet(" ,;)]}>\r\n\x00\t")
	dottedByte  = scan.NewSet(alnums + "_.$")
	maskByte    = scan.NewSet("*xX#._-?•●… ")
	standInByte = scan.NewSet(alnums + "_- :.'/")
)

// secret reads a password, a token or a key.
func (s *search) secret(kind cue.Kind, v value) bool {
	if startsWithStandIn(s.of(v.extent)) {
		return false
	}
	if kind != cue.Password && s.at(s.skip(v.start, letter)) == ' ' && is(s.of(s.wordAfter(v.start)), scheme) {
		return s.authorization(v)
	}
	e := v.extent
	if !v.closed {
		e.end = s.secretEnd(v, v.end)
		if s.isExpression(e, v) {
			return false
		}
	}
	rule := rulePassword
	if kind == cue.Password {
		if !v.closed && !v.spoken {
			e.end = s.passphraseEnd(e, v)
		}
		if !s.isPassword(e, v) {
			return false
		}
	} else if rule = ruleCuedToken; !s.isToken(kind, e, v) {
		return false
	}
	if !v.closed && v.end-v.start >= reach && e.end > v.end-8 {
		e.end = s.secretEnd(v, len(s.text))
	}
	s.read.secret = e.end
	return s.add(rule, e.start, e.end)
}

// secretEnd returns where a secret without quotes ends: at a blank, or where the
// syntax around it goes on. A password may hold any punctuation, so a mark ends
// it only if what follows fits the syntax.
func (s *search) secretEnd(v value, limit int) int {
	end := v.start
	inQuery := oneOf(s.at(v.lead-1), "?&") && !v.spoken
scan:
	for ; end < limit && visible.Has(s.text[end]); end++ {
		switch c := s.text[end]; c {
		case '&', ';', ',', '|':
			next := s.skipTo(end+1, end+32, keyByte)
			if s.at(next) == ' ' && c == ';' { // "User ID="
				next = s.skipTo(next+1, next+16, letter)
			}
			if c == '&' && inQuery || next > end+1 && s.at(next) == '=' || c == ',' && quoteMark.Has(s.at(end+1)) || s.has(end, "&&") {
				break scan
			}
		case '"', '\'', '`':
			if afterString.Has(s.at(end+1)) || s.at(end+1) == '.' && !visible.Has(s.at(end+2)) || end-v.lead < 2*reach && s.isInString(v.lead, end) {
				break scan
			}
		case '\\':
			if s.at(end+1) == '"' || oneOf(s.at(end+1), "nr") && end-v.lead < 2*reach && bytes.IndexByte(s.text[s.lineStart(v.lead, reach):end], '"') >= 0 {
				break scan
			}
		case '<':
			if s.at(end+1) == '/' || s.has(end, "<br") {
				break scan
			}
		case '*':
			if s.at(end+1) == '*' && s.at(end+2) != '*' && s.at(end-1) != '*' && !alnum.Has(s.at(end+2)) {
				break scan
			}
		case 0xe2, 0xe3, 0xef: // wide punctuation
			if class, _ := scan.ClassAt(s.text[end:]); class == scan.Gap && (c != 0xe2 || s.at(end+1) == 0x80) {
				break scan
			}
		}
	}
	if v.argument {
		return end
	}
	return s.unwrap(v.start, end, afterSecret)
}

// passphraseEnd extends a password over the rest of its line, where its key starts the line and no sentence follows.
func (s *search) passphraseEnd(e extent, v value) int {
	if s.at(e.end) != ' ' || v.argument || s.at(e.start-1) != ' ' || !lineBreak.Has(s.at(s.back(s.back(v.lead, indentByte), letter)-1)) {
		return e.end
	}
	end := e.end
	for s.at(end) == ' ' && alnum.Has(s.at(end+1)) {
		next := s.skipWord(end+1, v.end, passphraseByte)
		if is(s.text[end+1:next], functionWord) {
			return e.end
		}
		end = next
	}
	if !s.endsLine(end) && !s.has(s.skip(end, blank), "# ") {
		return e.end
	}
	return end
}

var passphraseByte = scan.NewSet(alnums + "!@#$%^&*_+-'")

// isExpression reports whether a bare value is a piece of a program and no literal.
func (s *search) isExpression(e extent, v value) bool {
	if v.argument || v.sure || e.start == e.end {
		return false
	}
	start := e.start + toInt(oneOf(s.text[e.start], "&*!:@"))
	end := s.skipTo(start, e.end, dottedByte)
	name := s.text[start:end]
	wordy := len(name) > 0 && !digit.Has(name[0]) && (count(name, digit) < 3 && !isRandom(name))
	switch after := s.at(end); {
	case oneOf(s.text[e.start], "{[(") && (v.code || v.spaced || count(s.of(e), digit) == 0 || !oneOf(s.at(e.end-1), "}])") && !isRandom(s.of(e))):
		return true
	case bytes.IndexByte(name, '.') > 0 && letter.Has(name[0]) && (after == '(' || v.code):
		return true
	case v.code && digit.Has(s.text[e.start]):
		return oneOf(after, "*+")
	case v.code:
		return count(name, digit) == 0 && wordy || len(name) < 5 || cue.OfKey(name) != cue.None || lower.Has(name[0]) && count(name, upper) > 1 && wordy || oneOf(after, "([")
	case !wordy:
		return false
	case end < e.end:
		return oneOf(after, "([{<") && (count(name, digit) == 0 || v.spaced || s.at(e.end-1) == ')') || s.has(end, "::") || s.has(end, "->") || s.has(end, "?.") ||
			after == '@' && bytes.Count(name, []byte(".")) > 1
	case bytes.IndexByte(name, '.') > 0 && count(name, digit) == 0:
		return v.spaced || oneOf(s.at(e.end), ",)") || cue.OfKey(name) != cue.None || bytes.Count(name, []byte(".")) > 1 || is(name[:bytes.IndexByte(name, '.')], keyword|common)
	case count(name, digit) > 0:
		return false
	case v.spaced:
		return bytes.IndexByte(name, '_') >= 0 || len(name) < 4 || !s.endsLine(end) && !oneOf(s.at(s.skip(end, blank)), "#;") ||
			lower.Has(name[0]) && count(name, upper) > 0 || blank.Has(s.at(v.lead-1)) && (is(name, common) || cue.OfKey(name) != cue.None)
	}
	// An argument that passes a variable on, as in f(password=password).
	return oneOf(s.at(e.end), ",)") && (cue.OfKey(name) != cue.None || len(name) < 4 || bytes.IndexByte(name, '_') >= 0)
}

// isPassword reports whether the text after a password's cue can be one.
func (s *search) isPassword(e extent, v value) bool {
	text := s.of(e)
	first := text[:s.skipTo(e.start, e.end, visible)-e.start]
	switch {
	case isStandIn(text), is(text, keyword), s.isLink(e), count(text, alnum)+count(text, highByte) == 0 && len(text) < 6:
		return false
	case v.sure:
		return true
	case v.doubtful:
		return isStrong(text)
	case s.isWeakKey(v):
		return isStrong(text) || len(v.key) == 3 && len(text) >= 6 && !isOrdinary(text) && !isPath(text) && all(text, alnum) && count(text, letter) > 0
	case v.closed:
		return !isLabel(text) && !s.namesItself(text, v)
	case len(text) < 3, isPath(text), is(first, functionWord), s.at(e.end) == ':' && s.at(e.end+1) == ' ' && all(text, letter), s.startsKey(e.start) && s.at(e.start-1) == ' ' && !isStrong(text[:s.skipTo(e.start, e.end, keyByte)-e.start]):
		return false
	case v.argument || s.at(e.start-1) == '=':
		return true
	}
	// A plain word after "password:" may start a message.
	return !isOrdinary(first) || bytes.Count(text, []byte(" ")) > 1 && !isOrdinary(text[bytes.LastIndexByte(text, ' ')+1:]) || is(first, account) && s.endsLine(e.end)
}

// isWeakKey reports whether the key is a short word that has other meanings, as "pass" and "pwd" have.
func (s *search) isWeakKey(v value) bool {
	return is(v.key, weakKey) && (!oneOf(s.at(v.lead+1), "_") && s.has(v.lead, string(bytes.ToLower(v.key))))
}

// isLabel reports whether a quoted value is what a form or a message says about a password.
func isLabel(text []byte) bool {
	words, plain := 0, false
	for word := range bytes.FieldsSeq(text) {
		word = bytes.TrimRight(word, ".:!?,")
		if !all(word, wordByte) && isStrong(word) {
			return false
		}
		words++
		plain = plain || cue.OfKey(word).Secret()
	}
	return words == 0 || plain && words > 1 || words == 1 && capitalised(text) && !all(text, upper) && all(bytes.TrimRight(text, ": "), wordByte) && plain && len(text) < 13 ||
		words > 3 && capitalised(text) && oneOf(text[len(text)-1], ".?")
}

// isToken reports whether the text after a token's or a key's cue can be one.
func (s *search) isToken(kind cue.Kind, e extent, v value) bool {
	text := s.of(e)
	digits := count(text, digit)
	switch {
	case len(text) < 4, isStandIn(text), isPath(text), is(text, keyword), s.isLink(e):
		return false
	case kind == cue.Opaque:
		// A hash or a UUID under a bare "key" names a thing, unless it is in a URL's query.
		named := s.has(v.lead, string(bytes.ToLower(v.key))) && !oneOf(s.at(v.lead-1), "?&") || s.follows(v.lead+len(v.key), "salt")
		return len(text) >= 16 && all(text, opaqueByte) && isRandom(text) && !s.has(e.start, "sha") && !s.has(e.start, "0x") &&
			!(named && count(text, hex)+count(text, dash) == len(text)) && bytes.Count(text, []byte("/"))*12 <= len(text)
	case v.sure:
		return true
	case !all(text, visible):
		return v.closed && (bytes.IndexByte(text, '\n') > 0 || !s.isBareToken(v) && !isLabel(text) && len(text) >= 8 && !isSentence(text))
	case s.has(e.start, "0x") && len(text) <= 18, s.at(s.skip(e.start, dottedByte)) == '@' && bytes.Count(text, []byte(".")) > 1:
		return false // an object's address
	case s.has(e.start, "x-") && digits == 0, digits == 0 && s.namesItself(text, v), bytes.IndexByte(text, '/') > 0 && count(text, upper) == 0 && !isRandom(text):
		return false // the name of a header, a constant or a stored secret
	case bytes.EqualFold(v.key[:min(4, len(v.key))], []byte("sess")) && toLower(v.key[len(v.key)-1]) == 'd':
		return len(text) >= 12 && !isUUID(text) && isRandom(text) // and else it only ties log lines together
	case digits == len(text):
		return digits >= 8 || digits >= 6 && !s.isBareToken(v)
	case v.spoken, v.doubtful:
		return len(text) >= 8 && isStrong(text) && (digits > 0 || isRandom(text)) && !isNumbered(text)
	case s.isBareToken(v):
		return len(text) >= 6 && (digits > 0 && count(text, letter) > 0 || isRandom(text) || len(text) >= 16 && all(text, letter) && count(text, upper) == 0) || v.argument
	}
	return digits > 0 && (len(text) > 5 || v.closed || s.at(e.start-1) != ':') || len(text) >= 6 && (!isOrdinary(text) || is(text, account)) && (v.closed || s.at(e.start-1) == '=' || s.endsLine(e.end) || isStrong(text) || v.argument)
}

// namesItself reports whether a value repeats its key of several words, as in EXPIRED_TOKEN = "expired_token".
func (s *search) namesItself(text []byte, v value) bool {
	return len(text) > len(v.key) && bytes.EqualFold(text, s.text[v.lead:s.skip(v.lead, keyByte)]) && v.lead != v.start
}

var opaqueByte = scan.NewSet(alnums + "+/=_-%.")

// isBareToken reports whether the key says no more than "token", which lexers
// and language models use too, or "credentials".
func (s *search) isBareToken(v value) bool {
	key, _, _ := bytes.Cut(v.key, []byte("_"))
	key = bytes.TrimSuffix(key, []byte("s"))
	if !is(key, vagueKey) {
		return false
	}
	return is(s.of(s.wordAfter(v.lead)), vagueKey|lexerWord)
}

// isLink reports whether e is a URL, whose own parts are searched anyway.
func (s *search) isLink(e extent) bool {
	end := s.skipTo(e.start, e.end, letter)
	return end+len("://") < e.end && s.has(end, "://") || s.has(e.start, "arn:")
}

// authorization reads a header's credential, after its scheme if it has one.
func (s *search) authorization(v value) bool {
	word := extent{v.start, s.skipTo(v.start, v.end, labelByte)}
	if s.at(word.end) != ' ' || word.end >= v.end || isRandom(s.of(word)) && !s.has(word.start, "aws4") {
		v.doubtful = true
		return !is(s.of(word), scheme) && s.secret(cue.Token, v)
	}
	v.start = s.skipTo(word.end, v.end, blank)
	if s.startsKey(v.start) && s.find(v.start, min(v.end-v.start, reach), ",") > 0 && !startsWithStandIn(s.of(v.extent)) { // parameters, as in Digest
		if !v.closed {
			v.end = s.lineEnd(v.start, 16*reach)
		}
		s.read.secret = v.end
		return s.add(ruleAuthorization, v.start, v.end)
	}
	if e := s.quoted(v.start); e.end > 0 && !s.isInString(v.lead, v.start) {
		v.extent, v.closed = e, true
	} else if !v.closed {
		v.end = s.secretEnd(v, s.lineEnd(v.start, 64*reach))
	}
	text := s.of(v.extent)
	if len(text) < 4 || isStandIn(text) || startsWithStandIn(text) || is(text, common) || !all(text, visible) ||
		!isStrong(text) && (!is(s.of(word), scheme) || isOrdinary(text) || cue.OfKey(text) != cue.None) {
		return false
	}
	s.read.secret = v.end
	return s.add(ruleAuthorization, v.start, v.end)
}

var cookieByte = scan.NewSet(alnums + "!#$%&()*+-./:<=>?@[]^_{|}~")

// cookies reads a list of cookies. In a header it hides the values; in prose,
// where nothing else needs to be read, the whole list.
func (s *search) cookies(v value) bool {
	if !v.closed {
		v.end = s.lineEnd(v.start, 64*reach)
	}
	if s.at(s.skipTo(v.start, v.end, keyByte)) != '=' {
		v.doubtful = true
		return s.secret(cue.Token, v)
	}
	prose := v.spoken || s.follows(v.lead, "http ") || s.follows(v.start, "** ")
	found, end := false, v.start
	for at := v.start; at < v.end; at = s.skip(end+1, spaceByte) {
		name := extent{at, s.skipTo(at, v.end, keyByte)}
		attribute := is(s.of(name), cookieAttribute)
		if s.at(name.end) != '=' && !attribute {
			break
		}
		end = name.end
		if s.at(end) == '=' {
			e := s.cookieValue(name, v.end)
			end = e.end + toInt(s.at(e.start-1) == '"')
			if text := s.of(e); !attribute && !isStandIn(text) && !startsWithStandIn(text) && (prose || len(text) >= 8 || cue.OfKey(s.of(name)).Secret()) {
				found = s.add(ruleCookie, e.start, e.end)
			}
		}
		if s.at(end) != ';' {
			break
		}
	}
	if s.read.secret = end; found && prose {
		s.add(ruleCookieList, v.start, end)
	}
	return found
}

func (s *search) cookieValue(name extent, limit int) extent {
	start := name.end + 1
	if e := s.quoted(start); e.end > 0 && e.end < limit && s.at(start) == '"' {
		return e
	}
	end := s.skipTo(start, limit, cookieByte)
	if s.has(name.start, "expires=") {
		if zone := s.find(start, 32, " GMT"); zone > 0 && zone+len(" GMT") <= limit {
			end = zone + len(" GMT")
		}
	}
	return extent{start, s.unwrap(start, end, sentenceEnd)}
}

// startsWithStandIn reports whether text starts with a placeholder or a reference to a variable.
func startsWithStandIn(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	switch string(text[:2]) {
	case "${", "$(", "{{", "{%", "#{", "%(", "%{", "<%", "<?", "<<", "[[", "((":
		return true
	}
	k := bytes.IndexByte([]byte("<[{("), text[0])
	if k < 0 {
		return false
	}
	end := bytes.IndexByte(text[:min(len(text), 64)], ">]})"[k])
	return end > 0 && all(text[1:end], standInByte) && (k == 0 || count(text[1:end], digit) == 0 || count(text[1:end], lower) == 0) &&
		(end+1 == len(text) || !alnum.Has(text[end+1]) || count(text[:end], lower) == 0 && k == 0)
}

// isStandIn reports whether all of text stands in for a value: a placeholder, a mask, a variable or a format's verb.
func isStandIn(text []byte) bool {
	if len(text) == 0 || all(text, maskByte) && text[0] < 0x80 || startsWithStandIn(text) {
		return true
	}
	if all(text, alnum) {
		return false
	}
	if bytes.Contains(text, []byte("***")) || len(text) < 14 && (bytes.HasSuffix(text, []byte("...")) || bytes.HasSuffix(text, []byte("…"))) || bytes.HasPrefix(text, []byte("••")) || bytes.HasPrefix(text, []byte("●")) {
		return true
	}
	rest := text[1:]
	switch text[0] {
	case '$':
		return all(rest, identByte) && (count(rest, digit) == 0 || count(rest, lower) == 0 || bytes.IndexByte(rest, '_') > 0) || bytes.HasPrefix(rest, []byte("env:"))
	case '%':
		return len(text) <= 3 || text[len(text)-1] == '%' && all(text[1:len(text)-1], identByte) || len(text) > 2 && oneOf(rest[0], "svq") && !alnum.Has(rest[1])
	case '!':
		return is(bytes.Fields(text)[0][1:], yamlTag)
	case '_', '@':
		return text[len(text)-1] == text[0]
	}
	if !all(text, keyByte) || count(text, digit) > 2 {
		return false
	}
	// The name of a variable, or words such as "your-api-key".
	first, _, snake := bytes.Cut(text, []byte("_"))
	if !snake {
		first, _, _ = bytes.Cut(text, []byte("-"))
	}
	return snake && count(text, lower) == 0 && cue.OfKey(text) != cue.None || len(first) < len(text) && is(first, askingWord)
}

// isStrong reports whether text is no plain word or number: it mixes letters
// with digits or signs, or has capitals inside as a made-up word does.
func isStrong(text []byte) bool {
	text = bytes.TrimRight(text, ".,;:?")
	chars, digits := count(text, wordByte), count(text, digit)
	signs := len(text) - chars - digits - count(text, wordJoint)
	return len(text) >= 4 && chars > 0 && !isPath(text) && (digits > 0 || signs > 0 && !bytes.HasSuffix(text, []byte(")")) && (signs > 1 || text[len(text)-1] != '!' || count(text, upper) > 1) || isRandom(text))
}

var wordJoint = scan.NewSet("-_.'/ ")

// isNumbered reports whether text is a word with a number after it, as in "job_1445144423722_0020".
func isNumbered(text []byte) bool {
	i := bytes.IndexAny(text, scan.Digits)
	return i > 1 && oneOf(text[i-1], "_-") && count(text[i:], letter) < 2
}

// isRandom reports whether text changes between digits, capitals and small letters too often for words.
func isRandom(text []byte) bool {
	text = text[:min(len(text), 64)]
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if alnum.Has(a) && alnum.Has(b) && (digit.Has(a) != digit.Has(b) || lower.Has(a) && upper.Has(b) || i > 1 && upper.Has(text[i-2]) && upper.Has(a) && lower.Has(b)) {
			changes++
		}
	}
	return len(text) >= 8 && changes >= 3 && (changes*4 >= len(text) || changes*6 >= len(text) && count(text, digit) > 1)
}

// isPath reports whether text names a file.
func isPath(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	dot := bytes.LastIndexByte(text, '.')
	folder, _, _ := bytes.Cut(text[1:], []byte("/"))
	return (text[0] == '/' || text[1] == '/' && oneOf(text[0], ".~") || bytes.HasPrefix(text, []byte("../")) || bytes.HasPrefix(text[1:], []byte(`:\`))) && !isRandom(folder) && (len(folder) > 2 || !isRandom(text)) ||
		dot > 0 && is(text[dot+1:], fileSuffix)
}

// isSentence reports whether text has a word such as "the" in it.
func isSentence(text []byte) bool {
	for word := range bytes.FieldsSeq(text[:min(len(text), reach)]) {
		if is(word, functionWord) {
			return true
		}
	}
	return false
}

// isOrdinary reports whether a word is common, or has the ending of an English adjective or participle.
func isOrdinary(word []byte) bool {
	word = bytes.TrimRight(word, "!?")
	if is(word, common|keyword|functionWord) {
		return true
	}
	if len(word) < 5 || count(word, wordByte)+count(word, wordJoint) < len(word) || count(word[1:], upper) > 0 {
		return false
	}
	for _, ending := range [...]string{"ed", "ing", "ly", "ble", "ive", "tion", "ment", "n't", "ous", "ful", "less"} {
		if bytes.HasSuffix(word, []byte(ending)) {
			return true
		}
	}
	return false
}
