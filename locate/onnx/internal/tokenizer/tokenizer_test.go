package tokenizer

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A fixture is written by testdata/golden.py. Its offsets count code points.
type fixture struct {
	Tokenizer json.RawMessage
	Cases     []struct {
		Text    string
		IDs     []int32
		Offsets [][2]int
	}
	parsed *Tokenizer
}

func fixtures(t testing.TB) map[string]fixture {
	paths, _ := filepath.Glob("testdata/*.json.gz")
	all := map[string]fixture{}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range paths {
		file, err := os.Open(path)
		check(err)
		unzipped, err := gzip.NewReader(file)
		check(err)
		var f fixture
		check(json.NewDecoder(unzipped).Decode(&f))
		check(file.Close())
		f.parsed, err = Parse(f.Tokenizer)
		check(err)
		all[filepath.Base(path)] = f
	}
	if len(all) == 0 {
		t.Fatal("no fixtures")
	}
	return all
}

// letters returns the offsets of the letters and digits in text[start:end]: what masking must get right.
func letters(text string, start, end int) (at []int) {
	for i, r := range text[start:end] {
		if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo, unicode.N) {
			at = append(at, start+i)
		}
	}
	return at
}

func TestAgreesWithHuggingFace(t *testing.T) {
	for name, f := range fixtures(t) {
		for _, c := range f.Cases {
			tokens := f.parsed.Encode(c.Text)
			ids := slices.Clone(f.parsed.Before)
			for _, token := range tokens {
				ids = append(ids, token.ID)
			}
			if ids = append(ids, f.parsed.After...); !slices.Equal(ids, c.IDs) {
				t.Errorf("%s: %q:\n got %v\nwant %v", name, c.Text, ids, c.IDs)
				continue
			}
			runes := []rune(c.Text)
			for i, token := range tokens {
				offsets := c.Offsets[len(f.parsed.Before)+i]
				start, end := len(string(runes[:offsets[0]])), len(string(runes[:offsets[1]]))
				got, want := letters(c.Text, int(token.Start), int(token.End)), letters(c.Text, start, end)
				// The reference gives an added space the offsets of the character after it,
				// and a composed character those of one of its parts.
				added := token.Start == token.End && int(token.Start) == start
				composed := !norm.NFC.IsNormalString(c.Text[token.Start:token.End]) && int(token.End) >= end
				if !slices.Equal(got, want) && !added && !composed {
					t.Errorf("%s: token %d of %q is %q, want %q", name, i, c.Text, c.Text[token.Start:token.End], c.Text[start:end])
				}
			}
		}
	}
}

func TestSpecialTokensInTextAreText(t *testing.T) {
	tokenizer := fixtures(t)["wordpiece-uncased.json.gz"].parsed
	if got := tokenizer.Encode("[SEP]"); len(got) < 3 {
		t.Errorf("got %v, want brackets and letters", got)
	}
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	const model = `"model":{"max_input_chars_per_word":9,"unk_token":"?","vocab":{"?":0}}`
	for spec, want := range map[string]string{
		`{"normalizer":{"type":"Nmt"},` + model + `}`:                                            `normalizer "Nmt" is not supported`,
		`{"pre_tokenizer":{"type":"Sequence","pretokenizers":[{"type":"Split"}]},` + model + `}`: `pre-tokenizer "Split"`,
		`{"post_processor":{"type":"BertProcessing"},` + model + `}`:                             "lacks a token id",
		`{"normalizer":{"type":"Precompiled","precompiled_charsmap":"/wAAAA=="},` + model + `}`:  "cut short",
		`{"model":{"type":"WordLevel","vocab":{}}}`:                                              `model "WordLevel"`,
		`{"model":{"max_input_chars_per_word":9,"unk_token":"?","vocab":{}}}`:                    "unknown token",
		`{"model":`: "unexpected end",
	} {
		if _, err := Parse([]byte(spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func FuzzEncode(f *testing.F) {
	all := fixtures(f)
	for _, c := range all["bpe.json.gz"].Cases {
		f.Add(c.Text + "\xff\x00")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, fixture := range all {
			var last Token
			for _, token := range fixture.parsed.Encode(text) {
				if token.Start > token.End || int(token.End) > len(text) || token.End < last.Start {
					t.Fatalf("%s: %v after %v in %q", name, token, last, text)
				}
				last = token
			}
		}
	})
}
