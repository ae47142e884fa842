//go:build integration

package proxy

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// TestOfficialClients runs testdata/clients.py against the real program with its default preset.
func TestOfficialClients(t *testing.T) {
	home := t.TempDir()
	program := filepath.Join(home, "piighost")
	if out, err := exec.Command("go", "build", "-o", program, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	model, env := new(standIn), []string{"HOME=" + home}
	server := exec.Command(program, "proxy", "--listen", "127.0.0.1:0", "--upstream", serve(t, model))
	server.Env = env
	stderr, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewReader(stderr)
	greeting, _ := log.ReadString('\n')

	clients := exec.Command("../../build/proxy-clients/bin/python", "testdata/clients.py", regexp.MustCompile(`http://[\d.:]+`).FindString(greeting))
	clients.Env = env
	if out, err := clients.CombinedOutput(); err != nil {
		t.Errorf("%v (make test-all installs the clients)\n%s", err, out)
	}
	_ = server.Process.Signal(os.Interrupt)
	warnings, _ := io.ReadAll(log)
	if err := server.Wait(); err != nil {
		t.Errorf("%v: %s", err, warnings)
	}
	values := regexp.MustCompile(`Ada|Lovelace|example\.com|4242 |hunter2`)
	for _, s := range append(model.requests(), sent{body: string(warnings)}) {
		if values.MatchString(s.body) {
			t.Fatalf("a value got out: %s", s.body)
		}
	}
}
