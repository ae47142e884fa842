package rules

import (
	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// insert reads the rows of the INSERT statement at w by the names of its columns.
func (s *search) insert(w extent) {
	if !s.has(w.start, "insert ") || w.start < s.read.statement {
		return
	}
	columns, at := s.columnList(w.end)
	if at = s.skip(at, space); len(columns) == 0 || !s.has(at, "values") {
		return
	}
	for at = s.skip(at+len("values"), space); s.at(at) == '('; at = s.skip(at+1, space) {
		for n := 0; s.at(at) != ')'; n++ {
			start := s.skipType(s.skip(at+1, space))
			cell := s.quoted(start)
			if at = cell.end + 1; cell.end == 0 {
				at = s.skip(start, tagByte)
				if cell = (extent{start, at}); s.at(at) == '(' || !digit.Has(s.at(start)) { // a function or a parameter
					cell.end = start
				}
			}
			if at = s.endOfSQLValue(at); at < 0 {
				return
			}
			if s.read.statement = at; n < len(columns) {
				s.readCell(columns, n, cell)
			}
		}
		if at = s.skip(at+1, space); s.at(at) != ',' {
			return
		}
	}
}

// endOfSQLValue returns the place of the next comma or closing bracket outside brackets, or -1.
func (s *search) endOfSQLValue(i int) int {
	for depth, limit := 0, i+reach; i < limit && s.at(i) != 0; i++ {
		switch c := s.text[i]; {
		case depth == 0 && (c == ',' || c == ')'):
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}

// columnList reads the first list of names in brackets after i, and returns the place after it.
func (s *search) columnList(i int) (columns []column, end int) {
	open := s.find(i, 96, "(")
	if open < 0 {
		return nil, i
	}
	end = s.skipTo(open+1, open+maxRow, columnListByte)
	if s.read.statement = end; s.at(end) != ')' {
		return nil, i
	}
	for _, cell := range s.cells(nil, extent{open + 1, end}, ',') {
		columns = append(columns, s.column(s.trim(cell, sqlQuoting)))
	}
	return columns, end + 1
}

var (
	sqlQuoting     = scan.NewSet(" \t\r\n[]")
	columnListByte = scan.NewSet(alnums + " \t\r\n[]`\"_-.,$" + scan.High)
)

// copyFrom reads the rows that follow pg_dump's "COPY table (columns) FROM stdin;".
func (s *search) copyFrom(w extent) {
	if string(s.of(w)) != "COPY" || w.start < s.read.statement {
		return
	}
	if columns, end := s.columnList(w.end); len(columns) > 0 && s.has(end, " from stdin;") {
		s.rows(columns, end, s.nextLine(s.lineEnd(end, reach)), '\t')
	}
}

// violatedKey reads the value in PostgreSQL's "Key (username)=(alice) already exists".
func (s *search) violatedKey(v value) bool {
	name := extent{v.start, s.skip(v.start, identByte)}
	start := name.end + len(")=(")
	end := s.find(start, max(v.end-start, 0), ") ")
	return end > 0 && s.readValue(cue.OfKey(s.of(name)), value{extent: extent{start, end}, key: s.of(name), lead: name.start, closed: true})
}

// isColumnType reports whether a type with its size, such as VARCHAR(255), starts at i.
func (s *search) isColumnType(i int) bool {
	open := s.skipTo(i, i+12, alnum)
	return s.at(open) == '(' && is(s.text[i:open], columnType)
}
