// Package bytemap numbers byte strings. It holds millions of them at little
// more than their own size, with no pointers for the garbage collector to
// follow, which a Go map cannot.
package bytemap

import (
	"bytes"
	"hash/maphash"
)

const pageSize = 64 << 10

var seed = maphash.MakeSeed()

// A Map gives each distinct key an index, counting from 0 in order of arrival.
// The zero Map is empty. Find and Key may run concurrently, but not with Add.
type Map struct {
	slots []uint64 // open addressing: 32 bits of hash, then the index plus one
	keys  []place
	pages [][]byte
}

type place struct{ page, start, end uint32 }

// Len returns the number of keys.
func (m *Map) Len() int { return len(m.keys) }

// Key returns the key with index i. The caller must not change it.
func (m *Map) Key(i int) []byte {
	p := m.keys[i]
	return m.pages[p.page][p.start:p.end:p.end]
}

// Find returns the index of key.
func (m *Map) Find(key []byte) (index int, ok bool) {
	if len(m.slots) == 0 {
		return 0, false
	}
	slot := *m.probe(key, maphash.Bytes(seed, key)>>32)
	return int(uint32(slot)) - 1, slot != 0
}

// Add returns the index of key, and keeps a copy of it if it is new.
func (m *Map) Add(key []byte) (index int, added bool) {
	if len(m.keys)*4 >= len(m.slots)*3 {
		m.grow()
	}
	hash := maphash.Bytes(seed, key) >> 32
	slot := m.probe(key, hash)
	if *slot != 0 {
		return int(uint32(*slot)) - 1, false
	}
	last := len(m.pages) - 1
	if last < 0 || len(m.pages[last])+len(key) > pageSize {
		m.pages = append(m.pages, make([]byte, 0, min(len(m.pages), 1)*pageSize))
		last++
	}
	start := len(m.pages[last])
	m.pages[last] = append(m.pages[last], key...)
	m.keys = append(m.keys, place{uint32(last), uint32(start), uint32(start + len(key))})
	*slot = hash<<32 | uint64(len(m.keys))
	return len(m.keys) - 1, true
}

// Reset empties the map, and keeps its memory if that is little.
func (m *Map) Reset() {
	if len(m.slots) > 64 || len(m.pages) != 1 {
		*m = Map{}
		return
	}
	clear(m.slots)
	m.keys, m.pages[0] = m.keys[:0], m.pages[0][:0]
}

// probe returns the slot that holds key, or the empty one where it belongs.
func (m *Map) probe(key []byte, hash uint64) *uint64 {
	for i := hash; ; i++ {
		slot := &m.slots[i&uint64(len(m.slots)-1)]
		if *slot == 0 || *slot>>32 == hash && bytes.Equal(m.Key(int(uint32(*slot))-1), key) {
			return slot
		}
	}
}

func (m *Map) grow() {
	slots := make([]uint64, max(16, 2*len(m.slots)))
	mask := uint64(len(slots) - 1)
	for _, slot := range m.slots {
		if slot == 0 {
			continue
		}
		i := slot >> 32
		for slots[i&mask] != 0 {
			i++
		}
		slots[i&mask] = slot
	}
	m.slots = slots
}
