package restore

import (
	"bytes"
	"encoding/json"
	"testing"
)

var documents = table{
	{Type: "ADDRESS", N: 1}: {Value: []byte("1 \"A\" St\nLeeds")},
	{Type: "ACCOUNT", N: 1}: {Value: []byte("4711"), Number: true},
	{Type: "PERSON", N: 1}:  {Value: []byte(`Jos\u00e9`)},
	{Type: "PERSON", N: 2}:  {Value: []byte(`CORP\ursula`)},
}

var jsonReplies = map[string]string{
	` {"to": "<ADDRESS_1>"} <ADDRESS_1>`:                         ` {"to": "1 \"A\" St\nLeeds"} ` + "1 \"A\" St\nLeeds",
	"[1, null, \"\\\"<PERSON_2>\"]\n{\"<PERSON_2>\":\"\"}":       `[1, null, "\"CORP\\ursula"]` + "\n" + `{"CORP\\ursula":""}`,
	`{"body":"{\n\"to\":\"<ADDRESS_1>\"}"}`:                      `{"body":"{\n\"to\":\"1 \\\"A\\\" St\\nLeeds\"}"}`,
	`{"note":"[see] \"<PERSON_2>\""}`:                            `{"note":"[see] \"CORP\\ursula\""}`,
	`{"<ACCOUNT_1>":["<ACCOUNT_1>",{}],"ACCOUNT_1":"ACCOUNT_1"}`: `{"4711":[4711,{}],"4711":4711}`,
	`["<ACCOUNT_1> ","n <ACCOUNT_1>","<ACCOUNT_1><ACCOUNT_1>"]`:  `["4711 ","n 4711","47114711"]`,
	`{"n":<ACCOUNT_1>,"cut":"<ACCOUNT_1>`:                        `{"n":4711,"cut":"4711`,
	`["Yours,\nPERSON_2"]`:                                       `["Yours,\nCORP\\ursula"]`,
	`{"name":"<PERSON_1>"}`:                                      `{"name":"Jos\u00e9"}`,
	`[<PERSON_2>: "<PERSON_2>"] "<ACCOUNT_1>"`:                   `[CORP\ursula: "CORP\ursula"] "4711"`,
	`Say {"to":"<PERSON_2>"}`:                                    `Say {"to":"CORP\ursula"}`,
}

// inTwo restores text in two writes.
func inTwo(text string, cut int) string {
	var out bytes.Buffer
	w := (&Restorer{Vault: documents, JSON: true}).NewWriter(&out)
	_, _ = w.Write([]byte(text[:cut]))
	_, _ = w.Write([]byte(text[cut:]))
	_ = w.Close()
	return out.String()
}

func TestJSONStaysJSONAtEveryCut(t *testing.T) {
	for in, want := range jsonReplies {
		for cut := range len(in) {
			if got := inTwo(in, cut); got != want {
				t.Fatalf("%s, cut at %d: got %s, want %s", in, cut, got, want)
			}
		}
	}
}

func FuzzJSON(f *testing.F) {
	for in := range jsonReplies {
		f.Add(in, uint(9))
	}
	f.Fuzz(func(t *testing.T, in string, cut uint) {
		in = "[" + in + "]"
		got := inTwo(in, int(cut%uint(len(in))))
		if got != inTwo(in, 0) || json.Valid([]byte(in)) && !json.Valid([]byte(got)) {
			t.Errorf("%s became %s", in, got)
		}
	})
}
