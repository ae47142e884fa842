package redact

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

// A Link says which values share a placeholder. With any but Exact, restore
// gives back the first spelling for all of them.
type Link uint8

const (
	// Exact joins identical values only.
	Exact Link = iota
	// Normalized joins values that differ in letter case, spacing or separators.
	Normalized
	// Fuzzy also joins spellings of a name, an organisation or a place that sound alike.
	Fuzzy
)

var links = []string{"exact", "normalized", "fuzzy"}

// String returns the name that ParseLink reads.
func (l Link) String() string { return links[l] }

// ParseLink reads "exact", "normalized" or "fuzzy".
func ParseLink(name string) (Link, error) {
	if i := slices.Index(links, name); i >= 0 {
		return Link(i), nil
	}
	return 0, fmt.Errorf("link is exact, normalized or fuzzy, not %q", name)
}

// key returns what a value is looked up by, or nil for the value itself.
func (l Link) key(t locate.Type, value []byte) []byte {
	if l == Exact || !utf8.Valid(value) {
		return nil
	}
	folded := norm.NFKC.Bytes(value)
	if t != locate.URL { // a path's letter case counts
		folded = bytes.ToLower(folded)
	}
	words := slices.Collect(scan.EachWord(folded))
	switch t {
	case locate.Email, locate.IPAddress, locate.Username, locate.URL, locate.Hostname:
		// Here a separator tells values apart: 1.11.1.1 is not 11.1.1.1.
	case locate.Phone, locate.Payment, locate.Account, locate.GovID, locate.MACAddress:
		folded = bytes.Join(words, nil)
	default:
		if l == Fuzzy && isName(t) && !bytes.ContainsFunc(folded, unicode.IsDigit) {
			if family, given, ok := bytes.Cut(folded, []byte(",")); ok && t == locate.Person {
				words = slices.AppendSeq(slices.Collect(scan.EachWord(given)), scan.EachWord(family))
			}
			for i, word := range words {
				words[i] = sound(word)
			}
		}
		folded = bytes.Join(words, []byte(" "))
	}
	if len(words) == 0 {
		return nil
	}
	return slices.Concat([]byte(t), []byte{0}, folded)
}

func isName(t locate.Type) bool {
	return t == locate.Person || t == locate.Org || t == locate.Location
}

// spellings are applied in order to a lower-case word without accents.
var spellings = [][2]string{
	{"ß", "ss"}, {"ø", "o"}, {"æ", "a"}, {"ł", "l"}, {"đ", "d"}, {"ı", "i"},
	{"ue", "u"}, {"oe", "o"}, {"ph", "f"}, {"ck", "k"}, {"ce", "se"}, {"ci", "si"},
	{"c", "k"}, {"q", "k"}, {"y", "i"}, {"th", "t"}, {"ht", "t"}, {"jh", "j"}, {"ah", "a"}, {"oh", "o"},
}

// sound reduces a word to what its spellings share. It is a key and not a
// distance, so that it links across runs and never chains one name to the
// next. Vowels tell short names apart (John, Joan) and so does an ending
// (Alexandra, Frances); only those inside a long word go.
func sound(word []byte) []byte {
	word = bytes.Map(func(r rune) rune {
		if 0x300 <= r && r < 0x370 { // the accents of the Latin script
			return -1
		}
		return r
	}, norm.NFD.Bytes(word))
	for _, s := range spellings {
		word = bytes.ReplaceAll(word, []byte(s[0]), []byte(s[1]))
	}
	letters := slices.Compact(bytes.Runes(word))
	ending := len(letters) - 1
	if bytes.HasSuffix(word, []byte("s")) {
		ending--
	}
	var key []byte
	for i, r := range letters {
		if len(letters) < 7 || i < 2 || i >= ending || !bytes.ContainsRune([]byte("aeiou"), r) {
			key = utf8.AppendRune(key, r)
		}
	}
	return key
}
