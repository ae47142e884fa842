package proxy

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/piighost/piighost/restore"
)

// streamed joins the deltas of a reply in any API, and checks its sequence numbers.
func streamed(t *testing.T, a answer) string {
	var text strings.Builder
	sequence := 0
	for line := range strings.Lines(a.body) {
		data, ok := strings.CutPrefix(line, "data: {")
		if !ok {
			continue
		}
		var e struct {
			Sequence *int `json:"sequence_number"`
			Delta    any
			Choices  []struct {
				Delta struct {
					Content string
					Calls   []struct{ Function struct{ Arguments string } } `json:"tool_calls"`
				}
			}
		}
		if err := json.Unmarshal([]byte("{"+data), &e); err != nil || e.Sequence != nil && *e.Sequence != sequence {
			t.Errorf("event %d: %v in %s", sequence, err, a.body)
		}
		sequence++
		block, _ := e.Delta.(object)
		for _, delta := range []any{e.Delta, block["text"], block["partial_json"]} {
			s, _ := delta.(string)
			text.WriteString(s)
		}
		for _, choice := range e.Choices {
			text.WriteString(choice.Delta.Content)
			for _, call := range choice.Delta.Calls {
				text.WriteString(call.Function.Arguments)
			}
		}
	}
	return text.String()
}

var withTool = []object{{"name": "send"}}

func TestRepliesAreRestoredAtEveryCut(t *testing.T) {
	const text = `Ada "\" Byron <ada@example.com> é <EMA`
	r := newRig(t, Config{}, nil)
	for _, path := range paths {
		for want, tools := range map[string]any{text: nil, marshal(object{"to": text}): withTool} {
			a := r.post(path, ask(path, text, object{"tools": tools}))
			if !json.Valid([]byte(a.body)) || !strings.Contains(a.body, marshal(want)) && !strings.Contains(a.body, want) {
				t.Errorf("%s: %s lacks %s", path, a.body, want)
			}
			for cut := -1; cut < 80; cut++ {
				model := strings.Replace(fmt.Sprint("cut-", cut), "cut--1", "by-character", 1)
				a := r.post(path, ask(path, text, object{"model": model, "stream": true, "tools": tools}))
				if got := streamed(t, a); got != want || hashToken.MatchString(a.body) {
					t.Fatalf("%s, %s: %q, want %q, in\n%s", path, model, got, want, a.body)
				}
			}
		}
	}
	for _, s := range r.requests() {
		if strings.Contains(s.body, "ada@") || strings.Contains(s.body, "Byron") {
			t.Fatalf("the upstream got %s", s.body)
		}
	}
}

// A structured output is prose to the API, and a number that was masked is a string to the model.
func TestJSONRepliesStayValid(t *testing.T) {
	const want = `{"name":"Ada \"\\\" Byron","card":4242424242424242}`
	r := newRig(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		w.Header().Set("Content-Type", "text/event-stream")
		t := turn{w: w, stream: true, call: r.Header.Get("Accept") == "call", text: request.Input, deltas: strings.Split(request.Input, "")}
		map[string]func(){chatPath: t.chat, responsesPath: t.responses, messagesPath: t.messages}[r.URL.Path]()
	})
	for _, path := range paths {
		for _, as := range []string{"text", "call"} {
			if got := streamed(t, r.post(path, marshal(object{"input": want}), "Accept", as)); got != want {
				t.Errorf("%s, %s: %s", path, as, got)
			}
		}
	}
}

// canned is an upstream that answers with reply, in which @@ is the request's first placeholder.
func canned(kind, reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, strings.ReplaceAll(reply, "@@", "<EMAIL"+hashToken.FindString(string(body))+">"))
	}
}

func TestOnlyTextsAreRestored(t *testing.T) {
	// ## is a placeholder that must stay.
	for reply, kind := range map[string]string{
		`{ "id":"##", "n":1.0, "new":{"text":"##"}, "content":[{"type":"thinking","thinking":"##","signature":"s"},
			{"type":"text","text":"@@","citations":[{"cited_text":"@@"}]}, {"type":"tool_use","input":{"a":["@@", 1e3]}}]}`: "application/json",
		": ping\n\nevent: content_block_delta\nid: 7\ndata: {\"delta\":{\"type\":\"thinking_delta\",\"thinking\":\"##\"}}\n\n" +
			"data: {\"delta\":\ndata: {\"type\":\"text_delta\",\"text\":\"@@\"}}\n\ndata: other ##\n\n": "text/event-stream",
	} {
		r := newRig(t, Config{}, canned(kind, strings.ReplaceAll(reply, "##", "@@")))
		got := hashToken.ReplaceAllString(r.post(messagesPath, `{"system":"ada@example.com"}`).body, "")
		if want := strings.NewReplacer("@@", "ada@example.com", "##", "<EMAIL>").Replace(reply); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestChoicesStayApart(t *testing.T) {
	const chunk = `data: {"choices":[{"index":%d,"delta":{"content":%q},"finish_reason":%s}]}` + "\r\n\r\n"
	reply := fmt.Sprintf(chunk+chunk+chunk, 0, "a <", "null", 1, "@@ <E", "null", 0, "EM", `"length"`)
	r := newRig(t, Config{}, canned("text/event-stream; charset=utf-8", reply))
	want := fmt.Sprintf(chunk+chunk+chunk+chunk, 0, "a ", "null", 1, "ada@example.com ", "null", 0, "<EM", `"length"`, 1, "<E", "null")
	if got := r.post(chatPath, `{"user":"ada@example.com"}`).body; got != strings.ReplaceAll(want, "\r", "") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUnresolved(t *testing.T) {
	const text = "password: hunter2 ada@example.com"
	for _, path := range paths {
		for _, stream := range []bool{false, true} {
			post := func(c Config, tools any) (answer, string) {
				a := newRig(t, c, nil).post(path, ask(path, text, object{"stream": stream, "tools": tools}))
				return a, hashToken.ReplaceAllString(a.body+streamed(t, a), "")
			}
			for _, c := range []struct {
				config Config
				tools  any
				want   string
			}{
				{Config{}, nil, "password: <SECRET> ada@example.com"},
				{Config{Unresolved: restore.Keep}, withTool, "password: <SECRET> ada@example.com"},
				{Config{Unresolved: restore.Drop}, withTool, "password:  ada@example.com"},
				{Config{KeepArguments: true}, withTool, "password: <SECRET> <EMAIL>"},
			} {
				if a, got := post(c.config, c.tools); a.status != http.StatusOK || !strings.Contains(got, c.want) {
					t.Errorf("%s, stream %v: %s lacks %s", path, stream, got, c.want)
				}
			}
			a, got := post(Config{}, withTool)
			if !strings.Contains(got, `"error":{`) || strings.Contains(got, "password: <SECRET>") || !stream && a.status != http.StatusBadGateway {
				t.Errorf("%s, stream %v: %v", path, stream, a)
			}
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(uint8(0), `data: {"choices":[{"delta":{"content":"<E","tool_calls":[{"function":{"arguments":"<"}}]}}],"usage":{}}`)
	f.Add(uint8(1), `data: {"type":"response.output_text.delta","delta":"<E","sequence_number":1,"logprobs":[1]}`)
	f.Add(uint8(3), `data: {"index":0,"delta":{"type":"text_delta","text":"<E"}}`)
	f.Fuzz(func(t *testing.T, a uint8, reply string) {
		x := exchange{Proxy: New(Config{})}
		x.thread, _ = Passing([]byte("key"), x.Options)
		s := stream{inbound: x.inbound(), api: chat + api(a%4)}
		_ = readEvents(strings.NewReader(reply), func(e event) error {
			if err := s.relay(e); err != nil || !json.Valid(e.data) {
				return err
			}
			s.finish("")
			return readEvents(strings.NewReader(string(s.out)), func(out event) error {
				if !json.Valid(out.data) {
					t.Errorf("%q became %q", e.data, out.data)
				}
				return nil
			})
		})
	})
}
