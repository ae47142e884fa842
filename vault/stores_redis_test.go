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
