package proxy

import (
	"bytes"
	"net/http"

	"github.com/piighost/piighost/restore"
)

// An inbound restores one reply.
type inbound struct {
	*table
	// prose restores text for the user. args restores what a tool gets, or is nil if that keeps its placeholders.
	prose, args *restore.Restorer
	// heard, if not nil, collects the model's prose as it came.
	heard *Transcript

	edits []edit
	err   error
}

// whole returns a reply that is one JSON document, restored.
func (in *inbound) whole(doc []byte) ([]byte, error) {
	root, err := parse(doc, in.replyParts, nil)
	if err != nil {
		return nil, refuse(http.StatusBadGateway, "the upstream's reply %v", err)
	}
	in.walk(root)
	return in.apply(doc), in.err
}

// walk restores the complete texts under n.
func (in *inbound) walk(n *node) {
	typ := n.str("type")
	for i := range n.kids {
		switch kid := &n.kids[i]; {
		case kid.kids != nil:
			in.walk(kid)
		case kid.key == "result" && typ == "image_generation_call":
		case in.arguments[kid.key] && typ != "error":
			in.restore(kid, in.args)
		case in.replyProse[kid.key]:
			if n.str("role") == "assistant" || typ == "text" || typ == "output_text" {
				in.hear(kid.text(), true)
			}
			in.restore(kid, in.prose)
		}
	}
}

// restore restores a string, or all the strings in an object or an array.
func (in *inbound) restore(n *node, r *restore.Restorer) {
	if r == nil || in.err != nil {
		return
	}
	text := n.text()
	if n.kind() != '"' {
		text = n.raw
	}
	restored, err := r.Bytes(text)
	if in.err = err; err != nil || bytes.Equal(restored, text) {
		return
	}
	if n.kind() == '"' {
		restored = quote(restored)
	}
	in.edits = append(in.edits, n.replace(restored))
}

// hear notes a part of the model's prose.
func (in *inbound) hear(text []byte, last bool) {
	if in.heard != nil {
		if _, _ = in.heard.Write(text); last {
			_, _ = in.heard.Write([]byte("\n"))
		}
	}
}

// apply makes the edits that were gathered for doc.
func (in *inbound) apply(doc []byte) []byte {
	doc = splice(doc, in.edits)
	in.edits = in.edits[:0]
	return doc
}
