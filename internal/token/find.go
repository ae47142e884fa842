package token

import (
	"math/bits"
	"strings"
	"sync"

	"github.com/piighost/piighost/internal/scan"
)

// MaxLen is the length of the longest Match, escapes included.
const MaxLen = 256

// A Match is something that reads as a placeholder: the bytes from Start up to End.
type Match struct {
	Start, End int
	// ID has only its Type unless Kind is Numbered.
	ID   ID
	Kind Kind
	// Strict says that it stands in angle brackets. A Numbered match in square
	// brackets or bare is a token only if the vault holds it.
	Strict bool
}

// A Kind says what a Match stands for.
type Kind uint8

const (
	// Numbered has a number or a hash. One that no vault can have issued, such
	// as <EMAIL_0> or a hash cut short, gets a hash ID of its own.
	Numbered Kind = iota
	// Secret is <SECRET>, in any style's brackets.
	Secret
	// Label is a type alone or REDACTED, in any style's brackets. Restore leaves it alone.
	Label
)

// Find appends to dst, in order, all in text that reads as a placeholder. It
// knows the built-in types, and asks known, which may be nil, about others.
func Find(dst []Match, text []byte, known func(typ string) bool) []Match {
	dst, _ = search(dst, text, 0, known, nil)
	return dst
}

// FindOpen is Find for a text that may go on. It starts at from, with the
// bytes before that as context (four are enough), and stops at
// settled: what follows could be the start of a placeholder, and is to be
// searched again with more text. begins reports whether a type that is not
// built in starts with prefix.
func FindOpen(dst []Match, text []byte, from int, known, begins func(string) bool) (found []Match, settled int) {
	return search(dst, text, from, known, begins)
}

// Every placeholder has a mark at its start or, if bare, at its first
// underscore. The marks [ and _ are common in logs, and count only beside a
// capital (or after one and some digits); a mark that is also a lead counts anywhere.
var (
	marks  = scan.NewSet(`<&%\[_`)
	leads  = scan.NewSet(`<&%\` + scan.Upper)
	digits = scan.NewSet(scan.Digits)
)

// block is how much text is turned into bitmaps at a time, so that it stays in the first cache.
const block = 8 << 10

// A finder is the state of one search.
type finder struct {
	text          []byte
	known, begins func(string) bool
	// floor is the end of the last match.
	floor int
	// short is set when the end of the text cut off what may be a placeholder.
	short bool
	// seen caches typeOf's answers.
	seen [32]struct {
		name string
		ok   bool
	}
	marks, leads, digits scan.Bits
}

var finders = sync.Pool{New: func() any { return new(finder) }}

func newFinder(text []byte, known, begins func(string) bool) *finder {
	f := finders.Get().(*finder)
	f.text, f.known, f.begins = text, known, begins
	return f
}

func (f *finder) release() {
	*f = finder{marks: f.marks, leads: f.leads, digits: f.digits}
	finders.Put(f)
}

func search(dst []Match, text []byte, from int, known, begins func(string) bool) ([]Match, int) {
	f := newFinder(text, known, begins)
	defer f.release()
	f.floor = from
	for base := from; base < len(text); base += block {
		for w, word := range f.candidates(text[base:min(base+block, len(text))]) {
			for ; word != 0; word &= word - 1 {
				i := base + w<<6 + bits.TrailingZeros64(word)
				if i < f.floor {
					continue
				}
				var m Match
				ok := f.match(&m, i)
				if f.short && begins != nil {
					return dst, f.backslashes(m.Start, maxSlashes)
				}
				if ok {
					dst = append(dst, m)
					f.floor = m.End
				}
			}
		}
	}
	if begins == nil {
		return dst, len(text)
	}
	return dst, f.openWord()
}

// candidates marks the places in part that are worth a look.
func (f *finder) candidates(part []byte) scan.Bits {
	f.marks = marks.Mask(f.marks, part)
	f.leads = leads.Mask(f.leads, part)
	f.digits = digits.Mask(f.digits, part)
	lead, digit := f.leads[:len(f.marks)], f.digits[:len(f.marks)]
	for w := range f.marks {
		const edges = 1 | 1<<63 // their neighbours are in other words
		// The sum carries past each run of capitals and digits that has a capital.
		run := lead[w] | digit[w]
		afterName := (run + (lead[w] | run&1)) &^ run
		f.marks[w] &= lead[w] | lead[w]>>1 | afterName | edges
	}
	if last := len(part) - 1; part[last] == '[' {
		f.marks.Set(last)
	}
	return f.marks
}

// match reads the placeholder that has a mark at i. It sets m.Start even if there is none.
func (f *finder) match(m *Match, i int) bool {
	m.Start = i
	switch f.text[i] {
	case '_':
		return f.bare(m, i)
	case '[':
		return f.enclosed(m, i, ']')
	case '<':
		if f.enclosed(m, i, '>') {
			m.Strict = true
			return true
		}
	}
	return f.angled(m, i)
}

// typeOf returns name as a string, if it is a known type.
func (f *finder) typeOf(name []byte) (string, bool) {
	if len(name) == 0 || len(name) > MaxType {
		return "", false
	}
	seen := &f.seen[(uint(name[0])+uint(name[len(name)-1])*2+uint(len(name))*5)%uint(len(f.seen))]
	if seen.name != string(name) {
		seen.name, seen.ok = f.ask(name)
	}
	return seen.name, seen.ok
}

func (f *finder) ask(name []byte) (string, bool) {
	for _, typ := range &builtin {
		if typ == string(name) {
			return typ, true
		}
	}
	typ := string(name)
	return typ, f.known != nil && f.known(typ)
}

// cutOff notes that the text ended after word, which matters if word can start a placeholder.
func (f *finder) cutOff(word []byte) {
	if f.begins == nil {
		return
	}
	name := string(word)
	for _, typ := range &builtin {
		f.short = f.short || strings.HasPrefix(typ, name)
	}
	if cut := strings.LastIndexByte(name, '_'); cut > 0 && len(name)-cut-1 <= maxSerial && !f.short {
		_, f.short = f.typeOf(word[:cut])
	}
	f.short = f.short || f.begins(name)
}

// backslashes returns the start of the up to n backslashes before i.
func (f *finder) backslashes(i, n int) int {
	for ; n > 0 && i > f.floor && f.text[i-1] == '\\'; n-- {
		i--
	}
	return i
}
