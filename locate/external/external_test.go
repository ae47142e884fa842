package external

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/piighost/piighost/locate"
)

// private stands in every text and in every bad reply, and must be in no error.
const private = "Quill"

var options = Options{Labels: []Label{{"name", locate.Person}}, Threshold: 0.5}

// answer is the detector behind both transports. A mode that it does not know is its reply.
func answer(mode string, body []byte) string {
	var req request
	_ = json.Unmarshal(body, &req)
	switch mode {
	case "find":
		before, _, _ := strings.Cut(req.Text, private)
		at := utf8.RuneCountInString(before)
		return fmt.Sprintf(`{"entities":[{"label":"name","start":%d,"end":%d,"score":0.8},{"label":"name","start":0,"end":1,"score":0.4}]}`, at, at+5)
	case "flood":
		return strings.Repeat(private, maxReply/4)
	case "many":
		return `{"entities":[` + strings.Repeat(`{"label":"name","start":0,"end":1},`, maxEntities) + `{}]}`
	}
	return mode
}

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "detector" {
		os.Exit(m.Run())
	}
	if os.Args[2] == "deaf" || os.Getenv("PIIGHOST_KEY") != "" {
		time.Sleep(time.Minute)
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		switch mode := os.Args[2]; {
		case mode == "die" || strings.Contains(lines.Text(), "poison"):
			fmt.Fprintln(os.Stderr, private)
			os.Exit(3)
		case mode != "hang":
			fmt.Println(answer(mode, lines.Bytes()))
		}
	}
}

func execLane(t *testing.T, mode string, opts Options) *Lane {
	self, _ := os.Executable()
	lane, err := Exec([]string{self, "detector", mode}, "", opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lane.Close() })
	return lane
}

func serve(t *testing.T, opts Options, handler http.HandlerFunc) *Lane {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	lane, err := HTTP(server.URL+"?key="+private, nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	return lane
}

func httpLane(t *testing.T, mode string, opts Options) *Lane {
	return serve(t, opts, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path != "/v1/extract" || mode == "die":
			panic(http.ErrAbortHandler)
		case mode == "hang" || mode == "deaf":
			<-r.Context().Done()
		default:
			_, _ = io.WriteString(w, answer(mode, body))
		}
	})
}

var transports = map[string]func(*testing.T, string, Options) *Lane{"exec": execLane, "http": httpLane}

func TestOffsetsAreCodePoints(t *testing.T) {
	t.Setenv("PIIGHOST_KEY", "a detector must not get this")
	for kind, open := range transports {
		lane := open(t, "find", Options{Labels: options.Labels, Threshold: 0.5, Wait: 30 * time.Second})
		var all sync.WaitGroup
		for n := range 8 {
			all.Go(func() {
				text := strings.Repeat("é🎉\xff\x00", n*5000) + " Quill"
				spans, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(text)}, nil)
				if err != nil || len(spans) != 1 || text[spans[0].Start:spans[0].End] != private || spans[0].Type != locate.Person {
					t.Errorf("%s: got %v, %v", kind, spans, err)
				}
			})
		}
		all.Wait()
	}
}

func fails(t *testing.T, lane *Lane, text, want string) {
	t.Helper()
	_, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(text)}, nil)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), private) {
		t.Errorf("%s: got %v, want %q and no content", lane.kind, err, want)
	}
}

func TestNonsenseIsAnErrorWithoutContent(t *testing.T) {
	for reply, want := range map[string]string{
		"Quill": "not a JSON object", `{"error":"Quill"}`: "not a JSON object", `{"entities":null}`: "not a JSON object",
		`{"entities":[{"label":"name","start":"Quill","end":1}]}`:     "not a JSON object",
		`{"entities":[{"label":"Quill","start":0,"end":1}]}`:          "does not declare",
		`{"entities":[{"label":"name","start":1,"end":1}]}`:           "empty or lies outside",
		`{"entities":[{"label":"name","start":-1,"end":1}]}`:          "empty or lies outside",
		`{"entities":[{"label":"name","start":0,"end":8}]}`:           "empty or lies outside",
		`{"entities":[{"label":"name","end":1}]}`:                     "empty or lies outside",
		`{"entities":[{"label":"name","start":0,"end":1,"score":7}]}`: "score",
		"flood": "longer than", "many": "the limit is", "die": "lane failed",
	} {
		for _, open := range transports {
			fails(t, open(t, reply, options), "é Quill", want)
		}
	}
}

func TestADetectorThatHangsIsGivenUp(t *testing.T) {
	long := strings.Repeat(private, 100_000) // more than a pipe holds
	for _, open := range transports {
		for _, mode := range []string{"hang", "deaf"} {
			fails(t, open(t, mode, Options{Wait: 50 * time.Millisecond}), long, "no reply within 50ms")
			late := errors.New("late")
			ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, late)
			if _, err := open(t, mode, options).Find(ctx, locate.Text{Bytes: []byte(long)}, nil); !errors.Is(err, late) {
				t.Errorf("got %v, want the deadline's cause", err)
			}
			cancel()
		}
	}
}

func TestAProcessIsStartedAgainForTheNextText(t *testing.T) {
	lane := execLane(t, "find", options)
	fails(t, lane, "poison", "exit status 3")
	if spans, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(private)}, nil); len(spans) != 1 {
		t.Errorf("got %v, %v", spans, err)
	}
}

func TestAProcessThatLosesStepIsStopped(t *testing.T) {
	for reply, want := range map[string]string{"loading": "not a JSON object", `{"entities":[]}` + "\n" + `{"entities":[]}`: "more than one line"} {
		lane := execLane(t, reply, options)
		if fails(t, lane, private, want); lane.detector.(*process).cmd != nil {
			t.Errorf("after %q the process is kept", reply)
		}
	}
}

func TestNoRetryAndNoRedirect(t *testing.T) {
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusServiceUnavailable} {
		var calls atomic.Int32
		fails(t, serve(t, options, func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			http.Redirect(w, r, "/"+private, status)
		}), private, fmt.Sprint("status ", status))
		if calls.Load() != 1 {
			t.Errorf("%d requests", calls.Load())
		}
	}
}

func TestSecretsAreBlanked(t *testing.T) {
	var got request
	lane := serve(t, options, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(&got)
		_, _ = io.WriteString(w, `{"entities":[]}`)
	})
	found := []locate.Span{{Start: 12, End: 20, Type: locate.Secret, Source: locate.Cued}}
	for _, c := range [][2]string{{"huntér2 pw=huntér2\x00ok", "******* pw=*******\nok"}, {"later huntér2", "later *******"}} {
		if _, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(c[0])}, found); err != nil || got.Text != c[1] {
			t.Errorf("the detector saw %q, want %q (%v)", got.Text, c[1], err)
		}
		found = nil
	}
}
