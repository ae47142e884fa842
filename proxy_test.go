package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestProxyLetsAStreamFinishAtShutdown(t *testing.T) {
	finish := make(chan bool)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"<EMA"}}]}`+"\n\n")
		w.(http.Flusher).Flush()
		<-finish
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"IL_1>"}}]}`+"\n\n")
	}))
	defer upstream.Close()
	defer close(finish)

	proxy := exec.CommandContext(t.Context(), "piighost", "proxy", "--listen", "127.0.0.1:0", "--upstream", upstream.URL+"/v1", "--vault", "v.db")
	proxy.Dir = t.TempDir()
	proxy.Env = append(os.Environ(), homeIn(proxy.Dir)...)
	stderr, _ := proxy.StderrPipe()
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	address := ""
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "listening on http://")
	}
	request, _ := http.NewRequest(http.MethodPost, "http://"+address+"/v1/chat/completions", strings.NewReader(`{"user":"ada@example.com"}`))
	request.Header.Set("X-Piighost-Thread", "t")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}

	_ = proxy.Process.Signal(syscall.SIGTERM)
	for conn, err := net.Dial("tcp", address); err == nil; conn, err = net.Dial("tcp", address) {
		_ = conn.Close()
		time.Sleep(5 * time.Millisecond)
	}
	finish <- true
	if body, err := io.ReadAll(reply.Body); err != nil || !strings.Contains(string(body), "ada@example.com") {
		t.Errorf("%s, %v", body, err)
	}
	if err := proxy.Wait(); err != nil {
		t.Error(err)
	}
}
