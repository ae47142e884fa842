package custom

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
)

// values returns what a lane finds in a text, in order.
func values(t testing.TB, lane locate.Lane, text string) (found []string) {
	t.Helper()
	spans, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(text)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(spans, func(a, b locate.Span) int { return a.Start - b.Start })
	for _, s := range slices.Compact(spans) {
		found = append(found, text[s.Start:s.End])
	}
	return found
}

func TestTerms(t *testing.T) {
	for _, c := range []struct{ term, text, want string }{
		{"Bluebird", "BLUEBIRD bluebirds xbluebird bluebird_x Bluebird's bluebird2", "BLUEBIRD|bluebird|Bluebird"},
		{"Ada Lovelace", "ada  LOVELACE, ada.lovelace, Ada\u00a0Lovelace, Ada, Lovelace, Ada. Lovelace, Ada", "ada  LOVELACE|ada.lovelace|Ada\u00a0Lovelace"},
		{"Ada Lovelace", "Ada\r\n  Lovelace; Ada\n\nLovelace; Ada\x00Lovelace", "Ada|Lovelace"},
		{"O'Brien", "O’Brien o'brien", "O’Brien|o'brien"},
		{"J. Smith", "J. Smith, J Smith, j.smith", "J. Smith|J Smith|j.smith"},
		{"AT&T", "at&t", "at&t"},
		{"C++", "C, c++ and C+", "c++"},
		{"Acme Inc.", "acme inc is", "acme inc"},
		{"Müller", "MÜLLER Mu\u0308ller Muller", "MÜLLER|Mu\u0308ller"},
		{"Straße", "STRASSE", "STRASSE"},
		{"İpek Işık", "ipek ışık, İPEK IŞIK", "ipek ışık|İPEK IŞIK"},
		{"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ", "ΟΔΥΣΣΕΎΣ"},
		{"Kestrel", "ＫＥＳＴＲＥＬ 项目Kestrel的", "ＫＥＳＴＲＥＬ|Kestrel"},
		{"王小明", "请找王小明先生，不是王小华", "王小明"},
		{"Internationalé", "internationalé internationale", "internationalé"},
	} {
		terms := NewTerms(1)
		if err := terms.Add("T", []byte(c.term)); err != nil {
			t.Fatal(err)
		}
		for pad := range 70 { // every place in a block of the bitmaps, and past the last
			text := strings.Repeat(" ", pad) + c.text + strings.Repeat(" ", pad%2*150)
			if got := strings.Join(values(t, terms, text), "|"); got != c.want {
				t.Fatalf("%q in %q: got %q, want %q", c.term, text, got, c.want)
			}
		}
	}
}

func TestASecretTermWins(t *testing.T) {
	terms := NewTerms(3)
	for _, typ := range []locate.Type{"A", locate.Secret, "B"} {
		_ = terms.Add(typ, []byte("kestrel"))
	}
	if spans, _ := terms.Find(t.Context(), locate.Text{Bytes: []byte("Kestrel")}, nil); len(spans) != 1 || spans[0].Type != locate.Secret {
		t.Errorf("got %v", spans)
	}
}

func TestBadTerms(t *testing.T) {
	for _, term := range []string{"", " - ", strings.Repeat("a ", 65)} {
		if NewTerms(1).Add("T", []byte(term)) == nil {
			t.Errorf("%q is accepted", term)
		}
	}
}

// names returns n distinct invented names.
func names(n int) []string {
	r := rand.New(rand.NewPCG(1, 2))
	word := func() (w string) {
		for range 2 + r.IntN(3) {
			w += fmt.Sprintf("%c%c", "bcdfghjklmnprstvwz"[r.IntN(18)], "aeiou"[r.IntN(5)])
		}
		return strings.ToUpper(w[:1]) + w[1:]
	}
	all := make([]string, n)
	for i := range all {
		all[i] = word() + " " + word()
	}
	return all
}

func listOf(names []string) *Terms {
	terms := NewTerms(len(names))
	for _, name := range names {
		_ = terms.Add("CUSTOMER", []byte(name))
	}
	return terms
}

func TestALongListFindsItsNamesAndNoOthers(t *testing.T) {
	all := names(21_000)
	if got := values(t, listOf(all[:20_000]), strings.Join(all, ", ")); !slices.Equal(got, all[:20_000]) {
		t.Errorf("found %d of 20000 names", len(got))
	}
}
