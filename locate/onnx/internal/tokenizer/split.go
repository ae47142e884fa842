package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A splitter cuts text into the words that the model takes one at a time. No word is empty.
type splitter func([]char) [][]char

type splitterSpec struct {
	Type           string
	Pretokenizers  []*splitterSpec
	Replacement    string
	AddPrefixSpace *bool  `json:"add_prefix_space"`
	PrependScheme  string `json:"prepend_scheme"`
	Split          *bool
	UseRegex       *bool `json:"use_regex"`
}

// on reads an option that is true unless given.
func on(option *bool) bool { return option == nil || *option }

func (s *splitterSpec) build() (splitter, error) {
	if s == nil {
		return whole, nil
	}
	switch s.Type {
	case "Sequence":
		return s.sequence()
	case "BertPreTokenizer":
		return byClass(bertClass), nil
	case "WhitespaceSplit":
		return byClass(func(rune) class { return letter }), nil
	case "Metaspace":
		return s.metaspace, nil
	case "ByteLevel":
		return s.byteLevel, nil
	}
	return nil, unsupported("pre-tokenizer", s.Type)
}

func whole(chars []char) [][]char {
	if len(chars) == 0 {
		return nil
	}
	return [][]char{chars}
}

func (s *splitterSpec) sequence() (splitter, error) {
	split := splitter(whole)
	for _, step := range s.Pretokenizers {
		first := split
		second, err := step.build()
		if err != nil {
			return nil, err
		}
		split = func(chars []char) (words [][]char) {
			for _, word := range first(chars) {
				words = append(words, second(word)...)
			}
			return words
		}
	}
	return split, nil
}

type class uint8

const (
	space class = iota
	letter
	digit
	symbol
	alone // a word by itself
)

func bertClass(r rune) class {
	if unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) {
		return alone
	}
	return letter
}

// byClass drops white space, and cuts where the class changes.
func byClass(classOf func(rune) class) splitter {
	return func(chars []char) (words [][]char) {
		last := space
		for i, c := range chars {
			now := space
			if !unicode.IsSpace(c.r) {
				now = classOf(c.r)
			}
			if now == last && now == letter {
				word := &words[len(words)-1]
				*word = (*word)[:len(*word)+1]
			} else if now != space {
				words = append(words, chars[i:i+1])
			}
			last = now
		}
		return words
	}
}

// prefixed returns chars with r in front, standing for no text.
func prefixed(r rune, chars []char) []char {
	return append([]char{{r, chars[0].start, chars[0].start}}, chars...)
}

// metaspace spells spaces with a mark, which starts each word.
func (s *splitterSpec) metaspace(chars []char) (words [][]char) {
	if len(chars) == 0 {
		return nil
	}
	mark, _ := utf8.DecodeRuneInString(s.Replacement)
	for i := range chars {
		if chars[i].r == ' ' {
			chars[i].r = mark
		}
	}
	wanted := on(s.AddPrefixSpace) && s.PrependScheme != "never" && (s.PrependScheme != "first" || chars[0].start == 0)
	if wanted && chars[0].r != mark {
		chars = prefixed(mark, chars)
	}
	for on(s.Split) {
		n := 1 + slices.IndexFunc(chars[1:], func(c char) bool { return c.r == mark })
		if n == 0 {
			break
		}
		words, chars = append(words, chars[:n]), chars[n:]
	}
	return append(words, chars)
}

// byteLevel cuts words as GPT-2 does, and spells each of their bytes as a printable character.
func (s *splitterSpec) byteLevel(chars []char) (words [][]char) {
	if len(chars) > 0 && on(s.AddPrefixSpace) && chars[0].r != ' ' {
		chars = prefixed(' ', chars)
	}
	for len(chars) > 0 {
		n := len(chars)
		if on(s.UseRegex) {
			n = gptWord(chars)
		}
		word := make([]char, 0, n)
		for _, c := range chars[:n] {
			for _, b := range []byte(string(c.r)) {
				word = append(word, char{printable(b), c.start, c.end})
			}
		}
		words, chars = append(words, word), chars[n:]
	}
	return words
}

func printable(b byte) rune {
	switch r := rune(b); {
	case b <= ' ':
		return 0x100 + r
	case b >= 0x7f && b <= 0xa0:
		return 0x121 + r - 0x7f
	case b == 0xad:
		return 0x143
	default:
		return r
	}
}

func gptClass(r rune) class {
	switch {
	case unicode.IsSpace(r):
		return space
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	}
	return symbol
}

// gptWord returns the length of the first word: an English contraction, a run
// of one class after at most one space, or white space short of its last character.
func gptWord(chars []char) int {
	if chars[0].r == '\'' {
		next := spell(chars[1:min(3, len(chars))])
		for _, ending := range [...]string{"s", "t", "re", "ve", "m", "ll", "d"} {
			if strings.HasPrefix(next, ending) {
				return 1 + len(ending)
			}
		}
	}
	n := 0
	if chars[0].r == ' ' && len(chars) > 1 {
		n = 1
	}
	run := gptClass(chars[n].r)
	for n < len(chars) && gptClass(chars[n].r) == run {
		n++
	}
	if run == space && n > 1 && n < len(chars) {
		n--
	}
	return n
}
