package vault

import "slices"

const (
	// Loading a block costs about as much as reading this many pages of the index.
	pagesPerBlock = 3
	// A thread of more than hugeThread records is never loaded whole, and its
	// cache is emptied when it passes hugeCache.
	hugeThread = 32 << 20
	hugeCache  = 4 << 20
)

// A coverage says what a Thread's cache is sure to hold. The cache always has
// the blocks that were in no run when it was made, and all that came later. The
// older ones are loaded as searches lead to them, until searching has cost as
// much as loading them all would. So one line reads a few boxes of a large
// vault, and a large input takes at most twice as long as the best choice.
type coverage struct {
	void   bool   // the cache stands for nothing
	huge   bool   // see hugeThread
	loaded []bool // for each of the older blocks, from 1
	unread int    // how many of them are not loaded
	asked  map[term]bool
	spent  int // pages read for searches
}

func newCoverage(h *head) coverage {
	return coverage{huge: h.Records > hugeThread, loaded: make([]bool, h.Indexed+1), unread: int(h.Indexed), asked: map[term]bool{}}
}

func (c *coverage) overflows(held *cache) bool {
	return c.huge && held.keys.Len()+len(c.asked) > hugeCache
}

// knowsValue reports whether the cache holds every record that has this value or link.
func (t *Thread) knowsValue(value []byte) bool {
	return t.cover.unread == 0 || value == nil || t.cover.asked[t.terms.value(value)]
}

// knowsToken reports whether the cache holds every record that has m's placeholder.
func (t *Thread) knowsToken(m *mark, typ string) bool {
	return t.cover.unread == 0 || t.cover.asked[t.terms.token(m, typ)]
}

// fetch brings every record under the given terms into the cache.
func (t *Thread) fetch(l *ledger, terms []term) (err error) {
	c := &t.cover
	terms = slices.DeleteFunc(terms, func(t term) bool { return c.asked[t] })
	if c.unread == 0 || len(terms) == 0 {
		return nil
	}
	for _, r := range l.Runs {
		c.spent += min(len(terms), int(r.Pages))
	}
	var blocks []int64
	if !c.huge && c.spent+len(terms)*pagesPerBlock >= c.unread*pagesPerBlock {
		blocks = span(1, int64(len(c.loaded)-1))
	} else if blocks, err = l.search(terms); err != nil {
		return err
	}
	blocks = slices.DeleteFunc(blocks, func(b int64) bool { return b >= int64(len(c.loaded)) || c.loaded[b] })
	if err := l.read(blocks, func(block uint32, r *record) { t.cache.add(block, r) }); err != nil {
		return err
	}
	for _, b := range blocks {
		c.loaded[b] = true
	}
	if c.unread -= len(blocks); c.unread > 0 {
		for _, t := range terms {
			c.asked[t] = true
		}
	}
	return nil
}

// fetchToken brings the records that have m's placeholder into the cache.
func (t *Thread) fetchToken(l *ledger, m *mark, typ string) error {
	if t.cover.unread == 0 {
		return nil
	}
	return t.fetch(l, []term{t.terms.token(m, typ)})
}
