package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Each line of testdata/cases.jsonl is an input, what must be gone from its
// redaction and what must be kept. A ∙ in it keeps scanners off the fake secrets.
func TestCases(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(data), "∙", "")) {
		var c struct {
			ID, Input  string
			Hide, Keep []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			redact := exec.Command("piighost", "redact")
			redact.Stdin = strings.NewReader(c.Input)
			output, err := redact.Output()
			if err != nil {
				t.Fatal(err)
			}
			got := string(output)
			for _, hidden := range c.Hide {
				if strings.Contains(got, hidden) {
					t.Errorf("%q leaks %q", got, hidden)
				}
			}
			for _, kept := range c.Keep {
				if !strings.Contains(got, kept) {
					t.Errorf("%q loses %q", got, kept)
				}
			}
			if len(c.Hide) == 0 && got != c.Input || isJSONLines(c.Input) && !isJSONLines(got) {
				t.Errorf("%q is damaged", got)
			}
		})
	}
}

func isJSONLines(text string) bool {
	for line := range strings.Lines(text) {
		if !json.Valid([]byte(line)) {
			return false
		}
	}
	return true
}
