package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/presets"
	"github.com/piighost/piighost/redact"
	"github.com/piighost/piighost/restore"
	"github.com/piighost/piighost/vault/memory"
)

// A dataset makes records whose personal values need every kind of escape.
type dataset struct{ *rand.Rand }

func (d dataset) pick(values ...string) string { return values[d.IntN(len(values))] }

func (d dataset) email() string { return fmt.Sprintf("user%d@example.com", d.IntN(50)) }

func (d dataset) street() string {
	return d.pick("12 Elmhurst Road, Leeds", "4 Elmhurst Road\nFlat 2", `7 "Elmhurst" Lane; rear`, `9 Elmhurst Way\2`, "Elmhurststraße 5")
}

func (d dataset) note() string {
	return d.pick("", "none", "write to "+d.email()+", please", "a \"quote\"\n\tand "+d.email(), `C:\temp`, "😀 <b>&</b>")
}

func (d dataset) record(depth int) map[string]any {
	record := map[string]any{"email": d.email(), "street": d.street(), "notes": []string{d.note(), d.note()}, "ok": true}
	if d.IntN(2) == 0 {
		record["card_number"] = []any{4242424242424242, "4242424242424242"}[d.IntN(2)]
		record[d.email()] = 1.5
	}
	if depth < 3 && d.IntN(2) == 0 {
		inner, _ := json.Marshal(d.record(depth + 1))
		record["arguments"] = string(inner)
	}
	return record
}

// A choppy reader gives a few bytes at a time. If it is slow, it now and then stalls.
type choppy struct {
	r    io.Reader
	rng  *rand.Rand
	slow bool
}

func (c choppy) Read(p []byte) (int, error) {
	if c.slow && c.rng.IntN(8) == 0 {
		time.Sleep(25 * time.Millisecond)
	}
	return c.r.Read(p[:min(len(p), 1+c.rng.IntN(40))])
}

// thereAndBack redacts and restores an input, and fails if a personal value stays readable in between.
func thereAndBack(t *testing.T, d dataset, in string, slow bool) (masked, back string) {
	t.Helper()
	config, err := presets.Load("rules", "")
	if err != nil {
		t.Fatal(err)
	}
	config.Style = d.pick("counter", "square", "double")
	pipeline, err := config.Build()
	if err != nil {
		t.Fatal(err)
	}
	thread := memory.New(nil)
	redactor, err := redact.New(pipeline.Locator, thread, pipeline.Redact)
	if err != nil {
		t.Fatal(err)
	}
	var there, again strings.Builder
	if err := redactor.Copy(t.Context(), &there, strings.NewReader(in)); err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{"@example.com", "4242424242424242"} {
		if strings.Contains(there.String(), value) {
			t.Fatalf("%s is still in\n%s", value, &there)
		}
	}
	restorer := restore.Restorer{Vault: thread}
	if err := restorer.Copy(&again, choppy{strings.NewReader(there.String()), d.Rand, slow}, "", format.Options{Steady: !slow}); err != nil {
		t.Fatal(err)
	}
	return there.String(), again.String()
}

// jsonValues parses each value of a text, and the JSON within its strings.
func jsonValues(t *testing.T, text string) (values []any) {
	t.Helper()
	var open func(any) any
	open = func(v any) any {
		switch v := v.(type) {
		case map[string]any:
			for key, value := range v {
				if v[key] = open(value); key == "arguments" {
					v[key] = jsonValues(t, value.(string))
				}
			}
		case []any:
			for i := range v {
				v[i] = open(v[i])
			}
		}
		return v
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var v any
		if err := decoder.Decode(&v); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		values = append(values, open(v))
	}
	return values
}

// count returns how many arrays, objects and other values v is made of.
func count(v any) (n [3]int) {
	var parts []any
	switch v := v.(type) {
	case []any:
		parts, n[0] = v, 1
	case map[string]any:
		for _, part := range v {
			parts = append(parts, part)
		}
		n[1] = 1
	default:
		n[2] = 1
	}
	for _, part := range parts {
		for i, more := range count(part) {
			n[i] += more
		}
	}
	return n
}

func TestJSONKeepsShapeAndValues(t *testing.T) {
	for seed := range uint64(72) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d, slow := dataset{rand.New(rand.NewPCG(seed, 3))}, seed < 12
			var values []any
			for range []int{1, 1, 4, 30, 10, 1000}[seed/12] {
				values = append(values, d.record(0))
			}
			if seed%3 == 0 {
				values = []any{values}
			}
			var in bytes.Buffer
			encoder := json.NewEncoder(&in)
			encoder.SetIndent("", d.pick("", "  "))
			for _, v := range values {
				if err := encoder.Encode(v); err != nil {
					t.Fatal(err)
				}
			}
			masked, back := thereAndBack(t, d, in.String(), slow)
			want := jsonValues(t, in.String())
			if count(jsonValues(t, masked)) != count(want) || strings.Contains(masked, "Elmhurst") {
				t.Errorf("masked as\n%.2000s", masked)
			}
			if !reflect.DeepEqual(jsonValues(t, back), want) {
				t.Errorf("%.2000s\ncame back as\n%.2000s", &in, back)
			}
		})
	}
}

func TestCSVKeepsShapeAndValues(t *testing.T) {
	for seed := range uint64(48) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d, comma := dataset{rand.New(rand.NewPCG(seed, 4))}, rune(",;\t"[seed%3])
			rows := [][]string{{"id", "email", "street", "note"}}
			for i := range []int{4, 1, 50, 5000}[seed/12] {
				rows = append(rows, []string{fmt.Sprint(i), d.email(), d.street(), d.note()})
			}
			var in strings.Builder
			w := csv.NewWriter(&in)
			w.Comma, w.UseCRLF = comma, seed%2 == 0
			if err := w.WriteAll(rows); err != nil {
				t.Fatal(err)
			}
			parse := func(text string) [][]string {
				r := csv.NewReader(strings.NewReader(text))
				r.Comma = comma
				rows, err := r.ReadAll()
				if err != nil {
					t.Fatal(err)
				}
				return rows
			}
			masked, back := thereAndBack(t, d, in.String(), seed < 12)
			if got := parse(masked); len(got) != len(rows) || !reflect.DeepEqual(got[0], rows[0]) || strings.Contains(masked, "Elmhurst") {
				t.Errorf("masked as\n%.2000s", masked)
			}
			if !reflect.DeepEqual(parse(back), rows) {
				t.Errorf("%.2000s\ncame back as\n%.2000s", &in, back)
			}
		})
	}
}

func TestMixedLogsComeBackByteForByte(t *testing.T) {
	for seed := range uint64(500) {
		d := dataset{rand.New(rand.NewPCG(seed, 5))}
		var in strings.Builder
		for range 1 + d.IntN(12) {
			line, _ := json.Marshal(map[string]any{"email": d.email(), "street": d.street(), "card": 4242424242424242})
			in.WriteString(d.pick(
				string(line), string(line), "INFO "+string(line), string(line)+" ok", string(line[:len(line)-1-d.IntN(3)]),
				"street: "+d.street(), "Hello, "+d.email()+", welcome", d.email()+","+d.email(), "", "[12:00] up", "\xff\xfd",
			) + d.pick("\n", "\r\n"))
		}
		if _, back := thereAndBack(t, d, in.String(), false); back != in.String() {
			t.Fatalf("seed %d:\n%s\ncame back as\n%s", seed, &in, back)
		}
	}
}
