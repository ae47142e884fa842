package vault_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/piighost/piighost/vault"
	"github.com/piighost/piighost/vault/memory"
)

// eachThread runs a test on one conversation in every store, reopened at each
// call of open and also buried under many later values; and on one in memory.
func eachThread(t *testing.T, test func(t *testing.T, open func() *vault.Thread)) {
	t.Run("transient", func(t *testing.T) {
		thread := memory.New(key.TokenKey())
		test(t, func() *vault.Thread { return thread })
	})
	eachStore(t, func(t *testing.T, p place) { test(t, func() *vault.Thread { return p.thread(t, "") }) })
	t.Run("buried", func(t *testing.T) {
		eachStore(t, func(t *testing.T, p place) { test(t, func() *vault.Thread { return bury(t, p) }) })
	})
}

// bury adds enough to the conversation that what it holds is found only through the index, and opens it.
func bury(t testing.TB, p place) *vault.Thread {
	entries := make([]vault.Entry, 40)
	for i := range entries {
		entries[i] = vault.Entry{Type: "FILLER", Value: fmt.Appendf(nil, "%16000d", rand.Int())}
	}
	fill(p.thread(t, ""), entries)
	return p.thread(t, "")
}

func TestNumbering(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		phone := vault.Entry{Type: "PHONE", Value: []byte("5551234")}
		number, retyped := phone, phone
		number.Number, retyped.Type = true, "ACCOUNT"
		equal(t, answers(open(), email("a"), phone, email("b"), email("a"), number), "EMAIL_1 PHONE_1 EMAIL_2 EMAIL_1 PHONE_2")
		equal(t, answers(open(), email("c"), retyped, email("b"), email("\xff\x00")), "EMAIL_3 PHONE_1 EMAIL_2 EMAIL_4")
		thread := open()
		equal(t, value(thread, emailID(4)), "\xff\x00")
		equal(t, value(thread, emailID(5)), "(none)")
		equal(t, value(thread, vault.ID{Type: "OTHER", N: 1}), "(none)")
		stored, _, _ := thread.Lookup(vault.ID{Type: "PHONE", N: 2})
		equal(t, stored.Number, true)
		equal(t, slices.Contains(must(thread.Sync()), "PHONE") && !slices.Contains(must(thread.Sync()), "OTHER"), true)
		equal(t, must(open().Holds([]byte("b"))) && !must(open().Holds([]byte("z"))), true)
	})
}

func TestHashTokens(t *testing.T) {
	want := fill(memory.New(key.TokenKey()), []vault.Entry{hashed(email("a"))})[0].ID
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		equal(t, answers(open(), email("a")), "EMAIL_1")
		equal(t, fill(open(), []vault.Entry{hashed(email("a"))})[0].ID, want)
		retyped := fill(open(), []vault.Entry{{Type: "USERNAME", Value: []byte("a"), Hashed: true}})[0].ID
		equal(t, retyped, vault.ID{Type: "USERNAME", Hash: want.Hash})
		thread := open()
		equal(t, value(thread, want)+value(thread, retyped)+value(thread, emailID(1)), "aaa")
	})
	oneWay := vault.Transient(key.TokenKey(), "", true)
	equal(t, fill(oneWay, []vault.Entry{hashed(email("a"))})[0].ID, want)
	equal(t, value(oneWay, want), "(none)")
	equal(t, fill(vault.Transient(key.TokenKey(), "other", true), []vault.Entry{hashed(email("a"))})[0].ID != want, true)
	equal(t, errors.Is(memory.New(nil).Issue([]vault.Entry{hashed(email("a"))}), vault.ErrKey), true)
}

func person(name string) vault.Entry {
	return vault.Entry{Type: "PERSON", Value: []byte(name), Link: []byte(strings.ToLower(name))}
}

func TestLinks(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		equal(t, answers(open(), person("Ada King"), person("ADA KING")), "PERSON_1 PERSON_1")
		equal(t, answers(open(), person("ada KING")), "PERSON_1")
		equal(t, answers(open(), vault.Entry{Type: "PERSON", Value: []byte("Ada King")}, vault.Entry{Type: "PERSON", Value: []byte("ada king")}), "PERSON_1 PERSON_2")
		equal(t, value(open(), vault.ID{Type: "PERSON", N: 1}), "Ada King")
	})
}

func TestOffered(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		offer := func(e vault.Entry) vault.Entry { e.Offered = true; return e }
		equal(t, answers(open(), person("Ada"), offer(person("Ada")), offer(person("Plato")), person("Plato")), "PERSON_1 PERSON_1 readable readable")
		equal(t, answers(open(), person("PLATO"), offer(person("ADA")), person("Kant")), "readable PERSON_1 PERSON_2")
		equal(t, answers(open(), offer(hashed(person("Kant")))), "PERSON_0")
		term := person("Plato")
		term.Firm = true
		equal(t, answers(open(), term, person("Plato")), "PERSON_3 PERSON_3")
		equal(t, answers(open(), offer(person("Plato"))), "PERSON_3")
	})
}

func TestReserving(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		miscopied := vault.ID{Type: "EMAIL", Hash: [10]byte{1}}
		equal(t, answers(open(), typed(emailID(2)), typed(emailID(3)), typed(emailID(999999999)), typed(miscopied), email("a")), "reserved reserved reserved reserved EMAIL_1")
		equal(t, answers(open(), email("b"), typed(emailID(2)), typed(emailID(4)), email("c")), "EMAIL_4 reserved EMAIL_5 EMAIL_6")
		thread := open()
		equal(t, value(thread, emailID(3))+value(thread, emailID(999999999))+value(thread, miscopied), strings.Repeat("(reserved)", 3))
		equal(t, value(thread, emailID(5)), "<EMAIL_4>")
	})
}

func TestTypedByAnotherRun(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		hash := fill(p.thread(t, ""), []vault.Entry{email("a"), hashed(email("h"))})[1].ID
		ours := p.thread(t, "")
		equal(t, answers(p.thread(t, ""), email("b")), "EMAIL_2")
		equal(t, answers(ours, typed(emailID(1)), typed(hash), typed(emailID(2))), "known known EMAIL_3")
		equal(t, value(ours, emailID(3)), "<EMAIL_2>")
		equal(t, ours.Len(), 2)
	})
}

func TestRecall(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		spreading := func(typ, value string) vault.Entry { return vault.Entry{Type: typ, Value: []byte(value), Spread: true} }
		fill(open(), []vault.Entry{spreading("PERSON", "Ada Lovelace"), spreading("ADDRESS", "12 Elm Street"), {Type: "USERNAME", Value: []byte("jdoe")}})
		equal(t, recall(open(), "LOVELACE", "Elm", "jdoe"), "[PERSON:Ada Lovelace]")
		equal(t, answers(open(), spreading("PERSON", "jdoe")), "USERNAME_1")
		equal(t, recall(open(), "jdoe", "12"), "[ADDRESS:12 Elm Street USERNAME:jdoe]")
		equal(t, recall(open()), "[ADDRESS:12 Elm Street PERSON:Ada Lovelace USERNAME:jdoe]")
	})
}

func TestErase(t *testing.T) {
	eachThread(t, func(t *testing.T, open func() *vault.Thread) {
		secret := person("Hunter2")
		secret.Spread = true
		hash := fill(open(), []vault.Entry{secret, hashed(secret), email("a")})[1].ID
		thread := open()
		check(thread.Erase([][]byte{[]byte("Hunter2"), []byte("never stored")}))
		for _, thread := range []*vault.Thread{thread, open()} {
			equal(t, value(thread, vault.ID{Type: "PERSON", N: 1})+value(thread, hash)+value(thread, emailID(1))+recall(thread), "(none)(none)a[]")
		}
		equal(t, answers(thread, person("HUNTER2"), person("hunter2")), "PERSON_2 PERSON_2")
	})
}

func TestEraseSeesOtherRunsButNotOtherThreads(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		other, writer, eraser := p.thread(t, "other"), p.thread(t, "ours"), p.thread(t, "ours")
		fill(other, []vault.Entry{email("a")})
		must(eraser.Sync())
		fill(writer, []vault.Entry{email("a")})
		check(eraser.Erase([][]byte{[]byte("a")}))
		equal(t, fmt.Sprint(exported(t, p)), "[other/EMAIL_1=a]")
	})
}

func TestThreadsAndKinds(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		late := p.thread(t, "")
		equal(t, answers(p.thread(t, "one"), email("a"), email("b")), "EMAIL_1 EMAIL_2")
		equal(t, answers(p.thread(t, "two"), email("b")), "EMAIL_1")
		equal(t, value(p.thread(t, "two"), emailID(2)), "(none)")
		_, err := p.vault(t).Thread("")
		equal(t, errors.Is(err, vault.ErrKind), true)
		equal(t, errors.Is(late.Issue([]vault.Entry{email("a")}), vault.ErrKind), true)
		threads := must(p.vault(t).Threads())
		equal(t, fmt.Sprint(len(threads), threads[0].Name, threads[0].Values, threads[1].Types), "2one2 map[EMAIL:1]")
	})
}

func TestReaderFollowsWriter(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		reader, writer := p.thread(t, ""), p.thread(t, "")
		for n := 0; n < many; n += 1 + n/2 {
			equal(t, value(reader, emailID(n+1)), "(none)")
			fill(writer, addresses(n, n+1+n/2, false))
			must(reader.Sync())
			equal(t, value(reader, emailID(n+1)), address(n))
		}
		fill(writer, []vault.Entry{{Type: "TICKET", Value: []byte("t")}})
		equal(t, fmt.Sprint(must(reader.Sync())), "[EMAIL TICKET]")
	})
}

func TestManyValues(t *testing.T) {
	n := many
	eachStore(t, func(t *testing.T, p place) {
		fill(p.thread(t, ""), addresses(0, n, false))
		for i := 0; i < n; i += n/20 - 1 {
			equal(t, value(p.thread(t, ""), emailID(i+1)), address(i))
			equal(t, answers(p.thread(t, ""), email(address(i))), fmt.Sprint("EMAIL_", i+1))
		}
		reader := p.thread(t, "")
		for i, e := range fill(p.thread(t, ""), addresses(0, n+10, false)) {
			equal(t, e.ID, emailID(i+1))
			equal(t, value(reader, e.ID), address(i))
		}
	})
}

func TestEightWriters(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		var ids, values sync.Map
		var group sync.WaitGroup
		for w := range 8 {
			store := p()
			group.Go(func() {
				thread := place(func() vault.Store { return store }).thread(t, "")
				random := rand.New(rand.NewPCG(1, uint64(w)))
				for range 15 {
					from := random.IntN(10_000)
					for _, e := range fill(thread, addresses(from, from+random.IntN(400), false)) {
						id, _ := ids.LoadOrStore(string(e.Value), e.ID)
						value, _ := values.LoadOrStore(e.ID, string(e.Value))
						if id != e.ID || value != string(e.Value) {
							t.Errorf("%s is %v, but %s is %v", e.Value, e.ID, value, id)
							return
						}
					}
				}
			})
		}
		group.Wait()
		reader := p.thread(t, "")
		for id, want := range values.Range {
			equal(t, value(reader, id.(vault.ID)), want.(string))
		}
	})
}

// TestAgainstModel compares random work by several runs with what two maps say.
func TestAgainstModel(t *testing.T) {
	eachStore(t, func(t *testing.T, p place) {
		random := rand.New(rand.NewPCG(2, 3))
		numbers, values, last := map[string]int{}, map[int]string{}, 0
		pick := func() string { return fmt.Sprintf("%0900d", random.IntN(3000)) }
		threads := []*vault.Thread{p.thread(t, ""), p.thread(t, ""), p.thread(t, "")}
		for step := range steps {
			switch i := random.IntN(len(threads)); {
			case step%50 == 49:
				gone := [][]byte{}
				for range 100 {
					v := pick()
					gone = append(gone, []byte(v))
					delete(values, numbers[v])
					delete(numbers, v)
				}
				must(p.vault(t).Forget(vault.Selection{Values: gone}))
			case random.IntN(8) == 0:
				threads[i] = p.thread(t, "")
			case random.IntN(8) == 0:
				n := last + 1 + random.IntN(200)
				values[n] = "(reserved)"
				equal(t, answers(threads[i], typed(emailID(n))), "reserved")
			default:
				entries := make([]vault.Entry, 1<<random.IntN(6))
				for j := range entries {
					entries[j] = vault.Entry{Type: "EMAIL", Value: []byte(pick()), Spread: random.IntN(9) == 0}
				}
				for _, e := range fill(threads[i], entries) {
					if v := string(e.Value); numbers[v] == 0 {
						for last++; values[last] != ""; last++ {
						}
						numbers[v], values[last] = last, v
					}
					equal(t, e.ID, emailID(numbers[string(e.Value)]))
				}
				n, reader := 1+random.IntN(last+50), threads[random.IntN(len(threads))]
				must(reader.Sync())
				equal(t, value(reader, emailID(n)), cmp.Or(values[n], "(none)"))
			}
		}
		equal(t, must(p.vault(t).Threads())[0].Values, len(numbers))
	})
}
