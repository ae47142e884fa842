//go:build unix

package main

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestCtrlCOnATerminal(t *testing.T) {
	const counts = `trap "echo -n got" INT; (echo ready; exec sleep 60); sleep 0.3; echo " it"`
	for line, want := range map[string]string{
		// The command gets the key once, and what it says then is passed on.
		`exec piighost run -- bash -c '` + counts + `' 2> /dev/null`: "got it",
		// The shell's script ends with the command.
		`exec bash -c 'piighost run -- sh -c "echo ready; exec sleep 60"; echo went on'`: "",
	} {
		command := shell(t.TempDir(), line)
		terminal, err := pty.Start(command)
		if err != nil {
			t.Fatal(err)
		}
		screen := bufio.NewReader(terminal)
		if ready, _ := screen.ReadString('\n'); ready != "ready\r\n" {
			t.Fatalf("%s: got %q", line, ready)
		}
		_, _ = io.WriteString(terminal, "\x03")
		rest, _ := io.ReadAll(screen)
		_, _ = command.Wait(), terminal.Close()
		if got := strings.TrimSpace(strings.Replace(string(rest), "^C", "", 1)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
