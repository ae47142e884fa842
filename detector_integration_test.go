//go:build integration

package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPythonDetector(t *testing.T) {
	c := exec.Command("piighost", "redact", "--preset", "rules", "--config", "examples/detector.toml")
	c.Stdin = strings.NewReader("🎉 Dr. Quill drives AB-123-CD\n")
	if out, err := c.CombinedOutput(); string(out) != "🎉 Dr. <PERSON_1> drives <LICENCE_PLATE_1>\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
