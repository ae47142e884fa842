package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxNodes bounds the parts of one document's structure, and so the memory that it takes.
const maxNodes = 1 << 20

var (
	errNotJSON  = errors.New("is not one JSON object in UTF-8 with distinct keys")
	errTooDense = errors.New("has more than a million parts")
)

// A node is a JSON value and its place in a document.
type node struct {
	// key is the member's name. The items of an array have the array's.
	key string
	raw jsontext.Value
	// start is the value's offset, and keyStart that of its name if it has one of its own.
	start, keyStart int
	// kids is nil for what parse did not open.
	kids []node
}

// parse reads a JSON object, and opens the objects and arrays whose keys are in
// open, and all under those in whole. It refuses repeated keys, which the upstream might read otherwise.
func parse(doc []byte, open, whole set) (*node, error) {
	p := parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(doc)), doc: doc, open: open, whole: whole}
	root := new(node)
	if p.PeekKind() != '{' {
		return nil, errNotJSON
	}
	if err := p.read(root, true, false); errors.Is(err, errTooDense) {
		return nil, err
	} else if _, end := p.ReadToken(); err != nil || end != io.EOF {
		return nil, errNotJSON // the decoder's own errors quote the text
	}
	return root, nil
}

type parser struct {
	*jsontext.Decoder
	doc         []byte
	open, whole set
	nodes       int
}

func (p *parser) read(n *node, open, whole bool) error {
	if p.nodes++; p.nodes > maxNodes {
		return errTooDense
	}
	kind := p.PeekKind()
	if !open || kind != '{' && kind != '[' {
		raw, err := p.ReadValue()
		n.start = p.offset() - len(raw)
		n.raw = p.doc[n.start:p.offset()]
		return err
	}
	if _, err := p.ReadToken(); err != nil {
		return err
	}
	n.start = p.offset() - 1
	for next := p.PeekKind(); next != '}' && next != ']'; next = p.PeekKind() {
		n.kids = append(n.kids, node{key: n.key})
		kid := &n.kids[len(n.kids)-1]
		if kind == '{' {
			if err := p.read(kid, false, false); err != nil {
				return err
			}
			kid.key, kid.keyStart = string(kid.text()), kid.start
		}
		whole := whole || p.whole[kid.key]
		if err := p.read(kid, whole || kind == '[' || p.open[kid.key], whole); err != nil {
			return err
		}
	}
	_, err := p.ReadToken()
	n.raw = p.doc[n.start:p.offset()]
	return err
}

func (p *parser) offset() int { return int(p.InputOffset()) }

func (n *node) kind() jsontext.Kind { return n.raw.Kind() }
func (n *node) end() int            { return n.start + len(n.raw) }

// get returns an object's member, or an empty node.
func (n *node) get(key string) *node {
	if n.kind() == '{' {
		for i := range n.kids {
			if n.kids[i].key == key {
				return &n.kids[i]
			}
		}
	}
	return new(node)
}

// given reports whether the node is there and says something.
func (n *node) given() bool {
	return len(n.raw) > 0 && n.kind() != 'n' && n.kind() != 'f' && string(n.raw) != `""`
}

// text returns a string's contents, which the caller must not change, and nil for any other value.
func (n *node) text() []byte {
	if n.kind() != '"' {
		return nil
	}
	if bytes.IndexByte(n.raw, '\\') < 0 {
		return n.raw[1 : len(n.raw)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(n.raw)), n.raw) // parse has checked it
	return text
}

// str returns the string under key, or "".
func (n *node) str(key string) string { return string(n.get(key).text()) }

// quote returns text as a JSON string.
func quote[T string | []byte](text T) []byte {
	raw, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+len(text)/8+2), text) // what isn't UTF-8 becomes U+FFFD
	return raw
}

// An edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	with       []byte
}

func (n *node) replace(with []byte) edit { return edit{n.start, n.end(), with} }

// splice returns doc with the edits made and every other byte as it was.
func splice(doc []byte, edits []edit) []byte {
	if len(edits) == 0 {
		return doc
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	parts, at := make([][]byte, 0, 2*len(edits)+1), 0
	for _, e := range edits {
		parts, at = append(parts, doc[at:e.start], e.with), e.end
	}
	return bytes.Join(append(parts, doc[at:]), nil)
}

// A set is a set of keys or type names.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}
