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
	if score < needs(kind, &t.tokens[from-1], t.tokens[from:to]) {
		return found
	}
	if kind == Person && t.afterParticle(from) {
		from--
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

// needs returns the least score at which the tokens are an entity at all. It is
// high where a false finding is both likely and costly, as it would spread.
func needs(kind Kind, before *Token, tokens []Token) float32 {
	const never = 2
	first := &tokens[0]
	lone, e := len(tokens) == 1, first.Entry
	usual := func(t Token) bool {
		return kind == Person && (t.Entry.Get(Given) >= 2 || !lone && t.Entry.Get(Given) == 1) ||
			kind == Address && t.Entry.Get(Street) != 0 && t.Shape != Lower
	}
	switch {
	case kind == Address && !slices.ContainsFunc(tokens, isPlaceWord):
		return never
	case kind == Person && before.Entry.Get(Leads) != 0 && before.Shape == Title && first.Shape != Lower:
		return 0
	case kind == Person && lone && first.Shape != Title && first.Shape != twoHumps &&
		e.Get(Given)+e.Get(Family) == 0 && e.Get(AsPerson) < 7:
		return 0.97
	case kind == Person && lone && first.Shape == Lower && e.Get(Lowercase) >= 4 && e.Get(Frequency) >= 5:
		return 0.9 // "to mark the bill"
	case !first.Setting.logLike:
		return 0
	case kind == Address && first.Shape == Lower && !slices.ContainsFunc(tokens, func(t Token) bool { return t.Shape == Title }):
		return never // "via port 2"
	case !slices.ContainsFunc(tokens, usual):
		return 0.96
	case lone:
		return 0.75
	}
	return 0.6
}

// isPlaceWord reports whether a token is more than a number or an ordinary word in lower case.
func isPlaceWord(t Token) bool {
	return t.Shape == Title || t.Shape == Upper || t.Shape == Lower && t.Entry.Get(Street)+t.Entry.Get(SeedLower) != 0
}
