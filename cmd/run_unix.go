//go:build unix

package cmd

import (
	"os"

	"golang.org/x/sys/unix"
)

// forwarded are the signals that run passes on to its command.
var forwarded = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2}

// fromTerminal reports whether s comes from a key that the command has got too.
// Many programs take a second Ctrl-C as an order to quit without cleaning up.
func fromTerminal(s os.Signal) bool {
	foreground, err := unix.IoctlGetInt(unix.Stderr, unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return (s == unix.SIGINT || s == unix.SIGQUIT) && err == nil && foreground == own
}
