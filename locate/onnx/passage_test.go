package onnx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/piighost/piighost/locate/onnx/internal/tokenizer"
)

func randomText(random *rand.Rand, size int) (text []byte) {
	rare := []string{"\n", "ends. ", "ends.\n\n", "\x00", "\n12:00:01 job 77 done\n", "é王", "a/b9+"}
	for len(text) < size {
		if text = fmt.Appendf(text, "w%c%c ", 'a'+random.IntN(26), 'a'+random.IntN(26)); random.IntN(40) == 0 {
			text = append(text, rare[random.IntN(len(rare))]...)
		}
	}
	return text
}

func TestPassagesCoverTheTextOnce(t *testing.T) {
	text := randomText(rand.New(rand.NewPCG(1, 1)), 200_000)
	for _, outlines := range []bool{true, false} {
		done := 0
		for _, p := range cut(text, outlines) {
			if p.from < done || p.start > p.from || p.to > p.end || p.end-p.start > 2000 ||
				len(bytes.Trim(text[done:p.from], " \n\x00")) > 0 || bytes.IndexByte(text[p.start:p.end], 0) >= 0 {
				t.Fatalf("%+v after %d", p, done)
			}
			done = p.to
		}
		if len(bytes.Trim(text[done:], " \n\x00")) > 0 {
			t.Errorf("passages end at %d of %d", done, len(text))
		}
	}
}

// A lane's text has 2 KiB of context on both sides.
func TestPassagesDoNotDependOnWhereTheTextWasCut(t *testing.T) {
	const context = 2 << 10
	random := rand.New(rand.NewPCG(2, 2))
	text := randomText(random, 100_000)
	within := func(start, end, from, to int) (kept []passage) {
		for _, p := range cut(text[start:end], true) {
			if p = (passage{p.start + start, p.from + start, p.to + start, p.end + start, p.machine}); p.to > from && p.from < to {
				kept = append(kept, p)
			}
		}
		return kept
	}
	for range 40 {
		from := context + random.IntN(80_000)
		to := from + 5000
		if got, want := within(from-context, to+context, from, to), within(0, len(text), from, to); !slices.Equal(got, want) {
			t.Fatalf("at %d:\n got %v\nwant %v", from, got, want)
		}
	}
}

func TestOutlines(t *testing.T) {
	for line, want := range map[string]string{
		"2024-03-01T12:00:01.5Z user Ada from 10.1.2.3:4431 took 31ms":    "12 user Ada from 12 took 12",
		"081109 224234 3638 WARN no blk_4934527196392001803 at zip 94043": "12 12 12 WARN no blk_12 at zip 10115",
		"550e8400-e29b-41d4-abcd-446655440000":                            "12",
		"Calle Mayor 12, 28013 Madrid":                                    "Calle Mayor 12, 28013 Madrid",
		"In 1843 she published the first program, at the age of 27.":      "In 1843 she published the first program, at the age of 27.",
	} {
		if got := cut([]byte(line), true)[0].reading(nil, []byte(line)); string(got) != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func FuzzOutlineMapsBack(f *testing.F) {
	f.Add("7 Ada 10.0.0.1 Lovelace 94043 a1-ff Bob 12")
	f.Fuzz(func(t *testing.T, line string) {
		short := outline(nil, []byte(line))
		var words []word
		at := 0
		for field := range bytes.FieldsSeq(short) {
			at += bytes.Index(short[at:], field)
			words = append(words, word{start: at, end: at + len(field)})
			at += len(field)
		}
		var got []string
		for _, w := range fillIn(words, []byte(line)) {
			got = append(got, line[w.start:w.end])
		}
		if want := strings.Fields(line); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestShapes(t *testing.T) {
	r := reading{text: "Ada mcCOY\n É, McC"}
	for _, bounds := range [][2]int32{{0, 3}, {4, 6}, {6, 9}, {11, 13}, {13, 14}, {15, 18}} {
		r.tokens = append(r.tokens, tokenizer.Token{Start: bounds[0], End: bounds[1]})
	}
	for i, want := range []int64{10, 5, 3, 10, 0, 6} {
		if got := r.shape(i); got != want {
			t.Errorf("token %d: got %d, want %d", i, got, want)
		}
	}
}

func TestCacheReadsEachTextOnce(t *testing.T) {
	var (
		c     cache
		mu    sync.Mutex
		reads = map[string]int{}
		group sync.WaitGroup
	)
	text := func(dst []byte, i int) []byte { return append(dst, strings.Repeat("x", 1+i%50)...) }
	if _, err := c.get(t.Context(), 10, text, func([]string) ([][]word, error) { return nil, context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	for range 8 {
		group.Go(func() {
			readings, err := c.get(t.Context(), 200, text, func(texts []string) (readings [][]word, _ error) {
				mu.Lock()
				defer mu.Unlock()
				for _, text := range texts {
					reads[text]++
					readings = append(readings, []word{{end: len(text)}})
				}
				return readings, nil
			})
			if err != nil || readings[177][0].end != 28 {
				t.Errorf("got %v, %v", readings, err)
			}
		})
	}
	group.Wait()
	for text, n := range reads {
		if n != 1 {
			t.Errorf("%q was read %d times", text, n)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	var c cache
	key := make([]byte, 1<<20)
	for i := range 100 {
		key[0] = byte(i)
		c.claim(key, nil)
	}
	if held := len(c.new) + len(c.old); held > 2*generation>>20+2 {
		t.Errorf("holds %d MiB", held)
	}
}
