package rules

import (
	"bytes"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

var handleByte = scan.NewSet(alnums + "_-")

// handle adds the "@name" at i, unless it belongs to a program.
func (s *search) handle(i int) {
	if before := s.at(i - 1); visible.Has(before) && before < utf8.RuneSelf && !oneOf(before, "(\"':,.*") {
		return
	}
	end := s.skipWord(i+1, i+40, handleByte)
	for s.at(end) == '.' && alnum.Has(s.at(end+1)) && end < i+40 {
		end = s.skipTo(end+1, i+40, handleByte)
	}
	name := s.text[i+1 : end]
	switch {
	case len(name) < 3, count(name, wordByte) < 2, alnum.Has(s.at(end)), !utf8.Valid(name):
	case digit.Has(name[0]) && all(name, hex), s.has(i, "@0x"), is(suffix(name), topLevel|fileSuffix): // an object's address, a domain, a file
	case is(name, annotation|common|keyword), s.isDecorator(i, end), s.isSigil(i, end), s.isDocTag(i):
	default:
		s.add(ruleHandle, i+1, end)
	}
}

// isDecorator reports whether the "@name" from i up to end annotates the code after it.
func (s *search) isDecorator(i, end int) bool {
	if oneOf(s.at(end), "(<") || s.has(end, "._") || s.has(end, " decorator") || s.follows(i, ">>> ") {
		return true
	}
	if !s.startsLine(i) {
		return false
	}
	if s.at(i-1) == '\t' || s.follows(i, "  ") {
		return true
	}
	below := s.wordAfter(max(s.nextLine(s.skip(end, blank)), end))
	return s.endsLine(end) && (bytes.IndexByte(s.text[i:end], '.') > 0 || s.at(below.start) == '@' || is(s.of(below), keyword))
}

// isSigil reports whether the @ at i marks a variable, as in Perl, Ruby and SQL, a key, or a package's scope.
func (s *search) isSigil(i, end int) bool {
	line := extent{s.lineStart(i, reach), s.lineEnd(end, reach)}
	switch {
	case oneOf(s.at(end), "/[*"), oneOf(s.at(s.skip(end, blank)), "={"), oneOf(s.at(s.back(i, blank)-1), "=+<&|"):
		return true
	case s.at(i-1) == '(' && letter.Has(s.at(i-2)), quoteMark.Has(s.at(i-1)) && s.at(end) != ' ':
		return true
	}
	return s.at(line.end-1) == ';' || s.at(line.start) == ' ' && s.find(line.start, i-line.start, " $") >= 0
}

// isDocTag reports whether the @ at i marks a tag or a parameter in a program's comment.
func (s *search) isDocTag(i int) bool {
	line := s.lineStart(i, reach)
	first := s.skip(line, blank)
	if s.has(first, "/*") || first == line+1 && s.has(first, "* ") || s.has(line, "\t * ") {
		return !s.follows(i, " by ")
	}
	return s.has(first, "//") && s.skip(s.skip(first, jointByte), blank) == i
}
