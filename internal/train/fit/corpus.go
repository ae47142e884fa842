package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/piighost/piighost/internal/tagger"
)

// A row is one labelled text.
type row struct {
	Source string
	Text   string
	Spans  []struct {
		Start, End int
		Label      string
	}
}

// A tag is an index into tagger.Tags, or unknown.
type tag = tagger.Kind

const unknown = tagger.Outside + 1

var kinds = map[string]tagger.Kind{
	"PERSON": tagger.Person, "ADDRESS": tagger.Address, "ORG": tagger.Org, "LOCATION": tagger.Location,
}

func readCorpus(path string) ([]row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var rows []row
	for lines := json.NewDecoder(file); lines.More(); {
		var r row
		if err := lines.Decode(&r); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// read returns the row's tokens and their tags, padded so that each has a window.
func (r *row) read(text *tagger.Text, lexicon tagger.Lexicon) ([]tagger.Token, []tag) {
	text.Reset(lexicon, []byte(r.Text))
	tokens, tags := make([]tagger.Token, tagger.Behind), make([]tag, tagger.Behind)
	spans, begun := r.Spans, false
	var tok tagger.Token
	for at := text.Next(0); at >= 0; at = text.Next(tok.End) {
		text.Read(&tok, at)
		tok.Setting = text.Setting(tok.Start, tok.End)
		for len(spans) > 0 && spans[0].End <= tok.Start {
			spans, begun = spans[1:], false
		}
		t := tagger.Outside
		if len(spans) > 0 && spans[0].Start < tok.End {
			kind, known := kinds[spans[0].Label]
			switch {
			case !known:
				t = unknown
			case begun:
				t = tagger.Kinds + kind
			default:
				t, begun = kind, true
			}
		}
		// The teacher misses names in lower case, so its silence says nothing of them.
		if t == tagger.Outside && tok.Shape == tagger.Lower && tok.Entry.Get(tagger.AsPerson) >= 8 &&
			tok.Entry.Get(tagger.Lowercase) <= 4 && strings.Contains(r.Source, "silver/") {
			t = unknown
		}
		tokens, tags = append(tokens, tok), append(tags, t)
	}
	return append(tokens, make([]tagger.Token, tagger.Ahead)...), tags
}

// A lesson is a run of tagged tokens, with the context of a window around it.
type lesson struct {
	tokens []tagger.Token
	tags   []tag
}

// sample cuts out what the tagger will be asked about: the seeds, the entities
// and their neighbours, and a share of the other words.
func sample(rows []row, lexicon tagger.Lexicon, rng *rand.Rand) []lesson {
	var lessons []lesson
	var text tagger.Text
	for _, r := range rows {
		tokens, tags := r.read(&text, lexicon)
		seeds := text.Seeds(false)
		asked := make([]bool, len(tags)+1)
		for i := tagger.Behind; i < len(tags); i++ {
			t := &tokens[i]
			capital := t.Shape == tagger.Title || t.Shape == tagger.Upper
			switch {
			case tags[i] < tagger.Outside, seeds.Has(t.Start) && (capital || rng.IntN(3) == 0):
				asked[i-1], asked[i], asked[i+1] = true, true, true
			case seeds.Has(t.Start), capital && rng.IntN(4) == 0, rng.IntN(100) == 0:
				asked[i] = true
			}
		}
		for i := tagger.Behind; i < len(tags); i++ {
			from := i
			for i < len(tags) && asked[i] {
				i++
			}
			if i > from {
				lessons = append(lessons, lesson{tokens[from-tagger.Behind : i+tagger.Ahead], tags[from:i]})
			}
		}
	}
	return lessons
}
