package presets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A file is the text of a config.
type file struct {
	name, dir string // a preset has no dir
	data      []byte
	json      bool
}

// A place is the way to a value in a config: keys and indexes.
type place []any

func (p place) to(step any) place { return append(slices.Clip(p), step) }

// id is the same for a key with a dot in it and for the nested keys that it stands for.
func (p place) id() (id string) {
	for _, step := range p {
		id += fmt.Sprint(".", step)
	}
	return id
}

func (f *file) decode(c *Config) error {
	var tree any
	if f.json {
		if err := json.Unmarshal(f.data, &tree); err != nil {
			line := 1
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				line = lineAt(f.data, int(max(0, syntax.Offset-1)))
			}
			return &placedError{f.name, line, err}
		}
		if _, twice := f.jsonPlaces(); twice > 0 {
			return &placedError{f.name, lineAt(f.data, twice), errors.New("this key is already defined")}
		}
	} else if err := toml.Unmarshal(f.data, &tree); err != nil {
		line := 0
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return &placedError{f.name, line, errors.New(strings.TrimPrefix(err.Error(), "toml: "))}
	}
	return c.assign(reflect.ValueOf(c).Elem(), tree, nil)
}

// line returns the line of a place, or of the nearest one that holds it.
func (f *file) line(p place) int {
	var offsets map[string]int
	if f.json {
		offsets, _ = f.jsonPlaces()
	} else {
		offsets = f.tomlPlaces()
	}
	for ; len(p) > 0; p = p[:len(p)-1] {
		if offset, ok := offsets[p.id()]; ok {
			return lineAt(f.data, offset)
		}
	}
	return 0
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// maxDepth is as deep as a config's keys go.
const maxDepth = 8

// jsonPlaces returns the offset of each place in a valid file, and that of a key that is repeated.
func (f *file) jsonPlaces() (offsets map[string]int, twice int) {
	offsets = map[string]int{}
	d := json.NewDecoder(bytes.NewReader(f.data))
	var walk func(p place)
	walk = func(p place) {
		if len(p) > maxDepth {
			_ = d.Decode(new(json.RawMessage))
			return
		}
		open, _ := d.Token()
		if _, keyed := offsets[p.id()]; !keyed {
			offsets[p.id()] = int(d.InputOffset())
		}
		if open != json.Delim('{') && open != json.Delim('[') {
			return
		}
		for i := 0; d.More(); i++ {
			if open == json.Delim('[') {
				walk(p.to(i))
				continue
			}
			key, _ := d.Token()
			if _, seen := offsets[p.to(key).id()]; seen && twice == 0 {
				twice = int(d.InputOffset())
			}
			offsets[p.to(key).id()] = int(d.InputOffset())
			walk(p.to(key))
		}
		_, _ = d.Token()
	}
	walk(nil)
	return offsets, twice
}

// tomlPlaces returns the offset of each place in a valid file.
func (f *file) tomlPlaces() map[string]int {
	t := tomlWalk{map[string]int{}, map[string]int{}}
	var parser unstable.Parser
	var table place
	for parser.Reset(f.data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			t.value(t.key(table, node), node.Value())
		} else {
			table = t.key(nil, node)
		}
	}
	return t.offsets
}

type tomlWalk struct {
	offsets map[string]int
	tables  map[string]int // how many [[tables]] each place has had
}

func (t tomlWalk) note(p place, node *unstable.Node) {
	if _, seen := t.offsets[p.id()]; !seen && node.Raw.Length > 0 {
		t.offsets[p.id()] = int(node.Raw.Offset)
	}
}

// key follows the dotted key of a header or an assignment from p.
func (t tomlWalk) key(p place, node *unstable.Node) place {
	for keys := node.Key(); keys.Next() && len(p) <= maxDepth; {
		p = p.to(string(keys.Node().Data))
		t.note(p, keys.Node())
		if node.Kind == unstable.ArrayTable && keys.IsLast() {
			t.tables[p.id()]++
		}
		if n := t.tables[p.id()]; n > 0 {
			p = p.to(n - 1)
			t.note(p, keys.Node())
		}
	}
	return p
}

func (t tomlWalk) value(p place, node *unstable.Node) {
	t.note(p, node)
	for i, children := 0, node.Children(); len(p) <= maxDepth && children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			t.value(t.key(p, child), child.Value())
		} else {
			t.value(p.to(i), child)
		}
	}
}
