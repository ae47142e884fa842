package cmd

import (
	"errors"
	"fmt"
	"io"

	"github.com/piighost/piighost/internal/hint"
)

// The exit codes.
const (
	exitDone  = 0
	exitCheck = 1
	exitError = 2
)

// A failedCheck is an error with exit code 1: the work was done, and its answer is no.
type failedCheck struct{ error }

// report prints err with its hint and returns the exit code for it.
func report(stderr io.Writer, err error) int {
	if err == nil {
		return exitDone
	}
	say(stderr, "error", "%v", err)
	if h := hint.Of(err); h != "" {
		say(stderr, "hint", "%s", h)
	}
	if errors.As(err, new(failedCheck)) {
		return exitCheck
	}
	return exitError
}

// say prints one line of the given level: "error", "hint", "warning" or "note".
func say(stderr io.Writer, level, format string, args ...any) {
	_, _ = fmt.Fprintf(stderr, "piighost: %s: %s\n", level, fmt.Sprintf(format, args...))
}
