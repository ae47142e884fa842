package format

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
)

// findHeader picks the row that names the columns. Taking a row of data for
// it does little harm, since its cells are searched too; missing it loses every cue.
func (s *sample) findHeader() {
	best, above := 0, 0 // above counts the rows so far that are as wide as the table
	for i := 0; i < len(s.rows) && above < maxTitle; i++ {
		row := &s.rows[i]
		score := s.classify(row, above > 0) - s.doubt(i, above)
		if s.mayName(row) && (score > best || s.header < 0 && above == 0) {
			if s.header, best = i, max(0, score); s.first < 0 && !s.isSentence(i) && row.cues > 0 && row.labels == len(row.cells) && s.heads(i) {
				s.first = i
			}
			if row.filled >= s.width && slices.ContainsFunc(row.cells, func(c cell) bool { return roleOf(s.text(c)) == valueRole }) {
				return // a sheet of settings, whose rows are full of cues
			}
		}
		if len(row.cells) >= s.width && !s.isSentence(i) && (row.filled*2 > s.width || row.cues > 0 && row.labels > 0) {
			above++
		}
	}
}

// mayName reports whether a row can be a header.
func (s *sample) mayName(row *sampleRow) bool {
	if row.filled == 1 && s.width > 1 { // a title, unless it is the only named column
		return row.cues > 0 && row.labels > 0 && len(row.cells) > 1
	}
	return row.values*4 < row.filled && (row.cues > 0 || row.labels == row.filled)
}

// classify counts the kinds of a row's cells, and returns how much they look
// like names. If strict, a cue must be all of its cell.
func (s *sample) classify(row *sampleRow, strict bool) (score int) {
	for _, c := range row.cells {
		text := s.text(c)
		if isValue(text) {
			row.values++
			continue
		}
		label, kind := isLabel(text), columnCue(text)
		if label {
			row.labels++
		}
		if kind == cue.None || strict && !isCueWord(text) {
			continue
		}
		switch row.cues++; {
		case !label:
			score++
		case kind.Secret():
			score += 6
		default:
			score += 3
		}
	}
	if row.labels == len(row.cells) {
		score++
	}
	if row.labels == row.filled {
		return score + 2
	}
	return score - min(2, row.filled-row.labels)
}

// doubt returns how much the place of row i speaks against its being the header.
func (s *sample) doubt(i, above int) (doubt int) {
	row := s.rows[i]
	if len(row.cells) < s.width && !s.heads(i) || row.filled*2 < len(row.cells) {
		doubt += 4 // a title
	}
	if s.isSentence(i) {
		doubt += 6
	}
	switch {
	case above == 0:
		return doubt
	case above > 1 && afterEmptyRow(s.src, row.start, s.comma):
		return doubt + 3 // as below a block of facts about the export
	case s.header >= 0 && s.rows[s.header].cues > 0 && s.rows[s.header].filled*4 >= s.width*3:
		doubt += 8
	}
	return doubt + 4*above
}

// isSentence reports whether row i has spaces after its commas, unlike the row below.
func (s *sample) isSentence(i int) bool {
	return s.spaced(s.rows[i]) && i+1 < len(s.rows) && !s.spaced(s.rows[i+1])
}

// heads reports whether the row below row i has as many cells.
func (s *sample) heads(i int) bool {
	return i+1 < len(s.rows) && len(s.rows[i+1].cells) == len(s.rows[i].cells)
}

// standsOut reports whether row i starts a table that is set apart from that of a row above it.
func (s *sample) standsOut(i, above int) bool {
	return s.heads(i) && (len(s.rows[i].cells) != len(s.rows[above].cells) || afterEmptyRow(s.src, s.rows[i].start, s.comma))
}

// rewind goes back to the header of an earlier table, if the one that was found will be known again as a section's.
func (s *sample) rewind() {
	if s.first < 0 || s.first+1 >= s.header {
		return
	}
	found := s.rows[s.header]
	if found.labels == len(found.cells) && found.cues > 1 && mayBeHeader(s.src[found.start:lineEnd(s.src, found.start)]) &&
		s.standsOut(s.header, s.first) && len(s.rows[s.first].cells)+len(found.cells) > 4 {
		s.header = s.first
	}
}

// isValue reports whether text is surely no column's name: an e-mail address, a long number or a placeholder.
func isValue(text []byte) bool {
	digits := 0
	for _, c := range text {
		if c-'0' < 10 {
			digits++
		}
	}
	at := bytes.IndexByte(text, '@')
	return digits > 6 || at > 0 && bytes.IndexByte(text[at:], '.') > 0 || hasPlaceholder(text)
}

// isLabel reports whether text reads as a column's name: a few words, and no sentence, assignment or code.
func isLabel(text []byte) bool {
	letters, spaces, brackets := 0, 0, 0
	for _, c := range text {
		switch {
		case (c|0x20)-'a' < 26 || c >= 0x80:
			letters++
		case c == ' ':
			spaces++
		case c == '(' || c == '[':
			brackets++
		case c == ')' || c == ']':
			brackets--
		case c == '=' || c == '"' || c == '{' || c == ';' || c == ',' || c == '!' || c < ' ' && c != '\n' && c != '\r':
			return false
		}
	}
	return letters > 0 && spaces < 5 && brackets == 0 && len(text) <= maxLabel && !bytes.Contains(text, []byte(": "))
}

// isMachineText reports whether text looks like code, an assignment or a time, which a header has none of.
func isMachineText(text []byte) bool {
	colon := bytes.IndexByte(text, ':')
	return bytes.ContainsAny(text, "={\"") || bytes.Count(text, []byte{'('}) != bytes.Count(text, []byte{')'}) || colon >= 0 && colon < len(text)-1
}
