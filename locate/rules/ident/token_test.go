package ident

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var hole = regexp.MustCompile(`\{([a-z])(\d+)\}`)

// fill turns an example into a fake token. Its ends are letters or digits.
func fill(r *rand.Rand, example string) string {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[byte]string{
		'd': digits, 'h': digits + "abcdef", 'l': digits + small, 'c': digits + capitals,
		'a': digits + small + capitals, 'b': digits + small + capitals + "+/", 'u': digits + small + capitals + "-_",
	}
	example = strings.ReplaceAll(example, "{uuid}", "{h8}-{h4}-{h4}-{h4}-{h12}")
	return hole.ReplaceAllStringFunc(example, func(h string) string {
		n, _ := strconv.Atoi(h[2 : len(h)-1])
		b := make([]byte, n)
		for i := range b {
			b[i] = alphabets[h[1]][r.IntN(len(alphabets[h[1]]))]
		}
		return string(b)
	})
}

func TestProviders(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	names := map[string]bool{}
	for n, p := range slices.Concat(providers[:], webhooks[:]) {
		names[strings.Split(p.rule, "-")[0]] = true
		for prefix := range strings.FieldsSeq(p.prefixes) {
			const tries = 200
			missed := 0
			for try := range tries {
				token := prefix + fill(r, p.example)
				start, end, _, ok := Token([]byte("x "+token+[]string{"", ". Then", `",`, ", and"}[try%4]), 2)
				want := 2
				if n >= len(providers) {
					want += len(prefix)
				}
				if !ok || start != want || end != 2+len(token) {
					missed++
				}
			}
			if missed > tries/100 {
				t.Errorf("%s: missed %d of %d tokens that start with %s", p.rule, missed, tries, prefix)
			}
			for _, body := range []string{"", "...", "your-token-here", "YOUR_API_KEY", "expiration_date", "abc123", "${TOKEN}"} {
				if _, _, rule, ok := Token([]byte(prefix+body), 0); ok {
					t.Errorf("%s%s is taken for %s", prefix, body, rule)
				}
			}
		}
	}
	if len(names) < 150 {
		t.Errorf("%d providers, want at least 150", len(names))
	}
}

func TestTokenBounds(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct{ rule, token, after string }{
		{"github", "ghp_{a8}7x2Q", "..."},
		{"github", "ghp_{a90}", ""},
		{"github", "ghp_" + strings.Repeat("a", 36), ""},
		{"aws", "AKIA" + "IOSFODNN7EXAMPLE", "/20260314"},
		{"aws", "ASIA" + "QWERTYUIOPLKJHGF", ""},
		{"gitlab", "gldt-" + "V-Fiu-ENSLwn_vveztz_", ""},
		{"anthropic", "sk-ant-api03-{a20}", "…"},
		{"slack", "xoxb-{d12}-{d4}", ""},
		{"jwt", "eyJ{u33}.eyJ{u60}.{u42}-", " from"},
		{"jwt", "eyJ{u33}.eyJ{u60}.{u43}", ".Then"},
		{"jwt", "eyJ{u33}.eyJ{u60}", "."},
		{"jwt", "eyJ{u33}.eyJzd", "..."},
		{"jwt", "eyJ{u33}..{u16}.{u200}.{u22}", ""},
		{"discord", "MTA{a23}.{u6}.{u38}", ""},
	} {
		token := fill(r, c.token)
		if start, end, rule, _ := Token([]byte(token+c.after), 0); start != 0 || end != len(token) || rule != c.rule {
			t.Errorf("%s: got %d-%d %q, want 0-%d %q", c.token, start, end, rule, len(token), c.rule)
		}
	}
}

func TestLookalikesAreNoTokens(t *testing.T) {
	for _, text := range []string{
		"hf_hub_download", "npm_package_devDependencies_webpack5", "sk-ecdsa-sha2-nistp256-cert-v01@openssh.com",
		"sk-learn-pipeline-for-text-classification-2024", "re_compile_pattern_with_flags_cached", "ASIAPACIFIC",
		"test_shouldReturnEmptyListWhenNoMatch", "live_streaming_enabled_for_all_users_by_defaul", "eyJ.a.b",
		"secret_key_base", "github_pat_expiration", "API-GATEWAY", "pk_customer_orders_2024", "SG.example.com",
		"key-value", "db-migration", "EAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
		strings.Repeat("A", 110), "NTLMAuthenticationProvider.config.authenticateWithCredentialsNow",
	} {
		if _, _, rule, ok := Token([]byte(text), 0); ok {
			t.Errorf("%s is taken for %s", text, rule)
		}
	}
}

func TestMarkedTokens(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, m := range marks() {
		head := fill(r, m.exampleHead)
		token := head + m.text + fill(r, m.example)
		start, end, rule, _ := TokenAround([]byte("k="+token+";"), 2+len(head))
		if start != 2 || end != 2+len(token) || rule != m.rule {
			t.Errorf("%s: got %d-%d %q, want 2-%d %q", m.text, start, end, rule, 2+len(token), m.rule)
		}
		if _, _, _, ok := TokenAround([]byte("x"+m.text+"y"), 1); ok {
			t.Errorf("the mark %s alone is taken for a token", m.text)
		}
	}
}

func TestFiltersAreLongEnough(t *testing.T) {
	for least, all := range map[int][]string{2: TokenPrefixes(), 3: TokenInfixes()} {
		if slices.ContainsFunc(all, func(s string) bool { return len(s) < least }) || len(all) == 0 {
			t.Errorf("want strings of %d bytes or more: %q", least, all)
		}
	}
}
