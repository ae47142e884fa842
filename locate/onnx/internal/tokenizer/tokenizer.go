// Package tokenizer reads the tokenizer.json files of Hugging Face models:
// WordPiece, BPE and Unigram. Its tokens carry exact byte offsets into the
// original text, which is what masking needs.
//
// It departs from the reference in two ways, both on purpose. Text that spells
// a special token, such as "[SEP]", is ordinary text, so input cannot steer the
// model. And BPE and Unigram take a word of over maxWord characters in parts.
package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A Token is a vocabulary entry that stands for the text from Start up to End.
// The range leaves out white space, so it may be empty.
type Token struct{ ID, Start, End int32 }

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// Before and After are the ids that the model expects around a text.
	Before, After []int32

	normalize normalizer
	split     splitter
	model     model
	added     map[rune][]addedToken // by first character, longest first
}

// A char is a character of normalized text, with the bytes that it came from.
type char struct {
	r          rune
	start, end int32
}

type addedToken struct {
	ID      int32
	Content string
	Special bool
}

// Parse reads the contents of a tokenizer.json.
func Parse(data []byte) (*Tokenizer, error) {
	var spec struct {
		Normalizer    *normalizerSpec
		PreTokenizer  *splitterSpec `json:"pre_tokenizer"`
		PostProcessor *frameSpec    `json:"post_processor"`
		AddedTokens   []addedToken  `json:"added_tokens"`
		Model         modelSpec
	}
	if err := json.Unmarshal(data, &spec); err != nil {
		return nil, err
	}
	t := &Tokenizer{added: map[rune][]addedToken{}}
	slices.SortFunc(spec.AddedTokens, func(a, b addedToken) int { return cmp.Compare(len(b.Content), len(a.Content)) })
	for _, added := range spec.AddedTokens {
		if first, size := utf8.DecodeRuneInString(added.Content); size > 0 && !added.Special {
			t.added[first] = append(t.added[first], added)
		}
	}
	var errs [4]error
	t.normalize, errs[0] = spec.Normalizer.build()
	t.split, errs[1] = spec.PreTokenizer.build()
	t.model, errs[2] = spec.Model.build()
	errs[3] = spec.PostProcessor.apply(t)
	return t, cmp.Or(errs[:]...)
}

// Encode returns the tokens of text, without Before and After. A byte that is
// not UTF-8 reads as U+FFFD.
func (t *Tokenizer) Encode(text string) []Token {
	chars := make([]char, 0, len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		chars = append(chars, char{r, int32(i), int32(i + size)})
		i += size
	}
	tokens := make([]Token, 0, len(text)/3)
	for chars = t.normalize(chars); len(chars) > 0; {
		at, size, id := t.nextAdded(chars)
		for _, word := range t.split(chars[:at]) {
			tokens = t.model(tokens, word)
		}
		if size > 0 {
			tokens = append(tokens, cover(id, chars[at:at+size]))
		}
		chars = chars[at+size:]
	}
	for i := range tokens {
		trim(&tokens[i], text)
	}
	return tokens
}

// nextAdded finds the first added token in chars. With none, at is len(chars).
func (t *Tokenizer) nextAdded(chars []char) (at, size int, id int32) {
	for i, c := range chars {
		for _, added := range t.added[c.r] {
			n := utf8.RuneCountInString(added.Content)
			if i+n <= len(chars) && spell(chars[i:i+n]) == added.Content {
				return i, n, added.ID
			}
		}
	}
	return len(chars), 0, 0
}

func trim(t *Token, text string) {
	for t.Start < t.End {
		if r, size := utf8.DecodeRuneInString(text[t.Start:t.End]); unicode.IsSpace(r) {
			t.Start += int32(size)
		} else if r, size := utf8.DecodeLastRuneInString(text[t.Start:t.End]); unicode.IsSpace(r) {
			t.End -= int32(size)
		} else {
			return
		}
	}
}

// cover returns the token that stands for chars.
func cover(id int32, chars []char) Token { return Token{id, chars[0].start, chars[len(chars)-1].end} }

func spell(chars []char) string { return string(appendChars(make([]byte, 0, 32), chars)) }

func appendChars(dst []byte, chars []char) []byte {
	for _, c := range chars {
		dst = utf8.AppendRune(dst, c.r)
	}
	return dst
}

func unsupported(part, name string) error {
	return fmt.Errorf("the %s %q is not supported", part, name)
}

// frameSpec is the post-processor, which names the tokens around a text.
type frameSpec struct {
	Type          string
	Processors    []*frameSpec
	Cls, Sep      [2]any // spelling and id
	Single        []struct{ SpecialToken *struct{ ID string } }
	SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
}

func (s *frameSpec) apply(t *Tokenizer) error {
	if s == nil {
		return nil
	}
	switch s.Type {
	case "ByteLevel":
	case "Sequence":
		for _, step := range s.Processors {
			if err := step.apply(t); err != nil {
				return err
			}
		}
	case "BertProcessing", "RobertaProcessing":
		before, hasBefore := s.Cls[1].(float64)
		after, hasAfter := s.Sep[1].(float64)
		if !hasBefore || !hasAfter {
			return errors.New("the post-processor lacks a token id")
		}
		t.Before, t.After = []int32{int32(before)}, []int32{int32(after)}
	case "TemplateProcessing":
		side := &t.Before
		for _, item := range s.Single {
			if item.SpecialToken == nil {
				side = &t.After
			} else {
				*side = append(*side, s.SpecialTokens[item.SpecialToken.ID].IDs...)
			}
		}
	default:
		return unsupported("post-processor", s.Type)
	}
	return nil
}
