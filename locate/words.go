package locate

import (
	"bytes"
	"sync"

	"github.com/piighost/piighost/internal/scan"
)

// wordMarks holds the word boundaries of one text while it is searched for repeats.
type wordMarks struct {
	scan.Words
	firsts, escapes scan.Bits
}

var (
	wordMarksPool = sync.Pool{New: func() any { return new(wordMarks) }}
	escapeBytes   = scan.NewSet("\\%\x1b")
)

// markWords finds the words of text. A word also starts right after an escape
// that ends in a letter or digit, as "ada" does in `\nada` and `%20ada`.
func markWords(text []byte) *wordMarks {
	w := wordMarksPool.Get().(*wordMarks)
	w.Mark(text)
	w.escapes = escapeBytes.Mask(w.escapes, text)
	for i := w.escapes.Next(0); i >= 0; i = w.escapes.Next(i + 1) {
		if n := escapeLength(text[i:]); n > 0 && i+n < len(text) && !w.Ends.Has(i+n) {
			w.Starts.Set(i + n)
		}
	}
	return w
}

func (w *wordMarks) release() { wordMarksPool.Put(w) }

func escapeLength(text []byte) int {
	text = text[:min(len(text), 24)]
	has := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case has("\x1b["), has(`\u001b[`), has(`\x1b[`), has(`\033[`):
		return bytes.IndexByte(text, 'm') + 1
	case has(`\n`), has(`\r`), has(`\t`):
		return 2
	case has(`\u00`):
		return 6
	case len(text) > 2 && text[0] == '%' && '0' <= text[1] && text[1] <= '7':
		return 3
	}
	return 0
}

// passOver unmarks the words in the spans that end a field: no repeat that starts there can mask more.
func (w *wordMarks) passOver(text []byte, spans []Span) {
	for i := range spans {
		if s := &spans[i]; s.End < len(text) && text[s.End] == 0 {
			w.Starts.ClearRange(s.Start, s.End)
		}
	}
}
