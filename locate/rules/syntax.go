package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// Where a secret without quotes ends, and whether it is a literal at all.

var (
	afterSecret    = scan.NewSet(".,;:")
	afterString    = scan.NewSet(" ,;)]}>\r\n\x00\t")
	dottedByte     = scan.NewSet(alnums + "_.$")
	settingByte    = scan.NewSet(alnums + " !@#$%^*_+-.")
	passphraseByte = scan.NewSet(alnums + "!@#$%^&*_+-'")
)

// secretEnd returns where a secret without quotes ends: at a blank, or where the syntax around it goes on.
func (s *search) secretEnd(v value, limit int) int {
	end := v.start
	for end < limit && visible.Has(s.text[end]) && (alnum.Has(s.text[end]) || !s.resumesSyntax(v, end)) {
		end++
	}
	if v.argument {
		return end - toInt(s.at(end-1) == ';' && end > v.start)
	}
	return s.unwrap(v.start, end, afterSecret)
}

// resumesSyntax reports whether the mark at i belongs to the text around the
// secret v. A password may hold any mark, so what follows must fit that text.
func (s *search) resumesSyntax(v value, i int) bool {
	next, near := s.at(i+1), i-v.lead < 2*reach
	switch c := s.text[i]; c {
	case '&', ';', ',', '|':
		if c == '&' && oneOf(s.at(v.lead-1), "?&") && !v.spoken || c == ',' && quoteMark.Has(next) && s.at(i+2) != ' ' && v.code {
			return true // in a URL's query, or in a list of strings
		}
		key := s.skipTo(i+1, i+32, keyByte)
		if c == ';' && s.at(key) == ' ' { // "User ID="
			key = s.skipTo(key+1, key+16, letter)
		}
		return s.at(v.start-1) == '=' && key > i+1 && s.at(key) == '=' || c == ',' && next == '"' || s.has(i, "&& ")
	case '"', '\'', '`':
		return afterString.Has(next) || next == '.' && !visible.Has(s.at(i+2)) || near && s.isInString(v.lead, i)
	case '\\': // an escape, if the key stands in a string
		return next == '"' || oneOf(next, "nr") && near && bytes.IndexByte(s.text[s.lineStart(v.lead, reach):i], '"') >= 0
	case '?': // the query after ";jsessionid=x"
		return s.at(v.lead-1) == ';' && s.startsKey(i+1)
	case '<':
		return next == '/' || s.has(i, "<br")
	case '*': // the end of Markdown's bold
		return next == '*' && s.at(i-1) != '*' && (afterString.Has(s.at(i+2)) || afterSecret.Has(s.at(i+2)))
	case 0xe2, 0xe3, 0xef: // curly quotes, long dashes and wide punctuation
		class, _ := scan.ClassAt(s.text[i:])
		return class == scan.Gap && (c != 0xe2 || next == 0x80)
	}
	return false
}

// passphraseEnd extends a password over the rest of its line, where its key starts the line and no sentence follows.
func (s *search) passphraseEnd(e extent, v value) int {
	if s.at(e.end) == ' ' && s.at(e.start-1) == '=' { // a connection string's value ends at its semicolon
		end := s.skipTo(e.end, v.end, settingByte)
		if s.at(end) == ';' && (s.at(v.lead-1) == ';' || s.startsKey(end+1)) {
			return end
		}
	}
	if end := e.start + len("abcd efgh ijkl mnop"); e.end == e.start+4 && end <= v.end && s.isAppPassword(extent{e.start, end}) {
		return end
	}
	keyStartsLine := lineBreak.Has(s.at(s.back(s.back(v.lead, indentByte), letter) - 1))
	if s.at(e.end) != ' ' || s.at(e.start-1) != ' ' || v.argument || !keyStartsLine {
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

// isAppPassword reports whether e is four groups of four small letters, as Google issues them, and ends its line.
func (s *search) isAppPassword(e extent) bool {
	text := s.of(e)
	return count(text, lower) == 16 && text[4] == ' ' && text[9] == ' ' && text[14] == ' ' && s.endsLine(e.end)
}

// isExpression reports whether a bare value is a piece of a program and no literal.
func (s *search) isExpression(e extent, v value) bool {
	if v.argument || v.sure || e.start >= e.end {
		return false
	}
	if oneOf(s.text[e.start], "{[(") { // a list or an object; ODBC puts a password in braces
		return v.code || v.spaced || count(s.of(e), digit) == 0 && !isRandom(s.of(e)) || quoteMark.Has(s.at(e.start+1))
	}
	start := e.start + toInt(oneOf(s.text[e.start], "&*!:@"))
	name := extent{start, s.skipTo(start, e.end, dottedByte)}
	switch {
	case name.start == name.end:
		return v.code
	case digit.Has(s.text[start]):
		return (v.code || v.spaced && name.end-start < 3) && oneOf(s.at(name.end), "*+")
	case s.has(start, "process.env."):
		return true
	case name.end < e.end:
		return s.isCall(name, e, v)
	}
	return s.isVariable(name, v)
}

// isCall reports whether the name that e starts with is called, indexed or qualified.
func (s *search) isCall(name, e extent, v value) bool {
	text := s.of(name)
	dots := bytes.Count(text, []byte("."))
	if s.has(name.end, "::") || s.has(name.end, "->") || s.has(name.end, "?.") {
		return count(text, digit) == 0
	}
	k := bytes.IndexByte([]byte("([{<"), s.text[name.end])
	if k < 0 {
		return false
	}
	if v.code || v.spaced || dots > 0 && count(text, upper) < 3 {
		return true
	}
	// Outside a program, a password may hold a bracket. A call has a name of words, and its bracket closes.
	closing := s.find(name.end, v.end-name.end, ")]}>"[k:k+1])
	closes := closing > 0 && !alnum.Has(s.at(closing+1)) || name.end+1 == v.end
	return closes && len(text) >= 3 && count(text, digit) == 0 && count(text, upper)*4 <= len(text)
}

// isVariable reports whether a name that stands alone is a variable's. The surer
// it is that this is a program, the less the name has to show.
func (s *search) isVariable(name extent, v value) bool {
	text := s.of(name)
	dots := bytes.Count(text, []byte("."))
	words := count(text, digit) == 0 && !isRandom(text)
	snake, camel := bytes.IndexByte(text, '_') >= 0, lower.Has(text[0]) && count(text, upper) > 0
	cued, argument := cue.OfKey(text) != cue.None, oneOf(s.at(name.end), ",)")
	switch {
	case v.code:
		return words || dots > 0 || cued || len(text) < 5 || camel && count(text, upper) > 1 && !isRandom(text)
	case !words:
		return dots > 0 && v.spaced && all(suffix(text), letter) && !isRandom(suffix(text))
	case dots > 0:
		return v.spaced || argument || cued || dots > 1 || is(text[:bytes.IndexByte(text, '.')], keyword|common)
	case v.spaced: // or a line of an INI file
		next := s.wordAfter(name.end)
		goesOn := oneOf(s.at(next.start), "+-*/%|&?:<>=!,)") || is(s.of(next), keyword|functionWord)
		indented := blank.Has(s.at(v.lead - 1))
		return snake || camel || goesOn || len(text) < 4 || indented && (cued || is(text, common))
	}
	return argument && (cued || snake || len(text) < 4) // f(password=password)
}
