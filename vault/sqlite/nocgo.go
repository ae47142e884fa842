//go:build !cgo

package sqlite

import (
	"errors"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/vault"
)

// Open returns an error, since this build has no SQLite.
func Open(string) (vault.Store, error) { return Create("") }

// Create returns an error, since this build has no SQLite.
func Create(string) (vault.Store, error) {
	return nil, hint.With(errors.New("this piighost was built without cgo, so it can't use a vault file"),
		"build it with CGO_ENABLED=1 and a C compiler, or use a Redis vault")
}
