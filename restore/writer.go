package restore

import (
	"io"
	"slices"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/token"
)

// stride is how much text is restored at a time: enough to make a write worth its call, and little enough for the cache.
const stride = 128 << 10

// A Writer restores the plain text written to it. Each Write passes on all but
// a possible start of a placeholder, so a reply streams as it is typed, and the
// output does not depend on how the writes are cut.
type Writer struct {
	resolver
	dst io.Writer
	// in is a few bytes of context up to from, and then the text held back.
	in      []byte
	from    int
	out     []byte
	matches []token.Match
	json    jsonWriter
}

// NewWriter returns a Writer that writes to dst. Its Close must be called.
func (r *Restorer) NewWriter(dst io.Writer) *Writer {
	w := &Writer{resolver: resolver{Restorer: r}, dst: dst}
	if !r.JSON {
		w.json.state = notJSON
	}
	return w
}

// Write restores p. After an error, nothing more is written.
func (w *Writer) Write(p []byte) (int, error) {
	n := 0
	for part := range slices.Chunk(p, stride) {
		w.in = append(w.in, part...)
		if err := w.flush(true); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

// Close writes what was held back, and does not close the destination. Under
// the Fail policy it returns an *UnresolvedError if there is cause.
func (w *Writer) Close() error {
	if err := w.flush(false); err != nil {
		return err
	}
	return w.outcome()
}

// Err returns the *UnresolvedError that Close will return for what was passed on so far, or nil.
func (w *Writer) Err() error { return w.outcome() }

func (w *Writer) flush(more bool) error {
	matches, settled := w.find(w.matches, w.in, w.from, more)
	w.matches = matches
	out, at := w.out[:0], w.from
	for i := range matches {
		m := &matches[i]
		if stored, replace := w.resolve(w.in, m); replace {
			out, at = w.json.value(w.json.text(out, w.in[at:m.Start]), stored), m.End
		}
	}
	if out = w.json.text(out, w.in[at:settled]); !more {
		out = w.json.release(out)
	}
	w.out = out
	if w.err == nil && len(out) > 0 {
		_, w.err = w.dst.Write(out)
	}
	w.from = min(settled, utf8.UTFMax)
	w.in = w.in[:copy(w.in, w.in[settled-w.from:])]
	return w.err
}
