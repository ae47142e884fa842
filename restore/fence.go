package restore

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piighost/piighost/internal/format"
)

// A fence follows a text, and knows whether it stands in a Markdown block of JSON.
type fence struct {
	open bool
	// at is how much of the current piece's text has been followed.
	at int
}

const (
	fenceMark = "```"
	jsonFence = fenceMark + "json"
	// maxQuoted is how far back on its line a string's opening quote is looked for.
	maxQuoted = 1 << 10
)

// follow moves on to p.Text[to]. It starts a little back, since a cut may fall inside a mark.
func (f *fence) follow(p *format.Piece, to int) {
	i := max(0, f.at-len(jsonFence))
	for f.at = to; ; i++ {
		n := bytes.Index(p.Text[i:to], []byte(fenceMark))
		if n < 0 {
			return
		}
		if i += n; p.Plain(i) {
			f.open = bytes.EqualFold(p.Text[i:min(to, i+len(jsonFence))], []byte(jsonFence))
		}
	}
}

// fit returns value as it is to be written at p.Text[i]: escaped if it would break
// a string of the block. One that was found in such a string has its escapes already.
func (f *fence) fit(p *format.Piece, i int, value []byte) []byte {
	if f.follow(p, i); !f.open || !p.Plain(i) || jsontext.Value(`"`+string(value)+`"`).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return value
	}
	line := p.Text[max(0, i-maxQuoted):i]
	line = line[bytes.LastIndexAny(line, "\n\x00")+1:]
	if (bytes.Count(line, []byte(`"`))-bytes.Count(line, []byte(`\"`)))%2 == 0 {
		return value
	}
	return format.EscapeJSON(value)
}
