package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var addressEdge = scan.NewSet(" \t.,;*")

// address reads a postal address or, after a cue of the kind Street, any part of one.
func (s *search) address(kind cue.Kind, v value) bool {
	if v.code || v.end-v.start > 2*reach {
		return false
	}
	e := s.phraseAt(v)
	text := s.of(e)
	if isStandIn(text) || startsWithStandIn(s.of(v.extent)) || is(text, keyword) || text[len(text)-1] == '?' || s.isMachineAddress(e) {
		return false
	}
	plausible := false
	switch {
	case kind == cue.Address || v.doubtful:
		plausible = s.isWholeAddress(e, v)
	case count(text, digit) > 0:
		plausible = true
	case capitalised(text):
		plausible = cue.OfKey(text) != kind // not the form's label
	default:
		plausible = (v.closed || !v.spaced && !isSentence(text)) && cue.OfKey(text) == cue.None
	}
	return plausible && s.add(ruleAddress, e.start, e.end)
}

// isMachineAddress reports whether e starts as the address of a host, a mailbox, a file or a byte does.
func (s *search) isMachineAddress(e extent) bool {
	first := s.text[e.start:s.skipTo(e.start, e.end, visible)]
	_, _, numeric := s.octets(s.skipTo(e.start, e.end, jointByte), '.')
	return numeric || bytes.ContainsAny(first, `@=_([{\<:`) || s.has(e.start, "0x") || isPath(s.of(e)) ||
		isDomain(first) && lower.Has(first[0]) || len(first) > 6 && all(first, hex)
}

// isWholeAddress reports whether e has several words and a house number, or names with commas between them.
func (s *search) isWholeAddress(e extent, v value) bool {
	text := s.of(e)
	second := s.wordAfter(s.skipTo(e.start, e.end, visible))
	switch {
	case second.start >= e.end, count(text, wordByte) < 5:
		return false
	case !s.hasHouseNumber(e):
		return bytes.IndexByte(text, ',') > 0 && capitalised(text) && !isSentence(text)
	case count(text, upper) == 0: // not "24 bytes"
		return (v.closed || digit.Has(text[0])) && !isSentence(text) && !is(s.of(second), common)
	}
	return v.closed || digit.Has(text[0]) || capitalised(text)
}

// hasHouseNumber reports whether e has a number that does not end a short word, as that of "IPv4" does.
func (s *search) hasHouseNumber(e extent) bool {
	for i := e.start; i < e.end; i++ {
		if before := s.at(i - 1); digit.Has(s.text[i]) && !digit.Has(before) && (!lower.Has(before) || i-s.back(i, letter) > 4) {
			return true
		}
	}
	return false
}

// properName reads the name of a town or a firm.
func (s *search) properName(v value, rule ruleID) bool {
	if !s.on[rule] || v.code {
		return false
	}
	e := s.phraseAt(v)
	text := s.of(e)
	return len(text) > 1 && len(text) < 64 && capitalised(text) && !is(text, common|keyword) &&
		(rule == ruleOrg || count(text, digit) == 0) && s.add(rule, e.start, e.end)
}

// phraseAt returns the words that v starts with, up to the next key or the end of a sentence.
func (s *search) phraseAt(v value) extent {
	end := v.start
	for end < v.end && (v.closed || !s.endsPhrase(end, v.end)) {
		end++
	}
	return s.trim(extent{v.start, end}, addressEdge)
}

func (s *search) endsPhrase(i, limit int) bool {
	switch next := s.at(i + 1); s.text[i] {
	case '|', '\t', ';', '"', '<', '}':
		return true
	case '&':
		return next != ' '
	case '*':
		return next == '*'
	case '\\':
		return next == 'n'
	case '.':
		return next == ' ' && s.endsSentence(i, limit)
	case ' ', ',':
		remark := next == '(' && lower.Has(s.at(i+2)) || s.has(i, " //")
		return remark || s.has(i, "   ") || s.startsKey(i+1) || s.startsLabel(i+1)
	}
	return false
}

// endsSentence tells the full stop at i from that of an abbreviation, of which addresses have many.
func (s *search) endsSentence(i, limit int) bool {
	if next := s.of(s.wordAfter(i + 1)); capitalised(next) && is(next, functionWord) && !is(next, particle) {
		return true
	}
	return i-s.back(i, wordByte) > 5 && count(s.text[i:limit], digit) == 0
}
