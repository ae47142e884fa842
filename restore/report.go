package restore

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// A Report lists what restoring came across, and never a value. The zero
// Report is ready for use by many inputs at once; read it when they are done.
type Report struct {
	// Resolved and Unresolved are in order of first appearance.
	Resolved   []Tally `json:"resolved"`
	Unresolved []Tally `json:"unresolved"`
	// Foreign is the personal data and secrets that Inspect found and the vault never held.
	Foreign []locate.Finding `json:"foreign"`

	mu         sync.Mutex
	resolved   map[token.ID]int
	unresolved map[string]int
}

// A Tally counts the places of one placeholder.
type Tally struct {
	// Token is a resolved placeholder as the counter style writes it, or an unresolved one as typed.
	Token string `json:"token"`
	Type  string `json:"type"`
	Count int    `json:"count"`
}

// Inspect searches an input, as it was before restoring, for values that the
// vault does not hold: those that a model made up, or knew from elsewhere.
// held is a *vault.Thread's Holds.
func (r *Report) Inspect(ctx context.Context, l *locate.Locator, held func(value []byte) (bool, error), input *locate.Input) error {
	var tracker locate.Tracker
	return l.NewRun(nil).Scan(ctx, slices.Values([]*locate.Input{input}), func(chunks []*locate.Chunk) error {
		for _, c := range chunks {
			if c.Err != nil {
				return c.Err
			}
			var foreign []locate.Span
			for _, s := range c.Spans {
				if ok, err := held(c.Value(s)); err != nil {
					return err
				} else if !ok {
					foreign = append(foreign, s)
				}
			}
			r.mu.Lock()
			r.Foreign = tracker.Place(r.Foreign, c, foreign)
			r.mu.Unlock()
		}
		return nil
	})
}

// WriteJSON writes the report as one object, whose lists are never null.
func (r *Report) WriteJSON(w io.Writer) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Inputs may have been inspected at the same time.
	slices.SortStableFunc(r.Foreign, func(a, b locate.Finding) int { return cmp.Compare(a.Path, b.Path) })
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(&Report{
		Resolved:   append([]Tally{}, r.Resolved...),
		Unresolved: append([]Tally{}, r.Unresolved...),
		Foreign:    append([]locate.Finding{}, r.Foreign...),
	})
}

func (r *Report) resolve(id token.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	count(&r.Resolved, &r.resolved, id, func() Tally {
		return Tally{Token: string(token.Counter.Append(nil, id, nil)), Type: id.Type}
	})
}

func (r *Report) miss(typed []byte, typ string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := string(typed)
	count(&r.Unresolved, &r.unresolved, name, func() Tally { return Tally{Token: name, Type: typ} })
}

// count adds one to the tally of key, which first makes if it is new.
func count[K comparable](list *[]Tally, index *map[K]int, key K, first func() Tally) {
	i, seen := (*index)[key]
	if !seen {
		if *index == nil {
			*index = map[K]int{}
		}
		i, *list = len(*list), append(*list, first())
		(*index)[key] = i
	}
	(*list)[i].Count++
}
