package format

import (
	"maps"
	"slices"
	"strings"
)

// keep is the field policy of Key.Keep.
const keep = "keep"

// A policy is Options.Only and Options.Fields, parsed. The nil policy scans everything.
type policy struct {
	only    []pattern
	matched func(path string)
	fields  []pattern // the most specific last
}

// A pattern is a key path. It covers what lies under it, passes through
// arrays whether or not it says [], and takes * for any key.
type pattern struct {
	path string
	keys []string
	mask string
}

func newPolicy(opts Options) *policy {
	if len(opts.Only)+len(opts.Fields) == 0 {
		return nil
	}
	p := &policy{matched: opts.Matched}
	for _, path := range opts.Only {
		p.only = append(p.only, pattern{path: path, keys: splitPath(path)})
	}
	for _, path := range slices.Sorted(maps.Keys(opts.Fields)) { // a * sorts before a name
		p.fields = append(p.fields, pattern{path, splitPath(path), opts.Fields[path]})
	}
	slices.SortStableFunc(p.fields, func(a, b pattern) int { return len(a.keys) - len(b.keys) })
	return p
}

func splitPath(path string) []string {
	path = strings.ReplaceAll(strings.ReplaceAll(path, "[]", ""), "[*]", "")
	return strings.Split(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(path), "$."), "."), ".")
}

func (p pattern) covers(keys []string) bool {
	return len(keys) >= len(p.keys) && slices.EqualFunc(p.keys, keys[:len(p.keys)], func(want, key string) bool {
		return want == "*" || strings.EqualFold(want, key)
	})
}

// judge gives a key the policy of its path, and says whether its values are skipped.
func (p *policy) judge(key *Key) (skip bool) {
	if p == nil {
		return false
	}
	keys := splitPath(key.Path)
	for _, f := range p.fields {
		if f.covers(keys) {
			key.Mask = f.mask
		}
	}
	if key.Keep = key.Mask == keep; key.Keep {
		key.Mask = ""
	}
	skip = key.Mask == "" && p.only != nil
	for _, o := range p.only {
		if o.covers(keys) {
			if skip = false; p.matched != nil {
				p.matched(o.path)
			}
		}
	}
	return skip
}

// names reports whether key may be one that a pattern spells out.
func (p *policy) names(key []byte) bool {
	if p == nil {
		return false
	}
	first := splitPath(string(key))[0]
	spells := func(p pattern) bool {
		return slices.ContainsFunc(p.keys, func(k string) bool { return strings.EqualFold(k, first) })
	}
	return slices.ContainsFunc(p.only, spells) || slices.ContainsFunc(p.fields, spells)
}
