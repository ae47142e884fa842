// Package restore puts the values from a vault back in place of their
// placeholders. It makes one pass, never rescans what it inserts, and accepts
// the spellings that models and encoders give a placeholder.
package restore

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/token"
)

// A Vault is one thread of a vault, such as a *vault.Thread.
type Vault interface {
	// Lookup returns what is held for a placeholder.
	Lookup(id token.ID) (token.Stored, bool, error)
	// Sync makes Lookup see all that has been issued so far, and returns the types of it.
	Sync() (types []string, err error)
}

// A Policy says what becomes of an unresolved placeholder: one that was
// invented or forgotten, or a <SECRET>.
type Policy uint8

const (
	// Fail leaves it in the text and, once all is written, returns an *UnresolvedError.
	Fail Policy = iota
	// Keep leaves it in the text.
	Keep
	// Drop leaves it out.
	Drop
)

var policies = []string{"fail", "keep", "drop"}

// String returns the name that ParsePolicy reads.
func (p Policy) String() string { return policies[p] }

// ParsePolicy reads "fail", "keep" or "drop".
func ParsePolicy(name string) (Policy, error) {
	if i := slices.Index(policies, name); i >= 0 {
		return Policy(i), nil
	}
	return 0, fmt.Errorf("unresolved is fail, keep or drop, not %q", name)
}

// A Restorer says where values come from and how they are put back. It is safe
// for concurrent use as long as its fields do not change.
type Restorer struct {
	Vault      Vault
	Unresolved Policy
	// JSON makes Bytes and Writers keep a text valid that starts as a JSON object or
	// array: values are escaped, and numbers lose their quotes. Copy always does.
	JSON bool
	// Report, if not nil, is told of every placeholder.
	Report *Report
}

// Bytes restores a whole text. With an *UnresolvedError, the result is complete all the same.
func (r *Restorer) Bytes(text []byte) ([]byte, error) {
	var out bytes.Buffer
	w := r.NewWriter(&out)
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	err := w.Close()
	return out.Bytes(), err
}

// A resolver looks up the placeholders of one input.
type resolver struct {
	*Restorer
	// types is the vault's custom types, if asked for since text last arrived.
	types      []string
	haveTypes  bool
	unresolved UnresolvedError
	// err is the vault's first failure.
	err error
}

// textArrived outdates the last Sync: the other end of a pipe may have issued new placeholders and types.
func (r *resolver) textArrived() { r.haveTypes = false }

// find returns what reads as a placeholder in text from a given place on. If
// more text may follow, it stops at settled, where one may have begun.
func (r *resolver) find(reuse []token.Match, text []byte, from int, more bool) (found []token.Match, settled int) {
	r.textArrived()
	var begins func(string) bool
	if more {
		begins = r.begins
	}
	return token.FindOpen(reuse[:0], text, from, r.known, begins)
}

func (r *resolver) known(typ string) bool { return slices.Contains(r.customTypes(), typ) }

func (r *resolver) begins(prefix string) bool {
	return slices.ContainsFunc(r.customTypes(), func(typ string) bool { return strings.HasPrefix(typ, prefix) })
}

func (r *resolver) customTypes() []string {
	if !r.haveTypes && r.err == nil {
		r.types, r.err = r.Vault.Sync()
		r.haveTypes = true
	}
	return r.types
}

// lookup believes a miss only from a vault that was synced after the text was read.
func (r *resolver) lookup(id token.ID) (token.Stored, bool, error) {
	stored, held, err := r.Vault.Lookup(id)
	if held && !stored.Reserved || err != nil || r.haveTypes {
		return stored, held, err
	}
	if r.customTypes(); r.err != nil {
		return token.Stored{}, false, r.err
	}
	return r.Vault.Lookup(id)
}

// resolve returns what takes the place of m, a match in text, or false if it stays as typed.
func (r *resolver) resolve(text []byte, m *token.Match) (token.Stored, bool) {
	if m.Kind == token.Label || r.err != nil {
		return token.Stored{}, false
	}
	if m.Kind == token.Numbered {
		stored, held, err := r.lookup(m.ID)
		switch {
		case err != nil:
			r.err = err
			return token.Stored{}, false
		case held && !stored.Reserved:
			if r.Report != nil {
				r.Report.resolve(m.ID)
			}
			return stored, true
		case held || !m.Strict:
			return token.Stored{}, false
		}
	}
	typed := text[m.Start:m.End]
	r.unresolved.add(typed)
	if r.Report != nil {
		r.Report.miss(typed, m.ID.Type)
	}
	return token.Stored{}, r.Unresolved == Drop
}

// outcome returns the error for an input that was written to its end.
func (r *resolver) outcome() error {
	if r.Unresolved == Fail && r.unresolved.Count > 0 {
		return &r.unresolved
	}
	return nil
}

// maxNamed bounds the placeholders that an error names.
const maxNamed = 10

// An UnresolvedError says that the output is complete but still holds placeholders.
type UnresolvedError struct {
	// Count is the number of places.
	Count int
	// Tokens is the first few distinct placeholders, as typed.
	Tokens []string
	more   bool
}

func (e *UnresolvedError) add(typed []byte) {
	e.Count++
	switch {
	case e.more || slices.Contains(e.Tokens, string(typed)):
	case len(e.Tokens) == maxNamed:
		e.more = true
	default:
		e.Tokens = append(e.Tokens, string(typed))
	}
}

func (e *UnresolvedError) Error() string {
	names := strings.Join(e.Tokens, ", ")
	if e.more {
		names += ", ..."
	}
	if e.Count == 1 {
		return "1 placeholder is unresolved: " + names
	}
	return fmt.Sprintf("%d placeholders are unresolved: %s", e.Count, names)
}
