package gate

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/piighost/piighost/locate"
)

type object = map[string]any

// A SARIF writes findings as a SARIF 2.1.0 log, as they come. Each type is one rule.
type SARIF struct {
	w       io.Writer
	version string
	types   map[locate.Type]bool
}

// NewSARIF returns a SARIF that writes to w. Its Close must be called.
func NewSARIF(w io.Writer, version string) *SARIF {
	return &SARIF{w, version, map[locate.Type]bool{}}
}

// next returns what comes before the next result.
func (s *SARIF) next() string {
	if len(s.types) > 0 {
		return ",\n"
	}
	return `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":[` + "\n"
}

// Add writes a finding in a file's text or in its name.
func (s *SARIF) Add(f locate.Finding, inName bool) error {
	uri := url.URL{Path: filepath.Clean(f.Path)}
	if filepath.IsAbs(f.Path) {
		uri.Scheme = "file"
	}
	message := fmt.Sprintf("%s found by the rule %s", f.Type, f.Rule)
	region := object{"startLine": f.Line, "startColumn": f.Column, "endLine": f.EndLine, "endColumn": f.EndColumn}
	if inName {
		message, region = message+", in the file's name", object{"startLine": 1}
	}
	lead := s.next()
	s.types[f.Type] = true
	return s.write(lead, object{
		"ruleId": f.Type, "level": "error", "message": object{"text": message},
		"locations": []object{{"physicalLocation": object{"artifactLocation": object{"uri": uri.String()}, "region": region}}},
	}, "")
}

// Close ends the log.
func (s *SARIF) Close() error {
	lead := "\n"
	if len(s.types) == 0 {
		lead = s.next()
	}
	rules := []object{}
	for _, t := range slices.Sorted(maps.Keys(s.types)) {
		rules = append(rules, object{"id": t, "shortDescription": object{"text": fmt.Sprintf("A value of type %s is not masked", t)}})
	}
	return s.write(lead+`],"tool":`, object{"driver": object{"name": "piighost", "version": s.version, "rules": rules}}, "}]}\n")
}

func (s *SARIF) write(before string, value object, after string) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintf(s.w, "%s%s%s", before, data, after)
	}
	return err
}
