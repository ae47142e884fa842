package format

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/cue"
)

// smallPieces makes the test's inputs span many pieces.
func smallPieces(t testing.TB, size int) {
	old := pieceSize
	pieceSize = size
	t.Cleanup(func() { pieceSize = old })
}

// each decodes an input piece by piece, and checks what holds for every piece.
func each(t testing.TB, r io.Reader, name string, opts Options, visit func(*Piece)) (raw []byte, err error) {
	t.Helper()
	for reader := NewReader(r, name, opts); ; {
		p, err := reader.Next()
		if err == nil {
			err = p.Decode()
		}
		if err != nil {
			return raw, err
		}
		if p.Offset != int64(len(raw)) || p.From > p.To || p.To > len(p.Text) || len(p.Raw) == 0 && !p.Last && !p.Paused {
			t.Fatalf("at %d: a piece of %d bytes at %d has %d..%d of %d", len(raw), len(p.Raw), p.Offset, p.From, p.To, len(p.Text))
		}
		at := 0
		for _, f := range p.Fields {
			if f.Start != at || p.Text[f.End] != 0 {
				t.Fatalf("a field lies at %d..%d after %d", f.Start, f.End, at)
			}
			at = f.End + 1
		}
		if len(p.Fields) > 0 && at != len(p.Text) {
			t.Fatalf("the fields end at %d of %d", at, len(p.Text))
		}
		raw = append(raw, p.Raw...)
		last := p.Last
		visit(p)
		if p.Release(); last {
			return raw, nil
		}
	}
}

// rewrite replaces every old in the decoded input as edit says.
func rewrite(t testing.TB, r io.Reader, name string, opts Options, old string, edit Edit) string {
	t.Helper()
	var out []byte
	overrun := 0
	_, err := each(t, r, name, opts, func(p *Piece) {
		var edits []Edit
		at := min(p.From+overrun, p.To)
		if overrun -= at - p.From; at > p.From {
			edits = append(edits, Edit{Start: p.From, End: at})
		}
		for {
			n := bytes.Index(p.Text[at:], []byte(old))
			if n < 0 || at+n >= p.To {
				break
			}
			edit.Start, at = at+n, at+n+len(old)
			edit.End, overrun = min(at, p.To), max(0, at-p.To)
			edits = append(edits, edit)
		}
		out = p.Splice(out, edits)
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

var cueNames = map[cue.Kind]string{
	cue.Password: "password", cue.Token: "token", cue.Person: "person", cue.Email: "email", cue.Phone: "phone",
	cue.Card: "card", cue.Username: "user", cue.Authorization: "auth", cue.Street: "street", cue.GovID: "id",
}

// describe lists an input's values as path=value, with :cue after the path, or says that it is text.
func describe(t testing.TB, in, name string, opts Options) string {
	t.Helper()
	var values []string
	raw, err := each(t, strings.NewReader(in), name, opts, func(p *Piece) {
		if !p.decoded {
			values = append(values, "text")
		}
		for _, f := range p.Fields {
			value := p.Text[max(f.Start, p.From):f.End]
			switch {
			case f.Key != nil && f.Key.Keep:
				values = append(values, fmt.Sprintf("%s:keep=%s", f.Key.Path, value))
			case f.Key != nil && cueNames[f.Cue]+f.Key.Mask != "":
				values = append(values, fmt.Sprintf("%s:%s=%s", f.Key.Path, cueNames[f.Cue]+f.Key.Mask, value))
			case f.Key != nil:
				values = append(values, fmt.Sprintf("%s=%s", f.Key.Path, value))
			case f.place == place{}:
				values = append(values, fmt.Sprintf("%q", value))
			}
		}
	})
	if err != nil || string(raw) != in {
		t.Fatalf("%q was read as %q: %v", in, raw, err)
	}
	return strings.Join(values, " | ")
}
