package trace

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"time"
)

// A message is an OTLP message, which can be written in either encoding.
type message []field

type field struct {
	number uint64 // in Protocol Buffers
	name   string // in JSON
	value  any    // a string, int64, enum, id, time.Time, message or []message
}

type (
	enum uint64
	id   []byte
)

func attribute[T string | int64](key string, value T) message {
	v := field{1, "stringValue", value}
	if _, isInt := v.value.(int64); isInt {
		v.number, v.name = 3, "intValue"
	}
	return message{{1, "key", key}, {2, "value", message{v}}}
}

// proto returns the message in the wire format of Protocol Buffers.
func (m message) proto() (b []byte) {
	const varint, fixed64, delimited = 0, 1, 2
	for _, f := range m {
		tag := func(wireType uint64) []byte { return binary.AppendUvarint(b, f.number<<3|wireType) }
		put := func(data []byte) { b = append(binary.AppendUvarint(tag(delimited), uint64(len(data))), data...) }
		switch v := f.value.(type) {
		case int64:
			b = binary.AppendUvarint(tag(varint), uint64(v))
		case enum:
			b = binary.AppendUvarint(tag(varint), uint64(v))
		case time.Time:
			b = binary.LittleEndian.AppendUint64(tag(fixed64), uint64(v.UnixNano()))
		case string:
			put([]byte(v))
		case id:
			put(v)
		case message:
			put(v.proto())
		case []message:
			for _, item := range v {
				put(item.proto())
			}
		}
	}
	return b
}

// tree returns the message as OTLP's JSON has it: ids in hex, and 64-bit numbers as strings.
func (m message) tree() map[string]any {
	tree := map[string]any{}
	for _, f := range m {
		switch v := f.value.(type) {
		case int64:
			tree[f.name] = strconv.FormatInt(v, 10)
		case time.Time:
			tree[f.name] = strconv.FormatInt(v.UnixNano(), 10)
		case id:
			tree[f.name] = hex.EncodeToString(v)
		case message:
			tree[f.name] = v.tree()
		case []message:
			items := make([]any, len(v))
			for i, item := range v {
				items[i] = item.tree()
			}
			tree[f.name] = items
		default:
			tree[f.name] = v
		}
	}
	return tree
}
