package tagger

import "bytes"

// excused reports whether a word's place shows that it is not worth scoring there.
func (t *Text) excused(start, end int, word *Word, entry Entry) bool {
	lower, street := word.Shape == Lower, entry.Get(Street) != 0
	switch {
	case word.size == 3 && beforeDate(t.bytes[end:]):
		return true
	case t.inIdentifier(start, end) && (lower || entry.Get(Given) < 2):
		return true
	case lower && (start > 0 && t.bytes[start-1] == '=' || end < len(t.bytes) && t.bytes[end] == '('):
		return true // a variable or a function
	case lower && street && (afterHouseNumber(t.bytes[max(start-32, 0):start]) || t.beforePostcode(end)):
		return false
	case lower && entry.Get(SeedLower) == 0:
		return true // "road" or "way" by itself
	}
	// In a log, "Will" and "Block" start a message, and "via" is English.
	ordinary := entry.Get(Lowercase) >= 4 && entry.Get(AsPerson) <= 6
	return ordinary && (lower || !street) && t.Setting(start, end).logLike
}

// afterHouseNumber reports whether text ends like "14 elm ": a number of its own, then words.
func afterHouseNumber(text []byte) bool {
	i := len(text)
	for i > 0 && (text[i-1] == ' ' || text[i-1]|0x20-'a' < 26) {
		i--
	}
	words := i
	for i > 0 && isDigit(text[i-1]) {
		i--
	}
	return i < words && len(text)-words > 3 && (i == 0 || text[i-1] != ':' && text[i-1] != '.' && text[i-1] < 'A')
}

// beforePostcode reports whether one of the next few words is a number of four or five digits after a comma.
func (t *Text) beforePostcode(end int) bool {
	for range 5 {
		start := t.Next(end)
		if start < 0 || start-end > 2 || t.bytes[start-1] != ' ' || t.breaks.Has(end) {
			return false
		}
		comma := t.bytes[end] == ','
		if end = t.words.Ends.Next(start + 1); comma {
			return isPostcode(Token{Word: ReadWord(t.bytes[start:end])})
		}
	}
	return false
}

func isDigit(c byte) bool { return c-'0' < 10 }

// inIdentifier reports whether a word is a part of a path, a dotted name or a key.
func (t *Text) inIdentifier(start, end int) bool {
	joins := func(i int) bool {
		return t.glue.Has(i) && t.bytes[i] != '-' && t.words.Ends.Has(i) && t.words.Starts.Has(i+1)
	}
	if end < len(t.bytes) && (t.bytes[end] == '=' || t.bytes[end] == '[' || joins(end)) {
		return true
	}
	// A capital before a dot is an initial or a title, as in J.Smith and Dr.Smith.
	return start > 1 && joins(start-1) && !t.upper.Has(start-2) && !t.upper.Has(max(start-3, 0))
}

// beforeDate reports whether rest is what follows the month or the weekday of
// a time stamp: " 14 15:16", "  4 15:16", " Jun 14 15:16" or " 14, 2021".
func beforeDate(rest []byte) bool {
	rest, _, _ = bytes.Cut(rest[:min(len(rest), 10)], []byte{0})
	if len(rest) > 4 && rest[0] == ' ' && rest[1] > '9' && rest[4] == ' ' {
		rest = rest[4:]
	}
	digits := 0
	for _, c := range rest[:min(len(rest), 6)] {
		if isDigit(c) {
			digits++
		} else if c != ' ' && c != ',' && c != ':' {
			return false
		}
	}
	return digits >= 3 && (rest[2] == ' ' || rest[2] == ',' || len(rest) > 3 && (rest[3] == ' ' || rest[3] == ','))
}
