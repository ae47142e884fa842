package batch

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/locate"
)

// namesInput returns names as one input, so that they are searched like any
// text. A NUL ends each, and another stands before its suffix, which would
// otherwise pass for part of the address in ada@example.com.json.
func namesInput(names []string) *locate.Input {
	var text bytes.Buffer
	for _, name := range names {
		stem, suffix := splitSuffix(name)
		fmt.Fprintf(&text, "/%s\x00%s\x00", stem, suffix)
	}
	return &locate.Input{Name: "file names", Reader: &text, Options: locate.Options{Format: format.Text}, FileNames: true}
}

// splitNames undoes namesInput on its redacted text.
func splitNames(text []byte) (names []string) {
	parts := strings.Split(string(text), "\x00")
	for pair := range slices.Chunk(parts[:len(parts)-1], 2) {
		names = append(names, strings.TrimPrefix(strings.Join(pair, ""), "/"))
	}
	return names
}

var suffixes = strings.Fields(`.bak .conf .csv .eml .env .gz .htm .html .ini .json .jsonl .log .mbox .md .ndjson
	.out .sql .tab .toml .tsv .txt .vcf .xml .yaml .yml .zst .zstd`)

// splitSuffix cuts off the endings that tell a file's format.
func splitSuffix(name string) (stem, suffix string) {
	for stem = name; slices.Contains(suffixes, strings.ToLower(path.Ext(stem))); {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem, name[len(stem):]
}

// places returns where the folders, and then the files, go in an output tree.
func (s *Set) places() []string {
	names := make([]string, 0, len(s.folders)+len(s.Files))
	for _, f := range slices.Concat(s.folders, s.Files) {
		names = append(names, f.rel)
	}
	return names
}

// takenByFolders returns the names that no file can have, given the new names of all places.
func takenByFolders(names []string, folders int) map[string]int {
	taken := make(map[string]int, len(names))
	for _, name := range names[:folders] {
		taken[name] = 1
	}
	return taken
}

// unique returns name, with a number added if it is taken already, as happens in a style with no numbers of its own.
func unique(name string, taken map[string]int) string {
	for taken[name] > 0 {
		taken[name]++
		stem, suffix := splitSuffix(name)
		name = fmt.Sprintf("%s~%d%s", stem, taken[name], suffix)
	}
	taken[name] = 1
	return name
}
