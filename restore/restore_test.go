package restore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// table is a Vault with fixed contents.
type table map[token.ID]token.Stored

func (t table) Lookup(id token.ID) (token.Stored, bool, error) {
	stored, ok := t[id]
	return stored, ok, nil
}

func (table) Sync() ([]string, error) { return []string{"TICKET"}, nil }

var held = table{
	{Type: "EMAIL", N: 1}:  {Value: []byte("ada@example.com")},
	{Type: "EMAIL", N: 2}:  {Value: []byte("<EMAIL_1>")},
	{Type: "EMAIL", N: 3}:  {Reserved: true},
	{Type: "PERSON", N: 1}: {Value: []byte(`Ada "Byron"`)},
	{Type: "TICKET", N: 1}: {Value: []byte("TCK-7")},
}

var replies = []struct{ in, kept, dropped string }{
	{in: "to <email 1>, <<EMAIL_1>>", kept: "to ada@example.com, <ada@example.com>"},
	{in: "[EMAIL_1] EMAIL_1 <<EMAIL:1>>", kept: "ada@example.com ada@example.com ada@example.com"},
	{in: "&lt;ticket-1&gt;\r\n\xff<", kept: "TCK-7\r\n\xff<"},
	{in: "<EMAIL_2>", kept: "<EMAIL_1>"},
	{in: "< email_3 > EMAIL_3", kept: "< email_3 > EMAIL_3"},
	{in: "<div> <secret> List<T> address_1 EMAIL_9 [EMAIL_9] <EMAIL> <OTHER_1>", kept: "<div> <secret> List<T> address_1 EMAIL_9 [EMAIL_9] <EMAIL> <OTHER_1>"},
	{in: "a <EMAIL_10> <EMAIL_1>", kept: "a <EMAIL_10> ada@example.com", dropped: "a  ada@example.com"},
	{in: "pw=<SECRET>;[SECRET];<PERSON_0>", kept: "pw=<SECRET>;[SECRET];<PERSON_0>", dropped: "pw=;;"},
}

func TestPolicies(t *testing.T) {
	for _, c := range replies {
		for _, policy := range []Policy{Fail, Keep, Drop} {
			want := c.kept
			if policy == Drop && c.dropped != "" {
				want = c.dropped
			}
			got, err := (&Restorer{Vault: held, Unresolved: policy}).Bytes([]byte(c.in))
			if string(got) != want || (err != nil) != (policy == Fail && c.dropped != "") {
				t.Errorf("%s: %q gives %q, %v; want %q", policy, c.in, got, err, want)
			}
		}
	}
}

func TestErrorNamesAFewPlaceholders(t *testing.T) {
	text := "<SECRET><SECRET>"
	for n := range 20 {
		text += fmt.Sprintf("<PHONE_%d>", n+1)
	}
	_, err := (&Restorer{Vault: held}).Bytes([]byte(text))
	if got := fmt.Sprint(err); !strings.HasPrefix(got, "22 placeholders are unresolved: <SECRET>, <PHONE_1>,") || !strings.HasSuffix(got, "<PHONE_9>, ...") {
		t.Error(got)
	}
}

func TestReportCounts(t *testing.T) {
	r := Restorer{Vault: held, Unresolved: Keep, Report: new(Report)}
	got, _ := r.Bytes([]byte("<person 1> <phone_1> PERSON_1"))
	if want := `Ada "Byron" <phone_1> Ada "Byron"`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := [][]Tally{{{"<PERSON_1>", "PERSON", 2}}, {{"<phone_1>", "PHONE", 1}}}
	if got := [][]Tally{r.Report.Resolved, r.Report.Unresolved}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestName(t *testing.T) {
	got, err := (&Restorer{Vault: held}).Name("TICKET_1/report_EMAIL_1_EMAIL_9.txt")
	if want := "TCK-7/report_ada@example.com_EMAIL_9.txt"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

// addresses is a lane that takes each word with an @ for an e-mail address.
type addresses struct{}

func (addresses) Find(_ context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	for _, m := range regexp.MustCompile(`\S+@\S+`).FindAllIndex(text.Bytes, -1) {
		found = append(found, locate.Span{Start: m[0], End: m[1], Type: locate.Email, Source: locate.Shape})
	}
	return found, nil
}

func TestInspect(t *testing.T) {
	var report Report
	input := &locate.Input{Name: "reply", Reader: strings.NewReader("<EMAIL_1> ada@example.com\nor bob@example.com")}
	holds := func(value []byte) (bool, error) { return string(value) == "ada@example.com", nil }
	if err := report.Inspect(t.Context(), &locate.Locator{Lanes: []locate.Lane{addresses{}}}, holds, input); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(report.Foreign); got != "[EMAIL at reply:2:4]" {
		t.Error(got)
	}
	var out strings.Builder
	if err := report.WriteJSON(&out); err != nil || strings.Contains(out.String(), "@") || !strings.Contains(out.String(), `"resolved": []`) {
		t.Error(out.String(), err)
	}
}

func TestReplyStreamsAsTyped(t *testing.T) {
	var out strings.Builder
	w := (&Restorer{Vault: held}).NewWriter(&out)
	for _, step := range [][2]string{{"Dear", "Dear"}, {" <tic", " "}, {"ket_1", ""}, {">", "TCK-7"}, {" a <", " a "}, {" b", "< b"}} {
		out.Reset()
		if _, err := io.WriteString(w, step[0]); err != nil || out.String() != step[1] {
			t.Errorf("after %q: %q, %v; want %q", step[0], out.String(), err, step[1])
		}
	}
}

type broken struct{ table }

var errBroken = errors.New("broken")

func (broken) Lookup(token.ID) (token.Stored, bool, error) { return token.Stored{}, false, errBroken }

func TestVaultFailureEndsTheOutput(t *testing.T) {
	var out strings.Builder
	w := (&Restorer{Vault: broken{}, Unresolved: Drop}).NewWriter(&out)
	_, first := io.WriteString(w, "to <EMAIL_1>")
	_, second := io.WriteString(w, "more")
	if first != errBroken || second != errBroken || w.Close() != errBroken || out.Len() > 0 {
		t.Errorf("%v, %v, %q", first, second, out.String())
	}
}

// checkCuts restores text in writes of random sizes, and compares that with one write.
func checkCuts(t *testing.T, text []byte, seed uint64) {
	r := Restorer{Vault: held, Unresolved: Drop}
	want, _ := r.Bytes(text)
	var got bytes.Buffer
	w, rng := r.NewWriter(&got), rand.New(rand.NewPCG(seed, 0))
	for rest := text; len(rest) > 0; {
		n, _ := w.Write(rest[:min(len(rest), 1+rng.IntN(9))])
		rest = rest[n:]
	}
	if err := w.Close(); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Fatalf("%q gives %q, %v; want %q", text, got.Bytes(), err, want)
	}
}

func TestCutsChangeNothing(t *testing.T) {
	scraps := strings.Split(`<|>|[|]|\|%3C|&gt;|_|:| |1|a|é|给|EMAIL|TICKET_1|EMAIL_1|<EMAIL:1>|SECRET`, "|")
	rng := rand.New(rand.NewPCG(5, 6))
	for seed := range uint64(30_000) {
		var text []byte
		for range rng.IntN(14) {
			text = append(text, scraps[rng.IntN(len(scraps))]...)
		}
		checkCuts(t, text, seed)
	}
}

func TestLongWrite(t *testing.T) {
	const n = stride / 3
	got, err := (&Restorer{Vault: held}).Bytes([]byte(strings.Repeat("<TICKET_1> ", n) + "EMAIL_1"))
	if err != nil || string(got) != strings.Repeat("TCK-7 ", n)+"ada@example.com" {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}

func FuzzWriter(f *testing.F) {
	for _, c := range replies {
		f.Add([]byte(c.in), uint64(0))
	}
	f.Fuzz(checkCuts)
}
