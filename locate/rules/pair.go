package rules

import (
	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// Logins and their passwords that only a file's or a protocol's form marks.

// routerLogin reads "username alice privilege 15 password 7 x".
func (s *search) routerLogin(v value) bool {
	at := max(s.find(v.start, v.end-v.start, " password "), s.find(v.start, v.end-v.start, " secret "))
	password := v
	password.start = s.skip(at+1, letter) + 1
	between := s.skip(v.start, visible)
	return at > 0 && s.startsLine(v.lead) && (at == between || s.has(between, " privilege ")) &&
		s.lastWordPassword(password) && s.loginName(v)
}

// ftpPassword reads the "PASS x" of FTP and POP. Test runners write so too, but after no "USER".
func (s *search) ftpPassword(v value) bool {
	if text := s.of(v.extent); string(v.key) != "PASS" || isPath(text) || s.has(v.start, "test") {
		return false
	}
	from := max(v.lead-2*reach, 0)
	user := lastIndex(s.text[from:v.lead], "USER ")
	if user < 0 && !s.follows(v.lead, "command: ") && !s.follows(v.lead, "---> ") || !s.lastWordPassword(v) {
		return false
	}
	if start := from + user + len("USER "); user >= 0 {
		s.loginName(value{extent: extent{start, s.lineEnd(start, reach)}, lead: start})
	}
	return true
}

// pgpass reads a line "host:port:database:user:password", given the colon after its port.
func (s *search) pgpass(i int) {
	if !s.follows(i, ":*") && !s.has(i-5, ":543") && !s.follows(i, ":6432") && !s.follows(i, ":6543") {
		return
	}
	host := s.back(s.back(i, pgpassByte)-1, pgpassByte)
	user := s.skip(i+1, pgpassByte) + 1
	password := s.skip(user, pgpassByte) + 1
	end := s.skip(password, visible)
	if s.at(user-1) != ':' || s.at(password-1) != ':' || user == i+2 || digit.Has(s.at(i+1)) || password == user+1 ||
		visible.Has(s.at(host-1)) && !quoteMark.Has(s.at(host-1)) {
		return
	}
	if quote := s.at(host - 1); quoteMark.Has(quote) && s.at(end-1) == quote {
		end--
	} else if !s.endsLine(end) {
		return
	}
	s.loginName(value{extent: extent{user, password - 1}, lead: host})
	s.readValue(cue.Password, value{extent: extent{password, end}, lead: host, closed: true, sure: true})
}

var pgpassByte = scan.NewSet(alnums + "_-.*")

// jdbcLogin reads the last two arguments of getConnection(url, "alice", "x").
func (s *search) jdbcLogin(v value) bool {
	user := s.find(v.start, v.end-v.start, ",")
	if user < 0 {
		return false
	}
	password := s.find(user+1, v.end-user, ",")
	if password < 0 {
		return false
	}
	v.code = true
	s.announce(cue.Username, v, user+1)
	s.announce(cue.Password, v, password+1)
	return true
}
