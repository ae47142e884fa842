package custom

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var seed = maphash.MakeSeed()

// fold appends the form that all spellings of a word share: small letters,
// with accents apart from their letters and full-width forms narrowed.
func fold(dst, word []byte) []byte {
	for len(word) > 0 {
		if c := word[0]; c < utf8.RuneSelf {
			dst, word = append(dst, c|' '), word[1:]
			continue
		}
		r, size := utf8.DecodeRune(word)
		parts := norm.NFKD.Properties(word).Decomposition()
		switch {
		case r == 'ß' || r == 'ẞ':
			dst = append(dst, "ss"...)
		case r >= '가' && r <= '힣': // Hangul is decomposed by formula
			dst = norm.NFD.Append(dst, word[:size]...)
		case parts != nil:
			dst = fold(dst, parts)
		case r != '\u0307': // the dot of İ
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
		}
		word = word[size:]
	}
	return dst
}

// head returns the first eight bytes of a folded word.
func head(folded []byte) uint64 {
	var first [8]byte
	copy(first[:], folded)
	return binary.LittleEndian.Uint64(first[:])
}

// joiners are the characters that stand for a space in names: in ada.lovelace, ada_lovelace or O'Brien.
const joiners = "-_.+'’‐‑–"

// gapMarks returns what tells a gap between words from a mere space.
func gapMarks(gap []byte) []byte {
	if len(gap) == 1 && gap[0] == ' ' || utf8.RuneCount(gap) == 1 && bytes.ContainsAny(gap, joiners) {
		return nil
	}
	return bytes.TrimSpace(gap)
}

// chain returns the hash of a term that goes on with a gap and a folded word.
func chain(hash uint64, marks, folded []byte) uint64 {
	if len(marks) > 0 {
		hash ^= maphash.Bytes(seed, marks)
	}
	return (hash<<23|hash>>41)*golden + maphash.Bytes(seed, folded)
}

const golden = 0x9e3779b97f4a7c15
