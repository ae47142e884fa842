package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// The readers of the logins in phraseTable.

// loginName reads a name that can be nothing but a login, whatever it is.
func (s *search) loginName(v value) bool {
	v.sure = true
	if s.at(v.start) == '<' || s.at(v.start) == '[' {
		return true // a placeholder, or nothing
	}
	if end := s.skipWord(v.start, v.end, loginByte); s.has(end, " from ") && !isStandIn(s.text[v.start:end]) {
		return s.add(ruleLogUser, v.start, end)
	}
	v.start += toInt(quoteMark.Has(s.at(v.start)))
	return s.username(v, ruleLogUser)
}

// loginBeforeAddress reads the name in sshd's "user alice 10.1.2.3 port 22".
func (s *search) loginBeforeAddress(v value) bool {
	next := s.skip(v.start, visible) + 1
	return s.has(s.skip(next, visible), " port ") && s.loginName(v)
}

// likelyLogin reads a login where an ordinary word may stand too.
func (s *search) likelyLogin(v value) bool {
	v = s.valueAt(v, v.start)
	text := s.of(s.loginAt(v.start, v.end))
	if !isAccount(text) && (count(text, wordByte) < 2 || isOrdinary(text) || cue.OfKey(text) != cue.None || isPath(text)) {
		return false
	}
	return s.loginName(v)
}

// loggedLogin is likelyLogin for a phrase that prose has too.
func (s *search) loggedLogin(v value) bool { return s.isLogLine(v.start) && s.likelyLogin(v) }

// sudoUser reads the name in "sudo[812]: alice : TTY=pts/0".
func (s *search) sudoUser(v value) bool {
	v.start = s.skip(s.skip(v.start, digit)+len("]:"), spaceByte)
	end := s.skip(v.start, loginByte)
	return (s.has(end, " : ") || s.has(end, ": executing ")) && s.loginName(v)
}

// localMailbox reads the name in "sendmail[812]: jA9J1UvC: from=alice, size=".
func (s *search) localMailbox(v value) bool {
	key := s.wordAfter(s.skip(s.skip(v.start, digit)+len("]: "), visible))
	if s.has(key.start, "uid=") {
		key = s.wordAfter(s.skip(key.end, visible))
	}
	v.start = key.end + 1 + toInt(s.at(key.end+1) == '<' && lower.Has(s.at(key.end+2)))
	return (s.has(key.start, "from=") || s.has(key.start, "to=")) && s.likelyLogin(v)
}

// suTarget reads both names in "(to root) alice on pts/0".
func (s *search) suTarget(v value) bool {
	if s.at(v.start-1) == '[' {
		v.start = s.skip(v.start, digit) + len("]: (to ")
	}
	by := v
	by.start = s.skip(v.start, usernameByte) + len(") ")
	return s.has(s.skip(by.start, usernameByte), " on ") && s.loginName(v) && s.loginName(by)
}

// suFor reads both names in "su for root by alice" and "'su root' failed for alice".
func (s *search) suFor(v value) bool {
	by := v
	if by.start = s.skip(v.start, visible) + len(" by "); !s.follows(by.start, " by ") {
		by.start += len(" failed for ") - len(" by ")
	}
	s.loginName(v)
	return s.loginName(by)
}

// suPair reads both names in "su[812]: + /dev/pts/0 alice:root".
func (s *search) suPair(v value) bool {
	v.start = s.skip(s.skip(v.start, digit)+len("]: + "), visible) + 1
	to := v
	to.start = s.skip(v.start, usernameByte) + 1
	return s.at(to.start-1) == ':' && s.loginName(v) && s.loginName(to)
}

// ftpLogin reads the name in "FTP LOGIN FROM gate [10.1.2.3], alice".
func (s *search) ftpLogin(v value) bool {
	v.start = s.find(v.start, v.end-v.start, "], ") + len("], ")
	return v.start > v.lead && s.likelyLogin(v)
}

// terminalLogin reads the name in "LOGIN ON tty1 BY alice" and "FAILED LOGIN 1 FROM tty1 FOR alice".
func (s *search) terminalLogin(v value) bool {
	for _, link := range [...]string{" BY ", " FOR "} {
		if at := s.find(v.start, v.end-v.start, link); at > 0 {
			v.start = at + len(link)
			return s.likelyLogin(v)
		}
	}
	return false
}

// subjectLogin reads the name in "INFO alice logged in", with which a log's message starts.
func (s *search) subjectLogin(v value) bool {
	starts := is(s.of(s.wordBefore(v.start)), logWord) || oneOf(s.at(v.start-2), ":]-")
	return starts && lower.Has(s.at(v.start)) && s.loggedLogin(v)
}

// idName reads the name in "uid=1000(alice)".
func (s *search) idName(v value) bool {
	open := s.skip(v.start, digit)
	v.start = open + 1
	return s.at(open) == '(' && s.at(s.skip(v.start, usernameByte)) == ')' && s.loginName(v)
}

// loginList reads logins with commas between them.
func (s *search) loginList(v value) bool {
	for s.loginName(v) {
		end := s.skipTo(v.start, v.end, usernameByte)
		if s.at(end) != ',' {
			return true
		}
		v.start = s.skipTo(end+1, v.end, spaceByte)
	}
	return false
}

// homeName reads the name of a home folder, unless the path is a web site's.
func (s *search) homeName(v value) bool {
	end := s.skipWord(v.start, v.end, usernameByte)
	name := s.of(s.trim(extent{v.start, end}, usernameEdge))
	path := s.back(v.lead, pathByte)
	web := s.follows(path, "http:") || s.follows(path, "https:") || is(s.of(s.wordBefore(path)), httpMethod) ||
		s.has(path, "/api") || s.has(path, "/v1")
	if s.at(v.start-1) == '/' {
		// Only macOS writes "Users", and only Hadoop starts a path with "user".
		switch string(v.key) {
		case "home":
			web = web || path < v.lead && s.at(path) != '/' && !s.has(path, "./")
		case "Users":
		case "user":
			web = web || path < v.lead && !s.follows(path, "hdfs:") || is(name, common)
		default:
			web = web || s.at(v.lead-1) != ':' && !s.follows(v.lead, "/c")
		}
	}
	if web || count(name, wordByte) < 2 || is(name, sharedFolder) || isPath(name) || s.at(v.start) == '.' {
		return false
	}
	// Windows allows a whole name with spaces in it.
	for last := end; s.at(last) == ' ' && capitalised(s.ahead(last+1, 4)) && last < end+40; {
		if last = s.skipWord(last+1, v.end, usernameByte); s.at(last) == s.at(v.start-1) {
			return s.add(ruleHomeFolder, v.start, last)
		}
	}
	v.sure = true
	return s.username(v, ruleHomeFolder)
}

var pathByte = scan.NewSet(alnums + "._-/~")

// awsUser reads the name in "arn:aws:iam::123456789012:user/alice".
func (s *search) awsUser(v value) bool {
	at := s.skip(v.start, digit)
	v.start = s.back(s.skip(at+1, pathByte), usernameByte)
	return (s.has(at, ":user/") || s.has(at, ":assumed-role/") && !s.has(v.start, "i-")) && s.loginName(v)
}

// pageName reads the name in the URL of someone's page.
func (s *search) pageName(v value) bool {
	name := s.of(s.trim(extent{v.start, s.skip(v.start, usernameByte)}, usernameEdge))
	if len(name) < 2 || is(name, common|sitePage) || isPath(name) || s.follows(v.lead, "api.") || s.follows(v.lead, "developer.") {
		return false
	}
	v.sure = true
	return s.username(v, ruleProfile)
}

// profileName is pageName for sites where a longer path names a project and not its owner.
func (s *search) profileName(v value) bool {
	end := s.skip(v.start, usernameByte)
	return (s.at(end) != '/' || !visible.Has(s.at(end+1))) && s.pageName(v)
}

// accessLogUser reads the user in `10.1.2.3 - alice [10/Oct/2026:13:55:36 +0000]`, given the first colon of the time.
func (s *search) accessLogUser(colon int) {
	open := colon - len("[10/Oct/2026")
	if s.at(open) != '[' || s.at(open+3) != '/' || s.at(open-1) != ' ' {
		return
	}
	start := s.back(open-1, visible)
	if ident := s.back(start-1, visible); s.at(start-1) == ' ' && s.at(ident) == '-' && ident == start-2 && s.at(start) != '-' {
		s.loginName(value{extent: extent{start, open - 1}, lead: start})
	}
}

// loginFromAddress reads the name in "User alice from 10.1.2.3".
func (s *search) loginFromAddress(v value) bool {
	from := s.skip(v.start, loginByte) + len(" from ")
	_, _, numeric := s.octets(from, '.')
	return numeric && s.likelyLogin(v)
}

// sessionOwner reads the name in "New session 4 of user alice".
func (s *search) sessionOwner(v value) bool {
	return s.follows(s.back(v.lead, alnum), "session ") && s.loginName(v)
}

// nextQuotedLogin reads the first quoted name in the rest of the line that is no device's path.
func (s *search) nextQuotedLogin(v value) bool {
	for at := s.find(v.start, v.end-v.start, " '"); at > 0; at = s.find(at+1, max(v.end-at-1, 0), " '") {
		if v.start = at + len(" '"); s.at(v.start) != '/' {
			return s.loginName(v)
		}
	}
	return false
}

// directoryName reads the name in "cn=Ada Lovelace,ou=people".
func (s *search) directoryName(v value) bool {
	line := s.lineStart(v.lead, 64)
	start := line + bytes.LastIndexByte(s.text[line:v.lead], '=') + 1
	if unit := cue.OfKey(s.of(s.wordAfter(v.start))); !s.follows(start, "cn=") || unit != cue.Role && unit != cue.Username {
		return false
	}
	v.extent, v.closed = extent{start, v.lead}, true
	return s.readValue(cue.Username, v)
}

// tilde reads the name in "~alice/", given its tilde.
func (s *search) tilde(i int) {
	end := s.skip(i+1, usernameByte)
	if lower.Has(s.at(i+1)) && oneOf(s.at(i-1), "/ =:\"\n\x00") && end-i > 3 && (s.at(end) == '/' || s.at(i-1) == '/') {
		s.username(value{extent: extent{i + 1, end}, sure: true}, ruleHomeFolder)
	}
}

// passwdEntry reads the login and the name in a line of /etc/passwd, given the colon after the login.
func (s *search) passwdEntry(i int) {
	start := s.back(i, usernameByte)
	group := s.skip(i+len(":x:"), digit) + 1
	gecos := s.skip(group, digit) + 1
	if start == i || s.at(group-1) != ':' || s.at(gecos-1) != ':' || gecos-group < 2 || s.find(gecos, 96, ":/") < 0 {
		return
	}
	s.add(ruleLogUser, start, i)
	end := s.find(gecos, 96, ":")
	if comma := s.find(gecos, end-gecos, ","); comma >= 0 {
		end = comma
	}
	if gecos-group > len("999:") { // lower ids are the system's
		s.fullName(value{extent: extent{gecos, end}, closed: true})
	}
}
