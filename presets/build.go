package presets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/locate/custom"
	"github.com/piighost/piighost/locate/names"
	"github.com/piighost/piighost/redact"
)

// A Pipeline is what a Config builds.
type Pipeline struct {
	Locator *locate.Locator
	Redact  redact.Options
	// Input holds the policy for JSON paths and CSV columns.
	Input locate.Options
	// Timeout is the deadline that the caller should set, or 0.
	Timeout time.Duration

	closers []io.Closer
}

// Close stops the lanes' processes and frees their models.
func (p *Pipeline) Close() (err error) {
	for _, c := range p.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

// A builder gathers a Config and those that it extends, from the bottom up.
type builder struct {
	Pipeline
	// search says what the built-in lanes look for. The Locator's Types also has what users' own detectors report.
	search     locate.Types
	pinned     locate.Types // built-in types of terms, rules and fields
	terms      *custom.Terms
	rules      []*custom.Rule
	lanes      []Lane
	threshold  *float64
	thresholds map[locate.Type]float32
	guard      *Config // the one that names the guard
}

// Build returns the pipeline that c describes. It reads term files and loads
// models, but starts no program and opens no socket.
func (c *Config) Build() (*Pipeline, error) {
	b, err := c.build()
	if err == nil && b.guard != nil {
		err = b.buildGuard()
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return &b.Pipeline, nil
}

func (c *Config) build() (*builder, error) {
	b := &builder{search: locate.DefaultTypes(), thresholds: map[locate.Type]float32{}}
	b.Locator = &locate.Locator{Types: locate.Types{}, Ordinary: names.Ordinary, Jobs: c.Jobs}
	var layers []*Config
	for layer := c; layer != nil; layer = layer.base {
		layers = append(layers, layer)
	}
	if last := layers[len(layers)-1]; last.Extends != none {
		base, err := loader{}.follow(last, "extends", cmp.Or(last.Extends, Default))
		if err != nil {
			return b, err
		}
		for ; base != nil; base = base.base {
			layers = append(layers, base)
		}
	}
	slices.Reverse(layers)
	if err := b.addTerms(layers); err != nil {
		return b, err
	}
	// The first steps declare the users' own types, which the later ones may name.
	for _, step := range []func(*Config) error{
		b.addRules, b.addFields, b.pin, b.addLanes, b.setTypes, b.setAllow, b.setStyles, b.setActions, b.setRun,
	} {
		for _, layer := range layers {
			if err := step(layer); err != nil {
				return b, err
			}
		}
	}
	return b, b.buildLanes()
}

// buildGuard gives the guard its own types, and the allow list of the run: what is allowed is not left over.
func (b *builder) buildGuard() error {
	config, err := loader{}.follow(b.guard, "guard", b.guard.Guard)
	if err != nil {
		return err
	}
	guard, err := config.build()
	b.closers = append(b.closers, guard)
	b.Redact.Guard = guard.Locator
	guard.Locator.Allow = cmp.Or(guard.Locator.Allow, b.Locator.Allow)
	return err
}

func (b *builder) addRules(c *Config) error {
	for i, r := range c.Rules {
		typ, err := b.declare(r.Type, r.Secret)
		if err != nil {
			return c.at(err, "rule", i, "type")
		}
		rule, err := custom.NewRule(cmp.Or(r.Name, strings.ToLower(cmp.Or(r.Type, string(typ)))), typ, r.Pattern)
		if err != nil {
			return c.at(err, "rule", i, "pattern")
		}
		b.rules = append(b.rules, rule)
	}
	return nil
}

func (b *builder) addFields(c *Config) error {
	for _, path := range sortedKeys(c.Fields) {
		policy := "keep"
		if !strings.EqualFold(c.Fields[path], policy) {
			typ, err := b.declare(c.Fields[path], false)
			if err != nil {
				return c.at(err, "fields", path)
			}
			policy = string(typ)
		}
		put(&b.Input.Fields, path, policy)
	}
	b.Input.Only = append(b.Input.Only, c.Only...)
	if c.NullNumbers != nil {
		b.Input.NullNumbers = *c.NullNumbers
	}
	return nil
}

func (b *builder) setAllow(c *Config) error {
	if len(c.Allow)+len(c.AllowPatterns)+len(c.AllowCIDRs) == 0 {
		return nil
	}
	allow := cmp.Or(b.Locator.Allow, new(locate.Allow))
	b.Locator.Allow = allow
	for _, value := range c.Allow {
		allow.AddValue(strings.TrimSpace(value))
	}
	for i, pattern := range c.AllowPatterns {
		if err := allow.AddPattern(pattern); err != nil {
			return c.at(err, "allow_patterns", i)
		}
	}
	for i, cidr := range c.AllowCIDRs {
		network, err := netip.ParsePrefix(cidr)
		if addr, alone := netip.ParseAddr(cidr); alone == nil {
			network, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return c.at(errors.New("a network is written like 10.0.0.0/8 or fd00::/8"), "allow_cidrs", i)
		}
		allow.AddNetwork(network)
	}
	return nil
}

func (b *builder) setStyles(c *Config) error {
	if err := parse(&b.Redact.Style, c.Style, redact.ParseStyle); err != nil {
		return c.at(err, "style")
	}
	for _, name := range sortedKeys(c.Styles) {
		typ, err := b.known(name)
		if err != nil {
			return c.at(err, "styles", name)
		}
		style, err := redact.ParseStyle(c.Styles[name])
		if err != nil {
			return c.at(err, "styles", name)
		}
		put(&b.Redact.Styles, typ, style)
	}
	return c.at(parse(&b.Redact.Link, c.Link, redact.ParseLink), "link")
}

func (b *builder) setActions(c *Config) error {
	if c.Guard != "" {
		b.guard = c
	}
	if err := b.addTypes(&b.Redact.Drop, c, "drop", c.Drop); err != nil {
		return err
	}
	return b.addTypes(&b.Redact.Block, c, "block", c.Block)
}

func (b *builder) setRun(c *Config) error {
	return cmp.Or(
		c.at(parse(&b.Locator.Spread, c.Spread, locate.ParseReach), "spread"),
		c.at(parse(&b.Redact.Assistant, c.Role, parseRole), "role"),
		c.at(parse(&b.Timeout, c.Timeout, parseDuration), "timeout"))
}

// parse reads a setting into dst, unless it is empty.
func parse[T any](dst *T, setting string, read func(string) (T, error)) (err error) {
	if setting != "" {
		*dst, err = read(setting)
	}
	return err
}

func parseRole(role string) (assistant bool, err error) {
	if role != "user" && role != "assistant" {
		return false, unknown("role", role, []string{"user", "assistant"})
	}
	return role == "assistant", nil
}

func parseDuration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(s)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("a time limit is written like 500ms, 30s or 5m, not %q", s)
	}
	return d, nil
}

func put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
