package locate

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"
)

// Allow lists values that stay readable. Only an exact value switches a
// secret's mask off, and nothing switches off a user's term. The zero Allow is empty.
type Allow struct {
	exact, folded map[string]bool
	patterns      []*regexp.Regexp
	networks      []netip.Prefix
}

// AddValue allows a value: in any letter case, unless it is a secret.
func (a *Allow) AddValue(value string) {
	if a.exact == nil {
		a.exact, a.folded = map[string]bool{}, map[string]bool{}
	}
	a.exact[value] = true
	a.folded[string(bytes.ToLower([]byte(value)))] = true
}

// AddPattern allows the values that a regular expression matches from end to end.
func (a *Allow) AddPattern(pattern string) error {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	re.Longest()
	a.patterns = append(a.patterns, re)
	return nil
}

// AddNetwork allows the IP addresses in a network.
func (a *Allow) AddNetwork(network netip.Prefix) { a.networks = append(a.networks, network) }

func (a *Allow) covers(s Span, value []byte) bool {
	switch {
	case a == nil || s.Source == Term:
		return false
	case s.Type == Secret:
		return a.exact[string(value)]
	case a.folded != nil && a.folded[string(bytes.ToLower(value))]:
		return true
	case s.Type == IPAddress && len(a.networks) > 0 && a.inNetwork(value):
		return true
	}
	return slices.ContainsFunc(a.patterns, func(re *regexp.Regexp) bool {
		return len(re.Find(value)) == len(value)
	})
}

func (a *Allow) inNetwork(value []byte) bool {
	// Inside a host name an address is spelled with hyphens.
	addr, err := netip.ParseAddr(string(bytes.ReplaceAll(value, []byte("-"), []byte("."))))
	addr = addr.Unmap().WithZone("")
	return err == nil && slices.ContainsFunc(a.networks, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// apply removes the allowed spans, and with them the spans that lie within
// one, such as the name in an allowed e-mail address. It takes and returns the
// stretches of text that are allowed so far.
func (a *Allow) apply(text []byte, spans, allowed []Span) (kept, nowAllowed []Span) {
	if a == nil {
		return spans, allowed
	}
	spans = slices.DeleteFunc(spans, func(s Span) bool {
		covered := a.covers(s, text[s.Start:s.End])
		if covered {
			allowed = append(allowed, s)
		}
		return covered
	})
	allowed = merge(allowed)
	return slices.DeleteFunc(spans, func(s Span) bool {
		i := firstEndingAfter(allowed, s.Start)
		within := i < len(allowed) && allowed[i].Start <= s.Start && s.End <= allowed[i].End
		return within && s.Type != Secret && s.Source != Term
	}), allowed
}
