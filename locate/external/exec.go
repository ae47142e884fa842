package external

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// grace is how long a process may take to end once its input is closed.
const grace = time.Second

// A process answers each line of its input with one line. What it writes to
// stderr is dropped: a traceback may quote the text.
type process struct {
	command []string
	dir     string
	// turn holds a token while a request is under way, and guards the fields below.
	turn    chan struct{}
	cmd     *exec.Cmd // nil unless running
	stdin   io.WriteCloser
	stdout  io.ReadCloser
	replies *bufio.Scanner
}

// Exec returns a lane that asks a program, which runs in dir. The program is
// started for the first text and kept for the rest. One that fails is stopped,
// and the next text starts another.
func Exec(command []string, dir string, opts Options) (*Lane, error) {
	if len(command) == 0 || command[0] == "" {
		return nil, errors.New("an exec lane needs a command")
	}
	return &Lane{kind: "exec", opts: opts, detector: &process{command: command, dir: dir, turn: make(chan struct{}, 1)}}, nil
}

func (p *process) start() (err error) {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Dir, cmd.Env = p.dir, withoutKeys(cmd.Environ())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that its children can be stopped with it
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if p.stdout, err = cmd.StdoutPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.replies = cmd, bufio.NewScanner(p.stdout)
	p.replies.Buffer(nil, maxReply+1)
	p.replies.Split(oneLine)
	return nil
}

// withoutKeys drops piighost's own variables, the vault's key among them, and
// those that name the working directory.
func withoutKeys(env []string) []string {
	return slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, "PIIGHOST_") || strings.HasPrefix(v, "PWD=") })
}

func (p *process) ask(ctx context.Context, request []byte, sent func(), accept func([]byte) error) error {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	sent()
	// Closing the pipes ends a read or write that waits, even if a child of the process holds them.
	stdin, stdout := p.stdin, p.stdout
	finish := context.AfterFunc(ctx, func() { _, _ = stdin.Close(), stdout.Close() })
	err := p.exchange(request, accept)
	if !finish() {
		err = context.Cause(ctx)
	}
	switch {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%s ended without a reply (%v)", p.command[0], p.stop(grace))
	case err != nil: // its next line could be taken for the reply to another text
		p.stop(0)
	}
	return err
}

func (p *process) exchange(request []byte, accept func([]byte) error) error {
	written := make(chan error, 1)
	go func(stdin io.Writer) {
		_, err := stdin.Write(append(request, '\n'))
		written <- err
	}(p.stdin)
	if !p.replies.Scan() {
		return cmp.Or(p.replies.Err(), io.EOF)
	}
	if err := accept(p.replies.Bytes()); err != nil {
		return err
	}
	if <-written != nil {
		return errors.New("it did not read the request")
	}
	return nil
}

// oneLine splits off a reply, after which nothing may follow.
func oneLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	switch {
	case advance == 0 && len(data) > maxReply:
		return 0, nil, errLongReply
	case advance > 0 && advance < len(data):
		return 0, nil, errors.New("it wrote more than one line for one request")
	}
	return advance, line, err
}

// stop closes the process's input, and kills it if it is still there after a while.
// What it started is killed in any case.
func (p *process) stop(wait time.Duration) *os.ProcessState {
	cmd := p.cmd
	p.cmd = nil
	_ = p.stdin.Close()
	defer time.AfterFunc(wait, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the state says as much
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	return cmd.ProcessState
}

func (p *process) Close() error {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	if p.cmd != nil {
		p.stop(grace)
	}
	return nil
}
