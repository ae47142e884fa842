package custom

import (
	"errors"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/piighost/piighost/locate"
)

// A Rule is a regular expression whose matches have a type.
type Rule struct {
	name  string
	typ   locate.Type
	exact *exact
	// loose matches all that exact does, and has few states.
	loose *syntax.Prog
	// alphabet has every byte that a match can hold.
	alphabet [256]bool
}

// NewRule compiles a pattern in RE2 syntax. ^ and $ match at the ends of lines
// and of fields. If the pattern has a group named "value", only that is masked.
func NewRule(name string, typ locate.Type, pattern string) (*Rule, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, err
	}
	if canBeEmpty(tree) {
		return nil, errors.New("the pattern can match the empty string")
	}
	r := &Rule{name: name, typ: typ}
	if r.exact, err = newExact(tree); err != nil {
		return nil, err
	}
	loosen(tree)
	if r.loose, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, err
	}
	for i := range r.loose.Inst {
		for c, taken := range bytesOf(&r.loose.Inst[i]) {
			r.alphabet[c] = r.alphabet[c] || taken
		}
	}
	for c := high; c < len(r.alphabet); c++ {
		r.alphabet[c] = r.alphabet[high]
	}
	return r, nil
}

func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	case syntax.OpRepeat:
		return re.Min == 0 || canBeEmpty(re.Sub[0])
	}
	return true
}

// loosen opens the counted repeats that would multiply an automaton's states,
// such as .{0,40}, and keeps those that tell one number from another.
func loosen(re *syntax.Regexp) {
	for _, sub := range re.Sub {
		loosen(sub)
	}
	if re.Op != syntax.OpRepeat {
		return
	}
	most := 64
	if sub := re.Sub[0]; sub.Op == syntax.OpAnyChar || sub.Op == syntax.OpAnyCharNotNL ||
		sub.Op == syntax.OpCharClass && slices.Contains(sub.Rune, unicode.MaxRune) {
		most = 3
	}
	if re.Max > most || re.Max < 0 || re.Max-re.Min > 8 {
		re.Min, re.Max = min(re.Min, most), -1
	}
}

// high stands for every byte that is not ASCII.
const high = utf8.RuneSelf

// A byteSet says which bytes an instruction may consume.
type byteSet [high + 1]bool

func bytesOf(inst *syntax.Inst) (set byteSet) {
	switch inst.Op {
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
	default:
		return set
	}
	for c := range rune(high) {
		set[c] = takes(inst, c)
	}
	last := inst.Rune[len(inst.Rune)-1]
	folds := len(inst.Rune) == 1 && syntax.Flags(inst.Arg)&syntax.FoldCase != 0
	set[high] = last >= high || folds && (last|' ' == 'k' || last|' ' == 's') // K for Kelvin, and long s
	return set
}
