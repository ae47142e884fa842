package external

import (
	"context"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/piighost/piighost/locate"
)

const (
	// minRepeat is the length from which a secret is blanked without its cue too.
	minRepeat = 6
	// maxSecrets bounds what a long-lived lane remembers.
	maxSecrets = 1 << 20
)

// secrets remembers the secrets that only a cue gave away, so that their bare
// repeats are kept from the detector as well.
type secrets struct {
	lock    sync.RWMutex
	values  map[string]bool
	lengths map[[minRepeat]byte][]int // of the values, by how they start
}

// Scout returns the lane to put last in a Locator's Scouts, after those that
// find secrets. With it, a repeat in an earlier window is blanked too.
func (l *Lane) Scout() locate.Lane { return &l.secrets }

func (s *secrets) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	s.note(text.Bytes, found)
	return found, nil
}

func (s *secrets) note(text []byte, found []locate.Span) {
	for _, span := range found {
		if span.Type == locate.Secret && span.Source != locate.Shape && span.End-span.Start >= minRepeat {
			s.add(text[span.Start:span.End])
		}
	}
}

// blank returns the text as a detector may see it, and where each of its code
// points stands in the original. Each character of a secret becomes '*', each
// end of a field a line break, and each byte that is not UTF-8 U+FFFD.
func (s *secrets) blank(text []byte, found []locate.Span) (shown []byte, offsets []int) {
	hideTo := make([]int, len(text))
	for _, span := range found {
		if span.Type == locate.Secret {
			hideTo[span.Start] = max(hideTo[span.Start], span.End)
		}
	}
	s.note(text, found)
	s.lock.RLock()
	defer s.lock.RUnlock()
	shown, offsets = make([]byte, 0, len(text)), make([]int, 0, len(text)+1)
	for i, hidden := 0, 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch hidden = max(hidden, hideTo[i], i+s.repeat(text[i:])); {
		case r == 0:
			r = '\n'
		case i < hidden:
			r = '*'
		}
		shown, offsets = utf8.AppendRune(shown, r), append(offsets, i)
		i += size
	}
	return shown, append(offsets, len(text))
}

func (s *secrets) add(value []byte) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.values == nil || len(s.values) >= maxSecrets {
		s.values, s.lengths = map[string]bool{}, map[[minRepeat]byte][]int{}
	}
	s.values[string(value)] = true
	if start := [minRepeat]byte(value); !slices.Contains(s.lengths[start], len(value)) {
		s.lengths[start] = append(s.lengths[start], len(value))
	}
}

// repeat returns the length of the longest remembered secret that text starts with, or 0.
func (s *secrets) repeat(text []byte) (longest int) {
	if len(text) < minRepeat {
		return 0
	}
	for _, n := range s.lengths[[minRepeat]byte(text)] {
		if n > longest && n <= len(text) && s.values[string(text[:n])] {
			longest = n
		}
	}
	return longest
}
