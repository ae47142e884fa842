package names

import (
	"bytes"
	"math/bits"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/internal/tagger"
	"github.com/piighost/piighost/internal/token"
)

// Redacting redacted text must change nothing, yet a word's score changes once
// its neighbours are placeholders. So a word that was passed over beside a
// finding gets a second look, in the text as it will read, and is masked from a
// score of secondLook. Beside a real placeholder it needs more than that, which
// leaves a margin for the placeholder's style, type and number.
const (
	secondLook = 0.6
	standIn    = "<PERSON_1>"

	// Within near bytes a word is in another's window, and within far it is in its setting.
	near, nearScore = 48, 0.8
	far, farScore   = 128, 0.55
)

// again is the memory for second looks.
type again struct {
	part         *tagger.Tagger
	text         []byte // a stretch with stand-ins
	nothing      scan.Bits
	nearby       []tagger.Entity
	placeholders []token.Match
}

// survives reports whether an entity is no placeholder, and sure enough given those around it.
func (a *again) survives(text []byte, e tagger.Entity) bool {
	reach := far
	if e.Score >= farScore {
		reach = near
	}
	from := max(e.Start-reach, 0)
	a.placeholders = token.Find(a.placeholders[:0], text[from:min(e.End+reach, len(text))], nil)
	for _, p := range a.placeholders {
		start, end := from+p.Start, from+p.End
		inCell := !bytes.Contains(text[min(start, e.Start):max(end, e.End)], []byte{0})
		if start <= e.Start && e.End <= end || e.Score < nearScore && inCell {
			return false
		}
	}
	return true
}

// look scores the word at the given offset again, if it is not masked but stands near something that is.
func (a *again) look(text []byte, masked scan.Bits, at int) (tagger.Entity, bool) {
	if masked.Has(at) || !anySet(masked, max(at-near, 0), min(at+near, len(text))) {
		return tagger.Entity{}, false
	}
	from, to := max(at-far-near, 0), min(at+far, len(text))
	from += bytes.LastIndexByte(text[from:at], 0) + 1
	if i := bytes.IndexByte(text[at:to], 0); i >= 0 {
		to = at + i
	}
	if !anySet(masked, max(at-near, from), min(at+near, to)) {
		return tagger.Entity{}, false
	}
	a.text = appendMasked(a.text[:0], text, masked, from, at)
	seed := len(a.text)
	a.text = appendMasked(a.text, text, masked, at, to)
	a.nothing = scan.Blank(a.nothing, a.text)
	a.nearby = a.part.TagAt(a.nearby[:0], a.text, a.nothing, seed)
	for _, e := range a.nearby {
		// No entity takes in a stand-in, so the one at the seed has moved as the seed has.
		if e.Start <= seed && seed < e.End && e.Score >= secondLook {
			e.Start, e.End = e.Start+at-seed, e.End+at-seed
			return e, true
		}
	}
	return tagger.Entity{}, false
}

// appendMasked appends text[from:to] with a stand-in for each masked stretch.
func appendMasked(dst, text []byte, masked scan.Bits, from, to int) []byte {
	for from < to {
		start := until(masked, from, to, 0)
		dst = append(dst, text[from:start]...)
		if from = until(masked, start, to, ^uint64(0)); from > start {
			dst = append(dst, standIn...)
		}
	}
	return dst
}

func anySet(b scan.Bits, from, to int) bool { return until(b, from, to, 0) < to }

// until returns the first place from..to whose bit differs from those of same, or else to.
func until(b scan.Bits, from, to int, same uint64) int {
	for ; from < to; from = from | 63 + 1 {
		if m := (b[from>>6] ^ same) >> (from & 63); m != 0 {
			return min(from+bits.TrailingZeros64(m), to)
		}
	}
	return to
}
