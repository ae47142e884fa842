package ident

import "strings"

// A form is the way a value is written, one byte for each of the value's:
// '#' is a digit, 'n' a digit from 2 up, 'p' a digit from 1 up, 'a' a capital
// letter and 'x' a capital or a digit. Any other byte stands for itself.
type form string

// starts reports whether text starts with a value of the form.
func (f form) starts(text []byte) bool {
	if len(text) < len(f) {
		return false
	}
	for i := range len(f) {
		if !fits(f[i], text[i]) {
			return false
		}
	}
	return true
}

func fits(want, b byte) bool {
	switch want {
	case '#':
		return digit.has(b)
	case 'n':
		return digit.has(b) && b >= '2'
	case 'p':
		return digit.has(b) && b >= '1'
	case 'a':
		return upper.has(b)
	case 'x':
		return capital.has(b)
	}
	return want == b
}

// maxLead is the longest run of letters and digits that a form may start with.
const maxLead = 18

// A formIndex files forms under their first word's length and the byte after
// it, so that an ordinary number is compared with few of them or none.
type formIndex [maxLead + 1][7][]indexedForm

type indexedForm struct {
	form
	row int
}

// add files each of the forms, which are separated by '|'.
func (x *formIndex) add(forms string, row int) {
	for f := range strings.FieldsFuncSeq(forms, func(r rune) bool { return r == '|' }) {
		lead := strings.IndexAny(f+" ", " -./(+")
		slot := &x[lead][0]
		if lead < len(f) {
			slot = &x[lead][separator(f[lead])]
		}
		*slot = append(*slot, indexedForm{form(f), row})
	}
}

func separator(b byte) int {
	switch b {
	case ' ':
		return 1
	case '-':
		return 2
	case '.':
		return 3
	case '/':
		return 4
	case '(':
		return 5
	case '+':
		return 6
	}
	return 0
}

// candidates returns the forms that text may start with: those of several
// words, and those of one.
func (x *formIndex) candidates(text []byte) (grouped, whole []indexedForm) {
	lead := capital.end(text, 0, maxLead+1)
	if lead > maxLead {
		return nil, nil
	}
	if lead < len(text) && separator(text[lead]) != 0 {
		grouped = x[lead][separator(text[lead])]
	}
	return grouped, x[lead][0]
}

// startsNumber reports whether a number can start at i, and is not the end of a longer one.
func startsNumber(text []byte, i int) bool {
	return !(dash|dot).at(text, i-1) || !digit.at(text, i-2)
}

// endsNumber reports whether a number can end at i, and is not the start of a
// longer number, a word, a time or a name such as 123-456-7890-ab.
func endsNumber(text []byte, i int) bool {
	longer := (dot|colon).at(text, i) && digit.at(text, i+1)
	name := dash.at(text, i) && hex.at(text, i+1) && !letter.at(text, hex.end(text, i+1, 32))
	return !word.at(text, i) && !longer && !name
}
