package format

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestRawsConcatenate(t *testing.T) {
	in := strings.Repeat("a line of a log\n", 50000) + strings.Repeat("word ", 300000)
	var out []byte
	for r := NewReader(bytes.NewReader([]byte(in)), "", Options{}); ; {
		p, err := r.Next()
		if err == io.EOF {
			break
		}
		if err != nil || p.Decode() != nil {
			t.Fatal(err)
		}
		out = append(out, p.Text[p.From:p.To]...)
		p.Release()
	}
	if string(out) != in {
		t.Error("the pieces differ from the input")
	}
}
