package custom

import "regexp/syntax"

// A program is the loose programs of all rules in one list, over bytes.
type program struct {
	insts  []inst
	starts []uint32
	// Bytes that no instruction tells apart share a class.
	classOf [256]uint8
	samples []byte // a byte of each class
}

type inst struct {
	op       syntax.InstOp
	out, arg uint32 // the arg of a match is its rule
	takes    *byteSet
}

// A side is what an assertion such as \b sees of a byte.
type side uint8

const (
	lineSide side = iota
	wordSide
	otherSide
	sides
)

func sideOf(c byte) side {
	switch {
	case c == '\n' || c == '\r' || c == 0:
		return lineSide
	case syntax.IsWordChar(rune(c)):
		return wordSide
	}
	return otherSide
}

// sideAt is sideOf for text[i], where i may lie just outside.
func sideAt(text []byte, i int) side {
	if i < 0 || i == len(text) {
		return lineSide
	}
	return sideOf(text[i])
}

// holds returns the assertions that are true between two bytes.
func holds(before, after side) syntax.EmptyOp {
	ops := syntax.EmptyNoWordBoundary
	if (before == wordSide) != (after == wordSide) {
		ops = syntax.EmptyWordBoundary
	}
	if before == lineSide {
		ops |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if after == lineSide {
		ops |= syntax.EmptyEndLine | syntax.EmptyEndText
	}
	return ops
}

func newProgram(rules []*Rule) *program {
	p := new(program)
	sets := map[byteSet]*byteSet{}
	for n, r := range rules {
		base := uint32(len(p.insts))
		p.starts = append(p.starts, base+uint32(r.loose.Start))
		for i, from := range r.loose.Inst {
			to := inst{op: from.Op, out: base + from.Out, arg: from.Arg}
			switch set := bytesOf(&r.loose.Inst[i]); from.Op {
			case syntax.InstAlt:
				to.arg += base
			case syntax.InstMatch:
				to.arg = uint32(n)
			case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
				if sets[set] == nil {
					sets[set] = new(set)
				}
				to.takes = sets[set]
			}
			p.insts = append(p.insts, to)
		}
	}
	p.classify(sets)
	return p
}

func (p *program) classify(sets map[byteSet]*byteSet) {
	for c := range p.classOf {
		b := byte(min(c, high))
		class := 0
		for class < len(p.samples) && !alike(sets, p.samples[class], b) {
			class++
		}
		if p.classOf[c] = uint8(class); class == len(p.samples) {
			p.samples = append(p.samples, b)
		}
	}
}

func alike(sets map[byteSet]*byteSet, a, b byte) bool {
	if a == b {
		return true
	}
	if sideOf(a) != sideOf(b) || a == high || b == high {
		return false
	}
	for _, set := range sets {
		if set[a] != set[b] {
			return false
		}
	}
	return true
}
