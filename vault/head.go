package vault

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

const headKey = 0

// A threadID stands for a thread's name in every vault. It outlasts a forgotten
// name, so that a merge can pass on which numbers the thread has used up.
type threadID string

// idOf returns the ID of a name, which is "" for a vault's one conversation.
func idOf(name string) threadID {
	if name == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(name))
	return threadID(hex.EncodeToString(sum[:16]))
}

// A head describes a thread. Every commit to the thread rewrites it.
type head struct {
	ID      threadID `json:"id"`
	Name    []byte   `json:"name"`    // nil once it is forgotten
	Version uint64   `json:"version"` // counts commits
	Epoch   uint64   `json:"epoch"`   // grows when records are dropped, which voids every cache
	Created uint32   `json:"created"`
	Used    uint32   `json:"used"`

	Records int      `json:"records"` // that have a value, masked or offered
	Spread  int      `json:"spread"`  // of them, those that spread
	Types   []series `json:"types"`

	Blocks  uint32 `json:"blocks"`
	Indexed uint32 `json:"indexed"` // the blocks after this one are in no run
	Runs    []run  `json:"runs"`
	LastRun uint32 `json:"last_run"`

	types map[string]uint32 // indexes Types
}

// A series is the numbering of one type.
type series struct {
	Name     string `json:"name"`
	Last     uint64 `json:"last"`     // no number up to this one will be issued
	Reserved uint64 `json:"reserved"` // the highest reserved number
	Values   int    `json:"values"`
}

// readHead opens the head of a thread, which is empty if box is nil. It leaves box as it is.
func (v *Vault) readHead(space Space, box []byte) (*head, error) {
	h := &head{types: map[string]uint32{}}
	if box == nil {
		return h, nil
	}
	plain, err := v.unseal(space, headKey, bytes.Clone(box))
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(plain, h) != nil {
		return nil, v.damaged("a thread's head can't be read")
	}
	for i, s := range h.Types {
		h.types[s.Name] = uint32(i)
	}
	return h, nil
}

// count adds n records like m to the totals.
func (h *head) count(m *mark, n int) {
	if m.flags&reserved == 0 {
		h.Records += n
	}
	if m.masks() {
		h.Types[m.typ].Values += n
	}
	if m.flags&spread != 0 {
		h.Spread += n
	}
}

// values returns the number of masked values.
func (h *head) values() (n int) {
	for _, s := range h.Types {
		n += s.Values
	}
	return n
}
