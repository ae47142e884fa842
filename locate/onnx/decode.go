package onnx

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

// floor is the score under which a word counts as certainly nothing, and is not kept.
const floor = 0.002

// A word is a whole word or punctuation mark with the model's best guess among the types that are on.
type word struct {
	start, end int
	score      float32 // the probability of that type, over all of its tags
	tag        uint16  // the likeliest of those tags
	standIn    bool    // the model read a stand-in for it
}

// guess turns one token's logits into a word without bounds. It overwrites them.
func (m *model) guess(logits []float32) (word, error) {
	top, total := slices.Max(logits), float32(0)
	for i, logit := range logits {
		logits[i] = float32(math.Exp(float64(logit - top)))
		total += logits[i]
	}
	if math.IsNaN(float64(total)) {
		return word{}, errors.New("the model is damaged: its scores are not numbers")
	}
	var best word
	for _, k := range m.kinds {
		w := word{tag: k.tags[0]}
		for _, tag := range k.tags {
			if w.score += logits[tag] / total; logits[tag] > logits[w.tag] {
				w.tag = tag
			}
		}
		if w.score > best.score {
			best = w
		}
	}
	return best, nil
}

// words joins tokens into words, and returns those with a score to speak of.
// A word's first token speaks for it, since many models are trained on no other.
func (r *reading) words() (words []word) {
	text := []byte(r.text)
	done := 0
	for t, token := range r.tokens {
		w := r.guesses[t]
		if w.start, w.end = max(done, int(token.Start)), int(token.End); w.start >= w.end {
			continue
		}
		// The word goes on to the end of its letters, also those that the tokenizer dropped.
		for inWord := endsInLetter(text[:w.end]); inWord && w.end < len(text); {
			class, size := scan.ClassAt(text[w.end:])
			c, _ := utf8.DecodeRune(text[w.end:])
			if inWord = class == scan.Letter || unicode.Is(unicode.Cf, c) && startsWithLetter(text[w.end+size:]); inWord {
				w.end += size
			}
		}
		// So does it begin with bytes that are not UTF-8, which count as letters.
		for w.start > done && startsWithLetter(text[w.start:]) && endsInLetter(text[:w.start]) {
			_, size := utf8.DecodeLastRune(text[:w.start])
			w.start -= size
		}
		if done = w.end; w.score >= floor {
			words = append(words, w)
		}
	}
	return slices.Clip(words)
}

func startsWithLetter(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	class, _ := scan.ClassAt(text)
	return class == scan.Letter
}

func endsInLetter(text []byte) bool {
	_, size := utf8.DecodeLastRune(text)
	return startsWithLetter(text[len(text)-size:])
}

// spans appends the findings in words. A finding needs one word at its type's
// threshold, and takes in the neighbours that reach half of that.
func (m *model) spans(found []locate.Span, text []byte, words []word) []locate.Span {
	words = slices.DeleteFunc(words, func(w word) bool { return w.score < m.kindOf(w).threshold/2 })
	for len(words) > 0 {
		n := 1
		for n < len(words) && m.continues(words[n-1], words[n], text) {
			n++
		}
		k := m.kindOf(words[0])
		span := locate.Span{Start: -1, Type: k.Type, Rule: "model", Source: locate.Guess}
		for _, w := range words[:n] {
			// Punctuation at either end stays, and a stand-in is no evidence.
			for part := range scan.EachWord(text[w.start:w.end]) {
				at := cap(text) - cap(part)
				if span.End = at + len(part); span.Start < 0 {
					span.Start = at
				}
				if !w.standIn {
					span.Score = max(span.Score, min(w.score, 1))
				}
			}
		}
		if words = words[n:]; span.Score >= k.threshold {
			found = append(found, span)
		}
	}
	return found
}

func (m *model) kindOf(w word) *kind { return &m.kinds[m.tags[w.tag].kind] }

// continues reports whether two words in a row are parts of one finding.
func (m *model) continues(a, b word, text []byte) bool {
	const maxGap = 16
	first, second := m.tags[a.tag], m.tags[b.tag]
	gap := text[min(a.end, b.start):b.start]
	if first.kind != second.kind || len(gap) > maxGap {
		return false
	}
	// A given name and a surname each begin, but make one person.
	apart := second.begins && first.label == second.label
	switch {
	case len(gap) == 0, len(gap) == 1 && (gap[0] == '-' || gap[0] == '\''):
		return true
	case len(bytes.TrimSpace(gap)) > 0:
		return false
	case bytes.ContainsAny(gap, "\n\t"):
		return !second.begins && m.kindOf(b).Type == locate.Address
	}
	return !apart
}
