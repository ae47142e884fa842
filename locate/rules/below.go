package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// Values that stand on the lines below their key.

// indentation returns how far the key at lead stands from the start of its line.
func (s *search) indentation(lead int) int { return lead - s.lineStart(lead, reach) }

// opensBlock reports whether only YAML's indicators and a comment follow the | or > at i.
func (s *search) opensBlock(i int) bool {
	end := s.skipTo(i+1, i+3, blockIndicator)
	return s.endsLine(end) || s.has(end, " #")
}

var blockIndicator = scan.NewSet("+-123456789")

// heredoc reads the lines between the "<<EOT" at i and the next "EOT", and reports whether there are any.
func (s *search) heredoc(kind cue.Kind, v value, i int) bool {
	mark := s.trim(extent{i + len("<<"), s.lineEnd(i, 32)}, heredocEdge)
	start := s.nextLine(s.lineEnd(i, 32))
	if start < 0 || mark.end-mark.start < 2 || !all(s.of(mark), constantByte) {
		return false
	}
	v.extent, v.closed, v.code = s.trim(upTo(start, s.find(start, 32*reach, string(s.of(mark)))), space), true, false
	s.readValue(kind, v)
	return true
}

var heredocEdge = scan.NewSet(`<-~'" `)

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

// folded returns the string that the quote at i opens and an indented line below closes, as YAML writes long ones.
func (s *search) folded(i, lead int) extent {
	if !s.follows(i, ": ") || !lineBreak.Has(s.at(s.back(lead, indentByte)-1)) {
		return extent{}
	}
	quote, depth := string(s.text[i:i+1]), s.indentation(lead)
	end := s.find(i+1, 4*reach, quote)
	if end < 0 || !s.endsLine(end+1) || s.skip(s.lineStart(end, reach), blank)-s.lineStart(end, reach) <= depth {
		return extent{}
	}
	return extent{i + 1, end}
}

// below reads a value that stands under its key, whose line ends at i: in a form, or in a YAML list.
func (s *search) below(kind cue.Kind, v value, i int) {
	first := s.wordAfter(s.lineStart(v.lead, reach))
	inProgram := first.start < v.lead && lower.Has(s.at(first.start)) && is(s.of(first), keyword) // "if password:"
	if inProgram || kind == cue.Role || kind == cue.Name {
		return
	}
	for item := range reach {
		line := s.nextLine(i)
		if line >= 0 && item == 0 && s.endsLine(line) {
			line = s.nextLine(s.skip(line, blank))
		}
		if line < 0 {
			return
		}
		at := s.skip(line, blank)
		listed := s.has(at, "- ")
		at = s.skipMarkup(at + len("- ")*toInt(listed))
		i = s.lineEnd(at, reach)
		next := s.valueAt(v, at)
		next.spoken, next.doubtful, next.code = true, true, false
		if !listed && item > 0 || !s.isValueLine(kind, extent{at, i}, next.closed) || !s.readValue(kind, next) || !listed {
			return
		}
	}
}

// isValueLine reports whether a line may be a value and nothing else: no key, and for a secret or a login one word.
func (s *search) isValueLine(kind cue.Kind, line extent, quoted bool) bool {
	text := bytes.TrimRight(s.of(line), " \t*")
	switch {
	case kind == cue.Cookie:
		return true
	case s.has(line.start, `"""`), s.startsKey(line.start):
		return false
	case bytes.Contains(text, []byte(": ")), bytes.Contains(text, []byte(":*")), bytes.HasSuffix(text, []byte(":")):
		return false
	}
	return quoted || !kind.Secret() && kind != cue.Username || !bytes.ContainsAny(text, " (=")
}
