package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/piighost/piighost/internal/tagger"
)

// distilled lists the traits in the columns of the lexicon's source.
var distilled = []tagger.Trait{
	tagger.Cluster, tagger.AsPerson, tagger.AsPlace, tagger.AsOrg,
	tagger.Lowercase, tagger.Frequency, tagger.Given, tagger.Family,
}

// usage counts how the corpus uses a word.
type usage struct {
	// These count by shape, from Lower to Upper: all uses, and the uses in names and in addresses.
	all, name, address [tagger.Upper + 1]int
	// context counts the uses outside names, and leads those of them that a name follows.
	context, leads int
}

func countUsage(rows []row) map[uint64]*usage {
	counts := map[uint64]*usage{}
	var text tagger.Text
	empty := make(tagger.Lexicon, tagger.LexiconSize)
	for _, r := range rows {
		tokens, tags := r.read(&text, empty)
		for i := tagger.Behind; i < len(tags); i++ {
			tok := &tokens[i]
			if first := r.Text[tok.Start]; first >= '0' && first <= '9' {
				continue
			}
			u := counts[tok.Key()]
			if u == nil {
				u = new(usage)
				counts[tok.Key()] = u
			}
			in := func(k tagger.Kind) bool { return tags[i] == k || tags[i] == tagger.Kinds+k }
			if tok.Shape <= tagger.Upper {
				u.all[tok.Shape]++
				if in(tagger.Person) {
					u.name[tok.Shape]++
				} else if in(tagger.Address) {
					u.address[tok.Shape]++
				}
			}
			if !in(tagger.Person) {
				u.context++
			}
			if tags[i] == tagger.Outside && i+1 < len(tags) && tags[i+1] == tagger.Person {
				u.leads++
			}
		}
	}
	return counts
}

// buildLexicon adds what the corpus says of each word to the distilled traits.
func buildLexicon(path string, rows []row) (tagger.Lexicon, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	counts := countUsage(rows)
	frequent := slices.SortedFunc(maps.Keys(counts), func(a, b uint64) int {
		return cmp.Or(counts[b].context-counts[a].context, cmp.Compare(a, b))
	})
	frequent = frequent[:min(len(frequent), 4095)]

	entries := map[uint64]tagger.Entry{}
	for i, key := range frequent {
		entries[key] = tagger.Entry(0).With(tagger.Identity, uint32(i+1))
	}
	order := slices.Clone(frequent)
	for line := range strings.Lines(string(source)) {
		columns := strings.Fields(line)
		if len(columns) != 1+len(distilled) {
			return nil, fmt.Errorf("%s: a line has %d columns", path, len(columns))
		}
		word := tagger.ReadWord([]byte(columns[0]))
		entry := entries[word.Key()]
		for i, trait := range distilled {
			value, err := strconv.ParseUint(columns[1+i], 10, 16)
			if err != nil {
				return nil, err
			}
			entry = entry.With(trait, uint32(value))
		}
		entries[word.Key()] = withSeeds(entry, columns[0], cmp.Or(counts[word.Key()], &usage{}))
		order = append(order, word.Key())
	}
	lexicon := make(tagger.Lexicon, tagger.LexiconSize)
	for _, key := range order {
		lexicon.Add(key, entries[key])
	}
	return lexicon, nil
}

// withSeeds decides in which letter cases the gate lets a word through.
func withSeeds(e tagger.Entry, word string, u *usage) tagger.Entry {
	person, lower, frequency := e.Get(tagger.AsPerson), e.Get(tagger.Lowercase), e.Get(tagger.Frequency)
	given, listed := e.Get(tagger.Given), max(e.Get(tagger.Given), e.Get(tagger.Family))
	inNames := func(s tagger.Shape, percent int) bool { return u.name[s] >= 4 && u.name[s]*100 >= u.all[s]*percent }
	inAddresses := func(s tagger.Shape) bool { return u.address[s] >= 12 && u.address[s]*100 >= u.all[s]*40 }
	read := tagger.ReadWord([]byte(word))
	isStreet := read.IsStreet()
	name := person >= 8 && lower <= 3 || listed >= 2 && person >= 6 && lower <= 4 || frequency == 0 && listed > 0
	long := len(word) > 3 || len(word) == 3 && listed == 3

	set := func(t tagger.Trait, on bool) {
		if on {
			e = e.With(t, 1)
		}
	}
	set(tagger.Street, isStreet || inAddresses(tagger.Title) && u.address[tagger.Title] >= 100)
	set(tagger.SeedTitle, name || isStreet || inNames(tagger.Title, 30) || inAddresses(tagger.Title) || person >= 6 ||
		listed >= 2 && person >= 4 || frequency <= 2 && lower <= 3 && person >= 4)
	set(tagger.SeedUpper, name && long || isStreet || len(word) > 2 && inNames(tagger.Upper, 40) ||
		inAddresses(tagger.Upper) && len(word) > 2 || given == 3 && person >= 6 && long)
	set(tagger.SeedLower, name && long || isStreet || inNames(tagger.Lower, 30) || inAddresses(tagger.Lower) ||
		person >= 7 && lower <= 4 && long || given >= 2 && person >= 7 && lower <= 5 && len(word) > 2)
	set(tagger.Leads, u.leads >= 20 && u.leads*100 >= u.context*35 || word == "name")
	return e
}
