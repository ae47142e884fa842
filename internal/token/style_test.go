package token

import (
	"strings"
	"testing"
)

func TestStyles(t *testing.T) {
	for name, want := range map[string]string{
		"counter": "<EMAIL_12> <SECRET>", "square": "[EMAIL_12] [SECRET]", "double": "<<EMAIL:12>> <<SECRET>>",
		"label": "<EMAIL> <SECRET>", "redact": "<REDACTED> <SECRET>", "mask": "é****** <SECRET>",
		"[{type}]": "[EMAIL] [SECRET]", "{{type}}": "{EMAIL} {SECRET}", "***": "*** <SECRET>",
	} {
		style, err := ParseStyle(name)
		if err != nil {
			t.Fatal(err)
		}
		got := style.AppendSecret(append(style.Append(nil, ID{Type: "EMAIL", N: 12}, []byte("éa@b.fr")), ' '))
		if string(got) != want || style.Reversible() != strings.Contains(want, "12") {
			t.Errorf("%s writes %q (reversible: %v), want %q", name, got, style.Reversible(), want)
		}
	}
	for _, name := range []string{"", "countr", "Hash", "<{type}_{n}>", "{type}{type}", "[{typ}]"} {
		if _, err := ParseStyle(name); err == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}

func TestHasher(t *testing.T) {
	sum := func(key, thread, value string, number bool) string {
		return string(appendHash(nil, NewHasher([]byte(key), thread).Sum([]byte(value), number)))
	}
	// Hash tokens are the same on every machine and in every version.
	const want = "b8pjxfh1aafyj7xa"
	if got := sum("k", "t", "1", false); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, other := range []string{sum("K", "t", "1", false), sum("k", "", "1", false), sum("k", "t", "2", false), sum("k", "t", "1", true)} {
		if other == want {
			t.Error("key, thread, value and kind must each change the hash")
		}
	}
}

func TestValidType(t *testing.T) {
	for name, want := range map[string]bool{
		"A": true, "S3_KEY_2": true, "": false, "3D": false, "a": false, "A_": false, "A__B": false, "A-B": false,
		redacted: false, strings.Repeat("A", MaxType+1): false,
	} {
		if ValidType(name) != want {
			t.Errorf("ValidType(%q) = %v", name, !want)
		}
	}
}

func TestAddLabels(t *testing.T) {
	for _, c := range [][3]string{
		{"«{type}»", "«EMAIL» <EMAIL_1> «SECRET» «ADA» ««S3»", "{EMAIL} {EMAIL_1} {SECRET} «ADA» «{S3}"},
		{"[{type}]", "[EMAIL] [x]", "{EMAIL} [x]"},
		{"(hidden)", "a(hidden)(hidden) <SECRET>", "a{}{} {SECRET}"},
		{"mask", "a*** é** pa** a**b **王明**", "{} {} pa** a**b **王明**"},
		{"counter", "a*** <", "a*** <"},
	} {
		style, _ := ParseStyle(c[0])
		if got := show(c[1], style.AddLabels(Find(nil, []byte(c[1]), known), []byte(c[1]), known)); got != c[2] {
			t.Errorf("%s: %q reads as %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
