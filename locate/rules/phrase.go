package rules

import (
	"bytes"
	"strings"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// A phraseRow is a fixed text around a value, as some program writes it. The
// pattern is in lower case; ^word marks the word that the sweep looks for, and *
// the value.
type phraseRow struct {
	pattern string
	read    func(s *search, v value) bool
}

var phraseTable = []phraseRow{
	// sshd, PAM, sudo, su, cron and their kin.
	{"^invalid user * from", (*search).loginName},
	{"^invalid user * [", (*search).loginName},
	{"^invalid user *", (*search).loginBeforeAddress},
	{"^illegal user * from", (*search).loginName},
	{"^authenticating user * ", (*search).loginBeforeAddress},
	{"from ^user * ", (*search).loginBeforeAddress},
	{"by ^user * ", (*search).loginBeforeAddress},
	{"opened for ^user *", (*search).loginName},
	{"closed for ^user *", (*search).loginName},
	{"^password for * from ", (*search).loginName},
	{"] ^password for *:", (*search).loginName},
	{"^publickey for * from ", (*search).loginName},
	{"^none for * from ", (*search).loginName},
	{"-^interactive/pam for * from ", (*search).loginName},
	{"-^interactive for * from ", (*search).loginName},
	{"with-^mic for * from ", (*search).loginName},
	{"attempts ^exceeded for * from ", (*search).loginName},
	{"^authentication failures for *", (*search).likelyLogin},
	{"^authentication failure for *", (*search).likelyLogin},
	{"^login for *", (*search).loggedLogin},
	{"^login failed for *", (*search).loggedLogin},
	{"^authentication failed for *", (*search).loggedLogin},
	{"^password changed for *", (*search).loggedLogin},
	{"^logged in as *", (*search).likelyLogin},
	{"^signed in as *", (*search).likelyLogin},
	{"^authenticated as *", (*search).likelyLogin},
	{" by *(^uid=", (*search).likelyLogin},
	{"new ^user: name=*", (*search).loginName},
	{"^sudo: * : ", (*search).loginName},
	{"^sudo[*]: ", (*search).sudoUser},
	{"^su for * by ", (*search).loginName},
	{"^su: (to *) ", (*search).suTarget},
	{"^su[*]: (to ", (*search).suTarget},
	{"(*) ^cmd (", (*search).loginName},
	{"(*) ^reload (", (*search).loginName},
	{"(*) begin ^edit (", (*search).loginName},
	{"(*) end ^edit (", (*search).loginName},
	{"^imap(*)", (*search).likelyLogin},
	{"^pop3(*)", (*search).likelyLogin},
	{"^slice of *", (*search).loggedLogin},
	{"^ctladdr=*", (*search).likelyLogin},
	{"^sendmail[*]: ", (*search).localMailbox},
	{"sm-^mta[*]: ", (*search).localMailbox},
	{"^acct=\"*\"", (*search).loginName},
	{"^uid=*", (*search).idName},
	{"^acls to: *", (*search).loginList},
	{"^permissions: set(*", (*search).loginList},
	{"^leaserenewer:*@", (*search).loginName},

	// Home folders, and people's pages.
	{"/^home/*", (*search).homeName},
	{"/^users/*", (*search).homeName},
	{`\^users\*`, (*search).homeName},
	{`\documents and ^settings\*`, (*search).homeName},
	{"/^user/*/", (*search).homeName},
	{"/^usercache/*/", (*search).loginName},
	{"-yarn/^staging/*/", (*search).loginName},
	{"/var/^mail/*", (*search).likelyLogin},
	{"/spool/^mail/*", (*search).likelyLogin},
	{"/^crontabs/*", (*search).likelyLogin},
	{"arn:aws:^iam::*", (*search).awsUser},
	{"arn:aws:^sts::*", (*search).awsUser},
	{"^linkedin.com/in/*", (*search).loginName},
	{"^github.com/*", (*search).profileName},
	{"^gitlab.com/*", (*search).profileName},
	{"^twitter.com/*", (*search).pageName},
	{"^facebook.com/*", (*search).pageName},
	{"^instagram.com/*", (*search).pageName},
	{"^tiktok.com/@*", (*search).loginName},
	{"^youtube.com/@*", (*search).loginName},
	{"^medium.com/@*", (*search).loginName},
	{"^threads.net/@*", (*search).loginName},
	{"^reddit.com/u/*", (*search).loginName},
	{"^reddit.com/user/*", (*search).loginName},
	{"^bsky.app/profile/*", (*search).loginName},
	{"^twitch.tv/*", (*search).pageName},
	{"^paypal.me/*", (*search).loginName},

	// Secrets.
	{"^bearer *", (*search).credential},
	{"^basic *", (*search).basicCredential},
	{"^identified by *", (*search).sqlPassword},
	{"_^password by *", (*search).sqlPassword},
	{"^login * password ", (*search).netrc},
	{"^requirepass *", (*search).lastWordPassword},
	{"^masterauth *", (*search).lastWordPassword},
	{"^enable secret *", (*search).lastWordPassword},
	{"^enable password *", (*search).lastWordPassword},
	{"snmp-server ^community *", (*search).sqlPassword},

	// People.
	{"my ^name is *", (*search).introduced},
	{"mein ^name ist *", (*search).introduced},
	{"m'^appelle *", (*search).introduced},
	{"me ^llamo *", (*search).introduced},
	{"mi ^nombre es *", (*search).introduced},
	{"meu ^nome é *", (*search).introduced},
	{"mi ^chiamo *", (*search).introduced},
	{"mijn ^naam is *", (*search).introduced},
}

// A phrase is a phraseRow taken apart.
type phrase struct {
	*phraseRow
	word, before, after string
	// offset is the word's place in before or, if it is late, in after.
	offset int
	late   bool
	// probe is the first eight bytes of the word's part, and mask covers those that it has.
	probe, mask uint64
}

func (r *phraseRow) compile() phrase {
	p := phrase{phraseRow: r}
	p.before, p.after, _ = strings.Cut(r.pattern, "*")
	part := &p.before
	if p.late = strings.Contains(p.after, "^"); p.late {
		part = &p.after
	}
	left, right, _ := strings.Cut(*part, "^")
	*part, p.offset = left+right, len(left)
	p.word = right[:len(right)-len(strings.TrimLeft(right, scan.Lower))]
	p.mask = ^(^uint64(0) << (8 * len(*part)))
	p.probe = (head([]byte(*part)) | caseBits) & p.mask
	return p
}

// phrase reads the value of p, if the word at w is p's and the rest fits.
func (s *search) phrase(p *phrase, w extent) bool {
	at := w.start - p.offset
	if at < 0 || (head(s.text[at:])|caseBits)&p.mask != p.probe {
		return false
	}
	var start int
	if p.late {
		if start = s.back(at, usernameByte); !s.has(at, p.after) || !s.follows(s.back(start, spaceByte), strings.TrimRight(p.before, " ")) {
			return false
		}
	} else {
		if !s.has(at, p.before) {
			return false
		}
		if start = at + len(p.before); s.at(start-1) == ' ' {
			start = s.skip(start, spaceByte)
		}
		if p.after != "" && !s.has(s.skipWord(start, start+64, loginByte), p.after) {
			return false
		}
	}
	return p.read(s, value{extent: extent{start, s.lineEnd(start, reach)}, key: s.of(w), lead: at})
}

var loginByte = scan.NewSet(alnums + `._-\!$%+`)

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
	name := s.trim(extent{v.start, s.skipWord(v.start, v.end, usernameByte)}, usernameEdge)
	text := s.of(name)
	if count(text, wordByte) < 2 || (isOrdinary(text) || cue.OfKey(text) != cue.None) && !(is(text, account) && !is(text, common)) || isPath(text) {
		return false
	}
	return s.loginName(v)
}

// loggedLogin is likelyLogin for a phrase that prose has too.
func (s *search) loggedLogin(v value) bool { return s.isLogLine(v.start) && s.likelyLogin(v) }

// sudoUser reads the name in "sudo[812]: alice : TTY=pts/0".
func (s *search) sudoUser(v value) bool {
	v.start = s.skip(s.skip(v.start, digit)+len("]:"), spaceByte)
	return s.has(s.skip(v.start, loginByte), " : ") && s.loginName(v)
}

// localMailbox reads the name in "sendmail[812]: jA9J1UvC: from=alice, size=".
func (s *search) localMailbox(v value) bool {
	key := s.wordAfter(s.skip(s.skip(v.start, digit)+len("]: "), visible))
	v.start = key.end + 1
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
	web := s.follows(path, "http:") || s.follows(path, "https:") || is(s.of(s.wordBefore(path)), httpMethod) || s.has(path, "/api") || s.has(path, "/v1")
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

// credential reads what follows "Bearer" with no header's name before it.
func (s *search) credential(v value) bool {
	v.end = s.secretEnd(v, s.lineEnd(v.start, 64*reach))
	text := s.of(v.extent)
	if v.start < s.read.secret || len(text) < 8 || isStandIn(text) || !all(text, credentialByte) || count(text, digit) == 0 && !isRandom(text) {
		return false
	}
	return s.add(ruleAuthorization, v.start, v.end)
}

var credentialByte = scan.NewSet(alnums + "+/=_-.~%|:")

// basicCredential reads base64 of "user:password".
func (s *search) basicCredential(v value) bool {
	end := s.skip(v.start, base64Byte)
	if end-v.start < 8 {
		return false
	}
	var buf [reach]byte
	plain := decodeBase64(buf[:0], s.text[v.start:end])
	return all(plain, printable) && bytes.IndexByte(plain, ':') > 0 && s.add(ruleAuthorization, v.start, s.skip(end, padding))
}

// sqlPassword reads the password in "IDENTIFIED BY 'x'", with or without quotes.
func (s *search) sqlPassword(v value) bool {
	v = s.valueAt(v, v.start)
	v.sure = count(v.key, lower) == 0 || s.at(v.start-1) == '\'' && s.at(v.end+1) == ';' || s.follows(v.lead+len("snmp"), "snmp")
	return (v.sure && !is(s.of(s.wordAfter(v.start)), keyword) && !s.has(v.start, "password ") || v.closed && isStrong(s.of(v.extent)) && s.at(v.start-1) == '\'') && s.secret(cue.Password, v)
}

// netrc reads both values in "login alice password x".
func (s *search) netrc(v value) bool {
	password := v
	password.start = s.skip(v.start, visible) + len(" password ")
	return s.find(s.lineStart(v.lead, reach), s.indentation(v.lead), "machine ") >= 0 && s.loginName(v) && s.lastWordPassword(password)
}

// lastWordPassword reads the last word of a line of configuration.
func (s *search) lastWordPassword(v value) bool {
	if digit.Has(s.at(v.start)) && s.at(v.start+1) == ' ' { // the kind of hash
		v.start += 2
	}
	v = s.valueAt(v, v.start)
	v.sure, v.argument = true, true
	return (v.closed || s.endsLine(s.skip(v.start, visible))) && s.secret(cue.Password, v)
}

// introduced reads the name in "my name is Ada".
func (s *search) introduced(v value) bool {
	e, words := s.name(v, false)
	if words == 0 {
		e = s.wordAfter(v.start)
	}
	return e.end > e.start && capitalised(s.of(e)) && !is(s.of(e), title) && s.at(e.end) != '*' && s.add(ruleName, e.start, e.end)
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
