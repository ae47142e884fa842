package rules

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

const (
	letters     = scan.Upper + scan.Lower
	alnums      = letters + scan.Digits
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

var (
	digit     = scan.NewSet(scan.Digits)
	upper     = scan.NewSet(scan.Upper)
	lower     = scan.NewSet(scan.Lower)
	letter    = scan.NewSet(letters)
	alnum     = scan.NewSet(alnums)
	hex       = scan.NewSet(scan.Digits + "abcdefABCDEF")
	wordByte  = scan.NewSet(letters + scan.High)
	highByte  = scan.NewSet(scan.High)
	spaceByte = scan.NewSet(" ")
	jointByte = scan.NewSet(".-/")
	identByte = scan.NewSet(alnums + "_")
	keyByte   = scan.NewSet(alnums + "_-.")
	blank     = scan.NewSet(" \t")
	lineBreak = scan.NewSet("\r\n\x00")
	space     = scan.NewSet(" \t\r\n")
	quoteMark = scan.NewSet("\"'`")
	emphasis  = scan.NewSet(" \t*")
	// visible is all but spaces and control characters.
	visible = scan.NewSet(alnums + punctuation + scan.High)
)

// reach bounds every step along the text that no progress mark bounds.
const reach = 256

// at returns byte i of the text. Outside the text it is NUL, which ends all context.
func (s *search) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

// skip returns the first place from i on whose byte is not in set, within reach.
func (s *search) skip(i int, set *scan.Set) int { return s.skipTo(i, i+reach, set) }

// skipTo is skip with a limit of the caller's.
func (s *search) skipTo(i, limit int, set *scan.Set) int {
	for text := s.text[:min(limit, len(s.text))]; i < len(text) && set.Has(text[i]); {
		i++
	}
	return i
}

// back returns the start of the run of set's bytes that ends at i, within reach.
func (s *search) back(i int, set *scan.Set) int {
	i = min(i, len(s.text))
	for limit := max(i-reach, 0); i > limit && set.Has(s.text[i-1]); {
		i--
	}
	return i
}

// has reports whether the text at i is want, in any case. want is in lower case.
func (s *search) has(i int, want string) bool {
	if i < 0 || i+len(want) > len(s.text) {
		return false
	}
	for j := range len(want) {
		if toLower(s.text[i+j]) != want[j] {
			return false
		}
	}
	return true
}

// follows reports whether the text before i is want, in any case.
func (s *search) follows(i int, want string) bool { return s.has(i-len(want), want) }

// ahead returns up to n bytes from i on.
func (s *search) ahead(i, n int) []byte { return s.text[min(i, len(s.text)):min(i+n, len(s.text))] }

// find returns the place of the first want within n bytes from i and before any NUL, or -1.
func (s *search) find(i, n int, want string) int {
	text := s.ahead(i, n)
	j := bytes.Index(text, []byte(want))
	if j < 0 || bytes.IndexByte(text[:j], 0) >= 0 {
		return -1
	}
	return i + j
}

// lineEnd returns the end of i's line, or i+limit if the line goes on.
func (s *search) lineEnd(i, limit int) int {
	limit = min(i+limit, len(s.text))
	for ; i < limit; i = i | 63 + 1 {
		if m := s.breaks[i>>6] >> (i & 63); m != 0 {
			return min(i+bits.TrailingZeros64(m), limit)
		}
	}
	return limit
}

// lineStart returns the start of i's line, or i-limit if the line began before.
func (s *search) lineStart(i, limit int) int {
	for limit = max(i-limit, 0); i > limit; i = (i - 1) &^ 63 {
		if m := s.breaks[(i-1)>>6] << (-i & 63); m != 0 {
			return max(i-bits.LeadingZeros64(m), limit)
		}
	}
	return limit
}

// nextLine returns the start of the line after the one that ends at i, or -1.
func (s *search) nextLine(i int) int {
	if s.at(i) == '\r' {
		i++
	}
	if s.at(i) != '\n' {
		return -1
	}
	return i + 1
}

// endsLine reports whether only blanks stand between i and the end of its line.
func (s *search) endsLine(i int) bool { return lineBreak.Has(s.at(s.skip(i, blank))) }

// startsLine reports whether only blanks stand between the start of its line and i.
func (s *search) startsLine(i int) bool { return lineBreak.Has(s.at(s.back(i, blank) - 1)) }

// wordBefore returns the last word before i, if at most a few marks follow it on its line.
func (s *search) wordBefore(i int) extent {
	end := i
	for end > max(i-6, 0) && !alnum.Has(s.at(end-1)) && !lineBreak.Has(s.at(end-1)) {
		end--
	}
	return extent{s.back(end, letter), end}
}

// wordAfter returns the word that follows i and any blanks.
func (s *search) wordAfter(i int) extent {
	i = s.skip(i, blank)
	return extent{i, s.skip(i, wordByte)}
}

// of returns the text of e. A reader may step past the end of a value or of the text: then there is none.
func (s *search) of(e extent) []byte {
	if e.start > e.end || e.end > len(s.text) {
		return nil
	}
	return s.text[e.start:e.end]
}

// trim returns e without the bytes of set at either end.
func (s *search) trim(e extent, set *scan.Set) extent {
	e.end = min(e.end, len(s.text))
	e.start = s.skipTo(e.start, e.end, set)
	for e.end > e.start && set.Has(s.text[e.end-1]) {
		e.end--
	}
	return e
}

// skipWord is skip for words of any script: beside the ASCII bytes in set it
// passes letters, but no wide punctuation and no script that has no spaces.
func (s *search) skipWord(i, limit int, set *scan.Set) int {
	for limit = min(limit, len(s.text)); ; {
		if i = s.skipTo(i, limit, set); i >= limit || s.text[i] < utf8.RuneSelf {
			return i
		}
		class, size := scan.ClassAt(s.text[i:limit])
		if class != scan.Letter {
			return i
		}
		i += size
	}
}

// backWord is skipWord in the other direction.
func (s *search) backWord(i int, set *scan.Set) int {
	for limit := i - reach; i > limit; {
		if i = s.back(i, set); s.at(i-1) < utf8.RuneSelf {
			break
		}
		_, size := utf8.DecodeLastRune(s.text[:i])
		if class, _ := scan.ClassAt(s.text[i-size : i]); class != scan.Letter {
			break
		}
		i -= size
	}
	return i
}

// lastIndex is bytes.LastIndex, which is slow to find that want is not there.
func lastIndex(text []byte, want string) int {
	if !bytes.Contains(text, []byte(want)) {
		return -1
	}
	return bytes.LastIndex(text, []byte(want))
}

func toLower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// oneOf reports whether c is among the bytes of list.
func oneOf(c byte, list string) bool { return strings.IndexByte(list, c) >= 0 }

// count returns how many bytes of text are in set.
func count(text []byte, set *scan.Set) int {
	n := 0
	for _, c := range text {
		if set.Has(c) {
			n++
		}
	}
	return n
}

// all reports whether every byte of text is in set.
func all(text []byte, set *scan.Set) bool {
	for _, c := range text {
		if !set.Has(c) {
			return false
		}
	}
	return true
}

// capitalised reports whether word starts with a letter that is not in lower case.
func capitalised(word []byte) bool {
	r, size := utf8.DecodeRune(word)
	return unicode.IsLetter(r) && !unicode.IsLower(r) || r == utf8.RuneError && size == 1 && word[0] < 0xdf
}

// number returns the value of a few digits.
func number(digits []byte) int {
	n := 0
	for _, c := range digits {
		n = n*10 + int(c-'0')
	}
	return n
}
