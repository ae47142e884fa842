package rules

import (
	"bytes"
	"unicode/utf8"
)

// curlyQuotes lists the pairs of quotes beyond ASCII.
var curlyQuotes = [...][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}}

// quoted returns what the quote at i encloses, or nothing if there is none or it is not closed.
func (s *search) quoted(i int) extent {
	quote := s.at(i)
	if quote >= utf8.RuneSelf {
		for _, pair := range curlyQuotes {
			if start := i + len(pair[0]); s.has(i, pair[0]) {
				return s.trim(upTo(start, s.find(start, s.lineEnd(start, reach)-start, pair[1])), spaceByte)
			}
		}
	}
	if !quoteMark.Has(quote) {
		return extent{}
	}
	if s.at(i+1) == quote && s.at(i+2) == quote {
		if quote == '`' {
			return extent{} // Markdown's fence
		}
		return upTo(i+3, s.find(i+3, 32*reach, string(s.text[i:i+3])))
	}
	escaped := 0 // the first quote after a backslash, which closes the string if no other does
	for j := i + 1; ; j++ {
		switch c := s.at(j); {
		case c == '\\' && !lineBreak.Has(s.at(j+1)):
			if j++; s.at(j) == quote && escaped == 0 {
				escaped = j
			}
		case c == quote && s.at(j+1) == quote && j > i+1 && j < i+reach && alnum.Has(s.at(j+2)):
			j++ // doubled, as in SQL
		case c == quote:
			return extent{i + 1, j}
		case lineBreak.Has(c):
			return upTo(i+1, escaped)
		}
	}
}

// upTo returns the extent from start to an end that was searched for, or nothing if none was found.
func upTo(start, end int) extent {
	if end < start {
		return extent{}
	}
	return extent{start, end}
}

// isInString reports whether the quote at i closes a string that the key at lead is in.
func (s *search) isInString(lead, i int) bool {
	return lead <= i && bytes.Count(s.text[s.lineStart(lead, reach):i], s.text[i:i+1])%2 == 1
}
