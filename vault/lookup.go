package vault

import "slices"

// Lookup returns what the thread holds for a placeholder. The caller must not
// change the value. So that a miss costs no round trip, it may miss what another
// process committed within the last 20 ms, unless Sync has been called since.
func (t *Thread) Lookup(id ID) (Stored, bool, error) {
	t.mu.RLock()
	value, isNumber, ok := t.held(&id)
	ok = ok && !t.stale.Load()
	t.mu.RUnlock()
	if ok {
		return Stored{Value: value, Number: isNumber}, true, nil
	}
	return t.load(id)
}

// load is Lookup for when the cache may not be enough.
func (t *Thread) load(id ID) (Stored, bool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.refresh(); err != nil {
		return Stored{}, false, err
	}
	m, ok := t.markOf(id)
	if !ok {
		return Stored{}, false, nil
	}
	if !t.knowsToken(&m, id.Type) {
		if err := t.view(func(l *ledger) error { return t.fetchToken(l, &m, id.Type) }); err != nil {
			return Stored{}, false, err
		}
	}
	if id.N == 0 {
		t.cache.indexHashes()
	}
	if value, isNumber, ok := t.held(&id); ok {
		return Stored{Value: value, Number: isNumber}, true, nil
	}
	ok = t.cache.isReserved(m)
	return Stored{Reserved: ok}, ok, nil
}

// held returns the cached value of a placeholder. It changes nothing.
func (t *Thread) held(id *ID) (value []byte, isNumber, ok bool) {
	if typ, ok := t.head.types[id.Type]; ok {
		if i, ok := t.cache.byToken(id, typ); ok {
			return t.cache.value(i), t.cache.slot(i).flags&number != 0, true
		}
	}
	return nil, false, false
}

// Sync reads what other processes have committed, and returns the types that the thread has placeholders of.
func (t *Thread) Sync() (types []string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err = t.view(func(*ledger) error { return nil })
	for _, s := range t.head.Types {
		types = append(types, s.Name)
	}
	return types, err
}

// Holds reports whether the thread has a placeholder for value.
func (t *Thread) Holds(value []byte) (bool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.view(func(l *ledger) error { return t.fetch(l, []term{l.terms.value(value)}) })
	return slices.ContainsFunc(variants[:], func(f flags) bool { return f != offered && t.cache.byValue(f, value) != nil }), err
}

// Recall yields the values that spread and are filed under any of the given
// locate.Anchors, and perhaps a few more; or all of them, if words is nil. It
// may yield a value twice. yield must not keep the value or call t's methods.
func (t *Thread) Recall(words [][]byte, yield func(typ string, value []byte)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.usage.spreads {
		if err := t.saveUsage(); err != nil {
			return err
		}
	}
	return t.view(func(l *ledger) (err error) {
		if l.Spread == 0 && t.vault != nil {
			return nil
		}
		terms := make([]term, len(words))
		for i, word := range words {
			terms[i] = l.terms.word(word)
		}
		slices.Sort(terms)
		wanted := func(t term) bool {
			_, ok := slices.BinarySearch(terms, t)
			return ok
		}
		offer := func(_ uint32, r *record) {
			typ := l.Types[r.typ].Name
			if r.flags&spread != 0 && (words == nil || slices.ContainsFunc(l.terms.anchors(r, typ), wanted)) {
				yield(typ, r.value)
			}
		}
		if t.vault == nil {
			for i := range t.cache.keys.Len() {
				if s := t.cache.slot(i); s.flags&spread != 0 {
					offer(0, &record{mark: s.mark, value: t.cache.value(i)})
				}
			}
			return nil
		}
		blocks := span(1, l.Blocks)
		if words != nil {
			if blocks, err = l.candidates(terms); err != nil {
				return err
			}
		}
		return l.read(blocks, offer)
	})
}
