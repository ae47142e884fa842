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
// package regexp, which is a hundred times slower, have its say.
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
		found = p.rules[s.rule].confirm(found, text.Bytes, s.start, s.end)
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

// confirm appends the matches within a stretch. The byte on either side is
// there for \b, ^ and $ to look at; a match can't take it.
func (r *Rule) confirm(found []locate.Span, text []byte, start, end int) []locate.Span {
	if start > 0 && !endsLine(text[start-1]) {
		start--
	}
	if end < len(text) && !endsLine(text[end]) {
		end++
	}
	re := r.exact()
	group := max(0, re.SubexpIndex("value"))
	for _, m := range re.FindAllSubmatchIndex(text[start:end], -1) {
		if from, to := m[2*group], m[2*group+1]; from < to {
			found = append(found, locate.Span{Start: start + from, End: start + to, Type: r.typ, Rule: r.name, Score: 1, Source: locate.Pattern})
		}
	}
	return found
}

func endsLine(c byte) bool { return c == '\n' || c == '\r' || c == 0 }
