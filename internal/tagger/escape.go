package tagger

import (
	"bytes"
	"encoding/hex"
	"unicode/utf8"
)

// escapeStarts are the bytes at which decode may read more than UTF-8.
const escapeStarts = "\\%\x1b"

// nothing is what a terminal's colour code stands for.
const nothing = '\r'

// decode returns the character that text starts with, and its size. It sees
// through the escapes that would otherwise stick to a word: \n, \u00e9, %20
// and colour codes.
func decode(text []byte) (rune, int) {
	var code [2]byte
	switch c := text[0]; {
	case c == '\\' && len(text) > 1:
		if i := bytes.IndexByte([]byte("nrt"), text[1]); i >= 0 {
			return rune("\n\r\t"[i]), 2
		}
		if text[1] == 'u' && len(text) > 5 && unhex(code[:], text[2:6]) {
			return rune(code[0])<<8 | rune(code[1]), 6
		}
	case c == '%' && len(text) > 2 && text[1] < '4' && unhex(code[:], text[1:3]):
		return rune(code[0]), 3
	case c == 0x1b && len(text) > 2 && text[1] == '[':
		rest := bytes.TrimLeft(text[2:min(len(text), 20)], "0123456789;")
		if len(rest) > 0 && rest[0] == 'm' {
			return nothing, min(len(text), 20) - len(rest) + 1
		}
	}
	return utf8.DecodeRune(text)
}

func unhex(dst, digits []byte) bool {
	_, err := hex.Decode(dst, digits)
	return err == nil
}
