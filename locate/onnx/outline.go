package onnx

import (
	"iter"
	"slices"
)

// A log repeats a few sentences with ever new numbers, ids and hosts. So the
// model reads a machine-made line's outline, in which each of those is a fixed
// stand-in, and lines with the same outline are read once. Every other word
// stays, so a line with a new name in it is a new line.

// isMachine reports whether a line has a time of day near its start, or is long and much of it numbers and ids.
func isMachine(line []byte) bool {
	const start, long = 64, 48
	for i := 1; i+5 < min(len(line), start); i++ {
		if line[i] == ':' && line[i+3] == ':' && isDigit(line[i-1]) && isDigit(line[i+2]) && isDigit(line[i+4]) {
			return true
		}
	}
	const postcode = 6 // a shorter number that fills a cell by itself is read as it is
	size := 0
	for from, to := range serials(line) {
		size += to - from
	}
	return len(line) >= long && size*4 >= len(line) || size == len(line) && size > postcode
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isAlnum(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 }

// serials yields the bounds of each dotted name or word with a digit, together with the
// like words and hex groups that punctuation joins to it: a whole time, IP address or id.
func serials(line []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		from, to := 0, 0
		for i := 0; i < len(line); i++ {
			start, digits, hex := i, false, true
			for ; i < len(line) && isAlnum(line[i]); i++ {
				digits = digits || isDigit(line[i])
				hex = hex && line[i]-'a' < 6
			}
			if n := dotted(line, start, i); n > 0 {
				i, digits = n, true
			}
			joined := to > 0 && start == to+1 && line[to] > ' ' && line[to] < 0x80
			if i > start && joined && (digits || hex && i-start != 3) {
				to = i
			} else if digits {
				if to > 0 && !yield(from, to) {
					return
				}
				from, to = start, i
			}
		}
		if to > 0 {
			yield(from, to)
		}
	}
}

// dotted returns the end of the host or class name whose first word is line[start:i], or 0.
// It starts with a small letter and has three parts or more.
func dotted(line []byte, start, i int) int {
	if i == start || line[start]-'a' >= 26 {
		return 0
	}
	dots := 0
	for ; i < len(line) && (isAlnum(line[i]) || line[i] == '.' && i+1 < len(line) && isAlnum(line[i+1])); i++ {
		if line[i] == '.' {
			dots++
		}
	}
	if dots < 2 {
		return 0
	}
	return i
}

// The stand-ins look like a house number and a postcode, so that an address still reads as one.
const shortNumber, longNumber = "12", "10115"

func standIn(line []byte, from, to int) string {
	spaced := from > 0 && line[from-1] == ' '
	if spaced && to-from == len(longNumber) && !slices.ContainsFunc(line[from:to], func(c byte) bool { return !isDigit(c) }) {
		return longNumber
	}
	return shortNumber
}

func outline(dst, line []byte) []byte {
	done := 0
	for from, to := range serials(line) {
		dst, done = append(append(dst, line[done:from]...), standIn(line, from, to)...), to
	}
	return append(dst, line[done:]...)
}

// fillIn returns the words of a line's outline with offsets into the line itself.
func fillIn(words []word, line []byte) []word {
	words = slices.Clone(words)
	shift, starts, ends := 0, 0, 0 // the words before these indexes have their start, and their end, moved
	for from, to := range serials(line) {
		at, size := from-shift, len(standIn(line, from, to))
		for ; starts < len(words) && words[starts].start < at+size; starts++ {
			words[starts].start = min(words[starts].start, at) + shift
			words[starts].standIn = words[starts].start == from
		}
		for ; ends < len(words) && words[ends].end <= at+size; ends++ {
			if words[ends].end += shift; words[ends].end > from {
				words[ends].end = to
			}
		}
		shift += to - from - size
	}
	for i := range words[starts:] {
		words[starts+i].start += shift
	}
	for i := range words[ends:] {
		words[ends+i].end += shift
	}
	return words
}
