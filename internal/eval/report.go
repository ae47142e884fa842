package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String gives the share and what it is of.
func (s Share) String() string {
	if s.Total == 0 {
		return "-     of 0"
	}
	return fmt.Sprintf("%.3f of %d", s.Ratio(), s.Total)
}

// Lines sets out the score of the named file: in all, by type, and fault by fault.
func (s *Score) Lines(name string) []string {
	width := max(len(name), 2+len("DATE_OF_BIRTH"))
	line := func(name string, t *Tally) string {
		return fmt.Sprintf("%-*s  hidden %-15s precision %s", width, name, t.Hidden, t.Precision)
	}
	lines := []string{line(name, &s.Tally)}
	for _, t := range slices.Sorted(maps.Keys(s.Types)) {
		lines = append(lines, line("  "+string(t), s.Types[t]))
	}
	if len(s.Unscored) > 0 {
		lines = append(lines, "  not scored: "+s.unscored())
	}
	for _, f := range s.Faults {
		what := "false finding"
		if f.Leak {
			what = "leak"
		}
		lines = append(lines, fmt.Sprintf("%s:%d: %s: %s, bytes %d to %d", name, f.Line, what, f.Type, f.Start, f.End))
	}
	return lines
}

func (s *Score) unscored() string {
	var counts []string
	for _, t := range slices.Sorted(maps.Keys(s.Unscored)) {
		counts = append(counts, fmt.Sprintf("%d %s", s.Unscored[t], t))
	}
	return strings.Join(counts, ", ")
}
