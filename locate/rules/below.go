package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
)

// Values that stand on the lines below their key.

// indentation returns how far the key at lead stands from the start of its line.
func (s *search) indentation(lead int) int { return lead - s.lineStart(lead, reach) }

// blockScalar reads the indented lines after YAML's | or > at i.
func (s *search) blockScalar(kind cue.Kind, v value, i int) {
	block := s.block(s.lineEnd(i, reach), s.indentation(v.lead))
	if block.end > block.start {
		v.extent, v.closed, v.code = block, true, false
		s.readValue(kind, v)
	}
}

// block returns the lines after the one that ends at i that are indented by more than depth.
func (s *search) block(i, depth int) extent {
	var e extent
	for {
		line := s.nextLine(i)
		if line < 0 {
			return e
		}
		start := s.skip(line, blank)
		if i = s.lineEnd(start, len(s.text)); i == start {
			continue
		}
		if start-line <= depth {
			return e
		}
		if e.end == 0 {
			e.start = start
		}
		e.end = i
	}
}

// below reads a value that stands under its key, whose line ends at i: in a form, or in a YAML list.
func (s *search) below(kind cue.Kind, v value, i int) {
	if first := s.wordAfter(s.lineStart(v.lead, reach)); first.start < v.lead && lower.Has(s.at(first.start)) && is(s.of(first), keyword) {
		return // a block of a program
	}
	for item := 0; item < reach; item++ {
		line := s.nextLine(i)
		if line >= 0 && item == 0 && s.endsLine(line) {
			line = s.nextLine(s.skip(line, blank))
		}
		if line < 0 {
			return
		}
		at := s.skip(line, blank)
		listed := s.has(at, "- ")
		if !listed && item > 0 {
			return
		}
		at = s.skipMarkup(at + 2*toInt(listed))
		next := s.valueAt(v, at)
		i = s.lineEnd(at, reach)
		if rest := s.text[at:i]; s.has(at, `"""`) || bytes.Contains(rest, []byte(": ")) || bytes.Contains(rest, []byte(":*")) || bytes.HasSuffix(rest, []byte(":")) || s.startsKey(at) && kind != cue.Cookie {
			return
		}
		// Only a whole line is taken for a value, and only if it looks like one.
		next.spoken, next.doubtful, next.code = true, true, false
		if !next.closed && (kind.Secret() || kind == cue.Username) && kind != cue.Cookie && bytes.ContainsAny(bytes.TrimSpace(s.text[at:i]), " (=") ||
			kind == cue.Role || kind == cue.Name || !s.readValue(kind, next) || !listed {
			return
		}
	}
}
