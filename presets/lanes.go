package presets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/custom"
	"github.com/piighost/piighost/locate/external"
	"github.com/piighost/piighost/locate/onnx"
	"github.com/piighost/piighost/locate/rules"
)

func (l Lane) at(err error, p ...any) error {
	return l.from.at(err, append([]any{"lane", l.index}, p...)...)
}

// order returns the lane's row in kinds, or -1.
func (l Lane) order() int { return slices.Index(kindNames(), l.Kind) }

func (b *builder) addLanes(c *Config) error {
	for i, l := range c.Lanes {
		if l.from, l.index = c, i; l.order() < 0 {
			return l.at(unknown("lane kind", l.Kind, kindNames()), "kind")
		}
		k := kinds[l.order()]
		fields := keysOf(reflect.TypeFor[Lane]())
		for _, key := range sortedKeys(fields) {
			set := !reflect.ValueOf(l).FieldByIndex(fields[key].Index).IsZero()
			if set && key != "kind" && !slices.Contains(strings.Fields(k.keys), key) {
				return l.at(fmt.Errorf("%s does not apply to a lane of kind %s", key, k.name), key)
			}
		}
		l.Labels = slices.Clone(l.Labels)
		for j, label := range l.Labels {
			if label.Type == onnx.Keep && !k.outside {
				continue
			}
			typ, err := b.declare(cmp.Or(label.Type, label.Name), label.Secret)
			if err != nil {
				return l.at(err, "labels", j)
			}
			l.Labels[j].Type = string(typ)
		}
		b.lanes = append(slices.DeleteFunc(b.lanes, func(old Lane) bool { return old.Kind == l.Kind && !k.outside }), l)
	}
	return nil
}

// buildLanes lines up the built-in lanes, the terms and rules, and the outside lanes.
func (b *builder) buildLanes() error {
	slices.SortStableFunc(b.lanes, func(l, m Lane) int { return l.order() - m.order() })
	first := slices.IndexFunc(b.lanes, func(l Lane) bool { return kinds[l.order()].outside })
	if first < 0 {
		first = len(b.lanes)
	}
	inside, outside := b.lanes[:first], b.lanes[first:]

	search, declaredOnly := maps.Clone(b.search), false
	for typ, on := range b.Locator.Types {
		declaredOnly = declaredOnly || on && !search[typ] && slices.Contains(locate.BuiltinTypes(), typ)
	}
	for typ, on := range search {
		b.Locator.Types[typ] = on || b.Locator.Types[typ]
	}
	if len(outside) > 0 { // secrets are kept from these lanes even if they are not masked
		search[locate.Secret] = true
	}
	if err := b.open(inside, search); err != nil {
		return err
	}
	if declaredOnly {
		b.add(sieve(func(s locate.Span) bool { return search[s.Type] || s.Source >= locate.Pattern }))
	}
	var own []locate.Lane
	if b.terms != nil {
		own = append(own, b.terms)
	}
	if len(b.rules) > 0 {
		own = append(own, custom.NewPatterns(b.rules...))
	}
	if own != nil {
		own = []locate.Lane{rules.SeeThrough(own...)}
		b.add(own[0])
	}
	if err := b.open(outside, search); err != nil {
		return err
	}
	if len(outside) > 0 {
		b.addScouts(own)
	}
	if lowest := b.thresholds; len(lowest) > 0 {
		b.add(sieve(func(s locate.Span) bool { return s.Source != locate.Guess || s.Score >= lowest[s.Type] }))
	}
	return nil
}

// addScouts has the secret rules and the users' own read ahead for the outside lanes.
func (b *builder) addScouts(own []locate.Lane) {
	scouts := append([]locate.Lane{rules.New(locate.Types{locate.Secret: true})}, own...)
	for _, lane := range b.Locator.Lanes {
		if outside, ok := lane.(*external.Lane); ok {
			scouts = append(scouts, outside.Scout())
		}
	}
	b.Locator.Scouts = scouts
}

func (b *builder) open(lanes []Lane, search locate.Types) error {
	for _, l := range lanes {
		k := kinds[l.order()]
		l.run, l.Threshold = b, cmp.Or(l.Threshold, b.threshold)
		if k.outside && len(l.Labels) == 0 {
			for _, name := range b.TypeNames() {
				l.Labels = append(l.Labels, Label{Name: name, Type: name})
			}
		}
		lane, err := k.open(l, search)
		if err != nil {
			return l.at(err)
		}
		b.add(lane)
	}
	return nil
}

func (b *builder) add(lane locate.Lane) {
	b.Locator.Lanes = append(b.Locator.Lanes, lane)
	if c, ok := lane.(io.Closer); ok {
		b.closers = append(b.closers, c)
	}
}

// A sieve is a lane that finds nothing, and keeps some of what was found before it.
type sieve func(locate.Span) bool

func (keep sieve) Find(_ context.Context, _ locate.Text, found []locate.Span) ([]locate.Span, error) {
	return slices.DeleteFunc(found, func(s locate.Span) bool { return !keep(s) }), nil
}
