//go:build cgo

package onnx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
)

// The tests run the real runtime, which `make runtime` fetches.
func TestMain(m *testing.M) {
	_ = os.Setenv(runtimeVariable, "../../bin")
	m.Run()
}

func open(t testing.TB, types locate.Types, opts Options) *Lane {
	t.Helper()
	lane, err := Open(types, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lane.Close() })
	return lane
}

func find(t testing.TB, lane *Lane, text string, found ...locate.Span) []locate.Span {
	t.Helper()
	spans, err := lane.Find(t.Context(), locate.Text{Bytes: []byte(text)}, found)
	if err != nil {
		t.Fatal(err)
	}
	return spans
}

// check takes texts with their findings marked, as in "{PERSON Ada} called".
func check(t *testing.T, lane *Lane, cases ...string) {
	t.Helper()
	for _, want := range cases {
		parts := strings.Split(want, "{")
		for i := 1; i < len(parts); i++ {
			_, parts[i], _ = strings.Cut(strings.Replace(parts[i], "}", "", 1), " ")
		}
		got := strings.Join(parts, "")
		for _, s := range slices.Backward(find(t, lane, got)) {
			got = fmt.Sprintf("%s{%s %s}%s", got[:s.Start], s.Type, got[s.Start:s.End], got[s.End:])
		}
		if got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestBuiltinModel(t *testing.T) {
	check(t, open(t, nil, Options{}),
		"{PERSON Ada Lovelace} called about the invoice.",
		"hey can u tell {PERSON priya} that im running late",
		"Thanks for your help.\r\n\r\nBest regards,\r\n{PERSON Oluwaseun Adeyemi}\r\nHead of Sales\r\n",
		"Ship it to {ADDRESS 1600 Amphitheatre Parkway, Mountain View, CA 94043} by Friday.",
		"La paciente {PERSON María José Núñez} vive en {ADDRESS Calle Mayor 12, 28013 Madrid}.",
		"Die Rechnung hat Frau {PERSON Müller} gestern an die Buchhaltung geschickt.",
		"2024-03-01 12:00:01.443 INFO order 88231 shipped to {PERSON Grace Hopper} in 31ms",
		"Will you mark the bill as paid in May?",
		"<PERSON_1> wrote to <PERSON_2> and {PERSON Alan Turing}.",
		"", " \n", "\x00\x00",
	)
	check(t, open(t, locate.Types{locate.Org: true, locate.Location: true}, Options{}),
		"Ada Lovelace joined {ORG Siemens} in {LOCATION Munich} last year.")
}

var toyNames = []string{
	"ada B-PER .9", "love I-PER .9", "##lace O 1", "bob S-PER .9", "alan B-PER .9", "turing E-PER .9", "maybe I-PER .3",
	"given B-GIVEN_NAME .9", "family B-SURNAME .9", "12 B-STREET .9", "baker I-STREET .9", ", I-STREET .9",
	"paris B-LOC .9", "french B-MISC .9", "person B-PER .9",
}

func TestDecoding(t *testing.T) {
	check(t, open(t, nil, Options{Model: toy(t, "input_ids", toyNames...)}),
		"hi {PERSON Ada Lovelace}!",
		"{PERSON Ada Love\u200blace} {PERSON Bob} {PERSON Alan Turing}",
		"{PERSON Ada-Bob} and {PERSON Given Family}",
		"maybe not, but {PERSON Ada maybe}",
		"{PERSON Ada}\n{PERSON Lovelace}\x00{PERSON Turing}",
		"at {ADDRESS 12 Baker,\nBaker}, in Paris, French",
		"caf\xe9 {PERSON \xc1Ada\xe9}",
		"<PERSON_1> [PERSON_2] {PERSON person}",
		"10:00:01 id=7f3a-99c1 {PERSON Ada Lovelace} at {ADDRESS 221b Baker} took 4711",
	)
}

func TestLabelsAndThresholds(t *testing.T) {
	dir := toy(t, "input_ids", slices.Concat(toyNames, []string{"rex B-pet .6"})...)
	labels := map[string]string{"pet": "ANIMAL", "STREET": Keep}
	check(t, open(t, nil, Options{Model: dir, Labels: labels}), "{ANIMAL Rex} of 12 Baker maybe")
	check(t, open(t, nil, Options{Model: dir, Labels: labels, Threshold: 0.7, Thresholds: map[locate.Type]float32{locate.Person: 0.2}}),
		"Rex of 12 Baker {PERSON maybe}")
}

func TestEveryWordOfALongTextIsRead(t *testing.T) {
	lane := open(t, nil, Options{Model: toy(t, "input_ids", toyNames...)})
	for gap := range 30 {
		text := strings.Repeat("Ada Lovelace "+strings.Repeat("x ", gap+1), 100)
		spans := find(t, lane, text)
		if len(spans) != 100 || slices.ContainsFunc(spans, func(s locate.Span) bool { return text[s.Start:s.End] != "Ada Lovelace" }) {
			t.Fatalf("with %d words between names: got %v", gap+1, spans)
		}
	}
}

func TestSettlesOnlyTheNamesLanesDoubtfulPeople(t *testing.T) {
	const text = "Invoice maybe Иван"
	lane := open(t, nil, Options{Model: toy(t, "input_ids", toyNames...)})
	guess := func(start, end int, rule string, source locate.Source, score float32) locate.Span {
		return locate.Span{Start: start, End: end, Type: locate.Person, Rule: rule, Source: source, Score: score}
	}
	kept := []locate.Span{
		guess(0, 7, "name", locate.Cued, 1),
		guess(0, 7, "other", locate.Guess, 0.5),
		guess(0, 7, "names", locate.Guess, 0.9999),
		guess(8, 13, "names", locate.Guess, 0.5),
		guess(14, len(text), "names", locate.Guess, 0.5),
	}
	got := find(t, lane, text, append([]locate.Span{guess(0, 7, "names", locate.Guess, 0.5)}, kept...)...)
	if !reflect.DeepEqual(got, kept) {
		t.Errorf("got %v, want %v", got, kept)
	}
}

func TestARecordsScoresDoNotDependOnItsBatch(t *testing.T) {
	records := []string{"Ada Byron called today", "ZZ TOP ROCKS OUT", "tell mark hi now", "a , b ."}
	together := find(t, open(t, nil, Options{}), strings.Join(records, "\x00"))
	var alone []locate.Span
	lane, at := open(t, nil, Options{Jobs: 1}), 0
	for _, record := range records {
		for _, s := range find(t, lane, record) {
			s.Start, s.End = s.Start+at, s.End+at
			alone = append(alone, s)
		}
		at += len(record) + 1
	}
	if len(alone) == 0 || !reflect.DeepEqual(alone, together) {
		t.Errorf("alone %v, together %v", alone, together)
	}
}

func TestBadModels(t *testing.T) {
	good := func(file, content string) Options {
		dir := toy(t, "input_ids", toyNames...)
		write(t, dir, file, []byte(content))
		return Options{Model: dir}
	}
	for want, opts := range map[string]Options{
		`labels map to no type: ["pet"]`: {Model: toy(t, "input_ids", "rex B-pet .6", "fido I-pet .6")},
		`no label "PERSONS"`:             {Labels: map[string]string{"PERSONS": Keep}},
		"neither a type":                 {Labels: map[string]string{"PERSON": "a b"}},
		`input "pixels"`:                 {Model: toy(t, "pixels", toyNames...)},
		"cut short":                      good("model.onnx", string(builtinGraph[:1000])),
		"holds no graph":                 good("model.onnx", ""),
		"config.json is damaged":         good("config.json", "{"),
		"no id2label":                    good("config.json", "{}"),
		"no room":                        good("config.json", `{"id2label":{"0":"O","1":"PER"},"max_position_embeddings":4}`),
		"for the 2 labels":               good("config.json", `{"id2label":{"0":"O","1":"PER"}}`),
		"tokenizer.json cannot be read":  good("tokenizer.json", "[]"),
		"is another model's":             good("tokenizer.json", string(builtinTokenizer)),
		"not numbers":                    {Model: toy(t, "input_ids", "ada B-PER NaN")},
	} {
		lane, err := Open(nil, opts)
		if err == nil {
			_, err = lane.Find(t.Context(), locate.Text{Bytes: []byte("Ada")}, nil)
			err = errors.Join(err, lane.Close())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStopsWhenCancelledOrClosed(t *testing.T) {
	lane := open(t, nil, Options{Jobs: 1})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := lane.Find(ctx, locate.Text{Bytes: []byte("Ada Lovelace called.")}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	check(t, lane, "{PERSON Ada Lovelace} called.")
	if err := lane.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := lane.Find(t.Context(), locate.Text{Bytes: []byte("Alan Turing")}, nil); err == nil {
		t.Error("a closed lane found nothing, and gave no error")
	}
}

func FuzzFind(f *testing.F) {
	lane := open(f, nil, Options{})
	f.Add("12:00:01 7f-a1 José Nu\u200bñez\xff, 12 Baker St 94043\x00王小明 <PERSON_1>")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range find(t, lane, text) {
			if s.Start < end || s.Start >= s.End || s.End > len(text) || strings.Contains(text[s.Start:s.End], "\x00") {
				t.Fatalf("%v in %q", s, text)
			}
			end = s.End
		}
	})
}
