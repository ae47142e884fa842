package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

func TestTokensAreScopedToTheCredential(t *testing.T) {
	r := newRig(t, Config{}, nil)
	tokenFor := func(r *rig, credential string) string {
		r.post(chatPath, ask(chatPath, "ada@example.com", nil), "Authorization", credential)
		return "<EMAIL" + hashToken.FindString(r.last().body) + ">"
	}
	first := tokenFor(r, "a")
	if tokenFor(r, "a") != first || tokenFor(r, "b") == first || tokenFor(newRig(t, Config{}, nil), "a") == first {
		t.Error("a token must depend on the value, the credential and the process, and on nothing else")
	}
	// A stale token restores only if the request holds its value.
	for text, want := range map[string]string{"bob@example.com ": first, "ada@example.com ": "ada@example.com"} {
		if a := r.post(chatPath, ask(chatPath, text+first, nil), "Authorization", "a"); !strings.Contains(a.body, text+want) {
			t.Errorf("%s lacks %s", a.body, text+want)
		}
	}
}

func TestLastingThreads(t *testing.T) {
	recorder, says := new(standIn), ""
	r := newRig(t, Config{Vault: newVault(t)}, func(w http.ResponseWriter, r *http.Request) {
		if says == "" {
			recorder.ServeHTTP(w, r)
		} else {
			canned("application/json", marshal(object{"output": []object{{"type": "output_text", "text": says}}}))(w, r)
		}
	})
	r.standIn = recorder
	post := func(credential, thread, body string) string {
		return r.post(responsesPath, body, "X-Api-Key", credential, ThreadHeader, thread).body
	}
	post("a", "t", `{"input":"ada@example.com"}`)

	says = "<EMAIL_1>, ask Alan Turing or alan@example.com"
	for caller, want := range map[[2]string]string{{"a", "t"}: "ada@example.com, ask", {"a", "u"}: "<EMAIL_1>,", {"b", "t"}: "<EMAIL_1>,"} {
		if got := post(caller[0], caller[1], `{"previous_response_id":"r"}`); !strings.Contains(got, want) {
			t.Errorf("%v: %s lacks %s", caller, got, want)
		}
	}

	says = ""
	const history = `{"input":[{"role":"assistant","content":"Grace Hopper, %s"},{"role":"user","content":"Grace Hopper, Alan Turing"}]%s}`
	for thread, c := range map[string][2]string{
		"t": {"", fmt.Sprintf(history, "<EMAIL_2>", "")},
		"v": {`,"instructions":"Grace Hopper"`, strings.NewReplacer("Grace Hopper", "<PERSON_1>", "Alan Turing", "<PERSON_2>").
			Replace(fmt.Sprintf(history, "<EMAIL_1>", `,"instructions":"Grace Hopper"`))},
	} {
		if post("a", thread, fmt.Sprintf(history, "grace@example.com", c[0])); r.last().body != c[1] {
			t.Errorf("sent %s, want %s", r.last().body, c[1])
		}
	}
}

func TestConcurrentStreamsStayApart(t *testing.T) {
	const streams = 200
	var arrived, done sync.WaitGroup
	arrived.Add(streams)
	model := new(standIn)
	r := newRig(t, Config{Vault: newVault(t)}, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		model.ServeHTTP(w, r)
	})
	for i := range streams {
		done.Go(func() {
			path, want := paths[i%len(paths)], fmt.Sprintf("to user%d@example.com", i)
			if got := streamed(t, r.post(path, ask(path, want, object{"stream": true}), ThreadHeader, fmt.Sprint(i))); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	done.Wait()
	for _, s := range model.requests() {
		if !strings.Contains(s.body, "«to <EMAIL_1>»") {
			t.Fatalf("the upstream got %s", s.body)
		}
	}
}

func TestHeadersAndUpstreamErrors(t *testing.T) {
	r := newRig(t, Config{Vault: newVault(t)}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
		for _, name := range []string{"Authorization", "Anthropic-Version", "Cookie", "X-User", ThreadHeader} {
			_, _ = io.WriteString(w, r.Header.Get(name)+";")
		}
	})
	a := r.post(messagesPath+"?beta=true", "{}", "Authorization", "k", "Anthropic-Version", "v", "Cookie", "c", "X-User", "u", ThreadHeader, "t")
	if a.status != http.StatusTooManyRequests || a.header.Get("Retry-After") != "7" || a.body != "k;v;;;;" {
		t.Error(a)
	}
}

func TestOnlyHTTPSTakesTheEnvironmentsProxy(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:2")
	t.Setenv("NO_PROXY", "other.invalid")
	// The environment is read once in a process, so the test needs one of its own.
	if os.Getenv("FRESH") == "" {
		t.Setenv("FRESH", "1")
		if out, err := exec.Command(os.Args[0], "-test.run", t.Name()).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	for upstream, want := range map[string]string{"https://api.invalid": "http://127.0.0.1:1", "http://api.invalid": "<nil>"} {
		request, _ := http.NewRequest(http.MethodPost, upstream, nil)
		if via, err := New(Config{}).transport.Proxy(request); err != nil || fmt.Sprint(via) != want {
			t.Errorf("%s goes through %v, %v", upstream, via, err)
		}
	}
}

func TestUpstreamFaults(t *testing.T) {
	elsewhere := new(standIn)
	for name, upstream := range map[string]http.HandlerFunc{
		"redirect": http.RedirectHandler(serve(t, elsewhere), http.StatusTemporaryRedirect).ServeHTTP,
		"not JSON": canned("text/html", "<html>"),
		"hangs up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		a := newRig(t, Config{}, upstream).post(chatPath, "{}")
		if a.status != http.StatusBadGateway || a.header.Get("Location") != "" || len(elsewhere.requests()) > 0 {
			t.Errorf("%s: %v", name, a)
		}
	}
	r := newRig(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "999")
		canned("text/event-stream", "data: {}\n\ndata: {\"cut")(w, r)
	})
	if a := r.post(chatPath, "{}"); !strings.HasPrefix(a.body, "data: {}\n\ndata: {\"error\":") {
		t.Errorf("a stream that breaks off gives %q", a.body)
	}
}

func TestEventsGoOnAtOnceAndALeavingClientCancels(t *testing.T) {
	cancelled := make(chan bool)
	r := newRig(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		canned("text/event-stream", `data: {"choices":[{"delta":{"content":"Hi @@"}}]}`+"\n\n")(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(cancelled)
	})
	reply, err := http.Post(r.url+chatPath, "application/json", strings.NewReader(`{"user":"ada@example.com"}`))
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(reply.Body).ReadString('\n'); !strings.Contains(line, "Hi ada@example.com") {
		t.Error(line)
	}
	_ = reply.Body.Close()
	<-cancelled
}
