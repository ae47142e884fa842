package ident

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// A provider is a row of the table of tokens that start with a fixed prefix.
type provider struct {
	rule     string
	prefixes string // separated by spaces
	body     class
	// The body has from min to max bytes. Where the prefix alone gives a token
	// away, max is open and min is low: a key that is cut short, or longer than
	// documented, is a secret still.
	min, max int
	// example is a true body, in which {a36} stands for 36 random characters:
	// a for letters and digits, l and c for those with small or capital letters
	// only, d for digits, h for hex, b for base64 and u for its URL form.
	example string
}

const open = math.MaxInt32

// A prefix leads to the function that reads the rest of its token.
type prefix struct {
	text, rule string
	// read returns the secret of the token whose prefix is text[i:body].
	read func(text []byte, i, body int) (start, end int, ok bool)
}

// prefixIndex files the prefixes under a hash of their first two bytes, longest first.
var prefixIndex = sync.OnceValue(func() *[512][]prefix {
	index := new([512][]prefix)
	add := func(rule, prefixes string, read func([]byte, int, int) (int, int, bool)) {
		for p := range strings.FieldsSeq(prefixes) {
			slot := &index[prefixSlot(p[0], p[1])]
			at := slices.IndexFunc(*slot, func(q prefix) bool { return len(q.text) < len(p) })
			if at < 0 {
				at = len(*slot)
			}
			*slot = slices.Insert(*slot, at, prefix{p, rule, read})
		}
	}
	for i := range providers {
		add(providers[i].rule, providers[i].prefixes, providers[i].read)
	}
	for i := range webhooks {
		add(webhooks[i].rule, webhooks[i].prefixes, webhooks[i].readPath)
	}
	add("jwt", "eyJ ewo eyA ew0K", readJWT)
	add("discord", "MTA MTE MTI MTM MTQ MTU MTY MTc MTg MTk Mj Mz ND NT Nj Nz OD OT", readDiscord)
	return index
})

func prefixSlot(a, b byte) int { return (int(a)*37 + int(b)) % 512 }

// TokenPrefixes returns all that a token known to [Token] can start with.
// Case matters, and each has at least two bytes.
func TokenPrefixes() []string {
	var all []string
	for _, slot := range prefixIndex() {
		for _, p := range slot {
			all = append(all, p.text)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Token returns the secret whose prefix stands at text[i], the start of a word.
// That is the whole token, or the secret part of a webhook's URL.
func Token(text []byte, i int) (start, end int, rule string, ok bool) {
	if i+2 > len(text) {
		return 0, 0, "", false
	}
	for _, p := range prefixIndex()[prefixSlot(text[i], text[i+1])] {
		if !hasPrefix(text[i:], p.text) {
			continue
		}
		if start, end, ok := p.read(text, i, i+len(p.text)); ok {
			return start, end, p.rule, true
		}
	}
	return 0, 0, "", false
}

// glance is how much of a body is read before the rest: a refusal costs no more.
const glance = 96

func (p *provider) read(text []byte, i, body int) (start, end int, ok bool) {
	end = p.body.end(text, body, glance)
	if end-body < min(p.min, glance) || !random(text[body:end], p.max == open && p.min < 20) {
		return 0, 0, false
	}
	end = p.body.end(text, body, min(p.max, open-2)+2)
	for (dot | comma | colon).has(text[end-1]) { // the sentence's, not the token's
		end--
	}
	if end-body < p.min || end-body > p.max || p.max != open && alnum.at(text, end) {
		return 0, 0, false
	}
	return i, end, true
}

// readPath reads a webhook, whose prefix is public.
func (p *provider) readPath(text []byte, i, body int) (start, end int, ok bool) {
	_, end, ok = p.read(text, i, body)
	return body, end, ok
}

// random tells a generated body from words, as in hf_hub_download or
// xoxb-your-token-here. After a telling prefix, sheer length is enough.
func random(body []byte, telling bool) bool {
	var digits, capitals, mixes, humps, run, longest int
	var last class
	for _, b := range body {
		c := classes[b]
		switch {
		case c&alnum == 0:
			run = -1
		case c == digit && last&letter != 0, c&letter != 0 && last == digit:
			mixes++
		case c&upper != 0 && last&lower != 0:
			humps++
		}
		if digits += int(c & digit); c&upper != 0 {
			capitals++
		}
		run++
		longest, last = max(longest, run), c
	}
	switch n := len(body); {
	case mixes >= 4 && mixes*10 > n, // letters and digits in turn
		longest >= 8 && (mixes >= 3 || mixes > 0 && digits >= 6),
		longest >= 16 && (mixes >= 2 || digits > 0 && humps == 0),
		longest >= 8 && humps*6 > n, // more capitals than camel case has
		n >= 16 && humps > 0 && capitals*3 > n && capitals*4 < 3*n,
		n == 16 && capitals == n: // one AWS key in thirty has no digit
		return true
	}
	return telling && (longest >= 20 || digits >= 10 || mixes > 0 && longest >= 8 || mixes+humps >= 4 ||
		len(body) >= 20 && capitals >= 4 && capitals*3 < 2*len(body))
}

// readJWT reads a JSON Web Token, signed or encrypted, whole or cut short
// after its header. Signed session cookies of the same build count too.
func readJWT(text []byte, i, _ int) (start, end int, ok bool) {
	const maxHeader = 8 << 10 // room for a chain of certificates
	if !random(text[i:urlSafe.end(text, i, glance)], true) {
		return 0, 0, false
	}
	end = equals.end(text, urlSafe.end(text, i, maxHeader), 2)
	header, parts := end, 1
	for ; parts < 5 && dot.at(text, end); parts++ {
		next := urlSafe.end(text, end+1, open)
		// Only an encrypted token has an empty part, its second, or more than three.
		if n := next - end - 1; n == 0 && (parts > 1 || !dot.at(text, next)) || parts > 2 && n < 16 {
			break
		}
		end = equals.end(text, next, 2)
	}
	return i, end, header-i >= 15 && (end-header > 16 || hasPrefix(text[header:], ".eyJ"))
}

// readDiscord reads a bot's token: its id in base64, a time and a signature.
func readDiscord(text []byte, i, _ int) (start, end int, ok bool) {
	id := alnum.end(text, i, 28)
	if id-i < 23 || !dot.at(text, id) || urlSafe.end(text, id+1, 7) != id+7 || !dot.at(text, id+7) {
		return 0, 0, false
	}
	end = urlSafe.end(text, id+8, open)
	return i, end, end-id-8 >= 27 && random(text[id+8:end], false)
}
