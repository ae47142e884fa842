// Package custom holds the lanes that users fill themselves: lists of terms,
// and regular expressions. The cost of either hardly grows with their number.
package custom

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

const (
	// maxWords bounds the work at each word of a text.
	maxWords = 64
	// maxGap is the longest stretch between two words of a term: a line break and an indent.
	maxGap = 80
)

// ErrNoWord is the error for a term that is empty or all marks.
var ErrNoWord = errors.New("a term needs a letter or a digit")

// Terms finds fixed words and phrases: as whole words, in any letter case, and
// with any spacing or a joining mark between their words. Add all terms before the first Find.
type Terms struct {
	// A term is known by a 64-bit hash of its words alone, which keeps a long
	// list small. So is each run of words that a term starts with.
	entries table
	edged   map[uint64][]edges
	types   []locate.Type
	// heads is a Bloom filter of how the terms' first words start, and initials
	// has their first bytes. Few words of a text pass both.
	heads    []uint64
	initials [256]bool
	starts   func() *scan.Set
	scratch  []byte
}

// edges are the marks around a term's words, as in "C++" or ".NET".
type edges struct {
	before, after string
	typ           locate.Type
}

// NewTerms returns an empty list with room for about n terms.
func NewTerms(n int) *Terms {
	t := &Terms{
		entries: newTable(2 * n),
		edged:   map[uint64][]edges{},
		heads:   make([]uint64, 1<<min(bits.Len(uint(n/4+64)), headBits)),
	}
	t.starts = sync.OnceValue(func() *scan.Set {
		members := []byte(scan.High)
		for c, used := range t.initials[:128] {
			if used {
				members = append(append(members, byte(c)), bytes.ToUpper([]byte{byte(c)})...)
			}
		}
		return scan.NewSet(string(members))
	})
	return t
}

const headBits = 20

// headSlot returns where the filter keeps a head, and its three bits there.
func (t *Terms) headSlot(head uint64) (*uint64, uint64) {
	h := (head ^ head>>29) * golden
	return &t.heads[int(h>>(64-headBits))&(len(t.heads)-1)], 1<<(h>>26&63) | 1<<(h>>32&63) | 1<<(h>>38&63)
}

// Add adds a term. One that is added twice keeps its first type, unless the second is SECRET.
func (t *Terms) Add(typ locate.Type, term []byte) error {
	term = bytes.TrimSpace(term)
	// A term with marks inside, such as "J. Smith", is also filed without them.
	var exact, plain uint64
	first, end, words := 0, 0, 0
	for word := range scan.EachWord(term) {
		start := cap(term) - cap(word)
		t.scratch = fold(t.scratch[:0], word)
		var marks []byte
		if words++; words == 1 {
			first = start
			slot, mask := t.headSlot(head(t.scratch))
			*slot |= mask
			t.initials[byte(head(t.scratch))] = true
		} else {
			marks = gapMarks(term[end:start])
			t.update(exact, plain, entry{goesOn: true})
		}
		exact, plain, end = chain(exact, marks, t.scratch), chain(plain, nil, t.scratch), start+len(word)
	}
	if words == 0 {
		return ErrNoWord
	}
	if words > maxWords {
		return errors.New("a term may have at most 64 words")
	}
	if first > 0 || end < len(term) {
		t.edged[exact] = append(t.edged[exact], edges{string(term[:first]), string(term[end:]), typ})
		t.update(exact, exact, entry{edged: true})
		if words == 1 { // "C++" does not stand for "C", but "Acme Inc." does for "Acme Inc"
			return nil
		}
	}
	i := slices.Index(t.types, typ)
	if i < 0 {
		i, t.types = len(t.types), append(t.types, typ)
	}
	t.update(exact, plain, entry{typ: uint32(i + 1)})
	return nil
}

func (t *Terms) update(exact, plain uint64, with entry) {
	e := t.entries.add(exact)
	if with.typ != 0 && (e.typ == 0 || t.types[with.typ-1] == locate.Secret) {
		e.typ = with.typ
	}
	e.goesOn, e.edged = e.goesOn || with.goesOn, e.edged || with.edged
	if plain != exact {
		t.update(plain, plain, with)
	}
}

// A termSearch is the state of one Find.
type termSearch struct {
	*Terms
	text       []byte
	words      scan.Words
	candidates scan.Bits
	folded     []byte
	found      []locate.Span
}

var termSearches = sync.Pool{New: func() any { return new(termSearch) }}

// Find implements [locate.Lane].
func (t *Terms) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	s := termSearches.Get().(*termSearch)
	defer termSearches.Put(s)
	s.Terms, s.text, s.found = t, text.Bytes, found
	s.words.Mark(s.text)
	s.candidates = t.starts().Mask(s.candidates, s.text)
	s.sift()
	for i := s.candidates.Next(0); i >= 0; i = s.candidates.Next(i + 1) {
		s.match(i)
	}
	found, s.Terms, s.text, s.found = s.found, nil, nil, nil
	return found, nil
}

// sift leaves as candidates the words that start as a term does. It reads each
// word's head in one load; a head that is not ASCII is left for match to fold.
func (s *termSearch) sift() {
	const spaces, highs = 0x2020202020202020, 0x8080808080808080
	text, ends := s.text, s.words.Ends
	for w, starts := range s.words.Starts {
		starts &= s.candidates[w]
		if len(text) < w*64+72 {
			s.candidates[w] = starts
			continue
		}
		block, here, next := (*[72]byte)(text[w*64:]), ends[w]>>1, ends[w+1]
		here, next = here|next<<63, next>>1
		var kept uint64
		for ; starts != 0; starts &= starts - 1 {
			at := uint(bits.TrailingZeros64(starts)) & 63
			last := bits.TrailingZeros8(uint8(here>>at|next<<1<<(63-at)) | 0x80)
			first := (binary.LittleEndian.Uint64(block[at:]) | spaces) & (^uint64(0) >> ((56 - 8*last) & 63))
			if slot, mask := s.headSlot(first); *slot&mask == mask || first&highs != 0 {
				kept |= 1 << at
			}
		}
		s.candidates[w] = kept
	}
}

// match reports the terms that start with the word at start.
func (s *termSearch) match(start int) {
	var hash uint64
	var marks []byte
	for at := start; ; {
		end := s.words.Ends.Next(at + 1)
		s.folded = fold(s.folded[:0], s.text[at:end])
		if slot, mask := s.headSlot(head(s.folded)); at == start && *slot&mask != mask {
			return
		}
		hash = chain(hash, marks, s.folded)
		e := s.entries.slot(hash)
		if e.typ != 0 {
			s.report(start, end, s.types[e.typ-1])
		}
		if e.edged {
			s.reportEdged(start, end, s.edged[hash])
		}
		if !e.goesOn {
			return
		}
		if at = s.words.Starts.Next(end); at < 0 || at-end > maxGap || bytes.Count(s.text[end:at], []byte("\n")) > 1 {
			return
		}
		marks = gapMarks(s.text[end:at]) // a NUL is a mark that no term has
	}
}

func (s *termSearch) reportEdged(start, end int, all []edges) {
	for _, e := range all {
		if bytes.HasSuffix(s.text[:start], []byte(e.before)) && bytes.HasPrefix(s.text[end:], []byte(e.after)) {
			s.report(start-len(e.before), end+len(e.after), e.typ)
		}
	}
}

// report masks a term line by line, so that a wrapped one keeps its line break.
func (s *termSearch) report(start, end int, typ locate.Type) {
	for line := range bytes.Lines(s.text[start:end]) {
		if part := bytes.TrimSpace(line); len(part) > 0 {
			at := start + cap(line) - cap(part)
			s.found = append(s.found, locate.Span{Start: at, End: at + len(part), Type: typ, Rule: "term", Score: 1, Source: locate.Term})
		}
		start += len(line)
	}
}
