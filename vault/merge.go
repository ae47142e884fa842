package vault

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"iter"
	"slices"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/token"
)

// Merge takes in this many records or bytes at a time, whichever is reached first. Each time costs a pass over the index.
const (
	mergeRecords = 160 << 10
	mergeBytes   = 8 << 20
)

// Merge adds what the shards hold to v, thread by thread, and returns the
// number of values that were new. It is one transaction: after an error, such
// as ErrClash for a placeholder that has two values, v is as it was. To merge a
// shard again changes nothing.
func (v *Vault) Merge(shards iter.Seq2[*Vault, error]) (added int, err error) {
	err = v.store.Update(func(tx Tx) error {
		m := merger{vault: v, tx: tx, threads: map[threadID]*intake{}, pending: map[*intake]bool{}}
		for shard, err := range shards {
			if err == nil {
				err = m.take(shard)
			}
			if err != nil {
				return err
			}
		}
		err := m.flush()
		added = m.added
		return err
	})
	return added, err
}

// A merger gathers records, across shards, until looking them all up at once is worth it.
type merger struct {
	vault   *Vault
	tx      Tx
	threads map[threadID]*intake
	pending map[*intake]bool // those with something to write
	data    []byte           // the gathered records
	records int
	kind    Kind // of the shards so far
	added   int
	shard   string // the latest, for messages
}

// An intake is what has been gathered for one thread.
type intake struct {
	*ledger
	last   []uint64         // by type, the thread's Last before the current shard
	starts []int32          // of its records in merger.data, or -1 once the thread is found to hold one
	index  map[identity]int // of starts
}

func (m *merger) take(shard *Vault) error {
	m.shard = shard.store.String()
	heads, err := shard.heads("")
	for i := 0; i < len(heads) && err == nil; i++ {
		err = m.takeThread(shard, heads[i])
	}
	return err
}

func (m *merger) takeThread(shard *Vault, h *head) error {
	in, err := m.intake(h.ID)
	if err != nil {
		return err
	}
	if len(h.Name) > 0 {
		in.Name = h.Name
	}
	// Numbers are checked against those that the thread had before this shard.
	numbers := slices.ContainsFunc(h.Types, func(s series) bool { return s.Last > 0 || s.Reserved > 0 })
	m.pending[in], in.last = true, in.last[:0]
	for _, s := range in.Types {
		in.last = append(in.last, s.Last)
	}
	for _, s := range h.Types {
		typ := in.series(s.Name)
		if ours := &in.Types[typ]; s.Last > ours.Last {
			ours.Last, in.changed = s.Last, true
		}
	}
	err = shard.each(h, func(typ string, r *record) error {
		r.typ = in.series(typ)
		if err := m.gather(in, r); err != nil || m.records < mergeRecords && len(m.data) < mergeBytes {
			return err
		}
		err := m.flush()
		m.pending[in] = true
		return err
	})
	if err == nil && numbers {
		err = m.flush()
	}
	return err
}

func (m *merger) intake(id threadID) (*intake, error) {
	if in := m.threads[id]; in != nil {
		return in, nil
	}
	const advice = "a vault holds either one conversation or named threads, and so must all its shards"
	if m.kind = cmp.Or(m.kind, kindOf(id)); m.kind != kindOf(id) {
		return nil, fail(ErrKind, advice, "%s is of another kind than the shards before it", m.shard)
	}
	if err := m.vault.admit(m.tx, id); errors.Is(err, ErrKind) {
		return nil, hint.With(err, advice)
	} else if err != nil {
		return nil, err
	}
	l, err := m.vault.openLedger(m.tx, m.vault.space(id))
	if err != nil {
		return nil, err
	}
	l.ID = id
	m.threads[id] = &intake{ledger: l, index: map[identity]int{}}
	return m.threads[id], nil
}

// slotOf returns what two records must share to be the same, or to clash.
func slotOf(r *record) identity {
	id := r.identity()
	if r.flags&offered != 0 {
		sum := sha256.Sum256(r.value)
		id.serial, id.typ = serial(sum[:]), 0
	} else if r.flags&hashed == 0 {
		id.flags &^= reserved // a number is either reserved or issued
	}
	return id
}

func (m *merger) record(start int32) (r record) {
	r.parse(m.data[start:])
	return r
}

func (m *merger) gather(in *intake, r *record) error {
	id := slotOf(r)
	i, seen := in.index[id]
	if !seen {
		i, in.starts = len(in.starts), append(in.starts, 0)
		in.index[id] = i
		m.records++
	} else {
		first := m.record(in.starts[i])
		was := first.mark
		if err := m.join(in, &first, r); err != nil || first.mark == was {
			return err
		}
		r = &first
	}
	in.starts[i], m.data = int32(len(m.data)), r.append(m.data)
	return nil
}

// join brings ours up to date with theirs, which has the same placeholder.
func (m *merger) join(in *intake, ours, theirs *record) error {
	same := bytes.Equal(ours.value, theirs.value) || ours.flags&theirs.flags&(linked|hashed) == linked|hashed && bytes.Equal(ours.link, theirs.link)
	if !same || ours.flags&variant != theirs.flags&variant {
		return m.clash(in, theirs)
	}
	ours.used, ours.flags = max(ours.used, theirs.used), ours.flags|theirs.flags&spread
	return nil
}

func (m *merger) clash(in *intake, r *record) error {
	return fail(ErrClash, "nothing was merged; shards that are to be merged need --style hash and one key",
		"%v: %s has another meaning in %s than in the vault or an earlier shard",
		ErrClash, token.Counter.Append(nil, r.id(in.Types[r.typ].Name), nil), m.shard)
}

// flush writes the gathered records that the vault lacks.
func (m *merger) flush() error {
	for in := range m.pending {
		if err := m.match(in); err != nil {
			return err
		}
		if err := m.write(in); err != nil {
			return err
		}
		if _, err := in.commit(); err != nil {
			return err
		}
		in.starts, in.changed = in.starts[:0], false
		clear(in.index)
		if len(m.pending) > 1 { // keep the room of one large thread, not of many
			in.starts, in.index = nil, map[identity]int{}
		}
	}
	clear(m.pending)
	m.data, m.records = m.data[:0], 0
	return nil
}

// match strikes off the gathered records that the thread holds.
func (m *merger) match(in *intake) error {
	if len(in.starts) == 0 {
		return nil
	}
	terms := make([]term, len(in.starts))
	for i, start := range in.starts {
		if r := m.record(start); r.flags&offered != 0 {
			terms[i] = in.terms.value(r.value)
		} else {
			terms[i] = in.terms.token(&r.mark, in.Types[r.typ].Name)
		}
	}
	blocks, err := in.candidates(terms)
	if err != nil {
		return err
	}
	var clash error
	err = in.revise(blocks, func(_ uint32, ours *record) bool {
		if i, ok := in.index[slotOf(ours)]; ok && clash == nil && in.starts[i] >= 0 {
			theirs := m.record(in.starts[i])
			clash, in.starts[i] = m.join(in, ours, &theirs), -1
		}
		return true
	})
	return cmp.Or(err, clash)
}

func (m *merger) write(in *intake) error {
	for _, start := range in.starts {
		if start < 0 {
			continue
		}
		r := m.record(start)
		if s, n := &in.Types[r.typ], r.serial.n(); r.flags&(hashed|offered) == 0 {
			switch {
			case int(r.typ) < len(in.last) && n <= in.last[r.typ]:
				return m.clash(in, &r) // it was issued here, and forgotten
			case r.flags&reserved != 0:
				s.Reserved = max(s.Reserved, n)
			default:
				s.Last = max(s.Last, n)
			}
		}
		if _, err := in.add(&r); err != nil {
			return err
		}
		if r.masks() {
			m.added++
		}
	}
	return nil
}
