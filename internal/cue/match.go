package cue

import (
	"iter"
	"strings"
	"sync"
)

// A Match is a cue found at the end of a text.
type Match struct {
	Kind Kind
	// Start is where the cue begins.
	Start int
	// Spoken says that the cue announces a value in running text too, with no
	// colon or equals sign after it.
	Spoken bool
}

// Ending returns the cue that text ends with. Case, accents and what stands
// between the words do not matter. The longest phrase wins.
func Ending(text []byte) Match {
	x := index()
	e, start := x.cue(text)
	if e.kind == None {
		return otherScript(text)
	}
	m := Match{Kind: e.kind, Start: start, Spoken: e.flags&spoken != 0}
	switch e.kind {
	case Name, Place:
		return x.owned(text, m)
	case Role, Username, Org:
		return x.possessed(text, m)
	}
	return m
}

// otherScript returns the cue in a script other than Latin that text ends with.
func otherScript(text []byte) Match {
	if n := len(text); n < 4 || text[n-1] < 0x80 || text[n-2] < 0x80 {
		return Match{}
	}
	for _, row := range otherScripts {
		for _, phrase := range row.phrases {
			start := len(text) - len(phrase)
			// The last four bits are the same in either case of a Cyrillic letter.
			if start >= 0 && (text[len(text)-1]^phrase[len(phrase)-1])&15 == 0 && strings.EqualFold(string(text[start:]), phrase) {
				return Match{Kind: row.kind, Start: start}
			}
		}
	}
	return Match{}
}

// Never reports whether no text that ends in tail has a cue at its end, whatever
// comes before. A scanner can remember such tails and ask no more.
func Never(tail [8]byte) bool {
	x := index()
	end := len(tail)
	for end > len(tail)-3 && tail[end-1]-'0' < 10 {
		end--
	}
	end = skipGaps(tail[:], end)
	if tail[end-1] >= 0x80 || tail[end-1] == '#' {
		return false
	}
	// A phrase may end here or, if this is a plural, one letter before.
	for _, end := range [...]int{end, end - 1} {
		var hash uint64
		for i := end - 1; ; i-- {
			if i < 2 || tail[i] >= 0x80 {
				return false
			}
			if letters[tail[i]] == 0 {
				if skipGaps(tail[:], i+1) > i {
					break
				}
				continue
			}
			if hash = step(hash, letters[tail[i]]); x.marks[hash>>48] == 0 {
				break
			}
			if e := x.entries.Get(hash); e.flags&present != 0 && e.fits(tail[:], i, false) {
				return false
			}
		}
		if tail[end-1]|0x20 != 's' {
			break
		}
	}
	return true
}

// owned settles a cue whose meaning depends on the word before it: a
// patient's name is a Person, and a file's name is nothing.
func (x *lookup) owned(text []byte, m Match) Match {
	end := m.Start
	if end > 0 && text[end-1] == ' ' {
		end--
	}
	if end > 2 && text[end-1] == 's' && text[end-2] == '\'' {
		end -= 2
	} else if end == m.Start {
		end = skipGaps(text, end)
	}
	if end == 0 || text[end-1] < 0x80 && letters[text[end-1]] == 0 {
		return m
	}
	owner, start := x.cue(text[:end])
	switch {
	case m.Kind == Place && owner.kind == Address:
		return Match{Kind: Street, Start: start}
	case m.Kind == Place:
		return m
	case owner.kind == Role:
		return Match{Kind: Person, Start: start}
	case owner.kind == Org, owner.kind == Host, owner.kind == Place:
		return Match{Kind: owner.kind, Start: start}
	}
	return Match{}
}

// possessed settles a label whose head comes first, such as "phone of the
// customer" and "contraseña del usuario", given the match of its last word.
func (x *lookup) possessed(text []byte, m Match) Match {
	end, linked := skipGaps(text, m.Start), false
	for range 2 {
		start := end
		for start > 0 && end-start < 6 && letters[text[start-1]] != 0 {
			start--
		}
		if start == end || start == 0 || !listed(links, string(text[start:end])) {
			break
		}
		end, linked = skipGaps(text, start), true
	}
	head, start := x.cue(text[:end])
	switch {
	case !linked && (head.flags&leads == 0 || end == m.Start), head.kind == None:
		return m
	case head.kind == Name && m.Kind == Org:
		return m
	case head.kind == Name:
		return Match{Kind: Person, Start: start}
	}
	return Match{Kind: head.kind, Start: start}
}

// cue returns the entry that text ends with, past any qualifiers.
func (x *lookup) cue(text []byte) (entry, int) {
	end, counted := len(text), false
	for end > 0 && len(text)-end < 3 && text[end-1]-'0' < 10 {
		end--
	}
	if end > 0 && text[end-1] == '#' {
		end, counted = end-1, true
	}
	for range 4 {
		end = skipGaps(text, end)
		e, start := x.longest(text[:end], counted)
		if start == end && end > 4 && text[end-1]|0x20 == 's' {
			e, start = x.longest(text[:end-1], counted)
			e.flags &^= spoken
		}
		switch {
		case e.kind == qualifier, e.kind == numeral:
			end, counted = start, counted || e.kind == numeral
		case counted && !e.kind.Numbered():
			return entry{}, 0
		default:
			return e, start
		}
	}
	return entry{}, 0
}

// longest walks back from the end of text, hashing its letters, for as long as
// some phrase ends that way. It returns the longest phrase and where it
// starts. counted says that a word for "number" follows.
func (x *lookup) longest(text []byte, counted bool) (best entry, start int) {
	start = len(text)
	var hash uint64
	split := false
	for i := len(text); i > 0; {
		c, size := letters[text[i-1]], 1
		if c == 0 {
			if c, size = accented(text[:i]); c == 0 {
				gap := skipGaps(text, i)
				if gap == i || hash == 0 {
					break
				}
				i, split = gap, true
				continue
			}
		}
		i -= size
		hash = step(hash, c)
		mark := x.marks[hash>>48]
		if mark == 0 {
			break
		}
		if mark&whole == 0 {
			continue
		}
		e := x.entries.Get(hash)
		if counted && x.entries.Get(hash^withNumber).kind != None {
			e = x.entries.Get(hash ^ withNumber)
		}
		if e.flags&present != 0 && e.fits(text, i, split) {
			best, start = e, i
		}
	}
	return best, start
}

// fits reports whether the entry may begin at text[i].
func (e entry) fits(text []byte, i int, split bool) bool {
	if i+1 < len(text) && text[i+1] == '.' && e.flags&dotted == 0 {
		return false // "f.Name" is no "fname"
	}
	if i == 0 {
		return true
	}
	before := text[i-1]
	if c, _ := accented(text[:i]); c == 0 && letters[before] == 0 {
		return e.flags&alone == 0 || before != '_' && before != '-' || i < 2 || letters[text[i-2]] == 0
	}
	if e.flags&alone != 0 {
		return false
	}
	hump := text[i]-'A' < 26 && (before-'a' < 26 || i+1 < len(text) && text[i+1]-'a' < 26)
	return hump || e.flags&glued != 0 && !split
}

// skipGaps steps back over the one or two characters that may part the words of a key.
func skipGaps(text []byte, end int) int {
	for range 2 {
		if end == 0 {
			break
		}
		switch text[end-1] {
		case ' ', '_', '-', '.', '\'', '\\', '/':
			end--
		}
	}
	return end
}

func step(hash uint64, c byte) uint64 { return (hash + uint64(c)) * 0x9e3779b97f4a7c15 }

// letters maps each ASCII letter to its lower case, and all other bytes to 0.
var letters = func() (t [256]byte) {
	for c := byte('a'); c <= 'z'; c++ {
		t[c], t[c-'a'+'A'] = c, c
	}
	return t
}()

// accented returns the plain form and the size of the accented letter that text
// ends with, in UTF-8 or as the single byte of a Western code page, or 0.
func accented(text []byte) (plain byte, size int) {
	const latin1 = "aaaaaaaceeeeiiiidnooooo\x00ouuuuyts"
	n := len(text)
	switch last := text[n-1]; {
	case last < 0x80:
		return 0, 0
	case last >= 0xc0:
		return latin1[last&31], 1
	case n > 1 && text[n-2] == 0xc3:
		return latin1[last&31], 2
	case n > 1 && text[n-2] == 0xc2 && (last == 0xba || last == 0xb0): // as in Nº
		return 'o', 2
	case n > 1 && text[n-2] == 0xc5 && last&^1 == 0xa0: // Š
		return 's', 2
	case n > 1 && text[n-2] == 0xc4 && last&^1 == 0x8c: // Č
		return 'c', 2
	}
	return 0, 0
}

// fold returns the letters of key, in lower case and without accents.
func fold(key []byte) []byte {
	out := make([]byte, 0, len(key))
	for i, b := range key {
		c := letters[b]
		if c == 0 && (b < 0xc2 || b > 0xc5) {
			c, _ = accented(key[:i+1])
		}
		if c != 0 {
			out = append(out, c)
		}
	}
	return out
}

// listed reports whether word is in a list that has a space on each side of each word.
func listed(list, word string) bool {
	for from := 1; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		if from += i; list[from-1] == ' ' && list[from+len(word)] == ' ' {
			return true
		}
		from++
	}
	return false
}

type entry struct {
	kind  Kind
	flags flags
}

// A lookup finds phrases by the hash of their letters, read backwards.
type lookup struct {
	// marks says, by the top of a hash, whether a phrase ends with those
	// letters, and whether one consists of them.
	marks   [1 << 16]byte
	entries Hashed[entry]
}

// withNumber changes the hash of a numberless phrase, which may mean something else without its number.
const withNumber = 1

const (
	partial = 1 << iota
	whole
)

var index = sync.OnceValue(func() *lookup {
	x := new(lookup)
	for _, row := range table {
		for phrase := range phrases(row) {
			text, e := []byte(phrase), entry{row.kind, row.flags | present}
			var hash uint64
			count := 0
			for i := len(text); i > 0; {
				c, size := letters[text[i-1]], 1
				if c == 0 {
					c, size = accented(text[:i])
				}
				if i -= max(size, 1); c != 0 {
					hash, count = step(hash, c), count+1
					x.marks[hash>>48] |= partial
				}
			}
			if len(text) > 1 && text[1] == '.' {
				e.flags |= dotted
			}
			if count >= gluedFrom {
				e.flags |= glued
			}
			x.marks[hash>>48] |= whole
			if e.flags&numberless != 0 {
				hash ^= withNumber
			}
			e.flags |= x.entries.Get(hash).flags // "s.s.n" is "ssn" too
			*x.entries.At(hash) = e
		}
	}
	return x
})

func phrases(r row) iter.Seq[string] {
	return func(yield func(string) bool) {
		for phrase := range strings.SplitSeq(r.phrases, ",") {
			if !yield(strings.TrimLeft(phrase, " \t\n")) {
				return
			}
		}
	}
}

// SpokenWords yields the words that end a cue in running text, with and
// without their accents, for a scanner's filter. A phrase may be written as one
// word too, as in "apikey".
func SpokenWords(yield func(string) bool) {
	for _, row := range table {
		if row.kind != numeral && row.flags&(spoken|numberless) != spoken {
			continue
		}
		for phrase := range phrases(row) {
			word := phrase[strings.LastIndexAny(phrase, " '-.")+1:]
			if !yield(word) || strings.IndexByte(word, 0xc3) >= 0 && !yield(string(fold([]byte(word)))) {
				return
			}
			if row.kind == Token && word != phrase && !yield(string(fold([]byte(phrase)))) {
				return
			}
		}
	}
}
