package onnx

import (
	"bytes"
	"hash/crc32"

	"github.com/piighost/piighost/internal/scan"
)

// Sizes in bytes. All that decides a passage lies well within the context that a lane's text has.
const (
	reach   = 170 // a cut is the best place within this distance, so passages are about twice as long
	overlap = 40  // read on both sides of a cut that may be inside a sentence
	maxLine = 1 << 10
)

// A passage is text[start:end], read by the model in one go. It answers for
// the words that start in text[from:to]; the rest is context.
type passage struct {
	start, from, to, end int
	// machine says that the model reads its outline instead.
	machine bool
}

// cut returns passages that answer for all of text but its NUL bytes. With
// outlines, each machine-made line is one of its own.
func cut(text []byte, outlines bool) (passages []passage) {
	prose := 0
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && text[end] != '\n' && text[end] != 0 {
			end++
		}
		if line := text[start:end]; outlines && len(line) <= maxLine && isMachine(line) {
			passages = append(cutProse(passages, text, prose, start), passage{start, start, end, end, true})
			prose = end + 1
		} else if end == len(text) || text[end] == 0 {
			passages, prose = cutProse(passages, text, prose, end), end+1
		}
		start = end + 1
	}
	passages = cutProse(passages, text, prose, len(text))
	for i, p := range passages {
		// Parts of a long line, such as minified JSON or base64, are judged one by one.
		if outlines && !p.machine && bytes.IndexByte(text[p.from:p.to], '\n') < 0 {
			passages[i].machine = isMachine(text[p.from:p.to])
		}
	}
	return passages
}

// How good a place is for a cut. From afterSentence on, no context is needed.
const (
	nowhere = iota
	betweenWords
	afterSpace
	afterLine
	afterSentence
	afterParagraph
)

// A place is where a cut could go. A hash of the bytes around it breaks ties.
type place struct {
	at, grade int
	hash      uint32
}

func (p place) beats(q place) bool { return p.grade > q.grade || p.grade == q.grade && p.hash > q.hash }

// cutProse appends the passages of text[start:end].
func cutProse(passages []passage, text []byte, start, end int) []passage {
	if start >= end || len(bytes.TrimSpace(text[start:end])) == 0 {
		return passages
	}
	var places []place
	for at := start + reach/2; at < end-reach/2; at++ {
		if grade := gradeAt(text, at); grade != nowhere {
			places = append(places, place{at, grade, crc32.ChecksumIEEE(text[at-16 : at+16])})
		}
	}
	open := passage{start: start, from: start}
	for i, p := range places {
		if !isBest(places, i) {
			continue
		}
		behind, ahead := p.at, p.at
		if p.grade < afterSentence {
			behind, ahead = wordEdge(text, p.at-overlap, -1), wordEdge(text, p.at+overlap, 1)
		}
		open.to, open.end = p.at, ahead
		passages, open = append(passages, open), passage{start: behind, from: p.at}
	}
	open.to, open.end = end, end
	return append(passages, open)
}

func isBest(places []place, i int) bool {
	for d, near := 1, true; near; d++ {
		near = false
		for _, j := range [...]int{i - d, i + d} {
			if j >= 0 && j < len(places) && max(places[j].at-places[i].at, places[i].at-places[j].at) <= reach {
				if near = true; places[j].beats(places[i]) {
					return false
				}
			}
		}
	}
	return true
}

// gradeAt judges a cut before text[at], which is at least reach/2 bytes from either end.
func gradeAt(text []byte, at int) int {
	if c := text[at]; isSpace(c) || c&0xc0 == 0x80 {
		return nowhere
	}
	if !isSpace(text[at-1]) {
		if class, _ := scan.ClassAt(text[at:]); class != scan.Letter {
			return betweenWords
		}
		return nowhere
	}
	near := text[at-reach/2 : at]
	before := bytes.TrimRight(near, " \t\r\n")
	lines := bytes.Count(near[len(before):], []byte{'\n'})
	switch {
	case endsSentence(bytes.TrimRight(before, `"')*`)):
		return afterSentence + min(lines, 1)
	case lines > 0:
		return afterLine
	}
	return afterSpace
}

// endsSentence wants four small letters before the stop, which rules out initials and titles.
func endsSentence(text []byte) bool {
	n := len(text) - 1
	if n < 4 || text[n] != '.' && text[n] != '?' && text[n] != '!' {
		return false
	}
	for _, c := range text[n-4 : n] {
		if c-'a' >= 26 && c < 0x80 {
			return false
		}
	}
	return true
}

// wordEdge moves at by steps to the next white space, if there is one close by.
func wordEdge(text []byte, at, step int) int {
	for i := range overlap {
		if isSpace(text[at+i*step]) {
			return at + i*step
		}
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// reading appends the text that the model reads for p.
func (p passage) reading(dst, text []byte) []byte {
	if p.machine {
		return outline(dst, text[p.start:p.end])
	}
	return append(dst, text[p.start:p.end]...)
}

// place appends those words of p's reading that p answers for, with offsets into text.
func (p passage) place(dst []word, text []byte, words []word) []word {
	if p.machine && len(words) > 0 {
		words = fillIn(words, text[p.start:p.end])
	}
	for _, w := range words {
		if w.start, w.end = w.start+p.start, w.end+p.start; p.from <= w.start && w.start < p.to {
			dst = append(dst, w)
		}
	}
	return dst
}
