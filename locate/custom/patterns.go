package custom

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/piighost/piighost/locate"
)

// Patterns finds the matches of many rules in one pass. An automaton for all
// of them points at the few places where one may match, and only there does
// a matcher, which is far slower, have its say.
type Patterns struct {
	rules   []*Rule
	program *program
	// Each goroutine needs an automaton of its own. They learn as they run, so
	// they are kept here, where the garbage collector can't take them.
	lock sync.Mutex
	idle []*automaton
}

// NewPatterns returns the lane for some rules.
func NewPatterns(rules ...*Rule) *Patterns {
	return &Patterns{rules: rules, program: newProgram(rules)}
}

// Find implements [locate.Lane].
func (p *Patterns) Find(ctx context.Context, text locate.Text, found []locate.Span) ([]locate.Span, error) {
	a := p.take()
	defer p.give(a)
	stretches := a.scan(text.Bytes)
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Or(a.rule-b.rule, a.start-b.start) })
	for _, s := range slices.Compact(stretches) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		found = a.matcher.confirm(found, p.rules[s.rule], text.Bytes, s.start, s.end)
	}
	return found, nil
}

func (p *Patterns) take() *automaton {
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.idle) == 0 {
		return newAutomaton(p.program, p.rules)
	}
	a := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return a
}

func (p *Patterns) give(a *automaton) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.idle = append(p.idle, a)
}

// A stretch is a longest run of one rule's alphabet. No match crosses its ends.
type stretch struct{ rule, start, end int }

// around returns the ends of the rule's stretch that holds text[i].
func (r *Rule) around(text []byte, i int) (start, end int) {
	for start = i; start > 0 && r.alphabet[text[start-1]]; {
		start--
	}
	for end = i; end < len(text) && r.alphabet[text[end]]; {
		end++
	}
	return start, end
}
