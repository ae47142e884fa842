package presets

import (
	"errors"
	"fmt"
	"strings"

	"github.com/piighost/piighost/internal/hint"
)

// A placedError names the file and, unless it is 0, the line.
type placedError struct {
	file string
	line int
	err  error
}

func (e *placedError) Unwrap() error { return e.err }

func (e *placedError) Error() string {
	if e.line == 0 {
		return fmt.Sprintf("%s: %v", e.file, e.err)
	}
	return fmt.Sprintf("%s, line %d: %v", e.file, e.line, e.err)
}

// at gives an error the line of a place in c's file, unless it has a line already.
func (c *Config) at(err error, p ...any) error {
	if _, placed := errors.AsType[*placedError](err); err == nil || placed || c.file == nil {
		return err
	}
	return &placedError{c.file.name, c.file.line(p), err}
}

// unknown returns the error for a name that is not valid, with the nearest one that is.
func unknown(what, name string, valid []string) error {
	err := fmt.Errorf("unknown %s %.64q", what, name)
	all := fmt.Sprintf("the %ss are %s", what, strings.Join(valid, ", "))
	name = strings.ToLower(name[:min(len(name), 64)])
	nearest, least := "", len(name)/3+2
	for _, v := range valid {
		d := distance(name, strings.ToLower(v))
		if len(name) > 1 && (strings.HasPrefix(strings.ToLower(v), name) || strings.HasPrefix(name, strings.ToLower(v))) {
			d = min(d, 1+d/4)
		}
		if d < least {
			nearest, least = v, d
		}
	}
	if nearest == "" {
		return hint.With(err, all)
	}
	return hint.With(err, fmt.Sprintf("did you mean %q?", nearest))
}

// distance counts the insertions, deletions and changes that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
