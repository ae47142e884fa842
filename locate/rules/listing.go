package rules

import (
	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// Logins that only their place marks.

var modeByte = scan.NewSet("-drwxsStT")

// fileOwner reads the owner in a line of "ls -l".
func (s *search) fileOwner(v value) bool {
	mode := s.skip(v.lead, modeByte)
	links := s.skip(mode+toInt(oneOf(s.at(mode), ".+@")), spaceByte)
	v.start = s.skip(s.skip(links, digit), spaceByte)
	return mode-v.lead == len("-rw-r--r--") && digit.Has(s.at(links)) && letter.Has(s.at(v.start)) && s.loginName(v)
}

// terminalOwner reads the name that starts a line of "who" or "last".
func (s *search) terminalOwner(v value) bool {
	v.start = s.back(s.back(v.lead, spaceByte), usernameByte)
	return s.startsLine(v.start) && letter.Has(s.at(v.start)) && s.loginName(v)
}

// domainLogins adds the logins written as `CORP\alice`, given the places of the backslashes among others.
func (s *search) domainLogins(marks scan.Bits) {
	for i := marks.Next(0); i >= 0; i = marks.Next(i + 1) {
		if s.text[i] != '\\' || !upper.Has(s.at(i-1)) {
			continue
		}
		domain := s.back(i, constantByte)
		name := s.loginAt(s.skipTo(i, i+2, backslashByte), len(s.text))
		text := s.of(name)
		switch {
		case i-domain < 3, !oneOf(s.at(domain-1), " \t\n\x00\"'(["), s.has(domain, "hk"): // no domain, or a key of the registry
		case len(text) < 3, !lower.Has(text[0]), oneOf(s.at(name.end), `\/{(=`), isPath(text):
		case oneOf(text[0], "nrtux"), isOrdinary(text), cue.OfKey(text) != cue.None: // it may be an escape, as in "ERROR\nretry"
		default:
			s.add(ruleLogin, name.start, name.end)
		}
	}
}
