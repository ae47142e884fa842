package vault

import (
	"slices"
	"time"

	"github.com/piighost/piighost/internal/bytemap"
)

// A Selection chooses the values that meet all of its conditions. The zero Selection chooses everything.
type Selection struct {
	// Thread is the name of a thread, or "" for all.
	Thread string
	// Values, unless nil, lists the values. Letter case, spacing, escapes and the separators in a number don't count.
	Values [][]byte
	// Unused, unless zero, chooses the values that have not been masked for that long.
	Unused time.Duration
}

// Forgotten counts what Forget dropped.
type Forgotten struct{ Values, Threads int }

// Forget drops the selected values, and the name of each thread that it
// empties. Their numbers are never issued again. When it returns, running
// processes have stopped using them; after Close, the store has no trace of them.
func (v *Vault) Forget(s Selection) (total Forgotten, err error) {
	spaces, err := v.spaces(s.Thread)
	if err != nil {
		return total, err
	}
	v.erased.Store(true) // even if nothing is found: an earlier Forget may have been killed before its Scrub
	chosen := s.matcher()
	for batch := range slices.Chunk(spaces, boxBatch) {
		sum := total
		err := v.store.Update(func(tx Tx) error {
			for _, space := range batch {
				n, err := v.forgetIn(tx, space, chosen)
				if err != nil {
					return err
				}
				sum.Values, sum.Threads = sum.Values+n, sum.Threads+min(n, 1)
			}
			return nil
		})
		if err != nil {
			return total, err
		}
		total = sum
	}
	time.Sleep(2 * lease)
	return total, nil
}

func (v *Vault) forgetIn(tx Tx, space Space, chosen func(*record) bool) (dropped int, err error) {
	l, err := v.openLedger(tx, space)
	if err != nil {
		return 0, err
	}
	had := l.Records
	if err := l.revise(span(1, l.Blocks), func(_ uint32, r *record) bool { return !chosen(r) }); err != nil {
		return 0, err
	}
	if l.Records == 0 && len(l.Name) > 0 {
		l.Name, l.changed = nil, true
	}
	_, err = l.commit()
	return had - l.Records, err
}

func (s Selection) matcher() func(*record) bool {
	var listed bytemap.Map
	for _, value := range s.Values {
		listed.Add(loosely(value))
	}
	isListed := func(value []byte) bool {
		_, ok := listed.Find(loosely(value))
		return ok && len(value) > 0
	}
	limit := moment(now()).Add(-s.Unused).Unix()
	return func(r *record) bool {
		if r.flags&(reserved|hashed) == reserved {
			return false // it holds nothing, and keeps its number from being issued
		}
		return (s.Unused == 0 || int64(r.used) <= limit) && (s.Values == nil || isListed(r.value))
	}
}
