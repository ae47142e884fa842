package vault

import (
	"encoding/binary"

	"github.com/piighost/piighost/internal/bytemap"
)

// Flags that are never stored.
const (
	// twin marks a second placeholder of one value, which only merging brings about.
	twin = linked << 1
	// mine marks a hash token that this Thread issued.
	mine = linked << 2
)

const (
	numbersPerPage = 256
	twinPrefix     = 1 + len(serial{}) + 4
)

// A slot is a cached record, or a link to one, which has that record's serial. It is empty if used is 0.
type slot struct {
	mark
	block uint32 // in a link, the index of the record's slot
}

// A cache holds records at about 55 bytes each beyond their values, with
// almost no pointers for the garbage collector to follow.
type cache struct {
	// A key is a record's variant and then its value, or the same with the
	// linked flag and a link. Twins and reservations have their placeholder in the key.
	keys   bytemap.Map
	slots  bytemap.List[slot] // by index of key
	kinds  [256]bool          // the first bytes of the keys, which spares most look-ups of other variants
	key    []byte             // scratch
	offers bool               // some record is offered; most threads are spared looking for one

	// These lead from a placeholder to its slot's index plus one.
	numbers [][]*[numbersPerPage]uint32 // by type, then by number
	hashes  map[serial]uint32           // nil until a hash token is asked for
}

func (c *cache) slot(i int) *slot { return c.slots.At(i) }

func (c *cache) value(i int) []byte {
	if c.slot(i).flags&twin != 0 {
		return c.keys.Key(i)[twinPrefix:]
	}
	return c.keys.Key(i)[1:]
}

func (c *cache) valueKey(f flags, value []byte) []byte {
	c.key = append(append(c.key[:0], byte(f)), value...)
	return c.key
}

func (c *cache) tokenKey(m *mark, value []byte) []byte {
	id := m.identity()
	c.key = append(binary.BigEndian.AppendUint32(c.valueKey(m.flags&variant|twin, id.serial[:]), id.typ), value...)
	return c.key
}

func (c *cache) at(key []byte) *slot {
	if !c.kinds[key[0]] {
		return nil
	}
	if i, ok := c.keys.Find(key); ok {
		if s := c.slot(i); s.used != 0 {
			return s
		}
	}
	return nil
}

// warm readies the cache for entries[i:], a batch at a time as i counts up.
func (c *cache) warm(entries []Entry, i int) {
	if i%bytemap.Batch != 0 || !c.keys.Large() {
		return
	}
	keys, sum := make([][]byte, 0, bytemap.Batch), uint32(0)
	c.key = c.key[:0]
	for j := i; j < min(len(entries), i+bytemap.Batch); j++ {
		start := len(c.key)
		c.key = append(append(c.key, byte(variantOf(&entries[j]))), entries[j].Value...)
		keys = append(keys, c.key[start:])
	}
	for _, index := range c.keys.Warm(make([]int, 0, bytemap.Batch), keys) {
		sum += c.slot(index).used
	}
	bytemap.Keep(sum)
}

// byValue returns the record of a value in the given variant, or nil.
func (c *cache) byValue(f flags, value []byte) *slot { return c.at(c.valueKey(f, value)) }

// byLink returns the record in the given variant that was first filed under link, or nil.
func (c *cache) byLink(f flags, link []byte) *slot {
	if link == nil {
		return nil
	}
	if link := c.at(c.valueKey(f|linked, link)); link != nil {
		// The record may have been erased, and its slot taken by another.
		if s := c.slot(int(link.block)); s.used != 0 && s.serial == link.serial {
			return s
		}
	}
	return nil
}

// isReserved reports whether m's placeholder is reserved.
func (c *cache) isReserved(m mark) bool {
	m.flags |= reserved
	return c.at(c.tokenKey(&m, nil)) != nil
}

// byToken returns the index of the value that has a placeholder, whose type is
// typ. It changes nothing, so it finds a hash token only after indexHashes.
func (c *cache) byToken(id *ID, typ uint32) (index int, ok bool) {
	var found uint32
	if id.N == 0 {
		found = c.hashes[id.Hash]
	} else if int(typ) < len(c.numbers) {
		if pages, page := c.numbers[typ], id.N/numbersPerPage; page < uint64(len(pages)) && pages[page] != nil {
			found = pages[page][id.N%numbersPerPage]
		}
	}
	return int(found) - 1, found != 0
}

// indexHashes makes hash tokens findable from now on. Masking seldom needs that, and is spared the memory.
func (c *cache) indexHashes() {
	if c.hashes != nil {
		return
	}
	c.hashes = map[serial]uint32{}
	for i := range c.keys.Len() {
		if s := c.slot(i); s.flags&hashed != 0 && s.masks() {
			c.hashes[s.serial] = uint32(i + 1)
		}
	}
}

// point makes m's placeholder lead to a slot's index plus one, or nowhere if that is 0.
func (c *cache) point(m *mark, to uint32) {
	if m.flags&hashed != 0 {
		if c.hashes != nil {
			c.hashes[m.serial] = to
		}
		return
	}
	n := m.serial.n()
	c.numbers = extend(c.numbers, int(m.typ))
	pages := extend(c.numbers[m.typ], int(n/numbersPerPage))
	if pages[n/numbersPerPage] == nil {
		pages[n/numbersPerPage] = new([numbersPerPage]uint32)
	}
	c.numbers[m.typ], pages[n/numbersPerPage][n%numbersPerPage] = pages, to
}

// extend returns s, made long enough to have index i.
func extend[E any](s []E, i int) []E {
	if i < len(s) {
		return s
	}
	return append(s, make([]E, i+1-len(s))...)
}

func (c *cache) claim(key []byte) (int, *slot) {
	c.kinds[key[0]] = true
	i, added := c.keys.Add(key)
	if added {
		c.slots.Append(slot{})
	}
	return i, c.slot(i)
}

// add caches r, or brings the cached r up to date.
func (c *cache) add(block uint32, r *record) *slot {
	if r.flags&reserved != 0 {
		_, s := c.claim(c.tokenKey(&r.mark, nil))
		*s = slot{r.mark, block}
		return s
	}
	i, s := c.claim(c.valueKey(r.flags&variant, r.value))
	if s.used != 0 && s.identity() != r.identity() {
		i, s = c.claim(c.tokenKey(&r.mark, r.value))
		s.flags |= twin
	}
	*s = slot{mark{r.serial, s.flags | r.flags, r.typ, max(s.used, r.used, 1)}, block}
	if r.masks() {
		c.point(&r.mark, uint32(i+1))
	} else {
		c.offers = true
	}
	if r.flags&linked != 0 && c.byLink(r.flags&variant, r.link) == nil {
		_, link := c.claim(c.valueKey(r.flags&variant|linked, r.link))
		*link = slot{mark{serial: r.serial, used: 1}, uint32(i)}
	}
	return s
}

// remove empties s, which may be nil.
func (c *cache) remove(s *slot) {
	if s == nil {
		return
	}
	if s.masks() {
		c.point(&s.mark, 0)
	}
	*s = slot{}
}
