package vault

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// loosely returns what the spellings of a value share. Dots always count: 1.11.1.1 is not 11.1.1.1.
func loosely(value []byte) []byte {
	if !utf8.Valid(value) { // folding would make all such bytes alike
		return bytes.TrimSpace(value)
	}
	digits, letters := 0, 0
	value = bytes.Map(func(c rune) rune {
		switch {
		case unicode.IsDigit(c):
			digits++
		case unicode.IsLetter(c):
			letters++
		case unicode.Is(unicode.Cf, c): // invisible
			return -1
		case unicode.Is(unicode.Pd, c):
			return '-'
		case c == '’':
			return '\''
		}
		return unicode.ToLower(c)
	}, norm.NFKC.Bytes(unescape(value)))
	if digits < letters || bytes.ContainsRune(value, '@') {
		return bytes.Join(bytes.Fields(value), []byte(" "))
	}
	return bytes.Join(bytes.FieldsFunc(value, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("-()/", c) }), nil)
}

// unescape undoes the escapes of JSON, URLs and HTML, since a value is stored as its input wrote it.
func unescape(value []byte) []byte {
	if !bytes.ContainsAny(value, `\%&`) {
		return value
	}
	text := string(value)
	_ = json.Unmarshal(slices.Concat([]byte{'"'}, value, []byte{'"'}), &text) // what is not JSON stays as it is
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		text = plain
	}
	return []byte(html.UnescapeString(text))
}
