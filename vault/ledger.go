package vault

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

const (
	blockSize = 16000 // a block is closed once it has this many bytes
	tailSize  = 8     // this many blocks may be in no run; every reader loads them
	boxBatch  = 64    // boxes asked for in one Get
)

// A ledger is a thread's boxes during one transaction: the head, the records
// in numbered blocks, and an index of the blocks. A thread that is stored
// nowhere has a ledger without a vault, which only keeps count.
type ledger struct {
	*head
	vault *Vault
	tx    Tx
	space Space
	now   uint32
	terms termer

	open    []byte // the last block, while records are added to it
	changed bool
}

func (v *Vault) ledger(tx Tx, space Space, h *head) *ledger {
	return &ledger{head: h, vault: v, tx: tx, space: space, now: now(), terms: v.termer()}
}

// openLedger returns the ledger of the thread in space, as it is stored.
func (v *Vault) openLedger(tx Tx, space Space) (*ledger, error) {
	boxes, err := tx.Get(space, headKey)
	if err != nil {
		return nil, err
	}
	h, err := v.readHead(space, boxes[0])
	return v.ledger(tx, space, h), err
}

// now is a variable so that tests need not wait for values to grow old.
var now = func() uint32 { return uint32(time.Now().Unix()) }

// get yields the content of the box under each key. All must exist.
func (l *ledger) get(keys []int64, yield func(key int64, plain []byte) error) error {
	for batch := range slices.Chunk(keys, boxBatch) {
		boxes, err := l.tx.Get(l.space, batch...)
		if err != nil {
			return err
		}
		for i, box := range boxes {
			plain, err := l.vault.unseal(l.space, batch[i], box)
			if err == nil {
				err = yield(batch[i], plain)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *ledger) put(key int64, plain []byte) error {
	l.changed = true
	return l.tx.Put(l.space, key, l.vault.seal(l.space, key, plain))
}

// span returns the keys from first to last.
func span[N uint32 | int64](first, last N) (keys []int64) {
	for key := int64(first); key <= int64(last); key++ {
		keys = append(keys, key)
	}
	return keys
}

// tail returns the blocks that are in no run.
func (l *ledger) tail() []int64 { return span(l.Indexed+1, l.Blocks) }

// parse yields each record of a block. The record is valid until yield returns.
func (l *ledger) parse(block []byte, yield func(*record)) error {
	var r record
	for len(block) > 0 {
		rest, ok := r.parse(block)
		if !ok || int(r.typ) >= len(l.Types) {
			return l.vault.damaged("a record can't be read")
		}
		yield(&r)
		block = rest
	}
	return nil
}

// read yields each record of the given blocks.
func (l *ledger) read(blocks []int64, yield func(block uint32, r *record)) error {
	return l.get(blocks, func(key int64, plain []byte) error {
		return l.parse(plain, func(r *record) { yield(uint32(key), r) })
	})
}

// series returns the index of a type, and adds the type if it is new.
func (l *ledger) series(name string) uint32 {
	i, ok := l.types[name]
	if !ok {
		i = uint32(len(l.Types))
		l.Types, l.types[name], l.changed = append(l.Types, series{Name: name}), i, true
	}
	return i
}

// add appends r to the thread and returns its block. It can be read after the next flush.
func (l *ledger) add(r *record) (block uint32, err error) {
	l.count(&r.mark, 1)
	l.Used = max(l.Used, r.used)
	if l.vault == nil {
		return 0, nil
	}
	if l.open == nil {
		l.open = make([]byte, 0, blockSize+256)
		if l.Blocks == l.Indexed {
			l.Blocks++
		} else if err := l.get(span(l.Blocks, l.Blocks), l.reopen); err != nil {
			return 0, err
		}
	}
	if len(l.open) >= blockSize {
		if err := l.put(int64(l.Blocks), l.open); err != nil {
			return 0, err
		}
		l.open = l.open[:0]
		l.Blocks++
	}
	l.open = r.append(l.open)
	return l.Blocks, nil
}

func (l *ledger) reopen(_ int64, block []byte) error {
	if len(block) >= blockSize {
		l.Blocks++
	} else {
		l.open = append(l.open, block...)
	}
	return nil
}

// flush writes the open block, and indexes the blocks before it if they are many.
func (l *ledger) flush() error {
	if l.open == nil {
		return nil
	}
	if err := l.put(int64(l.Blocks), l.open); err != nil {
		return err
	}
	l.open = nil
	if l.Blocks-l.Indexed <= tailSize {
		return nil
	}
	postings := make([]posting, 0, (l.Blocks-l.Indexed)*blockSize/32)
	err := l.get(span(l.Indexed+1, l.Blocks-1), func(key int64, block []byte) (err error) {
		postings, err = l.post(postings, key, block)
		return err
	})
	if err != nil {
		return err
	}
	l.Indexed = l.Blocks - 1
	return l.addRun(postings)
}

// post appends the postings of a block's records. It leaves out most repeats, and the rest do no harm.
func (l *ledger) post(dst []posting, key int64, block []byte) ([]posting, error) {
	var recent [256]posting
	err := l.parse(block, func(r *record) {
		for _, t := range l.terms.of(r, l.Types[r.typ].Name) {
			if p := newPosting(t, uint32(key)); recent[uint8(t)] != p {
				recent[uint8(t)], dst = p, append(dst, p)
			}
		}
	})
	return dst, err
}

// revise lets edit drop each record of the given blocks, set its time of use
// or make it spread. The index keeps no trace of a dropped record.
func (l *ledger) revise(blocks []int64, edit func(block uint32, r *record) (keep bool)) error {
	if err := l.flush(); err != nil {
		return err
	}
	var gained, lost []posting
	var revised []byte
	err := l.get(blocks, func(key int64, block []byte) error {
		revised = revised[:0]
		refile := false
		err := l.parse(block, func(r *record) {
			was := r.mark
			l.count(&was, -1)
			if !edit(uint32(key), r) {
				l.Epoch, refile = l.Epoch+1, true
				l.vault.erased.Store(true)
				return
			}
			l.count(&r.mark, 1)
			l.Used, refile = max(l.Used, r.used), refile || r.flags != was.flags
			revised = r.append(revised)
		})
		if err != nil || bytes.Equal(block, revised) {
			return err
		}
		if refile && key <= int64(l.Indexed) {
			before, _ := l.post(nil, key, block) // both have been parsed already
			after, _ := l.post(nil, key, revised)
			gained, lost = appendMissing(gained, after, before), appendMissing(lost, before, after)
		}
		return l.put(key, revised)
	})
	if err == nil {
		err = l.unindex(lost)
	}
	if err == nil {
		err = l.addRun(gained)
	}
	return err
}

// appendMissing appends the postings of some that others lacks. It sorts others.
func appendMissing(dst, some, others []posting) []posting {
	slices.Sort(others)
	for _, p := range some {
		if _, ok := slices.BinarySearch(others, p); !ok {
			dst = append(dst, p)
		}
	}
	return dst
}

// commit writes the head if anything changed, and returns its box if so.
func (l *ledger) commit() ([]byte, error) {
	if err := l.flush(); err != nil || !l.changed {
		return nil, err
	}
	if l.Version++; l.Version == 1 {
		l.Created = l.now
		if err := l.vault.register(l.tx, l.ID); err != nil {
			return nil, err
		}
	}
	plain, err := json.Marshal(l.head)
	if err != nil {
		return nil, err
	}
	box := l.vault.seal(l.space, headKey, plain)
	return box, l.tx.Put(l.space, headKey, box)
}
