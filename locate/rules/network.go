package rules

import (
	"bytes"
	"net/netip"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

var (
	hexOrColon  = scan.NewSet(scan.Digits + "abcdefABCDEF:")
	versionByte = scan.NewSet(scan.Digits + ".,")
	labelByte   = scan.NewSet(alnums + "-")
	hostByte    = scan.NewSet(alnums + "-.")
)

// quad looks at four or more short numbers joined by dots or dashes; i is in
// the fourth. It returns how far it read.
func (s *search) quad(i int) int {
	joint := s.at(i - 1)
	start := i
	for range 3 {
		if s.at(start-1) != joint || joint == '/' {
			return i
		}
		start = s.back(start-1, digit)
	}
	octets, end, ok := s.octets(start, joint)
	switch {
	case !ok:
		return i
	case joint == '.' && !s.isDottedAddress(extent{start, end}, octets):
		return end
	case joint == '-' && !s.isDashedAddress(extent{start, end}, octets):
		return i
	}
	// Loopback and unspecified addresses and netmasks say nothing about anyone.
	if first := octets[0]; first != 0 && first != 127 && first != 255 {
		if joint == '.' {
			s.add(ruleIPv4, start, end)
		} else {
			s.add(ruleIPInHost, start, end)
		}
	}
	s.read.row = max(s.read.row, end)
	return end
}

// octets reads four numbers up to 255 with joint between them.
func (s *search) octets(i int, joint byte) (octets [4]int, end int, ok bool) {
	for n := range octets {
		end = s.skipTo(i, i+4, digit)
		octets[n] = number(s.text[i:end])
		dated := end-i == 2 && octets[n] < 10 && (octets[0] < 100 || joint != '.') // as in 10.01.02.03
		if end == i || end-i > 3 || octets[n] > 255 || dated || n < 3 && s.at(end) != joint {
			return octets, end, false
		}
		i = end + 1
	}
	return octets, end, true
}

// isDottedAddress tells an address from a version, a section number or a part of an OID.
func (s *search) isDottedAddress(e extent, octets [4]int) bool {
	before, after := s.at(e.start-1), s.at(e.end)
	small := octets[0] < 10 && octets[1] < 40 && octets[2] < 40
	switch {
	case before == '.' && (digit.Has(s.at(e.start-2)) || small && s.at(e.start-2) != '.'): // an OID
		return false
	case after == '.' && digit.Has(s.at(e.end+1)):
		// tcpdump and BSD's netstat put the port after a dot.
		port := s.skip(e.end+1, digit)
		return octets[0] >= 10 && port-e.end > 2 && port-e.end < 7 && s.at(port) != '.' && !alnum.Has(before)
	case after == ':' && digit.Has(s.at(e.end+1)) && !letter.Has(before):
		return true
	case octets[2] == 0 && octets[3] == 0 && octets[1] < 40 && octets[0] != 10 && !isPrivate(octets) && after != '/' && capitalised(s.of(s.wordBefore(e.start))):
		return false // Chrome 131.0.0.0
	case small && before == ':' && s.isArtifact(e.start-1):
		return false
	case before == ' ' && s.isRelease(e, octets):
		return false
	case before == '~' && (s.at(e.start-2) == '~' || alnum.Has(s.at(e.start-2))), s.follows(e.start, ".so."):
		return false // a Windows package or a shared library
	case isPrivate(octets) && (octets[0] != 10 || octets[1] > 30):
		return !s.afterVersionWord(e.start, 1, octets)
	case letter.Has(before), letter.Has(after): // v2.7.0.3
		return s.follows(e.start, "ip") || octets[0] > 40 && toLower(before) != 'v' && octets[3] != 0
	case before == '/' && alnum.Has(s.at(e.start-2)):
		return !s.isProductVersion(e.start, octets, small)
	case before == '=' && oneOf(s.at(e.start-2), "=<>~"): // lib==1.2.3.4
		return octets[0] > 30 || is(s.of(s.wordBefore(e.start)), networkWord) || s.follows(e.start-2, "ip")
	case oneOf(before, "-_~^") && s.at(e.start-2) != ' ': // lib-1.2.3.4
		return octets[0] >= 10 && !s.isFileName(e.end)
	case small && (after == '-' && !digit.Has(s.at(s.skip(e.end+1, digit)+1)) || after == '+' || s.isFileName(e.end)):
		return false // 1.2.3.4-beta
	case small && octets[1] == 0 && (octets[2] == 0 || octets[3] < 10) && octets != [4]int{1, 0, 0, 1} && !is(s.of(s.wordBefore(e.start)), networkWord):
		return false // 8.0.0.0
	case before == ':' && digit.Has(s.at(e.start-2)) && s.at(e.start-3) == '(':
		return false // Debian's (2:4.35.1.2)
	case small:
		return !s.afterVersionWord(e.start, 4, octets) && !s.isSectionNumber(e, octets)
	}
	return !s.afterVersionWord(e.start, 1, octets)
}

// isRelease reports whether low numbers follow a well-known product's name, as in "Rails 6.1.7.6", and start no line of an access log.
func (s *search) isRelease(e extent, o [4]int) bool {
	low := o[0] < 30 && o[1] < 40 && o[2] < 40 || o[0] < 160 && o[1] == 0
	if !low || o[0] == 10 || s.has(e.end, " - ") {
		return false
	}
	w := s.wordBefore(e.start)
	return w.end == e.start-1 && !keyByte.Has(s.at(w.start-1)) && is(s.of(w), productName)
}

// isArtifact reports whether an image's or a library's name, such as "acme/app" or "org.acme:app", ends at i.
func (s *search) isArtifact(i int) bool {
	name := s.back(i, keyByte)
	owner := s.text[s.back(max(name-1, 0), keyByte):max(name-1, 0)]
	return name < i && len(owner) > 0 && lower.Has(owner[0]) && !is(s.text[name:i], networkWord) &&
		(s.at(name-1) == '/' || s.at(name-1) == ':' && isDomain(owner))
}

// isProductVersion tells "Chrome/131.0.0.0" from a host and its address, as Java prints them. The numbers start at i.
func (s *search) isProductVersion(i int, o [4]int, small bool) bool {
	product := s.back(i-1, labelByte)
	if !oneOf(s.at(product-1), " (\"\n\x00") || !letter.Has(s.at(product)) {
		return false
	}
	before := s.text[s.lineStart(product, reach):product]
	if small || o[0] < 10 && o[3] == 0 || bytes.Contains(before[bytes.LastIndexByte(before, '"')+1:], []byte("Mozilla/")) {
		return true
	}
	internal := o[0] == 10 && (o[1] == 0 && o[3] != 0 || o[2] > 9 || o[3] > 9)
	return upper.Has(s.at(product)) && !internal && (o[1] == 0 || o[3] == 0 || o[0] < 30)
}

// isSectionNumber reports whether low numbers start a heading, as in "4.2.1.1 Scope".
func (s *search) isSectionNumber(e extent, o [4]int) bool {
	heading := s.skip(e.end+toInt(s.at(e.end) == '.'), emphasis)
	titled := heading > e.end+1 || blank.Has(s.at(e.end))
	titled = titled && upper.Has(s.at(heading)) && (lower.Has(s.at(heading+1)) || s.at(heading+1) >= utf8.RuneSelf)
	return titled && max(o[1], o[2], o[3]) < 16 && o != [4]int{1, 2, 3, 4} &&
		lineBreak.Has(s.at(s.back(e.start, headingMark)-1)) && count(s.text[heading:s.lineEnd(heading, reach)], digit) < 4
}

var headingMark = scan.NewSet(" \t#*")

// afterVersionWord reports whether the words before i say that a version follows.
// A word such as "upgraded" may stand up to n words before it.
func (s *search) afterVersionWord(i, n int, octets [4]int) bool {
	for direct := true; n > 0; n-- {
		w := s.wordBefore(i)
		if n > 1 && w.start == w.end { // past another version, or the number of an RFC
			w = s.wordBefore(s.back(w.end, versionByte))
		}
		word := s.of(w)
		class := classOf(word)
		if class&changeWord != 0 || direct && (class&versionWord != 0 || s.follows(w.end, "version")) {
			return true
		}
		if direct && class&editionWord != 0 && !s.has(w.start, "kernel:") { // that one starts a line of syslog
			return s.at(w.end) == '=' || octets[0] < 40 && !isPrivate(octets)
		}
		if len(word) == 0 || class&networkWord != 0 {
			break
		}
		i, direct = w.start, direct && class&(copula|conjunction) != 0
	}
	return false
}

// isFileName reports whether the dotted name that goes on at i ends in a file's suffix.
func (s *search) isFileName(i int) bool {
	return is(suffix(bytes.TrimRight(s.text[i:s.skip(i, keyByte)], ".")), fileSuffix)
}

// isDashedAddress reports whether four dashed numbers are a part of a host's name.
func (s *search) isDashedAddress(e extent, octets [4]int) bool {
	goesOn := s.at(e.end) == '-' && digit.Has(s.at(e.end+1))
	if s.follows(e.start+1, "ec2") || goesOn && (letter.Has(s.at(e.start-1)) || digit.Has(s.at(e.start-2)) && s.at(e.start-3) == '-') {
		return false // the first number belongs to a word, or the row is too long
	}
	if s.follows(e.start, "ip-") || s.follows(e.start, "ec2-") || s.follows(e.start, "host-") {
		return true
	}
	if s.at(e.start-1) == '-' && e.start-1-s.back(e.start-1, digit) == 4 {
		return false // a date and a time
	}
	named := s.at(e.start-1) == '-' && count(s.text[s.back(e.start, labelByte):e.start], letter) > 2
	if named && !keyByte.Has(s.at(e.end)) && isPrivate(octets) {
		return true // a name with no domain, as a DHCP server hands out
	}
	dot := s.skip(e.end, labelByte)
	host := bytes.TrimRight(s.text[dot:s.skip(dot, hostByte)], ".")
	return s.at(dot) == '.' && isDomain(host) && !s.isFileName(dot)
}

// isPrivate reports whether four numbers are a private address that is no date or time too.
func isPrivate(o [4]int) bool {
	if o[0] == 10 {
		return o[1] == 0 || o[1] > 31 || max(o[2], o[3]) > 59
	}
	return o[0] == 172 && o[1] >= 16 && o[1] < 32 || o[0] == 192 && o[1] == 168
}

// paddedAddress adds twelve digits that spell an address in a host's name, as in "n219076184117.isp.example".
func (s *search) paddedAddress(start, end int) {
	for i := start; i < end; i += 3 {
		if n := number(s.text[i : i+3]); n > 255 || n == 0 && i == start {
			return
		}
	}
	host := s.of(s.trim(extent{end, s.skip(end, hostByte)}, domainEdge))
	if is(suffix(host), topLevel) && !s.has(end, ".dkr.") { // there it is an account at AWS
		s.add(ruleIPInHost, start, end)
	}
}

// colons looks at a run of hex digits and colons around i: an IPv6 address or
// a MAC address. It returns how far it read.
func (s *search) colons(i int) int {
	start, end := s.back(i, hexOrColon), s.skip(i, hexOrColon)
	next := end
	// A label before the address may end in hex digits, as in "src:fe80::1".
	if identByte.Has(s.at(start-1)) || s.at(start) == ':' && s.at(start+1) != ':' {
		if start = s.skip(start, hex) + 1; s.at(start) == ':' {
			return next
		}
	}
	if identByte.Has(s.at(end)) {
		end = s.back(end, hex)
		if s.follows(end, "::") {
			return next
		}
	}
	if s.at(end-1) == ':' && (s.at(end-2) != ':' || s.at(end-3) == ':') {
		end--
	}
	if end-start < 5 || s.pairs(start, end) {
		return next
	}
	if _, tail, ok := s.octets(s.back(end, digit), '.'); ok {
		if s.has(start, "::ffff:") {
			return next // the IPv4 address is found by itself
		}
		if before := s.back(end, digit) - 1; s.ipv6(start, tail) || s.ipv6(start, before) {
			return next
		}
		end = tail
	}
	if !s.ipv6(start, end) && !s.ipv6(start, s.back(end, digit)-1) { // without a port
		s.ipv6(s.skip(start, hex)+1, end) // without a label
	}
	return next
}

func (s *search) ipv6(start, end int) bool {
	if end-start < 5 || end-start > 45 {
		return false
	}
	text := s.text[start:end]
	colons := bytes.Count(text, []byte(":"))
	if colons < 6 && !bytes.Contains(text, []byte("::")) {
		return false
	}
	addr, err := netip.ParseAddr(string(text))
	if err != nil {
		return false
	}
	// Names in code, as in "Face::add", have no digit, and slices, as in
	// "a[10::2]", no full first group.
	first := s.skip(start, hex) - start
	if addr.IsLoopback() || addr.IsUnspecified() || count(text, digit) == 0 && colons < 4 ||
		colons < 4 && (first != 4 || !oneOf(text[0], "23fF")) {
		return true
	}
	return s.add(ruleIPv6, start, end)
}
