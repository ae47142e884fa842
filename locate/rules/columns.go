package rules

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// A column is a header of a table within text.
type column struct {
	label extent
	kind  cue.Kind
}

var (
	cellEdge = scan.NewSet(" \t*`\"'")
	ruleByte = scan.NewSet("-+|=: \t")
	// labelText is what a column's header is made of.
	labelText = scan.NewSet(alnums + " _-./#()%'\\?" + scan.High)
)

const (
	maxColumns = 256
	maxRow     = 32 * reach
)

func (s *search) column(label extent) column {
	label = s.trim(label, cellEdge)
	return column{label, cue.OfKey(s.of(label))}
}

// readCell reads a cell of column n. A bare name counts if another column is about a person.
func (s *search) readCell(columns []column, n int, cell extent) {
	c := columns[n]
	if c.kind == cue.Name {
		if !slices.ContainsFunc(columns, func(c column) bool { return c.kind.Personal() }) {
			return
		}
		c.kind = cue.Person
	}
	if cell = s.trim(cell, cellEdge); c.kind != cue.None {
		s.readValue(c.kind, value{extent: cell, key: s.of(c.label), lead: c.label.start, closed: true})
	}
}

// cell looks at a cue that a bar or a tab at i follows: a column's header, or a key with its value in the next cell.
func (s *search) cell(kind cue.Kind, key extent, i int) {
	if s.at(i+1) == '|' || s.header(key) && s.skip(s.lineStart(key.start, reach), cellLead) != key.start {
		return
	}
	lead := s.back(key.start, labelText)
	if before := s.at(s.back(lead, cellEdge) - 1); before != s.text[i] && !lineBreak.Has(before) && s.at(lead-1) != '\t' {
		return
	}
	start := s.skip(i+1, blank)
	end := s.lineEnd(start, reach)
	if next := s.find(start, end-start, string(s.text[i:i+1])); next >= 0 {
		end = next
	} else if s.text[i] == '|' && s.at(i-1) == ' ' && s.at(s.back(lead, cellEdge)-1) != '|' && s.at(i-2) != ' ' {
		return // a shell's pipe
	}
	v := value{extent: s.trim(extent{start, end}, cellEdge), key: s.of(key), lead: s.back(key.start, keyByte), closed: true}
	// A table of options, or a struct's fields, says what the key means and gives no value.
	text := s.of(v.extent)
	if len(text) == 0 || cue.OfKey(text) != cue.None && count(text, digit) == 0 || is(text, common|keyword) || oneOf(text[0], "=:") ||
		(kind.Secret() || kind == cue.Person) && isSentence(text) {
		return
	}
	v.doubtful = (kind.Secret() || kind == cue.Username) && (s.text[i] == '\t' || !all(text, visible)) && kind != cue.PIN
	if kind != cue.Person || capitalised(text) {
		s.readValue(kind, v)
	}
}

var cellLead = scan.NewSet(" |*")

// header reads the table under key's line, if the line is a row of headers, and reports whether it is.
func (s *search) header(key extent) bool {
	if key.start < s.read.table {
		return false
	}
	sep := s.separatorBeside(key)
	if sep == 0 {
		return false
	}
	start := s.lineStart(key.start, 4*reach)
	end := s.lineEnd(key.end, 4*reach)
	s.read.table = end
	row := s.nextLine(end)
	if row < 0 || !lineBreak.Has(s.at(start-1)) || sep != ' ' && s.followsRow(start, sep) {
		return false
	}
	var columns []column
	labels, cues := 0, 0
	for _, cell := range s.cells(nil, extent{start, end}, sep) {
		c := s.column(cell)
		text := s.of(c.label)
		if len(text) > 0 && !isHeaderText(text) {
			return false
		}
		columns = append(columns, c)
		labels += toInt(len(text) > 0)
		cues += toInt(c.kind != cue.None)
	}
	// With no line of dashes under it, a header must not look like a key and its value, or like a list in a program.
	plausible := (labels > 2 || cues == 2) && !blank.Has(s.at(start)) && (s.at(end-1) != sep || sep == '|')
	if sep == ' ' {
		line := s.text[start:end]
		shouted := count(line, lower) == 0 && len(bytes.Fields(line)) > 3 // as ps writes, with some labels run together
		plausible = (labels > 2 || cues == 2 || shouted) && upper.Has(s.at(s.skip(start, blank)))
	}
	if labels < 2 || !plausible && !s.isRule(row) {
		return false
	}
	s.rows(columns, start, row, sep)
	return true
}

func isHeaderText(text []byte) bool {
	return all(text, labelText) && count(text, digit) <= 2 && len(text) <= 48 &&
		(count(text, wordByte) > 0 || text[0] == '#') && (len(text) <= 24 || !isSentence(text) || cue.OfKey(text) != cue.None)
}

// separatorBeside returns what parts key from a cell next to it, with a space for a run of them, or 0.
func (s *search) separatorBeside(key extent) byte {
	after, before := s.skip(key.end, cellSpace), s.back(key.start, cellSpace)-1
	for _, sep := range []byte("|\t") {
		if s.at(after) == sep || s.at(before) == sep && !s.startsLine(before) {
			return sep
		}
	}
	for _, sep := range []byte(",;") {
		if s.at(after) == sep && visible.Has(s.at(after+1)) || s.at(before) == sep && s.at(before+1) != ' ' {
			return sep
		}
	}
	if s.has(key.end, "  ") || s.follows(key.start, "  ") && !s.startsLine(key.start) {
		return ' '
	}
	return 0
}

var cellSpace = scan.NewSet(" *\"`")

// isRule reports whether the line at i is one of dashes, as under a table's header.
func (s *search) isRule(i int) bool {
	end := s.skipTo(i, i+maxRow, ruleByte)
	return lineBreak.Has(s.at(end)) && (bytes.Contains(s.text[i:end], []byte("--")) || bytes.Contains(s.text[i:end], []byte("==")))
}

// cells appends the cells of a line.
func (s *search) cells(dst []extent, line extent, sep byte) []extent {
	start := line.start
	if sep == ' ' {
		start = s.skipTo(start, line.end, spaceByte)
	}
	for i := start; i < line.end && len(dst) < maxColumns; i++ {
		switch c := s.text[i]; {
		case c == '"' && i == start && sep != '|':
			i = max(s.find(i+1, line.end-i-1, `"`), i)
		case c == sep && (sep != ' ' || s.at(i+1) == ' '):
			dst = append(dst, extent{start, i})
			if start = i + 1; sep == ' ' {
				start = s.skipTo(i, line.end, spaceByte)
				i = start - 1
			}
		}
	}
	return append(dst, extent{start, line.end})
}

// rows reads the lines from i on for as long as they have the cells of the header that starts at top.
func (s *search) rows(columns []column, top, i int, sep byte) {
	var cells []extent
	for i >= 0 {
		line := extent{i, s.lineEnd(i, maxRow)}
		if !s.isRule(i) {
			cells = s.cells(cells[:0], line, sep)
			if len(cells) != len(columns) && (sep != ' ' || len(cells) < 2) {
				return
			}
			for n, cell := range cells {
				if len(cells) != len(columns) { // some are empty or run together, so only the alignment tells
					n = slices.IndexFunc(columns, func(c column) bool { return c.label.start-top == cell.start-i })
				}
				if n >= 0 {
					s.readCell(columns, n, cell)
				}
			}
		}
		s.read.table = line.end
		i = s.nextLine(line.end)
	}
}

// followsRow reports whether the line at i comes after another row of its table, and so is no header.
func (s *search) followsRow(i int, sep byte) bool {
	for range 2 {
		if s.at(i-1) != '\n' {
			break
		}
		end := i - 1 - toInt(s.at(i-2) == '\r')
		if i = s.lineStart(end, 4*reach); !s.isRule(i) {
			return bytes.Count(s.text[i:end], []byte{sep}) > toInt(sep != '|' && sep != '\t')
		}
	}
	return false
}
