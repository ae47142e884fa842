package scan

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func FuzzMask(f *testing.F) {
	every := make([]byte, 300)
	for i := range every {
		every[i] = byte(i)
	}
	f.Add(Digits+"@\x00\x7f", every)
	f.Add(Upper+High, every)
	f.Add("", []byte{})
	f.Fuzz(func(t *testing.T, members string, text []byte) {
		set := NewSet(members)
		mask := set.Mask(nil, text)
		for i, c := range text {
			if mask.Has(i) != set.Has(c) {
				t.Fatalf("byte %#x at %d: the mask says %v", c, i, mask.Has(i))
			}
		}
		if next := mask.Next(len(text)); next != -1 {
			t.Fatalf("bit %d is set past the end", next)
		}
	})
}

func TestEachWord(t *testing.T) {
	got := bytes.Join(slices.Collect(EachWord([]byte("Zoë_o'Neil—42\u00a0联系wen\xe9!"))), []byte("|"))
	if want := "Zoë|o|Neil|42|联|系|wen\xe9"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzWords(f *testing.F) {
	f.Add([]byte(strings.Repeat("Zoë_o'Neil—42\u00a0联系wen\xe9! Привет", 9)))
	f.Fuzz(func(t *testing.T, text []byte) {
		var w Words
		w.Mark(text)
		var got [][]byte
		for i := w.Starts.Next(0); i >= 0; i = w.Starts.Next(i + 1) {
			got = append(got, text[i:w.Ends.Next(i+1)])
		}
		if want := slices.Collect(EachWord(text)); !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
