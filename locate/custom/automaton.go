package custom

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"

	"github.com/piighost/piighost/internal/bytemap"
)

// An automaton is a DFA for a program, built as the text asks for its states.
// It may point at a match that is none, and never misses one.
//
// A state is the side of the last byte, and the instructions that are waiting.
// A match is seen one byte late, when what follows it is known. Each look-up
// must wait for the last, so four parts of the text are read in step.
type automaton struct {
	*program
	rules  []*Rule
	states bytemap.Map
	size   int // of the states' keys
	// table has a row for each state, which is known by where its row starts.
	// A cell is the next state, with the alarm bit if rules match before that byte.
	table   []uint32
	matches map[uint32][]int // those rules, by cell
	// fresh caches where the rules' starts lead, by side and class.
	fresh [sides][][]uint32

	text      []byte
	live      [parts + 1]uint32 // each part's state, and a spare
	covered   [parts][]stretch  // each rule's last stretch in each part
	stretches []stretch
	matcher   matcher // for those

	seen  []uint64 // the turn in which an instruction was last visited
	turn  uint64
	stack []uint32
	next  []uint32
	key   []byte
}

const (
	parts   = 4
	alarm   = 1 << 31
	unknown = ^uint32(0)
	// An automaton that grows past budget bytes starts afresh.
	budget = 8 << 20
)

func newAutomaton(p *program, rules []*Rule) *automaton {
	a := &automaton{program: p, rules: rules, seen: make([]uint64, len(p.insts))}
	for part := range a.covered {
		a.covered[part] = make([]stretch, len(rules))
	}
	for s := range a.fresh {
		a.fresh[s] = make([][]uint32, len(p.samples))
	}
	a.forget()
	return a
}

// scan returns the stretches of text that may hold a match, some more than once.
func (a *automaton) scan(text []byte) []stretch {
	a.text, a.stretches = text, a.stretches[:0]
	for part := range parts {
		clear(a.covered[part])
	}
	n := len(text) / parts
	for part := range parts {
		a.live[part] = a.stateAt(part * n)
	}
	for i := a.race(0, n); i < n; i = a.race(i+1, n) {
		for part := range parts {
			a.step(part, part*n+i)
		}
	}
	// A part knew nothing of the matches begun before it. So the part before
	// reads on, until it is in the state that this part was in at that place.
	for part := 1; part < parts; part++ {
		a.live[parts] = a.stateAt(part * n)
		for i := part * n; i < part*n+n && a.live[part-1] != a.live[parts]; i++ {
			a.step(part-1, i)
			a.advance(parts, text[i])
		}
		if a.live[part-1] != a.live[parts] {
			a.live[part] = a.live[part-1]
		}
	}
	for i := parts * n; i <= len(text); i++ {
		a.step(parts-1, i)
	}
	a.text = nil
	return a.stretches
}

// race reads the four parts, each of n bytes, from i up to the first alarm.
func (a *automaton) race(i, n int) int {
	table, classOf := a.table, &a.classOf
	t0, t1, t2, t3 := a.text[:n], a.text[n:][:n], a.text[2*n:][:n], a.text[3*n:][:n]
	s0, s1, s2, s3 := a.live[0], a.live[1], a.live[2], a.live[3]
	for ; uint(i) < uint(n); i++ {
		n0 := table[s0+uint32(classOf[t0[i]])]
		n1 := table[s1+uint32(classOf[t1[i]])]
		n2 := table[s2+uint32(classOf[t2[i]])]
		n3 := table[s3+uint32(classOf[t3[i]])]
		if (n0|n1|n2|n3)&alarm != 0 {
			break
		}
		s0, s1, s2, s3 = n0, n1, n2, n3
	}
	a.live[0], a.live[1], a.live[2], a.live[3] = s0, s1, s2, s3
	return i
}

// step reads the byte at i, or the end of the text, and notes the matches that end before it.
func (a *automaton) step(part, i int) {
	var c byte
	if i < len(a.text) {
		c = a.text[i]
	}
	for _, rule := range a.advance(part, c) {
		if last := &a.covered[part][rule]; i > last.end {
			start, end := a.rules[rule].around(a.text, i-1)
			*last = stretch{rule, start, end}
			a.stretches = append(a.stretches, *last)
		}
	}
}

// advance moves a live state over a byte, and returns the rules that match before it.
func (a *automaton) advance(part int, c byte) []int {
	class := uint32(a.classOf[c])
	if a.table[a.live[part]+class] == unknown {
		if 4*len(a.table)+a.size > budget {
			a.forget()
		}
		a.learn(a.live[part], class)
	}
	cell := a.live[part] + class
	if a.live[part] = a.table[cell] &^ alarm; a.table[cell]&alarm != 0 {
		return a.matches[cell]
	}
	return nil
}

// stateAt returns the state at i in which nothing is waiting. These are the first states.
func (a *automaton) stateAt(i int) uint32 {
	return uint32(sideAt(a.text, i-1)) * uint32(len(a.samples))
}

// forget drops all states but the first and the live ones.
func (a *automaton) forget() {
	old := a.states
	a.states, a.size, a.table, a.matches = bytemap.Map{}, 0, a.table[:0], map[uint32][]int{}
	for s := range sides {
		a.state([]byte{byte(s)})
	}
	for i, state := range a.live {
		if old.Len() > 0 {
			a.live[i] = a.state(old.Key(int(state) / len(a.samples)))
		}
	}
}

func (a *automaton) state(key []byte) uint32 {
	i, added := a.states.Add(key)
	if added {
		a.size += len(key)
		for range a.samples {
			a.table = append(a.table, unknown)
		}
	}
	return uint32(i * len(a.samples))
}

// learn fills one cell of the table.
func (a *automaton) learn(state, class uint32) {
	key, c := a.states.Key(int(state)/len(a.samples)), a.samples[class]
	before := side(key[0])
	if a.fresh[before][class] == nil {
		a.stack = append(a.stack[:0], a.starts...)
		a.follow(before, c)
		a.fresh[before][class] = append([]uint32{}, a.next...)
	}
	for key = key[1:]; len(key) > 0; key = key[4:] {
		a.stack = append(a.stack, binary.LittleEndian.Uint32(key))
	}
	matched := a.follow(before, c)
	a.next = append(a.next, a.fresh[before][class]...)
	slices.Sort(a.next)
	a.key = append(a.key[:0], byte(sideOf(c)))
	for _, pc := range slices.Compact(a.next) {
		a.key = binary.LittleEndian.AppendUint32(a.key, pc)
	}
	next := a.state(a.key)
	if matched != nil {
		next, a.matches[state+class] = next|alarm, matched
	}
	a.table[state+class] = next
}

// follow empties the stack into next, the instructions that wait after the byte
// c, and returns the rules that match before it.
func (a *automaton) follow(before side, c byte) (matched []int) {
	a.turn++
	a.next = a.next[:0]
	ops := holds(before, sideOf(c))
	for len(a.stack) > 0 {
		pc := a.stack[len(a.stack)-1]
		if a.stack = a.stack[:len(a.stack)-1]; a.seen[pc] == a.turn {
			continue
		}
		a.seen[pc] = a.turn
		switch in := &a.insts[pc]; {
		case in.takes != nil:
			if in.takes[c] {
				a.next = append(a.next, in.out)
			}
			if in.takes[c] && c == high { // the character may have more bytes
				a.next = append(a.next, pc)
			}
		case in.op == syntax.InstMatch:
			matched = append(matched, int(in.arg))
		case in.op == syntax.InstAlt:
			a.stack = append(a.stack, in.out, in.arg)
		case in.op != syntax.InstFail && (in.op != syntax.InstEmptyWidth || syntax.EmptyOp(in.arg)&^ops == 0):
			a.stack = append(a.stack, in.out)
		}
	}
	return matched
}
