package format

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestJSONValues(t *testing.T) {
	for _, c := range [][2]string{
		{`{"to":"a\u0040b.c","n":1234,"ok":true,"x":NaN}`, `to=a@b.c | n=1234`},
		{`{"password":"a","password":"b\"c"}`, `password:password=a | password:password=b"c`},
		{`{"pass\u0077ord" : ["a", "b"]}`, `password[]:password=a | password[]:password=b`},
		{"\ufeff{\n \"a\": [\n  {\"b\": \"\\ud83d\\ude00\"}\n ]\n}\n{\n \"c\": \"d\"\n}\n", `a[].b=😀 | c=d`},
		{`{"a":"b"}{"c":"d"}`, `a=b | c=d`},
		{`{"args":"{\"password\":\"x\",\"in\":\"[\\\"y\\\"]\"}"}`, `args.password:password=x | args.in[]=y`},
		{`{"args":"{\"password\":\"x"}`, `args={"password":"x`},
		{`{"password":"[1234]"}`, `password:password=[1234]`},

		{`{"name":"Ada","email":null}`, `name:person=Ada`},
		{`{"name":"Ada","contact":{"phone":"555"}}`, `name:person=Ada | contact.phone:phone=555`},
		{`{"name":"left-pad","author":{"email":"e"}}`, `name=left-pad | author.email:email=e`},
		{`[{"name":"Ada","phone":"5"},{"name":"db"}]`, `[].name:person=Ada | [].phone:phone=5 | [].name=db`},
		{`{"value":"x","name":"DB_PASSWORD"}`, `value:password=x | name=DB_PASSWORD`},
		{`{"key":"api_key","value":{"stringValue":"x"}}`, `key=api_key | value.stringValue:token=x`},
		{`{"<PHONE_1>":"x","name":"<SECRET>","value":"y"}`, `<PHONE_1>=x | name=<SECRET> | value=y`},
		{`{"name":{"0":"Ada"},"ssn":{"0":"x"}}`, `name.0:person=Ada | ssn.0:id=x`},
		{`{"name":"MODE","value":"x"}`, `name=MODE | value=x`},
		{`{"data":{"a":"eA=="},"kind":"Secret"}`, `data.a:password=eA== | kind=Secret`},
		{`{"data":{"a":"x"},"kind":"ConfigMap"}`, `data.a=x | kind=ConfigMap`},
		{`["--password","x","--token","--v"]`, `[]=--password | []:password=x | []=--token | []=--v`},
		{`[["Authorization","Bearer x"],["user","password"]]`, `[][]=Authorization | [][]:auth=Bearer x | [][]=user | [][]=password`},

		{"up\nand running\n{\"a\":\"b\"}\r\ndown\n", `"up\nand running\n" | a=b | "down\n"`},
		{"{\"a\":\"b\",\n{\"c\":\"d\"}\n", `"{\"a\":\"b\",\n" | c=d`},
		{"INFO {\"a\":\"b\"}\n{\"a\":\"b\"} done\n", `text`},
		{"secret: |\n  {\"a\":\"b\"}\n", `text`},
		{"{\n // why\n \"password\": \"x\"\n}\n", `text`},
		{"{\n \"password\": \"x\"", `text`},
		{"[Sun Dec 04] up [ok]\n", `text`},
	} {
		if got := describe(t, c[0], "", Options{}); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestPolicies(t *testing.T) {
	const in = `{"id":"i","messages":[{"role":"r","content":[{"text":"t"}]}],"by":{"x":{"note":"n"}}}`
	for want, opts := range map[string]Options{
		"messages[].content[].text=t":                              {Only: []string{"messages[].content"}},
		"id=i | messages[].role=r":                                 {Only: []string{".id", "messages.role"}},
		"id=i | by.x.note:PERSON=n":                                {Only: []string{"id"}, Fields: map[string]string{"messages": "keep", "by.*.note": "PERSON"}},
		"messages[].role:keep=r | messages[].content[].text:ORG=t": {Only: []string{"messages"}, Fields: map[string]string{"messages": "ORG", "messages[].role": "keep"}},
	} {
		if got := describe(t, in, "", opts); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := describe(t, "id,Note\nabc,def\n", "a.csv", Options{Only: []string{"note"}}); got != "Note=def" {
		t.Errorf("got %s", got)
	}
}

func TestCountlessKeys(t *testing.T) {
	var in strings.Builder
	for i := range 3 * maxNodes {
		fmt.Fprintf(&in, `,"u%d":{"password":"p","ssn":"s"}`, i)
	}
	got := describe(t, "{"+in.String()[1:]+"}", "", Options{Fields: map[string]string{"*.ssn": "keep"}})
	if n := strings.Count(got, ".password:password=p"); n != 3*maxNodes || strings.Count(got, "keep=s") != n {
		t.Errorf("%d of %d passwords have their cue", n, 3*maxNodes)
	}
}

func TestNesting(t *testing.T) {
	for _, before := range []string{"", "a log\n"} {
		for depth, want := range map[int]error{maxNesting: nil, maxNesting + 1: ErrNesting} {
			in := before + strings.Repeat("[", depth) + strings.Repeat("]", depth)
			if _, err := each(t, strings.NewReader(in), "", Options{}, func(*Piece) {}); !errors.Is(err, want) {
				t.Errorf("depth %d after %q: %v", depth, before, err)
			}
		}
	}
}

func TestSiblingsAcrossCuts(t *testing.T) {
	smallPieces(t, 1<<10)
	in := `{"data":[` + strings.Repeat(`{"name":"Ada","tags":["a","b"],"email":"e"},`, 500) + `{}]}`
	if n := strings.Count(describe(t, in, "", Options{}), "name:person"); n != 500 {
		t.Errorf("%d of 500 names are a person's", n)
	}
	in = `{"kind":"Secret","data":{` + strings.Repeat(`"a":"eA==",`, 500) + `"b":""}}`
	if n := strings.Count(describe(t, in, "", Options{}), ":password"); n != 500 {
		t.Errorf("%d of 500 values are secret", n)
	}
}
