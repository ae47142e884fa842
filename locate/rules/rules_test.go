package rules

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/format"
	"github.com/piighost/piighost/locate"
)

func allTypes() locate.Types {
	on := locate.Types{}
	for _, t := range locate.BuiltinTypes() {
		on[t] = true
	}
	return on
}

func find(l *Lane, text string) []locate.Span {
	spans, _ := l.Find(context.Background(), locate.Text{Bytes: []byte(text)}, nil)
	return spans
}

// merge joins the spans that overlap.
func merge(spans []locate.Span) []locate.Span {
	slices.SortStableFunc(spans, func(a, b locate.Span) int { return cmp.Compare(a.Start, b.Start) })
	var out []locate.Span
	for _, s := range spans {
		if n := len(out) - 1; n >= 0 && s.Start < out[n].End {
			out[n].End = max(out[n].End, s.End)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// rewrite puts what with returns in the place of each span.
func rewrite(text string, spans []locate.Span, with func(locate.Span) string) string {
	var b strings.Builder
	at := 0
	for _, s := range merge(spans) {
		b.WriteString(text[at:s.Start] + with(s))
		at = s.End
	}
	return b.String() + text[at:]
}

func marked(text string, spans []locate.Span) string {
	return rewrite(text, spans, func(s locate.Span) string { return "⟦" + text[s.Start:s.End] + "⟧" })
}

var (
	spelled  = strings.NewReplacer("∙", "", "↵", "\n", "⇥", "\t", "␛", "\x1b", "⍽", "\u00a0", "∅", "\u200b")
	unmarked = strings.NewReplacer("⟦", "", "⟧", "")
)

func TestTable(t *testing.T) {
	for id, r := range table {
		lane := new(Lane)
		lane.on[id] = true
		lane.on[rulePassword] = lane.on[rulePassword] || id == int(ruleBase64)
		want := spelled.Replace(r.yes)
		text := unmarked.Replace(want)
		if got := marked(text, find(lane, text)); got != want || got == text {
			t.Errorf("%s:\n got %q\nwant %q", r.name, got, want)
		}
		if text = spelled.Replace(r.no); len(find(lane, text)) > 0 || text == "" {
			t.Errorf("%s: finds %q", r.name, marked(text, find(lane, text)))
		}
	}
}

// examples returns the lines of testdata/*.txt. In them ⟦ and ⟧ enclose what is
// to be found, and the signs in spelled stand for what is hard to see.
func examples(t testing.TB) (all []string) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(string(data), "\n") {
			if line != "" && !strings.HasPrefix(line, "## ") {
				all = append(all, spelled.Replace(line))
			}
		}
	}
	return all
}

// Each example holds wherever it stands in a bitmap's word, and with either line end.
func TestExamples(t *testing.T) {
	lane := New(locate.DefaultTypes())
	for _, example := range examples(t) {
		forms := []string{example, example + "\n", strings.ReplaceAll(example+"\n", "\n", "\r\n"), "\x00" + example + "\x00x"}
		for shift := 1; shift < 64; shift += 3 {
			forms = append(forms, strings.Repeat("\n", shift)+example)
		}
		for _, want := range forms {
			text := unmarked.Replace(want)
			if got := marked(text, find(lane, text)); got != want {
				t.Errorf("\n got %q\nwant %q", got, want)
				break
			}
		}
	}
}

func TestPlaceholdersAreLeftAlone(t *testing.T) {
	lane := New(locate.DefaultTypes())
	for _, example := range examples(t) {
		text := unmarked.Replace(example)
		for _, style := range []string{"<T_1>", "[T_12]", "<<T:1>>", "<T_k3v9x2m8q4t7w1zr>", "<T>", "<REDACTED>"} {
			redacted := rewrite(text, find(lane, text), func(s locate.Span) string {
				if s.Type == locate.Secret {
					return style[:strings.LastIndexAny(style, "<[")+1] + "SECRET" + style[strings.IndexAny(style, ">]"):]
				}
				return strings.Replace(style, "<T", "<"+string(s.Type), 1)
			})
			redacted = strings.ReplaceAll(redacted, "[T_", "[USERNAME_")
			if again := find(lane, redacted); len(again) > 0 {
				t.Errorf("finds more in %q", marked(redacted, again))
				break
			}
		}
	}
}

func TestFields(t *testing.T) {
	lane := New(locate.DefaultTypes())
	for _, c := range []struct {
		key, value string
		want       locate.Type
	}{
		{"password", "correct horse", locate.Secret},
		{"password", "1234", locate.Secret},
		{"password", "${DB_PASSWORD}", ""},
		{"password", "<SECRET>", ""},
		{"token", "Hello", ""},
		{"key", "ctrl+alt+right", ""},
		{"first_name", "ada", locate.Person},
		{"first_name", "山田", locate.Person},
		{"full_name", "Lovelace, Ada", locate.Person},
		{"last_name", "Bank", locate.Person},
		{"surname", "O’Neil (née Smith)", locate.Person},
		{"full_name", "john q. public", locate.Person},
		{"first_name", "Enter your name", ""},
		{"username", "john doe", locate.Username},
		{"password", "Password", locate.Secret},
		{"password", "my secret phrase", locate.Secret},
		{"pwd", "x1", locate.Secret},
		{"name", "Nightly Build", ""},
		{"author", "Ada Lovelace", locate.Person},
		{"client", "web", ""},
		{"username", "ada_l", locate.Username},
		{"user_id", "1234", ""},
		{"order_id", "4242424242424242", ""},
		{"eventId", "4242424242424242", ""},
		{"message", "4242424242424242", locate.Payment},
		{"payment_id", "4242424242424242", locate.Payment},
		{"password", "is required", ""},
		{"password", "this is my password", locate.Secret},
		{"phone", "4155550173", locate.Phone},
		{"ssn", "123456789", locate.GovID},
		{"card_number", "1234567890123456", locate.Payment},
		{"account_number", "GB08RIYL72347921221035", locate.Payment},
		{"dob", "1987-05-22T00:00:00Z", locate.DateOfBirth},
		{"address", "12 Mill Lane\nLeeds", locate.Address},
		{"address", "db.internal:5432", ""},
		{"zip", "SW1A 1AA", locate.Address},
	} {
		field := locate.Field{End: len(c.value), Cue: cue.OfKey([]byte(c.key)), Key: &format.Key{Path: "rows[]." + c.key}}
		spans, _ := lane.Find(context.Background(), locate.Text{Bytes: []byte(c.value + "\x00"), Fields: []locate.Field{field}}, nil)
		spans = merge(spans)
		if c.want == "" && len(spans) > 0 || c.want != "" && (len(spans) != 1 || spans[0].Type != c.want || spans[0].End-spans[0].Start != len(c.value)) {
			t.Errorf("%s = %q: found %v, want %q", c.key, c.value, spans, c.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, example := range examples(f) {
		f.Add(unmarked.Replace(example))
	}
	lane := New(allTypes())
	f.Fuzz(func(t *testing.T, text string) { checkSpans(t, lane, text) })
}

func checkSpans(t *testing.T, lane *Lane, text string) {
	defer func() {
		if r := recover(); r != nil {
			t.Errorf("%v in %q\n%s", r, text, debug.Stack())
		}
	}()
	for _, s := range find(lane, text) {
		if s.Start < 0 || s.Start >= s.End || s.End > len(text) {
			t.Errorf("%s finds %d to %d in %q", s.Rule, s.Start, s.End, text)
		}
	}
}

// A window or a pipe may cut a text anywhere.
func TestCutExamples(t *testing.T) {
	lane := New(allTypes())
	for _, example := range examples(t) {
		text := unmarked.Replace(example)
		for i := range text {
			checkSpans(t, lane, text[:i])
			checkSpans(t, lane, text[i:])
		}
	}
}

// Pieces of examples, joined at random, reach the states between two readers.
func TestSplicedExamples(t *testing.T) {
	lane, all := New(allTypes()), examples(t)
	chance := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		var text string
		for range 1 + chance.IntN(4) {
			example := unmarked.Replace(all[chance.IntN(len(all))])
			start := chance.IntN(len(example)) * chance.IntN(2)
			text += example[start:start+chance.IntN(len(example)-start+1)] + []string{"", "", " ", "\n", `"`, "\x00"}[chance.IntN(6)]
		}
		checkSpans(t, lane, text)
	}
}

// A generated password may hold any mark, and none of its letters or digits may be left.
func TestGeneratedPasswords(t *testing.T) {
	const signs = "!@#$%^&*()_+"
	lane := New(locate.DefaultTypes())
	chance := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		password := []byte{signs[chance.IntN(len(signs))], '7', 'k', 'W'}
		for range 6 + chance.IntN(6) {
			password = append(password, (alnums + signs)[chance.IntN(len(alnums+signs))])
		}
		chance.Shuffle(len(password), func(i, j int) { password[i], password[j] = password[j], password[i] })
		for _, form := range []string{"Password: §\n", "DB_PASSWORD=§\n", `log {"password": "§"}`, "The password is §. Bye", "use the password § now", "<password>§</password>"} {
			text := strings.Replace(form, "§", string(password), 1)
			left := rewrite(text, find(lane, text), func(locate.Span) string { return "" })
			if count([]byte(left), alnum) > count([]byte(form), alnum) {
				t.Errorf("%q leaves %q", text, left)
			}
		}
	}
}

// A window may hold only one end of a long Secret.
func TestCutManifest(t *testing.T) {
	lane := New(locate.DefaultTypes())
	for _, want := range []string{
		"apiVersion: v1\ndata:\n  a: ⟦YQ==⟧\n  b: ⟦RmFrZTc3eHl6⟧\n",
		"  a: ⟦YQ==⟧\n  b: ⟦RmFrZTc3eHl6⟧\nkind: Secret\n",
		"apiVersion: v1\ndata:\n  mode: fast\n  url: http://db/\n",
	} {
		text := unmarked.Replace(want)
		if got := marked(text, find(lane, text)); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

// The other tests take the widest path that the machine has. This one compares it with the plain one.
func TestWideSweepAgrees(t *testing.T) {
	if !wide {
		t.Skip("no AVX-512")
	}
	defer func() { wide = true }()
	lane, all := New(locate.DefaultTypes()), examples(t)
	chance := rand.New(rand.NewPCG(5, 6))
	for range 20 {
		chance.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		text := unmarked.Replace(strings.Join(all, "\n"+strings.Repeat("a ", chance.IntN(40))))
		wide = true
		got := find(lane, text)
		wide = false
		if want := find(lane, text); !slices.Equal(got, want) || len(want) < len(all) {
			t.Fatalf("%d findings, and %d on the plain path", len(got), len(want))
		}
	}
}

// The planes are filled a stretch at a time, and no seam may hide anything.
func TestAcrossStretches(t *testing.T) {
	lane := New(locate.DefaultTypes())
	const want = "password is ⟦hunter2⟧ ⟦10.1.2.3⟧ pin=⟦2076⟧ ⟦415-555-0173⟧ x ⟦3c:52:82:9e:41:d7⟧"
	for pad := stretch - len(want); pad < stretch+64; pad++ {
		text := strings.Repeat("\n", pad) + unmarked.Replace(want)
		if got := marked(text, find(lane, text))[pad:]; got != want {
			t.Fatalf("after %d bytes: %q", pad, got)
		}
	}
}

// BenchmarkFind searches the files that PIIGHOST_BENCH matches, in windows as the pipeline cuts them.
func BenchmarkFind(b *testing.B) {
	lane := New(locate.DefaultTypes())
	paths, _ := filepath.Glob(cmp.Or(os.Getenv("PIIGHOST_BENCH"), "testdata/*.txt"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			var spans []locate.Span
			for b.Loop() {
				for window := range slices.Chunk(data, 256<<10) {
					spans, _ = lane.Find(context.Background(), locate.Text{Bytes: window}, spans[:0])
				}
			}
		})
	}
}

// A window may lie anywhere in the data of a large Secret.
func TestWindowsOfALargeSecret(t *testing.T) {
	const value = "RmFrZSB2YWx1ZSwgbm8ga2V5IGF0IGFsbCAx"
	lane, lines := New(locate.DefaultTypes()), strings.Repeat("  tls.bin: "+value+"\n", 2000)
	for name, window := range map[string]string{
		"middle":          lines,
		"cut in values":   "YWxsIDEx\n" + lines + "  last: " + value[:31],
		"cut, to its end": "YWxsIDEx\n" + lines + "kind: Secret\n",
	} {
		if got := rewrite(window, find(lane, window), func(locate.Span) string { return "" }); strings.Contains(got, value[:12]) {
			t.Errorf("%s: a value is left", name)
		}
	}
	hashes := strings.Repeat("  main.go: a489c868f0c37da93b76227c91bb03908ac0e742\n", 2000)
	if spans := find(lane, hashes); len(spans) > 0 {
		t.Errorf("finds %d hashes", len(spans))
	}
}

func TestACuedIDWithItsChecksumNamesItsScheme(t *testing.T) {
	for text, want := range map[string]string{"PESEL 44051401359": "pl-pesel", "PESEL 44051401358": "cued-id", "passport 44051401359": "cued-id"} {
		if got := find(New(locate.DefaultTypes()), text); len(got) != 1 || got[0].Rule != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestPartsOfABirthDate(t *testing.T) {
	for _, key := range []string{"day", "month"} {
		field := locate.Field{End: 2, Cue: cue.Under(cue.BirthDate, []byte(key)), Key: &format.Key{Path: "dob." + key}}
		spans, _ := New(locate.DefaultTypes()).Find(context.Background(), locate.Text{Bytes: []byte("12\x00"), Fields: []locate.Field{field}}, nil)
		if len(spans) != 1 || spans[0].Type != locate.DateOfBirth {
			t.Errorf("%s: found %v", key, spans)
		}
	}
}
