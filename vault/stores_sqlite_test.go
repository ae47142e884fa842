//go:build cgo

package vault_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/sqlite"
)

func init() {
	stores["sqlite"] = func(t testing.TB) place {
		path := filepath.Join(t.TempDir(), "a vault?#%20.db")
		return func() vault.Store { return must(sqlite.Create(path)) }
	}
}

// TestFlippedStructure flips bytes in SQLite's own structures, which nothing
// seals. A thread must never pass for new or give a wrong answer.
func TestFlippedStructure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "v.db")
	fill(place(func() vault.Store { return must(sqlite.Create(path)) }).thread(t, ""), addresses(0, 3, false))
	sound := must(os.ReadFile(path))
	look := func() (string, error) {
		store, err := sqlite.Open(path)
		if err != nil {
			return "", err
		}
		defer func() { _ = store.Close() }()
		v, err := vault.Open(store, key)
		if err != nil {
			return "", err
		}
		thread, err := v.Thread("")
		if err != nil {
			return "", err
		}
		stored, _, err := thread.Lookup(emailID(3))
		return string(stored.Value), err
	}
	file := must(os.OpenFile(path, os.O_WRONLY, 0))
	defer func() { _ = file.Close() }()
	for at, b := range sound {
		if free := b == 0 && at%4096 >= 120 && at%4096 < 3900; free || at%stride != 0 {
			continue
		}
		must(file.WriteAt([]byte{b ^ 1<<(at%8)}, int64(at)))
		if got, err := look(); got != address(2) && (err == nil || errors.Is(err, vault.ErrMissing)) {
			t.Errorf("byte %d: got %q, %v", at, got, err)
		}
		must(file.WriteAt([]byte{b}, int64(at)))
	}
}
