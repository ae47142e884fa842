package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/cue"
)

// A command is a program that takes a secret or a login under a short flag.
// Names and flags are lists with spaces between. Long flags, such as --password,
// are cues for every program.
type command struct {
	names string
	// after is a word that must come first, such as "login".
	after string
	// password and user are flags whose argument follows or is attached.
	password, user string
	// attached is a flag that takes a password only with no space between.
	attached string
	// both are flags whose argument is "user:password".
	both string
	// cookie is a flag whose argument is a list of cookies.
	cookie string
	// remote says that an argument "user@host" is a login.
	remote bool
}

var commands = []command{
	{names: "curl", both: "-u -U --user --proxy-user", cookie: "-b"},
	{names: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb", attached: "-p", user: "-u"},
	{names: "psql", user: "-U"},
	{names: "sshpass", password: "-p"},
	{names: "ssh", user: "-l", remote: true},
	{names: "scp sftp rsync mosh", remote: true},
	{names: "keygen", password: "-N -P"},
	{names: "redis valkey", after: "-cli", password: "-a"},
	{names: "docker podman helm az oc cf skopeo", after: "login", password: "-p", user: "-u"},
	{names: "mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher", password: "-p", user: "-u"},
	{names: "sqlcmd bcp osql ipmitool", password: "-P", user: "-U"},
	{names: "mosquitto", password: "-P", user: "-u"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", password: "-w"},
	{names: "smbclient rpcclient", both: "-U"},
	{names: "lftp", both: "-u"},
	{names: "zip unzip", password: "-P"},
	{names: "unrar rar", attached: "-p"},
	{names: "openssl", password: "-pass -passin -passout -password"},
	{names: "useradd usermod", password: "-p"},
	{names: "gh", after: "secret", password: "--body -b"},
	{names: "keyvault", after: "secret", password: "--value"},
	{names: "psexec", password: "-p", user: "-u"},
	{names: "sudo", user: "-u"},
}

func (c *command) is(name []byte) bool {
	for own := range strings.FieldsSeq(c.names) {
		if own == string(name) {
			return true
		}
	}
	return false
}

// command reads the arguments of the program whose name is at w.
func (s *search) command(w extent) {
	at := s.skipTo(w.end, w.end+8, handleByte)
	if s.at(at) != ' ' || oneOf(s.at(w.start-1), "._=") || !bytes.ContainsAny(s.text[at:s.lineEnd(at, reach)], `-@\`) {
		return
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.is(s.of(w)) })
	if i < 0 {
		return
	}
	c, name := &commands[i], s.text[w.start:at]
	ready := c.after == "" || s.has(w.end, c.after)
	for limit := at + 8*reach; at < limit; {
		arg := s.argument(at)
		text := s.of(arg)
		if len(text) == 0 || oneOf(text[0], "|;&") || bytes.Equal(text, name) {
			return
		}
		at = arg.end
		if !ready {
			ready = string(text) == c.after
			continue
		}
		if s.option(c, arg) && (c.names == "sshpass" || c.names == "sudo") || text[0] != '-' && c.names == "sudo" || s.at(at-1) == ';' {
			return // what follows is another command
		}
	}
}

// argument returns the next word of a command line from i on, with its quotes.
func (s *search) argument(i int) extent {
	if i = s.skip(i, blank); s.at(i) == '\\' && s.nextLine(i+1) > 0 {
		i = s.skip(s.nextLine(i+1), blank)
	}
	end := i
	for limit := i + 2*reach; end < limit && visible.Has(s.at(end)); end++ {
		if quoteMark.Has(s.text[end]) {
			if closing := s.find(end+1, s.lineEnd(end, reach)-end-1, string(s.text[end:end+1])); closing > 0 {
				end = closing
			}
		}
	}
	return extent{i, end}
}

// option reads the value of the argument if it is one of c's flags, and reports whether it is.
func (s *search) option(c *command, arg extent) bool {
	text := s.of(arg)
	if at := bytes.IndexByte(text, '@'); c.remote && at > 0 && all(text[:at], usernameByte) && string(text[:at]) != "git" {
		s.username(value{extent: extent{arg.start, arg.start + at}, sure: true}, ruleLogin)
	}
	if text[0] != '-' {
		return false
	}
	if v, ok := s.optionValue(arg, c.password); ok {
		if s.has(v.start, "pass:") {
			v.start += len("pass:")
		} else if s.has(v.start, "env:") || s.has(v.start, "file:") || s.has(v.start, "stdin") {
			return true
		}
		s.secret(cue.Password, v)
	} else if v, ok := s.optionValue(arg, c.attached); ok && v.start <= arg.end {
		s.secret(cue.Password, v)
	} else if v, ok := s.optionValue(arg, c.user); ok {
		v.sure = false
		s.username(v, ruleUsername)
	} else if v, ok := s.optionValue(arg, c.both); ok {
		s.userAndPassword(v)
	} else if v, ok := s.optionValue(arg, c.cookie); ok {
		v.sure = false
		s.cookies(v)
	} else {
		return false
	}
	return true
}

// optionValue returns the value of arg if it is one of the flags.
func (s *search) optionValue(arg extent, flags string) (value, bool) {
	text := s.of(arg)
	for flag := range strings.FieldsSeq(flags) {
		if !bytes.HasPrefix(text, []byte(flag)) {
			continue
		}
		at := arg.start + len(flag)
		switch {
		case at == arg.end:
			if at = s.argument(at).start; s.at(at) == '-' {
				continue
			}
		case s.at(at) == '=':
			at++
		case len(flag) > 2:
			continue
		}
		v := s.valueAt(value{lead: arg.start, argument: true, sure: true}, at)
		return v, v.start < v.end
	}
	return value{}, false
}

// userAndPassword reads "user:password", or the same with % or a comma between.
func (s *search) userAndPassword(v value) {
	if !v.closed {
		v.end = s.secretEnd(v, v.end)
	}
	text := s.of(v.extent)
	from := 0
	if bytes.HasPrefix(text, []byte("<<")) || bytes.HasPrefix(text, []byte("${")) {
		from = max(bytes.IndexAny(text, ">}"), 0)
	}
	split := bytes.IndexByte(text[from:], ':')
	if split < 0 {
		split = bytes.IndexAny(text[from:], "%,")
	}
	user := v
	if split >= 0 {
		user.end = v.start + from + split
		if v.start = user.end + 1; v.start < v.end {
			v.closed = true
			s.secret(cue.Password, v)
		}
	}
	if name := s.of(user.extent); len(name) >= 20 && isRandom(name) && all(name, opaqueByte) {
		s.add(ruleCuedToken, user.start, user.end)
	} else if len(name) > 0 && !startsWithStandIn(name) {
		s.username(user, ruleUsername)
	}
}

// archivePassword reads 7-Zip's "-pPASSWORD", given the place of its p. The sieve cannot see a name that starts with a digit.
func (s *search) archivePassword(i int) bool {
	line := s.lineStart(i, reach)
	name := s.find(line, i-line, "7z")
	if name < 0 || keyByte.Has(s.at(name-1)) || bytes.ContainsAny(s.text[name:i], "|;&") || s.at(i-2) != ' ' {
		return false
	}
	return s.readValue(cue.Password, s.valueAt(value{lead: i, argument: true, sure: true}, i+1))
}
