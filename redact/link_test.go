package redact

import (
	"bytes"
	"testing"

	"github.com/piighost/piighost/locate"
)

func TestLink(t *testing.T) {
	for _, c := range []struct {
		typ  locate.Type
		a, b string
		from Link // the first Link that joins them, or one past the last
	}{
		{locate.Person, "Ada  Lovelace", "ADA LOVELACE", Normalized},
		{locate.Person, "Jean-Luc", "Jean Luc", Normalized},
		{locate.Phone, "+1 (415) 555-0173", "1.415.555.0173", Normalized},
		{locate.Email, "Ada@Example.com", "ada@example.com", Normalized},
		{locate.Person, "John Smith", "Jon Smyth", Fuzzy},
		{locate.Person, "Smith, John", "John Smith", Fuzzy},
		{locate.Person, "José Müller", "Jose Mueller", Fuzzy},
		{locate.Person, "Katharine Phillips", "Catherine Philips", Fuzzy},
		{locate.Person, "Jonathan", "Jonathon", Fuzzy},
		{locate.Person, "John Smith", "Joan Smith", Fuzzy + 1},
		{locate.Person, "Alexander Ruiz", "Alexandra Ruiz", Fuzzy + 1},
		{locate.Person, "Francis Ruiz", "Frances Ruiz", Fuzzy + 1},
		{locate.Person, "Mario Rossi", "Maria Rossi", Fuzzy + 1},
		{locate.Address, "12 Phillips Road", "12 Philips Road", Fuzzy + 1},
		{locate.Address, "1 12 Street", "11 2 Street", Fuzzy + 1},
		{locate.Org, "Studio 11", "Studio 1", Fuzzy + 1},
		{locate.IPAddress, "1.11.1.1", "11.1.1.1", Fuzzy + 1},
		{locate.Email, "a.b@example.com", "ab@example.com", Fuzzy + 1},
		{locate.Phone, "555-0173", "555-0174", Fuzzy + 1},
	} {
		for link := Exact; link <= Fuzzy; link++ {
			a, b := link.key(c.typ, []byte(c.a)), link.key(c.typ, []byte(c.b))
			if joined := a != nil && bytes.Equal(a, b); joined != (link >= c.from) {
				t.Errorf("%v: %q and %q: joined is %v", link, c.a, c.b, joined)
			}
		}
	}
}
