package restore

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piighost/piighost/internal/token"
)

// A jsonWriter keeps a text valid JSON while values go into it, if it starts as JSON.
type jsonWriter struct {
	jsonPlace
	// held is the opening quote of a string that may be a masked number, and then that number.
	held []byte
}

// text appends what stands between placeholders.
func (j *jsonWriter) text(dst, text []byte) []byte {
	for i, c := range text {
		if j.state == notJSON {
			return append(dst, text[i:]...)
		}
		quoted := j.state == inString
		j.step(c)
		switch {
		case len(j.held) > 1 && c == '"':
			dst, j.held = append(dst, j.held[1:]...), j.held[:0]
		case !quoted && j.state == inString && !j.key:
			j.held = append(j.held, c)
		default:
			dst = append(j.release(dst), c)
		}
	}
	return dst
}

// value appends a value as its place demands.
func (j *jsonWriter) value(dst []byte, stored token.Stored) []byte {
	value, depth := stored.Value, j.depth()
	j.step('x')
	if stored.Number && len(j.held) == 1 {
		j.held = append(j.held, value...)
		return dst
	}
	// A value such as Jos\u00e9 was found in JSON that stood inside prose, and has one layer of escapes already.
	if depth > 0 && bytes.Contains(value, []byte(`\u`)) && jsontext.Value(`"`+string(value)+`"`).IsValid() {
		depth--
	}
	for range depth {
		quoted, _ := jsontext.AppendQuote(nil, value) // what isn't UTF-8 becomes U+FFFD
		value = quoted[1 : len(quoted)-1]
	}
	return append(j.release(dst), value...)
}

// release appends what is held.
func (j *jsonWriter) release(dst []byte) []byte {
	dst, j.held = append(dst, j.held...), j.held[:0]
	return dst
}

// A jsonPlace follows a text byte by byte, and knows whether it stands in a JSON string.
type jsonPlace struct {
	state jsonState
	// open is the brackets that are not closed yet.
	open []byte
	// sure says that a string was seen. Until then, "[see" or "{name}" shows that the text is prose.
	sure bool
	// key says that the string in hand, or the next, is a member's name.
	key     bool
	escaped bool
	// inner follows the contents of the string in hand, which may be JSON too.
	inner *jsonPlace
}

type jsonState uint8

const (
	beforeJSON jsonState = iota
	inJSON
	inString
	notJSON
)

// depth returns the number of strings that the place is in.
func (p *jsonPlace) depth() int {
	if p.state != inString {
		return 0
	}
	return 1 + p.inner.depth()
}

func (p *jsonPlace) step(c byte) {
	switch {
	case p.state == inString:
		p.stepInString(c)
	case p.state == notJSON || c <= ' ':
	case c == '{' || c == '[':
		p.state, p.open, p.key = inJSON, append(p.open, c), c == '{'
	case p.state == beforeJSON:
		p.state = notJSON
	case c == '}' || c == ']':
		if p.open = p.open[:len(p.open)-1]; len(p.open) == 0 {
			p.state, p.sure = beforeJSON, false // JSON Lines go on
		}
	case c == '"':
		p.state, p.sure, p.inner = inString, true, new(jsonPlace)
	case c == ',' || c == ':':
		p.key = c == ',' && p.open[len(p.open)-1] == '{'
	case !p.sure && strings.IndexByte("0123456789+-.Etruefalsn", c) < 0:
		p.state = notJSON
	}
}

func (p *jsonPlace) stepInString(c byte) {
	switch {
	case p.escaped:
		if p.escaped = false; c == 'n' || c == 'r' || c == 't' {
			c = ' '
		}
		p.inner.step(c)
	case c == '\\':
		p.escaped = true
	case c == '"':
		p.state = inJSON
	default:
		p.inner.step(c)
	}
}
