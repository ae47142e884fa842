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
	"time"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/restore"
)

// runBetween runs a command with feed writing its standard input and drain
// reading its standard output. The command's own failure comes before theirs.
func runBetween(ctx context.Context, argv []string, feed func(context.Context, io.Writer) error, drain func(io.Reader) error) error {
	child := exec.Command(argv[0], argv[1:]...)
	child.Stderr, child.Env = os.Stderr, slices.DeleteFunc(os.Environ(), opensVault)
	// Unlike exec's own, these pipes outlast Wait: the command's children may go on using them.
	theirIn, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	stdout, theirOut, err := os.Pipe()
	if err != nil {
		return err
	}
	child.Stdin, child.Stdout = theirIn, theirOut
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error
	signals := make(chan os.Signal, len(forwarded))
	for _, s := range forwarded {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	err = child.Start()
	if _, _ = theirIn.Close(), theirOut.Close(); err != nil {
		return hint.With(err, "the command and its arguments come after --")
	}

	ctx, abort := context.WithCancelCause(ctx)
	var waited error
	fed, exited := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(fed)
		if err := feed(ctx, stdin); err != nil && !closedPipe(err) && !errors.Is(err, os.ErrClosed) {
			abort(err) // its input stays open until it is killed, or it would take a part for the whole
		} else {
			_ = stdin.Close()
		}
	}()
	go func() {
		defer close(exited)
		waited = child.Wait()
	}()
	go func() {
		abort(supervise(ctx, child, exited, signals))
		_ = stdout.Close() // which the command's own children may hold open
	}()
	drained := drain(stdout)
	_ = stdout.Close()
	<-exited
	aborted := context.Cause(ctx)
	abort(nil)
	_ = stdin.Close()
	<-fed
	return outcomeOf(waited, aborted, drained)
}

// lastWords is how long the output of a command that a signal ended is still read.
const lastWords = time.Second

// supervise passes signals on to child until ctx ends, and then kills it if it
// still runs. It returns a cause for ending the run once a signal has ended
// the child or come after it, since only what the child left running is then waited for.
func supervise(ctx context.Context, child *exec.Cmd, exited <-chan struct{}, signals <-chan os.Signal) error {
	var last os.Signal
	var over <-chan time.Time
	for {
		select {
		case last = <-signals:
			if exited == nil && over == nil {
				over = time.After(lastWords)
			} else if !fromTerminal(last) {
				_ = child.Process.Signal(last)
			}
		case <-exited:
			if exited = nil; last != nil && !child.ProcessState.Exited() {
				over = time.After(lastWords)
			}
		case <-over:
			return interrupted{last.(syscall.Signal)}
		case <-ctx.Done():
			_ = child.Process.Kill()
			return nil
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
