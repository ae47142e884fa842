package rules

import (
	"bytes"

	"github.com/piighost/piighost/internal/cue"
	"github.com/piighost/piighost/internal/scan"
)

// What a value looks like, whatever its context.

var (
	maskByte    = scan.NewSet("*xX#._-? ")
	standInByte = scan.NewSet(alnums + "_- :.'/")
	wordJoint   = scan.NewSet("-_.'/ ")
)

// interpolations lists how shells, templates and formats open and close a reference.
var interpolations = [...][2]string{
	{"${", "}"}, {"$(", ")"}, {"{{", "}}"}, {"{%", "%}"}, {"#{", "}"}, {"%(", ")s"}, {"%{", "}"},
	{"<%", "%>"}, {"<?", "?>"}, {"<<", ">>"}, {"[[", "]]"}, {"((", "))"}, {"<|", "|>"}, {"&l", "&gt"},
}

// startsWithStandIn reports whether text starts with a placeholder or a reference to a variable.
func startsWithStandIn(text []byte) bool {
	if len(text) < 3 || alnum.Has(text[0]) {
		return false
	}
	text = text[:min(len(text), reach)]
	for _, pair := range interpolations {
		if string(text[:2]) == pair[0] {
			inside, rest, closed := bytes.Cut(text[2:], []byte(pair[1]))
			// A generated password may start so too, but seldom with a brace.
			return text[1] == '{' || closed && (text[0] != '$' || !isRandom(inside) && (len(rest) == 0 || !alnum.Has(rest[0])))
		}
	}
	k := bytes.IndexByte([]byte("<[{("), text[0])
	if k < 0 {
		return false
	}
	inside, rest, closed := bytes.Cut(text[1:], []byte{">]})"[k]})
	if !closed || !all(inside, standInByte) {
		return false
	}
	if count(inside, lower) == 0 && oneOf(text[0], "<[") { // one of ours, or [FILTERED]
		return true
	}
	return (text[0] == '<' || count(inside, digit) == 0 || bytes.IndexByte(inside, '_') > 0) && (len(rest) == 0 || !alnum.Has(rest[0]))
}

// isStandIn reports whether all of text stands in for a value: a placeholder, a mask, a variable or a format's verb.
func isStandIn(text []byte) bool {
	switch {
	case all(text, maskByte), startsWithStandIn(text):
		return true
	case all(text, alnum):
		return false
	case bytes.Contains(text, []byte("****")), bytes.HasSuffix(text, []byte("***")):
		return true
	case bytes.HasPrefix(text, []byte("••")), bytes.HasPrefix(text, []byte("●")):
		return true
	case len(text) < 14 && (bytes.HasSuffix(text, []byte("...")) || bytes.HasSuffix(text, []byte("…"))):
		return true
	}
	rest, last := text[1:], text[len(text)-1]
	switch text[0] {
	case '$':
		return isVariableName(rest) || bytes.HasPrefix(rest, []byte("env:"))
	case '%':
		verb := len(rest) <= 2 || oneOf(rest[0], "svq") && oneOf(rest[1], `\,;&:`)
		return verb || last == '%' && isVariableName(rest[:len(rest)-1])
	case '!':
		tag, _, _ := bytes.Cut(rest, []byte(" "))
		return is(tag, yamlTag)
	case '_', '@': // __PASSWORD__, or a parameter in SQL
		return last == text[0] && count(text, lower) == 0 || text[0] == '@' && all(rest, letter) && cue.OfKey(rest).Secret()
	}
	first := text[:len(text)-len(bytes.TrimLeft(text, letters))]
	constant := bytes.IndexByte(text, '_') > 0 && all(text, constantByte) && count(text, digit) < 3 && cue.OfKey(text) != cue.None
	return constant || is(first, askingWord) && all(text, keyByte) && count(text, digit) == 0 // "your-api-key"
}

// isVariableName reports whether text is a name in one case, or in words.
func isVariableName(text []byte) bool {
	return all(text, identByte) && (count(text, lower) == 0 || count(text, digit) == 0 && !isRandom(text))
}

// isStrong reports whether text is no plain word or number: it mixes letters
// with digits or signs, or has capitals inside as a made-up word does.
func isStrong(text []byte) bool {
	text = bytes.TrimRight(text, ".,;:?")
	chars, digits := count(text, wordByte), count(text, digit)
	if len(text) < 4 || chars == 0 || isPath(text) {
		return false
	}
	signs := len(text) - chars - digits - count(text, wordJoint)
	if last := text[len(text)-1]; last == ')' || last == '!' && signs == 1 && count(text, upper) < 2 {
		signs = 0 // "word(s)", "word!"
	}
	return digits > 0 || signs > 0 || isRandom(text)
}

// isNumbered reports whether text is a word with a number after it, as in "job_1445144423722_0020".
func isNumbered(text []byte) bool {
	i := bytes.IndexAny(text, scan.Digits)
	return i > 1 && oneOf(text[i-1], "_-") && count(text[i:], letter) < 2
}

// isRandom reports whether text changes between digits, capitals and small letters too often for words.
func isRandom(text []byte) bool {
	text = text[:min(len(text), 64)]
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		switch {
		case !alnum.Has(a) || !alnum.Has(b):
		case digit.Has(a) != digit.Has(b), lower.Has(a) && upper.Has(b):
			changes++
		case i > 1 && upper.Has(text[i-2]) && upper.Has(a) && lower.Has(b):
			changes++
		}
	}
	often := changes*4 >= len(text) || changes*6 >= len(text) && count(text, digit) > 1
	return len(text) >= 8 && changes >= 3 && often
}

// isPath reports whether text names a file.
func isPath(text []byte) bool {
	if dot := bytes.LastIndexByte(text, '.'); dot > 0 && is(text[dot+1:], fileSuffix) {
		return true
	}
	for _, root := range [...]string{"/", "./", "../", "~/", `C:\`} {
		if rest, ok := bytes.CutPrefix(text, []byte(root)); ok {
			// Base64 may start with a slash too, but no word follows.
			folder, _, _ := bytes.Cut(rest, []byte("/"))
			return len(root) > 1 || len(folder) > 2 && !isRandom(folder) || !isRandom(text)
		}
	}
	return false
}

// isSentence reports whether text has a word such as "the" in it.
func isSentence(text []byte) bool {
	for word := range bytes.FieldsSeq(text[:min(len(text), reach)]) {
		if is(word, functionWord) {
			return true
		}
	}
	return false
}

// isOrdinary reports whether a word is common, or has the ending of an English adjective or participle.
func isOrdinary(word []byte) bool {
	word = bytes.TrimRight(word, "!?")
	if is(word, common|keyword|functionWord) {
		return true
	}
	if len(word) < 5 || is(word, lookalike) || count(word, wordByte)+count(word, wordJoint) < len(word) || count(word[1:], upper) > 0 {
		return false
	}
	for _, ending := range [...]string{"ed", "ing", "ly", "ble", "ive", "tion", "ment", "n't", "ous", "ful", "less"} {
		if bytes.HasSuffix(word, []byte(ending)) {
			return true
		}
	}
	return false
}

// isAccount reports whether a word is a well-known login or default password, and rare in sentences.
func isAccount(word []byte) bool { return is(word, account) && !is(word, common) }

func isUUID(text []byte) bool {
	return len(text) == 36 && text[8] == '-' && text[13] == '-' && text[23] == '-' && count(text, hex) == 32
}

// isDomain reports whether name ends in a dot and a word.
func isDomain(name []byte) bool {
	return len(suffix(name)) > 1 && all(suffix(name), letter)
}

// suffix returns what follows the last dot of name, if it has one.
func suffix(name []byte) []byte {
	if dot := bytes.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot+1:]
	}
	return nil
}
