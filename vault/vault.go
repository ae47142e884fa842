// Package vault gives values their placeholders and keeps them, sealed, so that
// they can be put back. A Vault holds one conversation or many named threads in
// a Store; the sub-packages are the stores. docs/vault-format.md has the format.
package vault

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/piighost/piighost/internal/token"
)

// The types of a Thread's questions and answers.
type (
	// An ID is what a placeholder stands for, whatever its style.
	ID = token.ID
	// An Entry asks for one value's placeholder, and takes the answer.
	Entry = token.Entry
	// An Outcome says what is to be written in an Entry's place.
	Outcome = token.Outcome
	// Stored is what a vault holds for a placeholder.
	Stored = token.Stored
)

// The outcomes of an Entry.
const (
	Masked   = token.Masked   // the placeholder of the Entry's ID
	Readable = token.Readable // the value itself, which the model brought up first
	Known    = token.Known    // the typed placeholder, issued before the thread was opened
	Reserved = token.Reserved // the typed placeholder, which restores as typed
)

// headerKey is the key of the header, in the zero Space.
const headerKey = 0

// A Vault is an open store with its keys. It is safe for concurrent use.
type Vault struct {
	store   Store
	header  header // as it was when the vault was opened
	secrets []byte // the data key, then the token key
	sealer  sealer
	termKey []byte
	erased  atomic.Bool // the store needs a Scrub
}

// Probe reports whether store's vault is sealed with a passphrase, or returns ErrMissing if it has none.
func Probe(store Store) (passphrase bool, err error) {
	h, err := readHeader(store)
	return err == nil && h.passphrase(), err
}

// Open opens the vault in store, and writes nothing. Closing the Vault closes the store.
func Open(store Store, key Key) (*Vault, error) {
	h, err := readHeader(store)
	if err != nil {
		return nil, err
	}
	secrets, err := h.open(store.String(), key)
	if err != nil {
		return nil, err
	}
	return newVault(store, h, secrets), nil
}

// Create is like Open, but makes a vault if store has none. When several
// processes do so at once, one makes it and the others open it.
func Create(store Store, key Key) (*Vault, error) {
	if v, err := Open(store, key); !errors.Is(err, ErrMissing) {
		return v, err
	}
	secrets := random(2 * keySize)
	copy(secrets[keySize:], key.TokenKey())
	h := newHeader(key, secrets)
	err := store.Update(func(tx Tx) error {
		if _, err := getHeader(store, tx); !errors.Is(err, ErrMissing) {
			secrets = nil
			return err
		}
		return tx.Put(Space{}, headerKey, h)
	})
	switch {
	case err != nil:
		return nil, err
	case secrets == nil:
		return Open(store, key)
	}
	return newVault(store, h, secrets), nil
}

func newVault(store Store, h header, secrets []byte) *Vault {
	data := secrets[:keySize]
	return &Vault{store: store, header: h, secrets: secrets, sealer: newSealer(derive(data, "seal")), termKey: derive(data, "term")[:16]}
}

func readHeader(store Store) (h header, err error) {
	err = store.View(func(tx Tx) error {
		h, err = getHeader(store, tx)
		return err
	})
	return h, err
}

func getHeader(store Store, tx Tx) (header, error) {
	boxes, err := tx.Get(Space{}, headerKey)
	if err != nil {
		return nil, err
	}
	if boxes[0] == nil {
		spaces, err := tx.Spaces()
		if err != nil {
			return nil, err
		}
		if len(spaces) > 0 {
			return nil, Damaged(store.String(), "its header is gone")
		}
	}
	return boxes[0], header(boxes[0]).check(store.String())
}

// Rekey makes key the only one that opens the vault. Placeholders stay as they are, hash
// tokens too. It fails if the key was changed since v was opened, by v as well.
func (v *Vault) Rekey(key Key) error {
	h := newHeader(key, v.secrets)
	err := v.store.Update(func(tx Tx) error {
		if stored, err := getHeader(v.store, tx); err != nil {
			return err
		} else if !bytes.Equal(stored, v.header) {
			return KeyError("run again with the key that it has now", "%s was given another key meanwhile", v)
		}
		return tx.Put(Space{}, headerKey, h)
	})
	if err == nil {
		v.erased.Store(true)
	}
	return err
}

// Close closes the store, and scrubs it first if anything was erased. Close the vault's threads before.
func (v *Vault) Close() error {
	var err error
	if v.erased.Swap(false) {
		if err = v.store.Scrub(); err != nil { // whoever took this for a failed Rekey might throw the new key away
			err = fmt.Errorf("what was committed stands, but old bytes may remain until the next 'vault forget': %w", err)
		}
	}
	return errors.Join(err, v.store.Close())
}

// String names the vault in messages.
func (v *Vault) String() string { return v.store.String() }

func (v *Vault) space(id threadID) Space {
	return Space(derive(v.secrets[:keySize], "thread "+string(id)))
}

// A box's content is padded to a multiple of this, or its size would tell the length of a value, a type or a name.
const padding = 128

// seal returns the box to keep under space and key.
func (v *Vault) seal(space Space, key int64, plain []byte) []byte {
	padded := make([]byte, (len(plain)/padding+1)*padding)
	padded[copy(padded, plain)] = 0x80
	return v.sealer.seal(padded, place(space, key))
}

// unseal opens the box that was found under space and key, in place.
func (v *Vault) unseal(space Space, key int64, box []byte) ([]byte, error) {
	if box == nil {
		return nil, v.damaged("a part of it is gone")
	}
	padded, _ := v.sealer.open(box, place(space, key))
	plain, ok := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{0x80})
	if !ok {
		return nil, v.damaged("a part of it was changed or moved")
	}
	return plain, nil
}

func (v *Vault) damaged(reason string) error { return Damaged(v.store.String(), reason) }
