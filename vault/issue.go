package vault

// Issue answers each entry, in order, and returns once all that the answers
// rest on is committed. After an error no answer may be used.
//
// A value keeps its counter token whatever type it is later found as. A hash
// token always takes the entry's type, so that it depends on nothing that came
// before and is the same on every machine; Lookup finds it under any type.
func (t *Thread) Issue(entries []Entry) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.refresh(); err != nil {
		return err
	}
	t.usage.start(t.head)
	for i := range entries {
		if t.cache.warm(entries, i); t.repeat(&entries[i]) {
			continue
		}
		if err := t.update(func(l *ledger) error { return t.issueAll(l, entries[i:]) }); err != nil {
			return err
		}
		break
	}
	if t.usage.urgent() {
		return t.saveUsage()
	}
	return nil
}

func (t *Thread) issueAll(l *ledger, entries []Entry) error {
	if err := t.fetch(l, t.unknown(entries)); err != nil {
		return err
	}
	for i := range entries {
		t.cache.warm(entries, i)
		if e := &entries[i]; !t.repeat(e) {
			if err := t.issue(l, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// unknown returns the terms that must be fetched before entries can be answered.
func (t *Thread) unknown(entries []Entry) (terms []term) {
	if t.cover.unread == 0 {
		return nil
	}
	for i := range entries {
		t.cache.warm(entries, i)
		e := &entries[i]
		if e.Typed.Type != "" {
			m, _ := t.markOf(e.Typed)
			terms = append(terms, t.terms.token(&m, e.Typed.Type))
		}
		if t.cache.byValue(variantOf(e), e.Value) == nil {
			terms = append(terms, t.terms.value(e.Value))
			if e.Link != nil {
				terms = append(terms, t.terms.value(e.Link))
			}
		}
	}
	return terms
}

func variantOf(e *Entry) (f flags) {
	if e.Number {
		f |= number
	}
	if e.Hashed {
		f |= hashed
	}
	return f
}

// markOf returns the mark of a placeholder, and whether the thread has its type.
func (t *Thread) markOf(id ID) (mark, bool) {
	typ, ok := t.head.types[id.Type]
	if id.N == 0 {
		return mark{serial: id.Hash, flags: hashed, typ: typ}, ok
	}
	return mark{serial: numbered(id.N), typ: typ}, ok
}

// repeat answers e from the cache, unless that takes a read or a write.
func (t *Thread) repeat(e *Entry) bool {
	if e.Typed.Type != "" {
		outcome, ok := t.typed(e.Typed)
		if !ok || outcome != Masked {
			e.ID, e.Outcome = e.Typed, outcome
			return ok
		}
	}
	f := variantOf(e)
	s := t.cache.byValue(f, e.Value)
	if s == nil {
		if !t.knowsValue(e.Value) || !t.knowsValue(e.Link) {
			return false
		}
		if s = t.cache.byLink(f, e.Link); s == nil {
			return t.readable(e)
		}
	}
	typ := t.head.Types[s.typ].Name
	if !e.Hashed {
		e.ID = ID{Type: typ, N: s.serial.n()}
	} else if e.ID = (ID{Type: e.Type, Hash: s.serial}); e.Type != typ {
		if _, ok := t.head.types[e.Type]; !ok {
			return false
		}
	}
	e.Outcome = Masked
	t.touch(s, e.Spread)
	return true
}

// typed says what becomes of a placeholder in the input, unless that takes a read or a write.
func (t *Thread) typed(id ID) (outcome Outcome, ok bool) {
	m, ok := t.markOf(id)
	if !ok || !t.knowsToken(&m, id.Type) {
		return 0, false
	}
	if m.flags&hashed != 0 {
		t.cache.indexHashes()
		if i, held := t.cache.byToken(&id, m.typ); !held {
			return Reserved, t.oneWay || t.cache.isReserved(m)
		} else if t.cache.slot(i).flags&mine != 0 {
			return Masked, true
		}
		return Known, true // 80 bits don't match by chance, so it matters not when it was issued
	}
	switch {
	case t.cache.isReserved(m):
		return Reserved, true
	case int(m.typ) < len(t.opened.Types) && id.N <= t.opened.Types[m.typ].Last:
		return Known, true
	}
	// Whoever typed it can't have meant a value that it got since, here or in another process.
	return Masked, id.N <= t.head.Types[m.typ].Last
}

// readable answers e if the model brought its value up first.
func (t *Thread) readable(e *Entry) bool {
	if !t.cache.offers || !t.mayOffer(e) {
		return false
	}
	s := t.cache.byValue(offered, e.Value)
	if s == nil {
		s = t.cache.byLink(offered, e.Link)
	}
	if s == nil || t.masksOtherwise(e) {
		return false
	}
	e.ID, e.Outcome = ID{}, Readable
	t.touch(s, false)
	return true
}

// mayOffer reports whether e's value could be, or become, one that the model brought up.
func (t *Thread) mayOffer(e *Entry) bool { return !e.Firm && e.Typed.Type == "" }

// masksOtherwise reports whether e's value has a placeholder of the other style.
func (t *Thread) masksOtherwise(e *Entry) bool {
	f := variantOf(e) ^ hashed
	return t.cache.byValue(f, e.Value) != nil || t.cache.byLink(f, e.Link) != nil
}

// issue answers an entry that repeat could not, when all its records are cached.
func (t *Thread) issue(l *ledger, e *Entry) (err error) {
	if id := e.Typed; id.Type != "" {
		l.series(id.Type)
		if _, ok := t.typed(id); !ok {
			e.ID, e.Outcome = id, Reserved
			return t.reserve(l, id)
		}
	}
	types := len(l.Types)
	r := record{mark{flags: variantOf(e), typ: l.series(e.Type), used: l.now}, e.Value, e.Link}
	if (len(l.Types) > types || e.Typed.Type != "") && t.repeat(e) {
		return nil // only the type was new
	}
	e.ID, e.Outcome = ID{Type: e.Type}, Masked
	switch {
	case e.Offered && t.mayOffer(e) && !t.masksOtherwise(e):
		e.ID, e.Outcome, r.flags = ID{}, Readable, offered
	case e.Hashed:
		if r.serial, err = t.hash(e); t.oneWay && e.Link == nil {
			e.ID.Hash = r.serial
			return err
		}
		e.ID.Hash = r.serial
	default:
		r.serial, err = t.next(l, r.typ)
		e.ID.N = r.serial.n()
	}
	if err != nil {
		return err
	}
	if e.Spread && r.masks() {
		r.flags |= spread
	}
	if e.Link != nil {
		r.flags |= linked
	}
	return t.keep(l, &r)
}

func (t *Thread) keep(l *ledger, r *record) error {
	block, err := l.add(r)
	t.cache.add(block, r).flags |= mine
	return err
}

func (t *Thread) reserve(l *ledger, id ID) error {
	m, _ := t.markOf(id)
	m.flags, m.used = m.flags|reserved, l.now
	s := &l.Types[m.typ]
	s.Reserved = max(s.Reserved, id.N)
	return t.keep(l, &record{mark: m})
}

// hash returns the hash token of e's value, or of its link, so that all spellings get one token everywhere.
func (t *Thread) hash(e *Entry) (serial, error) {
	switch {
	case t.hasher == nil:
		return serial{}, KeyError("set PIIGHOST_KEY or pass --key-file", "the hash style needs a key")
	case e.Link != nil:
		return t.hasher.Sum(append([]byte("\x00link\x00"), e.Link...), e.Number), nil
	}
	return t.hasher.Sum(e.Value, e.Number), nil
}

// next takes the next number of a type that is not reserved.
func (t *Thread) next(l *ledger, typ uint32) (serial, error) {
	for s := &l.Types[typ]; ; {
		s.Last++
		m := mark{serial: numbered(s.Last), typ: typ}
		if s.Last > s.Reserved {
			return m.serial, nil
		}
		if err := t.fetchToken(l, &m, s.Name); err != nil || !t.cache.isReserved(m) {
			return m.serial, err
		}
	}
}
