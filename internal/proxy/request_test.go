package proxy

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
)

// In these requests, @@ is a value that must be masked and ## one that must stay. No other byte may change.
var masking = map[string]string{
	"chat": `{ "model" : "ft:m:##", "seed":4242424242424242,"temperature":1.50,"stop":["@@"],"user":"@@","prompt_cache_key":"@@","metadata":{"id":"@@","@@":"é\u00e9"},
		"messages":[{"role":"system","content":"@@"},{"role":"user","content":[{"type":"text","text":"a\n@@"}]},
		{"role":"assistant","refusal":"@@","content":null,"tool_calls":[{"id":"##","type":"function","function":{"name":"##","arguments":"{\"id\": \"@@\"}"}}]},
		{"role":"tool","tool_call_id":"##","content":"[\"@@\"] "}],"prediction":{"type":"content","content":"@@"},
		"tools":[{"type":"function","function":{"name":"f","description":"@@","parameters":{"properties":{"description":{"description":"@@, not ##","enum":["##","@@"]}}}}}],
		"response_format":{"type":"json_schema","json_schema":{"name":"##","schema":{"const":"##"}}}}`,
	"responses": `{"instructions":"@@","prompt":{"id":"##","variables":{"id":"@@","v":{"type":"input_text","text":"@@"}}},
		"input":[{"role":"user","content":[{"type":"input_text","text":"@@"}]},
		{"type":"reasoning","id":"##","summary":[{"type":"summary_text","text":"@@"}],"encrypted_content":"##"},
		{"type":"function_call","call_id":"##","name":"f","arguments":"{\"to\":\"@@"},{"type":"function_call_output","call_id":"c","output":"@@"},
		{"type":"custom_tool_call","input":"@@"},{"type":"shell_call","action":{"commands":["mail @@"]}}],
		"tools":[{"type":"mcp","authorization":"##","headers":{"K":"##"}}]}`,
	"messages": `{"system":[{"type":"text","text":"@@","cache_control":{"type":"ephemeral"}}],"metadata":{"user_id":"@@"},
		"messages":[{"role":"assistant","content":[{"type":"thinking","thinking":"##","signature":"##"},{"type":"redacted_thinking","data":"##"},
		{"type":"thinking","thinking":"@@","signature":""},{"type":"tool_use","id":"##","name":"f","input":{"type":"image","name":"@@","schema":"@@"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"##","content":[{"type":"text","text":"@@"}]},
		{"type":"document","title":"@@","source":{"type":"text","media_type":"text/plain","data":"@@"}}]}],
		"tools":[{"name":"f","input_schema":{"const":"##"},"input_examples":[{"to":"@@"}]}]}`,
	"embeddings": `{"input":["@@","@@"]}`,
	"unknown": `{"parameters":{"to":"@@"},"authorization":"@@","extra":{"id":"@@","schema":"@@"},"messages":[{"role":"user","id":"@@","content":[{"type":"new","body":["@@"]},{"signature":"@@"}]},
		{"role":"assistant","tool_calls":[{"function":{"parameters":{"to":"@@"}}}]}]}`,
}

func TestEveryTextIsMasked(t *testing.T) {
	r := newRig(t, Config{}, nil)
	for name, request := range masking {
		request = strings.ReplaceAll(request, "##", "4242424242424242")
		if a := r.post(chatPath, strings.ReplaceAll(request, "@@", "ada@example.com")); a.status != http.StatusOK {
			t.Fatalf("%s: %v", name, a)
		}
		got := r.last()
		if want := strings.ReplaceAll(request, "@@", "<EMAIL>"); hashToken.ReplaceAllString(got.body, "") != want {
			t.Errorf("%s: sent\n%s\nwant\n%s", name, got.body, want)
		}
		if got.ContentLength != int64(len(got.body)) {
			t.Errorf("%s: Content-Length is %d", name, got.ContentLength)
		}
	}
}

func TestMaskingKeepsFormsValid(t *testing.T) {
	r := newRig(t, Config{}, nil)
	for request, want := range map[string]string{
		`{"messages":[{"role":"user","name":"ada@example.com"}]}`:      `{"messages":[{"role":"user","name":"EMAIL"}]}`,
		`{"input":[{"arguments":"{\"card\":4242424242424242}"}]}`:      `{"input":[{"arguments":"{\"card\":\"<PAYMENT>\"}"}]}`,
		`{"input":"ada\u0040example.com","card":4242424242424242}`:     `{"input":"<EMAIL>","card":"<PAYMENT>"}`,
		`{"input":["use hunter2xyz","password: hunter2xyz"]}`:          `{"input":["use <SECRET>","password: <SECRET>"]}`,
		`{"inp\u0075t":"ada@example.com","r\u006fle":"a@example.com"}`: `{"inp\u0075t":"<EMAIL>","r\u006fle":"<EMAIL>"}`,
	} {
		if r.post(chatPath, request); hashToken.ReplaceAllString(r.last().body, "") != want {
			t.Errorf("%s was sent as %s", request, r.last().body)
		}
	}
}

// A short number does not spread, but the proxy itself put it in the model's turns, and gave it to the tools.
func TestRestoredValuesAreMaskedAgain(t *testing.T) {
	r := newRig(t, Config{}, nil)
	const request = `{"input":[{"role":"user","content":"account @@"},{"role":"assistant","content":"It is @@."},
		{"type":"function_call","arguments":"{\"n\":\"@@\"}"},{"role":"assistant","content":[{"type":"tool_use","input":{"n":"@@"}}]},
		{"type":"function_call_output","output":"@@ is closed"},{"role":"tool","content":"@@"},
		{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"@@"}]}]},
		{"role":"user","content":"4711 is a perfume too"}]}`
	r.post(responsesPath, strings.ReplaceAll(request, "@@", "4711"))
	if got := hashToken.ReplaceAllString(r.last().body, ""); got != strings.ReplaceAll(request, "@@", "<ACCOUNT>") {
		t.Error(got)
	}
}

func TestValuesSpreadToTheStartOfALongRequest(t *testing.T) {
	r := newRig(t, Config{}, nil)
	for _, between := range []string{strings.Repeat(`"ok",`, 500), strings.Repeat(`"ok",`, 5000), `"` + strings.Repeat("ok ", 600_000) + `",`} {
		if r.post(responsesPath, `{"input":["try tulip4711x",`+between+`"password: tulip4711x"]}`); strings.Contains(r.last().body, "tulip") {
			t.Errorf("a secret went out %d bytes before its cue", len(between))
		}
	}
}

func TestAnEnumGetsTheConversationsPlaceholder(t *testing.T) {
	r := newRig(t, Config{Vault: newVault(t)}, nil)
	const request = `{"input":"account @@","tools":[{"parameters":{"enum":["bob@example.com","@@"]}}]}`
	for value, want := range map[string]string{"ada@example.com": "<EMAIL_1>", "4711": "<ACCOUNT_1>"} {
		r.post(responsesPath, strings.ReplaceAll(request, "@@", value), ThreadHeader, value)
		if got := r.last().body; got != strings.ReplaceAll(request, "@@", want) {
			t.Error(got)
		}
	}
}

var media = []string{
	`{"messages":[{"content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,4242424242424242"}}]}]}`,
	`{"messages":[{"content":[{"type":"input_audio","input_audio":{"data":"4242424242424242","format":"wav"}}]}]}`,
	`{"messages":[{"content":[{"type":"file","file":{"file_data":"4242424242424242"}}]}]}`,
	`{"input":[{"type":"function_call_output","output":[{"type":"input_image","file_id":"f"}]}]}`,
	`{"input":[{"type":"image_generation_call","result":"4242424242424242"}]}`,
	`{"prompt":{"variables":{"v":{"type":"input_file","file_url":"u"}}}}`,
	`{"messages":[{"content":[{"type":"tool_result","content":[{"type":"image","source":{"type":"base64","data":"4242424242424242"}}]}]}]}`,
	`{"messages":[{"content":[{"type":"document","source":{"type":"url","url":"u"}}]}]}`,
	`{"messages":[{"content":[{"type":"scan","picture":"data:image/png;base64,AAAA"}]}]}`,
}

func TestMediaPassOnlyIfAllowed(t *testing.T) {
	closed, open := newRig(t, Config{}, nil), newRig(t, Config{AllowMedia: true}, nil)
	for _, request := range media {
		if a := closed.post(chatPath, request); a.status != http.StatusBadRequest || !strings.Contains(a.body, "--allow-media") {
			t.Errorf("%s: %v", request, a)
		}
		if open.post(chatPath, request); open.last().body != request {
			t.Errorf("%s was sent as %s", request, open.last().body)
		}
	}
	open.post(responsesPath, `{"input":[{"content":[{"type":"input_file","filename":"ada@example.com","file_data":"AAAA"}]}]}`)
	if len(closed.requests()) > 0 || strings.Contains(open.last().body, "ada@") {
		t.Error("a refused request or a file's name went out")
	}
}

type failingLane struct{}

func (failingLane) Find(context.Context, locate.Text, []locate.Span) ([]locate.Span, error) {
	return nil, context.DeadlineExceeded
}

func TestRefusals(t *testing.T) {
	const fine = `{"input":"ada@example.com"}`
	for name, c := range map[string]struct {
		status     int
		path, body string
		headers    []string
		config     Config
	}{
		"path":          {status: 404, path: "/v1/files", body: fine},
		"path with ..":  {status: 404, path: "/v1/responses/../files", body: fine},
		"query":         {status: 400, path: responsesPath + "?u=ada@example.com", body: fine},
		"host":          {status: 403, body: fine, headers: []string{"Host", "other.example"}},
		"origin":        {status: 403, body: fine, headers: []string{"Origin", "http://other.example"}},
		"compressed":    {status: 415, body: fine, headers: []string{"Content-Encoding", "gzip"}},
		"empty":         {status: 400},
		"not JSON":      {status: 400, body: "ada@example.com"},
		"cut short":     {status: 400, body: `{"input":["ada@example.com"`},
		"two objects":   {status: 400, body: "{}" + fine},
		"repeated key":  {status: 400, body: `{"type":"thinking","type":"ada@example.com"}`},
		"not UTF-8":     {status: 400, body: "{\"input\":\"\xff\"}"},
		"too deep":      {status: 400, body: `{"input":` + strings.Repeat("[", 1e6)},
		"deep data":     {status: 400, body: `{"x":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}"},
		"too dense":     {status: 400, body: `{"input":[` + strings.Repeat("null,", maxNodes) + "null]}"},
		"too large":     {status: 413, body: `{"input":"` + strings.Repeat("a", maxBody) + `"}`},
		"token numbers": {status: 400, path: "/v1/embeddings", body: `{"input":[[1,2]]}`},
		"previous":      {status: 400, body: `{"previous_response_id":"r"}`},
		"conversation":  {status: 400, body: `{"conversation":{"id":"c"}}`},
		"reference":     {status: 400, body: `{"input":[{"id":"m"}]}`},
		"background":    {status: 400, body: `{"background":true}`},
		"no vault":      {status: 400, body: fine, headers: []string{ThreadHeader, "t"}},
		"empty thread":  {status: 400, body: fine, headers: []string{ThreadHeader, ""}, config: Config{Vault: newVault(t)}},
		"blocked":       {status: 400, body: fine, config: Config{Options: redact.Options{Block: locate.Types{locate.Email: true}}}},
		"lane fails":    {status: 500, body: fine, config: Config{Locator: &locate.Locator{Lanes: []locate.Lane{failingLane{}}}}},
	} {
		r := newRig(t, c.config, nil)
		if c.path == "" {
			c.path = responsesPath
		}
		a := r.post(c.path, c.body, c.headers...)
		var reply struct {
			Error struct{ Message, Type string }
		}
		_ = json.Unmarshal([]byte(a.body), &reply)
		if a.status != c.status || reply.Error.Type == "" || strings.Contains(a.body, "ada@") || len(r.requests()) > 0 {
			t.Errorf("%s: %v after %d upstream requests", name, a, len(r.requests()))
		}
	}
}

func FuzzRequest(f *testing.F) {
	for _, request := range masking {
		f.Add([]byte(strings.ReplaceAll(request, "@@", "ada@example.com")))
	}
	f.Fuzz(func(t *testing.T, doc []byte) {
		thread, opts := Passing([]byte("key"), redact.Options{})
		r, _ := redact.New(locator, thread, opts)
		out := outbound{table: fields(), doc: doc, holds: thread.Holds}
		if masked, err := out.mask(t.Context(), r); err == nil && !json.Valid(masked) {
			t.Errorf("%q became %q", doc, masked)
		}
	})
}
