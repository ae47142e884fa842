package rules

import "bytes"

// pairs reports whether the text is only pairs of hex digits with colons between
// them, and adds it if it is a MAC address, or the frame header that netfilter logs.
func (s *search) pairs(start, end int) bool {
	n, short := 0, 0
	for i := start; i < end; n++ {
		j := s.skipTo(i, end, hex)
		if j == i || j-i > 2 {
			return false
		}
		short += 2 - (j - i)
		i = j + 1
	}
	text := s.text[start:end]
	switch {
	case n == 8 && short > 0:
		return false
	case n == 6 && (short == 0 || count(text, letter) > 0 && short < 5):
		s.mac(start, end)
	case n == 8, n == 14 && s.follows(start, "mac="):
		s.add(ruleMAC, start, end)
	}
	return true
}

// mac adds a hardware address unless it is the null or the broadcast address.
func (s *search) mac(start, end int) bool {
	text := s.text[start:end]
	if len(bytes.Trim(text, "0:-. ")) == 0 || len(bytes.Trim(text, "fF:-. ")) == 0 {
		return false
	}
	return s.add(ruleMAC, start, end)
}

// joinedMAC looks for "3c-52-82-9e-41-d7" or "3c52.829e.41d7" around the joint at i.
func (s *search) joinedMAC(i int) {
	joint, size := s.at(i), i-s.back(i, hex)
	if size != 2 && size != 4 {
		return
	}
	end := i + 1 + size
	start := end - 12 - (12/size - 1)
	if s.hexGroups(start, size, joint) != end || alnum.Has(s.at(start-1)) || alnum.Has(s.at(end)) ||
		s.at(start-1) == joint && hex.Has(s.at(start-2)) && hex.Has(s.at(start-3)) || s.at(end) == joint && hex.Has(s.at(end+1)) {
		return
	}
	// Without a letter it is more likely a date and a time, or a serial number.
	if count(s.text[start:end], letter) > 0 && (size == 2 || joint == '.') || s.has(start, "00") && size == 2 {
		s.mac(start, end)
	}
}

// hexGroups returns the end of twelve hex digits in groups of size, or -1.
func (s *search) hexGroups(i, size int, joint byte) int {
	for n := size; i >= 0 && s.skipTo(i, i+size, hex) == i+size; n += size {
		if i += size; n == 12 {
			return i
		}
		if s.at(i) != joint {
			break
		}
		i++
	}
	return -1
}

// cuedMAC reads a hardware address in a form that needs a cue: all digits, or with spaces or nothing between them.
func (s *search) cuedMAC(v value) bool {
	size := s.skip(v.start, hex) - v.start
	if size != 2 && size != 4 && size != 12 {
		return false
	}
	end := s.hexGroups(v.start, size, s.at(v.start+size))
	return end > 0 && !alnum.Has(s.at(end)) && s.at(end) != ':' && s.mac(v.start, end)
}
