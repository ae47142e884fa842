package format

import (
	"github.com/piighost/piighost/internal/cue"
)

// maxColumns is how many items of a JSON row are told apart.
const maxColumns = 1 << 10

// A heading is the cues of a table within JSON, whose rows are arrays. It comes
// from the first row, or from a list of columns beside the rows.
type heading struct {
	kinds []cue.Kind
	// doubtful says that an item does not read as a column's name.
	doubtful bool
}

// nextItem returns the node of the next item of the innermost array, which in a row is that of a column.
func (j *parser) nextItem() *node {
	f := &j.stack[len(j.stack)-1]
	if !f.row || f.node.column > 0 || f.index >= maxColumns {
		return j.itemOf(f.node)
	}
	for row := f.node; len(row.columns) <= int(f.index); {
		n := j.node(row.Path+"[]", row.kind)
		row.columns = append(row.columns, n)
		n.column = int32(len(row.columns))
	}
	return f.node.columns[f.index]
}

// noteName takes name for that of a column, as the current item of a list that may be a heading.
func (f *frame) noteName(name []byte) {
	if f.heading == nil {
		f.heading = new(heading)
	}
	h := f.heading
	if h.doubtful = h.doubtful || len(name) > 0 && (name[0] == '-' || isValue(name)); h.doubtful || f.index >= maxColumns {
		return
	}
	for len(h.kinds) <= int(f.index) {
		h.kinds = append(h.kinds, cue.None)
	}
	if !f.row || isLabel(name) {
		h.kinds[f.index] = columnCue(name)
	}
}

// handUp gives the heading of a frame that ends to its parent, if the rows may stand there.
func (j *parser) handUp(f, parent *frame) {
	h := f.heading
	switch {
	case !f.naming && f.node.role&schemaRole == 0, h.doubtful:
	case f.row && len(h.kinds) == 2 && h.kinds[0] != cue.None && !isCueWord(f.label): // a key and its value
	default:
		personal, cued := false, false
		for _, kind := range h.kinds {
			personal, cued = personal || kind.Personal(), cued || kind != cue.None
		}
		for i, kind := range h.kinds {
			if personal && kind == cue.Name {
				h.kinds[i] = cue.Person
			}
		}
		if !cued {
			return
		}
		if parent.heading, parent.naming = h, false; f.row {
			parent.fields = int32(len(j.p.Fields))
		}
	}
}

// cueRows gives the cells within a frame the cues of its heading.
func (j *parser) cueRows(f *frame) {
	if f.heading == nil || f.naming {
		return
	}
	kinds := f.heading.kinds
	for i := int(f.fields); i < len(j.p.Fields); i++ {
		cell := &j.p.Fields[i]
		if cell.Key == nil || cell.Key.column == 0 || int(cell.Key.column) > len(kinds) || cell.Cue.Secret() {
			continue
		}
		if kind := kinds[cell.Key.column-1]; kind != cue.None {
			cell.Cue = kind
		}
	}
}
