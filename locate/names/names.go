// Package names is the lane that finds people and postal addresses in running
// text, and organisations and places on request. Its model is part of the
// program and is used where it lies, so the lane costs nothing at start-up.
package names

import (
	"bytes"
	"context"
	_ "embed"
	"math"
	"sync"

	"github.com/piighost/piighost/internal/tagger"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

//go:embed model.bin
var modelFile []byte

var model = sync.OnceValue(func() *tagger.Model { return tagger.Load(modelFile) })

var kindTypes = [tagger.Kinds]locate.Type{locate.Person, locate.Address, locate.Org, locate.Location}

const (
	// threshold is the least score of a finding. It is under a half because a
	// leak is worse than a false mask.
	threshold = 0.35
	// A text with placeholders has mostly been redacted before. Within
	// nearPlaceholder bytes of one, where the context is no longer what it was,
	// a word that was passed over then is masked only from the score rethreshold.
	nearPlaceholder = 40
	rethreshold     = 0.9
)

// A Lane finds names and addresses. It is safe for concurrent use.
type Lane struct {
	wanted [tagger.Kinds]bool
	pool   sync.Pool // of *scratch
}

type scratch struct {
	*tagger.Tagger
	entities     []tagger.Entity
	placeholders []token.Match
}

// New returns a lane for those of PERSON, ADDRESS, ORG and LOCATION that are on in types.
func New(types locate.Types) *Lane {
	l := new(Lane)
	for kind, t := range kindTypes {
		l.wanted[kind] = types[t]
	}
	l.pool.New = func() any { return &scratch{Tagger: tagger.New(model(), l.wanted)} }
	return l
}

// Find implements [locate.Lane]. It leaves alone what earlier lanes found,
// except that it may widen a name or an address.
func (l *Lane) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	if l.wanted == [tagger.Kinds]bool{} {
		return found, nil
	}
	s := l.pool.Get().(*scratch)
	defer l.pool.Put(s)
	s.Reset(text.Bytes)
	for _, span := range found {
		if span.Type != locate.Person && span.Type != locate.Address && span.Type != locate.URL {
			s.Skip(span.Start, span.End)
		}
	}
	s.entities = s.Tag(s.entities[:0])
	for _, e := range s.entities {
		if e.Score >= s.least(text.Bytes, e) {
			found = appendSpan(found, text.Bytes, e)
		}
	}
	return found, nil
}

// least returns the score that an entity needs to be a finding.
func (s *scratch) least(text []byte, e tagger.Entity) float32 {
	if e.Score < threshold {
		return threshold
	}
	from := max(e.Start-nearPlaceholder, 0)
	s.placeholders = token.Find(s.placeholders[:0], text[from:min(e.End+nearPlaceholder, len(text))], nil)
	for _, p := range s.placeholders {
		if from+p.Start < e.End && e.Start < from+p.End {
			return math.MaxFloat32
		}
	}
	if len(s.placeholders) > 0 {
		return rethreshold
	}
	return threshold
}

// appendSpan appends an entity, with the bracket that it leaves open.
func appendSpan(found []locate.Span, text []byte, e tagger.Entity) []locate.Span {
	value := text[e.Start:e.End]
	if e.End < len(text) && text[e.End] == ')' && bytes.LastIndexByte(value, '(') > bytes.LastIndexByte(value, ')') {
		e.End++
	}
	return append(found, locate.Span{
		Start: e.Start, End: e.End, Type: kindTypes[e.Kind], Rule: "names",
		Score: float32(math.Round(float64(e.Score)*100) / 100), Source: locate.Guess,
	})
}

// Ordinary reports whether a word is mostly something other than a person's
// name, as "will", "Rose", "van" and "London" are. Such a word does not spread
// alone: see [locate.Locator].
func Ordinary(word []byte) bool {
	w := tagger.ReadWord(word)
	e := model().Lexicon.Lookup(w.Key())
	return e.Get(tagger.Frequency) >= 3 && (e.Get(tagger.Lowercase) >= 4 || e.Get(tagger.AsPerson) <= 6)
}
