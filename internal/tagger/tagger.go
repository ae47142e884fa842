// Package tagger finds names and addresses with a lexicon and a tiny network.
// The names lane and the program that trains the network share it, so that
// both see the same features.
//
// A gate picks a few words as seeds. The network scores a seed from the words
// around it, and then its neighbours for as long as they might belong to the
// same entity. Nothing else is read, so a finding does not depend on where the
// text starts.
package tagger

import (
	"bytes"

	"github.com/piighost/piighost/internal/scan"
)

const (
	// A score below unlikely is taken for impossible.
	unlikely = -4
	// likely is the least score of a given name in a greeting.
	likely = 2
	// reach is the most tokens that a run extends to either side of its seed.
	reach = 32
)

// A Tagger holds the memory for tagging one text at a time.
type Tagger struct {
	model  *Model
	wanted [Kinds]bool
	text   Text
	skip   scan.Bits
	// tokens[first:last] have been read, around the seed at the middle.
	tokens      [2*reach + len(Window{}) + 1]Token
	first, last int
	scores      [2*reach + len(Window{}) + 1]Scores
	tags        [2*reach + len(Window{}) + 1]Tags
}

// New returns a tagger for the wanted kinds.
func New(model *Model, wanted [Kinds]bool) *Tagger { return &Tagger{model: model, wanted: wanted} }

// Tag appends the entities of a text, in order. They include no word that
// starts at a bit of skip, which is as long as the text's other bitmaps. Tag
// also returns the seeds, which are valid until the next call.
func (t *Tagger) Tag(found []Entity, text []byte, skip scan.Bits) ([]Entity, scan.Bits) {
	t.text.Reset(t.model.Lexicon, text)
	t.skip = skip
	seeds := t.text.Seeds(t.wanted[Org] || t.wanted[Location])
	done := 0
	for at := seeds.Next(0); at >= 0; at = seeds.Next(max(at+1, done)) {
		found, done = t.around(found, at, done)
	}
	t.text.bytes = nil
	return found, seeds
}

// TagAt is Tag with one seed: the word that starts at the given offset.
func (t *Tagger) TagAt(found []Entity, text []byte, skip scan.Bits, at int) []Entity {
	t.text.Reset(t.model.Lexicon, text)
	if t.skip = skip; t.text.Next(at) == at {
		found, _ = t.around(found, at, 0)
	}
	return found
}

// around appends the entities around a seed, none before done, and returns how far it got.
func (t *Tagger) around(found []Entity, seed, done int) ([]Entity, int) {
	from, to := t.grow(seed, done)
	if from == to {
		return found, done
	}
	for i := from; i < to; i++ {
		t.tags[i] = t.scores[i].Odds()
	}
	Settle(t.tags[from:to])
	return t.collect(found, from, to), t.tokens[to-1].End
}

// grow scores the run of tokens that might share an entity with the seed at
// start, and returns its bounds. It does not go back beyond done.
func (t *Tagger) grow(start, done int) (from, to int) {
	const seed = reach + Behind
	if t.skip.Has(start) {
		return 0, 0
	}
	t.text.Read(&t.tokens[seed], start)
	if t.first, t.last = seed, seed+1; !t.open(seed) {
		return 0, 0
	}
	begins, continues := t.score(seed)
	if !begins && !continues {
		return 0, 0
	}
	from, to = seed, seed+1
	for continues && from > seed-reach && t.open(from-1) && t.tokens[from-1].Start >= done {
		from--
		_, continues = t.score(from)
	}
	for ; to <= seed+reach && t.open(to); to++ {
		if _, continues = t.score(to); !continues {
			break
		}
	}
	return from, to
}

// open reports whether token i, which has been read, can be in an entity.
func (t *Tagger) open(i int) bool {
	tok := &t.tokens[i]
	if tok.Shape == edge || t.skip.Has(tok.Start) {
		return false
	}
	// The words of <EMAIL_1> and of MAX_SIZE are no names.
	before, after := t.text.bytes[:tok.Start], t.text.bytes[tok.End:]
	if tok.Shape == Upper && (bytes.HasPrefix(after, []byte("_")) || bytes.HasSuffix(before, []byte("<"))) {
		return false
	}
	return tok.Shape < ordinal && tok.Shape != Upper || !bytes.HasSuffix(before, []byte("_"))
}

// score fills in the scores of token i, and reports whether it might begin or continue an entity.
func (t *Tagger) score(i int) (begins, continues bool) {
	for ; t.first > i-Behind; t.first-- {
		t.text.before(&t.tokens[t.first-1], &t.tokens[t.first])
	}
	for ; t.last <= i+Ahead; t.last++ {
		t.text.after(&t.tokens[t.last], &t.tokens[t.last-1])
	}
	tok, scores := &t.tokens[i], &t.scores[i]
	tok.Setting = t.text.Setting(tok.Start, tok.End)
	t.model.score((*Window)(t.tokens[i-Behind:]), scores)
	if t.greeted(i) {
		scores[Person] = max(scores[Person], likely)
	}
	for k := range Kinds {
		begins = begins || t.wanted[k] && scores[k] > unlikely
		continues = continues || t.wanted[k] && scores[Kinds+k] > unlikely
	}
	return begins, continues
}
