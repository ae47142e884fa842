package format

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/piighost/piighost/internal/cue"
)

func TestCutsDependOnContentAlone(t *testing.T) {
	smallPieces(t, 8<<10)
	for _, in := range []string{
		strings.Repeat("a line of a log\n", 3000) + strings.Repeat("word ", 9000) + "\n" + strings.Repeat("字", 20000),
		wide(strings.Repeat("😀 and more\n", 3000)),
		"id,email\n" + strings.Repeat("\"a\nb\",c\n", 5000),
		"[" + strings.Repeat(`{"a":"b"},`, 5000) + "1]",
	} {
		cuts := func(r io.Reader) (sizes [][3]int) {
			raw, err := each(t, r, "", Options{Steady: true}, func(p *Piece) {
				if sizes = append(sizes, [3]int{len(p.Raw), p.From, len(p.Text)}); !utf8.Valid(p.Text) || len(p.Raw) > 4*pieceSize {
					t.Errorf("%.20q: a piece of %d bytes is too long or cuts a character", in, len(p.Raw))
				}
			})
			if err != nil || string(raw) != in {
				t.Fatalf("%.20q: the pieces differ from the input: %v", in, err)
			}
			return sizes
		}
		if a, b := cuts(strings.NewReader(in)), cuts(iotest.OneByteReader(strings.NewReader(in))); len(a) < 3 || !slices.Equal(a, b) {
			t.Errorf("%.20q: cut as %v and as %v", in, a, b)
		}
	}
}

func TestOneWindowHoldsABlock(t *testing.T) {
	smallPieces(t, 8<<10)
	block := "BEGIN\n" + strings.Repeat(strings.Repeat("Ab1+", 16)+"\n", 300) + "END\n"
	for _, line := range []string{"a line of a log\n", "{\"a\":\"b\"}\n"} {
		_, err := each(t, strings.NewReader(strings.Repeat(line, 500)+block+strings.Repeat(line, 500)), "", Options{}, func(p *Piece) {
			if strings.Contains(string(p.Text[p.From:p.To]), "Ab1+") && !strings.Contains(string(p.Text), block) {
				t.Errorf("among %q, the piece at %d sees only part of the block", line, p.Offset)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// live feeds parts to a Reader one by one, and returns what has come out by the pause after each.
func live(t *testing.T, opts Options, parts ...string) (outs []string) {
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	reader := NewReader(r, "", opts)
	for _, part := range parts {
		go func() { _, _ = io.WriteString(w, part) }()
		out := ""
		for paused := false; !paused || reader.src.due; {
			p, err := reader.Next()
			if err != nil || p.Decode() != nil {
				t.Fatal(err)
			}
			paused, out = p.Paused, out+string(p.Raw)
			for _, f := range p.Fields {
				if f.Cue.Secret() && len(p.Raw) > 0 {
					out += "(secret)"
				}
			}
		}
		outs = append(outs, out)
	}
	return outs
}

func TestPauses(t *testing.T) {
	typed := Options{Settled: func(text []byte, _ int) int { return len(text) }}
	for _, c := range []struct {
		opts        Options
		parts, want []string
	}{
		{Options{}, []string{"one\ntw", "o\n"}, []string{"one\n", "two\n"}},
		{Options{}, []string{"Title\n", "id,password\n", "a,b\n"}, []string{"Title\n", "id,password\n", "a,b\n(secret)"}},
		{Options{}, []string{"id,password\na,\"b\n", "c\"\n"}, []string{"id,password\na,\"b\n(secret)", "c\"\n(secret)"}},
		{Options{}, []string{"{\n\"password\":\n", "\"x\",\n"}, []string{"{\n\"password\":\n", "\"x\",\n(secret)"}},
		{typed, []string{"one\ntw", "o"}, []string{"one\ntw", "o"}},
		{typed, []string{`{"password":"a`, ` b\`, `n"}`}, []string{`{"password":`, `"a b(secret)`, `\n"}(secret)`}},
	} {
		if got := live(t, c.opts, c.parts...); !slices.Equal(got, c.want) {
			t.Errorf("%q came out as %q", c.parts, got)
		}
	}
}

// A stalling reader stops once, in the middle of its input, until the Reader has paused.
type stalling struct {
	head, tail io.Reader
	paused     chan struct{}
}

func (s stalling) Read(p []byte) (int, error) {
	if n, err := s.head.Read(p); err == nil {
		return n, nil
	}
	<-s.paused
	return s.tail.Read(p)
}

func TestRecordsInBulkStayWhole(t *testing.T) {
	const record = "{\n\"name\":\"Ada\",\n\"email\":\"e\"\n}"
	for _, in := range []string{"[\n" + strings.Repeat(record+",\n", 200) + "1]", strings.Repeat(record+"\n", 200)} {
		cut, names := strings.LastIndex(in, `"email"`), 0
		r := stalling{strings.NewReader(in[:cut]), strings.NewReader(in[cut:]), make(chan struct{})}
		resume := sync.OnceFunc(func() { close(r.paused) })
		raw, err := each(t, r, "", Options{}, func(p *Piece) {
			if p.Paused {
				resume()
			}
			for _, f := range p.Fields {
				if f.Cue == cue.Person {
					names++
				}
			}
		})
		if err != nil || string(raw) != in || names != 200 {
			t.Errorf("%d of 200 names are a person's: %v", names, err)
		}
	}
}

func TestPauseAfterAFullPiece(t *testing.T) {
	smallPieces(t, 1<<10)
	if got := live(t, Options{}, strings.Repeat("word ", 40000)); len(got[0]) < 100000 {
		t.Errorf("%d bytes came out", len(got[0]))
	}
}

func TestBinary(t *testing.T) {
	noise := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for in, reason := range map[string]string{
		"PAR1\x15\x04":                                   "Parquet",
		"%PDF-1.7\n1 0 obj\n":                            "PDF",
		"PK\x03\x04\x14\x00":                             "xlsx",
		string(noise):                                    "binary data",
		wide("name,email")[2:]:                           "UTF-16",
		"PAR1 is a gene\n":                               "",
		"8=FIX\x019=1\x0135=A\x01":                       "",
		"\x1b[31mRen\xe9\x1b[0m\n":                       "",
		"up\n" + strings.Repeat("\x00", 9000) + "down\n": "",
	} {
		_, err := each(t, strings.NewReader(in), "", Options{}, func(*Piece) {})
		if errors.Is(err, ErrBinary) != (reason != "") || err != nil && !strings.Contains(err.Error(), reason) {
			t.Errorf("%.20q: %v", in, err)
		}
		if raw, err := each(t, strings.NewReader(in), "", Options{Format: Text}, func(*Piece) {}); err != nil || string(raw) != in {
			t.Errorf("%.20q as text: %v", in, err)
		}
	}
}

func TestDamagedUTF16(t *testing.T) {
	for in, damaged := range map[string]bool{wide("a\ufffdb"): false, wide("a") + "b": true, wide("a") + "\x00\xd8b\x00": true} {
		if _, err := each(t, strings.NewReader(in), "", Options{}, func(*Piece) {}); (err != nil) != damaged {
			t.Errorf("%q: %v", in, err)
		}
	}
}
