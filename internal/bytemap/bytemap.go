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
	keys  List[place]
	pages [][]byte
}

type place struct{ page, start, end uint32 }

// Len returns the number of keys.
func (m *Map) Len() int { return m.keys.Len() }

// Key returns the key with index i. The caller must not change it.
func (m *Map) Key(i int) []byte {
	p := m.keys.At(i)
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
	if m.keys.Len()*4 >= len(m.slots)*3 {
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
	m.keys.Append(place{uint32(last), uint32(start), uint32(start + len(key))})
	*slot = hash<<32 | uint64(m.keys.Len())
	return m.keys.Len() - 1, true
}

// Batch is the most keys that Warm takes.
const Batch = 32

// Large reports whether the map has outgrown the processor's cache, so that Warm pays.
func (m *Map) Large() bool { return m.keys.Len() > 4096 }

// Warm brings what looking up keys will read into the processor's cache. A
// look-up is three loads that each wait for the one before; taking each step
// for all keys at once lets the waits overlap. It appends the likely indexes
// of the keys that it came across, for the caller to warm its own data.
func (m *Map) Warm(indexes []int, keys [][]byte) []int {
	var hashes, slots [Batch]uint64
	var places [Batch]place
	mask, first := uint64(len(m.slots)-1), len(indexes)
	for i, key := range keys {
		hashes[i] = maphash.Bytes(seed, key) >> 32
	}
	for i, hash := range hashes[:len(keys)] {
		slots[i] = m.slots[hash&mask]
	}
	for i, slot := range slots[:len(keys)] {
		for at := hashes[i] + 1; slot != 0 && slot>>32 != hashes[i]; at++ {
			slot = m.slots[at&mask]
		}
		if slot != 0 {
			indexes = append(indexes, int(uint32(slot))-1)
		}
	}
	for i, index := range indexes[first:] {
		places[i] = *m.keys.At(index)
	}
	var sum byte
	for _, p := range places[:len(indexes)-first] {
		if page := m.pages[p.page]; p.start < p.end {
			sum += page[p.start] + page[p.end-1]
		}
	}
	Keep(uint32(sum))
	return indexes
}

// Keep does nothing, where the compiler can't see that, so that the loads behind its argument are made.
//
//go:noinline
func Keep(uint32) {}

// Reset empties the map, and keeps its memory if that is little.
func (m *Map) Reset() {
	if len(m.slots) > 64 || len(m.pages) != 1 {
		*m = Map{}
		return
	}
	clear(m.slots)
	m.keys.Reset()
	m.pages[0] = m.pages[0][:0]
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
