package cmd

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault"
)

// The exit codes.
const (
	exitDone  = 0
	exitCheck = 1
	exitError = 2
	exitKey   = 3
)

// A failedCheck is an error with exit code 1: the work was done, and its answer is no.
type failedCheck struct{ error }

// An exitStatus ends the program with that code and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func closedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// report prints err with its hint and returns the exit code for it.
func report(stderr io.Writer, err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if stop, ok := errors.AsType[interrupted](err); ok {
		return 128 + int(stop.signal)
	}
	if err == nil || closedPipe(err) {
		return exitDone
	}
	code, advice := exitCheck, ""
	switch {
	case errors.Is(err, vault.ErrKey):
		code = exitKey
	case is[*redact.RefusedError](err):
		advice = "nothing from that record on was written"
	case is[*restore.UnresolvedError](err):
		advice = "secrets are never kept, and a model may invent a placeholder; --unresolved keep or drop accepts this"
	case !is[failedCheck](err):
		code = exitError
	}
	say(stderr, "error", "%v", err)
	if h := hint.Of(err); h != "" {
		advice = h
	}
	if advice != "" {
		say(stderr, "hint", "%s", advice)
	}
	return code
}

// status is the line of progress at the bottom of the terminal.
var status struct {
	sync.Mutex
	shown bool
}

const clearLine = "\r\x1b[K"

// drawStatus replaces the status line. An empty line removes it.
func drawStatus(stderr io.Writer, line string) {
	status.Lock()
	defer status.Unlock()
	if status.shown || line != "" {
		_, _ = io.WriteString(stderr, clearLine+line)
	}
	status.shown = line != ""
}

// say prints one line of the given level: "error", "hint", "warning", "note" or "progress".
func say(stderr io.Writer, level, format string, args ...any) {
	drawStatus(stderr, "")
	style := strong
	if level == "error" {
		style = alarm
	}
	message := printable(strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(format, args...)), "\n", "; "))
	_, _ = fmt.Fprintf(stderr, "piighost: %s %s\n", paletteOf(stderr).paint(style, level+":"), message)
}
