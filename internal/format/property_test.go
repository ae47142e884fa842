package format

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	needle      = "né\"ed\\le"
	replacement = "a,\"b\";\t\\\nc😀"
)

func randomText(rng *rand.Rand, needle string) string {
	parts := []string{needle, needle, "word", " x ", "\n", "\"", ",", ";", "\\", "😀", "<", "\t", "1234"}
	n := rng.IntN(6)
	if rng.IntN(100) == 0 {
		n = 3000
	}
	text := []byte("a")
	for range n {
		text = append(text, parts[rng.IntN(len(parts))]...)
	}
	return string(text) + "z"
}

// randomJSON returns a value with the needle in some of its strings, and in JSON within them.
func randomJSON(rng *rand.Rand, depth int, needle string) any {
	switch n := rng.IntN(9); {
	case depth == 0 || n < 2 && depth < 4:
		object := map[string]any{}
		for range rng.IntN(6) {
			object[[]string{"id", "name", "value", "data", "email", "a b", "k" + needle}[rng.IntN(7)]] = randomJSON(rng, depth+1, needle)
		}
		return object
	case n == 2 && depth < 4:
		array := []any{}
		for range rng.IntN(5) {
			array = append(array, randomJSON(rng, depth+1, needle))
		}
		return array
	case n == 3:
		return []any{nil, true, -1.5e30, 123456.0}[rng.IntN(4)]
	}
	return randomText(rng, needle)
}

func marshal(t *testing.T, values []any, indent string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", indent)
	for _, v := range values {
		if err := encoder.Encode(v); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

// TestJSONAgainstEncoder checks that splicing gives what encoding/json gives for the changed values.
func TestJSONAgainstEncoder(t *testing.T) {
	for seed := range uint64(150) {
		smallPieces(t, 1<<10<<(seed%4))
		document := func(needle string) string {
			rng := rand.New(rand.NewPCG(seed, 1))
			var values []any
			for range 1 + rng.IntN(40) {
				record := randomJSON(rng, 0, needle).(map[string]any)
				record["inner"] = marshal(t, []any{[]any{marshal(t, []any{[]any{"a" + needle}}, "")}}, "")
				values = append(values, record)
			}
			if seed%3 == 0 {
				values = []any{values}
			}
			return marshal(t, values, []string{"", " "}[seed/12%2])
		}
		got := rewrite(t, strings.NewReader(document(needle)), "", Options{}, needle, Edit{With: []byte(replacement)})
		if want := document(replacement); got != want {
			t.Fatalf("seed %d: %s", seed, difference(got, want))
		}
	}
}

func difference(got, want string) string {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	from := max(0, i-150)
	return "got\n" + got[from:min(len(got), i+50)] + "\nwant\n" + want[from:min(len(want), i+50)]
}

// TestCSVAgainstReader checks that encoding/csv reads the changed values from a spliced table.
func TestCSVAgainstReader(t *testing.T) {
	for seed := range uint64(150) {
		smallPieces(t, 1<<10<<(seed%4))
		comma := rune(",;\t"[seed%3])
		rows := func(needle string) [][]string {
			rng := rand.New(rand.NewPCG(seed, 2))
			rows := [][]string{{"id", "email", "note", "flag"}}
			for range 1 + rng.IntN(100) {
				rows = append(rows, []string{"first", randomText(rng, needle), randomText(rng, needle), ""})
			}
			return rows
		}
		var in strings.Builder
		w := csv.NewWriter(&in)
		w.Comma, w.UseCRLF = comma, false
		if err := w.WriteAll(rows("NEEDLE")); err != nil {
			t.Fatal(err)
		}
		r := csv.NewReader(strings.NewReader(rewrite(t, strings.NewReader(in.String()), "", Options{}, "NEEDLE", Edit{With: []byte(replacement)})))
		r.Comma = comma
		if got, err := r.ReadAll(); err != nil || !reflect.DeepEqual(got, rows(replacement)) {
			t.Fatalf("seed %d: the values differ: %v", seed, err)
		}
	}
}

// FuzzReader checks, for any input, that nothing is lost, that every X is shown
// to the lanes and can be replaced, and that valid JSON stays valid.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`{"aX":"X\nX","b":[1,{"c":"{\"X\":\"X\"}"}],"aX":1e5}`, "[\n\"X\",\n{\"X\":\"\\ud83d\\ude00X\"}\n]\nX\n", "X\n{\"X\":1}\n{\"X\":\nX",
		"Title X\nid,email\nX,\"X\"\"\nX\"\n\"X,X\nX\n", "id;password\r\n\"{\"\"X\"\":1}\"; X \r\n", wide("a\tb\nX\t\"X\"X\n"),
		"CREATE TABLE `u` (\n  `id` int,\n  `password` text\n);\nINSERT INTO `u` VALUES (1,'X\\'X'),(2,'X');\n",
		"COPY u (id, email) FROM stdin;\n1\tX\n\\.\n", `{"columns":["id","password"],"data":[[1,"X"],[2,{"S":"X"}]]}`, "sep=|\nid|email\n1|=\"X\"\n",
	} {
		for size := range uint8(6) {
			f.Add(strings.Repeat(seed, 1+int(size)), size*45)
		}
	}
	f.Fuzz(func(t *testing.T, in string, knobs uint8) {
		smallPieces(t, 16<<(knobs&7))
		opts := Options{Format: []Format{Auto, Auto, CSV, JSON}[knobs>>3&3]}
		reader := func() io.Reader { return strings.NewReader(in) }
		var cursor Cursor
		raw, err := each(t, reader(), "", opts, func(p *Piece) {
			for i := p.From; i < p.To; i++ {
				if p.Text[i] == 'X' {
					cursor.End(p, i+1)
					p.Record(i, i+1)
				}
			}
			cursor.Pass(p)
		})
		if errors.Is(err, ErrBinary) || errors.Is(err, ErrNesting) || err != nil && in[0] >= 0xfe {
			return
		}
		if err != nil || string(raw) != in || cursor.base.Byte != int64(len(in)) {
			t.Fatalf("read as %q: %v", raw, err)
		}
		if out := rewrite(t, reader(), "", opts, "X", Edit{With: []byte("Y")}); in != "" && in[0] < 0xfe &&
			!strings.Contains(in, "0058") && out != strings.ReplaceAll(in, "X", "Y") {
			t.Fatalf("rewritten as %q", out)
		}
		for _, edit := range []Edit{{With: []byte(replacement)}, {With: []byte("Y"), Drop: true}} {
			out := rewrite(t, reader(), "", opts, "X", edit)
			if whole := len(in) < pieceSize/2 && opts.Format != CSV; whole && !edit.Drop && json.Valid([]byte(in)) &&
				opens(strings.TrimSpace(in)[0]) && !json.Valid([]byte(out)) {
				t.Fatalf("no longer JSON: %q", out)
			}
		}
	})
}

// TestPasswordColumnKeepsItsCue saves random tables in the ways that people do, with cells that read like cues.
func TestPasswordColumnKeepsItsCue(t *testing.T) {
	columns := [][]string{
		{"id", "1", "27", "31337"}, {"", "0", "1"}, {"Full Name", "Ada Lovelace", `"Hopper, Grace"`}, {"email", "ada@example.com", ""},
		{"role", "user", "customer", "admin"}, {"channel", "phone", "mobile", "email", "web"}, {"2024", "15", "7.5"},
		{"note", "", "call me", "\"two\nlines\"", `"a; b, c"`}, {"created at", "2024-01-02 10:11:12", "2 Jan 2024"}, {"city", "Leeds", "São Paulo"},
	}
	titles := []string{"", "", "", "Users\n", "Customer export\n\n", "Report|||\n", "Exported by|Ada\nDate|2024-01-02\n\n", "# users, by name\n"}
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 6))
		pick := func(values ...string) string { return values[rng.IntN(len(values))] }
		order := rng.Perm(len(columns))[:1+rng.IntN(6)]
		if name := columns[order[0]][0]; len(order) == 1 && !isLabel([]byte(name)) {
			continue // "password,2024" reads as a key and its value
		}
		at, rows, in := rng.IntN(len(order)+1), 1+rng.IntN(12), pick(titles...)
		for row := range rows + 1 {
			var cells []string
			for _, n := range order {
				if cells = append(cells, columns[n][0]); row > 0 {
					cells[len(cells)-1] = pick(columns[n][1:]...)
				}
			}
			if cells = slices.Insert(cells, at, "password"); row > 0 {
				cells[at] = pick("hunter2", "hunter", "hunter two")
			}
			in += strings.Join(cells, "|") + "\n" + pick("", "", "", "", "", "", "", "\n")
		}
		in = strings.NewReplacer("|", pick(",", ";", "\t"), "\n", pick("\n", "\r\n")).Replace(in)
		if got := describe(t, in, pick("", "a.csv"), Options{}); strings.Count(got, ":password=hunter") != rows {
			t.Errorf("seed %d: %q\n%.200s", seed, in, got)
		}
	}
}

// TestStallsChangeNoBytes stalls inputs at random places, with and without the incomplete line going out.
func TestStallsChangeNoBytes(t *testing.T) {
	inputs := []string{
		"[\n" + strings.Repeat(`{"aX": ["X y X", "{\"b\":\"X\"}",`+"\n"+`1234]},`+"\n", 90) + "1]\n",
		strings.Repeat("{\n\"a\": [\"X\"],\n\"b\": \"\\u00e9 X\"\n}\n", 90),
		strings.Repeat(`{"a":"X y"}`+"\nX\n", 9),
		"Title\nid,email\n" + strings.Repeat("X,\"a X\n\"\"X\"\n", 9),
	}
	for seed := range 80 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			rng, in, opts := rand.New(rand.NewPCG(uint64(seed), 7)), inputs[seed%4], Options{}
			if seed%8 < 4 {
				opts.Settled = func(text []byte, _ int) int { return len(text) }
			}
			cut := rng.IntN(len(in))
			r := stalling{strings.NewReader(in[:cut]), strings.NewReader(in[cut:]), make(chan struct{})}
			time.AfterFunc(time.Duration(1+seed/8%2)*patience*5/4, func() { close(r.paused) })
			if out := rewrite(t, r, "", opts, "X", Edit{With: []byte("Y")}); out != strings.ReplaceAll(in, "X", "Y") {
				t.Errorf("stalled at %d: %s", cut, difference(out, strings.ReplaceAll(in, "X", "Y")))
			}
		})
	}
}
