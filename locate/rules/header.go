package rules

import (
	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// maxHeader is how much of a line is read for HTTP's headers. Servers refuse longer ones.
const maxHeader = 64 * reach

// authorization reads a header's credential, after its scheme if it has one.
func (s *search) authorization(v value) bool {
	word := extent{v.start, s.skipTo(v.start, v.end, labelByte)}
	known := is(s.of(word), scheme)
	if s.at(word.end) != ' ' || word.end >= v.end || isRandom(s.of(word)) && !known {
		v.doubtful = true
		return !known && s.secret(cue.Token, v)
	}
	if v.start = s.skipTo(word.end, v.end, blank); startsWithStandIn(s.of(v.extent)) {
		return false
	}
	parameters := known && s.startsKey(v.start) && s.find(v.start, min(v.end-v.start, reach), ",") > 0 // as in Digest
	if !v.closed {
		v.end = s.lineEnd(v.start, maxHeader)
	}
	if e := s.quoted(v.start); e.end > 0 && !s.isInString(v.lead, v.start) {
		v.extent = e
	} else if !v.closed && !parameters {
		v.end = s.secretEnd(v, v.end)
	}
	if !parameters && !isCredential(s.of(v.extent), known) {
		return false
	}
	s.read.secret = v.extent
	return s.add(ruleAuthorization, v.start, v.end)
}

// isCredential reports whether the second word of a header is one. After a known scheme it may be a plain word.
func isCredential(text []byte, afterScheme bool) bool {
	if len(text) < 4 || isStandIn(text) || !all(text, visible) {
		return false
	}
	return isStrong(text) || afterScheme && !isOrdinary(text) && cue.OfKey(text) == cue.None
}

var cookieByte = scan.NewSet(alnums + "!#$%&()*+-./:<=>?@[]^_{|}~")

// cookies reads a list of cookies. In a header it hides the values that could
// be secrets; in prose, where nothing else needs to be read, the whole list.
func (s *search) cookies(v value) bool {
	if s.at(s.skipTo(v.start, v.end, keyByte)) != '=' {
		v.doubtful = true
		return s.secret(cue.Token, v)
	}
	if !v.closed {
		v.end = s.lineEnd(v.start, maxHeader)
	}
	prose := v.spoken || s.follows(v.lead, "http ") || s.follows(v.start, "** ")
	found, end := false, v.start
	for at := v.start; at < v.end; at = s.skip(end+1, spaceByte) {
		name := s.trim(extent{at, s.skipTo(at, v.end, keyByte)}, afterSecret)
		attribute := is(s.of(name), cookieAttribute)
		if s.at(name.end) != '=' && !attribute {
			break
		}
		if end = name.end; s.at(end) == '=' {
			e := s.cookieValue(name, v.end)
			end = e.end + toInt(s.at(e.start-1) == '"')
			setting := e.end-e.start < 8 && !prose && !cue.OfKey(s.of(name)).Secret() // as in "lang=en"
			if !attribute && !setting && !isStandIn(s.of(e)) {
				found = s.add(ruleCookie, e.start, e.end)
			}
		}
		if s.at(end) != ';' {
			break
		}
	}
	if s.read.secret = (extent{v.start, end}); found && prose {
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
		if zone := s.find(start, min(32, limit-start), " GMT"); zone > 0 {
			end = zone + len(" GMT")
		}
	}
	return extent{start, s.unwrap(start, end, sentenceEnd)}
}
