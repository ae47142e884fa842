package vault

import (
	"bytes"
	"cmp"
	"slices"
	"time"
)

// A Summary describes a thread without its values.
type Summary struct {
	Name          string
	Values        int
	Types         map[string]int // Values, by type
	Created, Used time.Time
}

// spaces returns the space of the named thread, or with the name "" those of all threads, in order.
func (v *Vault) spaces(thread string) (spaces []Space, err error) {
	err = v.store.View(func(tx Tx) error {
		if thread != "" {
			spaces = []Space{v.space(idOf(thread))}
			err = v.admit(tx, idOf(thread))
		} else {
			spaces, err = tx.Spaces()
		}
		return err
	})
	slices.SortFunc(spaces, func(a, b Space) int { return bytes.Compare(a[:], b[:]) })
	return slices.DeleteFunc(spaces, func(s Space) bool { return s == Space{} }), err
}

// heads returns the heads of the threads that spaces(thread) stands for, in order of name.
func (v *Vault) heads(thread string) (heads []*head, err error) {
	spaces, err := v.spaces(thread)
	for _, space := range spaces {
		if err != nil {
			break
		}
		var l *ledger
		err = v.store.View(func(tx Tx) (err error) {
			l, err = v.openLedger(tx, space)
			return err
		})
		if err == nil && l.Version == 0 && thread == "" {
			err = v.headless()
		}
		if err == nil && l.Version > 0 {
			heads = append(heads, l.head)
		}
	}
	slices.SortFunc(heads, func(a, b *head) int { return bytes.Compare(a.Name, b.Name) })
	return heads, err
}

// Threads returns the threads that hold anything, in order of name.
func (v *Vault) Threads() (threads []Summary, err error) {
	heads, err := v.heads("")
	for _, h := range heads {
		s := Summary{string(h.Name), h.values(), map[string]int{}, moment(h.Created), moment(cmp.Or(h.Used, h.Created))}
		for _, series := range h.Types {
			if series.Values > 0 {
				s.Types[series.Name] = series.Values
			}
		}
		if h.Records > 0 {
			threads = append(threads, s)
		}
	}
	return threads, err
}

func moment(seconds uint32) time.Time { return time.Unix(int64(seconds), 0).UTC() }

// each yields the records of the thread that h heads, oldest first. The store
// is not held while yield runs, so a slow reader holds up no writer.
func (v *Vault) each(h *head, yield func(typ string, r *record) error) error {
	space := v.space(h.ID)
	for batch := range slices.Chunk(span(1, h.Blocks), boxBatch) {
		var l *ledger
		var blocks [][]byte
		err := v.store.View(func(tx Tx) (err error) {
			if l, err = v.openLedger(tx, space); err != nil {
				return err
			}
			blocks = blocks[:0]
			return l.get(batch, func(_ int64, block []byte) error {
				blocks = append(blocks, block)
				return nil
			})
		})
		for i := 0; i < len(blocks) && err == nil; i++ {
			var failed error
			err = l.parse(blocks[i], func(r *record) {
				if failed == nil {
					failed = yield(l.Types[r.typ].Name, r)
				}
			})
			err = cmp.Or(failed, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An Item is one value of a vault.
type Item struct {
	Thread string
	// ID has only a type if Readable is set: the model brought the value up, and it has no placeholder.
	ID       ID
	Readable bool
	// Value is valid until the function that it was given to returns.
	Value []byte
	// Number says that the value was a JSON number.
	Number bool
	Used   time.Time
}

// Export yields the values of the named thread, or with the name "" of all threads.
func (v *Vault) Export(thread string, yield func(Item) error) error {
	heads, err := v.heads(thread)
	for i := 0; i < len(heads) && err == nil; i++ {
		name := string(heads[i].Name)
		err = v.each(heads[i], func(typ string, r *record) error {
			if r.flags&reserved != 0 {
				return nil
			}
			return yield(Item{name, r.id(typ), r.flags&offered != 0, r.value, r.flags&number != 0, moment(r.used)})
		})
	}
	return err
}
