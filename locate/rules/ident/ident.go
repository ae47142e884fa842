// Package ident knows identifiers by their own form: providers' tokens, cards,
// bank accounts, wallets, national ids and phone numbers.
//
// It is tables and validators only. The caller finds the candidates, checks
// what stands before them and weighs their context. A function that takes a
// text and an offset finds the value's end itself. Nothing here allocates once
// its index is built, on first use.
package ident

// A class is a set of ASCII bytes, as a union of the constants below.
type class uint32

const (
	digit class = 1 << iota
	hexLower
	hexUpper
	pastHexLower
	pastHexUpper
	dash
	underscore
	dot
	plus
	slash
	equals
	tilde
	colon
	comma
	percent
	at
	dollar

	lower   = hexLower | pastHexLower
	upper   = hexUpper | pastHexUpper
	letter  = lower | upper
	alnum   = letter | digit
	hex     = digit | hexLower | hexUpper
	base36  = digit | lower
	capital = digit | upper
	word    = alnum | underscore
	urlSafe = word | dash
	dotted  = urlSafe | dot
	base64  = alnum | plus | slash | equals
	any64   = base64 | urlSafe
)

var classes = [256]class{
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'a': hexLower, hexLower, hexLower, hexLower, hexLower, hexLower,
	pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower,
	pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower,
	pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower, pastHexLower,
	'A': hexUpper, hexUpper, hexUpper, hexUpper, hexUpper, hexUpper,
	pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper,
	pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper,
	pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper, pastHexUpper,
	'-': dash, '_': underscore, '.': dot, '+': plus, '/': slash, '=': equals,
	'~': tilde, ':': colon, ',': comma, '%': percent, '@': at, '$': dollar,
}

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// at reports whether text has a byte at i, and one of the class.
func (c class) at(text []byte, i int) bool { return uint(i) < uint(len(text)) && c.has(text[i]) }

// end returns the end of the run that starts at i, reading at most limit bytes.
func (c class) end(text []byte, i, limit int) int {
	for stop := i + min(limit, len(text)-i); i < stop && c.has(text[i]); {
		i++
	}
	return i
}

// start returns the start of the run that ends at i, reading at most limit bytes.
func (c class) start(text []byte, i, limit int) int {
	for stop := max(0, i-limit); i > stop && c.has(text[i-1]); {
		i--
	}
	return i
}

func (c class) all(text []byte) bool { return c.end(text, 0, len(text)) == len(text) }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func toUpper(b byte) byte {
	if lower.has(b) {
		return b - 'a' + 'A'
	}
	return b
}

// value returns the worth of a digit or a letter in base 36.
func value(b byte) int {
	if digit.has(b) {
		return int(b - '0')
	}
	return int(toUpper(b)-'A') + 10
}

// number returns the value of a few decimal digits.
func number(digits []byte) int {
	n := 0
	for _, b := range digits {
		n = n*10 + int(b-'0')
	}
	return n
}

// luhn reports whether digits end in their Luhn check digit.
func luhn(digits []byte) bool {
	sum := 0
	for i, b := range digits {
		d := int(b - '0')
		if (len(digits)-i)%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

// mod97 carries the remainder of ISO 7064 MOD 97-10 over one more character.
func mod97(rest int, b byte) int {
	if digit.has(b) {
		return (rest*10 + value(b)) % 97
	}
	return (rest*100 + value(b)) % 97
}
