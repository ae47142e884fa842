package presets

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piighost/piighost/internal/hint"
)

// Default is the preset used when none is named.
const Default = "standard"

const (
	none       = "none" // what a config extends to start from nothing
	maxExtends = 16
	maxConfig  = 16 << 20
)

//go:embed *.toml
var embedded embed.FS

// Names returns the names of the presets.
func Names() []string {
	names, _ := fs.Glob(embedded, "*.toml")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// Source returns a preset's file.
func Source(name string) ([]byte, error) {
	data, err := embedded.ReadFile(strings.ToLower(strings.TrimSpace(name)) + ".toml")
	if err != nil {
		return nil, unknown("preset", name, Names())
	}
	return data, nil
}

// Load reads a config file, a preset, or with both empty the default preset.
// Given both, the preset takes the place of the one that the file extends.
//
// It returns an empty Config that extends what was read, so that fields set on
// it override the file's as flags do. Only its Description is filled in.
func Load(preset, path string) (*Config, error) {
	l := loader{preset: preset}
	var base *Config
	var err error
	if path != "" {
		base, err = l.readFile(path)
	} else {
		base, err = l.readPreset(cmp.Or(preset, Default))
	}
	if err != nil {
		return nil, err
	}
	return &Config{Description: base.Description, base: base}, nil
}

// NamesPreset reports whether c's files say which preset they build on.
func (c *Config) NamesPreset() (names bool) {
	for ; c != nil; c = c.base {
		if c.file != nil && c.file.dir != "" {
			names = c.Extends != ""
		}
	}
	return names
}

type loader struct {
	preset string // replaces the first preset that is reached
	depth  int
}

func (l loader) readPreset(name string) (*Config, error) {
	name, l.preset = cmp.Or(l.preset, name), ""
	if name == none {
		return &Config{Extends: none}, nil
	}
	data, err := Source(name)
	if err != nil {
		return nil, err
	}
	return l.read(&file{name: "preset " + name, data: data})
}

func (l loader) readFile(path string) (*Config, error) {
	data, err := readText(path, maxConfig)
	if err != nil {
		return nil, err
	}
	return l.read(&file{name: path, dir: filepath.Dir(path), data: data, json: strings.EqualFold(filepath.Ext(path), ".json")})
}

func (l loader) read(f *file) (*Config, error) {
	c := &Config{file: f}
	err := f.decode(c)
	if err == nil {
		c.base, err = l.follow(c, "extends", cmp.Or(c.Extends, Default))
	}
	return c, err
}

// follow loads the preset or the file that one of c's keys names.
func (l loader) follow(c *Config, key, name string) (next *Config, err error) {
	switch l.depth++; {
	case l.depth > maxExtends:
		err = errors.New("the configs extend each other in a circle, or more than 16 deep")
	case strings.ContainsAny(name, `./\`):
		next, err = l.readFile(c.path(name))
	default:
		next, err = l.readPreset(name)
	}
	return next, c.at(err, key)
}

// path resolves a path from the config's folder.
func (c *Config) path(name string) string {
	if c.file == nil || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.file.dir, name)
}

// readText reads a file as UTF-8, or as its byte-order mark says.
func readText(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	if err != nil {
		return nil, err
	}
	if valid, _, err := transform.Bytes(encoding.UTF8Validator, data); err != nil || bytes.IndexByte(data, 0) >= 0 {
		valid, _, _ = bytes.Cut(valid, []byte{0})
		return nil, hint.With(&placedError{path, lineAt(data, len(valid)), errors.New("this is not UTF-8 text")}, "save the file as UTF-8")
	}
	return data, nil
}
