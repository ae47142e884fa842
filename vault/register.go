package vault

import (
	"encoding/binary"
	"math"
)

// A Kind says what a vault holds. The first write settles it.
type Kind string

// The kinds of vault.
const (
	Unused       Kind = ""
	Conversation Kind = "conversation"
	Threaded     Kind = "threads"
)

const kindKey = 1

func kindOf(thread threadID) Kind {
	if thread == "" {
		return Conversation
	}
	return Threaded
}

// Kind returns what the vault holds.
func (v *Vault) Kind() (kind Kind, err error) {
	err = v.store.View(func(tx Tx) error {
		text, err := v.note(tx, kindKey)
		kind = Kind(text)
		return err
	})
	return kind, err
}

// birthKey is where the zero Space notes that a thread exists. Without the note,
// a thread that damage hides would pass for new, and issue its numbers again.
// The key is negative, so that the header lies between the note and the
// thread: a broken B-tree that hides both hides the header too.
func birthKey(space Space) int64 { return int64(binary.BigEndian.Uint64(space[:])) | math.MinInt64 }

// note returns the content of a box in the zero Space, or "" if there is none.
func (v *Vault) note(tx Tx, key int64) (string, error) {
	boxes, err := tx.Get(Space{}, key)
	if err != nil || boxes[0] == nil {
		return "", err
	}
	plain, err := v.unseal(Space{}, key, boxes[0])
	return string(plain), err
}

// admit returns an error if the vault is of the other kind, or has lost the
// thread. It comes first in a transaction, so that all lock the zero Space first.
func (v *Vault) admit(tx Tx, thread threadID) error {
	switch kind, err := v.note(tx, kindKey); {
	case err != nil:
		return err
	case Kind(kind) == Threaded && thread == "":
		return fail(ErrKind, "name one with --thread or PIIGHOST_THREAD", "%s holds named threads", v)
	case Kind(kind) == Conversation && thread != "":
		return fail(ErrKind, "leave out --thread, or use another vault for threads", "%s holds one conversation, not named threads", v)
	}
	space := v.space(thread)
	if born, err := v.note(tx, birthKey(space)); err != nil || born != string(space[:]) {
		return err
	}
	boxes, err := tx.Get(space, headKey)
	if err == nil && boxes[0] == nil {
		return v.headless()
	}
	return err
}

func (v *Vault) headless() error { return v.damaged("a thread's head is gone") }

// register notes an admitted thread and the vault's kind, in the transaction that writes the thread's first head.
func (v *Vault) register(tx Tx, thread threadID) error {
	space := v.space(thread)
	for key, text := range map[int64][]byte{kindKey: []byte(kindOf(thread)), birthKey(space): space[:]} {
		if err := tx.Put(Space{}, key, v.seal(Space{}, key, text)); err != nil {
			return err
		}
	}
	return nil
}
