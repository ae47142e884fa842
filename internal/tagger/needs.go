package tagger

import "slices"

// needs returns the least score at which the tokens from..to are an entity at
// all. It is high where a false finding is both likely and costly, as it would spread.
func (t *Tagger) needs(kind Kind, from, to int) float32 {
	switch tokens := t.tokens[from:to]; {
	case kind == Person:
		return t.personNeeds(from, to)
	case kind == Address:
		return addressNeeds(tokens)
	case tokens[0].Setting.logLike:
		return sure
	}
	return 0
}

const (
	sure  = 0.96
	never = 2
)

func (t *Tagger) personNeeds(from, to int) float32 {
	tokens, before, first, after := t.tokens[from:to], &t.tokens[from-1], &t.tokens[from], &t.tokens[to]
	lone, e := len(tokens) == 1, first.Entry
	usual := func(t Token) bool {
		given := t.Entry.Get(Given)
		return given >= 2 || !lone && given == 1 || t.Shape == Title && t.Entry.Get(AsPerson) >= 11 && (!lone || isListed(t))
	}
	switch {
	case (before.Entry.Get(Leads) != 0 || before.role() == greeting) && before.Shape == Title && first.Shape != Lower, t.greeted(from):
		return 0
	case t.isNamesake(from, to), string(t.text.bytes[first.Start:t.tokens[to-1].End]) == "P.S":
		return never
	case lone && first.Shape == Lower && after.class == gapJoin && after.Shape >= ordinal:
		return never // a host or a pod, as "edgar-0"
	case lone && first.Shape != Title && first.Shape != twoHumps && !isListed(*first) && e.Get(AsPerson) < 7:
		return 0.97
	case lone && first.Shape == Lower && e.Get(Lowercase) >= 4 && e.Get(Frequency) >= 5:
		return 0.9 // "to mark the bill"
	case !first.Setting.logLike:
		return 0
	case first.Shape == Lower && slices.ContainsFunc(t.tokens[from-Behind:from], func(t Token) bool { return t.role() == speaker }):
		return 0 // a chat with time stamps
	case !slices.ContainsFunc(tokens, isTitle) && !slices.ContainsFunc(tokens, isListed) && first.Shape != twoHumps:
		return never
	case !slices.ContainsFunc(tokens, usual):
		return sure
	case lone && e.Get(Lowercase) >= 4:
		return 0.9 // "Max", "Mark"
	case lone:
		return 0.75
	}
	return 0.6
}

func addressNeeds(tokens []Token) float32 {
	first := &tokens[0]
	street := func(t Token) bool { return t.Entry.Get(Street) != 0 }
	capital := func(t Token) bool { return t.Shape == Title || t.Shape == Upper }
	switch {
	case !slices.ContainsFunc(tokens, func(t Token) bool {
		return capital(t) || t.Shape == Lower && (street(t) || t.Entry.Get(SeedLower) != 0)
	}):
		return never // only numbers and ordinary words
	case !first.Setting.logLike:
		return 0
	case slices.ContainsFunc(tokens, street) && slices.ContainsFunc(tokens[1:], func(t Token) bool { return t.class == gapComma && isPostcode(t) }):
		return 0.6
	case first.Shape == Lower && !slices.ContainsFunc(tokens, isTitle):
		return never // "via port 2"
	case !slices.ContainsFunc(tokens, capital) && !slices.ContainsFunc(tokens, street):
		return never // "42 eden delta 42"
	case !slices.ContainsFunc(tokens, func(t Token) bool { return street(t) && t.Shape != Lower }):
		return sure
	case len(tokens) == 1:
		return 0.75
	}
	return 0.6
}

func isPostcode(t Token) bool { return t.Shape == number+3 || t.Shape == number+4 }
func isTitle(t Token) bool    { return t.Shape == Title }
func isListed(t Token) bool   { return t.Entry.Get(Given)+t.Entry.Get(Family) > 0 }

// greeted reports whether token i is a common given name that makes a whole greeting, as in "Hello Hope,".
func (t *Tagger) greeted(i int) bool {
	tok, after := &t.tokens[i], &t.tokens[i+1]
	return tok.Entry.Get(Given) == 3 && tok.class == gapSpace && after.class != gapSpace && after.class != gapJoin &&
		t.tokens[i-1].role() == greeting
}

// isNamesake reports whether the tokens from..to are software that has a person's
// name. With a family name, or in talk of people, it is a person all the same.
func (t *Tagger) isNamesake(from, to int) bool {
	first, after := &t.tokens[from], &t.tokens[from+1]
	role := first.role()
	if role != mostlySoftware && role != alsoSoftware ||
		slices.ContainsFunc(t.tokens[from+1:to], func(t Token) bool { return isTitle(t) && t.role() != part || isListed(t) }) {
		return false
	}
	// Before a colon stands the speaker of a chat.
	inLog, hasPart := first.Setting.logLike && after.class != gapColon, after.class == gapSpace && after.role() == part
	technical := inLog && hasPart || role == mostlySoftware && (inLog || hasPart)
	// The window around the first token has been read. Only its own line counts.
	for _, step := range [...]int{-1, 1} {
		for i := from + step; i >= from-Behind && i <= from+Ahead; i += step {
			if class := t.tokens[max(i, i-step)].class; class == gapLine || class == gapEdge {
				break
			}
			switch t.tokens[i].role() {
			case speaker, personal, greeting:
				return false
			case operation:
				technical = technical || role == mostlySoftware
			default:
			}
		}
	}
	return technical
}
