package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/piighost/piighost/internal/hint"
	"github.com/piighost/piighost/internal/token"
	"github.com/piighost/piighost/locate"
)

// typeNamed spells a name as types are spelled: "phone number" is PHONE_NUMBER.
func typeNamed(name string) locate.Type {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == ' ' || r == '-' })
	return locate.Type(strings.Join(words, "_"))
}

// declare switches on the type of a user's term, rule, field or label. That
// does not make the built-in lanes look for it.
func (b *builder) declare(name string, secret bool) (locate.Type, error) {
	typ := typeNamed(name)
	switch {
	case secret:
		return locate.Secret, nil
	case name == "":
		return "", errors.New("a type is missing")
	case !token.ValidType(string(typ)):
		return "", hint.With(fmt.Errorf("%.64q can't be a type", name),
			fmt.Sprintf("a type is a letter and then letters, digits and underscores, up to %d in all, such as TICKET_ID", token.MaxType))
	}
	b.Locator.Types[typ] = true
	return typ, nil
}

// TypeNames returns the built-in types, and then those that are declared.
func (p *Pipeline) TypeNames() []string {
	var names, own []string
	for _, typ := range locate.BuiltinTypes() {
		names = append(names, string(typ))
	}
	for typ := range p.Locator.Types {
		if !slices.Contains(names, string(typ)) {
			own = append(own, string(typ))
		}
	}
	slices.Sort(own)
	return append(names, own...)
}

// known returns a type that is built in or declared.
func (b *builder) known(name string) (locate.Type, error) {
	typ := typeNamed(name)
	if _, declared := b.Locator.Types[typ]; !declared && !slices.Contains(locate.BuiltinTypes(), typ) {
		return "", unknown("type", name, b.TypeNames())
	}
	return typ, nil
}

// pin keeps the built-in types that are declared so far from being switched
// off: -PERSON stops the search for names, and leaves a list of names masked.
func (b *builder) pin(*Config) error {
	for _, typ := range locate.BuiltinTypes() {
		put(&b.pinned, typ, typ != locate.Secret && b.Locator.Types[typ])
	}
	return nil
}

// setTypes applies a layer's types. A list of bare names leaves SECRET and the
// users' own types on: only a minus switches those off.
func (b *builder) setTypes(c *Config) error {
	if slices.ContainsFunc(c.Types, func(name string) bool { return strings.IndexAny(strings.TrimSpace(name), "+-") != 0 }) {
		b.search = locate.Types{locate.Secret: b.search[locate.Secret]}
	}
	for i, name := range c.Types {
		name = strings.TrimSpace(name)
		typ, err := b.known(strings.TrimLeft(name, "+-"))
		if err != nil {
			return c.at(err, "types", i)
		}
		b.search[typ] = name[0] != '-'
		if _, declared := b.Locator.Types[typ]; declared && !b.pinned[typ] {
			b.Locator.Types[typ] = b.search[typ]
		}
	}
	b.threshold = cmp.Or(c.Threshold, b.threshold)
	for _, name := range sortedKeys(c.Thresholds) {
		typ, err := b.known(name)
		if err != nil {
			return c.at(err, "thresholds", name)
		}
		b.thresholds[typ] = float32(c.Thresholds[name])
	}
	return nil
}

// addTypes adds to the types of an action, and switches them on: none could be acted on otherwise.
func (b *builder) addTypes(set *locate.Types, c *Config, key string, names []string) error {
	for i, name := range names {
		typ, err := b.known(name)
		if err != nil {
			return c.at(err, key, i)
		}
		put(set, typ, true)
		b.search[typ], b.Locator.Types[typ] = true, true
	}
	return nil
}
