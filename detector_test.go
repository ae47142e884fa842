package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// recorder serves one reply on loopback, and keeps each request's path, token and body.
func recorder(t *testing.T, status int, reply string) (url string, requests chan string) {
	requests = make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// redactNote returns all that redact prints for a short note, and its exit code.
func redactNote(t *testing.T, env []string, args ...string) (string, int) {
	c := exec.Command("piighost", append([]string{"redact"}, args...)...)
	c.Env, c.Stdin = append(append(os.Environ(), homeIn(t.TempDir())...), env...), strings.NewReader("é Merlin password=hunter22\n")
	out, _ := c.CombinedOutput()
	return string(out), c.ProcessState.ExitCode()
}

func TestHTTPLane(t *testing.T) {
	for _, c := range []struct {
		status      int
		reply, want string
		code        int
	}{
		{200, `{"entities":[{"label":"person","start":2,"end":8,"score":0.9}]}`, "é <PERSON_1> password=<SECRET>\n", 0},
		{200, `{"entities":[{"label":"Merlin","start":2,"end":8,"score":0.9}]}`, "piighost: error: ", 2},
		{500, "Merlin", "piighost: error: ", 2},
	} {
		url, requests := recorder(t, c.status, c.reply)
		config := filepath.Join(t.TempDir(), "c.toml")
		text := "extends = 'rules'\n[[lane]]\nkind = 'http'\nlabels = ['person']\nmodel = 'm'\ntoken_env = 'T'\nurl = '" + url + "'"
		if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		out, code := redactNote(t, []string{"T=abc"}, "--config", config)
		if code != c.code || !strings.HasPrefix(out, c.want) || strings.Contains(out, "Merlin") || len(requests) != 1 {
			t.Fatalf("%s: exit %d after %d requests, %q", c.reply, code, len(requests), out)
		}
		const want = `/v1/extract Bearer abc {"text":"é Merlin password=********\n","labels":["person"],"model":"m",` +
			`"threshold":0.5,"chunk_length":384,"overlap":128,"flat_ner":false}`
		if got := <-requests; got != want {
			t.Errorf("the service got %s", got)
		}
	}
}

func TestTrace(t *testing.T) {
	url, requests := recorder(t, 200, "")
	env := []string{"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=" + url}
	if _, code := redactNote(t, env); code != 0 || len(requests) > 0 {
		t.Fatalf("without --trace: exit %d, %d requests", code, len(requests))
	}
	if out, code := redactNote(t, env, "--trace", "--term", "merlin"); code != 0 || len(requests) != 1 {
		t.Fatalf("exit %d, %d requests: %s", code, len(requests), out)
	}
	trace := strings.ToLower(<-requests)
	for word, want := range map[string]bool{"redact": true, "read": true, "lanes": true, "spread": true, "merlin": false, "hunter22": false} {
		if strings.Contains(trace, word) != want {
			t.Errorf("the trace holds %s: %v", word, !want)
		}
	}
	url, _ = recorder(t, 503, "")
	if out, code := redactNote(t, []string{"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=" + url}, "--trace"); code != 0 || !strings.Contains(out, "warning: the trace was not sent") {
		t.Errorf("with a collector that refuses: exit %d, %s", code, out)
	}
}
