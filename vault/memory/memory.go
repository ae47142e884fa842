// Package memory keeps a vault's values for the life of the process, and writes nothing to disk.
package memory

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/piighost/piighost/vault"
)

// New returns one conversation, which is all that masking and restoring in one
// process need. tokenKey may be nil unless hash tokens are wanted.
func New(tokenKey []byte) *vault.Thread { return vault.Transient(tokenKey, "", false) }

// A Store is a vault.Store for those who want threads, forgetting or merging
// without a file. The zero Store is empty.
type Store struct {
	mu    sync.RWMutex
	boxes map[place][]byte
}

type place struct {
	space vault.Space
	key   int64
}

// View implements vault.Store.
func (s *Store) View(f func(vault.Tx) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return f(&tx{store: s})
}

// Update implements vault.Store.
func (s *Store) Update(f func(vault.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &tx{s, map[place][]byte{}}
	err := f(t)
	if err != nil {
		for at, box := range t.undo {
			s.set(at, box)
		}
	}
	return err
}

// Scrub does nothing, since there are no files.
func (s *Store) Scrub() error { return nil }

// Close does nothing: the store can be opened again.
func (s *Store) Close() error { return nil }

func (s *Store) String() string { return "the vault in memory" }

func (s *Store) set(at place, box []byte) {
	if s.boxes == nil {
		s.boxes = map[place][]byte{}
	}
	if s.boxes[at] = box; box == nil {
		delete(s.boxes, at)
	}
}

type tx struct {
	store *Store
	undo  map[place][]byte
}

func (t *tx) Get(space vault.Space, keys ...int64) ([][]byte, error) {
	boxes := make([][]byte, len(keys))
	for i, key := range keys {
		boxes[i] = bytes.Clone(t.store.boxes[place{space, key}])
	}
	return boxes, nil
}

func (t *tx) Put(space vault.Space, key int64, box []byte) error {
	at := place{space, key}
	if _, ok := t.undo[at]; !ok {
		t.undo[at] = t.store.boxes[at]
	}
	t.store.set(at, box)
	return nil
}

func (t *tx) Spaces() ([]vault.Space, error) {
	spaces := map[vault.Space]bool{}
	for at := range t.store.boxes {
		spaces[at.space] = true
	}
	return slices.Collect(maps.Keys(spaces)), nil
}
