package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

var (
	urlByte = scan.NewSet(alnums + "-._~:/?#[]@!$&'()*+,;=%")
	// userinfoByte allows what people put in a password without escaping it.
	userinfoByte = scan.NewSet(alnums + "-._~:/?#[]@!$&()*+,;=%^{}<>|\\" + scan.High)
	sentenceEnd  = scan.NewSet(".,;:!?'*")
)

// url looks at the URL whose "://" stands at i.
func (s *search) url(i int) {
	start := i + len("://")
	host := start
	if at := s.userinfoEnd(start); at > 0 {
		s.userinfo(start, at)
		host = at + 1
	}
	if end := s.skip(host, hostByte); s.on[ruleHostname] && count(s.text[host:end], letter) > 0 && !s.has(host, "localhost") {
		s.add(ruleHostname, host, s.trim(extent{host, end}, domainEdge).end)
	}
	for _, site := range [...]string{"x.com/", "t.me/"} { // names too short for the sieve
		if name := host + len(site); s.has(host, site) {
			s.pageName(value{extent: extent{name, s.lineEnd(name, reach)}, lead: host})
		}
	}
	if at := host + len("wa.me/"); s.has(host, "wa.me/") {
		s.readValue(cue.Phone, value{extent: extent{at, s.skip(at, digit)}, closed: true})
	}
	if scheme := s.back(i, letter); scheme < i {
		s.wholeURL(scheme, start)
	}
}

// wholeURL adds the URL that starts at start and whose host starts at host.
func (s *search) wholeURL(start, host int) {
	if !s.on[ruleURL] || start < s.read.url {
		return
	}
	end := s.skipWord(host, len(s.text), urlByte)
	s.read.url = end
	if end = s.unwrap(start, end, sentenceEnd); end > host {
		s.add(ruleURL, start, end)
	}
}

// unwrap returns end without the marks in trailing and the closing brackets that nothing from start on opened.
func (s *search) unwrap(start, end int, trailing *scan.Set) int {
	for limit := max(start, end-8); end > limit; end-- {
		c := s.text[end-1]
		if k := bytes.IndexByte([]byte(")]}>"), c); k >= 0 {
			if text := s.text[start:end]; bytes.Count(text, []byte{"([{<"[k]}) >= bytes.Count(text, []byte{c}) {
				break
			}
		} else if !trailing.Has(c) {
			break
		}
	}
	return end
}

// userinfoEnd returns the place of the @ that ends the user and password at start, or -1.
func (s *search) userinfoEnd(start int) int {
	text := s.text[start:s.lineEnd(start, 8*reach)]
	if next := bytes.Index(text, []byte("://")); next >= 0 {
		text = text[:next]
	}
	if bytes.IndexByte(text, '@') < 0 {
		return -1
	}
	end := s.skipTo(start, start+len(text), userinfoByte)
	if s.at(end) == '\'' && alnum.Has(s.at(end-1)) && alnum.Has(s.at(end+1)) {
		end = s.skipTo(end+1, start+len(text), userinfoByte)
	}
	text = s.text[start:end]
	// The path after a database's or a queue's host holds no @, so there the password may hold anything.
	if is(s.of(s.wordBefore(start)), storeScheme) {
		path, _, _ := bytes.Cut(text, []byte("?"))
		if at := bytes.LastIndexByte(path, '@'); at > 0 && !bytes.ContainsAny(path[:at], ",;=") {
			return start + at
		}
	}
	authority := text
	if path := bytes.IndexAny(text, "/?#"); path >= 0 {
		authority = text[:path]
	}
	if at := bytes.LastIndexByte(authority, '@'); at >= 0 {
		if comma := bytes.IndexByte(authority[:at], ','); comma < 0 || bytes.IndexByte(authority[:comma], '@') < 0 {
			return start + at
		}
		return start + bytes.IndexByte(authority, '@')
	}
	// A slash in the password looks like the start of the path, but no port comes before it.
	_, port, ok := bytes.Cut(authority, []byte(":"))
	noPort := ok && text[0] != '[' && count(port, letter) > 0 && !isStandIn(port)
	if at := bytes.IndexByte(text, '@'); noPort && at > 0 {
		return start + at
	}
	return -1
}

// userinfo adds the parts of "user:password".
func (s *search) userinfo(start, end int) {
	user := extent{start, end}
	from := start
	if s.has(start, "<<") { // a placeholder with a colon of its own
		from = max(s.find(start, end-start, ">>"), start)
	}
	if colon := s.find(from, end-from, ":"); colon >= 0 {
		user.end = colon
		if password := s.text[colon+1 : end]; !isStandIn(password) && s.at(colon+1) != ']' {
			s.add(ruleURLPassword, colon+1, end)
		}
	}
	switch name := s.of(user); {
	case isStandIn(name), string(name) == "git", s.has(start, "x-access-token"), s.has(start, "oauth2:"):
	case user.end == end && count(name, upper) > 1 && all(name, letter): // a service, as Spark and Akka name theirs
	case len(name) >= 20 && isRandom(name):
		s.add(ruleURLPassword, user.start, user.end)
	case bytes.IndexByte(name, '@') > 0 && isDomain(name):
		s.add(ruleEmail, user.start, user.end)
	default:
		s.username(value{extent: user, closed: true, sure: true}, ruleURLUser)
	}
}

// inUserinfo reports whether the text from start up to the @ at i ends the user and password of a URL.
func (s *search) inUserinfo(start, i int) bool {
	from := s.back(start, userinfoByte)
	scheme := lastIndex(s.text[from:i], "://")
	return scheme >= 0 && s.userinfoEnd(from+scheme+len("://")) >= i
}

// dottedName looks at the word around the dot at i for a host's name or a URL
// without a scheme. It returns how far it read.
func (s *search) dottedName(i int) int {
	name := s.trim(extent{s.back(i, hostByte), s.skip(i, hostByte)}, domainEdge)
	text := s.of(name)
	dot := bytes.LastIndexByte(text, '.')
	if dot <= 0 || !is(text[dot+1:], topLevel) || is(text[:bytes.IndexByte(text, '.')], reversedDomain) ||
		!all(text[dot+1:], lower) && count(text, lower) > 0 || oneOf(s.at(name.start-1), "@_") || oneOf(s.at(name.end), "(@_") {
		return name.end
	}
	s.add(ruleHostname, name.start, name.end)
	if s.has(name.start, "www.") || s.at(name.end) == '/' && s.at(name.start-1) != '/' {
		s.wholeURL(name.start, name.start)
	}
	return name.end
}

// cuedHost reads the value of a key such as "host".
func (s *search) cuedHost(v value) bool {
	name := s.trim(extent{v.start, s.skipTo(v.start, v.end, keyByte)}, domainEdge)
	text := s.of(name)
	if v.code || count(text, letter) < 2 || is(text, common|keyword) || string(text) == "localhost" {
		return false
	}
	return cue.OfKey(text) != cue.Host && !s.isUsedInCode(name) && !s.has(name.end, "://") && s.add(ruleHostname, name.start, name.end)
}
