// Package token is the placeholder grammar, for both directions: how a
// placeholder is written, and what is taken for one when read.
//
// The round trip rests on two rules. What a reversible Style writes is found
// again with exactly its own bytes, whatever stands around it. And redact
// calls the same Find as restore, so it knows each piece of its input that
// restore would replace.
package token

import "strings"

// MaxType is the length of the longest type name.
const MaxType = 48

const (
	secret   = "SECRET"
	redacted = "REDACTED"
)

// builtin lists the names that are known without asking, the most frequent in logs first.
var builtin = [...]string{
	"IP_ADDRESS", "USERNAME", "EMAIL", "PERSON", "PHONE", secret, "ADDRESS", "PAYMENT", "ACCOUNT", "GOV_ID",
	"MAC_ADDRESS", "DATE_OF_BIRTH", "URL", "HOSTNAME", "ORG", "LOCATION", "DATE", redacted,
}

// ValidType reports whether a placeholder can carry name: a capital, then
// capitals, digits and single inner underscores, MaxType bytes at most.
func ValidType(name string) bool {
	if name == "" || len(name) > MaxType || !isUpper(name[0]) || name == redacted {
		return false
	}
	for _, c := range []byte(name) {
		if !isUpper(c) && !isDigit(c) && c != '_' {
			return false
		}
	}
	return !strings.Contains(name+"_", "__")
}

func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }
func isAlnum(c byte) bool { return isLower(c|0x20) || isDigit(c) }
