package format

import (
	"bytes"
	"strconv"

	"github.com/piighost/piighost/internal/cue"
)

// A table is what the head of a CSV input says about all its rows. It does not change once it is made.
type table struct {
	dialect
	// header is the offset of the first row, after any title. It holds the columns' names if named is set.
	header int
	named  bool
	// section says that the header is not the first, and so has no offset.
	section bool
	// columns has one more than width, which stands for all cells past the last column.
	columns []column
	// In a sheet of settings, the cell in the column labels is the cue of that in values. Otherwise values is -1.
	labels, values int
	// across says that the table lies on its side: the first cell of each row is the cue of the others.
	across bool
	// loose says that nothing but its look makes the input a table, and no column has a cue.
	loose bool
	// spaced says that a space follows each separator.
	spaced bool
}

type column struct {
	Key
	kind cue.Kind
	// doubt is the cue of the header's own cell, in case that is a value.
	doubt cue.Kind
	skip  bool
}

func (t *table) column(i int) *column { return &t.columns[min(i, t.width)] }

// name makes the columns. Without names they are numbered from 1.
func (t *table) name(names [][]byte, policy *policy) {
	t.columns, t.labels, t.values = make([]column, t.width+1), -1, -1
	personal := false
	for i := range t.columns {
		col := &t.columns[i]
		if col.Path = strconv.Itoa(i + 1); i < len(names) && len(names[i]) > 0 {
			col.Path, col.kind = string(names[i]), columnCue(names[i])
			if role := roleOf(names[i]); role == valueRole {
				t.values = i
			} else if role == labelRole || role == typeRole && t.labels < 0 {
				t.labels = i
			}
		}
		col.skip = policy.judge(&col.Key)
		personal = personal || col.kind.Personal()
		t.loose = t.loose && col.kind == cue.None
	}
	for i := range t.columns {
		if personal && t.columns[i].kind == cue.Name {
			t.columns[i].kind = cue.Person
		}
	}
	if t.width == 2 {
		t.labels, t.values = 0, 1
	} else if t.labels < 0 {
		t.values = -1
	}
}

func columnCue(name []byte) cue.Kind {
	if len(name) > 4*maxLabel || hasPlaceholder(name) {
		return cue.None
	}
	kind := cue.OfKey(name)
	// A join in pandas or R, Salesforce and a typed header, as in "ssn:string", add to a name.
	for _, mark := range [...]string{"_x", "_y", ".x", ".y", "__c"} {
		if kind == cue.None && bytes.HasSuffix(name, []byte(mark)) {
			kind = cue.OfKey(name[:len(name)-len(mark)])
		}
	}
	if stem, typ, ok := bytes.Cut(name, []byte{':'}); ok && kind == cue.None && isTypeTag(typ) {
		return cue.OfKey(stem)
	}
	return kind
}

// isHeader reports whether a row repeats the header, as in files that were joined.
func (t *table) isHeader(src []byte, cells []cell) bool {
	for i, c := range cells {
		if c.start < c.end && string(bytes.TrimPrefix(src[c.start:c.end], []byte(bom))) != t.column(i).Path {
			return false
		}
	}
	return len(cells) > 1 && t.named
}

// shifted returns the column and the cue of cell i in a row that has extra
// cells. An unquoted separator may have pushed it to the right, so it takes the
// more careful of the two readings.
func (t *table) shifted(i, extra int) (*column, cue.Kind) {
	col, other := t.column(i), t.column(max(0, i-extra))
	kind := col.kind
	if kind == cue.None || other.kind.Secret() && !kind.Secret() {
		kind = other.kind
	}
	if col.skip || col.Keep && !other.skip || col.Mask == "" && other.Mask != "" {
		col = other
	}
	return col, kind
}

// isText reports whether a row is better read as plain text: a comment, a
// sentence, or a line that has nothing to gain from the columns. It stands
// apart if the line above is empty or text.
func (t *table) isText(src []byte, cells []cell, apart bool) bool {
	first := cells[0]
	full := len(cells) == t.width && t.width > 1
	if full && (t.spaced || src[cells[1].start-1] != ' ') || first.start == first.end {
		return false
	}
	spaced := !t.spaced
	for i, c := range cells {
		if c.form != bare {
			return false
		}
		spaced = spaced && (i == 0 || src[c.start-1] == ' ')
	}
	line := src[first.start:cells[len(cells)-1].end]
	if col := t.column(0); len(cells) == 1 {
		return col.kind == cue.None && col.Mask == "" && !col.skip && !col.Keep || t.width > 1 && !isLabel(line) && bytes.IndexByte(line, ' ') >= 0
	}
	if spaces := bytes.Count(line, []byte{' '}); full {
		// It may be a row that was typed in, so it takes more to give up its cues.
		return bytes.Contains(line, []byte(": ")) && (spaced || len(cells) > 2 && spaces > len(cells)) || spaced && apart && spaces > len(cells)+1
	}
	return t.loose || spaced && bytes.Count(line, []byte{' '}) > 2*len(cells) || bytes.HasPrefix(line, []byte(`{"`))
}
