package proxy

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"maps"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

// Passing returns a thread in memory, and opts with hash tokens in place of
// numbers. A model that keeps its own history repeats an earlier turn's
// placeholder, and a number would by then stand for someone else. A nil key is a random one.
func Passing(key []byte, opts redact.Options) (*vault.Thread, redact.Options) {
	if key == nil {
		key = []byte(rand.Text())
	}
	hashed := func(style redact.Style) redact.Style {
		if style.Reversible() || style == (redact.Style{}) {
			return token.Hash
		}
		return style
	}
	opts.Style, opts.Styles = hashed(opts.Style), maps.Clone(opts.Styles)
	for typ, style := range opts.Styles {
		opts.Styles[typ] = hashed(style)
	}
	return memory.New(key), opts
}

// unlessTypedHash passes all but the hash tokens that stand in a request. Under
// the proxy's key they are an earlier turn's, and mean what they meant then.
func unlessTypedHash(e *token.Entry) bool { return e.Typed.Type == "" || e.Typed.N > 0 }

// A Transcript collects the first 32 MiB of a model's reply, as it was before restoring.
type Transcript struct{ text []byte }

func (t *Transcript) Write(p []byte) (int, error) {
	t.text = append(t.text, p[:min(len(p), maxBody-len(t.text))]...)
	return len(p), nil
}

// Offer empties the transcript into a lasting thread, where the names that the
// model brought up first then stay readable. It stores nothing else.
func (t *Transcript) Offer(ctx context.Context, l *locate.Locator, thread *vault.Thread, opts redact.Options) error {
	text := bytes.TrimSpace(t.text)
	if t.text = nil; len(text) == 0 {
		return nil
	}
	names := sieve{thread, token.Readable, func(e *token.Entry) bool { return e.Offered }}
	r, err := redact.New(l, names, redact.Options{Style: opts.Style, Styles: opts.Styles, Link: opts.Link, Assistant: true})
	if err == nil {
		_, err = r.Bytes(ctx, text)
	}
	if errors.Is(err, format.ErrBinary) {
		return nil
	}
	return err
}

// A sieve passes only some entries to its Thread, and answers the others itself.
type sieve struct {
	*vault.Thread
	others token.Outcome
	passes func(*token.Entry) bool
}

func (s sieve) Issue(entries []token.Entry) error {
	passed := make([]token.Entry, 0, len(entries))
	for i := range entries {
		if s.passes(&entries[i]) {
			passed = append(passed, entries[i])
		}
	}
	if err := s.Thread.Issue(passed); err != nil {
		return err
	}
	for i := range entries {
		if e := &entries[i]; s.passes(e) {
			*e, passed = passed[0], passed[1:]
		} else {
			e.Outcome = s.others
		}
	}
	return nil
}
