package proxy

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/piighost/piighost/restore"
)

// A stream restores a reply that comes as events. Each event goes on at once,
// less a possible start of a placeholder. If a text ends while such a start is
// held, one more delta is made for it.
type stream struct {
	*inbound
	api      api
	channels []*channel
	// out is the events to be sent.
	out []byte
	// added counts the events made here, by which later sequence numbers move; next is the next such number.
	added, next int
	// over says that the last event was the one that ends a reply.
	over bool
}

// A channel is one text that arrives in deltas.
type channel struct {
	// group is the index of its choice, output item or content block, and name tells it from the others there.
	group, name string
	w           *restore.Writer
	restored    bytes.Buffer
	// delta makes an event like the channel's last, for another JSON string.
	delta func(text []byte) event
}

// relay restores e, and leaves in s.out what is to be sent for it.
func (s *stream) relay(e event) error {
	s.out, s.over = s.out[:0], false
	if root, err := parse(e.data, s.replyParts, nil); err == nil {
		switch s.api {
		case chat:
			s.chunk(e, root)
		case responses:
			s.responseEvent(e, root)
		default:
			s.messageEvent(e, root)
		}
		s.renumber(root)
		e.data = s.apply(e.data)
	} else if string(e.data) == "[DONE]" {
		s.finish("")
	}
	if s.err == nil {
		s.out = e.append(s.out)
	}
	return s.err
}

// chunk handles an event of Chat Completions.
func (s *stream) chunk(e event, root *node) {
	choices := root.get("choices")
	for i := range choices.kids {
		choice := &choices.kids[i]
		group, delta, last := indexOf(choice, "index"), choice.get("delta"), choice.get("finish_reason").given()
		// form is the text's place in a delta, and also its channel's name.
		feed := func(n *node, r *restore.Restorer, form string) {
			s.feed(n, r, group, form, last, func(text []byte) event {
				edits := []edit{choices.replace(fmt.Appendf(nil, `[{"index":%s,"delta":`+form+`,"finish_reason":null}]`, group, text))}
				if usage := root.get("usage"); usage.given() {
					edits = append(edits, usage.replace([]byte("null")))
				}
				return event{e.head, splice(e.data, edits)}
			})
		}
		feed(delta.get("content"), s.prose, `{"content":%s}`)
		feed(delta.get("refusal"), s.prose, `{"refusal":%s}`)
		feed(delta.get("audio").get("transcript"), s.prose, `{"audio":{"transcript":%s}}`)
		feed(delta.get("function_call").get("arguments"), s.args, `{"function_call":{"arguments":%s}}`)
		for _, call := range delta.get("tool_calls").kids {
			form := `{"tool_calls":[{"index":` + indexOf(&call, "index")
			feed(call.get("function").get("arguments"), s.args, form+`,"function":{"arguments":%s}}]}`)
			feed(call.get("custom").get("input"), s.args, form+`,"custom":{"input":%s}}]}`)
		}
		if last {
			s.finish(group)
		}
	}
}

// responseEvent handles an event of Responses.
func (s *stream) responseEvent(e event, root *node) {
	typ, group := root.str("type"), indexOf(root, "output_index")
	name, isDelta := strings.CutSuffix(strings.TrimPrefix(typ, "response."), ".delta")
	if delta := root.get("delta"); isDelta && delta.kind() == '"' {
		var r *restore.Restorer
		switch name {
		case "output_text", "refusal", "reasoning_text", "reasoning_summary_text", "audio.transcript":
			r = s.prose
		case "function_call_arguments", "mcp_call_arguments", "custom_tool_call_input", "code_interpreter_call_code", "shell_call_command":
			r = s.args
		}
		for _, key := range []string{"content_index", "summary_index", "command_index"} {
			name += " " + indexOf(root, key)
		}
		s.feed(delta, r, group, name, false, s.like(e, root, delta))
		return
	}
	if strings.HasSuffix(typ, ".done") {
		s.finish(group)
	} else if root.get("response").given() {
		s.finish("")
	}
	s.walk(root)
}

// messageEvent handles an event of Anthropic's Messages. Thinking is signed, and passes as it is.
func (s *stream) messageEvent(e event, root *node) {
	group, delta := indexOf(root, "index"), root.get("delta")
	switch delta.str("type") {
	case "text_delta":
		s.feed(delta.get("text"), s.prose, group, "text", false, s.like(e, root, delta.get("text")))
		return
	case "input_json_delta":
		s.feed(delta.get("partial_json"), s.args, group, "input", false, s.like(e, root, delta.get("partial_json")))
		return
	}
	switch root.str("type") {
	case "content_block_stop":
		s.finish(group)
	case "message_delta", "message_stop":
		s.finish("")
	}
	s.walk(root)
}

// like returns a maker of events that are e with another string at n.
func (s *stream) like(e event, root, n *node) func([]byte) event {
	return func(text []byte) event {
		edits := []edit{n.replace(text)}
		if number := root.get("sequence_number"); number.given() {
			edits = append(edits, number.replace(strconv.AppendInt(nil, int64(s.next), 10)))
			s.added, s.next = s.added+1, s.next+1
		}
		if logprobs := root.get("logprobs"); logprobs.given() {
			edits = append(edits, logprobs.replace([]byte("[]")))
		}
		return event{e.head, splice(e.data, edits)}
	}
}

// renumber keeps sequence numbers counting up past the events made here.
func (s *stream) renumber(root *node) {
	number := root.get("sequence_number")
	if n, err := strconv.Atoi(string(number.raw)); err == nil && s.err == nil {
		s.edits = append(s.edits, number.replace(strconv.AppendInt(nil, int64(n+s.added), 10)))
		s.next = n + s.added + 1
	}
}

// feed passes the string n through its channel, and ends that if last is set.
func (s *stream) feed(n *node, r *restore.Restorer, group, name string, last bool, delta func([]byte) event) {
	if n.kind() != '"' || r == nil || s.err != nil {
		return
	}
	i := slices.IndexFunc(s.channels, func(c *channel) bool { return c.group == group && c.name == name })
	if i < 0 {
		c := &channel{group: group, name: name}
		c.w = r.NewWriter(&c.restored)
		i, s.channels = len(s.channels), append(s.channels, c)
	}
	c, text := s.channels[i], n.text()
	c.delta = delta
	if r == s.prose {
		s.hear(text, false)
	}
	if _, s.err = c.w.Write(text); last {
		s.err = c.w.Close()
	} else if s.err == nil {
		s.err = c.w.Err() // a tool must not get as far as an unresolved placeholder
	}
	if !bytes.Equal(c.restored.Bytes(), text) {
		s.edits = append(s.edits, n.replace(quote(c.restored.Bytes())))
	}
	c.restored.Reset()
}

// finish ends the channels of a group, or all if it is "", and sends what they still hold.
func (s *stream) finish(group string) {
	s.over = group == ""
	s.hear(nil, true)
	s.channels = slices.DeleteFunc(s.channels, func(c *channel) bool {
		if s.err != nil || group != "" && c.group != group {
			return false
		}
		if s.err = c.w.Close(); s.err == nil && c.restored.Len() > 0 {
			s.out = c.delta(quote(c.restored.Bytes())).append(s.out)
		}
		return true
	})
}

// indexOf returns the number under key as it is written, or "0".
func indexOf(n *node, key string) string {
	if index := n.get(key); index.kind() == '0' {
		return string(index.raw)
	}
	return "0"
}
