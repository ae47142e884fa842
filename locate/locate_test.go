package locate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/piighost/piighost/internal/format"
)

// A cueLane finds the value after TYPE= as a cued one, after TYPE? as a guess, and after TYPE! by shape.
type cueLane struct{}

var cued = regexp.MustCompile(`([A-Z_]+)([=?!])(?:\{([^}]*)\}|([^\s\x00]+))`)

func (cueLane) Find(_ context.Context, text Text, found []Span) ([]Span, error) {
	if !bytes.ContainsAny(text.Bytes, "=?!") {
		return found, nil
	}
	for _, m := range cued.FindAllSubmatchIndex(text.Bytes, -1) {
		source := map[byte]Source{'=': Cued, '?': Guess, '!': Shape}[text.Bytes[m[4]]]
		found = append(found, Span{Start: max(m[6], m[8]), End: max(m[7], m[9]), Type: Type(text.Bytes[m[2]:m[3]]), Source: source})
	}
	return found, nil
}

type laneFunc func(Text, []Span) ([]Span, error)

func (f laneFunc) Find(_ context.Context, text Text, found []Span) ([]Span, error) {
	return f(text, found)
}

func fixed(spans ...Span) Lane {
	return laneFunc(func(_ Text, found []Span) ([]Span, error) { return append(found, spans...), nil })
}

// marked returns each input with its findings as [TYPE].
func marked(t testing.TB, run *Run, options Options, inputs ...io.Reader) []string {
	t.Helper()
	var list []*Input
	for i, r := range inputs {
		list = append(list, &Input{Name: fmt.Sprint(i), Reader: r, Options: options, Tag: i})
	}
	out := make([][]byte, len(inputs))
	err := run.Scan(context.Background(), slices.Values(list), func(chunks []*Chunk) error {
		for _, c := range chunks {
			if c.Err != nil {
				return c.Err
			}
			var edits []format.Edit
			if c.Carried > 0 {
				edits = append(edits, format.Edit{Start: c.Piece.From, End: c.Piece.From + c.Carried})
			}
			for _, s := range c.Spans {
				edits = append(edits, format.Edit{Start: s.Start, End: min(s.End, c.Piece.To), With: []byte("[" + s.Type + "]")})
			}
			i := c.Input.Tag.(int)
			out[i] = c.Piece.Splice(out[i], edits)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	texts := make([]string, len(out))
	for i := range out {
		texts[i] = string(out[i])
	}
	return texts
}

var plain = Options{Format: format.Text, Steady: true}

func mark(t testing.TB, l *Locator, text string) string {
	t.Helper()
	return marked(t, l.NewRun(nil), plain, strings.NewReader(text))[0]
}

func TestSpreading(t *testing.T) {
	l := &Locator{Lanes: []Lane{cueLane{}}, Ordinary: func(word []byte) bool { return string(word) == "Rose" }}
	for text, want := range map[string]string{
		"jsmith left, USERNAME=jsmith back jsmith":          "[USERNAME] left, USERNAME=[USERNAME] back [USERNAME]",
		"USERNAME=jsmith jsmiths ajsmith job_jsmith_2":      "USERNAME=[USERNAME] jsmiths ajsmith job_[USERNAME]_2",
		`USERNAME=jsmith \njsmith %20jsmith`:                `USERNAME=[USERNAME] \n[USERNAME] %20[USERNAME]`,
		"USERNAME=jsmith \x1b[1;32mjsmith 联系jsmith吧":        "USERNAME=[USERNAME] \x1b[1;32m[USERNAME] 联系[USERNAME]吧",
		"USERNAME=root root USERNAME=Test Test":             "USERNAME=[USERNAME] root USERNAME=[USERNAME] Test",
		"SECRET=200 200 SECRET=abc12 abc12":                 "SECRET=[SECRET] 200 SECRET=[SECRET] abc12",
		"ACCOUNT=1234567 1234567 PHONE=1234-5678 1234-5678": "ACCOUNT=[ACCOUNT] 1234567 PHONE=[PHONE] [PHONE]",
		"SECRET=$ecret1! $ecret1! ecret1":                   "SECRET=[SECRET] [SECRET] ecret1",
		"USERNAME=hunter22 and SECRET=hunter22":             "USERNAME=[SECRET] and SECRET=[SECRET]",
		"PERSON?{Rose van Dijk} Dijk Rose Rose van Dijk":    "PERSON?{[PERSON]} [PERSON] Rose [PERSON]",
		"PERSON?{王伟} 请王伟来 王":                                "PERSON?{[PERSON]} 请[PERSON]来 王",
		"ADDRESS={1 Elm St} 1 Elm Street 1 Elm St.":         "ADDRESS={[ADDRESS]} 1 Elm Street [ADDRESS].",
		"IP_ADDRESS!10.4.2.1 v10.4.2.1 10.4.2.1":            "IP_ADDRESS![IP_ADDRESS] v10.4.2.1 10.4.2.1",
		"URL=abcdef abcdef":                                 "URL=abcdef abcdef",
	} {
		if got := mark(t, l, text); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
	long := strings.Repeat("ab/c+", 300)
	if got := mark(t, l, "SECRET="+long+" "+long); got != "SECRET=[SECRET] [SECRET]" {
		t.Errorf("a secret of many words did not spread: %.60q", got)
	}
}

func TestReach(t *testing.T) {
	for reach, want := range map[Reach]string{
		ReachRun:    "[USERNAME]|[USERNAME]\nUSERNAME=[USERNAME] [USERNAME]|[USERNAME]",
		ReachFile:   "jsmith|[USERNAME]\nUSERNAME=[USERNAME] [USERNAME]|jsmith",
		ReachRecord: "jsmith|jsmith\nUSERNAME=[USERNAME] [USERNAME]|jsmith",
		ReachOff:    "jsmith|jsmith\nUSERNAME=[USERNAME] jsmith|jsmith",
	} {
		l := &Locator{Lanes: []Lane{cueLane{}}, Spread: reach}
		got := marked(t, l.NewRun(nil), plain,
			strings.NewReader("jsmith"), strings.NewReader("jsmith\nUSERNAME=jsmith jsmith"), strings.NewReader("jsmith"))
		if strings.Join(got, "|") != want {
			t.Errorf("%v: got %q, want %q", reach, got, want)
		}
	}
}

func TestSpreadingLooksBackOneMiB(t *testing.T) {
	filler := strings.Repeat("nothing to see here\n", lookBack/20)
	text := "far jsmith\n" + filler + filler + "near jsmith\n" + filler[200:] + "USERNAME=jsmith\n"
	l := &Locator{Lanes: []Lane{cueLane{}}}
	if got := mark(t, l, text); !strings.Contains(got, "near [USERNAME]") || !strings.Contains(got, "far jsmith") {
		t.Error("the value is to reach 1 MiB back, and not 3")
	}
	for _, l.Spread = range []Reach{ReachRun, ReachFile} {
		run := l.NewRun(nil)
		if err := run.Learn(context.Background(), slices.Values([]*Input{{Name: "0", Reader: strings.NewReader(text)}})); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(marked(t, run, plain, strings.NewReader(text))[0], "jsmith") {
			t.Errorf("%v: a second pass is to reach everywhere", l.Spread)
		}
	}
}

func TestManyValuesWithOneFirstWord(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "USERNAME=user-%d then user-%d but not user-%dx\n", i, i/2, i)
	}
	got := mark(t, &Locator{Lanes: []Lane{cueLane{}}}, text.String())
	if repeats, kept := strings.Count(got, "then [USERNAME] "), strings.Count(got, "not user-"); repeats != 20_000 || kept != 20_000 {
		t.Errorf("%d repeats masked and %d others kept, want 20000 of each", repeats, kept)
	}
}

func TestSameResultOnAnyCoresAndCuts(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 4))
	var text []byte
	for len(text) < 3<<20 {
		text = fmt.Appendf(text, "some words and name%d", chance.IntN(4000))
		text = append(text, " \n"[chance.IntN(2)])
		if chance.IntN(100) == 0 {
			text = fmt.Appendf(text, "USERNAME=name%d\n", chance.IntN(4000))
		}
	}
	want := mark(t, &Locator{Lanes: []Lane{cueLane{}}, Jobs: 1}, string(text))
	run := (&Locator{Lanes: []Lane{cueLane{}}, Jobs: 7}).NewRun(nil)
	if got := marked(t, run, plain, iotest.HalfReader(bytes.NewReader(text)))[0]; got != want {
		t.Error("the result changed")
	}
}

func TestValuesAcrossPieces(t *testing.T) {
	l := &Locator{Lanes: []Lane{cueLane{}}, Spread: ReachOff}
	const value = "ADDRESS={a b c d e f g h i j k l m n o p q r s t u v w x y z} "
	if got := mark(t, l, strings.Repeat(value, 15_000)); got != strings.Repeat("ADDRESS={[ADDRESS]} ", 15_000) {
		t.Error("a value that a cut goes through is to be one finding")
	}
	if got := mark(t, l, "SECRET="+strings.Repeat("Ab1/", 400_000)+" done"); got != "SECRET=[SECRET] done" {
		t.Errorf("a secret longer than a window is to be masked to its end: %.60q", got)
	}
}

func TestOverlaps(t *testing.T) {
	span := func(start, end int, typ Type, source Source) Span {
		return Span{Start: start, End: end, Type: typ, Source: source}
	}
	for want, spans := range map[string][]Span{
		"[SECRET]89":       {span(0, 6, "TICKET", Term), span(5, 8, Secret, Guess)},
		"[PERSON]89":       {span(0, 6, GovID, Shape), span(5, 8, Person, Pattern)},
		"[ADDRESS]89":      {span(0, 6, Person, Guess), span(5, 8, Address, Cued)},
		"[PAYMENT]89":      {span(0, 6, Phone, Cued), span(5, 8, Payment, Shape)},
		"[LONG]89":         {span(0, 2, "SHORT", Pattern), span(1, 8, "LONG", Pattern)},
		"[EMAIL]9":         {span(6, 9, Phone, Shape), span(0, 4, Phone, Shape), span(3, 7, Email, Shape)},
		"[EMAIL][PHONE]89": {span(4, 8, Phone, Shape), span(0, 4, Email, Shape)},
	} {
		if got := mark(t, &Locator{Lanes: []Lane{fixed(spans...)}}, "0123456789"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAllow(t *testing.T) {
	allow := new(Allow)
	allow.AddValue("Help@example.com")
	allow.AddValue("opensesame")
	allow.AddNetwork(netip.MustParsePrefix("10.0.0.0/8"))
	if err := allow.AddPattern(`bot|bot-\d+`); err != nil {
		t.Fatal(err)
	}
	l := &Locator{Lanes: []Lane{cueLane{}}, Allow: allow}
	for text, want := range map[string]string{
		"EMAIL!help@example.com USERNAME=example":                     "EMAIL!help@example.com USERNAME=[USERNAME]",
		"SECRET=opensesame SECRET=OpenSesame SECRET=bot-1":            "SECRET=opensesame SECRET=[SECRET] SECRET=[SECRET]",
		"USERNAME=bot-12 USERNAME=robot-1":                            "USERNAME=bot-12 USERNAME=[USERNAME]",
		"IP_ADDRESS!10.1.1.1 IP_ADDRESS!10-1-1-1 IP_ADDRESS!11.1.1.1": "IP_ADDRESS!10.1.1.1 IP_ADDRESS!10-1-1-1 IP_ADDRESS![IP_ADDRESS]",
	} {
		if got := mark(t, l, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	l.Lanes = []Lane{fixed(Span{End: 3, Type: "TERM", Source: Term})}
	if got := mark(t, l, "bot"); got != "[TERM]" {
		t.Errorf("a term is to beat an allow: %q", got)
	}
}

func TestPlaceholdersAreLeftAlone(t *testing.T) {
	l := &Locator{Lanes: []Lane{cueLane{}}}
	for text, want := range map[string]string{
		"SECRET=<SECRET> USERNAME=[USERNAME_2], PERSON?<EMAIL>": "SECRET=<SECRET> USERNAME=[USERNAME_2], PERSON?<EMAIL>",
		"PERSON={<PERSON_1> Byron}":                             "PERSON={<PERSON_1> [PERSON]}",
		"SECRET=ab<EMAIL_1>cd EMAIL!PERSON_1@example.com":       "SECRET=[SECRET] EMAIL![EMAIL]",
		"USERNAME=EMAIL <EMAIL_1>":                              "USERNAME=[USERNAME] <EMAIL_1>",
	} {
		if got := mark(t, l, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFailsClosed(t *testing.T) {
	broken := errors.New("broken")
	for name, lane := range map[string]Lane{
		"error":     laneFunc(func(Text, []Span) ([]Span, error) { return nil, broken }),
		"empty":     fixed(Span{Start: 1, End: 1, Type: Email}),
		"outside":   fixed(Span{Start: 1, End: 99, Type: Email}),
		"character": fixed(Span{Start: 0, End: 3, Type: Email}),
	} {
		found, err := (&Locator{Lanes: []Lane{lane}}).Find(context.Background(), []byte("Zoë x"))
		if err == nil || found != nil || strings.Contains(err.Error(), "Zo") {
			t.Errorf("%s: got %v, %v", name, found, err)
		}
	}
}

// FuzzTable checks the hashed search against a plain one.
func FuzzTable(f *testing.F) {
	f.Add("ada|ada lovelace|+1 555|王伟|x!", "ada lovelace +1 555 请王伟 adam x! x")
	f.Fuzz(func(t *testing.T, values, input string) {
		text, tab := []byte(input), new(table)
		words := markWords(text)
		defer words.release()
		want := map[[2]int]bool{}
		for _, value := range bytes.SplitN([]byte(values), []byte("|"), maxChain) {
			start, ends := wordEnds(nil, value)
			if len(ends) == 0 || len(value) > maxSpread || !bytes.Equal(bytes.ToValidUTF8(value, nil), value) {
				continue
			}
			tab.add(Person, value, 0)
			for at := range text {
				if bytes.HasPrefix(text[at:], value) && words.Starts.Has(at+start) && words.Ends.Has(at+ends[len(ends)-1]) {
					want[[2]int{at, at + len(value)}] = true
				}
			}
		}
		if tab.empty() {
			return
		}
		got := tab.repeats(nil, text, words, 0, len(text), 0)
		if len(got) != len(want) || slices.ContainsFunc(got, func(s Span) bool { return !want[[2]int{s.Start, s.End}] }) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCommonWordsAreSorted(t *testing.T) {
	if !slices.IsSorted(commonWords) {
		t.Error("commonWords is searched by halving")
	}
}

func TestSortSpans(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		spans := make([]Span, n)
		for i := range spans {
			spans[i] = Span{Start: chance.IntN(50), End: i}
		}
		want := slices.SortedStableFunc(slices.Values(spans), func(a, b Span) int { return a.Start - b.Start })
		if sortSpans(spans); !slices.Equal(spans, want) {
			t.Fatalf("got %v", spans)
		}
	}
}

func TestAGuessStaysInItsRecord(t *testing.T) {
	run := (&Locator{Lanes: []Lane{cueLane{}}}).NewRun(nil)
	const rows = "a,b\nPERSON?Lovelace,for Lovelace\nUSERNAME=jsmith,for Lovelace\nx,for jsmith\n"
	got := marked(t, run, Options{Format: format.CSV}, strings.NewReader(rows))[0]
	if want := "a,b\nPERSON?[PERSON],for [PERSON]\nUSERNAME=[USERNAME],for Lovelace\nx,for [USERNAME]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
