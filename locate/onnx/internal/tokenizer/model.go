package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxWord bounds the characters that BPE and Unigram search at once, since
// their cost grows with its square.
const maxWord = 256

// A model appends the tokens of one word.
type model func(dst []Token, word []char) []Token

type modelSpec struct {
	Type         string
	Vocab        json.RawMessage
	Merges       []merge
	Unknown      string `json:"unk_token"`
	UnknownID    *int32 `json:"unk_id"`
	Prefix       string `json:"continuing_subword_prefix"`
	Suffix       string `json:"end_of_word_suffix"`
	MaxChars     int    `json:"max_input_chars_per_word"`
	FuseUnknown  bool   `json:"fuse_unk"`
	ByteFallback bool   `json:"byte_fallback"`
	IgnoreMerges bool   `json:"ignore_merges"`

	ids map[string]int32
}

// build tells the kind of model by its fields, since older files don't name it.
func (s *modelSpec) build() (model, error) {
	if s.UnknownID != nil {
		return s.unigram()
	}
	if s.MaxChars == 0 && s.Merges == nil || s.Merges != nil && s.Prefix+s.Suffix != "" {
		return nil, unsupported("model", s.Type)
	}
	if err := json.Unmarshal(s.Vocab, &s.ids); err != nil {
		return nil, err
	}
	if id, ok := s.ids[s.Unknown]; ok {
		s.UnknownID = &id
	}
	if s.Merges != nil {
		return s.bpe(), nil
	}
	if s.UnknownID == nil {
		return nil, errors.New("the vocabulary lacks the unknown token")
	}
	return s.wordPiece, nil
}

// wordPiece takes the longest known piece each time. A word that it cannot finish is unknown as a whole.
func (s *modelSpec) wordPiece(dst []Token, word []char) []Token {
	if len(word) > s.MaxChars {
		return append(dst, cover(*s.UnknownID, word))
	}
	first, key := len(dst), make([]byte, 0, 64)
	for rest := word; len(rest) > 0; key = append(key[:0], s.Prefix...) {
		key = appendChars(key, rest)
		n := len(rest)
		id, ok := s.ids[string(key)]
		for !ok {
			if n--; n == 0 {
				return append(dst[:first], cover(*s.UnknownID, word))
			}
			key = key[:len(key)-utf8.RuneLen(rest[n].r)]
			id, ok = s.ids[string(key)]
		}
		dst, rest = append(dst, cover(id, rest[:n])), rest[n:]
	}
	return dst
}

// unknown appends the tokens for a character that the vocabulary lacks. The word's tokens start at dst[first].
func (s *modelSpec) unknown(dst []Token, first int, c char) []Token {
	switch last := len(dst) - 1; {
	case s.ByteFallback:
		for _, b := range []byte(string(c.r)) {
			dst = append(dst, Token{s.ids[fmt.Sprintf("<0x%02X>", b)], c.start, c.end})
		}
	case s.UnknownID == nil:
	case s.FuseUnknown && last >= first && dst[last].ID == *s.UnknownID:
		dst[last].End = c.end
	default:
		dst = append(dst, Token{*s.UnknownID, c.start, c.end})
	}
	return dst
}

// A merge is two pieces that BPE joins, written as "a b" or as a pair.
type merge [2]string

func (m *merge) UnmarshalJSON(data []byte) error {
	var both string
	if data[0] != '"' {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	err := json.Unmarshal(data, &both)
	m[0], m[1], _ = strings.Cut(both, " ")
	return err
}

// inParts makes m take long words in parts.
func inParts(m model) model {
	return func(dst []Token, word []char) []Token {
		for part := range slices.Chunk(word, maxWord) {
			dst = m(dst, part)
		}
		return dst
	}
}

// bpe starts from single characters, and always joins the neighbours whose merge is listed first.
func (s *modelSpec) bpe() model {
	type joined struct{ rank, id int32 }
	merges := make(map[[2]int32]joined, len(s.Merges))
	for rank, m := range s.Merges {
		merges[[2]int32{s.ids[m[0]], s.ids[m[1]]}] = joined{int32(rank), s.ids[m[0]+m[1]]}
	}
	return inParts(func(dst []Token, word []char) []Token {
		if id, ok := s.ids[spell(word)]; ok && s.IgnoreMerges {
			return append(dst, cover(id, word))
		}
		first := len(dst)
		for _, c := range word {
			if id, ok := s.ids[string(c.r)]; ok {
				dst = append(dst, Token{id, c.start, c.end})
			} else {
				dst = s.unknown(dst, first, c)
			}
		}
		for {
			at, best := -1, joined{rank: math.MaxInt32}
			for i := first; i+1 < len(dst); i++ {
				if m, ok := merges[[2]int32{dst[i].ID, dst[i+1].ID}]; ok && m.rank < best.rank {
					at, best = i, m
				}
			}
			if at < 0 {
				return dst
			}
			dst[at].ID, dst[at].End = best.id, dst[at+1].End
			dst = slices.Delete(dst, at+1, at+2)
		}
	})
}

// unigram finds the pieces with the highest sum of scores.
func (s *modelSpec) unigram() (model, error) {
	const unknownPenalty = 10
	var vocab [][2]any
	if err := json.Unmarshal(s.Vocab, &vocab); err != nil {
		return nil, err
	}
	s.ids, s.FuseUnknown = make(map[string]int32, len(vocab)), true
	scores, longest, worst := make([]float64, len(vocab)), 1, 0.0
	for id, entry := range vocab {
		piece, _ := entry[0].(string)
		scores[id], _ = entry[1].(float64)
		s.ids[piece] = int32(id)
		longest, worst = max(longest, utf8.RuneCountInString(piece)), min(worst, scores[id])
	}
	// A step is the last piece of the best way to spell the word up to some place. Its id is -1 if unknown.
	type step struct {
		size  int
		id    int32
		score float64
	}
	return inParts(func(dst []Token, word []char) []Token {
		best, key := make([]step, len(word)+1), make([]byte, 0, 64)
		for from := range word {
			key = key[:0]
			for size := 1; size <= min(longest, len(word)-from); size++ {
				key = utf8.AppendRune(key, word[from+size-1].r)
				next := step{size, -1, best[from].score + worst - unknownPenalty}
				if id, ok := s.ids[string(key)]; ok {
					next = step{size, id, best[from].score + scores[id]}
				} else if size > 1 {
					continue
				}
				if to := &best[from+size]; to.size == 0 || next.score > to.score {
					*to = next
				}
			}
		}
		var ends []int
		for end := len(word); end > 0; end -= best[end].size {
			ends = append(ends, end)
		}
		first := len(dst)
		for _, end := range slices.Backward(ends) {
			if last := best[end]; last.id < 0 {
				dst = s.unknown(dst, first, word[end-1])
			} else {
				dst = append(dst, cover(last.id, word[end-last.size:end]))
			}
		}
		return dst
	}), nil
}
