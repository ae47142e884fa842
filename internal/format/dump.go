package format

import (
	"bytes"
	"strings"

	"github.com/piighost/piighost/internal/cue"
)

// A dump follows an SQL dump, whose values may stand gigabytes below the names
// of their columns. The dump stays plain text, and its cued values become Cells.
type dump struct {
	// tables holds what CREATE TABLE said, for an INSERT that names no columns.
	tables map[string]*table
	part   dumpPart
	// head is the statement so far, and known the one that table was made from.
	head  []byte
	known string
	table *table

	column, depth int
	from          int // where the current value starts
	quote         byte
	escaped       bool
}

type dumpPart uint8

const (
	otherSQL dumpPart = iota
	inCreate
	inInsert
	inCopy
	inValues // of an INSERT
	inRows   // of a COPY
)

// maxStatement is how much of a statement is searched for the names of columns.
const maxStatement = 128 << 10

// isDump reports whether the first line of head that is no comment starts a statement, as dumps write them.
func isDump(head []byte) bool {
	for line := range bytes.Lines(head[skipBOM(head, 0):]) {
		if line = bytes.TrimSpace(line); len(line) == 0 || hasPrefix(line, "--", "/*", `\`) {
			continue
		}
		return hasPrefix(line, "CREATE TABLE ", "INSERT INTO ") ||
			hasPrefix(line, "SET ", "USE ", "DROP ", "CREATE ", "COPY ", "BEGIN", "START ", "LOCK ", "PRAGMA ") &&
				line[1] < 'a' && line[len(line)-1] == ';'
	}
	return false
}

// hasPrefix reports whether text starts with one of the prefixes, in any letter case.
func hasPrefix(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && strings.EqualFold(string(text[:len(prefix)]), prefix) {
			return true
		}
	}
	return false
}

// read lists the cells of p, with those in its context ahead, since one may lie across the cut.
func (d *dump) read(p *Piece) {
	if d.from += p.start; d.tables == nil {
		d.tables = map[string]*table{}
	}
	d.scan(p, p.start, p.end)
	ahead := *d
	ahead.head, ahead.tables = nil, map[string]*table{}
	ahead.scan(p, p.end, p.ahead)
	d.from -= p.end
}

func (d *dump) scan(p *Piece, i, limit int) {
	for end := 0; i < limit; i = end {
		end = lineEnd(p.buf[:limit], i)
		starts := i == 0 || p.buf[i-1] == '\n'
		if starts {
			d.begin(p.buf[skipBOM(p.buf[:end], i):end])
		}
		switch line := p.buf[i:end]; d.part {
		case inCreate:
			d.extend(line)
		case inCopy:
			if d.extend(line); bytes.Contains(bytes.ToLower(line), []byte("from stdin")) {
				d.open(inRows)
			} else {
				d.part = otherSQL
			}
		case inInsert:
			n := valuesAt(line)
			if d.extend(line[:n]); n < len(line) {
				d.open(inValues)
				d.values(p, i+n, end)
			}
		case inValues:
			d.values(p, i, end)
		case inRows:
			if starts {
				d.column, d.from = 0, i
			}
			d.row(p, i, end)
		}
	}
}

// begin looks at the start of a line. A statement there ends the last one
// whatever its state, so that a misread quote costs no more than one statement.
func (d *dump) begin(line []byte) {
	var part dumpPart
	switch line = bytes.TrimLeft(line, " \t"); {
	case d.part == inRows:
		if !hasPrefix(line, `\.`) {
			return
		}
	case hasPrefix(line, "CREATE TABLE ", "CREATE UNLOGGED TABLE "):
		part = inCreate
	case hasPrefix(line, "INSERT INTO ", "INSERT IGNORE ", "INSERT OR ", "INSERT [", "REPLACE INTO "):
		part = inInsert
	case d.quote == 0 && hasPrefix(line, "COPY "):
		part = inCopy
	default:
		return
	}
	if d.part == inCreate {
		name, t := declared(d.head)
		d.tables[name], d.known = t, ""
	}
	d.part, d.head, d.quote = part, d.head[:0], 0
}

func (d *dump) extend(text []byte) {
	d.head = append(d.head, text[:min(len(text), maxStatement-len(d.head))]...)
}

// open starts on the values of the statement in head.
func (d *dump) open(part dumpPart) {
	if string(d.head) != d.known {
		name, t := declared(d.head)
		if t == nil {
			t = d.tables[name]
		}
		d.known, d.table = string(d.head), t
	}
	d.part, d.depth, d.escaped = part, 0, false
}

// valuesAt returns the offset of the keyword VALUES in a line, or its length.
func valuesAt(line []byte) int {
	const word = "VALUES"
	for i, c := range line {
		if c|0x20 == 'v' && hasPrefix(line[i:], word+" ", word+"(", word+"\n", word+"\r", word+"\t") &&
			(i == 0 || line[i-1] <= ' ' || line[i-1] == ')') {
			return i
		}
	}
	return len(line)
}

// declared returns the table that a statement names, and its columns if it lists them.
func declared(head []byte) (name string, t *table) {
	before, list, listed := bytes.Cut(head, []byte{'('})
	if words := strings.Fields(strings.TrimSuffix(strings.ToLower(string(bytes.TrimSpace(before))), "from stdin;")); len(words) > 0 {
		name = words[len(words)-1]
		name = strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "`\"[]")
	}
	if !listed {
		return name, nil
	}
	var names [][]byte
	for i, depth, due := 0, 0, true; i < len(list) && depth >= 0; i++ {
		switch c := list[i]; {
		case c <= ' ':
		case c == '-' && hasPrefix(list[i:], "--"):
			i = lineEnd(list, i) - 1
		case due || c == '\'':
			word, size := sqlWord(list[i:])
			if i += size - 1; due {
				names, due = append(names, word), false
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',':
			due = depth == 0
		}
	}
	t = &table{dialect: dialect{width: len(names)}}
	t.name(names, nil)
	return name, t
}

// sqlWord returns the name or string that text starts with, without quotes, and its size as written.
func sqlWord(text []byte) (word []byte, size int) {
	if n := strings.IndexByte("`\"'[", text[0]); n >= 0 {
		word, _, _ = bytes.Cut(text[1:], []byte{"`\"']"[n]})
		return word, len(word) + 2
	}
	if size = bytes.IndexAny(text, " \t\r\n,()"); size < 0 {
		size = len(text)
	}
	return text[:size], max(size, 1)
}

// values reads on among the rows of an INSERT.
func (d *dump) values(p *Piece, i, end int) {
	for ; i < end && d.part == inValues; i++ {
		switch c := p.buf[i]; {
		case d.escaped:
			d.escaped = false
		case d.quote != 0:
			if c == d.quote {
				d.quote = 0
			}
			// A backslash escapes in MySQL, which quotes names with `. Elsewhere it may end a string, as in 'C:\'.
			d.escaped = c == '\\' && (strings.Contains(d.known, "`") || !hasPrefix(p.buf[i+1:p.ahead], "',", "')"))
		case c == '\'' || c == '"':
			d.quote = c
		case c == '(':
			if d.depth++; d.depth == 1 {
				d.column, d.from = 0, i+1
			}
		case c == ',' || c == ')':
			if d.depth == 1 {
				d.cell(p, i)
			}
			if c == ')' {
				d.depth--
			}
		case c == ';':
			d.part = otherSQL
		}
	}
}

// row reads on in a row of a COPY.
func (d *dump) row(p *Piece, i, end int) {
	for tabs := (dialect{comma: '\t'}); i < end; i++ {
		if i = tabs.separator(p.buf[:end], i); i < end || p.final && end == len(p.buf) {
			d.cell(p, i)
		}
	}
}

// cell ends the current value at end, and lists it if its column has a cue.
func (d *dump) cell(p *Piece, end int) {
	from, n := max(d.from, p.behind), d.column
	if d.column, d.from = n+1, end+1; d.table == nil || d.table.column(n).kind == cue.None {
		return
	}
	from = skipSpace(p.buf[:end], from)
	value := bytes.TrimRight(p.buf[from:end], " \t\r\n")
	switch quote := bytes.IndexAny(value, `'"`); {
	case len(value) == 0 || string(value) == `\N`:
		return
	case d.part == inRows:
	case quote >= 0: // also within N'…', '…'::text or a function's brackets
		from, value = from+quote+1, value[quote+1:max(quote+1, bytes.LastIndexByte(value, value[quote]))]
	case value[0]-'0' >= 10: // NULL or a parameter
		return
	}
	col := d.table.column(n)
	p.Cells = append(p.Cells, Field{Start: from - p.behind, End: from - p.behind + len(value), Cue: col.kind, Key: &col.Key})
}
