package token

import "strings"

const (
	// maxDepth bounds the layers of escapes on one character.
	maxDepth = 4
	// maxSlashes bounds the backslashes before one.
	maxSlashes = maxDepth
)

// A reader reads ASCII characters through HTML, JSON, percent and Markdown
// escapes, also nested ones such as &amp;lt; and \\u003c.
type reader struct {
	text []byte
	i    int
	// slashes is the most backslashes that stood before any character, not counting that of \u.
	slashes int
	// short says that the text ended where more of it could have changed an answer.
	short bool
}

// next returns the next character. It returns 0 at the end and for what cannot be in a placeholder.
func (r *reader) next() byte {
	c := r.peek()
	if r.i < len(r.text) {
		r.i++
	}
	slashes := 0
	for range maxDepth {
		switch c {
		case '%':
			c = r.number(16, 2, 2)
		case '&':
			c = r.entity()
		case '\\':
			if r.skip("u00") {
				c = r.number(16, 2, 2)
			} else if c = r.peek(); strings.IndexByte(`\<>_-:`, c) >= 0 {
				r.i++
				slashes++
			} else {
				return 0
			}
		case 0xc2: // a no-break space in UTF-8
			if r.skip("\xa0") {
				return ' '
			}
			return 0
		}
		if c != '%' && c != '&' && c != '\\' {
			break
		}
	}
	r.slashes = max(r.slashes, slashes)
	return c
}

// accept reads the next character if it is c.
func (r *reader) accept(c byte) bool {
	ahead := *r
	if ahead.next() == c {
		*r = ahead
		return true
	}
	r.short = ahead.short
	return false
}

func (r *reader) peek() byte {
	if r.i == len(r.text) {
		r.short = true
		return 0
	}
	return r.text[r.i]
}

// skip moves past s, which is in lower case, if it comes next in any case.
func (r *reader) skip(s string) bool {
	start := r.i
	for _, want := range []byte(s) {
		if c := r.peek(); c != want && (!isUpper(c) || c|0x20 != want) {
			r.i = start
			return false
		}
		r.i++
	}
	return true
}

// entity reads what follows an ampersand.
func (r *reader) entity() byte {
	var c byte
	switch {
	case r.skip("lt"):
		c = '<'
	case r.skip("gt"):
		c = '>'
	case r.skip("amp"):
		c = '&'
	case r.skip("nbsp"):
		c = ' '
	case r.skip("lowbar"):
		c = '_'
	case r.skip("#x"):
		c = r.number(16, 2, 4)
	case r.skip("#"):
		c = r.number(10, 2, 4)
	}
	if c == 0 || !r.skip(";") {
		return 0
	}
	return c
}

// number reads the code of an ASCII character, in least to most digits.
func (r *reader) number(base, least, most int) byte {
	code, n := 0, 0
	for ; n < most && isAlnum(r.peek()); n++ {
		digit := strings.IndexByte("0123456789abcdef"[:base], r.peek()|0x20)
		if digit < 0 {
			break
		}
		code = code*base + digit
		r.i++
	}
	if n < least || code >= 0x80 {
		return 0
	}
	return byte(code)
}
