package ident

import (
	"bytes"
	"math/bits"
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
}

var phoneForms = sync.OnceValue(func() *formIndex {
	index := new(formIndex)
	for i, row := range nationalPhones[:] {
		index.add(row.forms, i)
	}
	return index
})

// Phone returns the end of the phone number that starts at text[i] with a plus
// sign, a bracket or a digit. An extension is part of the number.
func Phone(text []byte, i int) (end int, ok bool) {
	switch rest := text[i:]; {
	case hasPrefix(rest, "+"):
		end, ok = international(text, i+1, true)
	case hasPrefix(rest, "(+"):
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
		if end = i + len(f.form); f.starts(text[i:]) && startsNumber(text, i) &&
			endsNumber(text, extension(text, end)) && !inColumns(text, i, end) {
			return end, true
		}
	}
	return 0, false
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
		i = end
		for _, gap := range [...]string{" (0) ", " (0)", "(0) ", "(0)", " - ", " / ", ") (", " (", "-(", ") ", ")-", " ", "-", ".", "/", "(", ")"} {
			if hasPrefix(text[end:], gap) {
				i += len(gap)
				break
			}
		}
	}
}

// country returns the length of the calling code, and the lengths of the
// numbers under it as a set of bits. No code is the start of another.
func (d *dialled) country() (code int, lengths uint32) {
	for code = 1; code <= 3; code++ {
		if lengths = phoneLengths[number(d.digits[:code])]; lengths != 0 {
			if d.digits[code] == '0' { // a trunk prefix, written in by habit
				lengths |= lengths << 1
			}
			return code, lengths
		}
	}
	return 0, 0
}

// international reads a calling code and a number of a length that its country
// has. After a plus sign, a number in several groups may be a digit off.
func international(text []byte, i int, plus bool) (end int, ok bool) {
	if plus && hasPrefix(text[i:], " ") && digit.end(text, i+1, 4) < i+4 {
		i++
	}
	var d dialled
	if d.read(text, i); d.n == 0 || d.groups[d.n-1].digits < 8 || d.digits[0] == '0' || d.isOther(text, i) {
		return 0, false
	}
	code, lengths := d.country()
	if !plus && (d.n < 3 || d.groups[0].digits != code) || text[i-1] == ' ' && d.groups[0].digits != code {
		return 0, false
	}
	longest := code + bits.Len32(lengths) - 1
	for g, group := range d.groups[:d.n] {
		exact := group.digits >= 8 && lengths>>(group.digits-code)&1 != 0
		near := plus && group.digits >= 10 && (group.digits <= longest+1 && (g > 0 || lengths != 0) || g > 1 && end == 0 && group.digits <= 15)
		if (exact || near) && !alnum.at(text, extension(text, group.end)) {
			end = group.end
		}
		if end != 0 && group.digits >= longest {
			break
		}
	}
	return end, end != 0
}

// isOther reports whether the digits at text[i] are a time zone, a date, an IP
// address or a decimal fraction.
func (d *dialled) isOther(text []byte, i int) bool {
	rest := text[i:d.groups[d.n-1].end]
	dots := bytes.Count(rest, []byte("."))
	fraction := d.n > 1 && text[d.groups[0].end] == '.' && (d.n == 2 || text[d.groups[1].end] == ' ')
	return form("1#00 ").starts(rest) || form("1#30 ").starts(rest) ||
		form("20##-##-##").starts(rest) || form("19##-##-##").starts(rest) || form("20##/##/##").starts(rest) ||
		d.n >= 4 && dots == 3 && d.groups[3].digits-d.groups[2].digits <= 3 && d.groups[3].digits <= 12 && d.groups[0].digits == 3 ||
		fraction && d.groups[1].digits-d.groups[0].digits != 10 && (d.groups[0].digits != 2 || d.groups[1].digits != 11)
}
