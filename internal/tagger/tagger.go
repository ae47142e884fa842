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
	"slices"

	"github.com/piighost/piighost/internal/scan"
)

const (
	// A score below unlikely is taken for impossible.
	unlikely = -4
	// reach is the most tokens that a run extends to either side of its seed.
	reach = 32
	// A token with probability joins belongs to the entity beside it. It is
	// low, since half a name hidden is a name leaked.
	joins = 0.12
)

// An Entity is one finding.
type Entity struct {
	Start, End int
	Kind       Kind
	// Score is the probability of its surest word.
	Score float32
}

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

// Reset starts on a text.
func (t *Tagger) Reset(text []byte) {
	t.text.Reset(t.model.Lexicon, text)
	n := len(text)/64 + 1
	t.skip = slices.Grow(t.skip[:0], n)[:n]
	clear(t.skip)
}

// Skip keeps the words that start from start up to end out of every entity.
func (t *Tagger) Skip(start, end int) {
	for ; start < end; start = start | 63 + 1 {
		t.skip[start>>6] |= ^uint64(0) >> (64 - min(end-start, 64)) << (start & 63)
	}
}

// Tag appends the text's entities, in order, and lets go of the text.
func (t *Tagger) Tag(found []Entity) []Entity {
	seeds := t.text.Seeds(t.wanted[Org] || t.wanted[Location])
	done := 0
	for at := seeds.Next(0); at >= 0; at = seeds.Next(max(at+1, done)) {
		if t.skip.Has(at) {
			continue
		}
		if from, to := t.grow(at, done); from < to {
			for i := from; i < to; i++ {
				t.tags[i] = t.scores[i].Odds()
			}
			Settle(t.tags[from:to])
			found = t.collect(found, from, to)
			done = t.tokens[to-1].End
		}
	}
	t.text.bytes = nil
	return found
}

// grow scores the run of tokens that might share an entity with the seed at
// start, and returns its bounds. It does not go back beyond done.
func (t *Tagger) grow(start, done int) (from, to int) {
	const seed = reach + Behind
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
	// Capitals before an underscore or in angle brackets are a constant or a placeholder.
	text := t.text.bytes
	if tok.Shape == Upper && tok.End < len(text) && (text[tok.End] == '_' || tok.Start > 0 && text[tok.Start-1] == '<') {
		return false
	}
	return tok.Shape != edge && !t.skip.Has(tok.Start)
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
	for k := range Kinds {
		begins = begins || t.wanted[k] && scores[k] > unlikely
		continues = continues || t.wanted[k] && scores[Kinds+k] > unlikely
	}
	return begins, continues
}

// weigh returns the probabilities that token i begins and that it continues an entity of a wanted kind.
func (t *Tagger) weigh(i int) (begins, continues float32) {
	for k := range Kinds {
		if t.wanted[k] {
			begins, continues = begins+t.tags[i][k], continues+t.tags[i][Kinds+k]
		}
	}
	return begins, continues
}

// collect appends the entities among the settled tokens from..to.
func (t *Tagger) collect(found []Entity, from, to int) []Entity {
	first := from
	for i := from; i < to; i++ {
		begins, continues := t.weigh(i)
		if inside := begins+continues >= joins; !inside || begins > continues {
			found = t.appendEntity(found, first, i)
			if first = i; !inside {
				first++
			}
		}
	}
	return t.appendEntity(found, first, to)
}

// appendEntity appends the tokens from..to, less the doubtful ordinary words at their ends.
func (t *Tagger) appendEntity(found []Entity, from, to int) []Entity {
	stray := func(i int) bool {
		begins, continues := t.weigh(i)
		return begins+continues < 0.5 && t.tokens[i].Shape == Lower && t.tokens[i].Entry.Get(Lowercase) >= 5
	}
	for from < to && stray(from) {
		from++
	}
	for from < to && stray(to-1) {
		to--
	}
	if from == to {
		return found
	}
	var score float32
	var votes [Kinds]float32
	for i := from; i < to; i++ {
		begins, continues := t.weigh(i)
		score = min(max(score, begins+continues), 1)
		for k := range Kinds {
			if t.wanted[k] {
				votes[k] += t.tags[i].Of(k)
			}
		}
	}
	kind := Kind(slices.Index(votes[:], slices.Max(votes[:])))
	// "Lovelace, Ada" is one person. "Wei Zhang, Li Na" are two, as are names on two lines.
	for i := from + 1; i < to && kind == Person; i++ {
		if class := t.tokens[i].class; class == gapLine || class == gapComma && i-from > 1 && to-i > 1 {
			found = append(found, Entity{t.tokens[from].Start, t.tokens[i-1].End, kind, score})
			from = i
		}
	}
	return append(found, Entity{t.tokens[from].Start, t.tokens[to-1].End, kind, score})
}
