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

func FuzzTrios(f *testing.F) {
	f.Add([]byte("adaboblov\xc3\xa9t"), []byte(strings.Repeat("ada and bob love \xc3\xa9t\xc3\xa9, said the other words; ", 9)))
	f.Fuzz(func(t *testing.T, members, text []byte) {
		var set Trios
		for i := 0; i+3 <= len(members); i += 3 {
			set.Add(members[i:])
		}
		got, want := wordBytes.Mask(nil, text), wordBytes.Mask(nil, text)
		set.Sift(got, text)
		if set.siftPlain(want[:max(0, len(text)-2)/64], text); !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
		for i := range text {
			for m := 0; m+3 <= len(members); m += 3 {
				if wordBytes.Has(text[i]) && bytes.HasPrefix(text[i:], members[m:m+3]) && !got.Has(i) {
					t.Fatalf("the beginning at %d is lost", i)
				}
			}
		}
	})
}
