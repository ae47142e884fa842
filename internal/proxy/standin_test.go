package proxy

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A standIn plays an LLM API. Its model repeats what the request last has
// between « and ». Given tools, it first sends that to the tool "send". The
// model "cut-N" streams in two deltas cut at character N; any other, by characters.
type standIn struct {
	mu   sync.Mutex
	sent []sent
}

type sent struct {
	*http.Request
	body string
}

type object = map[string]any

func marshal(v any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

func (s *standIn) requests() []sent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

var (
	quoted     = regexp.MustCompile(`«([^»]*)»`)
	toolResult = regexp.MustCompile(`"(tool_result|function_call_output|tool_call_id)"`)
)

// A turn is what the stand-in is about to answer.
type turn struct {
	w            http.ResponseWriter
	stream, call bool
	text         string
	deltas       []string
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.sent = append(s.sent, sent{r, string(body)})
	s.mu.Unlock()

	var request object
	_ = json.Unmarshal(body, &request)
	t := turn{w: w, stream: request["stream"] == true, call: request["tools"] != nil && !toolResult.Match(body)}
	for _, m := range quoted.FindAllStringSubmatch(marshal(request), -1) {
		_ = json.Unmarshal([]byte(`"`+m[1]+`"`), &t.text)
	}
	if t.call {
		t.text = marshal(object{"to": t.text})
	}
	t.deltas = strings.Split(t.text, "")
	if n, err := strconv.Atoi(strings.TrimPrefix(fmt.Sprint(request["model"]), "cut-")); err == nil {
		n = min(n, len(t.deltas))
		t.deltas = []string{strings.Join(t.deltas[:n], ""), strings.Join(t.deltas[n:], "")}
	}
	w.Header().Set("Content-Type", map[bool]string{false: "application/json", true: "text/event-stream"}[t.stream])
	switch r.URL.Path {
	case "/v1/chat/completions":
		t.chat()
	case "/v1/responses":
		t.responses()
	case "/v1/messages":
		t.messages()
	default:
		t.send(object{"object": "list", "data": []object{{"object": "embedding", "index": 0, "embedding": []float64{0.5}}}})
	}
}

func (t turn) send(v object) {
	if !t.stream {
		_, _ = io.WriteString(t.w, marshal(v))
		return
	}
	if typ, ok := v["type"]; ok {
		_, _ = fmt.Fprintf(t.w, "event: %s\n", typ)
	}
	_, _ = fmt.Fprintf(t.w, "data: %s\n\n", marshal(v))
}

func (t turn) chat() {
	message, reason := object{"role": "assistant", "content": t.text}, "stop"
	function := object{"name": "send", "arguments": t.text}
	if t.call {
		message["content"], reason = nil, "tool_calls"
		message["tool_calls"] = []object{{"index": 0, "id": "call_1", "type": "function", "function": function}}
	}
	send := func(kind string, choice object) {
		choice["index"] = 0
		t.send(object{"id": "chatcmpl-1", "object": kind, "created": 1, "model": "m", "choices": []object{choice}})
	}
	if !t.stream {
		send("chat.completion", object{"message": message, "finish_reason": reason})
		return
	}
	message["content"], function["arguments"] = "", ""
	send("chat.completion.chunk", object{"delta": message})
	for _, d := range t.deltas {
		delta := object{"content": d}
		if t.call {
			delta = object{"tool_calls": []object{{"index": 0, "function": object{"arguments": d}}}}
		}
		send("chat.completion.chunk", object{"delta": delta})
	}
	send("chat.completion.chunk", object{"delta": object{}, "finish_reason": reason})
	_, _ = io.WriteString(t.w, "data: [DONE]\n\n")
}

func (t turn) responses() {
	part := func(text string) object { return object{"type": "output_text", "text": text, "annotations": []any{}} }
	item := func(text string, parts ...object) object {
		if t.call {
			return object{"type": "function_call", "id": "item_1", "call_id": "call_1", "name": "send", "arguments": text}
		}
		return object{"type": "message", "id": "item_1", "role": "assistant", "content": append([]object{}, parts...)}
	}
	response := func(status string, items ...object) object {
		return object{"id": fmt.Sprint("resp_", t.call), "object": "response", "status": status, "model": "m", "output": append([]object{}, items...)}
	}
	done := item(t.text, part(t.text))
	if !t.stream {
		t.send(response("completed", done))
		return
	}
	sequence := 0
	send := func(typ, key string, value any) {
		e := object{"type": "response." + typ, "sequence_number": sequence, key: value}
		if key != "response" {
			e["item_id"], e["output_index"], e["content_index"] = "item_1", 0, 0
		}
		if strings.HasPrefix(typ, "output_text") {
			e["logprobs"] = []any{}
		}
		t.send(e)
		sequence++
	}
	send("created", "response", response("in_progress"))
	send("output_item.added", "item", item(""))
	name, key := "function_call_arguments", "arguments"
	if !t.call {
		name, key = "output_text", "text"
		send("content_part.added", "part", part(""))
	}
	for _, d := range t.deltas {
		send(name+".delta", "delta", d)
	}
	send(name+".done", key, t.text)
	send("output_item.done", "item", done)
	send("completed", "response", response("completed", done))
}

func (t turn) messages() {
	block, reason, kind, key := object{"type": "text", "text": t.text}, "end_turn", "text_delta", "text"
	if t.call {
		block = object{"type": "tool_use", "id": "toolu_1", "name": "send", "input": json.RawMessage(t.text)}
		reason, kind, key = "tool_use", "input_json_delta", "partial_json"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": []object{block}, "usage": usage}
	if !t.stream {
		message["stop_reason"] = reason
		t.send(message)
		return
	}
	if message["content"] = []object{}; t.call {
		block["input"] = object{}
	} else {
		block["text"] = ""
	}
	t.send(object{"type": "message_start", "message": message})
	t.send(object{"type": "content_block_start", "index": 0, "content_block": block})
	for _, d := range t.deltas {
		t.send(object{"type": "content_block_delta", "index": 0, "delta": object{"type": kind, key: d}})
	}
	t.send(object{"type": "content_block_stop", "index": 0})
	t.send(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage})
	t.send(object{"type": "message_stop"})
}
