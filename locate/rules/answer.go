package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	questionByte = scan.NewSet(letters + " ,'" + scan.High)
	speakerByte  = scan.NewSet(alnums + " *[]():._-" + scan.High)
	answerGap    = scan.NewSet(" \t*,.!")
)

// answer reads the reply to "What is your password?" or "Your PIN, please.", on
// the same line or the next. The question's cue ends at i.
func (s *search) answer(kind cue.Kind, v value, i int) bool {
	if !kind.Numbered() && bytes.IndexByte(s.ahead(i, 49), '?') < 0 { // logs are full of "user" and "password"
		return false
	}
	mark := s.skipTo(i, i+48, questionByte)
	at := s.skip(mark+toInt(oneOf(s.at(mark), "?.")), blank)
	asks := s.at(mark) == '?' && !visible.Has(s.at(mark+1)) || lineBreak.Has(s.at(at)) && kind.Numbered() && s.isRequest(mark)
	if !asks || !s.isAskedOf(v.lead) {
		return false
	}
	if lineBreak.Has(s.at(at)) {
		at = s.skipSpeaker(s.skipTo(at, at+4, space))
	}
	// A reply may start with a few words, as in "Sure, it's".
	for range 5 {
		at = s.skip(at, answerGap)
		if lineBreak.Has(s.at(at)) || s.startsKey(at) {
			break
		}
		if s.reply(kind, v, at) {
			return true
		}
		word := s.plainWord(at)
		if len(word) == 0 {
			break
		}
		at += len(word)
	}
	return false
}

// isRequest reports whether the sentence that ends at i starts or ends with "please".
func (s *search) isRequest(i int) bool {
	line := s.lineStart(i, 96)
	return is(s.of(s.wordBefore(i)), please) || is(s.of(s.wordAfter(s.skipSpeaker(line))), please)
}

// isAskedOf reports whether "your" stands at most two words before the cue at i.
func (s *search) isAskedOf(i int) bool {
	for range 3 {
		w := s.wordBefore(i)
		if is(s.of(w), possessive) {
			return true
		}
		i = w.start
	}
	return false
}

// skipSpeaker passes a label such as "Customer:" or "[10:02] Ada:" at i.
func (s *search) skipSpeaker(i int) int {
	label := s.skipTo(i, i+40, speakerByte)
	for _, colon := range [...]string{": ", ":** "} {
		if at := s.find(i, label-i, colon); at >= 0 {
			return at + len(colon)
		}
	}
	return i
}

// reply reads the value at i in a reply. A secret or a login must end its sentence.
func (s *search) reply(kind cue.Kind, v value, i int) bool {
	if kind.Numbered() || kind == cue.BirthDate {
		return !s.startsCue(i) && s.spokenValue(kind, v, i, true)
	}
	v = s.valueAt(v, i)
	v.doubtful = true
	e, text := extent{i, v.end + 1}, s.of(v.extent)
	if !v.closed {
		e.end = s.secretEnd(v, v.end)
		text = s.of(e)
	}
	if !s.endsLine(e.end) && !oneOf(s.at(e.end), ".,") || len(text) < 4 || s.isOtherThing(e) {
		return false
	}
	// A plain word counts alone or after "is", and not after "Forgot your password?".
	alone := s.endsLine(e.end) && (s.startsLine(i) || s.at(s.back(i, emphasis)-1) == ':')
	plain := alone || s.follows(i, "'s ") || s.isStated(e, v)
	v.sure = plain && kind != cue.Token && len(text) > 5 && all(text, lower) && !isOrdinary(text) && cue.OfKey(text) == cue.None
	return (v.sure || isStrong(text)) && s.readValue(kind, v)
}
