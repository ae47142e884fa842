package cmd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/restore"
)

// runBetween runs a command with feed writing its standard input and drain
// reading its standard output. The command's own failure comes before theirs.
func runBetween(ctx context.Context, argv []string, feed func(context.Context, io.Writer) error, drain func(io.Reader) error) error {
	child := exec.Command(argv[0], argv[1:]...)
	child.Stderr, child.Env = os.Stderr, slices.DeleteFunc(os.Environ(), opensVault)
	stdin, err := child.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error
	signals := make(chan os.Signal, len(forwarded))
	for _, s := range forwarded {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		return hint.With(err, "the command and its arguments come after --")
	}

	ctx, abort := context.WithCancelCause(ctx)
	fed, supervised := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(fed)
		if err := feed(ctx, stdin); err != nil && !closedPipe(err) && !errors.Is(err, os.ErrClosed) {
			abort(err) // its input stays open until it is killed, or it would take a part for the whole
		} else {
			_ = stdin.Close()
		}
	}()
	go func() {
		defer close(supervised)
		supervise(ctx, child.Process, signals)
		_ = stdout.Close() // which the command's own children may hold open
	}()
	drained := drain(stdout)
	_ = stdout.Close()
	waited := child.Wait()
	aborted := context.Cause(ctx)
	abort(nil)
	<-fed
	<-supervised
	return outcomeOf(waited, aborted, drained)
}

// supervise passes signals on to child until ctx ends, and then kills it if it still runs.
func supervise(ctx context.Context, child *os.Process, signals <-chan os.Signal) {
	for {
		select {
		case s := <-signals:
			if !fromTerminal(s) {
				_ = child.Signal(s)
			}
		case <-ctx.Done():
			_ = child.Kill()
			return
		}
	}
}

// outcomeOf picks the error of a run. A command that was killed here, or cut off from its output, has not failed itself.
func outcomeOf(waited, aborted, drained error) error {
	exit, failed := errors.AsType[*exec.ExitError](waited)
	if !failed {
		return cmp.Or(aborted, waited, drained)
	}
	status := exit.Sys().(syscall.WaitStatus)
	switch {
	case aborted != nil && status.Signaled():
		return aborted
	case aborted == nil && drained != nil && !is[*restore.UnresolvedError](drained):
		return drained
	case status.Signaled():
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(status.ExitStatus())
}

// opensVault reports whether an environment variable leads to the values.
func opensVault(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	name, ours := strings.CutPrefix(name, "PIIGHOST_")
	return ours && slices.Contains([]string{"KEY", "PASSPHRASE", "VAULT"}, strings.TrimPrefix(name, "NEW_"))
}
