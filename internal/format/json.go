package format

import (
	"errors"
	"sync"

	"github.com/piighost/piighost/internal/hint"
)

const (
	maxNesting = 1000
	// maxStrings is how deep JSON within JSON strings is decoded. Below that it is text.
	maxStrings = 16
)

// ErrNesting is the error for JSON that is nested too deeply.
var ErrNesting = hint.With(errors.New("JSON is nested more than 1,000 levels deep"), "--format text scans it as plain text")

// A status says why parsing stopped.
type status uint8

const (
	complete  status = iota // a value has ended
	short                   // the text ends before the next token does
	malformed               // the next token is wrong
	tooDeep
)

// An expectation is what may come next.
type expectation uint8

const (
	wantValue expectation = iota
	wantItem              // or the end of an empty array
	wantKey
	wantMember // or the end of an empty object
	wantColon
	wantComma // or the end of the array or object
)

// A parser turns JSON into the fields of a piece. It can stop between any two tokens and go on in the next piece.
type parser struct {
	tree
	p      *Piece
	epoch  uint64
	record int32
	stack  []frame
	claims []claim
	level
	inner [maxStrings + 1][]byte // for each depth, the value of a string or cell that holds JSON
	name  []byte                 // a key that had escapes
	cells []cell
}

// A level is the state that JSON within a string has of its own.
type level struct {
	expect expectation
	at     *node // the next value's
	in     place // how the text being parsed is written
	base   int   // frames that belong to outer levels
	more   bool  // the text may go on
	// The parser returns after a value that ends at stop or later, or within pause frames or fewer.
	stop, pause int
	// With atArray it also returns after an array opens.
	atArray bool
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(p *Piece) *parser {
	j := parsers.Get().(*parser)
	if j.root == nil || j.policy != p.policy {
		j.tree = tree{policy: p.policy}
		j.root = j.node("", 0)
	}
	j.level, j.record = level{}, 0
	j.begin(p)
	return j
}

// begin directs the fields to p.
func (j *parser) begin(p *Piece) {
	j.p = p
	j.epoch++
	if j.crowded || j.nodes >= maxNodes/2 {
		j.nodes, j.crowded = 0, false
		j.root.forget()
		for _, f := range j.stack {
			if f.node.forget(); f.last != nil {
				f.last.forget()
			}
		}
	}
}

func (j *parser) release() {
	j.p, j.stack, j.claims = nil, j.stack[:0], j.claims[:0]
	parsers.Put(j)
}

// A mark is a point to go back to when what looked like JSON is not.
type mark struct{ fields, text, echoes, records, stack, claims int }

func (j *parser) mark() mark {
	return mark{len(j.p.Fields), len(j.p.text), len(j.p.echoes), len(j.p.records), len(j.stack), len(j.claims)}
}

func (j *parser) undo(m mark) {
	p := j.p
	p.Fields, p.text, p.echoes, p.records = p.Fields[:m.fields], p.text[:m.text], p.echoes[:m.echoes], p.records[:m.records]
	j.stack, j.claims = j.stack[:m.stack], j.claims[:m.claims]
	j.epoch++
}

func skipSpace(src []byte, i int) int {
	for i < len(src) && src[i] <= ' ' && (src[i] == ' ' || src[i] == '\n' || src[i] == '\r' || src[i] == '\t') {
		i++
	}
	return i
}

func opens(c byte) bool  { return c == '{' || c == '[' }
func closes(c byte) bool { return c == '}' || c == ']' }

// whole parses src from i to its end as values at a node, in a place. If that fails, it leaves no fields.
func (j *parser) whole(src []byte, i int, at *node, in place) status {
	outer, m := j.level, j.mark()
	var s status
	for s == complete && i < len(src) {
		j.level = level{at: at, in: in, base: m.stack, pause: m.stack, stop: len(src) + 1}
		i, s = j.parse(src, i)
		if i = skipSpace(src, i); s == complete && i < len(src) && !opens(src[i]) {
			s = malformed
		}
	}
	if j.level = outer; s != complete {
		j.undo(m)
	}
	return s
}

// parse goes on from src[i], and returns where and why it stopped.
func (j *parser) parse(src []byte, i int) (int, status) {
	for {
		if i = skipSpace(src, i); i == len(src) {
			return i, short
		}
		var s status
		next := i + 1
		switch c := src[i]; {
		case j.expect == wantComma && c == ',':
			j.member()
			i = next
			continue
		case (j.expect == wantKey || j.expect == wantMember) && c == '"':
			if next, s = j.key(src, i); s != complete {
				return i, s
			}
			i = next
			continue
		case j.expect == wantColon && c == ':':
			j.expect, i = wantValue, next
			continue
		case closes(c) && (j.expect == wantComma || j.expect == wantItem || j.expect == wantMember):
			s = j.pop(c == ']')
		case j.expect > wantItem:
			s = malformed
		case c == '"':
			next, s = j.string(src, next)
		case opens(c):
			if len(j.stack) >= maxNesting {
				return i, tooDeep
			}
			if j.push(c == '['); c == '[' && j.atArray {
				return next, complete
			}
			i = next
			continue
		default:
			next, s = j.literal(src, i)
		}
		if s != complete {
			return i, s
		}
		if j.expect, i = wantComma, next; len(j.stack) <= j.pause || i >= j.stop {
			return i, complete
		}
		if i < len(src) && src[i] == ',' {
			j.member()
			i++
		}
	}
}

func (j *parser) push(array bool) {
	n := len(j.stack)
	j.stack = append(j.stack, frame{node: j.at, array: array, claims: len(j.claims), fields: int32(len(j.p.Fields))})
	if j.expect = wantMember; array {
		f := &j.stack[n]
		f.row = n > j.base && j.stack[n-1].array
		f.naming = f.row && j.stack[n-1].index == 0 || j.at.role&columnsRole != 0
		j.expect, j.at = wantItem, j.nextItem()
	}
}

// member gets ready for what follows a comma.
func (j *parser) member() {
	if f := &j.stack[len(j.stack)-1]; f.array {
		f.index++
		j.expect, j.at = wantValue, j.nextItem()
	} else {
		j.expect = wantKey
	}
}

func (j *parser) pop(array bool) status {
	n := len(j.stack) - 1
	f := &j.stack[n]
	if f.array != array {
		return malformed
	}
	if len(j.claims) > f.claims {
		j.settle(f, j.claims[f.claims:])
	}
	if j.cueRows(f); n > 0 {
		parent := &j.stack[n-1]
		parent.personal = parent.personal || f.personal && f.node.role&detailRole != 0
		if parent.naming && !array && f.label != nil {
			parent.noteName(f.label)
		} else if f.heading != nil {
			j.handUp(f, parent)
		}
	}
	j.stack, j.claims = j.stack[:n], j.claims[:f.claims]
	return complete
}
