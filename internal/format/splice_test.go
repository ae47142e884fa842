package format

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestSpliceEscapes(t *testing.T) {
	for _, c := range []struct{ name, in, old, with, want string }{
		{"", "a X b", "X", "\"\n", "a \"\n b"},
		{"", `{"k":"\u00e9\nX\/"}`, "X", "\"\\\n\x01\xff", `{"k":"\u00e9\n\"\\\n\u0001` + "\xff" + `\/"}`},
		{"", `{"k":"a\u0040b\ud83d\ude00!"}`, "@b😀", "Y", `{"k":"aY!"}`},
		{"", `{"k":"\ud800x"}`, "\xed\xa0\x80x", "\xed\xa0\x80y", `{"k":"\ud800y"}`},
		{"", `{"k":"{\"a\":\"\\u0058\"}"}`, "X", `"`, `{"k":"{\"a\":\"\\\"\"}"}`},
		{"", `{"k":1234.5}`, "1234.5", "<N>", `{"k":"<N>"}`},
		{"", `{"k":"{\"a\":1234}"}`, "1234", "<N>", `{"k":"{\"a\":\"<N>\"}"}`},
		{"", "{\"ada\":1}\n{\"ada\":2,\"b\":{\"ada\":3}}\n", "ada", "<U>", "{\"<U>\":1}\n{\"<U>\":2,\"b\":{\"<U>\":3}}\n"},
		{"a.csv", "a,b\r\nX,to X or X\r\n", "X", "1,2", "a,b\r\n\"1,2\",\"to 1,2 or 1,2\"\r\n"},
		{"a.csv", "a;b\nX;\"\"\"X\"\n", "X", `1,"`, "a;b\n\"1,\"\"\";\"\"\"1,\"\"\"\n"},
		{"", "a,email\r\"1\n2\",X\r", "X", "Y", "a,email\r\"1\n2\",Y\r"},
		{"a.tsv", "a\tb\nX\ty\n", "X", `5" disk`, "a\tb\n5\" disk\ty\n"},
		{"a.csv", "a,b\nx,\"{\"\"k\"\":\"\"X\"\"}\"\n", "X", `"`, "a,b\nx,\"{\"\"k\"\":\"\"\\\"\"\"\"}\"\n"},
		{"", wide("a,email\n😀,X\n"), "X", "é,", wide("a,email\n😀,\"é,\"\n")},
	} {
		if got := rewrite(t, strings.NewReader(c.in), c.name, Options{}, c.old, Edit{With: []byte(c.with)}); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.in, got, c.want)
		}
	}
}

func wide(text string) string {
	var out []byte
	for _, u := range utf16.Encode([]rune(bom + text)) {
		out = append(out, byte(u), byte(u>>8))
	}
	return string(out)
}

func TestUTF16IsCutBetweenCharacters(t *testing.T) {
	smallPieces(t, 1<<10)
	in := wide(`{"a":"` + strings.Repeat("字", 2000) + `","b":"X"}`)
	got := rewrite(t, strings.NewReader(in), "", Options{Only: []string{"b"}}, "X", Edit{With: []byte("X")})
	if got != in {
		t.Error("a long string that is not searched has changed")
	}
}

func TestNumbers(t *testing.T) {
	got := rewrite(t, strings.NewReader(`{"N":"N","b":"a N","c":"[\"N\"]"}`), "", Options{}, "N", Edit{With: []byte("1e3"), Number: true})
	if want := `{"1e3":1e3,"b":"a 1e3","c":"[1e3]"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	got = rewrite(t, strings.NewReader(`[1234,"1234"]`), "", Options{NullNumbers: true}, "1234", Edit{With: []byte("N")})
	if want := `[null,"N"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDrop(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a\nb X X\nc\nX", "a\nc\n"},
		{"", "{\"a\":\"X\"}\nX\nb\n{\"a\":\"c\"}\n", "b\n{\"a\":\"c\"}\n"},
		{"a.csv", "X,b\n\"1\n2\",X\nc,d\n", "Y,b\nc,d\n"},
		{"", `[{"a":"X"}, {"a":"X"}, "b", "X"]`, `[ "b"]`},
		{"a.json", `{"by":"X","a":[{"b":["X"]}],"c":["X",1,"X"]}`, `{"by":"Y","a":[],"c":[1]}`},
		{"", "{\n\"a\":\"X\"\n}\n{\n\"a\":\"b\"\n}\n", "{\n\"a\":\"b\"\n}\n"},
	} {
		if got := rewrite(t, strings.NewReader(c[1]), c[0], Options{}, "X", Edit{With: []byte("Y"), Drop: true}); got != c[2] {
			t.Errorf("%q: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestDropAcrossPieces(t *testing.T) {
	smallPieces(t, 512)
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var items, want, got []map[string]string
		for i, head := 0, rng.IntN(220); i < 200; i++ {
			item := map[string]string{"a": "X", "b": fmt.Sprint("n", i)}
			if items = append(items, item); i >= head && rng.IntN(2) == 0 {
				item["a"], want = "y", append(want, item)
			}
		}
		in, _ := json.MarshalIndent(items, "", " ")
		out := rewrite(t, strings.NewReader(string(in)), "", Options{}, "X", Edit{Drop: true})
		if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.EqualFunc(got, want, func(a, b map[string]string) bool { return a["b"] == b["b"] }) {
			t.Fatalf("seed %d: %v\n%s", seed, err, out)
		}
	}
}

func TestTruncate(t *testing.T) {
	for in, want := range map[string]string{
		"a\nb X\nc\n": "a\n",
		"{\"a\":\"b\"}\n{\"a\":\"c\",\"d\":\"X\"}": "{\"a\":\"b\"}\n",
		wide("id,email\n\"1\n2\",X\n"):             wide("id,email\n"),
	} {
		_, err := each(t, strings.NewReader(in), "", Options{}, func(p *Piece) {
			p.Truncate(strings.Index(string(p.Text), "X"))
			if got := string(p.Splice(nil, nil)); got != want {
				t.Errorf("%q: got %q", in, got)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestPositions(t *testing.T) {
	smallPieces(t, 64)
	filler := strings.Repeat("{\"k\":\"é\"}\n", 30)
	for in, want := range map[string][2]Position{
		filler + "é X":                  {{333, 302, 31, 3}, {334, 303, 31, 4}},
		filler + `{"k":"\n\u0058"}`:     {{338, 308, 31, 9}, {344, 314, 31, 15}},
		wide("😀X"):                      {{6, 2, 1, 2}, {8, 3, 1, 3}},
		"id,email\n\"\"\"\n\"\"X\",b\n": {{15, 15, 3, 3}, {16, 16, 3, 4}},
	} {
		var c Cursor
		var got [2]Position
		_, err := each(t, strings.NewReader(in), "", Options{}, func(p *Piece) {
			if i := strings.Index(string(p.Text[:p.To]), "X"); i >= p.From {
				got = [2]Position{c.Start(p, i), c.End(p, i+1)}
			}
			c.Pass(p)
		})
		if err != nil || got != want {
			t.Errorf("%.20q: got %v, want %v: %v", in, got, want, err)
		}
	}
}
