package format

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
)

// The tree of keys is a cache. These limits keep it small when keys are data, such as ids.
const (
	maxChildren = 512
	maxNodes    = 8 << 10
	maxName     = 128
	maxPath     = 512
)

// A node is one key path, with all that follows from it worked out once.
type node struct {
	Key
	kind cue.Kind
	role role
	skip bool // the policy leaves its values alone

	// literal is the key as JSON, up to its colon, if it needs no escape.
	literal string
	// first and next are the child and the sibling that came next the last time.
	first, next *node
	item        *node
	columns     []*node // of a row
	children    map[string]*node
	others      map[cue.Kind]*node // stand for the children past the limits

	// word says that the key looks like part of a schema. It is in a piece's
	// text once, as field, which holds while the parser's epoch is the same.
	word  bool
	epoch uint64
	field int32
}

// A tree holds the key paths seen so far.
type tree struct {
	policy  *policy
	root    *node
	nodes   int
	crowded bool // a limit was reached, so the next piece starts afresh
}

func (t *tree) node(path string, kind cue.Kind) *node {
	t.nodes++
	n := &node{Key: Key{Path: path[:min(len(path), maxPath)]}, kind: kind}
	n.skip = t.policy.judge(&n.Key)
	return n
}

// itemOf returns the node of an array's items.
func (t *tree) itemOf(array *node) *node {
	if array.item == nil {
		array.item = t.node(array.Path+"[]", array.kind)
		array.item.column = array.column
	}
	return array.item
}

// child returns the node of a key in an object.
func (t *tree) child(object *node, key []byte) *node {
	if n := object.children[string(key)]; n != nil {
		return n
	}
	kind, role := cue.Under(object.kind, key), roleOf(key)
	switch {
	case hasPlaceholder(key):
		kind = cue.Under(object.kind, nil)
	case kind == cue.None && isIndex(key), isTypeTag(key):
		kind = object.kind
	case kind == cue.None && bytes.HasSuffix(key, []byte("__c")):
		kind = columnCue(key)
	case kind == cue.Name && object.kind != cue.Name:
		role |= nameRole
	}
	full := len(object.children) >= maxChildren || t.nodes >= maxNodes
	if (full || len(key) > maxName) && role == 0 && !t.policy.names(key) {
		t.crowded = t.crowded || full
		return t.other(object, kind)
	}
	name := string(key)
	n := t.node(join(object.Path, name), kind)
	if n.role, n.word = role, isWord(key); special(key, 0) == len(key) {
		n.literal = `"` + name + `":`
	}
	if object.children == nil {
		object.children = map[string]*node{}
	}
	object.children[name] = n
	return n
}

func (t *tree) other(object *node, kind cue.Kind) *node {
	n := object.others[kind]
	if n == nil {
		if object.others == nil {
			object.others = map[cue.Kind]*node{}
		}
		n = t.node(join(object.Path, "*"), kind)
		object.others[kind] = n
	}
	return n
}

// forget drops the node's links, so that the nodes behind them can be collected.
func (n *node) forget() {
	n.first, n.next, n.item, n.columns, n.children, n.others = nil, nil, nil, nil, nil, nil
}

// isIndex reports whether key names a row, as in the columns that pandas writes: a number, an id, a date or an address.
func isIndex(key []byte) bool { return len(key) > 0 && key[len(key)-1]-'0' < 10 || isValue(key) }

// isTypeTag reports whether key only says what type its value has, as DynamoDB, Firestore, Avro and MongoDB write it.
func isTypeTag(key []byte) bool {
	switch string(key) {
	case "S", "N", "B", "SS", "NS", "L", "M", "string", "int", "long", "bytes", "array", "stringValue", "integerValue",
		"timestampValue", "arrayValue", "$date", "$numberInt", "$numberLong":
		return true
	}
	return false
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// isWord reports whether key is an identifier, such as user_id or createdAt, and not an address or a number.
func isWord(key []byte) bool {
	digits := 0
	for _, c := range key {
		if c-'0' < 10 {
			digits++
		} else if (c|0x20)-'a' >= 26 && c != '_' && c != '-' {
			return false
		}
	}
	return digits < min(3, len(key))
}
