package presets

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/hint"
)

// build writes files, given as name and content in turn, and builds the first.
func build(t *testing.T, files ...string) (*Pipeline, error) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, err := Load("", files[0])
	if err != nil {
		return nil, err
	}
	return config.Build()
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, c := range [][2]string{
		{"\nalow = []", `line 2: unknown key "alow"; did you mean "allow"?`},
		{"[[terms]]\nvalues = ['a']", `line 1: unknown key "terms"; did you mean "term"?`},
		{"[[term]]\nvalues = ['a']\nallow = []", `line 3: unknown key "allow"; allow is a top-level key`},
		{"[term]\nvalues = ['a']", `line 1: "term" must be a list of tables, in TOML each under [[term]]`},
		{"[[term]]\ntype = 'A'", "line 1: a term table needs values or a file"},
		{"[[term]]\nvalues = [\n'a',\n'',\n]", "line 4: a term needs a letter or a digit"},
		{"[[term]]\nfile = '/dev/null'", "line 2: /dev/null holds no terms"},
		{"[[term]]\nfile = 'gone.txt'", "line 2: open gone.txt"},
		{"[[term]]\nvalues = ['a']\ntype = 'É'", `line 3: "É" can't be a type`},
		{"[[rule]]\ntype = 'A'\npattern = 'a'\n[[rule]]\ntype = 'B'\npattern = 'a*'", "line 6: the pattern can match the empty string"},
		{"[[rule]]\ntype = 'A'\npattern = '(a'", "line 3: error parsing regexp"},
		{"\n[[rule]]\ntype = 'A'", `line 2: each entry of "rule" needs a pattern`},
		{"\n[[rule]]\npattern = 'a'", "line 2: a type is missing"},
		{"allow = 'a'", `line 1: "allow" must be a list`},
		{"allow = [\n'a',\n7]", `line 3: each entry of "allow" must be a string`},
		{"allow_cidrs = ['10.0.0.0/33']", "line 1: a network is written like"},
		{"threshold = 50", `line 1: "threshold" must be a number from 0 to 1`},
		{"types = ['+URL',\n'-EMAILS']", `line 2: unknown type "EMAILS"; did you mean "EMAIL"?`},
		{"types = ['']", `line 1: unknown type ""`},
		{"[styles]\nEMAIL = 'mask'\nPHONE = 'stars'", `line 3: unknown style "stars"`},
		{"[fields]\na = 'keep'\nb.c = '?'", `line 3: "?" can't be a type`},
		{"timeout = '30'", "line 1: a time limit is written like"},
		{"\nextends = 'rule'", `line 2: unknown preset "rule"; did you mean "rules"?`},
		{"extends = 'c.toml'", "line 1: the configs extend each other in a circle"},
		{"guard = 'nothing'", `line 1: unknown preset "nothing"`},
		{"[[lane]]\nkind = 'exe'", `line 2: unknown lane kind "exe"; did you mean "exec"?`},
		{"[[lane]]\nkind = 'exec'\nurl = 'x'", "line 3: url does not apply to a lane of kind exec"},
		{"\n[[lane]]\nkind = 'http'\nurl = 'x'", "line 2: an http lane needs a url"},
		{"a = 1\nb = ", "line 2: "},
		{"style = 'mask'\nstyle = 'mask'", "line 2: "},
		{"\nallow = ['M\xfcller']", "line 2: this is not UTF-8 text"},
		{"{\n\"rule\": [\n{\"type\": \"A\", \"pattern\": \"a\"},\n{\"type\": \"A\",\n\"patern\": \"a\"}]}", `line 5: unknown key "patern"`},
		{"{\"term\": [],\n\"term\": []}", "line 2: this key is already defined"},
		{"{\n\"allow\": [\"a\",]}", "line 2: invalid character"},
		{"{\"allow\": [\n\"a\",\nnull]}", `line 3: each entry of "allow" must be a string`},
	} {
		name := "c.toml"
		if c[0][0] == '{' {
			name = "c.json"
		}
		_, err := build(t, name, c[0])
		if err == nil || !strings.HasPrefix(err.Error()+"; "+hint.Of(err), name+", "+c[1]) {
			t.Errorf("%q: got %v; %s\nwant %s", c[0], err, hint.Of(err), c[1])
		}
	}
}

func TestTermFilesAsPeopleSaveThem(t *testing.T) {
	const text = "1. Name: ada lovelace, of Zoë in London"
	for _, c := range [][3]string{
		{"a.txt", "", "Ada Lovelace\nZoë"},
		{"a.txt", "", "\ufeff# Name\r\n\r\n  Ada Lovelace \r\n----\r\nZoë\r\n"},
		{"a.txt", "", "Ada Lovelace\rZoë\r"},
		{"a.txt", "", "\xff\xfeZ\x00o\x00\xeb\x00\n\x00" + strings.Join(strings.Split("Ada Lovelace\n", ""), "\x00") + "\x00"},
		{"a.txt", "", "\"Ada Lovelace\",,\n\"Zoë\";\n,,\n"},
		{"a.csv", "name", "id,Name,city\n1,Ada Lovelace,London\n,,\n2,\"Zoë\",\"a, b\"\n"},
		{"a.csv", "name", "Customers\r\n\r\nid;name;city\r\n1;Ada Lovelace;London\r\n2;Zoë;\r\n"},
		{"a.tsv", "name", "name\tcity\nAda Lovelace\tLondon\nZoë\tLondon\n"},
		{"a.csv", "name", "name\rAda Lovelace\rZoë\r"},
	} {
		p, err := build(t, "c.toml", "extends = 'none'\n[[term]]\nfile = '"+c[0]+"'\ncolumn = '"+c[1]+"'", c[0], c[2])
		if err != nil {
			t.Errorf("%q: %v", c, err)
			continue
		}
		spans, _ := p.Locator.Find(t.Context(), []byte(text))
		var got []string
		for _, s := range spans {
			got = append(got, text[s.Start:s.End])
		}
		if strings.Join(got, "|") != "ada lovelace|Zoë" {
			t.Errorf("%q: found %q", c, got)
		}
	}
}

func TestATableNeedsItsColumn(t *testing.T) {
	for column, want := range map[string]string{"": "a.txt has several columns", "nme": `a.txt has no column "nme"`} {
		_, err := build(t, "c.toml", "[[term]]\nfile = 'a.txt'\ncolumn = '"+column+"'", "a.txt", "id,name\n1,Ada Lovelace\n")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryKeyIsInTheSchemaAndTheManual(t *testing.T) {
	schema, err := Schema()
	if err != nil || !json.Valid(schema) {
		t.Fatal(err)
	}
	var manual []byte
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range pages {
		text, _ := os.ReadFile(page)
		manual = append(manual, text...)
	}
	for _, table := range []any{Config{}, Term{}, Rule{}, Lane{}, Label{}} {
		for key, field := range keysOf(reflect.TypeOf(table)) {
			if field.Tag.Get("doc") == "" || !strings.Contains(string(schema), `"`+key+`": {`) {
				t.Errorf("%s is not described in the schema", key)
			}
			if !strings.Contains(string(manual), "`"+key+"`") && !strings.Contains(string(manual), "`[["+key+"]]`") {
				t.Errorf("%s is not in the manual", key)
			}
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("types = ['+URL']\n[[rule]]\ntype = 'A'\npattern = 'a+'\n[fields]\na.b = 'keep'\n[[lane]]\nkind = 'exec'\nlabels = ['a', {name = 1}]", false)
	f.Add(`{"term": [{"values": ["a"]}], "styles": {"TERM": "mask"}, "threshold": 2}`, true)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		c := &Config{file: &file{name: "c", data: []byte(text), json: isJSON}}
		if err := c.file.decode(c); err != nil && !strings.HasPrefix(err.Error(), "c") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
