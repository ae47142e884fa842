package vault

import (
	"slices"

	"github.com/piighost/piighost/internal/bytemap"
)

// variants are those that a record with a value can have.
var variants = [...]flags{0, number, hashed, number | hashed, offered}

// Erase drops the stored values that equal any of secrets, whatever their type.
// It writes nothing about a secret that the thread does not hold. It leaves
// other threads alone, or anyone in one conversation could destroy the values of another.
func (t *Thread) Erase(secrets [][]byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	// The lease is not enough: another process may just have stored one, and this run asks only once.
	if err := t.view(func(l *ledger) error {
		if t.cover.unread == 0 {
			return nil
		}
		return t.fetch(l, l.terms.values(secrets))
	}); err != nil {
		return err
	}
	var held [][]byte
	for _, secret := range secrets {
		if slices.ContainsFunc(variants[:], func(f flags) bool { return t.cache.byValue(f, secret) != nil }) {
			held = append(held, secret)
		}
	}
	if held == nil {
		return nil
	}
	return t.update(func(l *ledger) error {
		for _, secret := range held {
			for _, f := range variants {
				t.cache.remove(t.cache.byValue(f, secret))
			}
		}
		if t.vault == nil {
			return nil
		}
		return l.dropValues(held, func(r *record) {
			t.cache.remove(t.cache.at(t.cache.tokenKey(&r.mark, r.value))) // a twin
		})
	})
}

// dropValues drops the records that have any of the given values, and yields each.
func (l *ledger) dropValues(values [][]byte, yield func(*record)) error {
	var set bytemap.Map
	for _, value := range values {
		set.Add(value)
	}
	blocks, err := l.candidates(l.terms.values(values))
	if err != nil {
		return err
	}
	return l.revise(blocks, func(_ uint32, r *record) bool {
		if _, ok := set.Find(r.value); !ok || r.flags&reserved != 0 {
			return true
		}
		yield(r)
		return false
	})
}
