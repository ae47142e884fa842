// Package rules is the lane that finds personal data and secrets by their
// shape, their checksum or the cue before them. It finds no name in running text.
//
// One sweep over bitmaps of the text (sweep.go) picks the few places worth a
// look, and ordinary functions confirm them. Lines that hold escapes are
// decoded and swept again (view.go). table.go lists the rules.
package rules

import (
	"context"
	"sync"

	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
)

// A Lane finds the built-in types by rule. It is safe for concurrent use.
type Lane struct {
	types locate.Types
	on    [ruleCount]bool
}

// New returns a lane that finds the given types.
func New(types locate.Types) *Lane {
	l := &Lane{types: types}
	for id := range table {
		l.on[id] = types[table[id].typ]
	}
	return l
}

// Find implements [locate.Lane]. It never fails.
func (l *Lane) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	cued := text.Fields
	if len(cued) == 0 {
		cued = text.Cells
	}
	s := l.search(text.Bytes, 0, cued)
	found = append(found, s.found...)
	s.release()
	return found, nil
}

// A search is the state of one pass over one text.
type search struct {
	*Lane
	text  []byte
	found []locate.Span
	// depth counts the decodings between the input and text.
	depth int
	// bareNames are values under a bare "name", and personal the places of the
	// keys that would make such a value a person's.
	bareNames []extent
	personal  []int
	read      progress
	// printable is where quoted-printable mail starts, or 0.
	printable int
	// disguised are the escapes that only the sweep can tell, such as a plus sign for a space.
	disguised []int

	planes planes
	marks  marks
	// breaks marks the ends of lines, and optional what sweepOptional visits.
	breaks, optional scan.Bits
	// dullTails remembers, from text to text, what ends no key. It changes no result.
	dullTails [1 << 11]uint64
	view      view
	// plain holds decoded base64, and key the key of a field.
	plain, key []byte
}

// progress says how far each reader of long things has come. A reader starts
// nothing before its mark, which keeps hostile input linear.
type progress struct {
	long, quad, colons, code, row, iban                                int
	token, marked, base64, privateKey, table, manifest, statement, url int
	// secret has a start too, since the readers of tables and commands run ahead of the sweep.
	secret extent
}

// An extent is the bytes of the text from start up to end.
type extent struct{ start, end int }

func (e extent) holds(i int) bool { return e.start <= i && i < e.end }

var searches = sync.Pool{New: func() any { return new(search) }}

// search looks through text. The caller reads found and then calls release.
func (l *Lane) search(text []byte, depth int, fields []locate.Field) *search {
	s := searches.Get().(*search)
	s.Lane, s.text, s.depth, s.read = l, text, depth, progress{}
	s.found, s.bareNames, s.personal = s.found[:0], s.bareNames[:0], s.personal[:0]
	s.sweep()
	s.innerManifest()
	s.settleBareNames()
	s.fields(fields)
	s.decoded()
	s.otherScriptSentences()
	return s
}

func (s *search) release() {
	s.Lane, s.text, s.printable, s.disguised = nil, nil, 0, s.disguised[:0]
	searches.Put(s)
}

// add reports a finding of a rule in the table. It returns true, so that a
// reader can end with it.
func (s *search) add(id ruleID, start, end int) bool {
	return s.addAs(id, table[id].name, start, end)
}

// addAs is add for a rule that stands for many formats, each with its own name.
func (s *search) addAs(id ruleID, name string, start, end int) bool {
	if r := &table[id]; s.on[id] && start < end {
		s.found = append(s.found, locate.Span{Start: start, End: end, Type: r.typ, Rule: name, Score: 1, Source: r.source})
	}
	return true
}
