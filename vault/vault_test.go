package vault_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/piighost/piighost/vault"
)

func failsWith(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func (p place) open(key vault.Key) error {
	store := p()
	_, err := vault.Open(store, key)
	return errors.Join(err, store.Close())
}

func TestKeys(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		failsWith(t, p.open(key), vault.ErrMissing)
		hash := fill(p.thread(t, ""), []vault.Entry{hashed(email("a"))})[0].ID
		failsWith(t, p.open(vault.NewKey()), vault.ErrKey)
		failsWith(t, p.open(vault.Passphrase("x")), vault.ErrKey)

		next := vault.NewKey()
		check(p.vault(t).Rekey(next))
		failsWith(t, p.open(key), vault.ErrKey)
		v := must(vault.Open(p(), must(vault.ParseKey(" "+next.Text()+"\r\n"))))
		thread := must(v.Thread(""))
		equal(t, value(thread, hash), "a")
		equal(t, fill(thread, []vault.Entry{hashed(email("b"))})[0].ID, fill(newShard(t).thread(t, ""), []vault.Entry{hashed(email("b"))})[0].ID)
		check(errors.Join(thread.Close(), v.Close()))
	})
}

func TestForget(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		one, two, v := p.thread(t, "one"), p.thread(t, "two"), p.vault(t)
		fill(one, []vault.Entry{email("a"), person("Ada\n King"), typed(emailID(3))})
		fill(two, []vault.Entry{email("A"), email("b")})
		equal(t, must(v.Forget(vault.Selection{Values: [][]byte{}})), vault.Forgotten{})
		equal(t, must(v.Forget(vault.Selection{Unused: time.Hour})), vault.Forgotten{})
		equal(t, must(v.Forget(vault.Selection{Thread: "two", Values: [][]byte{[]byte("ada king")}})), vault.Forgotten{})
		equal(t, must(v.Forget(vault.Selection{Values: [][]byte{[]byte("a"), []byte("ada king ")}})), vault.Forgotten{Values: 3, Threads: 2})
		equal(t, value(two, emailID(1))+value(two, emailID(2)), "(none)b")
		equal(t, answers(one, email("a")), "EMAIL_2")

		equal(t, must(v.Forget(vault.Selection{Thread: "one"})), vault.Forgotten{Values: 1, Threads: 1})
		equal(t, len(must(v.Threads())), 1)
		equal(t, answers(p.thread(t, "one"), email("a"), typed(emailID(2))), "EMAIL_4 known")
		equal(t, len(must(v.Threads())), 2)
	})
}

func TestForgetOtherSpellings(t *testing.T) {
	p := newShard(t)
	thread, asked := p.thread(t, ""), [][]byte{}
	for _, pair := range [][2]string{
		{"1.11.1.1", "11.1.1.1"}, {"ann-marie@x", "annmarie@x"}, {"m\xfcller", "m\xf6ller"}, // these differ
		{"+1 (415) 555\u20110132", "+14155550132"}, {"4242 4242 4242 4242", "4242-4242-4242-4242"},
		{"FR14 2004 1010 0505 0001 3M02 606", "fr1420041010050500013m02606"}, {"AB 12 34 5C", "AB12345C"},
		{"a%40x.org", "a@x.org"}, {`b\u0040x.org`, "b@x.org"}, {"c&#64;x.org", "c@x.org"}, {"d\u200b@x.org", "\ufeffD@x.org"},
		{"Jose\u0301 O’Neil", "JOSÉ\u00a0O'NEIL"}, {"100% \xff", "100% \xff "}, {`CORP\nancy`, `corp\nancy`},
	} {
		fill(thread, []vault.Entry{email(pair[0])})
		asked = append(asked, []byte(pair[1]))
	}
	must(p.vault(t).Forget(vault.Selection{Values: asked}))
	equal(t, fmt.Sprint(exported(t, p)), "[/EMAIL_1=1.11.1.1 /EMAIL_2=ann-marie@x /EMAIL_3=m\xfcller]")
}

func TestForgetByLastUse(t *testing.T) {
	for name, newPlace := range stores {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t)
			fill(p.thread(t, ""), []vault.Entry{email("old"), email("lately"), email("revived")})
			vault.Advance(t, 3000)
			thread := p.thread(t, "")
			fill(thread, []vault.Entry{email("lately")})
			check(thread.Close())
			vault.Advance(t, 3000)
			fill(thread, []vault.Entry{email("revived")}) // and its run has not ended
			equal(t, must(p.vault(t).Forget(vault.Selection{Unused: time.Hour})).Values, 1)
			equal(t, fmt.Sprint(exported(t, p)), "[/EMAIL_2=lately /EMAIL_3=revived]")
		})
	}
}

func TestOnlyOneOfTwoRekeysWins(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		first, second, next := p.vault(t), p.vault(t), vault.NewKey()
		running := p.thread(t, "")
		check(first.Rekey(next))
		failsWith(t, second.Rekey(vault.NewKey()), vault.ErrKey)
		check(p.open(next))
		equal(t, answers(running, email("a")), "EMAIL_1")
	})
}

func TestMergeKeepsTheNumbersOfAForgottenThread(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		old := newShard(t)
		fill(old.thread(t, "gone"), []vault.Entry{email("a"), typed(emailID(2))})
		must(old.vault(t).Forget(vault.Selection{Thread: "gone"}))
		must(p.vault(t).Merge(shards(t, old)))
		equal(t, len(must(p.vault(t).Threads())), 0)
		equal(t, answers(p.thread(t, "gone"), email("b")), "EMAIL_3")
		must(p.vault(t).Merge(shards(t, old)))
		equal(t, fmt.Sprint(exported(t, p)), "[gone/EMAIL_3=b]")
	})
}

func TestSizesHideLengths(t *testing.T) {
	size := func(name, value string) (n int) {
		p := newShard(t)
		fill(p.thread(t, name), []vault.Entry{email(value)})
		check(p().View(func(tx vault.Tx) error {
			for _, space := range must(tx.Spaces()) {
				n += len(bytes.Join(must(tx.Get(space, 0, 1)), nil))
			}
			return nil
		}))
		return n
	}
	equal(t, size("t", "a@x.org"), size("ticket", "a.much.longer.address@example.org"))
}

func exported(t *testing.T, p place) (items []string) {
	check(p.vault(t).Export("", func(item vault.Item) error {
		items = append(items, fmt.Sprintf("%s/%s_%d=%s", item.Thread, item.ID.Type, item.ID.N, item.Value))
		return nil
	}))
	return items
}

func TestMergeHashes(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		a, b := newShard(t), newShard(t)
		entries := append(fill(a.thread(t, "t"), addresses(0, many*6/5, true)), fill(b.thread(t, "t"), addresses(many, 2*many, true))...)
		name := vault.Entry{Type: "USERNAME", Value: []byte(address(7)), Hashed: true, Spread: true}
		entries = append(entries, fill(b.thread(t, "t"), []vault.Entry{name})...)
		other := fill(b.thread(t, "u"), addresses(0, 1, true))[0].ID

		equal(t, must(p.vault(t).Merge(shards(t, a, b))), 2*many+1)
		equal(t, must(p.vault(t).Merge(shards(t, b))), 0)
		thread := p.thread(t, "t")
		equal(t, recall(thread, "user7"), "[EMAIL:user7@example.com]")
		for _, e := range entries {
			equal(t, value(thread, e.ID), string(e.Value))
		}
		equal(t, value(thread, other)+value(p.thread(t, "u"), other), "(none)"+address(0))
	})
}

func TestMergeCounters(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		shard := func(thread string, entries ...vault.Entry) place {
			s := newShard(t)
			fill(s.thread(t, thread), entries)
			return s
		}
		first := shard("", email("a"), email("b"), typed(emailID(4)))
		_, err := p.vault(t).Merge(shards(t, first, shard("", email("z"))))
		failsWith(t, err, vault.ErrClash)
		_, err = p.vault(t).Merge(shards(t, shard("", hashed(email("a"))), shard("named", hashed(email("a")))))
		failsWith(t, err, vault.ErrKind)
		equal(t, must(p.vault(t).Kind()), vault.Unused)

		// The same value under another type is a second placeholder, and no clash.
		equal(t, must(p.vault(t).Merge(shards(t, first, first, shard("", person("a"))))), 3)
		must(p.vault(t).Forget(vault.Selection{Values: [][]byte{[]byte("b")}}))
		for _, clashing := range []place{
			shard("", email("z")),
			shard("", typed(emailID(1))),
			shard("", email("a"), email("y")), // number 2 was forgotten
		} {
			_, err := p.vault(t).Merge(shards(t, shard("", hashed(email("new"))), clashing))
			failsWith(t, err, vault.ErrClash)
		}
		_, err = p.vault(t).Merge(shards(t, shard("named", email("a"))))
		failsWith(t, err, vault.ErrKind)
		equal(t, fmt.Sprint(exported(t, p)), "[/EMAIL_1=a /PERSON_1=a]")

		thread := p.thread(t, "")
		equal(t, answers(thread, email("c"), email("d"), email("a")), "EMAIL_3 EMAIL_5 EMAIL_1")
		equal(t, value(thread, vault.ID{Type: "PERSON", N: 1}), "a")
		check(thread.Erase([][]byte{[]byte("a")}))
		equal(t, value(thread, vault.ID{Type: "PERSON", N: 1})+value(thread, emailID(1)), "(none)(none)")
	})
}

// TestDamage changes, removes and swaps boxes. No answer may be wrong, and the vault must say that it is damaged.
func TestDamage(t *testing.T) {
	const n = 5000
	eachStore(t, func(t *testing.T, p place) {
		fill(p.thread(t, ""), addresses(0, n, false))
		store := p()
		defer func() { check(store.Close()) }()
		use := func() error {
			v, err := vault.Open(store, key)
			if err != nil {
				return err
			}
			thread, err := v.Thread("")
			for i := 0; i < n && err == nil; i++ {
				var stored vault.Stored
				if stored, _, err = thread.Lookup(emailID(i + 1)); err == nil {
					equal(t, string(stored.Value), address(i))
				}
			}
			return err
		}
		edit := func(space vault.Space, key int64, change func(box []byte, tx vault.Tx) []byte) (old []byte) {
			check(store.Update(func(tx vault.Tx) error {
				old = must(tx.Get(space, key))[0]
				return tx.Put(space, key, change(must(tx.Get(space, key))[0], tx))
			}))
			return old
		}
		var root, thread vault.Space
		check(store.View(func(tx vault.Tx) error {
			for _, space := range must(tx.Spaces()) {
				if space != root {
					thread = space
				}
			}
			return nil
		}))
		changes := []func([]byte, vault.Tx) []byte{
			func(box []byte, _ vault.Tx) []byte { box[len(box)/2] ^= 1; return box },
			func(box []byte, _ vault.Tx) []byte { return box[:9] },
			func([]byte, vault.Tx) []byte { return nil },
			func(_ []byte, tx vault.Tx) []byte { return must(tx.Get(thread, 3))[0] },
		}
		for space, keys := range map[vault.Space][]int64{root: {0}, thread: {0, 1, 2, 9}} {
			for _, key := range keys {
				for _, change := range changes {
					old := edit(space, key, change)
					failsWith(t, use(), vault.ErrDamaged)
					edit(space, key, func([]byte, vault.Tx) []byte { return old })
				}
			}
		}
		check(use())
	})
}

// A failing store refuses commits while fail is set.
type failing struct {
	vault.Store
	fail bool
}

var errRefused = errors.New("refused")

func (s *failing) Update(f func(vault.Tx) error) error {
	return s.Store.Update(func(tx vault.Tx) error {
		if err := f(tx); err != nil || !s.fail {
			return err
		}
		return errRefused
	})
}

func TestFailedCommitIsNotCached(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		store := &failing{Store: p()}
		thread := place(func() vault.Store { return store }).thread(t, "")
		equal(t, answers(thread, email("a")), "EMAIL_1")
		store.fail = true
		for range 2 {
			failsWith(t, thread.Issue([]vault.Entry{email("b")}), errRefused)
		}
		store.fail = false
		equal(t, answers(p.thread(t, ""), email("c")), "EMAIL_2")
		equal(t, answers(thread, email("b"), email("c")), "EMAIL_3 EMAIL_2")
	})
}
