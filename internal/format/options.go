package format

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Format says how an input is read. The zero Format is Auto.
type Format string

// The formats.
const (
	// Auto goes by the name's suffix, then by content.
	Auto      Format = ""
	Text      Format = "text"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
	TSV       Format = "tsv"
)

// Parse returns the Format that a user calls name.
func Parse(name string) (Format, error) {
	switch f := Format(strings.ToLower(name)); f {
	case "auto":
		return Auto, nil
	case Auto, Text, JSON, JSONLines, CSV, TSV:
		return f, nil
	}
	return Auto, fmt.Errorf("unknown format %q: the formats are auto, text, json, jsonl, csv and tsv", name)
}

// bySuffix returns the Format that a file's name announces, or Auto.
func bySuffix(name string) Format {
	switch suffix(name) {
	case ".json":
		return JSON
	case ".jsonl", ".ndjson":
		return JSONLines
	case ".csv", ".psv":
		return CSV
	case ".tsv", ".tab":
		return TSV
	}
	return Auto
}

// suffix returns a name's suffix in lower case, past that of its compression.
func suffix(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
}

// Options say how to read an input.
type Options struct {
	Format Format
	// Only limits the search to these key paths or columns, and what lies under them.
	Only []string
	// Matched, if not nil, is told of each path in Only that the input turns out to have, on any goroutine.
	Matched func(path string)
	// Fields maps a key path or column to the type of its whole value, or to "keep".
	Fields map[string]string
	// NullNumbers writes null, and not a string, for a masked JSON number.
	NullNumbers bool
	// EveryKey makes a field of each repeat of a JSON key too, which is slower, so that each has a position.
	EveryKey bool
	// Steady says that the input is no live stream, so that no piece is Paused.
	// Regular files and readers in memory are known to be steady; a file behind
	// a decompressor or a buffer is not.
	Steady bool
	// Settled, if not nil, lets an incomplete line go out when the input stalls,
	// as far as Settled returns. The text before from is context.
	Settled func(text []byte, from int) int
}
