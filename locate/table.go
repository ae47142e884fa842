package locate

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/piighost/piighost/internal/bytemap"
	"github.com/piighost/piighost/internal/scan"
)

const (
	coreWords = 16 // the most words of a value that are hashed; the rest is compared
	maxChain  = 64 // the most values kept that differ only outside their core
	odd       = 0x9e3779b97f4a7c15
)

var seed = maphash.MakeSeed()

// A table holds the values that spread, and finds their repeats.
//
// A value is filed under its core: the stretch from its first word to its
// last. The search looks only at words whose first byte starts some core, and
// only if the filters know their first three bytes and their first eight. From there it takes
// word after word for as long as the prefix filter says that some core begins
// that way. So the cost depends neither on the number of values nor on how
// many share a first word.
type table struct {
	cores    bytemap.Map
	entries  bytemap.List[entry] // one for each core
	chained  []entry             // further values with the same core
	margins  []margin
	types    []Type
	firsts   scan.Set
	trios    scan.Trios
	short    bool // some core has under three bytes, so that trios is of no use
	heads    filter
	prefixes filter
}

type entry struct {
	since  uint32 // the chunk that first held the value
	next   uint32 // an index into chained, from 1
	margin uint32 // an index into margins, from 1
	typ    uint32 // an index into types
}

// A margin is what a value has before and after its core.
type margin struct{ lead, trail string }

func (t *table) empty() bool { return t.entries.Len() == 0 }

// reset empties the table, keeping the memory of a small one.
func (t *table) reset() {
	t.cores.Reset()
	t.entries.Reset()
	t.chained, t.margins, t.firsts, t.trios, t.short = t.chained[:0], t.margins[:0], scan.Set{}, scan.Trios{}, false
}

// add files a value and reports whether it was new.
func (t *table) add(typ Type, value []byte, since uint32) bool {
	if i, ok := t.cores.Find(value); ok && t.entries.At(i).margin == 0 {
		return false // the usual case: a value that is all core, seen before
	}
	var room [coreWords]int
	start, ends := wordEnds(room[:0], value)
	if len(ends) == 0 {
		return false
	}
	end := ends[len(ends)-1]
	lead, trail := value[:start], value[end:]
	if t.empty() {
		t.heads.reset(32)
		t.prefixes.reset(32)
	}
	i, added := t.cores.Add(value[start:end])
	if added {
		t.entries.Append(t.newEntry(typ, lead, trail, since))
		t.index(value, start, ends)
		t.grow()
		return true
	}
	length := 0
	for e := t.entries.At(i); e != nil; e, length = t.next(e), length+1 {
		m := t.marginOf(e)
		if length == maxChain || m.lead == string(lead) && m.trail == string(trail) {
			return false
		}
	}
	e := t.newEntry(typ, lead, trail, since)
	e.next = t.entries.At(i).next
	t.chained = append(t.chained, e)
	t.entries.At(i).next = uint32(len(t.chained))
	return true
}

// warm readies the table for adding the values of up to bytemap.Batch spans.
func (t *table) warm(text []byte, spans []Span) {
	if !t.cores.Large() {
		return
	}
	keys, sum := make([][]byte, 0, bytemap.Batch), uint32(0)
	for i := range spans {
		keys = append(keys, text[spans[i].Start:spans[i].End])
	}
	for _, i := range t.cores.Warm(make([]int, 0, bytemap.Batch), keys) {
		sum += t.entries.At(i).margin
	}
	bytemap.Keep(sum)
}

func (t *table) newEntry(typ Type, lead, trail []byte, since uint32) entry {
	if !slices.Contains(t.types, typ) {
		t.types = append(t.types, typ)
	}
	e := entry{since: since, typ: uint32(slices.Index(t.types, typ))}
	if len(lead)+len(trail) > 0 {
		if n := len(t.margins); n == 0 || t.margins[n-1].lead != string(lead) || t.margins[n-1].trail != string(trail) {
			t.margins = append(t.margins, margin{string(lead), string(trail)})
		}
		e.margin = uint32(len(t.margins))
	}
	return e
}

func (t *table) next(e *entry) *entry {
	if e.next == 0 {
		return nil
	}
	return &t.chained[e.next-1]
}

func (t *table) marginOf(e *entry) margin {
	if e.margin == 0 {
		return margin{}
	}
	return t.margins[e.margin-1]
}

// wordEnds returns where value's first word starts and where each word of its core ends.
func wordEnds(ends []int, value []byte) (int, []int) {
	start := 0
	for word := range scan.EachWord(value) {
		at := cap(value) - cap(word)
		if len(ends) == 0 {
			start = at
		}
		if ends = append(ends, at+len(word)); len(ends) == coreWords {
			break
		}
	}
	return start, ends
}

// index enters a core into the filters.
func (t *table) index(value []byte, start int, ends []int) {
	if t.firsts.Add(value[start]); ends[len(ends)-1]-start < 3 {
		t.short = true
	} else {
		t.trios.Add(value[start:])
	}
	t.heads.add(head(value[start:], ends[0]-start))
	var hash uint64
	for _, end := range ends {
		hash = extend(hash, value[start:end])
		t.prefixes.add(hash)
		start = end
	}
}

// grow builds larger filters when either is full.
func (t *table) grow() {
	if !t.heads.full() && !t.prefixes.full() {
		return
	}
	t.heads.reset(max(1024, t.heads.count))
	t.prefixes.reset(max(1024, t.prefixes.count))
	var room [coreWords]int
	for i := range t.entries.Len() {
		core := t.cores.Key(i)
		_, ends := wordEnds(room[:0], core)
		t.index(core, 0, ends)
	}
}

// head hashes the first eight bytes of the word of n bytes that text starts with.
func head(text []byte, n int) uint64 {
	if len(text) < 8 {
		var padded [8]byte
		copy(padded[:], text)
		text = padded[:]
	}
	return binary.LittleEndian.Uint64(text) & (^uint64(0) >> ((64 - 8*min(n, 8)) & 63)) * odd
}

// extend adds the next word, with the gap before it, to the hash of a core's beginning.
func extend(hash uint64, more []byte) uint64 { return hash*odd ^ maphash.Bytes(seed, more) }

// repeats appends a span for each place in text[from:to] where a value stands
// as whole words, counting only values filed by the chunk horizon or earlier.
func (t *table) repeats(spans []Span, text []byte, words *wordMarks, from, to int, horizon uint32) []Span {
	starts, ends := words.Starts, words.Ends
	words.firsts = t.firsts.Mask(words.firsts, text[from&^63:to])
	for w := range words.firsts {
		words.firsts[w] &= starts[w+from>>6]
	}
	if !t.short {
		t.trios.Sift(words.firsts, text[from&^63:])
	}
	for w, m := range words.firsts {
		w += from >> 6
		for ; m != 0; m &= m - 1 {
			at := w<<6 + bits.TrailingZeros64(m)
			length := bits.TrailingZeros64(ends[w]>>1>>(at&63)|ends[min(w+1, len(ends)-1)]<<(^at&63)) + 1
			if t.heads.has(head(text[at:], length)) && at >= from {
				spans = t.follow(spans, text[:to], ends, at, horizon)
			}
		}
	}
	return spans
}

// follow appends a span for each value whose core starts at text[start].
func (t *table) follow(spans []Span, text []byte, ends scan.Bits, start int, horizon uint32) []Span {
	var hash uint64
	for at, n := start, 0; at < len(text) && n < coreWords; n++ {
		end := ends.Next(at + 1)
		if end < 0 || end > len(text) || end-start > maxSpread {
			break
		}
		if hash = extend(hash, text[at:end]); !t.prefixes.has(hash) {
			break
		}
		at = end
		i, ok := t.cores.Find(text[start:end])
		if !ok {
			continue
		}
		for e := t.entries.At(i); e != nil; e = t.next(e) {
			m := t.marginOf(e)
			if e.since <= horizon && bytes.HasSuffix(text[:start], []byte(m.lead)) && bytes.HasPrefix(text[end:], []byte(m.trail)) {
				spans = append(spans, Span{
					Start: start - len(m.lead), End: end + len(m.trail),
					Type: t.types[e.typ], Rule: "spread", Score: 1, Source: Repeat,
				})
			}
		}
	}
	return spans
}
