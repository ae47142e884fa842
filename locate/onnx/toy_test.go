//go:build cgo

package onnx

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// message encodes pairs of a field number and an int, a string or a nested message.
func message(fields ...any) (out []byte) {
	for pair := range slices.Chunk(fields, 2) {
		number := protowire.Number(pair[0].(int))
		switch value := pair[1].(type) {
		case int:
			out = protowire.AppendVarint(protowire.AppendTag(out, number, protowire.VarintType), uint64(value))
		case string:
			out = protowire.AppendString(protowire.AppendTag(out, number, protowire.BytesType), value)
		case []byte:
			out = protowire.AppendBytes(protowire.AppendTag(out, number, protowire.BytesType), value)
		}
	}
	return out
}

// toy writes a real ONNX model that looks each token up in a table, and returns its folder.
// An entry is a word piece, its tag and that tag's probability. The model has 16 positions.
func toy(t *testing.T, input string, entries ...string) string {
	vocab, tags := map[string]int{}, []string{"O"}
	entries = append([]string{"[UNK] O 1", "[CLS] O 1", "[SEP] O 1"}, entries...)
	for id, entry := range entries {
		parts := strings.Fields(entry)
		if vocab[parts[0]] = id; !slices.Contains(tags, parts[1]) {
			tags = append(tags, parts[1])
		}
	}
	var table []byte
	for _, entry := range entries {
		parts := strings.Fields(entry)
		p, _ := strconv.ParseFloat(parts[2], 64)
		row := make([]float64, len(tags))
		row[0], row[slices.Index(tags, parts[1])] = 1-p, p
		for _, p := range row {
			table = binary.LittleEndian.AppendUint32(table, math.Float32bits(float32(math.Log(p+1e-9))))
		}
	}
	const float, integer = 1, 7
	value := func(name string, kind int) []byte { return message(1, name, 2, message(1, message(1, kind))) }
	graph := message(
		graphNode, message(1, "table", 1, input, 2, "logits", nodeOp, "Gather"),
		graphInitializer, message(1, len(entries), 1, len(tags), 2, float, tensorName, "table", 9, table),
		graphInput, value(input, integer), graphInput, value("attention_mask", integer),
		graphOutput, value("logits", float))

	labels := map[int]string{}
	for i, tag := range tags {
		labels[i] = tag
	}
	type object = map[string]any
	config, _ := json.Marshal(object{"id2label": labels, "max_position_embeddings": 16})
	tokenizer, _ := json.Marshal(object{
		"normalizer":     object{"type": "BertNormalizer", "lowercase": true, "clean_text": true},
		"pre_tokenizer":  object{"type": "BertPreTokenizer"},
		"post_processor": object{"type": "BertProcessing", "cls": []any{"[CLS]", 1}, "sep": []any{"[SEP]", 2}},
		"model":          object{"vocab": vocab, "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
	})
	dir := t.TempDir()
	write(t, dir, "model.onnx", message(1, 8, 8, message(2, 17), modelGraph, graph))
	write(t, dir, "config.json", config)
	write(t, dir, "tokenizer.json", tokenizer)
	return dir
}

func write(t *testing.T, dir, name string, data []byte) {
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
		t.Fatal(err)
	}
}
