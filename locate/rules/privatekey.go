package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/scan"
)

// privateKey adds the key whose header has its BEGIN at w: up to its END or, if
// it is cut short, as far as its body goes.
func (s *search) privateKey(w extent) {
	body, ok := s.armour(w)
	if !ok || w.start < s.read.privateKey {
		return
	}
	end := s.keyBody(body)
	if s.read.privateKey = end; end == body {
		return // only the header, as in a manual
	}
	if footer := s.find(end, 2*reach, "END "); footer > 0 && bytes.Count(s.text[end:footer], []byte("\n")) <= 3 {
		if after, ok := s.armour(extent{footer, footer + len("END")}); ok {
			end = after
		}
	}
	s.read.privateKey = end
	s.add(rulePrivateKey, s.back(s.back(w.start, spaceByte), dash), end)
}

var (
	dash        = scan.NewSet("-")
	armourByte  = scan.NewSet(scan.Upper + scan.Digits + " ")
	keyBodyByte = scan.NewSet(alnums + "+/=")
	// keyGapByte may stand between two lines of a key, also in source code and in quoted mail.
	keyGapByte = scan.NewSet(" \t\r\n\"'`,+.>#*|;")
)

// armour returns the end of the line of dashes around the BEGIN or END at w, if it is a private key's.
func (s *search) armour(w extent) (end int, ok bool) {
	if !s.follows(s.back(w.start, spaceByte), "--") {
		return 0, false
	}
	end = s.skipTo(w.end, w.end+48, armourByte)
	label := s.text[w.end:end]
	ok = bytes.Contains(label, []byte("PRIVATE KEY")) || bytes.Contains(label, []byte("SECRET KEY")) ||
		s.has(w.end, " openvpn static key")
	return s.skipTo(s.skipTo(end, end+16, alnumOrSpace), end+24, dash), ok
}

var alnumOrSpace = scan.NewSet(alnums + " ")

// keyBody returns where the last line of base64 after i ends. It passes header
// fields, escaped line breaks and the prefix that a log gives every line.
func (s *search) keyBody(i int) int {
	end, full := i, true
	for {
		at := s.skipKeyGap(i)
		run := s.skipTo(at, len(s.text), keyBodyByte)
		for s.has(run, `\/`) {
			run = s.skipTo(run+2, len(s.text), keyBodyByte)
		}
		switch line := s.lineEnd(at, reach); {
		case s.has(at, "--"):
			return end
		case run-at >= 20 && s.at(run) != ':':
			end, i, full = run, run, run-at >= 40
		case run > at && (s.has(s.skipKeyGap(run), "---") || end > 0 && s.at(run-1) == '=' || s.has(s.skipKeyGap(run), "=")):
			end, i, full = run, run, false
		case run > at && s.endsLine(run) && full && s.follows(at, "\n") && isRandom(s.text[at:run]):
			return run // cut within a line
		case is(s.text[at:s.skip(at, labelByte)], armourField) && line > at:
			i = line
			if escaped := s.find(at, line-at, `\n`); escaped > 0 {
				i = escaped
			}
		case line-s.back(line, keyBodyByte) >= 40 && full && line > at:
			end, i = line, line
		default:
			return end
		}
	}
}

func (s *search) skipKeyGap(i int) int {
	for limit := i + reach; i < limit; {
		i = s.skip(i, keyGapByte)
		if s.at(i) != '\\' {
			break
		}
		if i++; oneOf(s.at(i), "nrt") {
			i++
		}
	}
	return i
}

// privateKeyTail adds a key whose start is missing, given the END at w.
func (s *search) privateKeyTail(w extent) {
	end, ok := s.armour(w)
	if !ok || w.start < s.read.privateKey {
		return
	}
	footer := s.back(w.start, dash)
	start := footer
	for at := footer; at > s.read.privateKey; {
		lineEnd := s.back(at, space)
		at = s.back(lineEnd, keyBodyByte)
		if at == lineEnd || lineEnd-at < 40 && start != footer {
			break
		}
		start = at
	}
	if s.read.privateKey = end; footer-start >= 40 {
		s.add(rulePrivateKey, start, end)
	}
}

// puttyKey adds the lines after "Private-Lines: 14" in PuTTY's format.
func (s *search) puttyKey(w extent) {
	if !s.has(w.start, "private-lines:") || w.start < s.read.privateKey {
		return
	}
	start := s.skip(s.lineEnd(w.end, 16), space)
	end := s.keyBody(start)
	if short := s.skip(s.skip(end, space), keyBodyByte); s.endsLine(short) {
		end = short
	}
	s.read.privateKey = end
	s.add(rulePrivateKey, start, end)
}
