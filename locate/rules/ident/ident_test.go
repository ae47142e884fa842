package ident

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCard(t *testing.T) {
	for _, is := range issuers {
		for n := range 20 {
			if is.lengths>>n&1 == 0 {
				continue
			}
			passed := 0
			for check := range 10 {
				if _, ok := Card(fmt.Appendf(nil, "%d%s%d", is.low, "73058821640591"[:n-5], check)); ok {
					passed++
				}
			}
			if passed != 1 {
				t.Errorf("%s, %d digits: %d check digits pass", is.rule, n, passed)
			}
		}
	}
	for digits, want := range map[string]string{
		"4242424242424242": "visa", "2229345177601838": "mastercard", "371488206519371": "amex", "6217003819256044177": "unionpay",
		"4916730588216408": "", "1767229304129": "", "20260314091527": "", "0000000000000000": "", "424242424242424x": "",
	} {
		if rule, _ := Card([]byte(digits)); rule != want {
			t.Errorf("Card(%s) = %q, want %q", digits, rule, want)
		}
	}
}

// ends checks a reader on texts that mark the value's end with '|', or hold no value.
func ends(t *testing.T, read func([]byte, int) (int, bool), texts ...string) {
	t.Helper()
	for _, text := range texts {
		end, ok := read([]byte(strings.Replace(text, "|", "", 1)), 0)
		if !ok {
			end = -1
		}
		if want := strings.Index(text, "|"); end != want {
			t.Errorf("%s: ends at %d, want %d", text, end, want)
		}
	}
}

func TestIBAN(t *testing.T) {
	ends(t, IBAN, "DE89370400440532013000|", "de89 3704 0044 0532 0130 00| an", "GB82 WEST 1234 5698 7654 32| 1000",
		"FR14-2004-1010-0505-0001-3M02-606|.", "NO9386011117947|", "be68539007547034|",
		"DE88370400440532013000", "DE893704004405320130001", "DE8937040044053201300", "ZZ89370400440532013000")
}

func TestPhone(t *testing.T) {
	for _, row := range nationalPhones {
		ends(t, Phone, row.example+"|", row.example+"|. Call", row.example+"123456", row.example+"-7f3a")
	}
	ends(t, Phone, "+14155550173|", "+1 (415) 555-0173| 24 hours", "+1-415-555-0173x204|", "+1.4155550173|", "+44 (0)20 7946 0527|",
		"+44 020 7946 0527|", "(+34) 612 34 56 78|", "+33 1 99 00 47 26| 10:30", "+49 30 23125678|, or", "+ 49 (0) 30 / 23125678|",
		"+86 138 0013 8000|", "+91-98765-43210|", "+683 888 4012|", "+690 3101|", "0044 20 7946 0527|", "001-415-555-0173|", "+44 123 4567 8901|",
		"(415) 555-0173 ext. 12|", "+33.1.99.00.47.26|",
		"+0100", "+1000 1234567", "+51.50735090", "+40.7127760 -74.0059", "+192.168.100.200", "+2026-03-14 09", "+12345", "+12345678", "+9000000000",
		"+1415555017312345", "+14155550173abc", "0014155550173", "00 11 22 33 44 55 66", "2026-03-14 09", "200 512 1234", "011254 17716 INFO",
		"01 23 45 67 89 ab cd ef", "1767229304", "03-14-2026 09", "123-456-7890")
}

func TestSpacedPhonesCountBetweenWords(t *testing.T) {
	for text, want := range map[string]bool{
		"at 312 345 6789 or": true, "al 612 34 56 78.": true, `1" 200 512 1234 "`: false, "rx 312 345 6789 12": false,
	} {
		if _, ok := Phone([]byte(text), 3); ok != want {
			t.Errorf("%s: got %v", text, ok)
		}
	}
}

func TestWallet(t *testing.T) {
	for address, want := range map[string]string{
		"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa":                             "bitcoin",
		"3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy":                             "bitcoin",
		"BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4":                     "bitcoin",
		"bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0": "bitcoin",
		"qpm2qsznhks23z7629mms6s4cwef74vcwvy22gdx6a":                     "bitcoin-cash",
		"rHb9CJAWyB4rj91VRWn96DkukG4bwdtyTh":                             "ripple",
		"TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t":                             "tron",
		"tz1VSUr8wwNhLAzempoch5d6hLRiTh8Cjcjb":                           "tezos",
		"GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ":       "stellar",
		"addr1vx2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzers66hrl8":     "cardano",
	} {
		if rule, _ := Wallet([]byte(address)); rule != want {
			t.Errorf("Wallet(%s) = %q, want %q", address, rule, want)
		}
		if _, ok := Wallet([]byte(address[:10] + "7" + address[11:])); ok && address[10] != '7' {
			t.Errorf("%s passes with a wrong character", address)
		}
	}
	for address, want := range map[string]string{
		"0x7c077a4dd90bb7f1f5852cb46e0cac880ab04c64": "ethereum",
		"4" + strings.Repeat("AdUndXHHZ6c", 9)[:94]:  "monero",
		"0x" + strings.Repeat("0", 40):               "",
		"1c9e4b7a2d5f48e3a6b1c7d94e2f8a53":           "",
		"4" + strings.Repeat("z", 94):                "",
	} {
		if rule, _ := Wallet([]byte(address)); rule != want {
			t.Errorf("Wallet(%s) = %q, want %q", address, rule, want)
		}
	}
}

func TestSchemes(t *testing.T) {
	for _, s := range schemes {
		good, _ := compact([]byte(s.good))
		bad, _ := compact([]byte(s.bad))
		if !s.valid(good) || s.valid(bad) {
			t.Errorf("%s: %s is %v and %s is %v", s.rule, s.good, s.valid(good), s.bad, s.valid(bad))
		}
		cue, _, _ := strings.Cut(s.cues, ",")
		rule, _ := NationalID([]byte(cue), []byte(s.good))
		if s.bare == "" {
			_, rule, _ = NationalIDAt([]byte(s.good), 0)
		}
		if rule != s.rule {
			t.Errorf("%s: %s is taken for %q", s.rule, s.good, rule)
		}
	}
}

func TestNationalIDAt(t *testing.T) {
	ends(t, func(text []byte, i int) (int, bool) {
		end, _, ok := NationalIDAt(text, i)
		return end, ok
	}, "536-41-8274|.", "408.271.536-35|,", "54362315K| y", "AB 12 34 56 C|", "RCCMNL83S18D969H|", "2341 2341 2346|",
		"536-41-8274-7f3a", "536-41-82741", "2341 2341 2346 1111", "536418274", "44051401359", "408.271.536-36")
}

func TestTheTailOfANumberIsNoValue(t *testing.T) {
	if _, rule, ok := NationalIDAt([]byte("187-141-143-180"), 4); ok {
		t.Errorf("taken for %s", rule)
	}
	if _, ok := Phone([]byte("7-415-555-0173"), 2); ok {
		t.Error("taken for a phone")
	}
}

func TestPlainNumbersAreLeftAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 50_000 {
		text := fmt.Appendf(nil, "%d", r.Uint64()>>r.IntN(50))
		_, _, isID := NationalIDAt(text, 0)
		if _, isPhone := Phone(text, 0); isID || isPhone {
			t.Errorf("%s is masked", text)
		}
	}
}

// readAll runs every reader at i, and returns the ends that they found.
func readAll(text []byte, i int) (ends [5]int) {
	keep := func(n, end int, ok bool) {
		if ends[n] = len(text); ok {
			ends[n] = end
		}
	}
	_, end, _, ok := Token(text, i)
	keep(0, end, ok)
	_, end, _, ok = TokenAround(text, i)
	keep(1, end, ok)
	end, _, ok = NationalIDAt(text, i)
	keep(2, end, ok)
	end, ok = Phone(text, i)
	keep(3, end, ok)
	end, ok = IBAN(text, i)
	keep(4, end, ok)
	Card(text[i:])
	Wallet(text[i:])
	NationalID([]byte("ssn"), text[i:])
	return ends
}

const sample = "+44 20 7946 0527 DE89370400440532013000 408.271.536-35 01 99 00 47 26 ghp_x1y2z3a4b5 1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"

func TestNothingAllocates(t *testing.T) {
	text := []byte(sample)
	if n := testing.AllocsPerRun(2, func() {
		for i := range text {
			readAll(text, i)
			NationalID([]byte("ssn"), text[i:min(i+11, len(text))])
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzReaders(f *testing.F) {
	f.Add([]byte(sample))
	for _, s := range schemes {
		f.Add([]byte(s.good))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for i := range text {
			for n, end := range readAll(text, i) {
				if end <= i || end > len(text) {
					t.Fatalf("reader %d at %d ends at %d", n, i, end)
				}
			}
		}
	})
}
