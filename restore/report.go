package restore

import (
	"sync"

	"github.com/piighost/piighost/internal/token"
)

// A Report lists what restoring came across, and never a value. The zero
// Report is ready for use by many inputs at once; read it when they are done.
type Report struct {
	// Resolved and Unresolved are in order of first appearance.
	Resolved   []Tally `json:"resolved"`
	Unresolved []Tally `json:"unresolved"`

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
