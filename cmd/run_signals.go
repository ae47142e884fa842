package cmd

import (
	"os"
	"os/signal"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// forwarded are the signals that run passes on to its command.
var forwarded = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2}

// fromTerminal reports whether s comes from a key that the command has got too.
// Many programs take a second Ctrl-C as an order to quit without cleaning up.
func fromTerminal(s os.Signal) bool {
	own, _ := unix.Getpgid(0)
	return (s == unix.SIGINT || s == unix.SIGQUIT) && slices.ContainsFunc([]int{unix.Stdout, unix.Stderr}, func(fd int) bool {
		foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err == nil && foreground == own
	})
}

// dieOfCtrlC ends the program by SIGINT if Ctrl-C ended it or its command. A shell
// takes a mere exit code for a sign that the key was dealt with, and goes on with its loop.
func dieOfCtrlC(code int) {
	if code == 128+int(unix.SIGINT) && fromTerminal(unix.SIGINT) && !signal.Ignored(unix.SIGINT) {
		signal.Reset(unix.SIGINT)
		_ = unix.Kill(os.Getpid(), unix.SIGINT)
		time.Sleep(time.Second) // another thread may take the signal
	}
}
