package vault

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
)

// The index says which blocks to read for a term. A B-tree under random keys
// would rewrite a page for each new value, so the index is a few runs instead.
// A run is written once, in order, and spreads its postings over its pages by
// term, so a search reads one page of each run. Small runs merge into larger
// ones, which rewrites each posting once for every fourfold growth.

const (
	pageSize    = 1000 // postings in an average page
	postingSize = 8
)

// A posting is a term, then a block that has a record filed under it.
type posting uint64

func newPosting(t term, block uint32) posting { return posting(t)<<32 | posting(block) }

func (p posting) term() term   { return term(p >> 32) }
func (p posting) block() int64 { return int64(uint32(p)) }

func (p posting) append(page []byte) []byte { return binary.BigEndian.AppendUint64(page, uint64(p)) }

func postingsOf(page []byte) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		for len(page) >= postingSize && yield(posting(binary.BigEndian.Uint64(page))) {
			page = page[postingSize:]
		}
	}
}

type run struct {
	ID       uint32 `json:"id"`
	Pages    uint32 `json:"pages"`
	Postings int    `json:"postings"`
}

func (l *ledger) newRun(postings int) run {
	l.LastRun++
	return run{l.LastRun, uint32(postings/pageSize + 1), postings}
}

func (r run) page(t term) uint32    { return uint32(uint64(t) * uint64(r.Pages) >> 32) }
func (r run) key(page uint32) int64 { return int64(r.ID)<<32 | int64(page) }

// first returns the lowest term of a page, or 1<<32 for the page after the last.
func (r run) first(page uint32) uint64 {
	return (uint64(page)<<32 + uint64(r.Pages) - 1) / uint64(r.Pages)
}

// visit yields each page of r that may hold any of the sorted terms, with those terms.
func (l *ledger) visit(r run, terms []term, yield func(key int64, page []byte, terms []term) error) error {
	var keys []int64
	for _, t := range terms {
		if key := r.key(r.page(t)); len(keys) == 0 || keys[len(keys)-1] != key {
			keys = append(keys, key)
		}
	}
	return l.get(keys, func(key int64, page []byte) error {
		n := 0
		for n < len(terms) && r.key(r.page(terms[n])) == key {
			n++
		}
		here := terms[:n]
		terms = terms[n:]
		return yield(key, page, here)
	})
}

// search returns, in order, the indexed blocks that may have a record under any of terms, which it sorts.
func (l *ledger) search(terms []term) ([]int64, error) {
	slices.Sort(terms)
	found := map[int64]bool{}
	for _, r := range l.Runs {
		err := l.visit(r, terms, func(_ int64, page []byte, terms []term) error {
			var likely [4096]bool
			for _, t := range terms {
				likely[t%4096] = true
			}
			for p := range postingsOf(page) {
				if likely[p.term()%4096] {
					if _, ok := slices.BinarySearch(terms, p.term()); ok {
						found[p.block()] = true
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// candidates is like search, but adds the blocks that are in no run.
func (l *ledger) candidates(terms []term) ([]int64, error) {
	blocks, err := l.search(terms)
	return append(blocks, l.tail()...), err
}

// unindex takes postings out of every run.
func (l *ledger) unindex(postings []posting) error {
	slices.Sort(postings)
	terms := make([]term, len(postings))
	for i, p := range postings {
		terms[i] = p.term()
	}
	for i, r := range l.Runs {
		err := l.visit(r, terms, func(key int64, page []byte, _ []term) error {
			kept := make([]byte, 0, len(page))
			for p := range postingsOf(page) {
				if _, gone := slices.BinarySearch(postings, p); !gone {
					kept = p.append(kept)
				}
			}
			if len(kept) == len(page) {
				return nil
			}
			l.Runs[i].Postings -= (len(page) - len(kept)) / postingSize
			return l.put(key, kept)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addRun writes postings as a new run. Once the runs after one hold three
// times as much as it does, they and it become one.
func (l *ledger) addRun(postings []posting) error {
	if len(postings) == 0 {
		return nil
	}
	from, total, sum := len(l.Runs), len(postings), len(postings)
	for i, r := range slices.Backward(l.Runs) {
		if 3*r.Postings <= sum {
			from, total = i, sum+r.Postings
		}
		sum += r.Postings
	}
	merged := l.newRun(total)
	// Group the new postings by batch of pages, so that each is looked at once.
	batches := make([][]posting, merged.Pages/boxBatch+1)
	for i := range batches {
		batches[i] = make([]posting, 0, len(postings)/len(batches)*9/8)
	}
	for _, p := range postings {
		i := merged.page(p.term()) / boxBatch
		batches[i] = append(batches[i], p)
	}
	pages := make([][]byte, min(boxBatch, merged.Pages))
	for i := range pages {
		pages[i] = make([]byte, 0, pageSize*postingSize*9/8)
	}
	for first := uint32(0); first < merged.Pages; first += boxBatch {
		if err := l.fill(merged, first, pages[:min(boxBatch, merged.Pages-first)], batches[first/boxBatch], l.Runs[from:]); err != nil {
			return err
		}
	}
	l.Runs = append(l.Runs[:from], merged)
	return nil
}

// fill writes the pages of merged from first on, with the given postings and
// those of the old runs. It deletes each old page that it has used up, so
// that the store can use the room again.
func (l *ledger) fill(merged run, first uint32, pages [][]byte, postings []posting, old []run) error {
	file := func(p posting) {
		if i := merged.page(p.term()) - first; i < uint32(len(pages)) {
			pages[i] = p.append(pages[i])
		}
	}
	for _, p := range postings {
		file(p)
	}
	low, end := merged.first(first), merged.first(first+uint32(len(pages)))
	for _, r := range old {
		err := l.get(span(r.key(r.page(term(low))), r.key(r.page(term(end-1)))), func(key int64, page []byte) error {
			for p := range postingsOf(page) {
				file(p)
			}
			if r.first(uint32(key)+1) > end {
				return nil
			}
			return l.tx.Put(l.space, key, nil)
		})
		if err != nil {
			return err
		}
	}
	for i, page := range pages {
		if err := l.put(merged.key(first+uint32(i)), page); err != nil {
			return err
		}
		pages[i] = page[:0]
	}
	return nil
}
