package rules

import "github.com/piighost/piighost/internal/scan"

var (
	dateGap      = scan.NewSet(" ,./-'")
	mistypedDate = scan.NewSet(scan.Digits + "/-")
)

// dateEnd returns the end of the date at i, in digits or with a month's name, or
// 0. A partial date, which only a cue can vouch for, may lack its day or its year.
func (s *search) dateEnd(i int, partial bool) int {
	var sizes, values [3]int
	numbers, month, end, joint := 0, false, 0, byte(0)
	for at, parts := i, 0; parts < 3; {
		next := s.skipTo(at, at+9, digit)
		if next > at {
			sizes[numbers], values[numbers] = next-at, number(s.text[at:next])
			if next-at > 4 || next-at == 3 || next-at < 3 && values[numbers] > 31 && parts == 1 && !month || s.at(next) == ':' && digit.Has(s.at(next+1)) {
				break
			}
			numbers, parts = numbers+1, parts+1
			if suffix := s.skipTo(next, next+3, wordByte); suffix > next && is(s.text[next:suffix], ordinal) {
				next = suffix
			} else if s.has(next, "年") || s.has(next, "月") || s.has(next, "日") {
				next += len("年")
			}
			end = next
		} else {
			next = s.skipWord(at, at+16, letter)
			switch word := s.text[at:next]; {
			case !month && is(word, monthName):
				month, parts, end = true, parts+1, next
			case !is(word, dateLink) || at == i && !partial:
				parts = 3
			}
		}
		at = s.skipTo(next, next+3, dateGap)
		if numbers == 1 && !month {
			joint = s.at(next)
		} else if numbers == 2 && !month && s.at(next) != joint && s.at(next-1) < 0x80 {
			break
		}
	}
	year := func(n int) bool { return sizes[n] == 4 && values[n] >= 1800 && values[n] < 2200 }
	dayMonth := func(a, b int) bool { return min(a, b) >= 1 && min(a, b) <= 12 && max(a, b) <= 31 }
	switch {
	case month && numbers == 2 && (year(0) || year(1) || sizes[1] == 2), month && numbers == 1 && (year(0) || partial && values[0] <= 31):
		return end
	case numbers == 3 && year(0) && dayMonth(values[1], values[2]), numbers == 3 && year(2) && dayMonth(values[0], values[1]):
		return end
	case numbers == 3 && sizes[2] == 2 && (dayMonth(values[0], values[1]) || dayMonth(values[1], values[2])) && (partial || joint == '/'):
		return end
	case partial && numbers == 2 && !month && joint != ' ' && joint != ',' && (year(0) || year(1) || dayMonth(values[0], values[1]) && joint == '/'):
		return end
	}
	return 0
}

// birthDate reads the date after a cue such as "born".
func (s *search) birthDate(v value) bool {
	start := v.start
	if w := s.wordAfter(start); is(s.of(w), weekday) {
		start = s.skipTo(w.end, w.end+3, dateGap)
	}
	end := s.dateEnd(start, true)
	if end == 0 {
		end = s.skipTo(start, v.end, digit)
		n := end - start
		if typed := s.skipTo(start, min(v.end, start+12), mistypedDate); !v.spoken && count(s.text[start:typed], digit) >= 7 && count(s.text[start:typed], digit) == typed-start-2 {
			return s.add(ruleBirthDate, start, typed)
		}
		// A field may hold a spreadsheet's serial number or a Unix time.
		year := n == 4 && (s.has(start, "19") || s.has(start, "20"))
		if !year && n != 6 && n != 8 && (n < 5 || n > 13 || end != v.end || !v.closed) || v.spoken && n != 8 || identByte.Has(s.at(end)) {
			return false
		}
	}
	if s.at(end) == 'T' && digit.Has(s.at(end+1)) && v.closed {
		end = v.end
	}
	return end <= v.end && s.add(ruleBirthDate, start, end)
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
