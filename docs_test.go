package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var fence = regexp.MustCompile("(?ms)^```(\\S+)(?: title=\"([^\"]+)\")?\n(.*?)^```$")

// TestDocs runs the examples of the README and the manual, each page in a
// folder of its own. A block with title="NAME" is saved under that name. In a
// console block, each "$ " command must print what follows it, stderr
// included; a line of "..." stands for any lines.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "README.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			folder := t.TempDir()
			for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
				if language, title, body := block[1], block[2], block[3]; title != "" {
					writeFile(t, filepath.Join(folder, title), body)
				} else if language == "console" {
					runTranscript(t, folder, body)
				}
			}
		})
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// shell returns a command line that runs in folder, with a home of its own there.
func shell(folder, line string) *exec.Cmd {
	command := exec.Command("bash", "-c", line)
	command.Dir = folder
	runtime, _ := filepath.Abs("bin") // where `make runtime` puts it
	command.Env = append(homeIn(folder), "PATH="+os.Getenv("PATH"), "LC_ALL=C.UTF-8", "PIIGHOST_ONNXRUNTIME="+runtime)
	return command
}

func runTranscript(t *testing.T, folder, transcript string) {
	for _, step := range strings.Split("\n"+strings.TrimSuffix(transcript, "\n"), "\n$ ")[1:] {
		lines := strings.Split(step, "\n")
		n := 1
		for n < len(lines) && (strings.HasSuffix(lines[n-1], "|") || strings.HasSuffix(lines[n-1], `\`)) {
			n++
		}
		line, want := strings.Join(lines[:n], "\n"), strings.Join(lines[n:], "\n")
		output, _ := shell(folder, line).CombinedOutput()
		// Any page may happen to be where the key is made.
		got := regexp.MustCompile(`(?m)^piighost: note: .*\.home/.*\n`).ReplaceAllString(string(output), "")
		pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.$\n?`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?s:.*)`)
		if !regexp.MustCompile(`\A` + pattern + `\n?\z`).MatchString(got) {
			t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", line, got, want)
		}
	}
}
