//go:build cgo

package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// kills is raised by the integration tests.
var kills = 8

// vaultKey makes a command line use a fixed key.
var vaultKey = "export PIIGHOST_KEY=" + strings.Repeat("01", 32) + "; "

// succeed runs a command line with vaultKey and returns all that it printed.
func succeed(t *testing.T, folder, line string) string {
	t.Helper()
	out, err := shell(folder, "set -eo pipefail; "+vaultKey+line).CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", line, err, out)
	}
	return string(out)
}

// mails returns a line for each of n addresses.
func mails(from, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "to user%d@example.com\n", from+i)
	}
	return text.String()
}

// restoresPrefix checks that the whole lines of printed restore to the start of input, and returns them.
func restoresPrefix(t *testing.T, folder, vault, printed, input string) string {
	t.Helper()
	printed = printed[:strings.LastIndexByte(printed, '\n')+1]
	writeFile(t, filepath.Join(folder, "printed"), printed)
	if printed != "" && !strings.HasPrefix(input, succeed(t, folder, "piighost restore "+vault+" printed")) {
		t.Fatal("what was printed restores to other values")
	}
	return printed
}

func TestKillMidStream(t *testing.T) {
	folder, chance := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	var printed, inputs string
	for round := range kills {
		if round%20 == 0 { // so that some kills hit the making of a vault
			succeed(t, folder, "rm -f v.db v.db-journal")
			printed, inputs = "", ""
		}
		input := mails(round*10_000, 20_000)
		command := shell(folder, vaultKey+"exec piighost redact --preset rules --vault v.db")
		stdin, _ := command.StdinPipe()
		stdout, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		go func() { _, _ = io.WriteString(stdin, input) }()
		first := make([]byte, min(round%4, 1)*chance.IntN(100_000))
		n, _ := io.ReadFull(stdout, first)
		time.AfterFunc(time.Duration(chance.IntN(20_000))*time.Microsecond, func() { _ = command.Process.Kill() })
		rest, _ := io.ReadAll(stdout)
		_ = command.Wait()
		lines := restoresPrefix(t, folder, "--vault v.db", string(first[:n])+string(rest), input)
		printed, inputs = printed+lines, inputs+mails(round*10_000, strings.Count(lines, "\n"))
		if round%20 == 19 || round == kills-1 {
			if printed == "" {
				t.Fatal("no run printed anything")
			}
			restoresPrefix(t, folder, "--vault v.db", printed, inputs)
		}
	}
}

// eightWriters masks overlapping inputs at once, and checks that they agree on every placeholder.
func eightWriters(t *testing.T, folder, vault string) {
	for i := range 8 {
		writeFile(t, filepath.Join(folder, fmt.Sprint("in", i)), mails(i*2000, 8000))
	}
	succeed(t, folder, `for i in {0..7}; do cat in$i | piighost redact --preset rules `+vault+` > out$i & pids+=($!); done
		for pid in ${pids[@]}; do wait $pid; done
		cat out? | piighost restore `+vault+` | cmp - <(cat in?)
		test $(sort -u out? | wc -l) = $(sort -u in? | wc -l)`)
}

func TestEightWriters(t *testing.T) { eightWriters(t, t.TempDir(), "--vault v.db") }

func TestBothEndsOfANewPipe(t *testing.T) {
	line := `unset PIIGHOST_KEY; for i in {1..10}; do rm -rf .home v.db
		for j in 1 2; do echo ada$j@example.com | piighost redact --vault v.db 2>> notes | piighost restore --vault v.db & done; wait
		done | sort | uniq -c | tr -s ' '; grep -c . notes; ls`
	if got, want := succeed(t, t.TempDir(), line), " 10 ada1@example.com\n 10 ada2@example.com\n10\nnotes\nv.db\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := succeed(t, t.TempDir(), `echo text | piighost restore --vault typo.db || echo $?; ls`); !regexp.MustCompile(`no vault at typo.db\n.*\n2\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestFullDisk(t *testing.T) {
	folder, input := t.TempDir(), mails(0, 100_000)
	writeFile(t, filepath.Join(folder, "in"), input)
	printed := succeed(t, folder, `head -n 100 in | piighost redact --vault v.db > /dev/null
		(ulimit -f 1000; piighost redact --preset rules --vault v.db in 2> errors || echo $? >> errors) | cat`)
	if got := succeed(t, folder, "cat errors; ls"); !regexp.MustCompile(`error: .*v.db.*\n.*hint: .*disk.*\n2\nerrors\nin\nv.db\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
	restoresPrefix(t, folder, "--vault v.db", printed, input)
	restoresPrefix(t, folder, "--vault v.db", "to <EMAIL_1>\n", input)
	succeed(t, folder, "piighost redact --preset rules --vault v.db in | piighost restore --vault v.db | cmp - in")
}

func TestReadOnlyFolder(t *testing.T) {
	folder := t.TempDir()
	succeed(t, folder, `echo ada@example.com | piighost redact --vault v.db; cp $(command -v piighost) .; chmod 444 v.db; chmod 555 . piighost; chmod 755 ..`)
	defer succeed(t, folder, "chmod 755 .")
	command := shell(folder, vaultKey+`echo '<EMAIL_1>' | ./piighost restore --vault v.db
		echo bob@example.com | ./piighost redact --vault v.db; echo $?; ls`)
	if os.Geteuid() == 0 { // root may write anywhere
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	out, _ := command.CombinedOutput()
	if !regexp.MustCompile(`^ada@example.com\npiighost: error: .*\npiighost: hint: .*writable\n2\npiighost\nv.db\n$`).Match(out) {
		t.Errorf("got %q", out)
	}
}

// A flipped byte either touches nothing that is needed, or is an error. It never gives a wrong value or costs a byte of the file.
func TestFlippedBytes(t *testing.T) {
	folder, input := t.TempDir(), mails(0, 600)
	writeFile(t, filepath.Join(folder, "in"), input)
	succeed(t, folder, "piighost redact --vault v.db in > masked")
	path := filepath.Join(folder, "v.db")
	sound, _ := os.ReadFile(path)
	chance, refused := rand.New(rand.NewPCG(5, 5)), 0
	for i := range 5 * kills {
		damaged := bytes.Clone(sound)
		at := chance.IntN(len(damaged))
		if i%2 == 0 { // SQLite keeps its own structures at the ends of a page
			at = (at&^4095 + chance.IntN(240) - 120 + len(damaged)) % len(damaged)
		}
		damaged[at] ^= 1 << chance.IntN(8)
		writeFile(t, path, string(damaged))
		out := succeed(t, folder, "piighost restore --vault v.db masked 2> errors || { echo $?; grep -c hint: errors; }")
		if rest, failed := strings.CutSuffix(out, "2\n1\n"); failed && strings.HasPrefix(input, rest) {
			refused++
		} else if out != input {
			t.Errorf("byte %d: got %.60q, and %s", at, out, succeed(t, folder, "cat errors"))
		}
		if now, _ := os.ReadFile(path); !bytes.Equal(now, damaged) {
			t.Errorf("byte %d: the file was changed", at)
		}
	}
	if refused == 0 {
		t.Error("no flip was noticed")
	}
}

func TestPassphrasePrompt(t *testing.T) {
	folder := t.TempDir()
	for _, c := range []struct {
		line, want string
		answers    []string
	}{
		{"echo ada@example.com | piighost redact --vault v.db --passphrase; echo $?; ls", "differ\r\n.*\n3\r\n$", []string{"some words", "other words"}},
		{"echo ada@example.com | piighost redact --vault v.db --passphrase", "<EMAIL_1>", []string{"some words", "some words"}},
		{"echo bob@example.com | piighost redact --vault v.db --passphrase | piighost restore --vault v.db --passphrase", "bob@example.com", []string{"some words", "some words"}},
	} {
		command := shell(folder, "export NO_COLOR=1; "+c.line)
		terminal, err := pty.Start(command)
		if err != nil {
			t.Fatal(err)
		}
		var screen bytes.Buffer
		for _, answer := range c.answers {
			for from := screen.Len(); !strings.HasSuffix(screen.String()[from:], ": "); {
				if _, err := io.CopyN(&screen, terminal, 1); err != nil {
					t.Fatalf("no prompt in %q", &screen)
				}
			}
			_, _ = io.WriteString(terminal, answer+"\n")
		}
		_, _ = io.Copy(&screen, terminal)
		_, _ = command.Wait(), terminal.Close()
		if !regexp.MustCompile(c.want).Match(screen.Bytes()) {
			t.Errorf("%s: got %q", c.line, &screen)
		}
	}
}
