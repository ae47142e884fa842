package redact

import (
	"iter"
	"slices"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// A Style is a way of writing placeholders.
type Style = token.Style

// ParseStyle reads "counter", "square", "double", "hash", "label", "redact", "mask", or a template such as "[{type}]".
func ParseStyle(name string) (Style, error) { return token.ParseStyle(name) }

// Options say how findings are masked. The zero Options writes <EMAIL_1>.
type Options struct {
	// Style is the style of every type that Styles does not list.
	Style  Style
	Styles map[locate.Type]Style
	Link   Link
	// Assistant says that a model wrote the text. A name, organisation or place
	// that it brings up first stays readable in the thread.
	Assistant bool
	// Drop leaves out the records that hold one of these types.
	Drop locate.Types
	// Block refuses an input that holds one of these types.
	Block locate.Types
	// Guard, if not nil, searches the masked text again, and refuses an input in which it finds more.
	Guard *locate.Locator
}

// Reversible reports whether restore can read every style in use.
func (o *Options) Reversible() bool {
	for style := range o.styles() {
		if style != (Style{}) && !style.Reversible() {
			return false
		}
	}
	return true
}

// Hashes reports whether any style in use writes hash tokens, which need a key.
func (o *Options) Hashes() bool {
	return slices.ContainsFunc(slices.Collect(o.styles()), Style.Hashed)
}

// Refuses reports whether an input can be refused.
func (o *Options) Refuses() bool { return len(o.Block) > 0 || o.Guard != nil }

// styles yields the styles in use. A secret's own is left out: it only picks the brackets.
func (o *Options) styles() iter.Seq[Style] {
	return func(yield func(Style) bool) {
		more := yield(o.Style)
		for t, style := range o.Styles {
			more = more && (t == locate.Secret || yield(style))
		}
	}
}
