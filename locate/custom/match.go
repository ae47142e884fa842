package custom

import (
	"bytes"
	"fmt"
	"regexp/syntax"
	"unicode/utf8"

	"github.com/piighost/piighost/locate"
)

// A matcher finds all matches of a rule, the same ones as package regexp, in
// linear time. That package starts afresh for each match, so a*b|a takes it
// minutes on a window of a's. This one backtracks, and remembers from match to
// match at which forks it has been: a way that failed once fails again.
type matcher struct {
	*exact
	text []byte
	// tried has a row of bits, one for each fork, for each place from base on.
	tried []uint64
	base  int
	stack []choice
}

// A choice is a way not yet taken, with the bounds of the value so far.
type choice struct {
	pc    uint32
	at    int
	value [2]int
}

// An exact is a rule's program with what a matcher needs to know of it.
type exact struct {
	*syntax.Prog
	prefix  []byte   // of every match
	fork    []uint32 // by instruction: its bit in a row
	row     int      // words in a row
	isValue []bool   // by group; nil if the whole match is masked
}

// maxForks bounds a matcher's memory, which is at worst one bit for each fork and byte of a window.
const maxForks = 8192

func newExact(tree *syntax.Regexp) (e *exact, err error) {
	e = new(exact)
	for group, name := range tree.CapNames() {
		if name == "value" {
			if e.isValue == nil {
				e.isValue = make([]bool, tree.MaxCap()+1)
			}
			e.isValue[group] = true
		}
	}
	if e.Prog, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, err
	}
	prefix, _ := e.Prefix()
	e.prefix, e.fork = []byte(prefix), make([]uint32, len(e.Inst))
	var forks uint32
	for pc := range e.Inst {
		if e.fork[pc] = forks; e.Inst[pc].Op == syntax.InstAlt {
			forks++
		}
	}
	if e.row = int(forks+63) / 64; forks > maxForks {
		return nil, fmt.Errorf("the pattern has more than %d choices and repeats; a long list of words belongs in a term", maxForks)
	}
	return e, nil
}

// confirm appends the rule's matches that lie within text[start:end].
func (m *matcher) confirm(found []locate.Span, r *Rule, text []byte, start, end int) []locate.Span {
	m.exact, m.text, m.tried = r.exact, text, m.tried[:0]
	defer func() { m.text = nil }()
	for start < end {
		skip := bytes.Index(text[start:end], m.prefix)
		if skip < 0 {
			break
		}
		if start += skip; len(m.tried) == 0 || (start-m.base)*m.row >= len(m.tried) {
			m.base, m.tried = start, m.tried[:0]
		}
		c, ok := m.match(start, end)
		if !ok {
			_, size := utf8.DecodeRune(text[start:end])
			start += size
			continue
		}
		if m.isValue == nil {
			c.value = [2]int{start, c.at}
		}
		if c.value[0] < c.value[1] {
			found = append(found, locate.Span{Start: c.value[0], End: c.value[1], Type: r.typ, Rule: r.name, Score: 1, Source: locate.Pattern})
		}
		// The forks at a match's end did not all fail, and the next match starts there.
		start = c.at
		clear(m.rowAt(start))
	}
	return found
}

func (m *matcher) rowAt(at int) []uint64 {
	from := (at - m.base) * m.row
	if missing := from + m.row - len(m.tried); missing > 0 {
		m.tried = append(m.tried, make([]uint64, missing)...)
	}
	return m.tried[from:][:m.row]
}

// match returns the end of the preferred match from start, if there is one.
func (m *matcher) match(start, end int) (choice, bool) {
	for m.stack = append(m.stack[:0], choice{pc: uint32(m.Start), at: start}); len(m.stack) > 0; {
		c := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		for alive := true; alive; alive = m.step(&c, end) {
			if m.Inst[c.pc].Op == syntax.InstMatch {
				return c, true
			}
		}
	}
	return choice{}, false
}

// step runs one instruction, and reports whether the way goes on.
func (m *matcher) step(c *choice, end int) bool {
	in, fork := &m.Inst[c.pc], m.fork[c.pc]
	c.pc = in.Out
	switch in.Op {
	case syntax.InstFail:
		return false
	case syntax.InstNop:
	case syntax.InstAlt:
		word, bit := &m.rowAt(c.at)[fork/64], uint64(1)<<(fork%64)
		if *word&bit != 0 {
			return false
		}
		*word |= bit
		m.stack = append(m.stack, choice{in.Arg, c.at, c.value})
	case syntax.InstCapture:
		if m.isValue != nil && m.isValue[in.Arg/2] {
			c.value[in.Arg%2] = c.at
		}
	case syntax.InstEmptyWidth:
		return syntax.EmptyOp(in.Arg)&^holds(sideAt(m.text, c.at-1), sideAt(m.text, c.at)) == 0
	default:
		r, size := utf8.DecodeRune(m.text[c.at:end])
		c.at += size
		return size > 0 && takes(in, r)
	}
	return true
}

// takes reports whether an instruction consumes r. A dot takes no end of a line, and nothing the end of a field.
func takes(in *syntax.Inst, r rune) bool {
	return r != 0 && (r != '\r' || in.Op != syntax.InstRuneAnyNotNL) && in.MatchRune(r)
}
