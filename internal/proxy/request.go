package proxy

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/internal/scan"
	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/redact"
)

// An outbound collects the texts of a request, so that one run masks them all
// and a value found in one is masked in the others.
type outbound struct {
	*table
	doc      []byte
	policies map[string]string
	// holds reports whether the thread has a value.
	holds func(value []byte) (bool, error)
	// lasting says that the request belongs to a lasting thread.
	lasting    bool
	allowMedia bool

	texts    []*locate.Input
	literals []*node
	err      error
}

// A slot is the Tag of a text: what it was, and how its masked form goes back into the request.
type slot struct {
	text []byte
	put  func(masked []byte) edit
}

// A place is what a node inherits from those around it.
type place struct {
	// model says that the model wrote it, so that it holds what the proxy restored.
	model bool
	// argument says that a tool gets it. Such a value must come back, so it is never left readable.
	argument bool
	// result says that a tool wrote it, and so may repeat what the proxy restored.
	result bool
	// media says that it is in an image or a file that was let through.
	media bool
}

// mask returns the request with all its texts masked.
func (o *outbound) mask(ctx context.Context, r *redact.Redactor) ([]byte, error) {
	root, err := parse(o.doc, o.parts, o.schemas)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the request %v", err)
	}
	for _, key := range []string{"previous_response_id", "conversation"} {
		if root.get(key).given() {
			o.needThread(key)
		}
	}
	if root.get("container").kind() == '"' || root.get("container").get("id").given() {
		o.needThread("container")
	}
	if root.get("background").given() && !root.get("stream").given() {
		o.refuse("a background response is fetched later, where it can't be restored: stream it")
	}
	// The turns come last: a name in the system prompt is not one that the model brought up.
	slices.SortStableFunc(root.kids, func(a, b node) int { return turnsLast(a.key) - turnsLast(b.key) })
	if o.object(root, place{}); o.err != nil {
		return nil, o.err
	}
	if err := o.learn(ctx, r); err != nil {
		return nil, err
	}
	if o.literals != nil {
		o.add(root, nil, format.Text, place{result: true}, nil) // makes the run keep its plain values for the literals too
	}
	edits, err := o.maskTexts(ctx, r)
	if err != nil {
		return nil, err
	}
	literals, err := o.maskLiterals(ctx, r)
	return splice(o.doc, append(edits, literals...)), err
}

// maskTexts returns the edits that mask the texts collected.
func (o *outbound) maskTexts(ctx context.Context, r *redact.Redactor) ([]edit, error) {
	masked, err := r.Collect(ctx, o.texts...)
	if err != nil {
		return nil, err
	}
	var edits []edit
	for i, text := range masked {
		if s := o.texts[i].Tag.(slot); !bytes.Equal(text, s.text) {
			edits = append(edits, s.put(text))
		}
	}
	return edits, nil
}

// learn reads a long request once beforehand, since a single pass spreads a value only so far back.
func (o *outbound) learn(ctx context.Context, r *redact.Redactor) error {
	if len(o.doc) <= 512<<10 && len(o.texts) <= 512 {
		return nil
	}
	return r.Learn(ctx, func(yield func(*locate.Input) bool) {
		for _, text := range o.texts {
			again := *text
			if again.Reader = bytes.NewReader(text.Tag.(slot).text); !yield(&again) {
				return
			}
		}
	})
}

func turnsLast(key string) int { return slices.Index([]string{"messages", "input"}, key) }

// object collects the texts of one of the API's own objects.
func (o *outbound) object(n *node, at place) {
	typ, role := n.str("type"), n.str("role")
	if typ == "redacted_thinking" || typ == "thinking" && n.get("signature").given() {
		return // signed: it came from the upstream and was never restored
	}
	at = at.within(typ, role)
	defines := o.definitions[n.key] && !at.argument
	if typ == "item_reference" || n.key == "input" && typ+role == "" && n.get("id").given() {
		o.needThread("an item_reference")
	}
	if o.isMedia(n, typ) {
		at.media = o.passMedia()
	}
	for i := range n.kids {
		switch kid := &n.kids[i]; {
		case !kid.given() || kid.kind() == 't' || o.intact[kid.key]:
		case o.sealed[kid.key] && isSeal(kid), defines && o.credentials[kid.key]:
		case defines && o.schemas[kid.key]:
			o.schema(kid)
		case o.payloads[kid.key] && o.passMedia():
		case at.media && slices.Contains([]string{"data", "url", "file_id", "result", "frames"}, kid.key):
		case kid.key == "name" && (o.tools[n.key] || o.tools[typ] || role == "tool" || role == "function") && isLabel(kid):
		case kid.key == "name" && role != "" && kid.kind() == '"':
			o.speaker(kid)
		case kid.key == "variables" && kid.kind() == '{':
			o.variables(kid)
		default:
			o.value(kid, at)
		}
	}
}

// within returns the place inside an object of the given type and role.
func (at place) within(typ, role string) place {
	switch {
	case role != "":
		at.model, at.result = role == "assistant", role == "tool" || role == "function"
	case typ == "reasoning":
		at.model = true
	case strings.HasSuffix(typ, "_call"):
		at.model, at.argument = true, true
	case strings.HasSuffix(typ, "_output") || strings.HasSuffix(typ, "_result"):
		at.result = true
	}
	return at
}

// value collects the texts of a member of one of the API's objects, or of an item of one.
func (o *outbound) value(n *node, at place) {
	if at.model && (n.key == "arguments" || n.key == "input" || n.key == "tool_calls" || n.key == "function_call") {
		at.argument = true
	}
	switch kind := n.kind(); {
	case kind == '[' && o.parts[n.key]:
		for i := range n.kids {
			o.value(&n.kids[i], at)
		}
	case kind == '{' && o.parts[n.key] && !isFreeForm(n):
		o.object(n, at)
	case o.labels[n.key] && isLabel(n):
	case kind == '"' && o.prose[n.key]:
		o.text(n, at)
	case kind == '0' && n.key == "input":
		o.refuse("input given as token numbers can't be inspected: send text (in LangChain, check_embedding_ctx_length=False)")
	default:
		o.data(n, at)
	}
}

// isFreeForm reports whether an object is the user's own, though its key is one of the API's.
func isFreeForm(n *node) bool {
	if n.key == "input" {
		return n.keyStart > 0 // a tool's arguments, and not an item of the input
	}
	return (n.key == "content" || n.key == "output") && !n.get("type").given()
}

var (
	labelBytes = scan.NewSet(scan.Upper + scan.Lower + scan.Digits + "_-.:/")
	sealBytes  = scan.NewSet(scan.Upper + scan.Lower + scan.Digits + "_-.:/+=")
)

// isLabel reports whether n is a number, or a string that could be an id or an enum.
func isLabel(n *node) bool {
	text := n.text()
	return n.kind() == '0' || n.kind() == '"' && len(text) <= 512 && madeOf(text, labelBytes.Has)
}

// isSeal reports whether n could be a signature or a ciphertext.
func isSeal(n *node) bool {
	text := n.text()
	return len(text) >= 16 && madeOf(text, sealBytes.Has)
}

func madeOf(text []byte, allowed func(byte) bool) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return !allowed(c) })
}

func (o *outbound) isMedia(n *node, typ string) bool {
	switch typ {
	case "document":
		source := n.get("source").str("type")
		return source != "text" && source != "content"
	case "image_generation_call":
		return n.get("result").given()
	}
	return o.media[typ]
}

// passMedia reports whether images and files may pass, and refuses the request if not.
func (o *outbound) passMedia() bool {
	if !o.allowMedia {
		o.refuse("images, sound and files can't be inspected: start the proxy with --allow-media to send them as they are")
	}
	return o.allowMedia
}

// text collects a string. If it holds a JSON document, as tools' arguments and results do, that stays one.
func (o *outbound) text(n *node, at place) {
	text, form := jsontext.Value(n.text()), format.Text
	if (text.Kind() == '{' || text.Kind() == '[') && text.IsValid() {
		form = format.JSON
	}
	o.add(n, text, form, at, func(masked []byte) edit { return n.replace(quote(masked)) })
}

// data collects a value of unknown meaning as JSON, with its key, which may be a cue or a value itself.
func (o *outbound) data(n *node, at place) {
	if n.key != "input" && bytes.Contains(n.raw, []byte(`"data:`)) && bytes.Contains(n.raw, []byte(";base64,")) {
		o.passMedia()
	}
	start, open, shut := n.start, "", ""
	if n.keyStart > 0 && !o.prose[n.key] {
		start, open, shut = n.keyStart, "{", "}"
	} else if n.kind() != '{' {
		open, shut = "[", "]"
	}
	doc := slices.Concat([]byte(open), o.doc[start:n.end()], []byte(shut))
	o.add(n, doc, format.JSON, at, func(masked []byte) edit {
		return edit{start, n.end(), masked[len(open) : len(masked)-len(shut)]}
	})
}

// speaker collects the name of a message's author, in which the API allows no brackets.
func (o *outbound) speaker(n *node) {
	const open = `{"username":`
	doc := slices.Concat([]byte(open), quote(n.text()), []byte("}"))
	o.add(n, doc, format.JSON, place{}, func(masked []byte) edit {
		name := masked[bytes.IndexByte(masked, ':')+1 : len(masked)-1]
		return n.replace(slices.DeleteFunc(name, func(c byte) bool { return c == '<' || c == '>' }))
	})
}

// variables collects a stored prompt's variables: the user's own keys, each with a text or a part.
func (o *outbound) variables(n *node) {
	for i := range n.kids {
		kid := &n.kids[i]
		if part, err := parse(kid.raw, nil, nil); err == nil && o.isMedia(part, part.str("type")) {
			o.passMedia()
		} else {
			o.data(kid, place{})
		}
	}
}

func (o *outbound) add(n *node, text []byte, form format.Format, at place, put func([]byte) edit) {
	input := &locate.Input{
		Name: "the value at byte " + strconv.Itoa(n.start), Reader: bytes.NewReader(text),
		Options: locate.Options{Format: form}, Tag: slot{text, put},
		Restored: at.model || at.result, Assistant: o.lasting && at.model && !at.argument && !at.result,
	}
	if form == format.JSON {
		input.Options.Fields = o.policies
	}
	o.texts = append(o.texts, input)
}

func (o *outbound) needThread(what string) {
	if !o.lasting {
		o.refuse(what + " refers to state kept upstream, whose placeholders only a lasting thread can restore: " +
			"start the proxy with --vault and send " + ThreadHeader)
	}
}

func (o *outbound) refuse(why string) {
	if o.err == nil {
		o.err = refuse(http.StatusBadRequest, "%s", why)
	}
}
