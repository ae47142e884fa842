package token

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/hint"
)

// A Style is a way of writing placeholders. The zero Style is not valid.
type Style struct {
	form form
	// A placeholder is open, the type, joint and the number or hash, and close.
	open, joint, close string
}

type form uint8

const (
	counted form = iota
	hashed
	labelled // no joint or number
	fixed    // only open
	starred
)

// Counter is the default style, <EMAIL_1>, and Hash is <EMAIL_k3v9x2m8q4t7w1zr>.
var (
	Counter = Style{counted, "<", "_", ">"}
	Hash    = Style{hashed, "<", "_", ">"}
)

// ParseStyle returns the style of that name, or that of a template such as "[{type}]".
func ParseStyle(name string) (Style, error) {
	switch name {
	case "counter":
		return Counter, nil
	case "square":
		return Style{counted, "[", "_", "]"}, nil
	case "double":
		return Style{counted, "<<", ":", ">>"}, nil
	case "hash":
		return Hash, nil
	case "label":
		return Style{labelled, "<", "", ">"}, nil
	case "redact":
		return Style{form: fixed, open: "<" + redacted + ">"}, nil
	case "mask":
		return Style{form: starred}, nil
	}
	const choices = `use counter, square, double, hash, label, redact, mask, or a template such as "[{type}]"`
	open, shut, typed := strings.Cut(name, "{type}")
	switch {
	case hasField(open) || hasField(shut):
		return Style{}, hint.With(fmt.Errorf("template %q may hold {type} once, and no other field", name), choices)
	case typed:
		return Style{labelled, open, "", shut}, nil
	case name == "" || isAlnum(name[0]): // a misspelt name, not a template
		return Style{}, hint.With(fmt.Errorf("unknown style %q", name), choices)
	}
	return Style{form: fixed, open: name}, nil
}

// hasField reports whether s holds something like {n}.
func hasField(s string) bool {
	for _, part := range strings.Split(s, "{")[1:] {
		if part != "" && isAlnum(part[0]) && strings.Contains(part, "}") {
			return true
		}
	}
	return false
}

// Reversible reports whether restore can read the style. Only then does Append use more of an ID than its Type.
func (s Style) Reversible() bool { return s.form <= hashed }

// Hashed reports whether the style asks for hash tokens.
func (s Style) Hashed() bool { return s.form == hashed }

// Append appends the placeholder for id, which stands for value.
func (s Style) Append(dst []byte, id ID, value []byte) []byte {
	switch s.form {
	case starred:
		return appendStars(dst, value)
	case fixed:
		return append(dst, s.open...)
	}
	dst = append(append(dst, s.open...), id.Type...)
	if s.Reversible() {
		dst = appendSerial(append(dst, s.joint...), id)
	}
	return append(dst, s.close...)
}

// AppendSecret appends <SECRET>, in the style's brackets.
func (s Style) AppendSecret(dst []byte) []byte {
	if s.form >= fixed {
		s = Counter
	}
	return append(append(append(dst, s.open...), secret...), s.close...)
}

// AppendBare appends id without brackets, as in EMAIL_1, for file names.
func AppendBare(dst []byte, id ID) []byte {
	return appendSerial(append(append(dst, id.Type...), '_'), id)
}

func appendSerial(dst []byte, id ID) []byte {
	if id.N == 0 {
		return appendHash(dst, id.Hash)
	}
	return strconv.AppendUint(dst, id.N, 10)
}

// appendStars writes a star for each character but the first, which stays
// unless it is half of the value or more.
func appendStars(dst, value []byte) []byte {
	n := utf8.RuneCount(value)
	if n > 2 {
		_, size := utf8.DecodeRune(value)
		dst = append(dst, value[:size]...)
		n--
	}
	for range n {
		dst = append(dst, '*')
	}
	return dst
}
