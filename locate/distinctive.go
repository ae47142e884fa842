package locate

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// maxSpread is the length in bytes of the longest value that spreads.
const maxSpread = 8 << 10

// commonWords are the system accounts and stand-in values that a cue may well
// announce, and that mean something else elsewhere. The list is sorted.
var commonWords = []string{
	"admin", "administrator", "android", "anonymous", "ansible", "apache", "api", "app", "backup", "bin", "centos",
	"changeme", "client", "cron", "daemon", "debian", "default", "demo", "deploy", "dev", "docker", "ec2-user",
	"elastic", "example", "false", "ftp", "ftpuser", "git", "github", "gitlab", "grafana", "guest", "hadoop", "hbase",
	"hdfs", "hive", "http", "httpd", "info", "jenkins", "kafka", "local", "localhost", "mail", "mapred", "mongo",
	"mongodb", "mysql", "nagios", "news", "nginx", "nobody", "node", "none", "nova", "ntp", "null", "operator",
	"oracle", "password", "postfix", "postgres", "postgresql", "postmaster", "prometheus", "proxy", "public",
	"rabbitmq", "redis", "root", "runner", "secret", "server", "service", "spark", "ssh", "sshd", "support", "sync",
	"sys", "syslog", "system", "test", "token", "tomcat", "true", "ubuntu", "undefined", "unknown", "user",
	"username", "uucp", "vagrant", "web", "will", "www", "www-data", "yarn", "zabbix", "zookeeper",
}

// distinctive reports whether a value is unlikely to stand anywhere by chance.
func (l *Locator) distinctive(t Type, value []byte) bool {
	if len(value) > maxSpread {
		return false
	}
	var letters, digits, all int
	for _, r := range string(value) {
		switch all++; {
		case uint32(r|0x20-'a') < 26:
			letters++
		case r == ' ' && letters >= 6:
			return true
		case unicode.IsDigit(r):
			digits++
		case r >= 0x2e80 && unicode.IsLetter(r):
			letters += 2 // an ideograph or a syllable says more than a letter
		case r == utf8.RuneError || unicode.IsLetter(r) || unicode.IsMark(r):
			letters++
		}
	}
	switch {
	case letters == 0:
		return digits >= 8
	case t == Secret && all < 6, letters+digits < 3, digits > 0 && letters+digits < 4:
		return false
	}
	return !isCommon(value) && (letters < all || l.Ordinary == nil || !l.Ordinary(value))
}

func isCommon(value []byte) bool {
	var lower [16]byte
	if len(value) > len(lower) {
		return false
	}
	for i, c := range value {
		if lower[i] = c; 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	_, found := slices.BinarySearch(commonWords, string(lower[:len(value)]))
	return found
}
