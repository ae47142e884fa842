package presets

import (
	"encoding/json"
	"reflect"
	"strings"
)

type object = map[string]any

// Schema returns the JSON Schema of a config file.
func Schema() ([]byte, error) {
	schema := schemaOf(reflect.TypeFor[Config]())
	schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	schema["title"] = "piighost config"
	return json.MarshalIndent(schema, "", "  ")
}

func schemaOf(t reflect.Type) object {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int:
		return object{"type": "integer", "minimum": 0}
	case reflect.Float64:
		return object{"type": "number", "minimum": 0, "maximum": 1}
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": schemaOf(t.Elem())}
	}
	properties := object{}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	for key, field := range keysOf(t) {
		property := schemaOf(field.Type)
		property["description"] = field.Tag.Get("doc")
		if enum := field.Tag.Get("enum"); enum != "" {
			property["enum"] = strings.Fields(enum)
		}
		if key == "kind" {
			property["enum"] = kindNames()
		}
		if _, needed := field.Tag.Lookup("need"); needed {
			schema["required"] = []string{key} // no table needs two
		}
		properties[key] = property
	}
	if t == reflect.TypeFor[Label]() {
		return object{"oneOf": []object{{"type": "string"}, schema}}
	}
	return schema
}
