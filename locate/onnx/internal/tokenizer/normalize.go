package tokenizer

import (
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A normalizer rewrites text, and may reuse its memory.
type normalizer func([]char) []char

type normalizerSpec struct {
	Type         string
	Normalizers  []*normalizerSpec
	CleanText    bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool
	StripLeft    bool `json:"strip_left"`
	StripRight   bool `json:"strip_right"`
	Pattern      struct{ String, Regex string }
	Content      string
	Charsmap     []byte `json:"precompiled_charsmap"`
}

func (s *normalizerSpec) build() (normalizer, error) {
	if s == nil {
		return chain(), nil
	}
	switch s.Type {
	case "Sequence":
		steps := make([]normalizer, len(s.Normalizers))
		for i, step := range s.Normalizers {
			var err error
			if steps[i], err = step.build(); err != nil {
				return nil, err
			}
		}
		return chain(steps...), nil
	case "BertNormalizer":
		return s.bert(), nil
	case "NFC":
		return form(norm.NFC), nil
	case "NFD":
		return form(norm.NFD), nil
	case "NFKC":
		return form(norm.NFKC), nil
	case "NFKD":
		return form(norm.NFKD), nil
	case "Lowercase":
		return lower, nil
	case "StripAccents":
		return drop(unicode.IsMark), nil
	case "Strip":
		return s.strip, nil
	case "Replace":
		pattern, err := regexp.Compile(s.Pattern.Regex + regexp.QuoteMeta(s.Pattern.String))
		return replace(pattern, s.Content), err
	case "Precompiled":
		return parseCharsmap(s.Charsmap)
	}
	return nil, unsupported("normalizer", s.Type)
}

func chain(steps ...normalizer) normalizer {
	return func(chars []char) []char {
		for _, step := range steps {
			chars = step(chars)
		}
		return chars
	}
}

func (s *normalizerSpec) bert() normalizer {
	var steps []normalizer
	if s.CleanText {
		steps = append(steps, drop(isControl))
	}
	if s.Chinese {
		steps = append(steps, spaceIdeographs)
	}
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		steps = append(steps, form(norm.NFD), drop(func(r rune) bool { return r >= 0x300 && unicode.Is(unicode.Mn, r) }))
	}
	if s.Lowercase {
		steps = append(steps, lower)
	}
	return chain(steps...)
}

func isControl(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func drop(unwanted func(rune) bool) normalizer {
	return func(chars []char) []char {
		return slices.DeleteFunc(chars, func(c char) bool { return unwanted(c.r) })
	}
}

// put appends the characters of s, each standing for all of from.
func put(dst []char, s string, from []char) []char {
	for _, r := range s {
		dst = append(dst, char{r, from[0].start, from[len(from)-1].end})
	}
	return dst
}

func spaceIdeographs(chars []char) []char {
	out := make([]char, 0, len(chars))
	for i, c := range chars {
		switch r := c.r; {
		case r < 0x3400:
			out = append(out, c)
		case r <= 0x4dbf, r >= 0x4e00 && r <= 0x9fff, r >= 0xf900 && r <= 0xfaff, r >= 0x20000 && r <= 0x2a6df,
			r >= 0x2a700 && r <= 0x2b81f, r >= 0x2b920 && r <= 0x2ceaf, r >= 0x2f800 && r <= 0x2fa1f:
			out = put(out, " "+string(r)+" ", chars[i:i+1])
		default:
			out = append(out, c)
		}
	}
	return out
}

func lower(chars []char) []char {
	out := make([]char, 0, len(chars))
	for i, c := range chars {
		if c.r == 'İ' { // the one letter whose lower case is two characters
			out = put(out, "i\u0307", chars[i:i+1])
		} else {
			out = append(out, char{unicode.ToLower(c.r), c.start, c.end})
		}
	}
	return out
}

// form normalizes each letter together with its marks.
func form(f norm.Form) normalizer {
	return func(chars []char) []char {
		out := make([]char, 0, len(chars))
		for len(chars) > 0 {
			n := 1
			for n < len(chars) && chars[n].r >= 0x300 && !f.PropertiesString(string(chars[n].r)).BoundaryBefore() {
				n++
			}
			if n == 1 && chars[0].r < utf8.RuneSelf {
				out = append(out, chars[0])
			} else if s := spell(chars[:n]); f.IsNormalString(s) {
				out = append(out, chars[:n]...)
			} else {
				out = put(out, f.String(s), chars[:n])
			}
			chars = chars[n:]
		}
		return out
	}
}

func (s *normalizerSpec) strip(chars []char) []char {
	for s.StripLeft && len(chars) > 0 && unicode.IsSpace(chars[0].r) {
		chars = chars[1:]
	}
	for s.StripRight && len(chars) > 0 && unicode.IsSpace(chars[len(chars)-1].r) {
		chars = chars[:len(chars)-1]
	}
	return chars
}

func replace(pattern *regexp.Regexp, with string) normalizer {
	return func(chars []char) []char {
		text, done := spell(chars), 0
		out := make([]char, 0, len(chars))
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			from := utf8.RuneCountInString(text[done:match[0]])
			to := from + utf8.RuneCountInString(text[match[0]:match[1]])
			if to > from {
				out = put(append(out, chars[:from]...), with, chars[from:to])
				chars, done = chars[to:], match[1]
			}
		}
		return append(out, chars...)
	}
}
