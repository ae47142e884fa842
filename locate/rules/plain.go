package rules

import (
	"bytes"
	"strings"

	"github.com/piighost/piighost/internal/cue"
)

// Passwords that are plain words, which only the sentence around them gives away.

// isPlainPassword reports whether the word in "the password is word" is one, and not "incorrect" or "stored".
func (s *search) isPlainPassword(e extent, v value) bool {
	text := s.of(e)
	if isOrdinary(text) && !isAccount(text) || s.isExpression(e, v) {
		return false
	}
	ends := s.endsLine(e.end) || oneOf(s.at(e.end), ".,;!)*") || is(s.of(s.wordAfter(e.end)), conjunction)
	// The lists of ordinary words are short in other languages, so there the word's ending counts too.
	owned := is(s.of(s.wordBefore(v.lead)), possessive)
	trusted := bytes.EqualFold(v.key, []byte("password")) || len(text) > 5 && (owned || !isForeignAdjective(text))
	return s.isStated(e, v) && trusted && (ends || s.follows(v.lead, "my "))
}

// isStated reports whether "is", a colon or "changed ... to" leads to e.
func (s *search) isStated(e extent, v value) bool {
	gap := s.back(e.start, emphasis)
	verb := s.text[s.back(gap, wordByte):gap]
	if string(verb) == "to" {
		owner := s.wordBefore(v.lead).start
		return s.follows(owner, " set ") || s.follows(owner, "changed ")
	}
	return is(verb, copula) && !is(verb, weakCopula) || string(verb) == "as" || s.at(gap-1) == ':'
}

// isForeignAdjective reports whether a word ends as adjectives and participles do in the six other languages.
func isForeignAdjective(word []byte) bool {
	for ending := range strings.FieldsSeq(`ado ada ido ida ato ata ito ita uto uta ivo iva ente ante ario aria ária orio oria
		ória ico ica ile ible ável ível aire oire ique é ée ig lich lijk bar baar end ert iert eerd`) {
		if bytes.HasSuffix(word, []byte(ending)) {
			return true
		}
	}
	return bytes.HasPrefix(word, []byte("ge")) || bytes.HasPrefix(word, []byte("ver"))
}

// spokenPassphraseEnd returns the end of the unrelated words, from e on, that end "the password is", or 0.
func (s *search) spokenPassphraseEnd(e extent, v value) int {
	if s.at(e.end) != ' ' || !bytes.HasPrefix(bytes.ToLower(v.key), []byte("pass")) || !s.isStated(e, v) {
		return 0
	}
	end, odd := e.start-1, 0
	for s.at(end) == ' ' && end < v.end {
		start := end + 1
		end = s.skip(start, lower)
		word := s.text[start:end]
		if len(word) < 3 || is(word, functionWord) || isOrdinary(word) && !is(word, common) {
			return 0
		}
		odd += toInt(!is(word, common))
	}
	return end * toInt(odd >= 3 && (s.endsLine(end) || s.at(end) == '.'))
}

// statedPassword reads what follows "pass is", which must not be a plain word.
func (s *search) statedPassword(v value) bool {
	v.spoken = true
	return s.spokenValue(cue.Password, v, v.start, true)
}

// statedCode reads the digits in "your code is 482913".
func (s *search) statedCode(v value) bool {
	v.spoken = true
	return s.skip(v.start, digit) >= v.start+4 && s.readValue(cue.PIN, v)
}
