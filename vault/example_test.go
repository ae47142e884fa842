package vault_test

import (
	"fmt"
	"log"

	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

func Example() {
	// sqlite.Create and redis.Open return stores that outlast the process.
	v, err := vault.Create(new(memory.Store), vault.NewKey())
	if err != nil {
		log.Fatal(err)
	}
	thread, err := v.Thread("ticket-4711")
	if err != nil {
		log.Fatal(err)
	}
	entries := []vault.Entry{{Type: "EMAIL", Value: []byte("ada@example.com")}}
	if err := thread.Issue(entries); err != nil {
		log.Fatal(err)
	}
	stored, _, err := thread.Lookup(entries[0].ID)
	fmt.Println(entries[0].ID.N, string(stored.Value), err)

	fmt.Println(v.Forget(vault.Selection{Thread: "ticket-4711"}))
	fmt.Println(thread.Close(), v.Close())
	// Output:
	// 1 ada@example.com <nil>
	// {1 1} <nil>
	// <nil> <nil>
}
