package vault_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

// A place is where a vault is kept. Each call connects to it anew, as another process would.
type place func() vault.Store

// stores makes an empty place of each kind that this build has. Every test of the conformance suite runs on all.
var stores = map[string]func(testing.TB) place{
	"memory": func(testing.TB) place {
		store := new(memory.Store)
		return func() vault.Store { return store }
	},
}

// The sizes of the sweeps, which the integration tests raise.
var (
	many   = 10_000 // values: enough for an index
	steps  = 100
	stride = 17 // between the bytes that are flipped
)

func eachStore(t *testing.T, test func(*testing.T, place)) {
	t.Parallel() // most of the time goes into waiting for the disk
	for name, newPlace := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newPlace(t))
		})
	}
}

var key = vault.NewKey()

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (p place) vault(t testing.TB) *vault.Vault {
	v := must(vault.Create(p(), key))
	t.Cleanup(func() { check(v.Close()) })
	return v
}

func (p place) thread(t testing.TB, name string) *vault.Thread {
	thread := must(p.vault(t).Thread(name))
	t.Cleanup(func() { _ = thread.Close() }) // some tests leave the vault damaged
	return thread
}

func newShard(t testing.TB) place { return stores["memory"](t) }

func shards(t testing.TB, places ...place) iter.Seq2[*vault.Vault, error] {
	return func(yield func(*vault.Vault, error) bool) {
		for _, p := range places {
			if !yield(p.vault(t), nil) {
				return
			}
		}
	}
}

func email(value string) vault.Entry { return vault.Entry{Type: "EMAIL", Value: []byte(value)} }

func hashed(e vault.Entry) vault.Entry {
	e.Hashed = true
	return e
}

func emailID(n int) vault.ID { return vault.ID{Type: "EMAIL", N: uint64(n)} }

func typed(id vault.ID) vault.Entry {
	return vault.Entry{Type: id.Type, Value: fmt.Appendf(nil, "<%s_%d>", id.Type, id.N), Typed: id, Firm: true}
}

func address(i int) string { return fmt.Sprintf("user%d@example.com", i) }

func addresses(from, to int, hash bool) []vault.Entry {
	entries := make([]vault.Entry, to-from)
	for i := range entries {
		entries[i] = vault.Entry{Type: "EMAIL", Value: []byte(address(from + i)), Hashed: hash}
	}
	return entries
}

// fill issues entries in batches, as a run does.
func fill(thread *vault.Thread, entries []vault.Entry) []vault.Entry {
	for batch := range slices.Chunk(entries, 4096) {
		check(thread.Issue(batch))
	}
	return entries
}

// answers issues the entries and describes the answers, as "EMAIL_1 known".
func answers(thread *vault.Thread, entries ...vault.Entry) string {
	var out []any
	for _, e := range fill(thread, entries) {
		words := map[vault.Outcome]string{vault.Readable: "readable", vault.Known: "known", vault.Reserved: "reserved"}
		if e.Outcome == vault.Masked {
			out = append(out, fmt.Sprintf("%s_%d", e.ID.Type, e.ID.N))
		} else {
			out = append(out, words[e.Outcome])
		}
	}
	text := fmt.Sprint(out)
	return text[1 : len(text)-1]
}

// value describes what Lookup returns.
func value(thread *vault.Thread, id vault.ID) string {
	stored, ok, err := thread.Lookup(id)
	switch check(err); {
	case !ok:
		return "(none)"
	case stored.Reserved:
		return "(reserved)"
	}
	return string(stored.Value)
}

func recall(thread *vault.Thread, words ...string) string {
	var anchors [][]byte
	for _, word := range words {
		anchors = append(anchors, []byte(word))
	}
	var found []string
	check(thread.Recall(anchors, func(typ string, value []byte) { found = append(found, typ+":"+string(value)) }))
	slices.Sort(found)
	return fmt.Sprint(slices.Compact(found))
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}
