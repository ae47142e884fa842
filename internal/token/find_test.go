package token

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var custom = []string{"TICKET", "S3", "ADDR_2", "ISO27001", strings.Repeat("X", MaxType)}

func known(typ string) bool { return slices.Contains(custom, typ) }

func begins(prefix string) bool {
	return slices.ContainsFunc(custom, func(typ string) bool { return strings.HasPrefix(typ, prefix) })
}

// show writes each match as {ID}, with ? if it counts only when held.
func show(text string, found []Match) string {
	var out []byte
	at := 0
	for _, m := range found {
		out = append(append(out, text[at:m.Start]...), '{')
		switch {
		case m.Kind != Numbered:
			out = append(out, m.ID.Type...)
		case m.ID.N == 0 && !strings.Contains(strings.ToLower(text), string(appendHash(nil, m.ID.Hash))):
			out = append(out, "invented"...)
		case m.Strict:
			out = AppendBare(out, m.ID)
		default:
			out = append(AppendBare(out, m.ID), '?')
		}
		out, at = append(out, '}'), m.End
	}
	return string(out) + text[at:]
}

var readings = map[string][]string{
	"{EMAIL_1}": {
		"<EMAIL_1>", "<email_1>", "< Email_1 >", "<EMAIL 1>", "<EMAIL-1>", "<EMAIL _ 1>", "<EMAIL\u00a01>", "<EMAIL:1>",
		"<<EMAIL:1>>", "<< email: 1 >>", "&lt;EMAIL_1&gt;", "&lt;EMAIL_1>", "&#60;EMAIL&#95;1&#x3E;", "&amp;lt;EMAIL_1&amp;gt;",
		`\u003cEMAIL_1\u003E`, `\\u003cEMAIL_1\\u003e`, `\u0026lt;EMAIL_1\u0026gt;`, "%3CEMAIL_1%3e", "%3Cemail%201%3E",
		"%253CEMAIL%5F1%253E", `\<EMAIL\_1\>`, `<EMAIL\_1>`, `\<EMAIL\_1>`, `\<EMAIL_1\>`, `\\<EMAIL\\_1\\>`,
		"&lt;&lt;EMAIL:1&gt;&gt;", `\<\<EMAIL:1\>\>`, "%3C%3CEMAIL%3A1%3E%3E",
	},
	"<{EMAIL_1}>":              {"<<EMAIL_1>>", "<<<EMAIL:1>>>", "<<email 1>>"},
	"{EMAIL_10}":               {"<EMAIL_10>"},
	"{IP_ADDRESS_2}":           {"<ip address 2>", "<IP-ADDRESS-2>", `<IP\_ADDRESS\_2>`},
	`C:\{USERNAME_1}\x`:        {`C:\<USERNAME_1>\x`, `C:\<<USERNAME:1>>\x`, `C:\\<USERNAME_1\>\x`},
	`C:\\{USERNAME_1}`:         {`C:\\\u003cUSERNAME_1\u003e`},
	"{EMAIL_1?}":               {"EMAIL_1", "[EMAIL_1]"},
	"[{EMAIL_1?}]":             {"[[EMAIL_1]]"},
	"a{EMAIL_1?}b":             {"a[EMAIL_1]b"},
	"{EMAIL_1?}.csv":           {"EMAIL_1.csv"},
	"给{PERSON_1?}写":            {"给PERSON_1写"},
	"{S3_4?} {ADDR_2_1?}":      {"S3_4 ADDR_2_1"},
	"{ISO27001_1?}":            {"ISO27001_1"},
	"{ADDR_2}":                 {"<ADDR_2>", "<<ADDR_2>>"},
	"{EMAIL_k3v9x2m8q4t7w1zr}": {"<EMAIL_k3v9x2m8q4t7w1zr>", "<email K3V9X2M8Q4T7W1ZR>"},
	"{invented}":               {"<EMAIL_0>", "<EMAIL_01>", "<EMAIL_k3v9x2m8q4t7w1z>", "<EMAIL_k3v9x2m8q4t7wlzr>"},
	"{SECRET}":                 {"<SECRET>", "[SECRET]", "<<SECRET>>", "&lt;SECRET&gt;", `\<SECRET\>`},
	"{REDACTED} {GOV_ID}":      {"<REDACTED> [GOV_ID]"},
}

var plain = []string{
	"<div>", "<secret>", "List<T>", "address_1", "[email_1]", "[EMAIL 1]", "EMAIL_01", "MY_EMAIL_1", "EMAIL_1_OLD", "EMAIL_1x",
	"éEMAIL_1", "EMAIL_1é", "<FOO_1>", "<email>", "<EMAIL_>", "<EMAIL1>", "<_EMAIL_1x>", "SECRET", "SECRET_1", "<EMAIL\n1>", "<>", "[]",
	"<phone 4155552671>", "<PHONE_4155552671>", "<account: 1234567>", "<PAYMENT_4242424242424242>", "<secret 1234>",
	"<SECRET_k3v9x2m8q4t7w1zr>", "<address verification>", "100% &c \\",
}

func TestFind(t *testing.T) {
	check := func(text, want string) {
		t.Helper()
		for _, pad := range []int{0, 60, 61, 62, 63, 64, block - 6, block - 1} {
			text := strings.Repeat(" ", pad) + text
			if got := show(text, Find(nil, []byte(text), known))[pad:]; got != want {
				t.Errorf("%q at %d reads as %q, want %q", text[pad:], pad, got, want)
				return
			}
		}
	}
	for want, texts := range readings {
		for _, text := range texts {
			check(text, want)
		}
	}
	for _, text := range plain {
		check(text, text)
	}
}

func TestFindInName(t *testing.T) {
	for name, want := range map[string]string{
		"report_PERSON_2_final.txt":    "report_{PERSON_2?}_final.txt",
		"ipIP_ADDRESS_12EMAIL_1.log":   "ip{IP_ADDRESS_12?}{EMAIL_1?}.log",
		"A_ADDR_2_1_2024":              "A_{ADDR_2_1?}_2024",
		"EMAIL_13v9x2m8q4t7w1zrx.json": "{EMAIL_13v9x2m8q4t7w1zr?}x.json",
		"IMG_1.png":                    "IMG_1.png",
	} {
		if got := show(name, FindInName(nil, []byte(name), known)); got != want {
			t.Errorf("%q reads as %q, want %q", name, got, want)
		}
	}
}

var scraps = strings.Split(`<|>|<<|>>|[|]|\|\\|%|%3C|%3e|&|&lt;|&gt;|amp;|\u003c|u003e|_|-|:| |1|0|a|E|é|给|EMAIL|S3|SECRET|IP_|ADDRESS|EMAIL_1|EMAIL:2|`+"\xe7", "|")

func junk(rng *rand.Rand, n int) (text []byte) {
	for range rng.IntN(n) {
		text = append(text, scraps[rng.IntN(len(scraps))]...)
	}
	return text
}

func TestWrittenIsFoundInAnyContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	types := append([]string{"EMAIL", "DATE", "DATE_OF_BIRTH"}, custom...)
	hasher := NewHasher(nil, "")
	for range 100_000 {
		style, _ := ParseStyle([]string{"counter", "square", "double", "hash"}[rng.IntN(4)])
		id := ID{Type: types[rng.IntN(len(types))], N: 1 + rng.Uint64N(999_999_999)>>rng.IntN(30)}
		if style.Hashed() {
			id.N, id.Hash = 0, hasher.Sum(fmt.Append(nil, id.N), false)
		}
		before := junk(rng, 4)
		text := style.Append(slices.Clone(before), id, nil)
		start, end := len(before), len(text)
		text = append(text, junk(rng, 4)...)
		if !slices.ContainsFunc(Find(nil, text, known), func(m Match) bool { return m.Start == start && m.End == end && m.ID == id }) {
			t.Fatalf("%q is not found in %q", text[start:end], text)
		}
	}
}

// checkCuts compares Find with FindOpen on a text that arrives step bytes at a time.
func checkCuts(t *testing.T, text []byte, step int) {
	var found []Match
	settled := 0
	for end := step; end < len(text); end += step {
		found, settled = FindOpen(found, text[:end], settled, known, begins)
		if end-settled > MaxLen+maxSlashes {
			t.Fatalf("%d bytes of %q are held", end-settled, text[:end])
		}
	}
	found, _ = FindOpen(found, text, settled, known, nil)
	if want := Find(nil, text, known); !slices.Equal(found, want) {
		t.Fatalf("%q in steps of %d: %v, want %v", text, step, found, want)
	}
}

func TestCutsChangeNothing(t *testing.T) {
	for _, texts := range readings {
		for _, text := range texts {
			checkCuts(t, []byte(text+" "+text), 1)
		}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		checkCuts(t, junk(rng, 12), 1+rng.IntN(3))
	}
}

func TestOnlyAPossibleStartIsHeld(t *testing.T) {
	for text, want := range map[string]string{
		"Hello": "", "OK": "", "a < b": "", "<div": "", "[INFO": "", "[a": "", "100% s": "", "R&D ": "", "<EMAIL_1>": "", "<EMAIL\n": "",
		"to <": "<", "to <ema": "<ema", "to EMAIL_1": "EMAIL_1", "[TI": "[TI", "a &l": "&l", `a \`: `\`, "<<EMAIL:1>": "<<EMAIL:1>",
	} {
		if _, settled := FindOpen(nil, []byte(text), 0, known, begins); text[settled:] != want {
			t.Errorf("of %q, %q is held, want %q", text, text[settled:], want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, texts := range readings {
		f.Add([]byte(strings.Join(texts, "")), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text []byte, step uint8) { checkCuts(t, text, 1+int(step)) })
}

func BenchmarkFind(b *testing.B) {
	const line = "Dec 10 06:55:46 gate sshd[24200]: [INFO] Failed password for invalid user %s from %s port 38926 blk_-160899\n"
	for name, unit := range map[string]string{
		"log":      fmt.Sprintf(line, "webmaster", "173.234.31.186"),
		"redacted": fmt.Sprintf(line, "<USERNAME_12>", "<IP_ADDRESS_345>"),
		"brackets": "<",
		"capitals": "A_",
	} {
		text := bytes.Repeat([]byte(unit), 1<<18/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			var found []Match
			for b.Loop() {
				found = Find(found[:0], text, known)
			}
		})
	}
}
