package format

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
)

// The head of an input decides whether it is a table, and of what kind.
const (
	sampleRows = 40
	sampleSize = 64 << 10
)

// A sample is the first rows of an input, read with one separator. Empty rows are left out.
type sample struct {
	dialect
	src  []byte
	rows []sampleRow
	// header is the index of the row with the columns' names, and first that of the first row that could be. Both may be -1.
	header, first int
}

type sampleRow struct {
	start int
	cells []cell
	// These count the cells that are not empty, that read as a column's name, that cannot be one, and that are a cue.
	filled, labels, values, cues int
}

// sniff returns the table that head, which is whole lines, is the start of. An
// input whose format was declared is always one; for any other it may return
// nil. While open says that rows may yet come, a header alone will do.
func sniff(head []byte, format Format, policy *policy, more, open bool) *table {
	commas := map[Format]string{TSV: "\t,;", CSV: ",;\t|"}[format]
	declared := commas != ""
	first := bytes.Trim(head[skipBOM(head, 0):lineEnd(head, 0)], "\"\r\n")
	if len(first) == len("sep=;") && hasPrefix(first, "sep=") && bytes.ContainsAny(first[len("sep="):], ",;\t|^~") {
		commas, declared = string(first[len("sep="):]), true // Excel's way to name it
	} else if !declared {
		commas = ",;\t|"
	}
	var best *sample
	for i, comma := range []byte(commas) {
		if bytes.IndexByte(head, comma) < 0 && (i > 0 || !declared) {
			continue
		}
		s := newSample(head, comma, more)
		if !declared && !s.regular(open) {
			continue
		}
		if s.findHeader(); (declared || s.convincing(open)) && (best == nil || s.score() > best.score()) {
			best = s
		}
	}
	if best == nil {
		return sniffColumn(head, policy, more)
	}
	best.rewind()
	return best.table(policy, declared)
}

// sniffColumn returns the table that head starts if it is a cue on a line of its own, over short values.
func sniffColumn(head []byte, policy *policy, more bool) *table {
	start, end := skipBOM(head, 0), lineEnd(head, 0)
	name := bytes.Trim(head[start:end], "\" \r\n")
	if end == len(head) || head[end] <= ' ' || !isLabel(name) || announces(name) || bytes.IndexByte(name, ' ') >= 0 && !isCueWord(name) {
		return nil
	}
	spaces := 4
	if kind := columnCue(name); kind == cue.Username {
		spaces = 0 // "user" also starts the transcript of a chat
	} else if !kind.Secret() && !kind.Numbered() && kind != cue.Person && kind != cue.BirthDate {
		return nil
	}
	s := newSample(head, '\t', more) // so that a comma in a value needs no quotes
	if s.width > 1 || slices.ContainsFunc(s.rows, func(row sampleRow) bool {
		text := s.text(row.cells[0])
		return bytes.Count(text, []byte{' '}) > spaces || bytes.Contains(text, []byte(": ")) || bytes.HasPrefix(text, []byte(`{"`))
	}) {
		return nil
	}
	s.header = 0
	return s.table(policy, true)
}

func newSample(src []byte, comma byte, more bool) *sample {
	s := &sample{dialect: dialect{comma: comma}, src: src, header: -1, first: -1}
	var cells []cell
	for i := skipBOM(src, 0); i < len(src) && len(s.rows) < sampleRows; {
		row, first := sampleRow{start: i}, len(cells)
		cells, i, _ = s.split(cells, src, i, more, noCell)
		row.cells = cells[first:]
		for _, c := range row.cells {
			if c.start < c.end {
				row.filled++
			}
		}
		if row.filled > 0 {
			s.rows = append(s.rows, row)
		}
	}
	// The width is the commonest number of cells, but one only if no row has more.
	s.width = 1
	for most, i := 0, 0; i < len(s.rows); i++ {
		if n := len(s.rows[i].cells); n > 1 && n != s.width {
			if count := s.count(s.rows, n); count > most || count == most && n > s.width {
				s.width, most = n, count
			}
		}
	}
	return s
}

func (s *sample) text(c cell) []byte { return s.src[c.start:c.end] }

// count returns how many rows have n cells.
func (s *sample) count(rows []sampleRow, n int) (count int) {
	for _, row := range rows {
		if len(row.cells) == n {
			count++
		}
	}
	return count
}

// regular is a quick test that most logs and prose fail.
func (s *sample) regular(open bool) bool {
	return s.width > 1 && (len(s.rows) > 1 || open) && s.count(s.rows, 1) <= max(maxTitle, len(s.rows)/2) && !s.isForm() &&
		!slices.ContainsFunc(s.rows, func(row sampleRow) bool {
			return bytes.HasPrefix(s.src[row.start:], []byte(`{"`)) && s.comma == ','
		})
}

// isForm reports whether tabs only line up the values after labels and their colons, as in Windows' event log.
func (s *sample) isForm() bool {
	labelled := 0
	for _, row := range s.rows {
		if row.filled <= 2 && bytes.Contains(s.src[row.start:lineEnd(s.src, row.start)], []byte(":\t")) {
			labelled++
		}
	}
	return s.comma == '\t' && s.width > 2 && labelled*2 >= len(s.rows)
}

// maxTitle is how many lines may stand above the header of a table that only its content announces.
const maxTitle = 8

// spaced reports whether a space follows each comma or semicolon of a row, as in a sentence.
func (s *sample) spaced(row sampleRow) bool {
	return s.comma != '\t' && len(row.cells) > 1 && !slices.ContainsFunc(row.cells[1:], func(c cell) bool {
		return c.start < c.end && s.src[c.start-1] != ' ' && (c.form == bare || s.src[c.start-2] != ' ')
	})
}

// score ranks the readings of one input.
func (s *sample) score() int {
	score := 0
	if s.width > 1 {
		score = 4 * s.count(s.rows, s.width)
	} else if len(s.rows) > 0 {
		score = 2 * len(s.rows)
	}
	if s.header >= 0 && s.width > 1 {
		score += 2*len(s.rows) + 8*s.rows[s.header].cues
	}
	return 8*score + min(s.width, 7)
}

// convincing reports whether an input that nothing else announces as a table is one.
func (s *sample) convincing(open bool) bool {
	if s.header < 0 || s.rows[s.header].cues == 0 {
		return s.comma != '|' && (s.uniform(open) || s.isAcross())
	}
	header, rows := s.rows[s.header], s.rows[s.header+1:]
	if line := s.src[header.start:lineEnd(s.src, header.start)]; s.comma == '|' && (line[0] == '|' || bytes.Contains(line, []byte(" |"))) {
		return false // drawn, as in Markdown
	}
	words := 0
	for _, c := range header.cells {
		words += 1 + bytes.Count(s.text(c), []byte{' '})
	}
	switch {
	case s.header > maxTitle, len(rows) == 0 && !open, header.cues < 2 && header.values > 0:
		return false
	case header.labels < 2, header.labels < header.filled && (header.cues < 2 || header.labels*2 <= header.filled):
		// Years or a survey's questions are names too, if the rest is beyond doubt.
		if len(rows) == 0 || s.spaced(header) && (header.filled > 1 || !isCueWord(s.text(header.cells[0])) || s.spaced(rows[0])) ||
			s.count(rows, len(header.cells))*4 < len(rows)*3 ||
			slices.ContainsFunc(header.cells, func(c cell) bool { return c.form == bare && isMachineText(s.text(c)) }) {
			return false
		}
	case s.spaced(header) && (header.labels < header.filled || words > 2*header.filled || header.cues < 2 && words > header.filled):
		return false
	}
	full, ragged := s.count(rows, len(header.cells)), len(rows)-s.count(rows, 1)
	return full*2 >= len(rows) || !s.spaced(header) && ragged*2 > len(rows) && (full > 0 || header.cues > 1)
}

// uniform reports whether the rows are a table by their shape alone. Reading
// them so gains no cue, so anything that text might read better says no.
func (s *sample) uniform(open bool) bool {
	rows := s.rows[max(0, s.header):]
	enough := len(rows) > 2 || len(rows) == 2 && (s.width > 2 || s.header >= 0) || open && s.header >= 0
	if !enough || s.header > maxTitle || s.count(rows, s.width) < len(rows)-len(rows)/8 {
		return false
	}
	for _, row := range rows {
		if s.spaced(row) || s.comma == '\t' && row.cells[0].start == row.cells[0].end && s.header < 0 {
			return false
		}
		for i, c := range row.cells {
			text := s.text(c)
			if c.form == bare && s.header < 0 && (bytes.ContainsAny(text, `="(`) || bytes.Contains(text, []byte(": ")) || isMillis(s.src, c) ||
				i+1 < len(row.cells) && s.width > 2 && isCueWord(text) && cue.OfKey(text).Secret()) {
				return false
			}
		}
	}
	return true
}

// isMillis reports whether a cell starts with the milliseconds of a log's time, as in 18:01:47,978 INFO.
func isMillis(src []byte, c cell) bool {
	return c.start >= len(":47,") && c.end-c.start > 3 && src[c.start-4] == ':' && src[c.start-1] == ',' && src[c.start+3]-'0' >= 10 &&
		isNumber(append([]byte{'1'}, src[c.start:c.start+3]...))
}

// isSheet reports whether the rows are pairs of a cue and its value, with no header.
func (s *sample) isSheet() bool {
	rows, seen, cues := s.rows[s.header+1:], map[string]bool{}, 0
	for _, row := range rows {
		key := s.text(row.cells[0])
		if !seen[string(key)] && isLabel(key) && columnCue(key) != cue.None {
			cues++
		}
		seen[string(key)] = true
	}
	second := s.rows[s.header].cells[1]
	name := s.src[second.start:second.end]
	if columnCue(s.text(s.rows[s.header].cells[0])) == cue.Password && (len(name) == 0 || isNumber(name)) {
		return false // the passwords below may read as cues
	}
	return cues > 0 && cues*2 >= len(rows) && !isCueWord(name) && roleOf(name) != valueRole
}

// isAcross reports whether the names are in the first column. A list of a
// schema's fields has them there too, but no e-mail address or long number beside them.
func (s *sample) isAcross() bool {
	seen, cues, proven := map[string]bool{}, 0, false
	for i, row := range s.rows {
		key := s.text(row.cells[0])
		if seen[string(key)] || i == s.header && row.cues > 1 {
			return false
		}
		if seen[string(key)] = true; len(row.cells) > 2 && isCueWord(key) {
			cues++
			proven = proven || columnCue(key).Personal() && isValue(s.text(row.cells[1])) && isValue(s.text(row.cells[2]))
		}
	}
	return proven && cues > 1 && cues*3 >= len(s.rows)
}

// hasRowNames reports whether each row starts with a number in quotes that the header has no cell for, as R writes them.
func (s *sample) hasRowNames() bool {
	rows := s.rows[s.header+1:]
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row sampleRow) bool {
		first, last := row.cells[0], row.cells[len(row.cells)-1]
		return len(row.cells) != len(s.rows[s.header].cells)+1 || first.form != quoted || !isNumber(s.text(first)) || last.start == last.end
	})
}

func (s *sample) table(policy *policy, declared bool) *table {
	t := &table{dialect: s.dialect, header: skipBOM(s.src, 0), across: s.isAcross()}
	var names [][]byte
	if t.loose = !declared && !t.across; s.header >= 0 && !t.across {
		header := s.rows[s.header]
		t.header, t.spaced, t.width = header.start, s.spaced(header), len(header.cells)
		if s.hasRowNames() {
			t.width, names = t.width+1, append(names, nil)
		}
		if t.named = len(header.cells) != 2 || names != nil || !s.isSheet(); t.named {
			for _, c := range header.cells {
				names = append(names, bytes.TrimSpace(c.value(s.src, nil)))
			}
		}
	}
	t.name(names, policy)
	if len(names) == 2 && t.columns[1].kind == cue.None && (bytes.ContainsAny(names[1], "0123456789") || len(s.rows) == s.header+1 && t.columns[0].kind.Secret()) {
		t.columns[1].doubt = t.columns[0].kind // it may be the first pair of a sheet
	}
	return t
}
