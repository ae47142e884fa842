package format

import (
	"bytes"
	"slices"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/token"
)

// A role is what a key or a column has to do with its siblings.
type role uint8

const (
	// nameRole is a bare "name", which is a person's if a sibling is personal.
	nameRole role = 1 << iota
	// labelRole holds the cue of a sibling with valueRole: {"name": "DB_PASSWORD", "value": "x"}.
	labelRole
	// typeRole may hold that cue too, or say that the object is a Kubernetes Secret.
	typeRole
	valueRole
	// dataRole is the content of a Kubernetes Secret.
	dataRole
	// detailRole is an object that says more about its parent, and not about someone else.
	detailRole
	// columnsRole is a list of the columns of rows that are arrays, and schemaRole an object around such a list.
	columnsRole
	schemaRole
)

// maxLabel is the length of the longest value that is taken for a cue.
const maxLabel = 80

func roleOf(key []byte) role {
	var word [20]byte
	n := 0
	for _, c := range key {
		if n == len(word) {
			return 0
		} else if c != '_' && c != '-' && c != ' ' {
			word[n] = c | 0x20
			n++
		}
	}
	switch string(word[:n]) {
	case "name", "key", "field", "fieldname", "label", "attribute", "property", "question", "setting", "variable",
		"parameter", "parameterkey", "parametername", "optionname", "metakey":
		return labelRole
	case "header":
		return labelRole | columnsRole
	case "kind", "type", "system":
		return typeRole
	case "value", "val", "values", "default", "defaultvalue", "answer", "parametervalue", "optionvalue", "metavalue",
		"fieldvalue", "wert", "valeur", "valor", "valore", "waarde":
		return valueRole
	case "data", "stringdata":
		return dataRole
	case "address", "contact", "contactinfo", "contactdetails", "profile", "personal", "personalinfo", "details":
		return detailRole
	case "columns", "cols", "columnnames", "colnames", "headers", "fields", "fieldnames", "rowtype":
		return columnsRole
	case "schema", "manifest", "metadata", "resultsetmetadata", "meta":
		return schemaRole | columnsRole
	}
	return 0
}

// A frame is an open object or array.
type frame struct {
	node  *node
	array bool
	// row says that it is an array within an array, and naming that its items may be the names of columns.
	row, naming bool
	// index is an array's current item, and fields the first field that heading covers.
	index, fields int32
	heading       *heading
	// last is an object's latest key.
	last *node
	// label and kind are an object's values with labelRole and typeRole. In an array, label is the item before.
	label, kind []byte
	items       int
	personal    bool
	secret      bool
	claims      int // how many claims the frames around it have
}

// A claim is the fields under a key whose cue depends on the key's siblings.
type claim struct {
	role     role
	from, to int // to is -1 while more may follow
}

// enter notes that the object's next value is that of key.
func (j *parser) enter(f *frame, key *node) {
	if n := len(j.claims); n > f.claims && j.claims[n-1].to < 0 {
		j.claims[n-1].to = len(j.p.Fields)
	}
	if key.role&(nameRole|valueRole|dataRole) != 0 {
		j.claims = append(j.claims, claim{key.role, len(j.p.Fields), -1})
	}
	f.last, f.personal = key, f.personal || key.kind.Personal()
}

// hear tells the innermost frame of a string or number in it, and returns the value's cue.
func (j *parser) hear(at *node, value []byte) cue.Kind {
	if len(j.stack) == j.base {
		return at.kind
	}
	f, kind := &j.stack[len(j.stack)-1], at.kind
	switch {
	case f.array:
		pair := f.items == 1 && len(j.stack) > 1 && j.stack[len(j.stack)-2].array
		if kind == cue.None && (pair || announces(f.label)) {
			kind = cueOf(f.label, value)
		}
		if f.naming {
			f.noteName(value)
		}
		f.label = value
		f.items++
	case at.role&labelRole != 0:
		f.label = value
	case at.role&typeRole != 0:
		f.kind = value
		f.secret = f.secret || string(value) == "Secret" || string(value) == "Opaque"
	}
	return kind
}

// announces reports whether a value is written like the cue of the next: "Password:" or "--token".
func announces(value []byte) bool {
	return len(value) > 2 && (value[0] == '-' || labelEnds[value[len(value)-1]]) && isPrompt(value)
}

var labelEnds = [256]bool{':': true, '=': true, ' ': true}

func isPrompt(value []byte) bool {
	option := value[0] == '-' && (value[1] == '-' || value[1] >= 'A') && !bytes.ContainsAny(value, "= ")
	value = bytes.TrimSuffix(value, []byte{' '})
	return len(value) <= maxLabel && (option || value[len(value)-1] == ':' || value[len(value)-1] == '=')
}

// cueOf returns what label announces, unless the value is an option or, as in a list of columns, a label too.
func cueOf(label, value []byte) cue.Kind {
	if len(label) == 0 || len(label) > maxLabel || hasPlaceholder(label) || bytes.HasPrefix(value, []byte("--")) {
		return cue.None
	}
	kind := cue.OfKey(label)
	if kind != cue.None && !announces(label) && isCueWord(value) {
		return cue.None
	}
	return kind
}

// hasPlaceholder reports whether text holds a placeholder in brackets. One
// such as <EMAIL_1> reads as a cue, but stands for a value that was none.
func hasPlaceholder(text []byte) bool {
	if bytes.IndexByte(text, '<') < 0 && bytes.IndexByte(text, '[') < 0 {
		return false
	}
	return slices.ContainsFunc(token.Find(nil, text, func(string) bool { return true }), func(m token.Match) bool {
		return m.Strict || text[m.Start] == '['
	})
}

// isCueWord reports whether text is a cue and no more, unlike "mypassword1".
func isCueWord(text []byte) bool {
	if len(text) == 0 || len(text) > maxLabel || text[len(text)-1]-'0' < 10 {
		return false
	}
	m := cue.Ending(text)
	return m.Kind != cue.None && m.Start == 0 && !hasPlaceholder(text)
}

// settle gives the claims of an object the cues that its keys and values call for.
func (j *parser) settle(f *frame, claims []claim) {
	for _, c := range claims {
		if c.to < 0 {
			c.to = len(j.p.Fields)
		}
		was, kind := cue.None, cue.None
		switch {
		case c.role&nameRole != 0 && f.personal:
			was, kind = cue.Name, cue.Person
		case c.role&dataRole != 0 && f.secret:
			kind = cue.Password
		case c.role&valueRole != 0:
			if kind = cueOf(f.label, nil); kind == cue.None {
				kind = cueOf(f.kind, nil)
			}
		}
		for i := c.from; i < c.to && kind != cue.None; i++ {
			if field := &j.p.Fields[i]; field.Key != nil && (field.Cue == was || c.role&dataRole != 0) {
				field.Cue = kind
			}
		}
	}
}

// carryOver settles what it can of the open frames, at the end of a piece, and makes them ready for the next.
func (j *parser) carryOver() {
	end := len(j.claims)
	for i := len(j.stack) - 1; i >= 0; i-- {
		f := &j.stack[i]
		j.settle(f, j.claims[f.claims:end])
		j.cueRows(f)
		f.fields = 0
		f.label, f.kind = bytes.Clone(f.label[:min(len(f.label), maxLabel+1)]), bytes.Clone(f.kind[:min(len(f.kind), maxLabel+1)])
		end = f.claims
	}
	open := j.claims[:0]
	for i := range j.stack {
		f := &j.stack[i]
		if f.claims = len(open); f.last != nil && f.last.role&(nameRole|valueRole|dataRole) != 0 {
			open = append(open, claim{f.last.role, 0, -1})
		}
	}
	j.claims = open
}

// unsettled reports whether a recent field still waits for its siblings, which makes this a bad place for a cut.
func (j *parser) unsettled() bool {
	return len(j.claims) > 0 && j.claims[len(j.claims)-1].from > len(j.p.Fields)/4
}
