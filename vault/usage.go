package vault

import (
	"maps"
	"slices"
	"time"
)

const (
	// usageDelay is how long a use may go unrecorded, so that a busy run rewrites each block seldom.
	usageDelay = 10 * time.Second
	// dormant is the age in seconds from which a value's next use is recorded at once.
	dormant = 3600
	// promptBlocks is the most blocks that are rewritten at once for such a use, or because a value began to spread.
	promptBlocks = 16
)

// usage is what a Thread has still to write about values that it already
// holds: when they were used, and that they spread. No placeholder depends on it.
type usage struct {
	now     uint32
	due     uint32 // a use is recorded if the last one was before this
	marks   map[int64][]mark
	spreads bool // some of the marks begin to spread
	revives bool // some of them were dormant
	timer   *time.Timer
}

// start sets the time for a batch of uses. They are recorded to the minute,
// and more finely in a thread so young that a minute would matter.
func (u *usage) start(h *head) {
	u.now = now()
	u.due = u.now - min(60, (u.now-h.Created)/16)
}

// touch notes that s was used, and whether it is to spread.
func (t *Thread) touch(s *slot, spreads bool) {
	u := &t.usage
	spreads = spreads && s.flags&spread == 0
	if s.used >= u.due && !spreads {
		return
	}
	u.revives, s.used = u.revives || s.used+dormant < u.now, u.now
	if spreads {
		s.flags |= spread
	}
	if t.vault == nil {
		return
	}
	if u.marks == nil {
		u.marks = map[int64][]mark{}
		u.timer = time.AfterFunc(usageDelay, func() { _ = t.Close() }) // what fails is kept for the real Close
	}
	u.marks[int64(s.block)] = append(u.marks[int64(s.block)], s.mark)
	u.spreads = u.spreads || spreads
}

// urgent reports whether the usage is to be saved at once: other processes
// should recall a value from now on, or not forget it for its age, and it costs little.
func (u *usage) urgent() bool { return (u.spreads || u.revives) && len(u.marks) <= promptBlocks }

func (t *Thread) saveUsage() error {
	u := &t.usage
	if u.marks == nil {
		return nil
	}
	err := t.update(func(l *ledger) error {
		marks, current := map[identity]mark{}, uint32(0)
		return l.revise(slices.Sorted(maps.Keys(u.marks)), func(block uint32, r *record) bool {
			if block != current {
				clear(marks)
				for _, m := range u.marks[int64(block)] {
					marks[m.identity()] = m
				}
				current = block
			}
			if m, ok := marks[r.identity()]; ok {
				r.used, r.flags = max(r.used, m.used), r.flags|m.flags&spread
			}
			return true
		})
	})
	if err == nil {
		u.timer.Stop()
		u.marks, u.spreads, u.revives = nil, false, false
	}
	return err
}
