package rules

import (
	"strings"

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
	{"^user * from ", (*search).loginFromAddress},
	{" of ^user *", (*search).sessionOwner},
	{"failed ^login (*", (*search).nextQuotedLogin},
	{"^usermod[*]: add '", (*search).nextQuotedLogin},
	{"[*] ok ^login: ", (*search).loginName},
	{"[*] fail ^login: ", (*search).loginName},
	{"^net user * ", (*search).netUser},
	{",^ou=*", (*search).directoryName},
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
	{"^hostbased for * from ", (*search).loginName},
	{"^login for *", (*search).loggedLogin},
	{"^login attempt for *", (*search).loggedLogin},
	{"^login successful for *", (*search).loggedLogin},
	{"^login succeeded for *", (*search).loggedLogin},
	{"^password attempt for *", (*search).loggedLogin},
	{"^password expiry for *", (*search).loggedLogin},
	{"auth ^succeeded for *", (*search).loggedLogin},
	{"^authentication succeeded for *", (*search).loggedLogin},
	{" * ^logged in", (*search).subjectLogin},
	{" * ^logged out", (*search).subjectLogin},
	{"^account * locked", (*search).loggedLogin},
	{"^login ok: [*", (*search).likelyLogin},
	{"^login incorrect: [*", (*search).likelyLogin},
	{"ftp ^login from *", (*search).ftpLogin},
	{"^login on *", (*search).terminalLogin},
	{"failed ^login * from ", (*search).terminalLogin},
	{"^user * (login ", (*search).loginName},
	{"^user@host: *", (*search).loginName},
	{"from ^console by *", (*search).likelyLogin},
	{"^fatal:  role \"*", (*search).loginName},
	{"(^set_id=*", (*search).loginName},
	{"^pickup[*]: ", (*search).localMailbox},
	{"^pkexec[*]: ", (*search).sudoUser},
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
	{"^su for * by ", (*search).suFor},
	{"failed ^su (to *) ", (*search).suTarget},
	{"'^su *' failed for ", (*search).suFor},
	{"^su - *", (*search).likelyLogin},
	{"^su[*]: + ", (*search).suPair},
	{"^su[*]: - ", (*search).suPair},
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

	// Listings of files and of sessions.
	{"-^rw*", (*search).fileOwner},
	{"-^rwx*", (*search).fileOwner},
	{"-^rwxr*", (*search).fileOwner},
	{"-^rwxrwxr*", (*search).fileOwner},
	{"^drwx*", (*search).fileOwner},
	{"^drwxr*", (*search).fileOwner},
	{"^drwxrwxr*", (*search).fileOwner},
	{"  ^pts/*", (*search).terminalOwner},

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
	{"?^code=*", (*search).oauthCode},
	{"&^code=*", (*search).oauthCode},
	{"convertto-^securestring *", (*search).quotedPassword},
	{"--from-^literal=*", (*search).kubernetesLiteral},
	{"^sqlplus */", (*search).oracleLogin},
	{"oracle:^thin:*/", (*search).oracleLogin},
	{"--password-^stdin*", (*search).pipedPassword},
	{" ^chpasswd*", (*search).pipedPassword},
	{"| ^sudo -s *", (*search).pipedPassword},
	{"^pass is *", (*search).statedPassword},
	{"^pass *", (*search).ftpPassword},
	{"^username *", (*search).routerLogin},
	{"^getconnection(*", (*search).jdbcLogin},
	{"^storepassword *", (*search).quotedPassword},
	{"^keypassword *", (*search).quotedPassword},
	{":_^authtoken *", (*search).lastWordPassword},
	{"^clave es *", (*search).statedPassword},
	{"^rootpw *", (*search).lastWordPassword},
	{"^bindpw *", (*search).lastWordPassword},
	{"^rocommunity *", (*search).lastWordPassword},
	{"^rwcommunity *", (*search).lastWordPassword},
	{"^auth_pass *", (*search).lastWordPassword},
	{"add-^authtoken *", (*search).lastWordPassword},
	{"stats ^auth *", (*search).joinedLogin},
	{"^auth *", (*search).redisLogin},
	{" ^login *", (*search).imapLogin},
	{"vault ^login *", (*search).strongArgument},
	{"--type ^securestring*", (*search).secureParameter},
	{"^rabbitmqctl add_user *", (*search).userThenPassword},
	{"^rabbitmqctl change_password *", (*search).userThenPassword},
	{"^mysqli(*", (*search).jdbcLogin},
	{"^mysqli_connect(*", (*search).jdbcLogin},
	{"new ^pdo(*", (*search).jdbcLogin},
	{"^bcrypt.hash(*", (*search).quotedPassword},
	{"^password').type(*", (*search).quotedPassword},
	{"^creds are *", (*search).loginPair},
	{"^credentials are *", (*search).loginPair},
	{"/reset-^password/*", (*search).linkToken},
	{"/^password-reset/*", (*search).linkToken},
	{"/^password/reset/*", (*search).linkToken},
	{"^key (*)=(", (*search).violatedKey},
	{"user-^secrets set *", (*search).namedSecret},
	{"my ^social is *", (*search).statedID},
	{"my ^login is *", (*search).statedLogin},
	{"your ^code is *", (*search).statedCode},
	{"confirmation ^code is *", (*search).statedCode},
	{"ihr ^code lautet *", (*search).statedCode},
	{"dein ^code lautet *", (*search).statedCode},
	{"votre ^code est *", (*search).statedCode},
	{"^tu código es *", (*search).statedCode},
	{"^su código es *", (*search).statedCode},
	{"^seu código é *", (*search).statedCode},
	{"tuo ^codice è *", (*search).statedCode},
	{"je ^code is *", (*search).statedCode},
	{"uw ^code is *", (*search).statedCode},
	{"^code *", (*search).oneTimeCode},
	{"^code: *", (*search).oneTimeCode},
	{"^enter * to ", (*search).oneTimeCode},
	{"content-^disposition: form-data; name=\"*", (*search).formField},
	{"^variable \"*", (*search).terraformDefault},
	{"^htpasswd -*", (*search).htpasswd},

	{"encoding: ^quoted-printable*", (*search).quotedPrintable},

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
		start = s.back(at, usernameByte)
		if !s.has(at, p.after) || !s.follows(s.back(start, spaceByte), strings.TrimRight(p.before, " ")) {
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
