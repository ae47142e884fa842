package locate

import (
	"slices"
	"sync"

	"github.com/piighost/piighost/internal/bytemap"
)

// recall brings a thread's values into a run: for a short input only those
// filed under its words, and all of them once that would be cheaper.
type recall struct {
	memory Memory
	asked  bytemap.Map
	loaded bool
	// types asks once, since the lanes would otherwise wait for each of the vault's commits.
	types func() ([]string, error)
}

// valuesPerLookup is about how many values can be loaded in bulk in the time of one look-up by word.
const valuesPerLookup = 64

func newRecall(memory Memory) recall {
	if memory == nil {
		return recall{}
	}
	return recall{memory: memory, types: sync.OnceValues(memory.Sync)}
}

// hasType reports whether the thread had placeholders of a type. If the vault
// fails it says yes, so that the placeholder goes on to where the error is reported.
func (r *recall) hasType(typ string) bool {
	if r.memory == nil {
		return false
	}
	types, err := r.types()
	return err != nil || slices.Contains(types, typ)
}

func (r *recall) pending() bool { return r.memory != nil && !r.loaded && r.memory.Len() > 0 }

func (r *recall) forText(text []byte, yield func(typ string, value []byte)) error {
	marks := markWords(text)
	defer marks.release()
	var words [][]byte
	for i := marks.Starts.Next(0); i >= 0; i = marks.Starts.Next(i + 1) {
		word := text[i:max(i, marks.Ends.Next(i+1))]
		if _, added := r.asked.Add(word[:min(len(word), maxSpread)]); added {
			words = append(words, word)
		}
		if r.asked.Len()*valuesPerLookup > r.memory.Len() {
			r.loaded, r.asked = true, bytemap.Map{}
			return r.memory.Recall(nil, yield)
		}
	}
	if len(words) == 0 {
		return nil
	}
	return r.memory.Recall(words, yield)
}
