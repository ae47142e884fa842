package vault

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/piighost/piighost/internal/token"
)

// lease is how long a Thread answers from its cache before it asks the store
// whether anything was forgotten. Forget waits that long before it returns.
const lease = 20 * time.Millisecond

// A Thread is one conversation: its values, their placeholders and its
// numbering. It is safe for concurrent use, also with other processes.
type Thread struct {
	vault  *Vault // nil if the thread is stored nowhere
	name   string
	id     threadID
	space  Space
	hasher *token.Hasher
	oneWay bool
	opened head // the totals and the series when the thread was opened

	stale atomic.Bool // the lease is over
	timer *time.Timer

	mu      sync.RWMutex
	head    *head
	box     []byte // head as it is stored
	version uint64 // the latest that is known to be committed
	cache   *cache
	cover   coverage
	usage   usage
	terms   termer
}

// Transient returns a thread that is stored nowhere. Hash tokens need a
// tokenKey, and depend on the name. A oneWay thread does not keep the values of
// hash tokens, so its memory stays flat and Lookup does not find them.
func Transient(tokenKey []byte, name string, oneWay bool) *Thread {
	t := &Thread{oneWay: oneWay, head: &head{types: map[string]uint32{}}, cache: new(cache)}
	if tokenKey != nil {
		t.hasher = token.NewHasher(tokenKey, name)
	}
	return t
}

// Thread opens the named thread, or with the name "" the vault's one
// conversation. Nothing is written until the thread has something to keep.
func (v *Vault) Thread(name string) (*Thread, error) {
	t := Transient(v.secrets[keySize:], name, false)
	t.vault, t.name, t.id, t.terms = v, name, idOf(name), v.termer()
	t.space = v.space(t.id)
	t.timer = time.AfterFunc(lease, func() { t.stale.Store(true) })
	t.drop()
	err := v.store.View(func(tx Tx) error {
		if err := v.admit(tx, t.id); err != nil {
			return err
		}
		_, err := t.sync(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	t.opened = head{Types: slices.Clone(t.head.Types)}
	return t, nil
}

// Len returns the number of values that the thread held when it was opened.
func (t *Thread) Len() int { return t.opened.values() }

// Close records which values were used. It does not close the Vault.
func (t *Thread) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.saveUsage()
}

// drop empties the cache. The next transaction fills it anew.
func (t *Thread) drop() {
	t.cache, t.cover = new(cache), coverage{void: true}
	t.stale.Store(true)
}

// sync starts a transaction's work: it reads what other processes have committed.
func (t *Thread) sync(tx Tx) (*ledger, error) {
	t.stale.Store(false)
	t.timer.Reset(lease)
	boxes, err := tx.Get(t.space, headKey)
	if err != nil {
		return nil, err
	}
	if t.cover.overflows(t.cache) {
		t.cover.void = true
	}
	if !t.cover.void && bytes.Equal(boxes[0], t.box) {
		return t.vault.ledger(tx, t.space, t.head), nil
	}
	h, err := t.vault.readHead(t.space, boxes[0])
	if err != nil {
		return nil, err
	}
	if h.Version < t.version || h.Version == t.version && !bytes.Equal(boxes[0], t.box) {
		return nil, t.vault.damaged("it has lost what was written to it")
	}
	held, cover, from := t.cache, t.cover, t.head.Indexed
	if cover.void || h.Epoch != t.head.Epoch {
		held, cover, from = new(cache), newCoverage(h), h.Indexed
	}
	l := t.vault.ledger(tx, t.space, h)
	if err := l.read(span(from+1, h.Blocks), func(block uint32, r *record) { held.add(block, r) }); err != nil {
		return nil, err
	}
	t.cache, t.cover, t.head, t.box, t.version = held, cover, h, boxes[0], h.Version
	return l, nil
}

// view runs f, which may be run again, on the thread as it is stored now.
func (t *Thread) view(f func(*ledger) error) error {
	if t.vault == nil {
		return f(&ledger{head: t.head})
	}
	err := t.vault.store.View(func(tx Tx) error {
		l, err := t.sync(tx)
		if err != nil {
			return err
		}
		return f(l)
	})
	if err != nil {
		t.drop()
	}
	return err
}

// refresh renews the lease if it is over.
func (t *Thread) refresh() error {
	if !t.stale.Load() {
		return nil
	}
	return t.view(func(*ledger) error { return nil })
}

// update runs f as the thread's only writer, and commits what it wrote. f
// changes the cache as it goes, so the cache is dropped if the commit fails.
func (t *Thread) update(f func(*ledger) error) error {
	if t.vault == nil {
		return f(&ledger{head: t.head, now: now()})
	}
	var box []byte
	err := t.vault.store.Update(func(tx Tx) error {
		if t.version == 0 {
			if err := t.vault.admit(tx, t.id); err != nil {
				return err
			}
		}
		l, err := t.sync(tx)
		if err == nil {
			err = f(l)
		}
		if err == nil {
			l.ID, l.Name = t.id, []byte(t.name)
			box, err = l.commit()
		}
		return err
	})
	if err != nil {
		t.drop()
	} else if box != nil {
		t.box, t.version = box, t.head.Version
	}
	return err
}
