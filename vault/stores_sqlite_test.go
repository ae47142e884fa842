//go:build cgo

package vault_test

import (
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
