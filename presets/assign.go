package presets

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/hint"
)

// assign stores a decoded TOML or JSON value in dst, which stands at p.
func (c *Config) assign(dst reflect.Value, src any, p place) error {
	if src == nil && len(p) > 0 {
		if _, keyed := p[len(p)-1].(string); keyed && dst.Kind() != reflect.String {
			return nil // null in JSON leaves a key unset
		}
	}
	if n, ok := src.(int64); ok {
		src = float64(n)
	}
	if name, ok := src.(string); ok && dst.Type() == reflect.TypeFor[Label]() {
		src = map[string]any{"name": name}
	}
	table, isTable := src.(map[string]any)
	list, isList := src.([]any)
	number, isNumber := src.(float64)
	switch kind := dst.Kind(); {
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return c.assign(dst.Elem(), src, p)
	case kind == reflect.Struct && isTable:
		return c.assignStruct(dst, table, p)
	case kind == reflect.Map && isTable:
		dst.Set(reflect.MakeMap(dst.Type()))
		return c.assignMap(dst, table, p, "")
	case kind == reflect.Slice && isList:
		dst.Set(reflect.MakeSlice(dst.Type(), len(list), len(list)))
		for i, item := range list {
			if err := c.assign(dst.Index(i), item, p.to(i)); err != nil {
				return err
			}
		}
	case kind == reflect.Int && isNumber && number >= 0 && number <= math.MaxInt32 && number == math.Trunc(number):
		dst.SetInt(int64(number))
	case kind == reflect.Float64 && !(number >= 0 && number <= 1), reflect.TypeOf(src) != dst.Type():
		return c.at(fmt.Errorf("%s must be %s", p.name(), describe(dst.Type())), p...)
	default:
		dst.Set(reflect.ValueOf(src))
	}
	return nil
}

func (c *Config) assignStruct(dst reflect.Value, table map[string]any, p place) error {
	fields := keysOf(dst.Type())
	for _, key := range slices.Sorted(maps.Keys(table)) {
		field, ok := fields[key]
		if !ok {
			return c.at(unknownKey(key, fields, p), p.to(key)...)
		}
		if err := c.assign(dst.FieldByIndex(field.Index), table[key], p.to(key)); err != nil {
			return err
		}
	}
	for key, field := range fields {
		if _, needed := field.Tag.Lookup("need"); needed && table[key] == nil {
			return c.at(fmt.Errorf("%s needs a %s", p.name(), key), p...)
		}
	}
	return nil
}

func unknownKey(key string, valid map[string]reflect.StructField, p place) error {
	err := unknown("key", key, slices.Sorted(maps.Keys(valid)))
	if _, top := keysOf(reflect.TypeFor[Config]())[key]; top && len(p) > 0 {
		return hint.With(err, fmt.Sprintf("%s is a top-level key: move it above the first [table]", key))
	}
	return err
}

// assignMap joins nested keys with dots, since TOML reads an unquoted customer.note as a table.
func (c *Config) assignMap(dst reflect.Value, table map[string]any, p place, prefix string) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if inner, ok := table[key].(map[string]any); ok && len(p) < maxDepth {
			if err := c.assignMap(dst, inner, p.to(key), prefix+key+"."); err != nil {
				return err
			}
			continue
		}
		value := reflect.New(dst.Type().Elem()).Elem()
		if err := c.assign(value, table[key], p.to(key)); err != nil {
			return err
		}
		dst.SetMapIndex(reflect.ValueOf(prefix+key), value)
	}
	return nil
}

// keysOf returns a struct's fields by their keys.
func keysOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		if key := field.Tag.Get("key"); key != "" {
			fields[key] = field
		}
	}
	return fields
}

// name says what stands at a place, for a message.
func (p place) name() string {
	if len(p) == 0 {
		return "a config"
	}
	if _, item := p[len(p)-1].(int); item {
		return "each entry of " + p[:len(p)-1].name()
	}
	return fmt.Sprintf("%q", p[len(p)-1])
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number from 0 to 1"
	case reflect.Slice:
		if name := t.Elem().Name(); name != "string" && name != "Label" {
			return fmt.Sprintf("a list of tables, in TOML each under [[%s]]", strings.ToLower(name))
		}
		return `a list, such as ["one", "two"]`
	}
	return "a table"
}
