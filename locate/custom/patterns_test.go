package custom

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func patterns(t testing.TB, all ...string) *Patterns {
	t.Helper()
	var rules []*Rule
	for _, pattern := range all {
		rule, err := NewRule("r", "T", pattern)
		if err != nil {
			t.Fatal(err)
		}
		rules = append(rules, rule)
	}
	return NewPatterns(rules...)
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`TCK-\d{6}`, "TCK-123456 TCK-12345 xTCK-1234567", "TCK-123456|TCK-123456"},
		{`\b\d{4}\b`, "1234 a1234 12345 5678", "1234|5678"},
		{`^\d+$`, "1\r\n2 3\n4\x005", "1|4|5"},
		{`id: (?P<value>.+)`, "id: a b\r\nid: c\x00d", "a b|c"},
		{`(?i)заказ-\pL+`, "ЗАКАЗ-да, отказ-нет", "ЗАКАЗ-да"},
		{`^\d+\s\d+$`, "1 2\r\n3 4\r\n", "1 2|3 4"},
		{`id:\s*(?P<value>.+)`, "id: a b\r\nid: c\r\n", "a b|c"},
		{`id (?P<value>\d+)|no (?P<value>\w+)`, "id 12, no ab", "12|ab"},
		{`a\s+b`, "a\r\nb a\x00b", "a\r\nb"},
	} {
		if got := strings.Join(values(t, patterns(t, c.pattern), c.text), "|"); got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestEmptyBrokenAndHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{``, `a*`, `a|`, `\b`, `^$`, `(a?)+`, `a{0,3}b?`, `(`, `(?=a)`, strings.Repeat(`a{1,1000}`, 9)} {
		if _, err := NewRule("r", "T", pattern); err == nil {
			t.Errorf("%q is accepted", pattern)
		}
	}
}

// agree checks the lane against package regexp on the whole text.
func agree(t *testing.T, lane *Patterns, all []string, text string) {
	t.Helper()
	var want []string
	for _, pattern := range all {
		want = append(want, regexp.MustCompile("(?m)"+pattern).FindAllString(text, -1)...)
	}
	got := values(t, lane, text)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("%q in %.200q: got %.200q, want %.200q", all, text, got, want)
	}
}

func TestPatternsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range 1500 {
		var pattern string
		for range 1 + r.IntN(4) {
			pattern += pick("", "", "", `\b`, `\B`, "^") +
				pick("a", "b", "é", `\d`, ".", `[^a]`, `\s`, `(?i:k)`, `(ab|1)`, `\pL`, `(a*b|a)`, `(a?|b)`, `(|a)`) +
				pick("", "", "+", "?", "*", "{2}", "{1,12}", "{5}", "+?") + pick("", "", "", "", `\b`, "$")
		}
		if _, err := NewRule("r", "T", pattern); err != nil {
			continue
		}
		lane := patterns(t, pattern)
		for range 10 {
			var text string
			for range r.IntN(60) {
				text += pick("a", "a", "b", "1", " ", "\n", "é", "K", "\u212a", "\xff")
			}
			agree(t, lane, []string{pattern}, text)
		}
	}
}

// Package regexp would take hours over these, and the test would time out.
func TestPatternsTakeLinearTime(t *testing.T) {
	const n = 1 << 20
	for pattern, want := range map[string]int{`a*b|a`: n, `a(.*b)?`: n, `(a+)+b|aa`: n / 2} {
		if got := len(values(t, patterns(t, pattern), strings.Repeat("a", n))); got != want {
			t.Errorf("%s: %d matches, want %d", pattern, got, want)
		}
	}
}

func TestAnAutomatonOverItsBudgetStaysRight(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	text := make([]byte, 400_000)
	for i := range text {
		if text[i] = "ab"[r.IntN(2)]; r.IntN(500) == 0 {
			text[i] = ' '
		}
	}
	all := []string{`a[ab]{24} `, ` b{3}`}
	lane := patterns(t, all...)
	agree(t, lane, all, string(text))
	if a := lane.idle[0]; 4*len(a.table)+a.size > budget+1000 {
		t.Errorf("the automaton has %d states", a.states.Len())
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add(`\b[A-Z]{2}-\d{3,20}\b`, "AB-123 and CD-4567é")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		// The lane differs on purpose at the ends of lines and fields, and for a named group.
		special := strings.ContainsAny(text, "\r\x00") || regexp.MustCompile(`\\[Az]|\(\?[^:i]|\(\?i[^:)]`).MatchString(pattern)
		if _, err := NewRule("r", "T", pattern); err == nil && !special {
			agree(t, patterns(t, pattern), []string{pattern}, text)
		}
	})
}
