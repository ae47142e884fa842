package rules

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var opaqueByte = scan.NewSet(alnums + "+/=_-%.")

// secret reads a password, a token or a key.
func (s *search) secret(kind cue.Kind, v value) bool {
	if startsWithStandIn(s.of(v.extent)) {
		return false
	}
	if first := s.wordAfter(v.start); kind != cue.Password && s.at(first.end) == ' ' && is(s.of(first), scheme) {
		return s.authorization(v)
	}
	e := v.extent
	if !v.closed {
		if e.end = s.secretEnd(v, v.end); s.isExpression(e, v) || s.isLink(e) || s.isColumnType(e.start) {
			return s.fallback(kind, v, e.end)
		}
		if kind == cue.Password && !v.spoken {
			e.end = s.passphraseEnd(e, v)
		}
	}
	rule, plausible := ruleCuedToken, false
	switch text := s.of(e); {
	case isStandIn(text), is(text, keyword):
	case kind == cue.Password:
		rule, plausible = rulePassword, s.isPassword(e, v)
	case kind == cue.Opaque:
		plausible = s.isOpaqueSecret(e, v) || bytes.EqualFold(v.key, []byte("auth")) && isJoinedLogin(text)
	default:
		plausible = s.isToken(e, v)
	}
	if !plausible {
		return false
	}
	if !v.closed && v.end-v.start >= reach && e.end > v.end-8 { // it was judged by its start, and goes on
		e.end = s.secretEnd(v, len(s.text))
	}
	s.read.secret = e
	return s.add(rule, e.start, e.end)
}

// fallback reads the literal in `key = env.KEY || "x"`, given the end of the expression.
func (s *search) fallback(kind cue.Kind, v value, i int) bool {
	if !s.has(i, " || ") && !s.has(i, " ?? ") && !s.has(i, " or ") {
		return false
	}
	v = s.valueAt(v, i+len(" || "))
	v.doubtful = true
	return v.closed && s.readValue(kind, v)
}

// isPassword reports whether the text after a password's cue can be one.
func (s *search) isPassword(e extent, v value) bool {
	text := s.of(e)
	switch {
	case len(text) < 6 && count(text, alnum)+count(text, highByte) == 0:
		return false
	case v.sure:
		return true
	case v.spaced && s.has(e.start, "0x") && len(text) <= len("0xffff"): // a constant
		return false
	case v.doubtful:
		return isStrong(text)
	case bytes.EqualFold(v.key, []byte("mnemonic")) && count(text, spaceByte) >= 11: // a wallet's twelve words
		return true
	case is(v.key, weakKey) && s.isWholeKey(v): // "pass: 12", "PWD=/tmp"
		if v.closed && count(text, digit) > 0 && count(text, letter) > 0 {
			return !isPath(text)
		}
		word := len(text) >= 6 && all(text, letter) && !isOrdinary(text)
		return isStrong(text) || word && (s.at(e.end) != ' ' && s.at(e.end) != '`' || s.at(e.start-1) == '=')
	case v.closed:
		return !isLabel(text) && !isComplaint(text) && !s.namesItself(text, v)
	}
	first, _, _ := bytes.Cut(text, []byte(" "))
	key := s.text[e.start:s.skipTo(e.start, e.end, keyByte)]
	switch {
	case len(first) < len(text) && s.at(e.start-1) == '=' && s.at(v.lead-1) == ';': // in a connection string
		return true
	case len(text) < 3, isPath(text), is(first, functionWord):
		return false
	case v.argument, s.at(e.start-1) == '=':
		return true
	case s.startsKey(e.start) && all(key, lowerKeyByte): // the password is empty, and the next key follows
		return false
	case is(first, account) && s.endsLine(e.end):
		return true
	}
	// Ordinary words after "password:" are a message.
	last := text[bytes.LastIndexByte(text, ' ')+1:]
	return !isOrdinary(first) || bytes.Count(text, []byte(" ")) > 1 && !isOrdinary(last)
}

var lowerKeyByte = scan.NewSet(scan.Lower + "_-")

// isWholeKey reports whether nothing comes before the cue in its key.
func (s *search) isWholeKey(v value) bool {
	return bytes.EqualFold(s.ahead(v.lead, len(v.key)), v.key) || v.closed && v.lead == v.start
}

// isLabel reports whether a quoted value is what a form or a message says about
// a password: "Password:", "Enter your password", "This field is required."
func isLabel(text []byte) bool {
	if !capitalised(text) {
		return len(bytes.TrimSpace(text)) == 0
	}
	words, cued := 0, false
	for word := range bytes.FieldsSeq(text) {
		word = bytes.TrimRight(word, ".:!?,")
		if !all(word, nameByte) && isStrong(word) || count(word, upper) > 1 {
			return false
		}
		words++
		m := cue.Ending(word)
		cued = cued || m.Kind == cue.Password && m.Start == 0
	}
	return cued && (words > 1 || text[len(text)-1] == ':') || words > 3 && oneOf(text[len(text)-1], ".?")
}

// isComplaint reports whether text is a validator's message, such as "is required" or "String must contain a digit".
func isComplaint(text []byte) bool {
	first, rest, _ := bytes.Cut(text, []byte(" "))
	if slices.ContainsFunc(bytes.Fields(rest), isStrong) {
		return false
	}
	if bytes.HasPrefix(rest, []byte("must ")) && isOrdinary(first) {
		return true
	}
	second, _, _ := bytes.Cut(rest, []byte(" "))
	return is(first, complaint) && (isOrdinary(second) || bytes.HasPrefix(second, []byte("contain")))
}

// isOpaqueSecret reports whether the value of a key such as "key" or "sig" looks like a secret.
func (s *search) isOpaqueSecret(e extent, v value) bool {
	text := s.of(e)
	if len(text) < 16 || !all(text, opaqueByte) || !isRandom(text) || isPath(text) || s.has(e.start, "sha") || s.has(e.start, "0x") {
		return false
	}
	slashes, dashes := bytes.Count(text, []byte("/")), count(text, dash)
	if slashes*12 > len(text) || count(text, upper) == 0 && slashes+dashes > 1 && !isUUID(text) { // an object's name in a store
		return false
	}
	// A hash or a UUID under a bare "key" names a thing, unless it is in a URL's query.
	isHash := count(text, hex)+dashes == len(text)
	return !isHash || !s.isWholeKey(v) || oneOf(s.at(v.lead-1), "?&")
}

// isToken reports whether the text after a token's cue can be one.
func (s *search) isToken(e extent, v value) bool {
	text := s.of(e)
	digits := count(text, digit)
	switch {
	case len(text) < 4, isPath(text), s.isLink(e), s.isNameOfSecret(e, v):
		return false
	case !all(text, visible):
		multiline := bytes.IndexByte(text, '\n') > 0
		return multiline || len(text) >= 8 && !s.isVagueKey(v) && !isLabel(text) && !isSentence(text)
	case isSessionID(v.key): // a UUID or a counter only ties log lines together
		return len(text) >= 12 && !isUUID(bytes.Trim(text, "{}")) && isRandom(text)
	case digits == len(text):
		return digits >= 8 && !bytes.EqualFold(v.key, []byte("tokens")) || digits >= 6 && !s.isVagueKey(v)
	case v.spoken, v.doubtful:
		return len(text) >= 8 && isStrong(text) && (digits > 0 || isRandom(text)) && !isNumbered(text)
	case s.isVagueKey(v):
		mixed := digits > 0 && count(text, letter) > 0
		return v.argument || len(text) >= 6 && (mixed || isRandom(text)) || len(text) >= 16 && all(text, lower)
	case digits > 0:
		return len(text) > 5 || s.at(e.start-1) != ':' // not "python3-jwt:amd64"
	}
	alone := v.closed || v.argument || s.at(e.start-1) == '=' || s.endsLine(e.end)
	return len(text) >= 6 && (!isOrdinary(text) || is(text, account)) && (alone || isStrong(text))
}

// isNameOfSecret reports whether e says where a token is, and is none.
func (s *search) isNameOfSecret(e extent, v value) bool {
	text := s.of(e)
	pointer := s.has(e.start, "0x") && len(text) <= 18
	object := s.at(s.skip(e.start, dottedByte)) == '@' && bytes.Count(text, []byte(".")) > 1 // android.os.Binder@2bd79ce
	stored := bytes.IndexByte(text, '/') > 0 && count(text, upper) == 0 && !isRandom(text)   // kube-system/default-token
	header := s.has(e.start, "x-") && count(text, digit) == 0
	return pointer || object || stored || header || s.namesItself(text, v)
}

// namesItself reports whether a value repeats its key of several words, as in EXPIRED_TOKEN = "expired_token".
func (s *search) namesItself(text []byte, v value) bool {
	return len(text) > len(v.key) && v.lead != v.start && bytes.EqualFold(text, s.text[v.lead:s.skip(v.lead, keyByte)])
}

func isSessionID(key []byte) bool {
	return len(key) > 4 && bytes.EqualFold(key[:4], []byte("sess")) && toLower(key[len(key)-1]) == 'd'
}

// isVagueKey reports whether the key says no more than "token", which lexers
// and language models use too, or "credentials".
func (s *search) isVagueKey(v value) bool {
	key, _, _ := bytes.Cut(v.key, []byte("_"))
	return is(key, vagueKey) && (s.isWholeKey(v) || is(s.of(s.wordAfter(v.lead)), lexerWord))
}

// isLink reports whether e is a URL, whose own parts are searched anyway, or a resource's name at AWS.
func (s *search) isLink(e extent) bool {
	end := s.skipTo(e.start, e.end, letter)
	return end+len("://") < e.end && s.has(end, "://") || s.has(e.start, "arn:")
}
