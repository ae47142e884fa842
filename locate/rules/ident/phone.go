package ident

import (
	"bytes"
	"math/bits"
	"strings"
	"sync"
)

//go:generate go run -C gen . ../phone_table.go

// nationalPhones lists the national forms that few other numbers have. Plain
// runs of digits, and groups that columns of figures fall into, need a cue.
var nationalPhones = [...]struct{ forms, example string }{
	{"(n##) ###-####|(n##)###-####|(n##) ### ####|(n##)-###-####|(n##) ###.####|(n##) #######", "(415) 555-0173"},
	{"n##-###-####|n##.###.####|n##/###-####|n## ###-####", "415-555-0173"},
	{"1-n##-###-####|1.n##.###.####|1 (n##) ###-####|1(n##)###-####|1 n## ### ####|1 n##-###-####", "1-800-555-0173"},
	{"0p### ######|0p### ### ###|0p# #### ####|0p## ### ####|0p## ### ###", "020 7946 0527"},
	{"0p ## ## ## ##|0p.##.##.##.##|0p-##-##-##-##", "01 99 00 47 26"},
	{"0p# ### ## ##|0p## ## ## ##|0p##/##.##.##|0p#-### ## ##|0p#/### ## ##", "044 668 18 00"},
	{"01p# #######|01p# ########|01p## #######|0p# ########|0p# #######|0p## #######", "0171 3920045"},
	{"0p#/#######|0p#/########|0p##/######|0p##/#######|0p##/########|0p###/#####|0p###/######", "030/23125678"},
	{"06-########|06 ########|06 #### ####|0p#-#######|0p##-#######|0p##-########", "06-12345678"},
	{"0p-####-####|0p#-####-####|0p#-###-####|0p##-###-###|0p##-###-####|0p# ### ####", "090-1234-5678"},
	{"(0p) #### ####|(0p#) #### ####|(0p#) ### ####|(0p##) ### ####|(0p###) ######|(0p#) ###-####", "(02) 5550 1234"},
	{"(0p#) #######|(0p#) ########|(0p##) ######|(0p##) #######|(0p###) #####", "(030) 23125678"},
	{"(p#) 9####-####|(p#) n###-####|(p#)9####-####|(p#) 9 ####-####|p# 9####-####", "(11) 91234-5678"},
	{"8 (p##) ###-##-##|8-9##-###-##-##|(p##) ###-##-##", "8 (912) 345-67-89"},
	{"1n#-####-####", "138-0013-8000"},
	{"0p## ### ## ##|(0p##) ### ## ##|0p# ## ## ##|0p-### ## ##", "0501 234 56 78"},
	{"0p #### ####|0p# ####-####|0p-###-####", "02 1234 5678"},
}

// spacedPhones are the forms that a row of figures may have too. They count only between words.
const spacedPhones = "### ### ####|n## ## ## ##|1n# #### ####|n# ### ## ##|0p## ######|0p# ######|0p#### #####"

var phoneForms = sync.OnceValue(func() *formIndex {
	index := new(formIndex)
	for i, row := range nationalPhones[:] {
		index.add(row.forms, i)
	}
	index.add(spacedPhones, len(nationalPhones))
	return index
})

// Phone returns the end of the phone number that starts at text[i] with a plus
// sign, a bracket or a digit. An extension is part of the number.
func Phone(text []byte, i int) (end int, ok bool) {
	switch rest := text[i:]; {
	case hasPrefix(rest, "+"):
		end, ok = international(text, i+1, true)
	case hasPrefix(rest, "(+") && bytes.IndexByte(rest[:min(len(rest), 8)], ')') > 0:
		end, ok = international(text, i+2, true)
	case hasPrefix(rest, "00"):
		end, ok = international(text, i+2, false)
	default:
		end, ok = national(text, i)
	}
	if !ok {
		return 0, false
	}
	return extension(text, end), true
}

func national(text []byte, i int) (end int, ok bool) {
	forms, _ := phoneForms().candidates(text[i:])
	for _, f := range forms {
		end = i + len(f.form)
		if !f.starts(text[i:]) || !startsNumber(text, i) || !endsNumber(text, extension(text, end)) {
			continue
		}
		if f.row < len(nationalPhones) && !inColumns(text, i, end) || betweenWords(text, i, end) {
			return end, true
		}
	}
	return 0, false
}

// betweenWords reports whether a word and one space stand before a number, and no other number after it.
func betweenWords(text []byte, start, end int) bool {
	for end < len(text) && text[end] == ' ' {
		end++
	}
	return lower.at(text, start-2) && text[start-1] == ' ' && !digit.at(text, end)
}

// inColumns reports whether a number in pairs has two more pairs to either side, as in a hex dump.
func inColumns(text []byte, start, end int) bool {
	gap := text[end-3]
	pair := func(i int) bool { return hex.at(text, i) && hex.at(text, i+1) && !alnum.at(text, i+2) }
	return !digit.has(gap) && gap == text[start+2] &&
		(pair(end+1) && pair(end+4) && text[end] == gap || pair(start-3) && pair(start-6) && text[start-4] == gap)
}

// extension returns the end of the extension that follows a number at i, or i.
func extension(text []byte, i int) int {
	if !letter.at(text, i) && !letter.at(text, i+1) && !letter.at(text, i+2) {
		return i
	}
	for _, mark := range [...]string{"x", " x", " ext. ", " ext.", " ext ", ", ext. "} {
		from := i + len(mark)
		if digit.at(text, from) && bytes.EqualFold(text[i:from], []byte(mark)) {
			if end := digit.end(text, from, 6); !alnum.at(text, end) {
				return end
			}
		}
	}
	return i
}

// A dialled number is the groups of digits after the international prefix.
type dialled struct {
	digits [18]byte
	groups [18]struct{ digits, end int } // where each ends, in digits and in the text
	n      int                           // of groups
}

func (d *dialled) read(text []byte, i int) {
	for count := 0; ; d.n++ {
		end := digit.end(text, i, len(d.digits)+1)
		if end == i || count+end-i > len(d.digits) || colon.at(text, end) && digit.at(text, end+1) {
			return
		}
		count += copy(d.digits[count:], text[i:end])
		d.groups[d.n].digits, d.groups[d.n].end = count, end
		i = end + gapLength(text[end:])
	}
}

var wideGaps = [...]string{" (0) ", " (0)", "(0) ", "(0)", " - ", " / ", ") (", " (", "-(", ") ", ")-"}

// gapLength returns the length of what parts two groups of digits at the start of text, or 0.
func gapLength(text []byte) int {
	if len(text) == 0 || strings.IndexByte(" -./()", text[0]) < 0 {
		return 0
	}
	if text[0] == '(' || !digit.at(text, 1) {
		for _, gap := range &wideGaps {
			if hasPrefix(text, gap) {
				return len(gap)
			}
		}
	}
	return 1
}

// country returns the length of the calling code, and the lengths of the
// numbers under it as a set of bits. No code is the start of another.
func (d *dialled) country() (code int, lengths uint32) {
	for code = 1; code <= 3; code++ {
		if lengths = phoneLengths[number(d.digits[:code])]; lengths != 0 {
			switch {
			case code == 1 && d.digits[0] == '1': // the shorter ones are service numbers
				lengths = 1 << 10
			case d.digits[code] == '0': // a trunk prefix, written in by habit
				lengths |= lengths << 1
			}
			return code, lengths
		}
	}
	return 0, 0
}

// international reads a calling code and a number of a length that its country
// has. After a plus sign, it may be a digit off or, in several groups, of any length.
func international(text []byte, i int, plus bool) (end int, ok bool) {
	if plus && hasPrefix(text[i:], " ") && digit.end(text, i+1, 4) < i+4 {
		i++
	}
	var d dialled
	if d.read(text, i); d.n == 0 || d.groups[d.n-1].digits < 7 || d.digits[0] == '0' || d.isOther(text, i) {
		return 0, false
	}
	code, lengths := d.country()
	if !plus && (d.n < 3 || d.groups[0].digits != code) || text[i-1] == ' ' && d.groups[0].digits != code {
		return 0, false
	}
	if hasPrefix(d.digits[code:], "000") { // a round figure
		return 0, false
	}
	longest := code + bits.Len32(lengths) - 1
	for g, group := range d.groups[:d.n] {
		n := group.digits
		exact := (n >= 8 || n == 7 && d.groups[0].digits == 3) && lengths>>(n-code)&1 != 0
		near := n <= longest+1 || g > 1 && end == 0 && n <= 15
		if (exact || plus && n >= 10 && near) && !alnum.at(text, extension(text, group.end)) {
			end = group.end
		}
		if end != 0 && n >= longest {
			break
		}
	}
	return end, end != 0
}

// isOther reports whether the digits at text[i] are a time zone, a date, an IP
// address or a decimal fraction.
func (d *dialled) isOther(text []byte, i int) bool {
	rest := text[i:d.groups[d.n-1].end]
	for _, f := range [...]form{"1#00 ", "1#30 ", "20##-##-##", "19##-##-##", "20##/##/##"} {
		if d.groups[0].digits == 4 && f.starts(rest) {
			return true
		}
	}
	if d.n < 2 || text[d.groups[0].end] != '.' {
		return false
	}
	first, second := d.groups[0].digits, d.groups[1].digits-d.groups[0].digits
	if d.n == 2 || text[d.groups[1].end] == ' ' { // registries write +1.4155550173
		return second != 10 && (first != 2 || second != 9)
	}
	return d.n == 4 && first == 3 && d.groups[3].digits-d.groups[2].digits <= 3 && d.groups[3].digits <= 12
}
