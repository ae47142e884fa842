// Package redact replaces what a locate.Locator finds by placeholders. No
// placeholder is written before its vault has committed the value, and no
// secret reaches a vault.
package redact

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/piighost/piighost/internal/bytemap"
	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// A Vault is one thread of a vault, such as a *vault.Thread.
type Vault interface {
	locate.Memory
	// Issue answers the entries in order, and returns once their values are committed.
	Issue(entries []token.Entry) error
	// Erase drops the stored values that equal any of secrets.
	Erase(secrets [][]byte) error
}

// A Redactor redacts one input after another, and spreads values from each to
// the next. It is not safe for concurrent use, and is spent after an error.
type Redactor struct {
	// Stats counts what has been done so far.
	Stats Stats

	opts    Options
	styles  map[locate.Type]*Style
	vault   Vault
	run     *locate.Run
	secrets bytemap.Map // the secrets so far, kept from the vault whatever else it is found as
	// secretLengths has a bit for the length of each, modulo 64.
	secretLengths uint64
	tracker       locate.Tracker

	// The plan for the batch of chunks in hand.
	marks   []mark
	entries []token.Entry
	erase   [][]byte

	overrun  int // bytes of the next chunk that the last replaced placeholder took
	edits    []format.Edit
	tokens   []byte
	rendered []byte
}

// Stats counts a Redactor's work.
type Stats struct {
	Inputs int   `json:"files"`
	Bytes  int64 `json:"bytes"`
	// Masked counts the masked places by type.
	Masked map[locate.Type]int `json:"masked"`
	// Dropped counts the records left out.
	Dropped int `json:"dropped_records"`
	// Passed counts the thread's own placeholders that stood in the input.
	Passed int `json:"passed_placeholders"`
}

// New returns a Redactor. The vault may be nil if no style in use can be restored.
func New(l *locate.Locator, vault Vault, opts Options) (*Redactor, error) {
	if opts.Style == (Style{}) {
		opts.Style = token.Counter
	}
	styles := slices.Collect(opts.styles())
	if vault == nil && slices.ContainsFunc(styles, func(s Style) bool { return s == (Style{}) || s.Reversible() }) {
		return nil, errors.New("a style that can be restored needs a vault, if only one in memory")
	}
	r := &Redactor{opts: opts, vault: vault, Stats: Stats{Masked: map[locate.Type]int{}}}
	r.styles = make(map[locate.Type]*Style, len(opts.Styles))
	for t, style := range opts.Styles {
		r.styles[t] = &style
	}
	r.run = l.NewRun(vault)
	r.run.Styles = styles
	return r, nil
}

func (r *Redactor) styleOf(t locate.Type) *Style {
	if len(r.styles) > 0 && r.styles[t] != nil {
		return r.styles[t]
	}
	return &r.opts.Style
}

// An Output is the next part of an input, redacted.
type Output struct {
	Input *locate.Input
	// Bytes is valid only during the call that it is passed to.
	Bytes []byte
	// Changed says that Bytes differs from that part of the input.
	Changed bool
	// Last marks the input's last part.
	Last bool
	// Err, on a last part, says why the rest of the input could not be read.
	Err error
}

// Stream redacts the inputs on all cores and passes their parts to write, in
// order. An input that can't be read is reported to write, and the rest go on.
func (r *Redactor) Stream(ctx context.Context, inputs iter.Seq[*locate.Input], write func(Output) error) error {
	return r.run.Scan(ctx, inputs, func(chunks []*locate.Chunk) error {
		chunks, refusal, err := r.screen(ctx, chunks)
		if err != nil {
			return err
		}
		if err := r.mask(chunks, refusal != nil, write); err != nil {
			return err
		}
		return refusal
	})
}

// Learn reads the inputs only for the values that spread, so that a later
// Stream of the same inputs masks them from the first byte on.
func (r *Redactor) Learn(ctx context.Context, inputs iter.Seq[*locate.Input]) error {
	return r.run.Learn(ctx, inputs)
}

// Screen reads the inputs only to see whether Stream would return a
// *RefusedError. It stores nothing, and learns from them as Learn does.
func (r *Redactor) Screen(ctx context.Context, inputs iter.Seq[*locate.Input]) error {
	return r.run.Scan(ctx, inputs, func(chunks []*locate.Chunk) error {
		_, refusal, err := r.screen(ctx, chunks)
		return errors.Join(err, refusal)
	})
}

// Copy redacts src into dst as it arrives, and detects its format.
func (r *Redactor) Copy(ctx context.Context, dst io.Writer, src io.Reader) error {
	return r.Stream(ctx, slices.Values([]*locate.Input{{Name: "-", Reader: src}}), func(out Output) error {
		if out.Err != nil {
			return out.Err
		}
		_, err := dst.Write(out.Bytes)
		return err
	})
}

// Bytes redacts one plain text.
func (r *Redactor) Bytes(ctx context.Context, text []byte) ([]byte, error) {
	out, err := r.Texts(ctx, [][]byte{text})
	if err != nil {
		return nil, err
	}
	return out[0], nil
}

// Texts redacts several plain texts in one go, such as the turns of a conversation.
func (r *Redactor) Texts(ctx context.Context, texts [][]byte) ([][]byte, error) {
	inputs := make([]*locate.Input, len(texts))
	for i, text := range texts {
		inputs[i] = &locate.Input{Name: "-", Reader: bytes.NewReader(text), Options: locate.Options{Format: format.Text}}
	}
	return r.Collect(ctx, inputs...)
}

// Collect redacts the inputs in memory, and fails if any can't be read.
func (r *Redactor) Collect(ctx context.Context, inputs ...*locate.Input) ([][]byte, error) {
	r.run.Remask = slices.ContainsFunc(inputs, func(input *locate.Input) bool { return input.Restored })
	redacted, i := make([][]byte, len(inputs)), 0
	err := r.Stream(ctx, slices.Values(inputs), func(out Output) error {
		if redacted[i] = append(redacted[i], out.Bytes...); out.Last {
			i++
		}
		return out.Err
	})
	if err != nil {
		return nil, err
	}
	return redacted, nil
}

// Spans masks just the given spans of a plain text. They may come in any order, and must not overlap.
func Spans(text []byte, spans []locate.Span, vault Vault, opts Options) ([]byte, error) {
	r, err := New(new(locate.Locator), vault, opts)
	if err != nil {
		return nil, err
	}
	chunk, err := r.run.Given(text, spans)
	if err != nil {
		return nil, err
	}
	if err := r.mask([]*locate.Chunk{chunk}, false, func(Output) error { return nil }); err != nil {
		return nil, err
	}
	return r.rendered, nil
}
