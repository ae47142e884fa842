package ident

import (
	"strings"
	"sync"
)

// A marked token has no prefix, but a fixed mark somewhere inside.
type marked struct {
	rule, marks          string // separated by spaces
	head                 class
	minHead, maxHead     int
	tail                 class
	minTail, maxTail     int
	exampleHead, example string
}

var markedTokens = [...]marked{
	{"telegram", ":AA", digit, 6, 12, urlSafe, 20, 64, "{d10}", "{u33}"},
	{"azure", "JQQJ9", alnum, 52, 52, alnum | equals, 20, 40, "{a52}", "9{a26}"},
	{"azure", "+ASt ACDb +ABa +AMC APIM", base64 &^ equals, 76, 76, base64, 6, 8, "{b76}", "{b6}=="},
	{"azure", "AzCa +ASb +AEh +ARm AIoT AZEG", base64 &^ equals, 33, 33, base64, 6, 7, "{b33}", "{b6}="},
	{"azure", "AzSe +ACR", base64 &^ equals, 42, 42, base64, 6, 6, "{b42}", "{a6}"},
	{"azure", "AzFu", urlSafe, 44, 44, urlSafe | equals, 6, 8, "{u44}", "{u6}=="},
	{"azure-entra", "7Q~ 8Q~", dotted | tilde, 3, 3, dotted | tilde, 31, 35, "{a3}", "{u20}~{a13}"},
	{"terraform", ".atlasv1.", alnum, 14, 14, urlSafe | equals, 20, 128, "{a14}", "{a67}"},
	{"firebase-messaging", ":APA91", urlSafe, 11, 22, urlSafe, 60, 256, "AAAA{u7}", "b{u134}"},
	{"mailchimp", "-us1 -us2 -us3 -us4 -us5 -us6 -us7 -us8 -us9", hex, 32, 32, digit, 0, 1, "{h32}", "{d1}"},
	{"maxmind", "_mmk", word, 36, 36, 0, 0, 0, "{a6}_{a29}", ""},
	{"salesforce", "!AQ !AR", alnum, 15, 15, dotted, 40, 256, "00D{a12}", "{a40}.{a53}"},
}

type mark struct {
	text string
	*marked
}

var marks = sync.OnceValue(func() (all []mark) {
	for i := range markedTokens {
		for text := range strings.FieldsSeq(markedTokens[i].marks) {
			all = append(all, mark{text, &markedTokens[i]})
		}
	}
	return all
})

// TokenInfixes returns the marks that [TokenAround] knows. Case matters, and
// each has at least three bytes. They stand anywhere in a word.
func TokenInfixes() []string {
	var all []string
	for _, m := range marks() {
		all = append(all, m.text)
	}
	return all
}

// TokenAround returns the token whose mark stands at text[i].
func TokenAround(text []byte, i int) (start, end int, rule string, ok bool) {
	for _, m := range marks() {
		if !hasPrefix(text[i:], m.text) {
			continue
		}
		tail := i + len(m.text)
		start, end = m.head.start(text, i, m.maxHead), m.tail.end(text, tail, m.maxTail)
		// A head of digits may follow letters, as in Telegram's /bot123456:AA.
		glued := (m.head&alnum).at(text, start-1) || alnum.at(text, end)
		if i-start >= m.minHead && end-tail >= m.minTail && !glued && random(text[start:end], false) {
			return start, end, m.rule, true
		}
	}
	return 0, 0, "", false
}
