package rules

import "github.com/piighost/piighost/locate"

// A rule is one kind of evidence for one type.
type rule struct {
	name   string
	typ    locate.Type
	source locate.Source
	// yes is a text in which the rule finds what ⟦ and ⟧ enclose, and no one in
	// which it finds nothing. ∙ stands for nothing: it keeps scanners off fake
	// secrets. The tests run both, and many more from testdata.
	yes, no string
}

type ruleID uint8

const (
	ruleToken ruleID = iota
	rulePrivateKey
	ruleBase64
	ruleKubernetes
	rulePassword
	rulePasswordHash
	ruleCuedToken
	ruleURLPassword
	ruleAuthorization
	ruleCookie
	ruleCookieList
	rulePIN
	ruleNationalID
	ruleCuedID
	ruleCard
	ruleCuedCard
	ruleIBAN
	ruleWallet
	ruleAccount
	ruleEmail
	ruleCuedEmail
	rulePhone
	ruleCuedPhone
	ruleIPv4
	ruleIPInHost
	ruleIPv6
	ruleMAC
	ruleUsername
	ruleLogUser
	ruleLogin
	ruleURLUser
	ruleHomeFolder
	ruleProfile
	ruleHandle
	ruleName
	ruleAddress
	rulePostcode
	ruleBirthDate
	ruleURL
	ruleHostname
	ruleOrg
	rulePlace
	ruleDate
	ruleCount
)

const (
	shape = locate.Shape
	cued  = locate.Cued
)

// table lists the rules. The findings of token, national-id, card and wallet
// carry the name of their format, from package ident, instead.
var table = [ruleCount]rule{
	ruleToken:         {"token", locate.Secret, shape, "use ⟦gh∙p_FakebZlhG1yxGWKvw486u1Fls0TYC0SOuGM9⟧ now", "ghp_short"},
	rulePrivateKey:    {"private-key", locate.Secret, shape, "⟦-----BEGIN PRIV∙ATE KEY-----\nVGhpcyBpcyBub3QgYSBrZXksIG9ubHkg⟧", "-----BEGIN PRIV∙ATE KEY----- comes first"},
	ruleBase64:        {"base64", locate.Secret, shape, "blob ⟦cGFzc3dvcmQ9RmFrZTdCaXJjaA==⟧", "blob SGVsbG8sIHdvcmxkLCBoZWxsbw=="},
	ruleKubernetes:    {"kubernetes-secret", locate.Secret, cued, "data:\n  a: ⟦eA==⟧\nkind: Secret", "data:\n  a: eA==\nkind: ConfigMap"},
	rulePassword:      {"password", locate.Secret, cued, "the password is ⟦hunter2⟧.", "a password reset link"},
	rulePasswordHash:  {"password-hash", locate.Secret, shape, "x ⟦$6$Fake$FakeHash0123456789abcdefgh⟧:0", "echo $1$2"},
	ruleCuedToken:     {"cued-token", locate.Secret, cued, "api_key=⟦Fake8d1c44b0⟧", "max_tokens=4096"},
	ruleURLPassword:   {"url-password", locate.Secret, cued, "redis://:⟦Fake4Ivy⟧@cache:6379", "redis://:${PASSWORD}@cache:6379"},
	ruleAuthorization: {"authorization", locate.Secret, cued, "Authorization: Bearer ⟦Fake3Reef6⟧", "the bearer of this note"},
	ruleCookie:        {"cookie", locate.Secret, cued, "Cookie: lang=en; sid=⟦Fake2b7e⟧", "Cookie: lang=en"},
	ruleCookieList:    {"cookie-list", locate.Secret, shape, "accept the cookie ⟦id=Fake2b7e; Path=/⟧.", "accept the cookie policy"},
	rulePIN:           {"pin", locate.Secret, cued, "your PIN is ⟦2076⟧", "pin 13 is high"},
	ruleNationalID:    {"national-id", locate.GovID, shape, "filed as ⟦536-41-8274⟧", "filed as 666-41-8274"},
	ruleCuedID:        {"cued-id", locate.GovID, cued, "passport no. ⟦J75424473⟧", "passport photo"},
	ruleCard:          {"card", locate.Payment, shape, "paid with ⟦4242 4242 4242 4242⟧", "paid with 4242 4242 4242 4243"},
	ruleCuedCard:      {"cued-card", locate.Payment, cued, "card number: ⟦1234-5678-9012-3456⟧", "card 3 of 52"},
	ruleIBAN:          {"iban", locate.Payment, shape, "to ⟦DE16 9991 2345 0048 2133 77⟧", "to DE17 9991 2345 0048 2133 77"},
	ruleWallet:        {"wallet", locate.Payment, shape, "to ⟦bc1qdztdm033znpjxaz9unnfkr572g8tcz5kjcg0u0⟧", "to 1c9e4b7a2d5f48e3a6b1c7d94e2f8a53"},
	ruleAccount:       {"account", locate.Account, cued, "routing number ⟦641100487⟧", "account 2 of 3"},
	ruleEmail:         {"email", locate.Email, shape, "mail ⟦ada@example.com⟧.", "getty@tty3.service"},
	ruleCuedEmail:     {"email", locate.Email, shape, "email: ⟦ada@example⟧", "email: ada"},
	rulePhone:         {"phone", locate.Phone, shape, "ring ⟦+44 20 7946 0527⟧", "09:15:27 +0100"},
	ruleCuedPhone:     {"cued-phone", locate.Phone, cued, "Tel.: ⟦913 368 000⟧", "phone: 2"},
	ruleIPv4:          {"ipv4", locate.IPAddress, shape, "from ⟦203.0.113.87⟧:22", "version 10.4.2.1 on 127.0.0.1"},
	ruleIPInHost:      {"ip-in-host", locate.IPAddress, shape, "host-⟦10-1-2-3⟧.isp.example", "backup-24-10-14-19.tar.gz"},
	ruleIPv6:          {"ipv6", locate.IPAddress, shape, "peer ⟦fd7a:91c3::a0f7⟧", "Feed::add on ::1"},
	ruleMAC:           {"mac", locate.MACAddress, shape, "from ⟦3c:52:82:9e:41:d7⟧", "to ff:ff:ff:ff:ff:ff"},
	ruleUsername:      {"username", locate.Username, cued, "user=⟦alice⟧", "the user interface"},
	ruleLogUser:       {"log-user", locate.Username, cued, "Failed password for ⟦alice⟧ from gate", "a password for everyone"},
	ruleLogin:         {"login", locate.Username, cued, "ssh ⟦alice⟧@bastion", "left-pad@1.3.0"},
	ruleURLUser:       {"url-user", locate.Username, cued, "ftp://⟦alice⟧@files/", "ssh://git@host/repo"},
	ruleHomeFolder:    {"home-folder", locate.Username, cued, "in /home/⟦alice⟧/src", "GET /home/news"},
	ruleProfile:       {"profile", locate.Username, cued, "see github.com/⟦alice⟧", "import github.com/spf13/cobra"},
	ruleHandle:        {"handle", locate.Username, shape, "thanks @⟦alice⟧!", "npm i @acme/widgets"},
	ruleName:          {"name", locate.Person, cued, "full_name: ⟦Ada Lovelace⟧", "name: Build Image"},
	ruleAddress:       {"address", locate.Address, cued, "street: ⟦12 Mill Lane⟧", "address: 0x7f00"},
	rulePostcode:      {"postcode", locate.Address, cued, "zip=⟦94107⟧", "zip: true"},
	ruleBirthDate:     {"birth-date", locate.DateOfBirth, cued, "born on ⟦10 December 1815⟧", "born in London"},
	ruleURL:           {"url", locate.URL, shape, "see ⟦https://example.com/a?b=1⟧.", "see a/b"},
	ruleHostname:      {"hostname", locate.Hostname, shape, "on ⟦db1.example.com⟧", "org.apache.hadoop.io"},
	ruleOrg:           {"org", locate.Org, cued, "company: ⟦Acme Ltd⟧", "company: null"},
	rulePlace:         {"place", locate.Location, cued, "city: ⟦Porto⟧", "state: 3"},
	ruleDate:          {"date", locate.Date, shape, "due ⟦March 14, 2026⟧", "version 1.2.3"},
}
