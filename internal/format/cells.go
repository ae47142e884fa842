package format

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A cellForm says how a CSV cell is written.
type cellForm uint8

const (
	noCell cellForm = iota // or a malformed one, whose bytes are taken as they are
	bare
	quoted
)

// A cell is the content of one CSV cell: no quotes around it, nor a bare cell's spaces.
type cell struct {
	start, end int
	form       cellForm
	escaped    bool
}

// A dialect reads CSV with one separator. It never fails: a quote that does not close as it should is a character.
type dialect struct {
	comma byte
	// width is the number of columns, or 0 if that is not known yet.
	width int
}

// maxMend is how far a cell with stray quotes in it is followed.
const maxMend = 1 << 10

// split appends the cells of the row at src[i], and returns where the next row
// starts. If more says that src may go on, the row may be unfinished: then so is
// its last cell. A row that began earlier goes on inside a cell of some form.
func (d dialect) split(cells []cell, src []byte, i int, more bool, inside cellForm) (_ []cell, next int, finished bool) {
	for ; ; i, inside = i+1, noCell {
		// Most cells are bare, with nothing to trim, and have a separator after them.
		for inside == noCell && i < len(src) && src[i] > '"' {
			end := d.separator(src, i)
			if end == len(src) || src[end] == '\n' || end > i && src[end-1] <= ' ' {
				break
			}
			cells = append(cells, cell{start: i, end: end, form: bare})
			i = end + 1
		}
		start := i
		for inside == noCell && start < len(src) && src[start] == ' ' {
			start++
		}
		c, ok := cell{}, false
		if inside == quoted {
			c, i, ok = d.quotedCell(src, start, more, true)
		} else if inside == noCell && start < len(src) && src[start] == '"' {
			c, i, ok = d.quotedCell(src, start+1, more, false)
		}
		if !ok {
			i = d.separator(src, start)
			c = cell{start: start, end: i, form: bare}
			for c.end > start && (src[c.end-1] == '\r' || src[c.end-1] == ' ') && (i < len(src) || !more) {
				c.end--
			}
		}
		if cells = append(cells, c); i == len(src) {
			return cells, i, !more
		} else if src[i] == '\n' {
			return cells, i + 1, true
		}
	}
}

// separator returns the offset of the first separator or line end from i on, or len(src).
func (d dialect) separator(src []byte, i int) int {
	for commas := uint64(d.comma) * ones; i+8 <= len(src); i += 8 {
		w := binary.LittleEndian.Uint64(src[i:])
		if m := (((w ^ commas) - ones) | ((w ^ '\n'*ones) - ones)) &^ w & (0x80 * ones); m != 0 {
			return i + bits.TrailingZeros64(m)/8
		}
	}
	for i < len(src) && src[i] != d.comma && src[i] != '\n' {
		i++
	}
	return i
}

// nextQuote returns the offset of the first quote from i on, or len(src).
func nextQuote(src []byte, i int) int {
	for near := min(i+16, len(src)-8); i < near; i += 8 {
		w := binary.LittleEndian.Uint64(src[i:])
		if m := ((w ^ '"'*ones) - ones) &^ w & (0x80 * ones); m != 0 {
			return i + bits.TrailingZeros64(m)/8
		}
	}
	if n := bytes.IndexByte(src[i:], '"'); n >= 0 {
		return i + n
	}
	return len(src)
}

// quotedCell reads the cell whose content starts at i, and returns the offset
// of the separator after it, or false if its opening quote was a stray one. A
// cell that is partly out already cannot be taken back.
func (d dialect) quotedCell(src []byte, i int, more, resumed bool) (c cell, next int, ok bool) {
	c = cell{start: i, form: quoted}
	for ; ; i, c.escaped = i+2, true {
		if i = nextQuote(src, i); i == len(src) {
			c.end = len(src)
			return c, len(src), resumed || more && !d.rowFollows(src, c.start)
		}
		if i+1 == len(src) || src[i+1] != '"' {
			break
		}
	}
	if next, ok = d.endsCell(src, i+1); ok || resumed {
		c.end = i
		if !ok {
			next = i // the rest is read as one more cell
		}
		return c, next, true
	}
	if src[i-1] == '\\' { // Spark and MySQL escape as JSON does
		if end, _, s := scanString(src, c.start); s == complete {
			if next, ok = d.endsCell(src, end+1); ok {
				return cell{start: c.start, end: end}, next, true
			}
		}
	}
	// As in "Smith, "Bob" Jr.": it ends at the last quote before a separator.
	line := src[:lineEnd(src[:min(len(src), c.start+maxMend)], c.start)]
	for cut := d.separator(line, c.start); cut < i && i < len(line); i++ {
		if next, ok = d.endsCell(src, i+1); ok && line[i] == '"' {
			return cell{start: c.start, end: i}, next, true
		}
	}
	return c, 0, false
}

// endsCell reports whether only spaces lie between i and a separator, and returns that.
func (d dialect) endsCell(src []byte, i int) (next int, ok bool) {
	for i < len(src) && (src[i] == ' ' || src[i] == '\r') {
		i++
	}
	return i, i == len(src) || src[i] == d.comma || src[i] == '\n'
}

// rowFollows reports whether the line of a quote that has not closed, and the
// lines after it, look like rows. The quote is then taken for a stray one, which
// must not hide the cues of all the rows below, or hold up a pipe.
func (d dialect) rowFollows(src []byte, i int) bool {
	const enough = 8
	rows := 0
	for start := lineStart(src, i); start < len(src) && rows < enough; rows++ {
		end := lineEnd(src, start)
		if bytes.Count(src[start:end], []byte{d.comma}) < d.width-1 {
			return false
		}
		start = end
	}
	return d.width > 1 && rows > 1
}

// skim returns the end of the first row that ends after aim, or else of the
// last finished row, given that one starts at start. It goes from quote to quote.
func (d dialect) skim(src []byte, start, aim int, more bool) int {
	lastFrom, lastTo := start, start // the last stretch outside quotes that has a line end
	for i := start; i < len(src); {
		quote := nextQuote(src, i)
		if quote > aim {
			if n := bytes.IndexByte(src[max(i, aim):quote], '\n'); n >= 0 {
				return max(i, aim) + n + 1
			}
		}
		if i < quote && (src[i] == '\n' || quote-i > 1 && bytes.IndexByte(src[i:quote], '\n') >= 0) {
			lastFrom, lastTo = i, quote
		}
		if i = quote + 1; quote < len(src) && d.startsCell(src[start:quote]) {
			if _, next, ok := d.quotedCell(src, i, more, false); ok {
				i = next
			}
		}
	}
	if !more {
		return len(src)
	}
	return lastFrom + lineStart(src[lastFrom:], lastTo-lastFrom)
}

// startsCell reports whether a cell starts after rows, which ends outside quotes.
func (d dialect) startsCell(rows []byte) bool {
	n := len(rows)
	for n > 0 && rows[n-1] == ' ' {
		n--
	}
	if n > 0 && rows[n-1] == d.comma {
		return true
	}
	rows = bytes.TrimSuffix(rows[:n], []byte(bom))
	return len(rows) == 0 || rows[len(rows)-1] == '\n'
}

// unwrap leaves out what makes a spreadsheet keep a value as text: ="0123", '0123 or '0123'.
func (c cell) unwrap(src []byte) cell {
	quote := `"`
	if c.escaped {
		quote = `""`
	}
	value := src[c.start:c.end]
	for _, ends := range [...][2]string{{"=" + quote, quote}, {"'", "'"}, {"'", ""}} {
		if len(value) > len(ends[0])+len(ends[1]) && bytes.HasPrefix(value, []byte(ends[0])) && bytes.HasSuffix(value, []byte(ends[1])) {
			c.start, c.end = c.start+len(ends[0]), c.end-len(ends[1])
			break
		}
	}
	return c
}

// value returns the cell's value, in scratch if it has escapes.
func (c cell) value(src, scratch []byte) []byte {
	if c.escaped {
		return unescape(scratch[:0], src[c.start:c.end], place{cell: quoted})
	}
	return src[c.start:c.end]
}
