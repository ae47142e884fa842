package rules

import "github.com/piighost/piighost/internal/scan"

var (
	dateGap      = scan.NewSet(" ,./-'")
	mistypedDate = scan.NewSet(scan.Digits + "/-")
)

// dateEnd returns the end of the date at i, in digits or with a month's name, or
// 0. A partial date, which only a cue can vouch for, may lack its day or its year.
func (s *search) dateEnd(i int, partial bool) int {
	d := s.dateParts(i, partial)
	if !d.isWhole(partial) && (!partial || !d.isPartial()) {
		return 0
	}
	return d.end
}

// A date is up to three parts: numbers, and perhaps a month's name.
type date struct {
	sizes, values [3]int
	numbers       int
	month         bool
	// joint is what follows the first number.
	joint byte
	end   int
}

func (s *search) dateParts(i int, partial bool) (d date) {
	for at := i; d.numbers+toInt(d.month) < 3; {
		next := s.skipTo(at, at+9, digit)
		if size := next - at; size > 0 {
			isTime := s.at(next) == ':' && digit.Has(s.at(next+1))
			if size == 3 || size > 4 || isTime {
				break
			}
			d.sizes[d.numbers], d.values[d.numbers] = size, number(s.text[at:next])
			next = s.skipDateSuffix(next)
			d.numbers, d.end = d.numbers+1, next
		} else {
			next = s.skipWord(at, at+16, letter)
			if word := s.of(extent{at, next}); !d.month && is(word, monthName) {
				d.month, d.end = true, next
			} else if partial && d.numbers == 0 && is(word, dayName) {
				d.sizes[0], d.values[0], d.numbers, d.end = 1, 1, 1, next
			} else if !is(word, dateLink) || at == i && !partial {
				break
			}
		}
		if !d.month && d.numbers == 1 {
			d.joint = s.at(next)
		} else if !d.month && d.numbers == 2 && s.at(next) != d.joint && digit.Has(s.at(next-1)) {
			break
		}
		at = s.skipTo(next, next+3, dateGap)
	}
	return d
}

// skipDateSuffix passes the "th" of "14th", or the sign for year, month or day.
func (s *search) skipDateSuffix(i int) int {
	if end := s.skipTo(i, i+3, wordByte); is(s.text[i:end], ordinal) {
		return end
	}
	return i
}

func (d *date) isYear(n int) bool {
	return d.sizes[n] == 4 && d.values[n] >= 1800 && d.values[n] < 2200
}

// isDayAndMonth reports whether number n and the next are those, in either order.
func (d *date) isDayAndMonth(n int) bool {
	small, large := min(d.values[n], d.values[n+1]), max(d.values[n], d.values[n+1])
	return small >= 1 && small <= 12 && large <= 31
}

// isWhole reports whether the parts are a date. With a year of two digits, only slashes or a cue say so.
func (d *date) isWhole(cued bool) bool {
	switch {
	case d.month:
		return d.isYear(0) || d.isYear(1) || d.sizes[1] == 2
	case d.numbers < 3:
		return false
	case d.sizes[0] < 4 && d.sizes[2] == 2:
		return (d.isDayAndMonth(0) || d.isDayAndMonth(1)) && (cued || d.joint == '/')
	}
	return d.isYear(0) && d.isDayAndMonth(1) || d.isYear(2) && d.isDayAndMonth(0)
}

// isPartial reports whether the parts are a date without its day or its year.
func (d *date) isPartial() bool {
	if d.month {
		return d.numbers == 1 && d.values[0] <= 31
	}
	return d.numbers == 2 && oneOf(d.joint, "./-") && (d.isYear(0) || d.isYear(1) || d.isDayAndMonth(0) && d.joint == '/')
}

// birthDate reads the date after a cue such as "born".
func (s *search) birthDate(v value) bool {
	if w := s.wordAfter(v.start); is(s.of(w), weekday) {
		v.start = s.skipTo(w.end, w.end+3, dateGap)
	}
	if w := s.wordAfter(v.start); s.at(w.end) == '(' && s.has(w.start, "date") { // date(1985, 3, 14)
		v.start = w.end + 1
	}
	end := s.dateEnd(v.start, true)
	if end == 0 {
		end = s.numericDateEnd(v)
	} else if v.closed && s.at(end) == 'T' { // a time of day is only padding
		end = v.end
	}
	return end > 0 && end <= v.end && s.add(ruleBirthDate, v.start, end)
}

// birthDateBefore reads the date in "14 March 1990 (DOB)" and "12/03/1985 is my date of birth".
func (s *search) birthDateBefore(v value) bool {
	end := s.wordBefore(v.lead).start - len(" is ")
	if s.follows(v.lead, " (") && s.at(v.lead+len(v.key)) == ')' {
		end = v.lead - len(" (")
	} else if !s.has(end, " is ") || !is(s.of(s.wordBefore(v.lead)), possessive) {
		return false
	}
	for start := s.lineStart(end, 32); start < end; start++ {
		if !alnum.Has(s.at(start-1)) && alnum.Has(s.at(start)) && s.dateEnd(start, false) == end {
			return s.add(ruleBirthDate, start, end)
		}
	}
	return false
}

// numericDateEnd returns the end of digits that only their cue makes a date, or 0.
func (s *search) numericDateEnd(v value) int {
	e := extent{v.start, s.skipTo(v.start, v.end, mistypedDate)}
	size, digits := e.end-e.start, count(s.of(e), digit)
	var ok bool
	switch {
	case identByte.Has(s.at(e.end)):
	case v.spoken:
		ok = size == 8 && digits == 8
	case digits == size-2: // mistyped
		ok = digits >= 7 && digits <= 9
	case digits < size:
	case size <= 2: // a part of a date that is an object
		ok = size > 0 && (string(v.key) == "day" || string(v.key) == "month")
	case size == 4:
		ok = s.has(e.start, "19") || s.has(e.start, "20")
	default: // without gaps, or a spreadsheet's serial number, or a Unix time
		ok = size == 6 || size == 8 || v.closed && size >= 5 && size <= 13
	}
	return e.end * toInt(ok)
}

// anyDate adds the date whose first number is at i. It returns how far it read.
func (s *search) anyDate(i int) int {
	start := i
	if !s.on[ruleDate] {
		return i
	}
	if w := s.wordBefore(i); is(s.of(w), monthName) && (upper.Has(s.at(w.start)) || w.end-w.start > 3) {
		start = w.start
	} else if !s.startsNumber(i) {
		return i + 1
	}
	end := s.dateEnd(start, false)
	if end == 0 && start < i && upper.Has(s.at(start)) {
		end = s.dateEnd(start, true)
	}
	if end == 0 || s.at(end) == '.' && digit.Has(s.at(end+1)) {
		return i + 1
	}
	s.add(ruleDate, start, end)
	return max(end, i+1)
}
