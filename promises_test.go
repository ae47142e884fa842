package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault/memory"
)

// personal are values that must never survive, and filler is what stands between them.
var (
	personal = []string{
		"ada@example.com", "zoë.müller@example.org", "203.0.113.87", "fd7a:91c3::6e2b:44d1", "+44 20 7946 0527",
		"4242 4242 4242 4242", "3c:52:82:9e:41:d7", "user=qmarlowe7", `ada\u0040example.net`, "tove%40example.net",
	}
	filler = []string{
		"<EMAIL_1>", "<email 2>", "[PHONE_1]", "IP_ADDRESS_1", "<<EMAIL:3>>", "&lt;EMAIL_1&gt;", "<div>", "List<T>", "\n", "\r\n",
		"\xff\xfe", "联系", "\x1b[31m", "took 12ms", "2026-03-14 09:15:27", `"quoted"`, `\`, "<", ">", "%", "\t", "Dear Ada Lovelace,",
	}
)

func mixedText(chance *rand.Rand, parts int) []byte {
	text := []byte("start")
	for range parts {
		list := [][]string{personal, filler}[chance.IntN(2)]
		text = append(append(text, " ; "...), list[chance.IntN(len(list))]...)
	}
	return text
}

func pipelineOf(t testing.TB, config presets.Config) *presets.Pipeline {
	t.Helper()
	p, err := config.Build()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomCuts is a reader that returns a few bytes at a time.
type randomCuts struct {
	io.Reader
	chance *rand.Rand
}

func (r randomCuts) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), 1+r.chance.IntN(40))])
}

// redactText redacts into a new vault in memory, and returns the result and the way back.
func redactText(t testing.TB, p *presets.Pipeline, text io.Reader) ([]byte, *restore.Restorer) {
	t.Helper()
	thread := memory.New(make([]byte, 32))
	r, err := redact.New(p.Locator, thread, p.Redact)
	if err != nil {
		t.Fatal(err)
	}
	out, err := r.Collect(t.Context(), &locate.Input{Reader: text, Options: locate.Options{Format: format.Text, Steady: true}})
	if err != nil {
		t.Fatal(err)
	}
	return out[0], &restore.Restorer{Vault: thread, Unresolved: restore.Keep}
}

func TestRoundTripUnderRandomCuts(t *testing.T) {
	chance := rand.New(rand.NewPCG(5, 6))
	for _, style := range []string{"counter", "square", "double", "hash"} {
		p := pipelineOf(t, presets.Config{Style: style})
		for i := range 150 {
			text := mixedText(chance, 1+chance.IntN(30)+100_000*min(1, i/149))
			masked, restorer := redactText(t, p, randomCuts{bytes.NewReader(text), chance})
			if whole, _ := redactText(t, p, bytes.NewReader(text)); !bytes.Equal(masked, whole) {
				t.Fatalf("%s: the cuts changed the result for %.300q", style, text)
			}
			for _, value := range personal {
				if bytes.Contains(masked, []byte(value)) {
					t.Fatalf("%s: %q is left in %.300q", style, value, masked)
				}
			}
			if again, _ := redactText(t, p, bytes.NewReader(masked)); !bytes.Equal(again, masked) {
				t.Fatalf("%s: redacting again changed %.300q to %.300q", style, masked, again)
			}
			var back bytes.Buffer
			err := restorer.Copy(&back, randomCuts{bytes.NewReader(masked), chance}, "", locate.Options{Format: format.Text})
			if err != nil || !bytes.Equal(back.Bytes(), text) {
				t.Fatalf("%s: %.300q came back as %.300q, %v", style, text, back.Bytes(), err)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	chance := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		f.Add(mixedText(chance, 6))
	}
	p := pipelineOf(f, presets.Config{Types: []string{"-SECRET", "+URL", "+DATE"}})
	f.Fuzz(func(t *testing.T, text []byte) {
		if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
			return // UTF-16 has a fuzz target of its own
		}
		masked, restorer := redactText(t, p, iotest.OneByteReader(bytes.NewReader(text)))
		if back, err := restorer.Bytes(masked); err != nil || !bytes.Equal(back, text) {
			t.Fatalf("%q became %q and then %q, %v", text, masked, back, err)
		}
	})
}

// A complete line comes out while the input stays open; otherwise this test hangs.
func TestLinesDoNotWaitForTheEnd(t *testing.T) {
	command := shell(t.TempDir(), "piighost redact --vault v.db | piighost restore --vault v.db")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(out)
	for i, line := range []string{"\n", "a\n", "from ada@example.com\n", `{"to":"bob@example.com"}` + "\n", "x,y,eve@example.com\n"} {
		if _, err := io.WriteString(in, line); err != nil {
			t.Fatal(err)
		}
		if got, err := lines.ReadString('\n'); got != line {
			t.Fatalf("line %d: got %q, %v", i, got, err)
		}
	}
	if err := in.Close(); err != nil || command.Wait() != nil {
		t.Fatal("the pipe did not end well")
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	folder := t.TempDir()
	line := `yes ada@example.com | piighost redact --vault v.db 2> stderr | head -n 1; echo ${PIPESTATUS[1]}; grep -v note: stderr; ls`
	if out, _ := shell(folder, line).Output(); string(out) != "<EMAIL_1>\n0\nstderr\nv.db\n" {
		t.Errorf("got %q", out)
	}
}

func TestInterruptLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	line := `mkfifo in; piighost redact --out clean/ in & exec 3> in; echo ada@example.com >&3
		until ls -A clean | grep -q piighost-; do sleep 0.01; done; kill $!; wait $!; echo $?; ls -A clean`
	if out, _ := shell(folder, line).Output(); string(out) != "143\n" {
		t.Errorf("got %q", out)
	}
}

func TestManyFilesOnAnyCores(t *testing.T) {
	folder := t.TempDir()
	for i := range 700 {
		writeFile(t, filepath.Join(folder, "raw", fmt.Sprint(i%7), fmt.Sprint(i, ".log")), fmt.Sprintf("to u%d@example.com\n", i%300))
	}
	line := `piighost redact --jobs 1 --out one raw && piighost redact --jobs 8 --vault v.db --out many raw && diff -r one many &&
		piighost restore --vault v.db --out back many && diff -r raw back && ! grep -r example many`
	if out, err := shell(folder, line).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestLocateOffsetsPointAtTheValues(t *testing.T) {
	folder := t.TempDir()
	text := mixedText(rand.New(rand.NewPCG(9, 10)), 60_000)
	text = bytes.ToValidUTF8(text, []byte("é"))
	if err := os.WriteFile(filepath.Join(folder, "in.log"), text, 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := shell(folder, "piighost locate --show-values in.log").Output()
	if err != nil || len(out) == 0 {
		t.Fatal(err)
	}
	runes, lines := []rune(string(text)), strings.Split(string(text), "\n")
	for row := range bytes.Lines(out) {
		var f struct {
			locate.Finding
			Value string
		}
		if err := json.Unmarshal(row, &f); err != nil {
			t.Fatal(err)
		}
		first, _, _ := strings.Cut(f.Value, "\n")
		if string(text[f.Start:f.End]) != f.Value || string(runes[f.CharStart:f.CharEnd]) != f.Value ||
			!strings.HasPrefix(string([]rune(lines[f.Line-1])[f.Column-1:]), first) {
			t.Fatalf("%s is not where it says", row)
		}
	}
}

func TestRestoreKeepsUpWithRedact(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "in"), mails(0, 300_000))
	succeed(t, folder, "piighost redact --vault v.db < in | piighost restore --vault v.db | cmp - in")
}
