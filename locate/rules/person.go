package rules

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var nameByte = scan.NewSet(letters + "-'.")

// name returns the words of a name that v starts with, without a title, and
// their number. It finds none if they are a firm's or the start of a sentence.
func (s *search) name(v value, anyCase bool) (e extent, words int) {
	if v.code || v.spaced && blank.Has(s.at(v.lead-1)) && s.at(v.lead-1) != '\t' {
		return e, 0
	}
	limit := min(v.end, v.start+96)
	e = extent{v.start, v.start}
	for at := v.start; at < limit && words < 7; at++ {
		end := s.nameWordEnd(at, limit)
		word := bytes.TrimRight(s.text[at:end], ".")
		if len(word) == 0 || !wordByte.Has(word[0]) || words > 0 && (s.startsKey(at) || s.startsLabel(at)) {
			break
		}
		if words == 0 && s.has(end, ": ") && is(word, title) {
			end++
		}
		more := end < limit && s.at(end) == ' '
		switch {
		case is(word, unitWord) && words > 1: // a signature goes on with the place of work
			return e, words
		case is(word, firmWord|unitWord):
			return e, 0
		case words == 0 && more && is(word, title):
			e = extent{end + 1, end + 1}
		case more && !capitalised(word) && is(word, particle):
		case capitalised(word), anyCase && (words == 0 || !capitalised(s.of(e))) && !is(word, functionWord):
			e.end, words = at+len(word), words+1
			if e.end < end && len(word) > 2 && !is(word, title) {
				return e, words // a full stop
			}
		default:
			return e, words * toInt(!v.closed && words > 0 && (anyCase || words > 1))
		}
		// "Lovelace, Ada" is one name.
		at = end + toInt(s.at(end) == ',' && words == 1 && s.endsName(s.nameWordEnd(min(end+2, limit), limit), v))
		if s.at(at) != ' ' && s.at(at) != '+' {
			break
		}
	}
	after := s.at(e.end)
	if identByte.Has(after) && e.end < v.end || oneOf(after, "(@=[") || s.isMasked(e.end) {
		return e, 0
	}
	return e, words
}

func (s *search) nameWordEnd(i, limit int) int {
	end := s.skipWord(i, limit, nameByte)
	for end < limit && s.text[end] >= utf8.RuneSelf {
		class, size := scan.ClassAt(s.text[end:limit])
		if class == scan.Gap && !s.has(end, "’") {
			break
		}
		end = s.skipWord(end+size, limit, nameByte)
	}
	return end - toInt(end > i && s.text[end-1] == '\'')
}

// startsLabel reports whether a cue of several words and its colon start at i, as in "Ada Date of Birth:".
func (s *search) startsLabel(i int) bool {
	colon := s.find(i, 32, ":")
	return colon > 0 && cue.Ending(s.text[:colon]).Start == i
}

// endsName reports whether nothing more of a sentence follows a name that ends at i.
func (s *search) endsName(i int, v value) bool {
	next := s.skip(i, blank)
	switch c := s.at(next); {
	case next >= v.end, next-i > 1:
		return true
	case wordByte.Has(c):
		return s.startsKey(next) || s.startsLabel(next)
	case c == ',':
		return !lower.Has(s.at(next+2)) || s.startsKey(next+2)
	default:
		return !oneOf(c, "!?'")
	}
}

// person reads the value of a key such as "first_name".
func (s *search) person(v value) bool {
	e, words := s.name(v, !v.spoken)
	if v.closed && !v.doubtful && e.end < v.end-1 && isOddName(s.of(v.extent)) {
		e, words = extent{min(e.start, v.end-1), v.end}, 1
	}
	text := s.of(e)
	if (bytes.IndexByte(text, '/') > 0 || bytes.Count(text, []byte(".")) > 1 && !capitalised(text)) && bytes.IndexByte(text, ' ') < 0 && bytes.HasPrefix(v.key, []byte("full")) {
		return false // a repository's or a type's "full_name"
	}
	if words == 0 || len(text) < 2 || is(text, keyword) || isNameLabel(text) || v.doubtful && !s.endsName(e.end, v) {
		return false
	}
	// In small letters it may be a variable or a file.
	if !capitalised(text) && (cue.OfKey(text) != cue.None || isDomain(text) || !v.closed && is(text, common)) {
		return false
	}
	return s.add(ruleName, e.start, e.end)
}

// isOddName reports whether a whole field that reads as no name may be one all
// the same, as "Bank" and "O'Neil (née Smith)" are.
func isOddName(text []byte) bool {
	if len(text) > 64 || count(text, wordByte) < 2 || count(text, digit) > 2 || !all(text, oddNameByte) || isStandIn(text) {
		return false
	}
	first, _, _ := bytes.Cut(text, []byte(" "))
	return !isSentence(text) && !is(first, askingWord|common)
}

var oddNameByte = scan.NewSet(alnums + " -'.,()/&" + scan.High)

// fullName reads the value of a key such as "customer", which need not be a name at all.
func (s *search) fullName(v value) bool {
	e, words := s.name(v, false)
	if words < 2 || !s.endsName(e.end, v) || v.closed && e.end < v.end-1 && !oneOf(s.at(e.end+1), "<(") && s.at(e.end) != ',' {
		return false
	}
	for word := range bytes.FieldsSeq(s.of(e)) {
		if len(word) > 1 && capitalised(word) && is(word, common|functionWord) && !is(word, particle) {
			return false
		}
	}
	return s.add(ruleName, e.start, e.end)
}

// introduced reads the name in "my name is Ada".
func (s *search) introduced(v value) bool {
	e, words := s.name(v, false)
	if words == 0 {
		e = s.wordAfter(v.start)
	}
	return e.end > e.start && capitalised(s.of(e)) && !is(s.of(e), title) && s.at(e.end) != '*' && s.add(ruleName, e.start, e.end)
}

// isNameLabel reports whether text is a form's label for a name, such as "First Name".
func isNameLabel(text []byte) bool {
	return toLower(text[len(text)-1]) == 'e' && cue.OfKey(text) == cue.Person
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
