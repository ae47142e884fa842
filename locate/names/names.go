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

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/internal/tagger"
	"github.com/piighost/piighost/locate"
)

//go:embed model.bin
var modelFile []byte

var model = sync.OnceValue(func() *tagger.Model { return tagger.Load(modelFile) })

var kindTypes = [tagger.Kinds]locate.Type{locate.Person, locate.Address, locate.Org, locate.Location}

// threshold is the least score of a finding. It is under a half because a leak
// is worse than a false mask.
const threshold = 0.35

// A Lane finds names and addresses. It is safe for concurrent use.
type Lane struct {
	wanted [tagger.Kinds]bool
	pool   sync.Pool // of *scratch
}

type scratch struct {
	whole    *tagger.Tagger
	entities []tagger.Entity
	// skip marks the bytes that no name may take, and masked all that were found so far.
	skip, masked scan.Bits
	again
}

// New returns a lane for those of PERSON, ADDRESS, ORG and LOCATION that are on in types.
func New(types locate.Types) *Lane {
	l := new(Lane)
	for kind, t := range kindTypes {
		l.wanted[kind] = types[t]
	}
	l.pool.New = func() any {
		return &scratch{whole: tagger.New(model(), l.wanted), again: again{part: tagger.New(model(), l.wanted)}}
	}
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
	s.skip, s.masked = scan.Blank(s.skip, text.Bytes), scan.Blank(s.masked, text.Bytes)
	for _, span := range found {
		s.masked.SetRange(span.Start, span.End)
		if !mayGrow(text.Bytes, span) {
			s.skip.SetRange(span.Start, span.End)
		}
	}
	var seeds scan.Bits
	s.entities, seeds = s.whole.Tag(s.entities[:0], text.Bytes, s.skip)
	for _, e := range s.entities {
		if e.Score >= threshold && s.survives(text.Bytes, e) {
			found = appendSpan(found, text.Bytes, e)
			s.masked.SetRange(e.Start, e.End)
		}
	}
	for at := seeds.Next(0); at >= 0; at = seeds.Next(at + 1) {
		if e, ok := s.look(text.Bytes, s.masked, at); ok && s.survives(text.Bytes, e) {
			found = appendSpan(found, text.Bytes, e)
			s.masked.SetRange(e.Start, e.End)
		}
	}
	return found, nil
}

// mayGrow reports whether an earlier finding is worth reading: a name or an
// address that is less than its cell, or a URL, which can be allowed.
func mayGrow(text []byte, s locate.Span) bool {
	whole := (s.Start == 0 || text[s.Start-1] == 0) && (s.End == len(text) || text[s.End] == 0)
	return (s.Type == locate.Person || s.Type == locate.Address) && !whole || s.Type == locate.URL
}

// appendSpan appends an entity, with the bracket that it leaves open.
func appendSpan(found []locate.Span, text []byte, e tagger.Entity) []locate.Span {
	value := text[e.Start:e.End]
	if kindTypes[e.Kind] == locate.Address && isPort(text, e.Start) && bytes.Equal(value, bytes.ToLower(value)) {
		return found // as in "host.example:80 close, 12345 bytes"
	}
	if e.End < len(text) && text[e.End] == ')' && bytes.LastIndexByte(value, '(') > bytes.LastIndexByte(value, ')') {
		e.End++
	}
	return append(found, locate.Span{
		Start: e.Start, End: e.End, Type: kindTypes[e.Kind], Rule: "names",
		Score: float32(math.Round(float64(e.Score)*100) / 100), Source: locate.Guess,
	})
}

// isPort reports whether a number at i follows the colon after a host, an address or a placeholder.
func isPort(text []byte, i int) bool {
	if i == 0 || text[i-1] != ':' || text[i]-'0' > 9 {
		return false
	}
	host := text[max(0, i-64) : i-1]
	return bytes.ContainsAny(host[bytes.LastIndexAny(host, " \n\x00")+1:], ".>]")
}

// Ordinary reports whether a word is mostly something other than a person's
// name, as "will", "Rose", "van" and "London" are. Such a word does not spread
// alone: see [locate.Locator].
func Ordinary(word []byte) bool {
	w := tagger.ReadWord(word)
	e := model().Lexicon.Lookup(w.Key())
	return e.Get(tagger.Frequency) >= 3 && (e.Get(tagger.Lowercase) >= 4 || e.Get(tagger.AsPerson) <= 6)
}
