package tagger

import "slices"

// A token with probability joins belongs to the entity beside it. It is low,
// since half a name hidden is a name leaked.
const joins = 0.12

// An Entity is one finding.
type Entity struct {
	Start, End int
	Kind       Kind
	// Score is the probability of its surest word.
	Score float32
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
		// Two names with only a space between them are taken for one.
		glued := i > first && t.tokens[i].class == gapSpace && min(t.tags[i-1].Of(Person), t.tags[i].Of(Person)) > 0.5
		// Nothing runs from one line of a log into the next.
		apart := i > first && t.tokens[i].class == gapLine && (t.tokens[i-1].Setting.logLike || t.tokens[i].Setting.logLike)
		if inside := begins+continues >= joins; !inside || apart || begins > continues && !glued {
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
		tok := &t.tokens[i]
		afterCapital := i > from && t.tokens[i-1].Shape == Title && tok.class == gapSpace
		return begins+continues < 0.5 && tok.Shape == Lower && (tok.Entry.Get(Lowercase) >= 5 || afterCapital && tok.Entry.Get(Family) == 0)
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
	if score < t.needs(kind, from, to) {
		return found
	}
	switch kind {
	case Person:
		from, to = t.whole(from, to)
	case Address:
		to = t.withTown(to)
	default:
	}
	// "Lovelace, Ada" is one person. "Wei Zhang, Li Na" are two, as are names on two lines.
	for i := from + 1; i < to && kind == Person; i++ {
		if class := t.tokens[i].class; class == gapLine || class == gapComma && i-from > 1 && to-i > 1 {
			found = append(found, Entity{t.tokens[from].Start, t.tokens[i-1].End, kind, score})
			from = i
		}
	}
	return append(found, Entity{t.tokens[from].Start, t.tokens[to-1].End, kind, score})
}

// afterParticle reports whether token i is a family name after a "De" or a "Van".
// At the start of a sentence, the network takes those for ordinary words.
func (t *Tagger) afterParticle(i int) bool {
	before, tok := &t.tokens[i-1], &t.tokens[i]
	if before.Shape != Title || tok.Shape != Title || tok.class != gapSpace || tok.Entry.Get(Given) >= 2 || !t.open(i-1) {
		return false
	}
	switch string(t.text.bytes[before.Start:before.End]) {
	case "De", "Del", "Della", "Di", "Da", "Dos", "Du", "Le", "Van", "Von", "Ter", "Ten", "El", "Al":
		return true
	}
	return false
}

// whole widens a name by a part that the network took for an ordinary word, as
// in "Destiny Allison" and "Anna Childs".
func (t *Tagger) whole(from, to int) (int, int) {
	part := func(i int, as Trait) bool {
		tok := &t.tokens[i]
		return tok.Shape == Title && tok.Entry.Get(as) >= 2 && tok.Entry.Get(Frequency) <= 5 &&
			tok.Entry.Get(Leads)+tok.Entry.Get(Street) == 0 && t.open(i)
	}
	before, first := &t.tokens[from-1], &t.tokens[from]
	switch lone := to-from == 1 && first.Shape == Title; {
	case t.afterParticle(from), lone && first.class == gapSpace && first.Entry.Get(Family) > 0 && part(from-1, Given):
		from--
	case lone && first.class == gapComma && first.Entry.Get(Family) == 0 && isTitle(*before) && before.Entry.Get(Frequency) == 0 && t.open(from-1):
		from-- // a family name that the lexicon lacks, as in "Okonkwo, Adaeze"
	case lone && t.tokens[to].class == gapSpace && first.Entry.Get(Given) > 0 && part(to, Family):
		to++
	case to-from > 1 && t.tokens[to-1].Shape == initial && t.tokens[to].class == gapSpace &&
		t.tokens[to].Shape == first.Shape && t.tokens[to].Entry.Get(Family) > 0 && t.open(to):
		to++ // "JANE Q PUBLIC"
	}
	return from, to
}

// withTown returns the end of an address with the postcode and the town that a
// preposition joins to it, as in "Goethestraße 12 in 80336 München".
func (t *Tagger) withTown(to int) int {
	town := to + 2
	if t.tokens[town].Shape == Upper && t.tokens[town].size == 2 { // 3511 AB Utrecht
		town++
	}
	if town >= t.last || t.tokens[to].Shape != Lower || t.tokens[to].size > 2 || !isPostcode(t.tokens[to+1]) || t.tokens[town].Entry.Get(AsPlace) < 4 {
		return to
	}
	for i := to; i <= town; i++ {
		if t.tokens[i].class != gapSpace || !t.open(i) {
			return to
		}
	}
	return town + 1
}
