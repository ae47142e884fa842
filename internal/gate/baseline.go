// Package gate holds what CI needs of locate: baselines of accepted findings, and SARIF.
package gate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/locate"
)

const baselineVersion = 1

// A Mark tells a finding from others without its value, and stays the same when lines move.
type Mark struct {
	// Path has the findings in it replaced by their types.
	Path string      `json:"path"`
	Type locate.Type `json:"type"`
	// Context is a hash of the text around the finding, in which all findings are masked.
	Context string `json:"context"`
}

// NewMark returns the Mark of a finding that has the given masked text on its line.
func NewMark(f locate.Finding, before, after []byte) Mark {
	sum := sha256.Sum256(slices.Concat(bytes.TrimLeft(before, " \t"), []byte{0}, bytes.TrimRight(after, " \t,")))
	return Mark{f.Path, f.Type, hex.EncodeToString(sum[:8])}
}

// Portable returns the mark with its path masked at the findings in it, and relative to the working folder.
func (m Mark) Portable(inPath []locate.Finding) Mark {
	for _, f := range slices.Backward(inPath) {
		m.Path = m.Path[:f.Start] + "<" + string(f.Type) + ">" + m.Path[f.End:]
	}
	if filepath.IsAbs(m.Path) {
		here, _ := os.Getwd()
		if rel, err := filepath.Rel(here, m.Path); err == nil {
			m.Path = rel
		}
	}
	m.Path = string([]rune(filepath.Clean(m.Path))) // as JSON spells a name that is not UTF-8
	return m
}

// A Baseline counts the accepted findings with each Mark.
type Baseline map[Mark]int

// Accepts reports whether one more finding with this mark is accepted.
func (b Baseline) Accepts(m Mark) bool {
	b[m]--
	return b[m] >= 0
}

type baselineFile struct {
	Version  int           `json:"version"`
	Findings []baselineRow `json:"findings"`
}

type baselineRow struct {
	Mark
	Count int `json:"count"`
}

// ReadBaseline reads a file that Write wrote.
func ReadBaseline(path string) (Baseline, error) {
	const advice = "write one with: piighost locate --write-baseline FILE PATH..."
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, hint.With(err, advice)
	}
	var file baselineFile
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); err != nil || file.Version != baselineVersion {
		return nil, hint.With(fmt.Errorf("%s is not a baseline of version %d", path, baselineVersion), advice)
	}
	b := Baseline{}
	for _, row := range file.Findings {
		b[row.Mark] += row.Count
	}
	return b, nil
}

// Write saves the baseline in a fixed order. It replaces no file but an earlier baseline.
func (b Baseline) Write(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := ReadBaseline(path); err != nil {
			return hint.With(errors.New(path+" exists and is not a baseline"), "name a new file")
		}
	}
	file := baselineFile{baselineVersion, []baselineRow{}}
	for _, m := range slices.SortedFunc(maps.Keys(b), func(x, y Mark) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Type, y.Type), cmp.Compare(x.Context, y.Context))
	}) {
		file.Findings = append(file.Findings, baselineRow{m, b[m]})
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(file); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
