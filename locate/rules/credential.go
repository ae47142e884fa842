package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// The readers of the secrets in phraseTable.

// credential reads what follows "Bearer" with no header's name before it.
func (s *search) credential(v value) bool {
	v.end = s.secretEnd(v, s.lineEnd(v.start, maxHeader))
	text := s.of(v.extent)
	plausible := len(text) >= 8 && all(text, credentialByte) && (count(text, digit) > 0 || isRandom(text))
	return plausible && !isStandIn(text) && s.add(ruleAuthorization, v.start, v.end)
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
	return isText(plain) && bytes.IndexByte(plain, ':') > 0 && s.add(ruleAuthorization, v.start, s.skip(end, padding))
}

// sqlPassword reads the password in "IDENTIFIED BY 'x'". In small letters the words may be prose, so there it needs its quotes.
func (s *search) sqlPassword(v value) bool {
	v = s.valueAt(v, v.start)
	if !v.closed && (is(s.of(s.wordAfter(v.start)), keyword) || s.has(v.start, "password ")) {
		return false
	}
	statement := s.at(v.start-1) == '\'' && (s.at(v.end+1) == ';' || isStrong(s.of(v.extent)))
	v.argument = s.has(v.lead, "snmp")
	v.sure = count(v.key, lower) == 0 || statement || v.argument
	return v.sure && s.secret(cue.Password, v)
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

// oauthCode reads the code in a URL that a login redirects to.
func (s *search) oauthCode(v value) bool {
	v.lead++
	v.end = s.secretEnd(v, v.end)
	return v.end-v.start >= 16 && (isRandom(s.of(v.extent)) || isUUID(s.of(v.extent))) && s.add(ruleCuedToken, v.start, v.end)
}

// quotedPassword reads a password that must be in quotes, perhaps after a flag.
func (s *search) quotedPassword(v value) bool {
	if s.has(v.start, "-string ") {
		v.start += len("-string ")
	}
	v = s.valueAt(v, v.start)
	v.sure = true
	return v.closed && s.secret(cue.Password, v)
}

// formField reads the line that a part of a multipart form has after its headers.
func (s *search) formField(v value) bool {
	name := extent{v.start, s.skip(v.start, keyByte)}
	start := s.nextLine(max(s.nextLine(name.end+1), name.end))
	if start < 0 {
		return false
	}
	return s.readValue(cue.OfKey(s.of(name)), value{extent: extent{start, s.lineEnd(start, maxHeader)}, key: s.of(name), lead: name.start, closed: true})
}

// terraformDefault reads the default in the block of `variable "db_password" {`.
func (s *search) terraformDefault(v value) bool {
	name := extent{v.start, s.skip(v.start, keyByte)}
	at := s.find(name.end, max(s.find(name.end, 2*reach, "}")-name.end, 0), " default ")
	if at < 0 || !s.has(name.end, `" {`) {
		return false
	}
	s.announce(cue.OfKey(s.of(name)), value{key: s.of(name), lead: name.start, code: true}, s.skip(at+len(" default"), blank)+len("="))
	return true
}

// kubernetesLiteral reads the value in "kubectl create secret ... --from-literal=key=value".
func (s *search) kubernetesLiteral(v value) bool {
	line := s.lineStart(v.lead, 4*reach)
	key := s.skip(v.start+toInt(quoteMark.Has(s.at(v.start))), keyByte)
	v.sure, v.argument = true, true
	return s.at(key) == '=' && s.find(line, v.lead-line, "create secret ") >= 0 && s.secret(cue.Password, s.valueAt(v, key+1))
}

// oracleLogin reads "user/password@database".
func (s *search) oracleLogin(v value) bool {
	password := v
	password.start = s.skip(v.start, loginByte) + 1
	password.end = s.skipTo(password.start, v.end, visible)
	if at := bytes.LastIndexByte(s.of(password.extent), '@'); at >= 0 {
		password.end = password.start + at
	}
	password.closed, password.sure = true, true
	s.loginName(v)
	return s.readValue(cue.Password, password)
}

// pipedPassword reads what is echoed into a program that takes a password on its input.
func (s *search) pipedPassword(v value) bool {
	line := s.lineStart(v.lead, reach)
	echo := s.find(line, v.lead-line, "echo ")
	if echo < 0 {
		return false
	}
	arg := s.argument(echo + len("echo "))
	if s.at(arg.start) == '-' {
		arg = s.argument(arg.end)
	}
	if s.at(s.skip(arg.end, blank)) != '|' {
		return false
	}
	v.sure, v.argument, v.lead = true, true, echo
	if v = s.valueAt(v, arg.start); toLower(v.key[0]) == 'c' {
		s.userAndPassword(v)
		return true
	}
	return s.readValue(cue.Password, v)
}

// htpasswd reads the last two arguments of "htpasswd -b FILE USER PASSWORD".
func (s *search) htpasswd(v value) bool {
	flags := s.text[v.start:s.skip(v.start, letter)]
	v.start += len(flags)
	if bytes.IndexByte(flags, 'n') < 0 {
		v.start = s.argument(v.start).end
	}
	return bytes.IndexByte(flags, 'b') >= 0 && s.userThenPassword(v)
}

// netUser reads the arguments of "net user USER PASSWORD /add".
func (s *search) netUser(v value) bool {
	return s.has(s.argument(s.argument(v.start).end).end, " /add") && s.userThenPassword(v)
}

func (s *search) userThenPassword(v value) bool {
	user := s.argument(v.start)
	v.start, v.sure, v.argument = user.start, true, true
	return user.start < v.end && s.loginName(v) && s.readValue(cue.Password, s.valueAt(v, s.argument(user.end).start))
}

// passwordHash adds the hash in crypt's format whose first dollar sign is at i, and the login before it.
func (s *search) passwordHash(i int) {
	method := extent{i + 1, s.skipTo(i+1, i+16, labelByte)}
	if s.at(method.end) != '$' || !is(s.of(method), hashMethod) || alnum.Has(s.at(i-1)) {
		return
	}
	end := s.unwrap(i, s.skip(i, hashByte), sentenceEnd)
	if end-s.back(end, hashDigit) < 20 {
		return
	}
	s.add(rulePasswordHash, i, end)
	if start := s.back(max(i-1, 0), usernameByte); s.at(i-1) == ':' && s.startsLine(start) && cue.OfKey(s.text[start:i]) == cue.None {
		s.add(ruleLogUser, start, i-1)
	}
}

var (
	hashByte  = scan.NewSet(alnums + "./+$=,-")
	hashDigit = scan.NewSet(alnums + "./+=")
)

// secureParameter reads the --value of a command that stores a parameter of the type SecureString.
func (s *search) secureParameter(v value) bool {
	line := s.lineStart(v.lead, reach)
	at := s.find(line, v.end-line, "--value ")
	v.argument, v.sure = true, true
	return at >= 0 && s.readValue(cue.Password, s.valueAt(v, at+len("--value ")))
}

// namedSecret reads the second of the arguments "NAME VALUE".
func (s *search) namedSecret(v value) bool {
	v.argument, v.sure = true, true
	return s.at(v.start) != '-' && s.readValue(cue.Password, s.valueAt(v, s.argument(s.argument(v.start).end).start))
}
