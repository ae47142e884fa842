package cmd

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/piighost/piighost/locate"
)

func TestAFindingFitsTheTerminal(t *testing.T) {
	for n := range 100 {
		for _, letter := range []string{"a", "語", "\x1b"} {
			r := row{Finding: locate.Finding{Path: "-", Type: locate.Email}, before: []byte(strings.Repeat(letter, n) + " ")}
			r.after = []byte(strings.Repeat(letter, 7*n%50))
			if line := (&view{width: 80}).show(&r); ansi.StringWidth(line) > 80 || !strings.Contains(line, " <EMAIL>") || strings.Contains(line, "\x1b") {
				t.Errorf("%q", line)
			}
		}
	}
}
