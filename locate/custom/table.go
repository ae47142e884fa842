package custom

import "math/bits"

// An entry says what a run of words is to the list of terms.
type entry struct {
	hash          uint64
	typ           uint32 // index into the types, plus one; 0 if no term ends here without edges
	goesOn, edged bool
}

// A table finds entries by open addressing. It fills in half the time of a Go
// map, and a list is loaded anew for every run.
type table struct {
	slots []entry
	used  int
}

func newTable(n int) table { return table{slots: make([]entry, 1<<bits.Len(uint(n+n/4+8)))} }

// slot returns the entry of a hash, or the empty one where it belongs.
func (t *table) slot(hash uint64) *entry {
	for i := hash; ; i++ {
		if e := &t.slots[i&uint64(len(t.slots)-1)]; e.hash == hash || e.hash == 0 {
			return e
		}
	}
}

// add returns the entry of a hash, making it if need be.
func (t *table) add(hash uint64) *entry {
	if old := t.slots; t.used*5 >= len(old)*4 {
		t.slots = make([]entry, 2*len(old))
		for _, e := range old {
			if e.hash != 0 {
				*t.slot(e.hash) = e
			}
		}
	}
	e := t.slot(hash)
	if e.hash == 0 {
		e.hash = hash
		t.used++
	}
	return e
}
