package tagger

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/scan"
)

// maxGap is the longest gap between words that context reaches across.
const maxGap = 80

// The classes of gaps.
const (
	gapEdge = iota
	gapSpace
	gapWide
	gapJoin // a hyphen or an apostrophe
	gapGlue // any other single character
	gapComma
	gapDot
	gapLine
	gapColon
	gapOther
	gapClasses
)

// A Token is a word in its place. The zero Token stands beyond an edge.
type Token struct {
	Start, End int
	Word
	Entry Entry
	// The gap before the word: a hash of its characters, and its class.
	gap   uint16
	class uint8
	// Setting is needed only at the centre of a Window, and Read leaves it out.
	Setting Setting
}

// Text reads the tokens of a text from any place in either direction.
type Text struct {
	lexicon Lexicon
	bytes   []byte
	words   scan.Words
	// glue is what joins the parts of identifiers, and breaks are the ends of lines and cells.
	digits, upper, glue, breaks scan.Bits
	gate
}

var (
	digitBytes = scan.NewSet(scan.Digits)
	upperBytes = scan.NewSet(scan.Upper)
	glueBytes  = scan.NewSet("._/-@#$")
	breakBytes = scan.NewSet("\n\x00" + escapeStarts)
)

// Reset marks the words of a new text, reusing t's memory.
func (t *Text) Reset(lexicon Lexicon, text []byte) {
	t.lexicon, t.bytes = lexicon, text
	t.words.Mark(text)
	t.digits = digitBytes.Mask(t.digits, text)
	t.upper = upperBytes.Mask(t.upper, text)
	t.glue = glueBytes.Mask(t.glue, text)
	t.breaks = breakBytes.Mask(t.breaks, text)
	for w, m := range t.breaks {
		for ; m != 0; m &= m - 1 {
			if i := w<<6 + bits.TrailingZeros64(m); text[i] > '\n' {
				t.unescape(i)
			}
		}
	}
}

// unescape mends the bitmaps for the escape at i, if there is one.
func (t *Text) unescape(i int) {
	r, size := decode(t.bytes[i:])
	if r != '\n' {
		t.breaks.Clear(i)
	}
	if size > 1 {
		t.mend(i, i+size, r >= utf8.RuneSelf && r < 0x2000 && unicode.IsLetter(r))
	}
}

// mend makes the escape from start to end a letter of a word, or a part of a gap.
func (t *Text) mend(start, end int, isLetter bool) {
	starts, ends := t.words.Starts, t.words.Ends
	for i := start + 1; i < end; i++ {
		starts.Clear(i)
		ends.Clear(i)
		t.digits.Clear(i)
		t.upper.Clear(i)
	}
	switch {
	case isLetter && ends.Has(start):
		ends.Clear(start)
	case isLetter:
		starts.Set(start)
	case ends.Has(end):
		ends.Clear(end)
	default:
		starts.Set(end)
	}
}

// Next returns the start of the first word from i on, or -1.
func (t *Text) Next(i int) int { return t.words.Starts.Next(i) }

// Read fills in the token whose word starts at start.
func (t *Text) Read(tok *Token, start int) {
	tok.Start, tok.End = start, t.words.Ends.Next(start+1)
	tok.Word, tok.Entry = ReadWord(t.bytes[start:tok.End]), 0
	if tok.Shape < identifier {
		tok.Entry = t.lookup(&tok.Word)
	}
	tok.gap, tok.class = 0, gapEdge
	switch end := previous(t.words.Ends, start+1); {
	case end < 0 || start-end > maxGap:
	case start-end == 1 && t.bytes[end] == ' ':
		tok.gap, tok.class = 1, gapSpace
	default:
		tok.gap, tok.class = readGap(t.bytes[end:start])
	}
}

// lookup returns a word's entry. No lexicon has all the streets that are written as one word.
func (t *Text) lookup(w *Word) Entry {
	e := t.lexicon.Lookup(w.Key())
	if e == 0 && w.IsStreet() {
		return e.With(Street, 1).With(SeedLower, 1).With(SeedTitle, 1).With(SeedUpper, 1)
	}
	return e
}

// before and after fill in the neighbours of a token.
func (t *Text) before(tok, of *Token) {
	if of.class == gapEdge {
		*tok = Token{}
		return
	}
	t.Read(tok, previous(t.words.Starts, of.Start))
}

func (t *Text) after(tok, of *Token) {
	if of.Shape != edge {
		if start := t.Next(of.End); start >= 0 {
			if t.Read(tok, start); tok.class != gapEdge {
				return
			}
		}
	}
	*tok = Token{}
}

// AtEdge reports whether no context reaches the token from before it.
func (tok *Token) AtEdge() bool { return tok.class == gapEdge }

// readGap hashes and classes a gap, alike for all kinds of quotes, dashes,
// spaces and line ends, and for runs of two or more of one character.
func readGap(gap []byte) (hash uint16, class uint8) {
	var seen uint32 // a bit for each class
	var h uint32
	var last, second rune
	n := 0
	for len(gap) > 0 {
		r, size := rune(gap[0]), 1
		if r >= utf8.RuneSelf || r == '\\' || r == '%' || r == 0x1b {
			r, size = decode(gap)
			r = plain(r)
		}
		gap = gap[size:]
		if r == 0 {
			return 0, gapEdge
		}
		if r == nothing || r == '\\' || r == last && r == second {
			continue
		}
		h, last, second = (h+uint32(r))*0x9e3779b1, r, last
		seen |= 1 << classOf(r)
		n++
	}
	switch marks := seen &^ (1 << gapSpace); {
	case n == 1 && marks == 0:
		return 1, gapSpace
	case seen&(1<<gapLine) != 0:
		class = gapLine
	case marks&^(1<<gapWide) == 0:
		class = gapWide
	case marks == 1<<gapComma, marks == 1<<gapDot, seen == 1<<gapJoin:
		class = uint8(bits.TrailingZeros32(marks))
	case seen&(1<<gapColon) != 0:
		class = gapColon
	case n == 1:
		class = gapGlue
	default:
		class = gapOther
	}
	return uint16(h >> 16), class
}

func classOf(r rune) uint8 {
	switch r {
	case ' ':
		return gapSpace
	case '\t':
		return gapWide
	case '-', '\'':
		return gapJoin
	case ',':
		return gapComma
	case '.':
		return gapDot
	case '\n':
		return gapLine
	case ':', '=':
		return gapColon
	}
	return gapOther
}

// plain returns the ASCII counterpart of a punctuation mark.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '’' || r == '‘' || r == '´':
		return '\''
	case r >= '“' && r <= '‟', r == '«', r == '»':
		return '"'
	case r >= '‐' && r <= '―':
		return '-'
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Cf, r):
		return nothing
	}
	return '~'
}
