//go:build integration

package vault_test

import (
	"testing"

	"github.com/piighost/piighost/internal/redistest"
	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/redis"
)

func init() {
	many, steps, stride = 100_000, 300, 1
	stores["redis"] = func(t testing.TB) place {
		server := redistest.Start(t)
		return func() vault.Store { return must(redis.Create(server.URL)) }
	}
}

// Otherwise a process that opens a vault while another makes it sees spaces and no header, and calls it damaged.
func TestRedisListsSpacesAsOfTheView(t *testing.T) {
	at, made := stores["redis"](t), false
	store := at()
	check(store.View(func(tx vault.Tx) error {
		header := must(tx.Get(vault.Space{}, 0))[0]
		if !made {
			made = true
			at.vault(t)
		}
		spaces, err := tx.Spaces()
		if err == nil && header == nil && len(spaces) > 0 {
			t.Error("the view has spaces from after its first read")
		}
		return err
	}))
	check(store.Close())
}
